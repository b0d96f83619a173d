"""Put everything that the site loads into the site, so that it asks no other host for anything."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from sphinx.application import Sphinx

from website import runtime
from website.node import Missing, programs
from website.runtime import HERE, MODULES

# Where each file goes, and the files of the npm packages that go there.
COPIED = {
    "mathjax": ["mathjax/es5/startup.js", "mathjax/es5/core.js"],
    "mathjax/a11y": ["mathjax/es5/a11y/assistive-mml.js"],
    "mathjax/input": ["mathjax/es5/input/tex.js"],
    "mathjax/output": ["mathjax/es5/output/chtml.js"],
    "mathjax/output/chtml/fonts": ["mathjax/es5/output/chtml/fonts/tex.js"],
    "mathjax/output/chtml/fonts/woff-v2": ["mathjax/es5/output/chtml/fonts/woff-v2/*"],
    "mathjax/input/tex/extensions": ["mathjax/es5/input/tex/extensions/*.js"],
}


def install(app: Sphinx) -> None:
    """Install the locked browser libraries, if they are missing or stale."""
    if app.builder.format != "html":
        return
    try:
        _, npm = programs()
    except Missing as error:  # Jupyter Book would bury any other exception in a traceback.
        raise SystemExit(error) from None
    if runtime.stale(MODULES / ".package-lock.json", [HERE / "package-lock.json"]):
        subprocess.run([npm, "ci", "--loglevel=error"], cwd=HERE, check=True)


def copy_in(app: Sphinx, *_: object) -> None:
    """Put the libraries and the package into the site."""
    if app.builder.format != "html":
        return
    node, npm = programs()
    vendor = Path(app.outdir) / "_static" / "vendor"
    for folder, patterns in COPIED.items():
        (vendor / folder).mkdir(parents=True, exist_ok=True)
        for path in (path for pattern in patterns for path in MODULES.glob(pattern)):
            shutil.copy(path, vendor / folder)

    # For readers who download a notebook: the package is on no index.
    wheel = [sys.executable, "-m", "hatchling", "build", "--target=wheel", "--directory"]
    subprocess.run([*wheel, vendor.parent], cwd=HERE.parent, check=True, stdout=subprocess.DEVNULL)

    # The scripts that import npm's packages, each joined with what it imports.
    bundler = [npm, "run", "--silent", "bundle", "--", f"--outdir={vendor}"]
    subprocess.run(bundler, cwd=HERE, check=True)
    runtime.pack(vendor / "python", node)

    # Their licences ask to travel with every copy, and bundling drops them.
    locked = json.loads((HERE / "package-lock.json").read_bytes())["packages"]
    notices = [
        f"{path.parent.relative_to(MODULES).as_posix()}\n\n{path.read_text(encoding='utf-8')}"
        for folder, package in locked.items()
        if folder and not package.get("dev")
        for path in sorted((HERE / folder).glob("[Ll][Ii][Cc][Ee][Nn]*"))
    ]
    (vendor / "LICENSES.txt").write_text("\n\n".join(notices), encoding="utf-8")

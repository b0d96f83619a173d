"""Put everything that the site loads into the site, so that it asks no other host for anything.

The scripts, the styles and the browser's Python go into one folder, the *edition*, which is named
by their checksum. A page names its own edition, so no cache can give it a part of another.
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from sphinx.application import Sphinx

from website import runtime
from website.node import Missing, programs
from website.runtime import HERE, MODULES

# The parts of MathJax that the pages use.
MATHJAX = [
    "startup.js",
    "core.js",
    "a11y/assistive-mml.js",
    "input/tex.js",
    "input/tex/extensions/*.js",
    "output/chtml.js",
    "output/chtml/fonts/tex.js",
    "output/chtml/fonts/woff-v2/*",
    "output/svg.js",
    "output/svg/fonts/tex.js",
]


def setup(app: Sphinx) -> None:
    """Connect the assets to Sphinx."""
    app.add_config_value("edition", "", "")  # The folder's name, once it is known.
    app.connect("builder-inited", _install)
    app.connect("env-before-read-docs", _publish)  # While the first chapters run.


def _install(app: Sphinx) -> None:
    """Install the locked browser libraries, if they are missing or stale."""
    if app.builder.format != "html":
        return
    try:
        _, npm = programs()
    except Missing as error:  # Jupyter Book would bury any other exception in a traceback.
        raise SystemExit(error) from None
    if runtime.stale(MODULES / ".package-lock.json", [HERE / "package-lock.json"]):
        subprocess.run([npm, "ci", "--loglevel=error"], cwd=HERE, check=True)


def _publish(app: Sphinx, *_: object) -> None:
    """Put the wheel into the site, and this edition in the place of the last."""
    if app.builder.format != "html":
        return
    static = Path(app.outdir, "_static")
    # For readers who download a notebook: the package is on no index.
    wheel = [sys.executable, "-m", "hatchling", "build", "--target=wheel", "--directory"]
    subprocess.run([*wheel, static], cwd=HERE.parent, check=True, stdout=subprocess.DEVNULL)

    made = Path(app.doctreedir, "edition")  # It is kept, since packing Python takes a while.
    _make(made)
    name = f"edition-{_checksum(made)}"
    for folder in static.glob("edition-*"):
        shutil.rmtree(folder)
    shutil.copytree(made, static / name)
    # Sphinx will write only the pages that have changed.
    for page in Path(app.outdir).rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        if name not in text:
            page.write_text(re.sub(r"(?<=_static/)edition-\w+", name, text), encoding="utf-8")

    app.config.edition = name
    app.config.mathjax_path = f"{name}/mathjax/startup.js"
    app.add_css_file(f"{name}/book.css")
    app.add_js_file(f"{name}/book.js", type="module")


def _make(folder: Path) -> None:
    node, npm = programs()
    bundler = [npm, "run", "--silent", "bundle", "--", f"--outdir={folder}"]
    subprocess.run(bundler, cwd=HERE, check=True)
    runtime.pack(folder / "python", node)

    mathjax = MODULES / "mathjax" / "es5"
    for pattern in MATHJAX:
        for path in mathjax.glob(pattern):
            copy = folder / "mathjax" / path.relative_to(mathjax)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)

    # The libraries' licences ask to travel with every copy, and bundling drops them.
    locked = json.loads((HERE / "package-lock.json").read_bytes())["packages"]
    notices = [
        f"{path.parent.relative_to(MODULES).as_posix()}\n\n{path.read_text(encoding='utf-8')}"
        for place, package in locked.items()
        if place and not package.get("dev")
        for path in sorted((HERE / place).glob("[Ll][Ii][Cc][Ee][Nn]*"))
    ]
    (folder / "LICENSES.txt").write_text("\n\n".join(notices), encoding="utf-8")


def _checksum(folder: Path) -> str:
    """Ten characters that change with any file in a folder."""
    contents = (path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file())
    return hashlib.sha256(b"".join(contents)).hexdigest()[:10]

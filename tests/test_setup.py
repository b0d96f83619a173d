"""What the Makefile and the workflow do on a computer that is not as they would like it."""

import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import yaml

from website import node

ROOT = Path(__file__).parent.parent
# This Python, saying that it is the one that macOS brings.
OLD_PYTHON = f"""#!/bin/sh
[ "$1" = --version ] && echo Python 3.9.6 && exit
exec "{sys.executable}" -c 'import sys; sys.version_info = 3, 9, 6; exec(sys.argv[2])' "$@"
"""


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(script)
    path.chmod(0o755)
    return path


@pytest.fixture
def make(tmp_path):
    """Run make in a folder with nothing to install, and where python3 is too old."""
    shutil.copy(ROOT / "Makefile", tmp_path)
    (tmp_path / "requirements.txt").touch()
    program(tmp_path / "old" / "python3", OLD_PYTHON)
    clean = {k: v for k, v in os.environ.items() if k not in ("PYTHON", "MAKEFLAGS")}
    clean["PATH"] = f"{tmp_path / 'old'}{os.pathsep}{clean['PATH']}"
    options = {"cwd": tmp_path, "env": clean, "capture_output": True, "text": True}
    return lambda *arguments: subprocess.run(["make", *arguments], **options)


@pytest.mark.parametrize(
    ("choice", "found"), [([], "python3 is 3.9.6"), (["PYTHON=absent"], "absent is missing")]
)
def test_the_wrong_python_is_named_and_leaves_nothing(make, tmp_path, choice, found):
    done = make("book", *choice)
    assert done.returncode
    assert f"needs Python 3.11 or later, but {found}" in done.stderr
    assert not (tmp_path / ".venv").exists()


@pytest.mark.slow
def test_an_older_pythons_environment_is_mended_and_a_good_one_is_kept(make, tmp_path):
    python, mine = program(tmp_path / ".venv/bin/python", OLD_PYTHON), tmp_path / ".venv/mine"
    (tmp_path / ".venv/ready").touch()
    assert make(".venv/ready", f"PYTHON={sys.executable}").returncode == 0
    version = subprocess.check_output([python, "--version"], text=True)
    assert version.split()[1] == sys.version.split()[0]

    # From now on it need not be named, even when there is more to install.
    mine.touch()
    assert "up to date" in make(".venv/ready").stdout
    (tmp_path / ".venv/ready").unlink()
    assert make(".venv/ready").returncode == 0
    assert make(".venv/ready", "PYTHON=python3").returncode
    assert mine.exists()


@pytest.mark.parametrize(
    ("present", "message"),
    [("npm", "node is not on"), ("node", "npm is not on"), ("node npm", r"node is v18\.19\.1")],
)
def test_a_missing_or_old_node_is_named(tmp_path, monkeypatch, present, message):
    for name in present.split():
        program(tmp_path / name, "#!/bin/sh\necho v18.19.1")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(node.Missing, match=f"Node.js 20 or later.*{message}"):
        node.programs()


@pytest.mark.slow
def test_without_node_the_build_stops_before_any_chapter(tmp_path):
    builder = shutil.which("jupyter-book", path=Path(sys.executable).parent)
    command = [builder, "build", ROOT, "--path-output", tmp_path]
    done = subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert done.returncode
    assert done.stderr.strip().endswith("node is not on the PATH.")
    assert not list(tmp_path.rglob("*.ipynb"))


def test_the_workflow_keeps_the_sites_notebooks_on_a_branch(tmp_path):
    workflow = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_bytes())
    branch, origin = workflow["env"]["COLAB_BRANCH"], tmp_path / "origin"
    settings = os.environ | workflow["env"] | {"RUNNER_TEMP": str(tmp_path), "GITHUB_SHA": "abc"}

    def git(*arguments):
        return subprocess.check_output(["git", "-C", origin, *arguments], text=True).split()

    def publish(*names):
        with tarfile.open(tmp_path / "artifact.tar", "w") as site:
            for name in names:
                site.addfile(tarfile.TarInfo(f"./_sources/chapters/{name}"))
        shutil.rmtree(clone := tmp_path / "clone", ignore_errors=True)
        git("clone", "--depth=1", origin.as_uri(), clone)
        script = workflow["jobs"]["colab"]["steps"][-1]["run"]
        subprocess.run(["bash", "-ec", script], cwd=clone, env=settings, check=True)
        return git("ls-tree", "-r", "--name-only", branch), len(git("rev-list", branch))

    program(origin / "source", "")
    git("init")
    git("add", ".")
    git("-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "Start")
    assert publish("a.ipynb", "b.ipynb", "c.md") == (["a.ipynb", "b.ipynb"], 1)
    assert publish("a.ipynb", "b.ipynb") == (["a.ipynb", "b.ipynb"], 1)
    assert publish("a.ipynb", "d.ipynb") == (["a.ipynb", "d.ipynb"], 2)

"""The build runs notebooks side by side, once each, and reports one that fails."""

import io

import nbformat
import pytest
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from website import running

pytestmark = pytest.mark.slow
MEET = """
import pathlib, time
with open("{0}.log", "a") as log:
    log.write("ran")
while not pathlib.Path("{1}.log").exists():
    time.sleep(0.05)
print("met", "{1}")
"""


def build(folder, **code):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    for name, text in code.items():
        cells = [nbformat.v4.new_code_cell(text, id="only")]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, folder / f"{name}.ipynb")
    settings = {
        "extensions": ["myst_nb", "website.running"],
        "nb_execution_mode": "cache",
        "nb_execution_timeout": 120,
        "exclude_patterns": ["out"],
    }
    out, quiet = folder / "out", io.StringIO()
    with docutils_namespace():
        Sphinx(
            folder, None, out / "html", out / "trees", "html", settings, quiet, quiet, True
        ).build()
    return out / "html"


def test_two_notebooks_run_at_once_and_not_again(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "MOST", 2)
    for _ in range(2):
        site = build(tmp_path, index=MEET.format("index", "two"), two=MEET.format("two", "index"))
        assert "met two" in (site / "index.html").read_text()
    assert [log.read_text() for log in tmp_path.glob("*.log")] == ["ran", "ran"]


def test_a_failure_names_its_notebook_and_its_error(tmp_path):
    with pytest.raises(SystemExit, match=r"(?s)index.ipynb failed.*ZeroDivisionError"):
        build(tmp_path, index="1 / 0")

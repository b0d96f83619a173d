"""No notebook that people take away goes on with an older package."""

import json
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from unittest.mock import Mock

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

import eatheory
from assignments import draws, script
from eatheory import notebooks, version
from website import alone

FRONT = Path(__file__).parent.parent / "chapters" / "index.ipynb"
SITE = "https://example.org/book/"
# The first release had no __version__. As text, 0.100.0 would come before 0.2.0.
OLDER = [None, "0.1.99"]
NEW_ENOUGH = [eatheory.__version__, "0.100.0", "100.0.0"]


def downloaded(site):
    text = FRONT.read_text("utf-8")
    return nbformat.reads(alone.standing_alone(text, "chapters/index.ipynb", site), 4)


def run_first_cell(notebook, loaded, monkeypatch, shell):
    """Run it in a kernel that has already imported this version of the package."""
    package = ModuleType("eatheory")
    package.__spec__ = ModuleSpec("eatheory", None)
    if loaded:
        package.__version__ = loaded
    code = next(cell.source for cell in notebook.cells if cell.cell_type == "code")
    code = code.partition("\nimport checks")[0]  # Only a course's folder has that.
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "eatheory", package)
        exec(TransformerManager().transform_cell(code), {"get_ipython": lambda: shell})


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    written = notebooks.write(tmp_path_factory.mktemp("copy"))
    return {path.name: nbformat.read(path, 4) for path in written if path.suffix == ".ipynb"}


def test_every_kind_of_notebook_stops_only_for_an_older_package(copy, monkeypatch):
    weeks = [script.build(week, "a seed") for week in draws.ASSIGNMENTS]
    own = script.example("week7", 7)
    for notebook in [downloaded(SITE), downloaded(None), *copy.values(), *weeks, own]:
        nbformat.validate(notebook)
        for loaded in NEW_ENOUGH:
            run_first_cell(notebook, loaded, monkeypatch, Mock())
        for loaded in OLDER:
            with pytest.raises(ImportError, match=f"needs eatheory {eatheory.__version__}, .*tart"):
                run_first_cell(notebook, loaded, monkeypatch, Mock())


def test_a_download_replaces_only_an_older_package(monkeypatch):
    shell = Mock()
    for loaded in NEW_ENOUGH:
        run_first_cell(downloaded(SITE), loaded, monkeypatch, shell)
    shell.run_line_magic.assert_not_called()
    with pytest.raises(ImportError, match="Restart"):
        run_first_cell(downloaded(SITE), None, monkeypatch, shell)
    wanted = f'install --quiet "eatheory[widgets] @ {SITE}_static/{version.WHEEL}"'
    shell.run_line_magic.assert_called_once_with("pip", wanted)


def test_the_front_page_names_this_wheel(copy):
    for notebook in (downloaded(SITE), downloaded(None), copy["index.ipynb"]):
        assert f'pip install \\"./{version.WHEEL}[notebooks]' in json.dumps(notebook)

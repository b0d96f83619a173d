"""Run notebooks and replace their stored outputs: python tests/refresh.py [NOTEBOOK...]."""

import re
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

FOLDED = re.compile(r"#### Solution|### Answer|##### Aside: .+")
# A box's first paragraph, and its others if they are not yet folded.
DIFFERENCE = re.compile(
    r"^(> \*\*Where we differ.*(?:\n> .+)*)\n>$(?!\n> <details>)((?:\n>.*)+)", re.M
)
REST = r"\1\n>\n> <details><summary>Details</summary>\n>\2\n>\n> </details>"


def tidy(notebook):
    """Keep what is the same on every run, and fold in JupyterLab what the site folds or hides."""
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    for cell in notebook.cells:
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in ("tags", "mystnb")}
        if {"remove-input", "hide-input"} & set(cell.metadata.get("tags", [])):
            cell.metadata["jupyter"] = {"source_hidden": True}
        if cell.cell_type == "markdown":
            cell.source = DIFFERENCE.sub(REST, cell.source)
        if FOLDED.fullmatch(cell.source):
            cell.metadata["jp-MarkdownHeadingCollapsed"] = True
        for output in cell.get("outputs", []):
            # A stored widget has no kernel. Without it, readers see its still.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    return notebook


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": path.parent}}).execute()
    nbformat.write(tidy(notebook), path)


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(Path(__file__).parents[1].glob("chapters/*.ipynb")):
        print(name)
        refresh(Path(name))

"""Run a notebook again only when its code, or the part of the package that it uses, has changed.

The cache of outputs looks only at a notebook's code. So each notebook is given one more, hidden
cell, which holds a checksum of everything else that its outputs depend on.
"""

import ast
import hashlib
import inspect
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import grimp

ROOT = Path(__file__).parent.parent


@cache
def _graph() -> grimp.ImportGraph:
    return grimp.build_graph("eatheory", cache_dir=None)


def files_used(code: str) -> list[Path]:
    """The package's source and data files that some code imports, directly or not."""
    modules: set[str] = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and str(node.module).startswith("eatheory"):
            for alias in node.names:
                name = f"{node.module}.{alias.name}"
                if name not in _graph().modules:
                    found = inspect.getmodule(getattr(import_module(str(node.module)), alias.name))
                    name = found.__name__ if found else str(node.module)
                modules.add(name)
    modules &= _graph().modules
    modules |= {inner for name in modules for inner in _graph().find_descendants(name)}
    modules |= {used for name in modules for used in _graph().find_upstream_modules(name)}
    sources = {Path(str(import_module(name).__file__)) for name in modules}
    folders = {path.parent for path in sources} - {ROOT / "eatheory"}
    kinds = (".toml", ".json")
    return sorted(sources | {p for f in folders for p in f.rglob("*") if p.suffix in kinds})


def meaning(path: Path) -> str:
    """A file's text. For Python, only what can affect a result: no comments and no docstrings."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".py":
        return text
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
    return ast.dump(tree)


def inputs(notebook: dict[str, Any]) -> list[Path]:
    """The files that a notebook's outputs depend on."""
    code = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    return [*files_used("\n".join(code)), ROOT / "requirements.txt"]


def stamped(notebook: dict[str, Any]) -> dict[str, Any]:
    """The notebook with its checksum."""
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    # The cache would also put back old metadata, such as alt text. Slides do not use the cache.
    noted = [{k: v for k, v in cell["metadata"].items() if k != "slideshow"} for cell in code]
    facts = [*map(meaning, inputs(notebook)), *noted]
    checksum = hashlib.sha256(repr(facts).encode()).hexdigest()
    hidden = {"id": "checksum", "metadata": {"tags": ["remove-cell"]}, "outputs": []}
    last = code[0] | hidden | {"source": f"# {checksum}"}
    return notebook | {"cells": [*notebook["cells"], last]}

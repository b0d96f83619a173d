"""How long each chapter is, and how much of its visible code shows the mechanism."""

import ast
import json
import re
from typing import Any

DISPLAY = {"Chart", "Heatmap", "Panels", "Scene", "scenes", "diagrams", "explore", "table", "say"}
FOLD = re.compile(r"#### Solution|### Answer|##### Aside")


def count(notebook: bytes) -> tuple[int, int, int]:
    """A notebook's words, its visible lines of code, and how many of those are mechanism."""
    words = visible = mechanism = 0
    display, folded = set(DISPLAY), False
    cell: dict[str, Any]
    for cell in json.loads(notebook)["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            words += len(re.findall(r"\S*\w\S*", re.sub(r"(?s)\$\$.*?\$\$", "", source)))
            for heading in re.findall(r"^#+ .*", source, flags=re.M):
                folded = bool(FOLD.match(heading))
            continue
        tree = ast.parse(source)
        for function in tree.body:  # Calling a function that draws is drawing too.
            if isinstance(function, ast.FunctionDef) and _names(function) & display:
                display.add(function.name)
        if folded or {"hide-input", "remove-input"} & set(cell["metadata"].get("tags", [])):
            continue
        lines = len(re.findall(r"^ *[^#\s]", source, flags=re.M))
        imports = any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(tree))
        visible += lines
        mechanism += 0 if imports or _names(tree) & display else lines
    return words, visible, mechanism


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}

"""Put the chapters into a wheel, without their stored pictures. Hatchling runs this as it builds.

The pictures are four fifths of the book's bytes, and running a chapter draws them again.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def without_pictures(text: str) -> str:
    """A notebook with only its tables, sentences and printed text for outputs."""
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"] = [o for o in cell["outputs"] if "image/png" not in o.get("data", {})]
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"


class Chapters(BuildHookInterface):  # type: ignore[type-arg]
    """Add the book's files to the package's."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Write the files, and list them."""
        self.folder = TemporaryDirectory()
        if version == "editable":  # It reads the clone's own.
            return
        root = Path(self.root)
        files = build_data["force_include"]
        for path in [root / "_toc.yml", *root.glob("chapters/*.md"), *root.glob("docs/*.md")]:
            files[str(path)] = f"eatheory/{path.relative_to(root).as_posix()}"
        for path in root.glob("chapters/*.ipynb"):
            light = Path(self.folder.name, path.name)
            light.write_text(without_pictures(path.read_text("utf-8")), "utf-8")
            files[str(light)] = f"eatheory/chapters/{path.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """Remove what was written."""
        self.folder.cleanup()

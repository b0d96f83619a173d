"""How long the book takes to build, in a copy of the checkout, once everything is installed."""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Row, busy, duration, ratio
from website.driver import ROOT


def jobs() -> Iterator[Row]:
    """Each build once, beside the cold one."""
    with TemporaryDirectory() as scratch:
        copy = Path(scratch, "book")
        shutil.copytree(ROOT, copy, symlinks=True, ignore=shutil.ignore_patterns("_build", ".venv"))

        def build(edit: tuple[str, str] = ("", "")) -> float:
            chapter = copy / "chapters" / "13_real_ga.ipynb"
            text = chapter.read_text(encoding="utf-8")
            assert edit[0] in text
            chapter.write_text(text.replace(*edit, 1), encoding="utf-8")
            main = "from jupyter_book.cli.main import main; main()"
            start = time.perf_counter()
            command = [sys.executable, "-c", main, "build", ".", "--warningiserror"]
            subprocess.run(command, cwd=copy, check=True, capture_output=True)
            return time.perf_counter() - start

        code = "import numpy as np", "import numpy as np  # Edited."
        times = {
            "From cold": build(),
            "After an edit to a chapter's Markdown": build((" the ", "  the ")),
            "After an edit to chapter 13's code": build(code),
        }
        with busy():
            times["The same, with every core busy"] = build(code)
        shutil.rmtree(copy / "_build")
        for path in copy.glob("chapters/*.ipynb"):
            path.write_bytes(re.sub(rb'(?<="slide_type": ")[\w-]*', b"skip", path.read_bytes()))
        times["From cold, with every slide skipped"] = build()
    for name, seconds in times.items():
        against = ratio(seconds / times["From cold"])
        yield {"`make book`": name, "Time": duration(seconds), "Against cold": against}

"""Run the named benchmarks, or all of them, and rewrite their tables in docs/performance.md."""

import re
import sys
from importlib import import_module
from pathlib import Path

from tabulate import tabulate

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
# Each table on the page stands between markers that name its function, such as `site.sliders`.
TABLE = re.compile(r"<!-- (\w+)\.(\w+) -->\n.*?<!-- end -->", flags=re.S)


def measure(module: str, function: str) -> str:
    """Return a table's new text."""
    rows = list(getattr(import_module(f"benchmarks.{module}"), function)())
    table = tabulate(rows, "keys", "github", disable_numparse=True)
    print(table, end="\n\n", flush=True)
    return f"<!-- {module}.{function} -->\n\n{table}\n\n<!-- end -->"


for old in TABLE.finditer(PAGE.read_text(encoding="utf-8")):
    if not sys.argv[1:] or {old[1], f"{old[1]}.{old[2]}"} & set(sys.argv[1:]):
        new = measure(old[1], old[2])
        # Each table is saved as it comes, so that an interruption loses only one.
        PAGE.write_text(PAGE.read_text(encoding="utf-8").replace(old[0], new), encoding="utf-8")

"""Run one cell of a page, after whatever it needs from the cells above."""

import ast
import io
import linecache
import re
import traceback
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NoReturn, TypedDict

from eatheory.book.needs import needed

FILE = re.compile(r"<cell (\d+)>")
PLACE = re.compile(r'^ *File "<cell (\d+)>", line (\d+)(?:, in <module>)?', flags=re.M)


class Cell(TypedDict):
    """A cell's code as the reader has it and as the book has it, and whether the page shows it."""

    code: str
    original: str
    shown: bool


class Page:
    """The cells of a page, down to the one that is to run.

    Each run starts from an empty namespace. So its result depends on what the page now says, and
    never on which buttons were pressed before.
    """

    def __init__(self, cells: list[Cell]) -> None:
        self.cells, self.last = cells, len(cells) - 1
        self.namespace: dict[str, Any] = {"__name__": "__main__", "input": _no_input}
        self.namespace["display"] = lambda *values: None
        for number, cell in enumerate(cells):
            name = f"<cell {number}>"  # Tracebacks and `inspect` look for source here.
            linecache.cache[name] = (0, None, cell["code"].splitlines(keepends=True), name)

    def prepare(self) -> None:
        """Silently run what the last cell needs."""
        trees, broken = [], {}
        for number, cell in enumerate(self.cells[:-1]):
            try:
                trees.append(self._parse(number))
            except SyntaxError as error:  # A half-written cell matters only to those that need it.
                trees.append(ast.parse(cell["original"]))
                broken[number] = error
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            for number, statement in needed([*trees, self._parse(self.last)]):
                if number in broken:
                    raise broken[number]
                self._execute(number, [statement])

    def finish(self) -> Any:
        """Run the last cell, and return the value of the expression with which it ends, if any."""
        body = self._parse(self.last).body
        if not (body and isinstance(body[-1], ast.Expr)):
            return self._execute(self.last, body)
        self._execute(self.last, body[:-1])
        final = compile(ast.Expression(body[-1].value), f"<cell {self.last}>", "eval")
        return eval(final, self.namespace)

    def explain(self, error: BaseException) -> dict[str, Any]:
        """An error as text, with only lines that the reader can see, and the cell at fault."""
        report = traceback.TracebackException.from_exception(error)
        frames = [frame for frame in report.stack if self._shown(frame.filename)]
        lines = traceback.StackSummary.from_list(frames).format()
        if isinstance(error, ModuleNotFoundError):  # Pyodide's own advice needs another host.
            lines.append(
                f"ModuleNotFoundError: there is no {error.name!r} here. This page has Python's own"
                " library, NumPy and eatheory. For more, download the notebook."
            )
        else:
            lines += report.format_exception_only()

        def place(match: re.Match[str]) -> str:
            return f"Line {match[2]}" + " of a cell above" * (int(match[1]) != self.last)

        text = "".join(lines).rstrip()
        cells = [int(number) for number, _ in PLACE.findall(text)]
        return {"error": PLACE.sub(place, text), "cell": cells[-1] if cells else self.last}

    def _shown(self, filename: str) -> bool:
        match = FILE.fullmatch(filename)
        return match is not None and self.cells[int(match[1])]["shown"]

    def _parse(self, number: int) -> ast.Module:
        return ast.parse(self.cells[number]["code"], f"<cell {number}>")

    def _execute(self, number: int, body: list[ast.stmt]) -> None:
        exec(compile(ast.Module(body, []), f"<cell {number}>", "exec"), self.namespace)


def _no_input(prompt: str = "") -> NoReturn:
    raise RuntimeError("input() cannot wait for typing here. Write the value in the code instead.")

"""The Python behind a cell's Run button, run here and not in a browser."""

import ast
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eatheory.book.needs import needed
from website import cells, runner
from website.runner import outputs


def run(*codes, hidden=(), originals=None):
    page = [
        {"code": code, "original": (originals or {}).get(i, code), "shown": i not in hidden}
        for i, code in enumerate(codes)
    ]
    sent = []
    runner.run(json.dumps(page), lambda output: sent.append(json.loads(output)))
    return sent


def printed(*codes):
    return "".join(output.get("text") or output["error"] for output in run(*codes))


def in_order(*codes):
    """The last cell's value when every cell is run, as in a notebook."""
    namespace = {"__name__": "__main__"}
    exec("\n".join(codes[:-1]), namespace)
    return f"{eval(codes[-1], namespace)!r}\n"


NUMPY = "import numpy as np"
PAGES = {
    "the nearest definition": ["x = 1", "x = 2", "x"],
    "a name that a function finds late": ["n = 1\ndef f(): return n", "n = 2", "f()"],
    "and through another": ["def f(): return g()", "g = lambda: n", "h = [f]", "n = 3", "h[0]()"],
    "a default found early": ["n = 1\ndef f(k=n): return k", "n = 2", "f()"],
    "a method": ["a = []", "a.append(1)", "b = a.pop()", "a.append(2)", "a"],
    "an item": ["d = {}", "for i in range(2):\n    d[i] = i", "del d[0]", "d"],
    "an addition": ["n = 1", "n += 1", "n"],
    "a branch not taken": ["n = 1", "if n > 1:\n    n = 5", "n"],
    "a loop's variable": ["for i in range(3):\n    pass", "i"],
    "a walrus": ["[last := i for i in range(3)]", "last"],
    "an alias": ["a = [1]", "b = a", "b.append(2)", "a"],
    "an alias, the other way": ["a = [1]", "b = a", "a.append(2)", "b"],
    "a row": ["a = [[1]]", "for row in a:\n    row.append(2)", "a"],
    "a function that changes a global": ["a = []\ndef f():\n    a.append(1)", "f()", "a"],
    "or sets one": ["n = 0\ndef f():\n    global n\n    n = 1", "f()", "n"],
    "or its argument": ["def f(s):\n    s[0] = 2\n    return s", "a = [1]", "b = f(a)", "a"],
    "a generator": [NUMPY, "r, n = np.random.default_rng(1), 2", "r.random(n)", "r.random()"],
    "the random module": ["import random", "random.seed(1)", "random.random()", "random.random()"],
    "an iterator": ["it = (i for i in range(9))", "x = next(it)", "next(it)"],
    "NumPy in place": [NUMPY, "a = np.ones(2)", "np.add.at(a, 0, 1)\n0", "a.tolist()"],
    "an out argument": [NUMPY, "a = np.ones(2)", "b = np.add(a, a, out=a)", "a.tolist()"],
    "an object": ["class C:\n    n = 0\n    def go(c): c.n += 1", "c = C()", "c.go()", "c.n"],
    "a star": ["from math import *", "floor(pi)"],
    "a decorator": ["from functools import cache", "@cache\ndef f(): return n", "n = 4", "f()"],
}


@pytest.mark.parametrize("codes", PAGES.values(), ids=PAGES)
def test_a_cell_sees_what_a_notebook_would(codes):
    assert printed(*codes) == in_order(*codes)


FORMS = ["{} = [len({})]", "{} = {}", "{} = {} + [1]", "{}.append(len({}))", "{}[0] = sum({})"]
FORMS += ["{} += [len({})]", "if len({}) > 1:\n    {} = [7]", "def f(): return {} + {}"]
FORMS += ["{} = f()", "def g():\n    {}.append(len({}))", "g()"]
names = st.sampled_from("abc")


@given(st.lists(st.builds(str.format, st.sampled_from(FORMS), names, names), max_size=12), names)
def test_any_page_of_lists_gives_what_a_notebook_would(statements, name):
    codes = ["a, b, c = [1], [2], [3]\ndef f(): return [0]\ndef g(): pass", *statements, name]
    assert printed(*codes) == in_order(*codes)


def test_only_what_is_needed_runs():
    above = "import absent, math\nwhile True: pass\nfor i in absent.x: pass\nprint(math.pi)\nn = 4"
    trees = [ast.parse(above), ast.parse("for i in [n]:\n    print(math.sqrt(i))")]
    assert [ast.unparse(node) for _, node in needed(trees)] == ["import math", "n = 4"]


def test_cells_above_are_silent_and_a_run_leaves_nothing_behind():
    assert printed("for x in [1]:\n    print('above')", "y = 2\nx") == "1\n"
    assert "NameError" in printed("y")


def test_an_error_shows_the_readers_lines_alone():
    above = "from eatheory import NPoint\ndef cuts(n):\n    return NPoint(n)"
    *_, output = run(above, "print(1)\ncuts(-1)")
    lines = [line.strip() for line in output["error"].splitlines() if line.strip(" ~^")]
    assert lines[:4] == [
        "Line 2",
        "cuts(-1)",
        "Line 3 of a cell above, in cuts",
        "return NPoint(n)",
    ]
    assert len(lines) == 5
    assert lines[4].startswith("ValueError: n must")
    assert output["cell"] == 0
    assert "return NPoint" not in run(above, "cuts(-1)", hidden=[0])[0]["error"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1\nif x\n", "Line 2\n    if x\n        ^\nSyntaxError: expected ':'"),
        ("x = 1\nreturn x", "Line 2"),
        ("import absent", "there is no 'absent' here"),
        ("input()", "Write the value in the code"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("def f(): f()\nf()", "RecursionError"),
    ],
)
def test_errors_name_their_cause(code, message):
    (output,) = run(code)
    assert message in output["error"]
    assert len(output["error"]) < 600
    assert ".py" not in output["error"]


def test_a_half_written_cell_stops_only_those_that_need_it():
    assert run("x = (", "y = 2", "y", originals={0: "x = 1"}) == [{"text": "2\n"}]
    (output,) = run("x = (", "y = 2", "x", originals={0: "x = 1"})
    assert output["error"].startswith("Line 1 of a cell above")


@pytest.mark.parametrize("shown", ["print(1)", "print('x' * 10**6)", "display(say('x'))"])
def test_output_has_a_limit(shown):
    sent = run(f"from eatheory.book import say\nfor _ in range(6000): {shown}")
    assert sent[-1] == {"text": outputs.ENOUGH}
    assert len(sent) <= outputs.MOST_WRITES + 2
    assert len(json.dumps(sent)) < 3 * outputs.MOST_CHARACTERS


def test_the_reason_that_a_cell_cannot_run_follows_what_it_needs():
    codes = ["from scipy import stats\nn = 2", "n", "stats.norm", "a = slow(n)\nb = 1", "a", "b"]
    quick = {"seconds": 0, "imports": []}
    record = [{"1": quick, "2": quick} for _ in codes]
    record[0]["1"] = quick | {"imports": ["numpy", "scipy"]}
    record[3]["1"] = quick | {"seconds": 60}
    page = [{"source": code, "metadata": {}} for code in codes]
    found = [cells.obstacle(page[: n + 1], record) for n in range(len(page))]
    scipy = "It needs SciPy, which the page lacks."
    assert found == [scipy, "", scipy, cells.SLOW, cells.SLOW, ""]
    record[3]["1"], page[3]["metadata"] = quick, {"tags": ["slow"]}
    assert [cells.obstacle(page[: n + 1], record) for n in range(len(page))] == found

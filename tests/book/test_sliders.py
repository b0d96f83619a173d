import json
import subprocess
import sys

import numpy as np
import pytest

from eatheory import NPoint, TooLarge, schema
from eatheory.book import Chart, Slider, explore, portable, widget

OPERATORS, LEVELS = [NPoint(1), NPoint(2)], np.array([0, 0.5])


def pattern(order):
    return "A#" + pattern(order - 1) if order else ""


def chart(order, scale, operators=OPERATORS):
    curves = {
        op: scale * schema.survival(pattern(order), LEVELS, recombination=op) for op in operators
    }
    return Chart(LEVELS, curves, "x", "y")


def explorer(**options):
    order, scale = Slider("k", 0, 3, value=2), Slider("s", 0, 0.3, value=0.1, step=0.1)
    return explore(chart, order=order, scale=scale, **options)


def test_a_packed_function_runs_in_a_fresh_python(tmp_path):
    runner = "import sys; from eatheory.book.portable import run; print(run(*sys.argv[1:]))"
    arguments = [portable.pack(chart), json.dumps({"order": 3, "scale": 2})]
    output = subprocess.check_output([sys.executable, "-c", runner, *arguments], cwd=tmp_path)
    assert json.loads(output) == json.loads(chart(3, 2).to_json())


def test_a_function_that_cannot_travel_is_refused():
    with pytest.raises(TypeError, match="def at the top level"):
        portable.pack(lambda: None)


def parts(described):
    """In a notebook: the sliders' handles, their boxes, their notes, the plot and the button."""
    *rows, plot, reset = widget.build(described).children
    _, handles, boxes, notes = zip(*(row.children for row in rows), strict=True)
    return handles, boxes, notes, plot, reset


def test_the_kernel_answers_a_move_and_reports_a_refusal():
    (order, scale), boxes, _, plot, reset = parts(explorer())
    assert plot.answer == chart(2, 0.1).to_json()
    scale.value = 3
    assert (plot.answer, boxes[1].value) == (chart(2, 0.3).to_json(), "0.3")
    order.value = 0
    assert "no defining position" in json.loads(plot.answer)["refused"]
    reset.click()
    assert (plot.answer, order.value, scale.value) == (chart(2, 0.1).to_json(), 2, 1)


def test_a_typed_value_is_kept_between_stops_unless_it_must_be_whole():
    (_, handle), (order, scale), _, plot, _ = parts(explorer())
    scale.value, order.value = "2/7", "2.9"
    assert (plot.answer, handle.value, order.value) == (chart(3, 2 / 7).to_json(), 3, "3")


@pytest.mark.parametrize("text", ["", "one", "0.31", "-1", "1/0", "1/", "1/2/9", "nan", "1e999"])
def test_a_bad_typed_value_changes_nothing_and_says_why(text):
    _, (_, box), (_, note), plot, _ = parts(explorer())
    box.value = text
    assert (plot.answer, box.value) == (chart(2, 0.1).to_json(), "0.1")
    assert note.value == "Type a number from 0 to 0.3."


def test_a_slider_cannot_pass_its_limit():
    limited = Slider("s", 0, 3, value=1, at_most="order")
    described = explore(chart, order=Slider("k", 1, 3, value=2), scale=limited, grid=True)
    assert all(setting["scale"] <= setting["order"] for setting in described.stored())
    (order, scale), _, _, plot, _ = parts(described)
    scale.value = 3
    assert (plot.answer, scale.value) == (chart(2, 2).to_json(), 2)
    order.value = 0
    assert (plot.answer, scale.value) == (chart(1, 1).to_json(), 1)


@pytest.mark.parametrize(
    ("at_most", "value", "step"),
    [("size", 0, 1), ("scale", 0, 1), ("order", 4, 1), ("order", 0, 2)],
)
def test_a_limit_that_cannot_be_kept_is_refused(at_most, value, step):
    limited = Slider("s", 0, 4, value=value, step=step, at_most=at_most)
    with pytest.raises(ValueError, match=r"^scale"):
        explore(chart, order=Slider("k", 1, 3, value=2), scale=limited)


def stored(described):
    return {tuple(s.values()): answer for s, answer in widget.describe(described)["stored"]}


def test_a_grid_stores_every_setting():
    answers = stored(explorer(grid=True))
    assert len(answers) == 16
    assert answers[3, 0.2] == chart(3, 0.2).to_json()


def test_any_other_widget_stores_every_first_move():
    answers = stored(explorer())
    assert set(answers) == {(k, 0.1) for k in range(4)} | {(2, s) for s in (0, 0.1, 0.2, 0.3)}
    assert answers[2, 0.3] == chart(2, 0.3).to_json()


@pytest.mark.parametrize(("last", "count"), [(49, 3 * 50), (50, 3 + 51 - 1)])
def test_a_small_widget_of_whole_numbers_is_a_grid(last, count):
    small = explore(chart, order=Slider("k", 1, 3, value=2), scale=Slider("s", 0, last, value=1))
    assert len(stored(small)) == count
    assert (widget.describe(small)["program"] is None) == (last == 49)


def test_a_fine_slider_stores_only_the_stops_near_its_start():
    fine = explore(chart, order=Slider("k", 1, 2, value=2), scale=Slider("s", 0, 9999, value=500))
    assert {setting["scale"] for setting in fine.stored()} == set(range(400, 600))


@pytest.mark.parametrize(
    ("low", "high", "value", "step"), [(1, 0, 0, 1), (0, 1, 2, 1), (0, 1, 0.5, 0.2), (0, 1, 0, 0.3)]
)
def test_a_bad_slider_is_named(low, high, value, step):
    with pytest.raises(ValueError, match="'rate'"):
        Slider("rate", low, high, value=value, step=step)


def test_mistaken_explorers_are_refused():
    many = Slider("k", 0, 100, value=1)
    with pytest.raises(TypeError, match="scale"):
        explore(chart, order=many)
    with pytest.raises(TooLarge, match="10,201"):
        explore(chart, order=many, scale=many, grid=True)

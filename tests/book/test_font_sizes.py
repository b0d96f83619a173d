"""In a caller's axes, a picture takes the caller's type. All is measured as Matplotlib draws it."""

import pickle
from itertools import combinations

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

from eatheory import NPoint, Uniform, bias
from eatheory.book import Chart, Heatmap, Scene

X = np.linspace(0.01, 1, 30)
PARTED = {op: bias.parted(30, recombination=op) for op in [NPoint(1), NPoint(2), Uniform(0.5)]}
NAMED = {
    "crossing": Chart(X, PARTED, "x", "y", labelled=True),
    "coinciding": Chart(X, {"one": X, "another": X, "a third": X}, "x", "y", labelled=True),
}
BARS = Chart(["two-point", "uniform", "mutation", "none"], {"kept": [1, 2, 3, 4]}, "x", "y")


@pytest.fixture(params=[7, 10, 16, 24])
def size(request):
    with matplotlib.rc_context({"font.size": request.param}):
        yield request.param


def drawn(picture, **options):
    axes = Figure(layout="constrained", **options).subplots()
    picture.draw(ax=axes).draw_without_rendering()
    return axes


def sizes(texts):
    return {text.get_fontsize() for text in texts}


def apart(texts):
    boxes = [text.get_window_extent() for text in texts]
    return not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def assert_clear(axes, chart):
    assert len(axes.texts) == len(chart.curves)
    assert apart(axes.texts)
    for box in (text.get_window_extent() for text in axes.texts):
        assert axes.bbox.contains(*box.min)
        assert axes.bbox.contains(*box.max)
        for line in axes.lines[: len(chart.curves)]:
            path = line.get_transform().transform_path(line.get_path())
            assert not path.intersects_bbox(box, filled=False)


@pytest.mark.parametrize("case", NAMED)
def test_curves_names_have_the_callers_size_and_touch_nothing(case, size):
    axes = drawn(NAMED[case])
    assert sizes(axes.texts) == {size}
    assert_clear(axes, NAMED[case])


def test_a_legend_a_title_and_the_ticks_have_the_callers_size(size):
    axes = drawn(Chart(2000 * X, PARTED, "x", "y", "title"))
    words = [*axes.get_legend().get_texts(), axes.xaxis.label, *axes.get_yticklabels()]
    assert sizes(words) == {size}
    assert axes.title.get_fontsize() == pytest.approx(1.2 * size)  # Matplotlib's "large".
    assert apart(axes.get_xticklabels())


def test_a_size_that_is_set_for_legends_holds_for_the_names_too():
    with matplotlib.rc_context({"font.size": 20, "legend.fontsize": 13}):
        assert sizes(drawn(NAMED["crossing"]).texts) == {13}
        assert sizes(drawn(BARS).get_legend().get_texts()) == {13}


def test_bars_names_have_the_callers_size_until_they_must_stand_on_end(size):
    names = drawn(BARS).get_xticklabels()
    expected = (90, pytest.approx(size * 7 / 9)) if size == 24 else (0, size)
    assert [(name.get_rotation(), name.get_fontsize()) for name in names] == [expected] * 4
    assert apart(names)


def test_a_heat_maps_key_is_a_little_smaller_than_its_ticks(size):
    [key] = drawn(Heatmap(np.eye(3), "to", "from")).child_axes
    assert list(sizes(key.get_yticklabels())) == pytest.approx([size * 8 / 9])


def test_a_scenes_title_follows_the_font_and_its_words_follow_the_axes(size):
    scene = Scene(100, "A word.", "title")
    scene.text(170, 50, "word", size=17)
    axes = drawn(scene)
    assert axes.title.get_fontsize() == pytest.approx(1.2 * size)
    width = 72 * axes.bbox.width / axes.figure.dpi
    assert axes.texts[0].get_fontsize() == pytest.approx(17 / 340 * width)


@pytest.mark.parametrize("case", NAMED)
def test_names_are_placed_again_when_the_axes_shrink_even_after_pickling(case):
    figure = pickle.loads(pickle.dumps(drawn(NAMED[case], figsize=(14, 10)).figure))
    figure.set_size_inches(4, 3)
    figure.draw_without_rendering()
    assert_clear(figure.axes[0], NAMED[case])


@pytest.mark.parametrize("kind", ["svg", "pdf", "png"])
def test_bars_names_are_turned_when_the_axes_shrink_in_any_kind_of_file(kind, tmp_path):
    axes = drawn(BARS)
    axes.figure.set_size_inches(2, 2)
    axes.figure.savefig(tmp_path / f"bars.{kind}")
    assert axes.get_xticklabels()[0].get_rotation() == 90
    assert apart(axes.get_xticklabels())


def test_what_the_caller_has_adjusted_stays_when_the_axes_shrink():
    curves, bars = drawn(NAMED["crossing"]), drawn(BARS)
    curves.texts[0].set_position((0.5, 0.25))
    bars.tick_params(axis="x", labelrotation=45)
    for axes in curves, bars:
        axes.figure.set_size_inches(2, 2)
        axes.figure.draw_without_rendering()
    assert curves.texts[0].get_position() == (0.5, 0.25)
    assert bars.get_xticklabels()[0].get_rotation() == 45


def test_axes_that_are_smaller_than_a_name_still_get_their_names(size):
    axes = Figure(figsize=(0.2, 0.2)).subplots()
    NAMED["crossing"].draw(ax=axes)
    assert len(axes.texts) == 3


def test_a_figure_in_the_books_style_ignores_the_callers_size(size):
    assert sizes(NAMED["crossing"].draw().axes[0].texts) == {9}
    assert sizes(BARS.draw().axes[0].get_xticklabels()) == {9}

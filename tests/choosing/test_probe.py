"""The probe, on problems whose answers are known."""

import pickle

import numpy as np
import pytest

from eatheory import probe
from eatheory.problems import Multimodal, Traps


def ones(strings):
    return strings.sum(axis=1)


def shuffled(problem, length, seed):
    order = np.random.default_rng(seed).permutation(length)
    return lambda strings: problem(strings[:, order])


def ring(strings):
    return (strings == np.roll(strings, 1, axis=1)).sum(axis=1)


def blocks(strings):
    return strings.reshape(len(strings), -1, 4).all(axis=2).sum(axis=1)


@pytest.mark.parametrize("length", [40, 100])
@pytest.mark.parametrize("name", ["traps", "pairs", "ring", "blocks"])
def test_it_is_right_about_order_nine_times_in_ten(name, length):
    traps = {"traps": Traps.random(length, 4, rng=0), "pairs": Traps.random(length, 2, rng=0)}
    problem = (traps | {"ring": ring, "blocks": blocks})[name]
    laid_out = [probe(problem, length, rng=seed).neighbours_matter for seed in range(20)]
    mixed_up = [probe(shuffled(problem, length, s), length, rng=s) for s in range(20)]
    assert sum(laid_out) >= 18
    assert sum(found.neighbours_matter for found in mixed_up) <= 2


def test_a_sum_of_bits_is_all_kept_and_a_mutant_keeps_what_its_distance_leaves():
    asked = []

    def logged(strings):
        asked.append(strings.copy())
        return ones(strings)

    found = probe(logged, 64, rng=1)
    assert found.kept["two-point"] == found.kept["uniform"] == pytest.approx(1)
    # After 128 tries a share w of the bits is wrong, and parents differ in 2w(1 − w) of them.
    # Half of those flip, and each flip takes twice its own share of the lead.
    wrong = 0.5 * (1 - 1 / 64) ** 128
    assert found.kept["mutation"] == pytest.approx(1 - 2 * wrong * (1 - wrong), abs=0.04)
    assert (found.second_parent_helps, found.neighbours_matter) == (True, False)
    assert "Mixtures of good strings are good" in str(found)


def test_a_notebook_gets_its_text_and_then_its_chart(monkeypatch, capsys):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    found = probe(ones, 20, rng=1)
    found._ipython_display_()
    assert capsys.readouterr().out == f"{found}\n"
    assert [point.y for point in shown[0].numbers()] == list(found.kept.values())


def test_unrelated_peaks_make_poor_mixtures():
    found = probe(Multimodal.random(64, 500, rng=1), 64, rng=1)
    assert found.kept["uniform"] < 0.5
    assert "are poor" in str(found)


@pytest.mark.parametrize("problem", [lambda x: x.all(axis=1), lambda x: np.full(len(x), -0.1)])
def test_it_says_when_it_can_tell_nothing(problem):
    found = probe(problem, 30, rng=1)
    assert np.isnan(list(found.kept.values())).all()
    assert not found.neighbours_matter
    assert "can tell nothing" in str(found)
    found.chart().draw()


@pytest.mark.parametrize("evaluations", [500, 777, 5000])
@pytest.mark.parametrize("length", [2, 9, 64, 1000])
def test_it_keeps_to_its_budget(length, evaluations):
    asked = []

    def logged(strings):
        asked.append(len(strings))
        return ones(strings)

    probe(logged, length, evaluations=evaluations, rng=1)
    assert sum(asked) <= evaluations


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (3, -1000), (1e200, 0)])
def test_the_scale_of_fitness_does_not_matter(scale, shift):
    plain = probe(ring, 40, rng=2)
    moved = pickle.loads(pickle.dumps(probe(lambda x: scale * ring(x) + shift, 40, rng=2)))
    assert moved.kept == pytest.approx(plain.kept)
    assert str(moved) == str(plain)


@pytest.mark.parametrize(
    ("problem", "options", "message"),
    [
        (lambda x: np.full(len(x), np.nan), {}, "finite"),
        (lambda x: float(sum(x)), {}, "written for one string"),
        (ones, {"evaluations": 50}, "evaluations must be"),
        ([ones, ones], {}, "one function"),
    ],
)
def test_bad_input_is_named(problem, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        probe(problem, 20, **options)

"""Each stored result still comes from its code: a sample of it is computed again."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from eatheory.audit.libraries import library_audits
from eatheory.experiments import (
    foretelling,
    full_length,
    larger_chains,
    multimodal,
    search,
    selection,
    store,
)
from eatheory.experiments.__main__ import every


def test_every_stored_computation_has_its_file_and_no_file_is_left_over():
    paths = {stored.path for stored in every().values()}
    assert paths | {library_audits.path} == set(store.DATA.iterdir())


def test_afresh_computes_once_and_ignores_the_file(tmp_path):
    calls = []
    stored = store.Stored(lambda: calls.append(1) or {"thirds": np.array([1, 2]) / 3})
    stored.path = tmp_path / "stale.json"
    stored.path.write_text('{"thirds": [0, 0]}')
    assert stored()["thirds"].tolist() == [0, 0]
    with store.files_read() as read, store.afresh():
        assert (
            stored()["thirds"].tolist()
            == stored()["thirds"].tolist()
            == [0.3333333333, 0.6666666667]
        )
    assert calls == [1]
    assert read == set()


def test_a_result_is_stale_when_its_sample_differs_from_the_file(tmp_path):
    stored = store.Stored(lambda: {"squares": [1, 4, 9]})
    stored.sampled()(lambda kept: iter([(2**2, kept["squares"][1])]))
    stored.path = tmp_path / "squares.json"
    for text, stale in [(stored.as_text(), False), ('{"squares": [1, 4.001, 9]}', True)]:
        stored.path.write_text(text)
        assert stored.is_stale() == stale


def test_finite_selection():
    assert_allclose(selection.settled(0.01, 0.05, 30), selection.finite_selection()["by_size"][0])
    first = selection.finite_selection()["by_setting"][1, 2, :2]
    assert_allclose(selection.settled(0.01, 0.05, runs=2), first)


def test_finite_savings():
    assert not selection.finite_savings.is_stale()  # No entry of the ledger reads them.


@pytest.mark.parametrize(("reading", "landscape"), [("ours", 0), ("uniform", 5), ("neither", 1)])
def test_multimodal_scores(reading, landscape):
    again = multimodal.scores(landscape, "both", reading)
    # The stored values have four decimal places, and one may sit on a tie.
    assert_allclose(again, multimodal.multimodal_scores()[reading][landscape, 0], atol=1.1e-4)


def test_foretold():
    assert not foretelling.foretold.is_stale()  # No entry of the ledger reads it.


def test_multimodal_curves():
    assert not multimodal.multimodal_curves.is_stale()  # No entry of the ledger reads them.


def test_multimodal_gathering():
    assert_allclose(multimodal.gathering(100, 7), multimodal.multimodal_gathering()["100"][7])


@pytest.mark.parametrize("name", larger_chains.SELECTIONS)
def test_four_bits(name):
    again = larger_chains.four_bit_curve(2, name, 1, steps=2)
    assert_allclose(again, larger_chains.four_bits()[name][1, 1, :3], rtol=1e-8)


def test_longer_strings():
    stored = {name: values[4] for name, values in larger_chains.longer_strings().items()}
    percent = round(100 * stored["best_rate"])
    below, best, above = (larger_chains.binary_wait(6, percent + step) for step in (-1, 0, 1))
    assert min(below, above) > best == pytest.approx(stored["best_wait"], rel=1e-8)
    assert larger_chains.binary_wait(6, 1, False) == pytest.approx(stored["without"][1], rel=1e-8)


@pytest.mark.parametrize(("name", "sign"), [("helps", 1), ("hurts", -1)])
def test_no_small_change_improves_an_extreme_function(name, sign):
    def score(fitness):
        return sign * np.log(np.divide(*search.waits(fitness, 3)))

    best = search.extreme_functions()[name][0]
    for string in range(7):
        for factor in (0.9, 1.1):
            changed = best.copy()
            changed[string] = np.clip(best[string] * factor, 0.01, 0.99)
            assert score(changed) > score(best) - 1e-5


@pytest.mark.parametrize("name", ["2-point", "μ = 0.04, elitist", "headless"])
def test_trap_trials(name):
    assert_allclose(search.on_traps(name, problems=2), search.trap_trials()[name][:2])


def test_hundred_bits():
    stored, op = full_length.hundred_bits(), full_length.OPERATORS[1]
    assert_allclose(full_length.wait(range(101), 2, 1, op), stored["one_max"][-1, 1, 1])
    assert_allclose(full_length.two_summits(100, op), stored["summits"][:, 1])
    again = full_length.real_waits(full_length.one_max, 100, 2, 1, op, 2)
    assert_allclose(again, stored["runs"][1, :2])
    assert max(stored["runs"].max(), stored["leading_ones"].max()) < 5000  # None was cut short.


def test_the_lowest_point_of_a_parabola_is_found():
    flips = np.array(full_length.FLIPS)
    assert full_length.lowest(flips, (flips - 1.27) ** 2) == pytest.approx(1.27)
    with pytest.raises(ValueError, match="at an end"):
        full_length.lowest(flips, (flips - 5) ** 2)


def test_multimodal_controls():
    assert not multimodal.multimodal_controls.is_stale()
    assert not multimodal.multimodal_sizes.is_stale()
    assert not multimodal.multimodal_restarts.is_stale()

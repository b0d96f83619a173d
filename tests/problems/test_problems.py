import pickle

import numpy as np
import pytest

from eatheory import NPoint, Uniform, ga
from eatheory.problems import LSat, Multimodal, Traps


def by_definition(problem, strings):
    length = problem.peaks.shape[1]
    nearest = [
        max(zip((x == problem.peaks).sum(axis=1).tolist(), problem.heights.tolist(), strict=True))
        for x in strings
    ]
    return [common / length * height for common, height in nearest]


@pytest.mark.parametrize("length", [1, 3, 63, 64, 65, 128, 255, 256, 300])
@pytest.mark.parametrize("count", [1, 2, 13, 48, 49, 200])
def test_multimodal_matches_its_definition(length, count):
    rng = np.random.default_rng([length, count])
    peaks = rng.integers(2, size=(count, length))
    peaks[0], peaks[-1] = 0, 1
    strings = np.vstack([rng.integers(2, size=(40, length)), peaks[-9:], 1 - peaks[:9]])
    for heights in (None, rng.integers(4, size=count) / 2):
        problem = Multimodal(peaks, heights)
        assert problem(strings).tolist() == by_definition(problem, strings)
        assert problem(strings[:0]).shape == (0,)


def test_more_strings_than_one_chunk_holds():
    problem = Multimodal.random(20, 900, min_height=0.2, rng=1)
    strings = np.random.default_rng(2).integers(2, size=(1500, 20))
    assert problem(strings).tolist() == by_definition(problem, strings)


def test_a_problem_keeps_its_own_copy_and_can_be_sent_to_a_worker():
    peaks, heights = np.ones((1, 4), dtype=bool), np.ones(1)
    problem = Multimodal(peaks, heights)
    peaks[:], heights[:] = 0, 5
    assert pickle.loads(pickle.dumps(problem))([[1, 1, 1, 0]]) == [0.75]


@pytest.mark.parametrize(("runs", "count"), [(5, 1), (5, 7), (5, 150), (12, 1000)])
def test_the_gas_short_cut_for_peaks_changes_nothing(runs, count):
    problems = [Multimodal.random(100, count, min_height=0.5, rng=i) for i in range(runs)]
    options = {"recombination": NPoint(1), "mutation": 0.002, "scaling": True, "rng": 3}
    direct, wrapped = (
        ga.run(each, 100, population=51, evaluations=600, **options)
        for each in (problems, [problem.__call__ for problem in problems])
    )
    np.testing.assert_equal(vars(direct), vars(wrapped))


@pytest.mark.parametrize(("size", "clauses"), [(1, 255), (51, 256), (130, 4000)])
def test_the_gas_short_cut_for_formulas_changes_nothing(size, clauses):
    problems = [LSat.random(70, clauses, rng=i) for i in range(5)]
    options = {"recombination": NPoint(1), "mutation": 0.01, "generations": 30, "rng": 3}
    direct, wrapped = (
        ga.run(each, 70, population=size, evaluations=5 * size, **options)
        for each in (problems, [problem.__call__ for problem in problems])
    )
    np.testing.assert_equal(vars(direct), vars(wrapped))


def test_problems_of_different_sizes_run_together():
    problems = [Multimodal.random(9, count, rng=count) for count in (1, 80)]
    runs = ga.run(problems, 9, population=5, generations=4, recombination=Uniform(), rng=4)
    best = [problem(final).max() for problem, final in zip(problems, runs.final, strict=True)]
    assert runs.best[:, -1].tolist() == best


@pytest.mark.parametrize("strings", [0, 1, 64, 130])
def test_lsat_matches_its_definition(strings):
    problem = LSat.random(12, 50, 3, rng=5)
    bits = np.random.default_rng(6).integers(2, size=(strings, 12))
    clauses = list(zip(problem.variables, problem.wanted, strict=True))
    met = [sum(any(x[places] == wanted) for places, wanted in clauses) / 50 for x in bits]
    assert problem(bits).tolist() == met
    assert all(len(set(places)) == 3 for places in problem.variables)


@pytest.mark.parametrize("size", [1, 2, 3, 6])
def test_traps_match_their_definition(size):
    problem = Traps.random(6, size, rng=7)
    strings = np.array(list(np.ndindex((2,) * 6)))
    right = (strings == problem.optimum).reshape(64, -1, size).sum(axis=2)
    scores = np.where(right == size, 1, (size - 1 - right) / size)
    np.testing.assert_allclose(problem(strings), scores.mean(axis=1))

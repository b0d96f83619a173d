from fractions import Fraction
from math import inf

import mpmath
import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from eatheory import MarkovChain

mpmath.mp.dps = 400


def stiff(size, seed, density=1.0):
    """Rates over 30 orders of magnitude, with a cycle through all the states."""
    rng = np.random.default_rng(seed)
    rates = 10.0 ** rng.uniform(-30, 0, (size, size))
    rates *= (rng.random((size, size)) < density) | np.roll(np.eye(size, dtype=bool), 1, axis=1)
    rates += np.diag(rng.integers(2, size=size))
    return MarkovChain(rates / rates.sum(axis=1, keepdims=True), rng.dirichlet(np.ones(size)))


def exact(chain):
    matrix = mpmath.matrix(chain.matrix.tolist())
    for i in range(chain.size):
        matrix[i, :] /= sum(matrix[i, :])
    return matrix


def close(got, expected):
    assert_allclose(got, np.array(expected, dtype=float).reshape(np.shape(got)), rtol=1e-10, atol=0)


def check_against_mpmath(chain):
    size, matrix = chain.size, exact(chain)
    balance = (mpmath.eye(size) - matrix).T
    balance[0, :] = mpmath.ones(1, size)
    close(chain.stationary(), list(mpmath.lu_solve(balance, mpmath.eye(size)[:, 0])))

    leaving = mpmath.eye(size - 1) - matrix[1:, 1:]
    times = mpmath.lu_solve(leaving, mpmath.ones(size - 1, 1))
    squares = mpmath.lu_solve(leaving, 2 * times - 1)
    start = [mpmath.mpf(p) / mpmath.fsum(chain.initial) for p in chain.initial[1:]]
    mean, wait = mpmath.fdot(start, times), chain.waiting_time([0])
    close(chain.passage_times([0]), [0, *times])
    close([wait.mean, wait.variance], [mean, mpmath.fdot(start, squares) - mean**2])


@settings(max_examples=150)
@given(st.integers(2, 5), st.integers(0, 10**6), st.sampled_from([0, 0.4, 1]), st.booleans())
def test_stiff_chains_match_mpmath(size, seed, density, from_one_state):
    chain = stiff(size, seed, density)
    check_against_mpmath(chain.starting_from(1) if from_one_state else chain)


def test_a_stiff_chain_large_enough_for_blocks_matches_mpmath():
    with mpmath.workdps(120):
        check_against_mpmath(stiff(70, 1, 0.1))


def walk(up, down):
    matrix = np.diag(up, 1) + np.diag(down, -1)
    return MarkovChain(matrix + np.diag(1 - matrix.sum(axis=1)))


def test_a_large_reversible_chain_with_known_answer():
    rng = np.random.default_rng(3)
    flows = 10.0 ** rng.uniform(-30, 0, (700, 700)) * (rng.random((700, 700)) < 0.01)
    flows += np.diag(np.full(699, 1e-30), 1)
    flows += flows.T
    chain, law = (
        MarkovChain(flows / flows.sum(axis=1, keepdims=True)),
        flows.sum(axis=1) / flows.sum(),
    )
    close(chain.stationary(), law)
    close(1 + chain.matrix[5] @ chain.passage_times([5]), 1 / law[5])  # Kac's return time.


@pytest.mark.parametrize("size", [30, 100, 600])
@pytest.mark.parametrize("shape", ["slope", "reverse slope", "two wells"])
def test_weights_beyond_the_range_of_a_float(size, shape):
    downhill = {"slope": size, "reverse slope": 0, "two wells": size // 2}[shape]
    up = np.where(np.arange(size) < downhill, 1e-30, 0.25)
    down = np.where(np.arange(size) < downhill, 0.25, 1e-30)
    weights = np.cumprod([1, *(Fraction(u) / Fraction(d) for u, d in zip(up, down, strict=True))])
    top = max(weights)
    law = np.array([float(weight / top) for weight in weights])
    assert_allclose(walk(up, down).stationary(), [law / law.sum()], rtol=1e-10, atol=1e-300)


def test_a_wait_too_long_for_a_float_is_an_error_and_not_a_number():
    with pytest.raises(OverflowError, match="too large for a float"):
        walk([1e-30] * 20, [0.5] * 20).passage_times([20])


def test_a_rate_below_round_off():
    chain = MarkovChain([[1 - 1e-17, 1e-17], [0, 1]], 0)
    close(chain.passage_times([1]), [1e17, 0])
    close(chain.waiting_time([1]).variance, 1e34)
    close(chain.waiting_time([1]).cdf(2), [0, 1e-17, 2e-17])
    close(chain.distribution(10**15)[1], -np.expm1(-0.01))


@pytest.mark.parametrize("slip", [0, 1e-30, 1e-9])
def test_a_nearly_fixed_wait_keeps_its_variance(slip):
    matrix = np.eye(6, k=1) * (1 - slip) + np.eye(6) * slip
    matrix[-1, -1] = 1
    close(MarkovChain(matrix, 0).waiting_time([5]).variance, 5 * slip / (1 - slip) ** 2)


def test_rows_typed_from_print():
    close(MarkovChain([[0.33333] * 3] * 3, [0.333] * 3).distribution(10**8), [1 / 3] * 3)


GAMBLE = [
    [0, 0.5, 0, 0.5, 0],
    [0, 0, 0, 0, 1],
    [0, 0, 0.5, 0.5, 0],
    [0, 0, 0, 1, 0],
    [0, 1, 0, 0, 0],
]


def test_reducible_and_periodic():
    chain = MarkovChain(scipy.sparse.csr_array(GAMBLE), 0)
    close(chain.stationary(), [[0, 0.5, 0, 0, 0.5], [0, 0, 0, 1, 0]])
    close(chain.distribution(10**8 + 1), [0, 0.5, 0, 0.5, 0])
    assert chain.passage_times([3]).tolist() == [inf, inf, 2, 0, inf]
    assert chain.passage_times([0]).tolist() == [0, inf, inf, inf, inf]
    assert chain.passage_times([]).tolist() == [inf] * 5
    assert chain.passage_times(range(5)).tolist() == [0] * 5
    wait = chain.waiting_time({3})
    assert (wait.mean, wait.variance, wait.cdf(2).tolist()) == (inf, inf, [0, 0.5, 0.5])
    wait = chain.starting_from(2).waiting_time([3])
    assert (wait.mean, wait.variance) == (2, 2)


def test_what_lies_beyond_the_target_does_not_matter():
    assert MarkovChain([[0, 1, 0], [0, 0, 1], [0, 0, 1]]).passage_times([1]).tolist() == [1, 0, inf]


@given(st.integers(0, 10**6), st.integers(0, 40))
def test_series_match_matrix_powers(seed, steps):
    rng = np.random.default_rng(seed)
    chain = MarkovChain(rng.dirichlet(np.ones(4), 4), rng.dirichlet(np.ones(4)))
    powers = [np.linalg.matrix_power(chain.matrix, t) for t in range(steps + 1)]
    close(chain.distribution(steps), chain.initial @ powers[-1])
    close(chain.curve([1, 2, 3, 5], steps), [chain.initial @ p @ [1, 2, 3, 5] for p in powers])
    inside = (chain.initial @ chain.matrix)[:2]
    expected = [inside @ p[:2, 1:3].sum(axis=1) / inside.sum() for p in powers]
    close(chain.conditional([0, 1], [1, 2], steps, at=1), expected)
    outside = [np.linalg.matrix_power(chain.matrix[1:, 1:], t).sum(1) for t in range(steps + 1)]
    close(chain.waiting_time([0]).cdf(steps), [1 - chain.initial[1:] @ row for row in outside])


def test_a_chain_does_not_follow_or_expose_its_arrays():
    matrix, target = np.full((2, 2), 0.5), np.array([False, True])
    chain = MarkovChain(matrix, 0)
    wait = chain.waiting_time(target)
    matrix[:], target[:] = np.eye(2), True
    assert wait.mean == 2
    with pytest.raises(ValueError, match="read-only"):
        chain.matrix[0, 0] = 1
    assert (chain.starting_from(1).initial[1], chain.initial[1]) == (1, 0)


def test_the_distribution_of_a_wait_outlasts_underflow():
    chain = MarkovChain([[0.1, 0.2, 0.7], [0.2, 0.1, 0.7], [0, 0, 1]], initial=0)
    assert chain.waiting_time([2]).cdf(2000) == pytest.approx(1 - 0.3 ** np.arange(2001))


@pytest.mark.parametrize("up", [0.4, 1e-9])
def test_a_gamblers_chance_keeps_its_digits(up):
    chain, odds = walk([up] * 30, [0.5] * 30).starting_from(3), Fraction(0.5) / Fraction(up)
    wins = (odds**3 - 1) / (odds**30 - 1)
    close([chain.reaches([30], before=[0]), chain.reaches([0], before=[30])], [wins, 1 - wins])


def test_reaching_first_when_neither_set_need_be_reached():
    chain = MarkovChain(GAMBLE, [0.5, 0, 0.25, 0, 0.25])
    close([chain.reaches([4], before=[]), chain.reaches([4], before=[1])], [0.5, 0.25])
    assert chain.starting_from(2).reaches([4], before=[0]) == 0
    with pytest.raises(ValueError, match="must not overlap, but state 4"):
        chain.reaches([3, 4], before=[4])
    with pytest.raises(ArithmeticError, match="too small for a float"):
        walk([1e-30] * 20, [0.5] * 20).starting_from(1).reaches([20], before=[0])


@pytest.mark.parametrize("seed", range(12))
def test_the_quick_solve_is_as_accurate_as_elimination(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    groups = rng.integers(3, size=90)
    rates = rng.random((90, 90)) * np.where(groups[:, None] == groups, 1, 10.0**-seed)
    chain = MarkovChain(rates / rates.sum(axis=1, keepdims=True))
    times = chain.passage_times([0])
    monkeypatch.setattr("eatheory.markov._solving.SMALL", 0)
    assert_allclose(times, chain.passage_times([0]), rtol=2e-14, atol=0)


def test_a_short_wait_on_a_small_chain_needs_no_elimination(monkeypatch):
    monkeypatch.delattr("eatheory.markov._elimination.eliminate")
    matrix = np.random.default_rng(0).dirichlet(np.ones(280), size=280)
    times = MarkovChain(matrix).passage_times([0])
    assert_allclose(times[1:], 1 + (matrix @ times)[1:], rtol=1e-14)

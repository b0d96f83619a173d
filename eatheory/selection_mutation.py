"""An infinite population whose fitness depends only on the count of one allele (chapter 10).

Strings with the same count then behave alike, so L + 1 shares stand for all the strings.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from eatheory._common import checks, labels, limits
from eatheory._common.checks import Floats
from eatheory.infinite_population import _underflow
from eatheory.mutation import on_count, on_log_shares
from eatheory.recombination import Uniform, as_symmetric
from eatheory.selection import Proportional, Selection, as_selection

__all__ = ["evolve", "multiplicative", "three_peaks", "trap", "two_peaks"]


def evolve(
    initial: ArrayLike,
    generations: int,
    *,
    fitness: ArrayLike,
    mutation: float,
    recombination: Uniform | None = None,
    selection: Selection = Proportional(),
    cardinality: int = 2,
) -> Floats:
    """The share of strings with each count of the allele, in each generation.

    Equations 10.2–10.4.

    Parameters
    ----------
    initial, fitness : array_like, shape (L + 1,)
        The shares in generation 0, and the fitness, by count.
    generations : int
        How many generations to run.
    mutation : float
        The rate μ.
    recombination : Uniform or None
        For bits. The strings with a given count are taken to be equally common, as they then stay.
    selection : Proportional or Tournament
        How parents are drawn.
    cardinality : int
        The number of different alleles, C.

    Returns
    -------
    ndarray, shape (generations + 1, L + 1)

    Examples
    --------
    >>> evolve([0.5, 0.5], 1, fitness=[1, 3], mutation=0.1)
    array([[0.5, 0.5],
           [0.3, 0.7]])
    """
    size = checks.as_array("initial", initial).size
    shares = checks.distributions("initial", labels.align("initial", initial, [range(size)]))
    generations, fitness = (
        checks.count("generations", generations),
        labels.align("fitness", fitness, [range(size)]),
    )
    values = as_selection(selection).check(checks.one_each("fitness", fitness, size))
    rate = checks.probability("mutation", mutation)
    cardinality = checks.count("cardinality", cardinality, 2)
    operator = None if recombination is None else as_symmetric(recombination)
    if operator and cardinality != 2:
        raise ValueError(f"recombination by count needs cardinality=2, got {cardinality}")
    job, held = f"{generations:,} generations at length {size - 1:,}", (generations + 1) * size
    each = size**2 + 10**5 + (size**3 // 10 + 10**4 * size if operator else 0)
    limits.afford(
        job, values=held + size**2 * (7 if operator else 1), work=generations * each, long=True
    )

    matrix, history = on_count(size - 1, rate, cardinality), np.empty((generations + 1, size))
    history[0], recombine = shares, operator and _recombiner(size - 1, operator)

    def advance(rows: Floats) -> Floats:
        parents = selection.select(rows, values)  # They sum to 1, so round-off cannot build up.
        return (np.array([recombine(row) for row in parents]) if recombine else parents) @ matrix

    try:
        return _underflow.fill(history, advance, rate, True, False)
    except ArithmeticError:
        if operator:
            raise
    # Shares too small for a float matter here, so start again with their logarithms.
    limits.afford(job, values=held + 7 * size**2, work=20 * generations * size**2, long=True)
    mutate = on_log_shares(size - 1, rate, cardinality)
    with np.errstate(divide="ignore"):
        logs = np.log(shares)
        for t in range(1, generations + 1):
            seen = np.where(logs > -np.inf, np.maximum(history[t - 1], 1e-100), 0)
            logs = mutate(logs + np.log(selection.select(seen, values) / np.maximum(seen, 1e-100)))
            history[t] = np.exp(logs := logs - np.logaddexp.reduce(logs))
    return history


def _recombiner(length: int, operator: Uniform) -> Callable[[Floats], Floats]:
    """From parents' counts to children's, who have some m of one's bits and L − m of another's."""
    counts, swaps = np.arange(length + 1), operator.swap_counts(length)
    sums = np.add.outer(counts, counts).ravel()
    among = np.zeros((length + 1, length + 1))  # Entry [m, x]: the chance of x ones in m positions.
    steps = []  # Views, made once.
    for m in range(length, 0, -1):
        ones = counts[1 : m + 1] / m
        steps.append((among[m - 1, :m], among[m, :m], ones[::-1], among[m, 1 : m + 1], ones))

    def recombine(shares: Floats) -> Floats:
        among[-1] = shares
        for fewer, same, zero, more, one in steps:  # Forget one position, which held a 0 or a 1.
            np.add(same * zero, more * one, out=fewer)
        both = (swaps * among.T) @ among[::-1]
        return np.bincount(sums, both.ravel())[: length + 1].astype(float)

    return recombine


def _counts(length: int) -> Floats:
    limits.limit("length", checks.count("length", length, 1), 10**7)
    return np.arange(length + 1, dtype=float)


def multiplicative(length: int, pressure: float) -> Floats:
    """Fitness (1 − S)**M by count, where M alleles are wrong and S is ``pressure``.

    Examples
    --------
    >>> multiplicative(2, 0.5)
    array([0.25, 0.5 , 1.  ])
    """
    return np.asarray((1 - checks.probability("pressure", pressure)) ** _counts(length)[::-1])


def two_peaks(length: int) -> Floats:
    """Fitness by count: the count or the number of other alleles, whichever is greater.

    Examples
    --------
    >>> two_peaks(4)
    array([4., 3., 2., 3., 4.])
    """
    counts = _counts(length)
    return np.maximum(counts, length - counts)


def three_peaks(length: int) -> Floats:
    """Fitness by count: L less twice the distance to the nearest of 0, L // 2 and L.

    Examples
    --------
    >>> three_peaks(8)
    array([8., 6., 4., 6., 8., 6., 4., 6., 8.])
    """
    distances = np.abs(_counts(length) - np.array([[0], [length // 2], [length]]))
    return np.asarray(length - 2 * distances.min(axis=0))


def trap(length: int, valley: int, decoy: float) -> Floats:
    """Fitness by count: it falls from ``decoy`` at 0 to nothing at ``valley``, then rises to 1.

    Examples
    --------
    >>> trap(4, valley=3, decoy=0.6)
    array([0.6, 0.4, 0.2, 0. , 1. ])
    """
    counts = _counts(length)
    if checks.count("valley", valley, 1) >= length:
        raise ValueError(f"valley must be less than length={length}, got {valley}")
    heights = [checks.probability("decoy", decoy), 0, 1]
    return np.asarray(np.interp(counts, [0, valley, length], heights))

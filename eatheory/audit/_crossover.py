"""Audit a recombination operator.

When the parents differ everywhere, a child shows its whole mask. A mask and its complement give the
same pair of children, so we count only events that cannot tell those two apart.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from eatheory._common import checks, counting
from eatheory._common.checks import Floats, Mask
from eatheory.audit import _calling, _evidence
from eatheory.audit._calling import CALLS
from eatheory.audit._evidence import Events, listed
from eatheory.audit._report import Report
from eatheory.recombination import NPoint, Recombination, Uniform, as_operator

# The first calls cross 00…0 with 11…1, then come other opposites, and then unrelated parents.
PLAIN, OPPOSITE = CALLS // 4, 3 * CALLS // 4
LISTED = 10  # Up to this length, each mask is an event.


def crossover(
    function: Callable[..., Any],
    length: int,
    *,
    expect: Recombination | None = None,
    rng: Any = None,
) -> Report:
    """Name the recombination operator that a function is, or say what is wrong with it.

    Parameters
    ----------
    function : callable
        Takes two fresh lists of 0s and 1s, and returns one child, or a sequence of one or two.
    length : int
        The length of a string, from 2 to 256. At 8, the usual operators are all far apart.
    expect : Recombination, optional
        The operator that it should be, or one that gives the same pairs of children.
    rng : int or numpy.random.Generator, optional
        Chooses the parents.

    Returns
    -------
    Report
    """
    length = _calling.check(function, length, 2, 256)
    parents = checks.generator(rng).integers(2, size=(CALLS, 2, length), dtype=np.uint8)
    parents[:PLAIN, 0] = 0
    parents[:OPPOSITE, 1] = 1 - parents[:OPPOSITE, 0]
    wanted = None if expect is None else _chances(as_operator(expect), length)
    children = _calling.call(function, lambda i: parents[i].tolist(), CALLS, length, [1, 2])
    swaps, differ = children[:, 0] != parents[:, 0], parents[:, 0] != parents[:, 1]
    kinds, cuts = _events(swaps, differ, children[PLAIN:OPPOSITE, 0]), np.diff(swaps[:OPPOSITE])

    chances = {op: _chances(op, length) for op in _candidates(cuts, kinds[1].seen)}
    scores = {op: _evidence.worst(kinds, due) for op, due in chances.items()}
    ranks = {
        op: (*_complexity(op), kinds[1].surprise(due[1]).sum().round(3))
        for op, due in chances.items()
    }
    fitting: list[Recombination] = [
        op for op in sorted(ranks, key=ranks.__getitem__) if scores[op] <= 1
    ]
    met = wanted is not None and _evidence.worst(kinds, wanted) <= 1
    fitting += [as_operator(expect)] * met
    model = fitting[0] if fitting else expect or min(scores, key=scores.__getitem__)
    if faults := _damage(parents.astype(bool), children):
        fitting = []
    elif not cuts.any():
        faults = ["It changes nothing: the children are always copies of the parents."]
    elif not fitting:
        faults = (
            _causes(swaps[:OPPOSITE]) + _evidence.misfits(kinds, _chances(model, length), model)
        )[:3]
    elif wanted is not None and not met:
        faults = [f"It is not {expect}. {_evidence.misfits(kinds, wanted, expect)[0]}"]
    verdict = (
        f"This is {model!r}, or gives the same children."
        if fitting
        else "No operator of ours fits."
    )
    curves = {"measured": kinds[0].seen, str(model): _chances(model, length)[0]}
    axes, power = (
        ("position", "chance of a cut just after it"),
        _evidence.resolution(kinds, OPPOSITE),
    )
    return Report(model if fitting else None, faults, CALLS, power, verdict, axes, curves)


def _damage(parents: Mask, children: Mask) -> list[str]:
    """What no mask can do."""
    first, second = parents[:, :1], parents[:, 1:]
    if (changed := ((children != first) & (first == second)).any(axis=(0, 1))).any():
        return [
            f"A child can lack an allele that both parents have, at {listed(changed)}. "
            "Does it move alleles to other positions, or mutate them?"
        ]
    if (
        children.shape[1] == 2
        and (lost := (children.sum(axis=1) != parents.sum(axis=1)).any(axis=0)).any()
    ):
        return [
            f"Both children can get the same parent's allele, at {listed(lost)}. Is one parent "
            "overwritten before it is read, or does each child have its own cuts?"
        ]
    return []


def _causes(swaps: Mask) -> list[str]:
    """What usually lies behind a misfit of this shape."""
    cuts = np.diff(swaps)
    if (cuts == cuts[0]).all():
        return [
            f"It always cuts just after {listed(cuts[0])}. "
            "Are the cuts drawn only once, or is it seeded again in each call?"
        ]
    if (never := np.flatnonzero(~cuts.any(axis=0))).size and cuts.sum() > 20 * cuts.shape[1]:
        gaps = ", nor ".join(f"{i} and {i + 1}" for i in never[:4])
        return [
            f"It never cuts between positions {gaps}. Look at the range from which cuts are drawn."
        ]
    exchanged = np.minimum(swaps.sum(axis=1), (~swaps).sum(axis=1))
    if (exchanged == exchanged[0]).all():
        return [
            f"It always exchanges just {exchanged[0]} of the {swaps.shape[1]} alleles. "
            "If it has cuts, does it swap only the allele at each, and not the whole stretch?"
        ]
    return []


def _events(swaps: Mask, differ: Mask, children: Mask) -> list[Events]:
    """The events, in the order of :func:`_chances`."""
    length, whole = swaps.shape[1], swaps[:OPPOSITE]
    first, second = np.triu_indices(length, 1)

    def parted(rows: slice, when: str) -> Events:
        kept, swapped = ((differ & side)[rows].astype(np.float32) for side in (~swaps, swaps))
        apart, trials = kept.T @ swapped, (kept + swapped).T @ (kept + swapped)
        seen = (apart + apart.T)[first, second].astype(float) / trials[first, second]
        return Events(
            seen,
            trials[first, second],
            lambda k: f"{when} parts positions {first[k]} and {second[k]}",
        )

    counts = np.minimum(whole.sum(axis=1), (~whole).sum(axis=1))
    kinds = [
        Events(
            np.diff(whole).mean(axis=0),
            OPPOSITE,
            lambda i: f"It cuts between positions {i} and {i + 1}",
        ),
        Events(
            np.bincount(counts, minlength=length // 2 + 1) / OPPOSITE,
            OPPOSITE,
            lambda k: (
                f"A child has just {k} of one parent's alleles" if k else "It copies the parents"
            ),
        ),
        Events(
            children.mean(axis=0),
            len(children),
            lambda i: f"From a 0 and a 1, position {i} gets the 1",
        ),
        parted(slice(OPPOSITE), "It"),
        parted(slice(PLAIN), "Given all 0s and all 1s, it"),
        parted(slice(OPPOSITE, None), "When the parents have some alleles in common, it"),
    ]
    if length <= LISTED:
        kinds.append(
            Events(
                _by_mask(whole) / OPPOSITE, OPPOSITE, lambda m: f"It uses the mask {m:0{length}b}"
            )
        )
    return kinds


def _by_mask(swaps: Mask, weights: Floats | None = None) -> Floats:
    places = 2 ** np.arange(swaps.shape[1])[::-1]
    return np.bincount((swaps != swaps[:, :1]) @ places, weights, places[0]).astype(float)


def _chances(operator: Recombination, length: int) -> list[Floats]:
    """The chance of each event under an operator."""
    first, second = np.triu_indices(length, 1)
    table = np.broadcast_to(operator.parting(length), (length, length))
    counts, parted = _folded(operator.swap_counts(length)), table[first, second - first]
    chances = [table[:-1, 1], counts, np.full(length, 0.5), parted, parted, parted]
    return [*chances, _by_mask(*operator._table(length))] if length <= LISTED else chances


def _folded(counts: Floats) -> Floats:
    swapped = np.arange(len(counts))
    return np.bincount(np.minimum(swapped, swapped[::-1]), counts).astype(float)


def _candidates(cuts: Mask, counts: Floats) -> Iterator[NPoint | Uniform]:
    """The operators worth trying, given the cuts that were seen and the folded counts of swaps."""
    length, most = cuts.shape[1] + 1, int(cuts.sum(axis=1).max())

    def likeliest(rate_is_one: bool) -> float:
        options = np.concatenate([np.geomspace(1e-6, 0.01, 400), np.linspace(0.01, 0.5, 981)])
        laws = np.array([_folded(counting.binomial(length, p0)) for p0 in options])
        if not rate_is_one:  # Then only the matings that changed something say what p0 is.
            laws[:, 0] = laws[:, 1:].sum(axis=1)
            laws /= laws[:, :1].copy()
        return float(options[(np.log(laws + 1e-300) @ counts).argmax()])

    kinds: list[NPoint | Uniform] = [
        Uniform(round(p0, digits)) for p0 in map(likeliest, (True, False)) for digits in range(1, 6)
    ]
    for n in range(max(most, 1), most + 9):  # Cuts that fall together, or at the end, do not show.
        kinds += [NPoint(n), NPoint(n, interior=True), NPoint(n, distinct=True)][
            : 3 if n <= most + 1 else 1
        ]
    for operator in dict.fromkeys([Uniform(), *kinds]):
        yield operator
        if 0 < (changed := 1 - counts[0]) < (acts := 1 - _folded(operator.swap_counts(length))[0]):
            yield replace(operator, rate=min(_evidence.roundest(changed, OPPOSITE, unit=acts), 1))


def _complexity(operator: NPoint | Uniform) -> tuple[bool, int, int]:
    """A rate of 1 comes first, then round numbers, then few cuts."""
    digits = len(f"{operator.rate:g}")
    if isinstance(operator, Uniform):
        return operator.rate < 1, digits + len(f"{operator.p0:g}") - 2 - (operator.p0 == 0.5), 2
    return operator.rate < 1, digits, operator.n

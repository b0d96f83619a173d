"""The genetic algorithm's loop, which advances a batch of runs together on packed bits."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eatheory._common import checks, packing
from eatheory._common.checks import Floats
from eatheory._common.packing import Packed
from eatheory.ga._log import Log, Trace
from eatheory.ga._settings import Settings
from eatheory.recombination import Sampler

Problem = Callable[[NDArray[np.int64]], ArrayLike]
Evaluator = Callable[[Packed, NDArray[np.bool_], Any, Floats], None]
MEND = (
    "A problem is given many strings at once, a row each. If your function f takes one string, "
    "pass lambda strings: [f(string) for string in strings.tolist()]"
)


class Luck(NamedTuple):
    """A generation's random numbers. The run is the last axis but one."""

    chance: Floats
    ties: Floats
    masks: Packed
    flips: Packed


def _draw(s: Settings, sample: Sampler, rng: np.random.Generator) -> Luck:
    """One run's luck for a block of generations, which is the second axis."""
    block, parents = s.block, 2 * s.pairs
    if s.universal:  # One spin of a wheel with evenly spaced pointers, read in a random order.
        pointers = rng.permuted(np.tile(np.arange(parents, dtype=float), (1, block, 1)), axis=2)
        chance = np.minimum((pointers + rng.random((block, 1))) / max(parents, 1), 1 - 2**-53)
    else:
        chance = rng.random((s.selection.tosses, block, parents))
    words = packing.words(s.length)
    masks = sample(block * s.pairs, rng)
    flips = packing.random(block * s.children, s.length, s.mutation, rng)
    return Luck(
        chance,
        rng.random((1, block, s.population + s.plus if s.plus else 1)),
        masks.reshape(words, block, s.pairs),
        flips.reshape(words, block, s.children),
    )


def _lucks(s: Settings, rngs: Sequence[np.random.Generator], log: Log) -> Iterator[Luck]:
    """Each run has its own generator, so its luck does not depend on the rest of the batch."""
    store: list[Any] = []  # Axes: generation, word or toss, run, individual.
    sample = s.recombination._sampler(s.length)
    while True:
        for run in log.live.tolist():
            parts = _draw(s, sample, rngs[run])
            store = store or [
                np.empty((s.block, len(p), len(rngs), p.shape[2]), p.dtype) for p in parts
            ]
            for shelf, part in zip(store, parts, strict=True):
                shelf[:, :, run] = part.swapaxes(0, 1)
        for luck in map(Luck, *store):
            yield luck if len(log.live) == len(rngs) else Luck._make(p[:, log.live] for p in luck)


def _breed(
    s: Settings, strings: Packed, fitness: Floats, weights: Floats, luck: Luck
) -> tuple[Packed, Floats, NDArray[np.bool_]]:
    """The next populations, their parents' fitness, and which members differ from their parents."""
    parents = s.selection.draw(weights, luck.chance)
    if s.elitism:
        tied = np.cumsum(fitness == fitness.max(axis=1, keepdims=True), axis=1)
        elite = np.argmax(tied > luck.ties[0] * tied[:, -1:], axis=1)
        parents = np.column_stack([parents, elite + s.population * np.arange(len(elite))])
    chosen = packing.pick(strings, parents)
    swaps = (chosen[..., : s.pairs] ^ chosen[..., s.pairs : 2 * s.pairs]) & luck.masks
    # The parents come in random order, so keeping a pair's first child is as good as a coin.
    changes = np.concatenate([swaps, swaps[..., : s.children - s.pairs]], axis=2) ^ luck.flips
    if s.elitism:
        chosen[..., s.children], parents[:, s.children] = chosen[..., -1], parents[:, -1]
        changes = np.pad(changes, [(0, 0), (0, 0), (0, 1)])
    if (born := changes.shape[-1]) < parents.shape[-1]:
        chosen, parents = chosen[..., :born], parents[:, :born]
    children, inherited = chosen ^ changes, fitness.take(parents)
    new = np.bitwise_or.reduce(changes).astype(bool)
    if not s.plus:
        return children, inherited, new
    everyone = np.concatenate([strings, children], axis=2), np.hstack([fitness, inherited])
    return *everyone, np.hstack([np.zeros(fitness.shape, dtype=bool), new])


def _survive(s: Settings, strings: Packed, fitness: Floats, luck: Luck) -> tuple[Packed, Floats]:
    """The best of the parents and their children."""
    ties = luck.ties[0].copy()
    ties[:, 0] += s.population == 1  # A lone parent gives way.
    best = (
        np.lexsort([ties, -fitness])[:, : s.population]
        + fitness.shape[1] * np.arange(len(ties))[:, None]
    )
    return packing.pick(strings, best), fitness.take(best)


def _evaluator(s: Settings, problems: Sequence[Problem]) -> Evaluator:
    """A function that writes the fitness of the marked members of the live runs."""
    # A kind of problem may know a quicker way to score many of its own at once.
    if hasattr(problems[0], "_together") and (scorer := problems[0]._together(problems, s.length)):
        return scorer  # type: ignore[no-any-return]

    def evaluate(strings: Packed, new: NDArray[np.bool_], runs: Any, fitness: Floats) -> None:
        places, results, first = np.flatnonzero(new), [], 0
        bits = packing.unpack(packing.pick(strings, places), s.length)
        for run, size in zip(runs.tolist(), new.sum(axis=1).tolist(), strict=True):
            if size:
                results.append(_score(problems[run], bits[first : first + size]))
                first += size
        values = checks.finite("a problem's fitness", np.concatenate(results), booleans=True)
        fitness.put(places, s.selection.check(values))

    return evaluate


def _score(problem: Problem, strings: NDArray[np.uint8]) -> NDArray[Any]:
    """Ask a problem for the fitness of each string."""
    size, length = strings.shape
    if size == length > 1:  # A function of one string could return a value for each column.
        return np.concatenate([_score(problem, strings[:1]), _score(problem, strings[1:])])
    try:
        answer = checks.as_array("a problem's fitness", problem(strings.astype(np.int64)))
    except (TypeError, ValueError, AttributeError, IndexError) as error:
        error.add_note(MEND)
        raise
    if answer.shape not in ((size,), (size, 1)):  # DEAP puts a fitness in a tuple.
        raise ValueError(
            f"a problem must return one fitness for each of the {size} strings that it is given, "
            f"but it returned shape {answer.shape}. {MEND}"
        )
    return answer.flatten()  # A copy, in case the function uses its array again.


def simulate(
    s: Settings, problems: Sequence[Problem], numbers: range, tick: Callable[[float], object]
) -> Trace:
    """Make one run for each problem. ``tick`` is told of each part of a run that is completed."""
    runs, first = len(problems), s.initial
    rngs = [np.random.default_rng(np.random.SeedSequence(s.seed, spawn_key=[i])) for i in numbers]
    starts = [
        packing.random(s.population, s.length, 0.5, r) if first is None else first for r in rngs
    ]
    # These arrays have a row for each run that is still going.
    strings, means = np.stack(starts, axis=1), np.zeros((runs, 1))
    fitness, new = np.empty((runs, s.population)), np.ones((runs, s.population), dtype=bool)
    log, evaluate, done, spent = Log(s, strings), _evaluator(s, problems), 0.0, 0
    lucks, limit = _lucks(s, rngs, log), s.evaluations or 1

    luck: Luck | None = None
    for t in count():
        if cost := int(np.count_nonzero(new)):
            evaluate(strings, new, log.live, fitness)
            spent += cost
        if s.plus and luck:
            strings, fitness = _survive(s, strings, fitness, luck)
        if (over := log.add(t, strings, fitness, new)) is not None:
            strings, fitness, means = strings[:, ~over], fitness[~over], means[~over]
            spent = log.spent[-1][-1, log.live].sum()
        live = len(log.live)
        now = runs - live + (live * t / s.generations if s.generations else spent / limit)
        tick(now - done)
        done = now
        if not live:
            break

        weights = fitness
        if s.scaling:  # `means` is the mean fitness of all earlier generations, and at first 0.
            weights = np.maximum(fitness - means / 2, 0)
            means += ((fitness / s.population).sum(axis=1, keepdims=True) - means) / (t + 1)
        strings, fitness, new = _breed(s, strings, fitness, weights, luck := next(lucks))
    return log.trace()

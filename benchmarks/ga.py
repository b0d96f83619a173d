"""The genetic algorithm on chapter 13's workload, beside DEAP and a vectorised NumPy version."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from deap import algorithms, base, tools

from benchmarks.timing import Row, best, duration, ratio
from eatheory import NPoint, ga
from eatheory.problems import LSat, Multimodal

P, GENERATIONS, CHI, MU = 100, 300, 0.6, 0.001
Fitness = Callable[[Any], Any]


class Merit(base.Fitness):  # type: ignore[misc]
    """For DEAP: one value, to be made high."""

    weights = (1.0,)


class Member(list[int]):
    """For DEAP: a string. Building one is far quicker than its default, a deep copy."""

    def __init__(self, bits: Any) -> None:
        super().__init__(bits)
        self.fitness = Merit()


def by_product(peaks: Any) -> Fitness:
    """The peers' fitness function: one single-precision product, for one run or for a stack."""
    signs = np.ascontiguousarray(np.swapaxes(2 * peaks - 1, -1, -2), dtype=np.float32)
    zeros = (1 - peaks).sum(axis=-1)[..., None, :].astype(np.float32)

    def fitness(strings: Any) -> Any:
        common = np.asarray(strings, dtype=np.float32) @ signs
        common += zeros
        return common.max(axis=-1) / peaks.shape[-1]

    return fitness


def by_literal(problem: LSat) -> Fitness:
    """The peers' fitness function for 3-SAT: three comparisons of whole columns."""
    (a, b, c), (x, y, z) = problem.variables.T, problem.wanted.T
    return lambda s: ((s[:, a] == x) | (s[:, b] == y) | (s[:, c] == z)).mean(axis=1)


def in_numpy(fitness: Fitness, runs: int, length: int) -> Any:
    """All the runs advance together, as one array of Booleans."""
    rng, run = np.random.default_rng(0), np.arange(runs)[:, None]
    strings, record = rng.random((runs, P, length)) < 0.5, np.zeros(runs)
    for _ in range(GENERATIONS + 1):
        values = fitness(strings).astype(float)
        record = np.maximum(record, values.max(axis=1))
        edges = values.cumsum(axis=1) / values.sum(axis=1, keepdims=True) + run
        chosen = np.searchsorted(edges.ravel(), rng.random((runs, P)) + run)
        strings = strings.reshape(-1, length)[np.minimum(chosen, (run + 1) * P - 1)]
        cuts = rng.integers(1, length + 1, (runs, P // 2, 1))
        cuts[rng.random(cuts.shape) >= CHI] = length
        swaps = (strings[:, ::2] ^ strings[:, 1::2]) & (np.arange(length) >= cuts)
        strings[:, ::2] ^= swaps
        strings[:, 1::2] ^= swaps
        strings ^= rng.random(strings.shape, dtype=np.float32) < MU
    return record


def _deap(fitness: Fitness, length: int) -> Any:
    """One run with DEAP's own operators. The whole population is evaluated in one call."""
    toolbox = base.Toolbox()
    toolbox.register("mate", tools.cxOnePoint)
    toolbox.register("mutate", tools.mutFlipBit, indpb=MU)
    toolbox.register("clone", Member)
    members = [Member(random.choices((0, 1), k=length)) for _ in range(P)]
    for _ in range(GENERATIONS + 1):
        for member, value in zip(members, fitness([members])[0].tolist(), strict=True):
            member.fitness.values = (value,)
        members = algorithms.varAnd(tools.selRoulette(members, P), toolbox, CHI, 1)


def ours(problems: Sequence[Any], length: int) -> Any:
    """The best fitness that each run finds."""
    settings: Any = {"recombination": NPoint(1, rate=CHI), "mutation": MU, "rng": 0}
    runs = ga.run(problems, length, population=P, generations=GENERATIONS, **settings)
    return runs.best_so_far[:, -1]


def _row(name: str, problems: Sequence[Any], length: int, stacked: Fitness, one: Fitness) -> Row:
    seconds, found = best(partial(ours, problems, length))
    plain, theirs = best(partial(in_numpy, stacked, len(problems), length))
    if len(problems) > 1:  # They are the same algorithm, so their results should be alike.
        assert abs(found.mean() - theirs.mean()) < 0.025, name
    singly = len(problems) * best(partial(in_numpy, one, 1, length), budget=0.3)[0]
    deap = len(problems) * best(partial(_deap, one, length), budget=0.1)[0]
    return {
        "Job": name,
        "eatheory": duration(seconds),
    } | {
        peer: f"{duration(taken)} ({ratio(taken / seconds)})"
        for peer, taken in {
            "NumPy, together": plain,
            "NumPy, in turn": singly,
            "DEAP": deap,
        }.items()
    }


def in_turn(problems: Sequence[Fitness]) -> Fitness:
    """A fitness function for a stack of runs, from one for each."""
    return lambda stack: np.array([f(np.asarray(x)) for f, x in zip(problems, stack, strict=False)])


def jobs() -> Iterator[Row]:
    """Each job with each implementation."""
    rng = np.random.default_rng(13)
    sizes = [(100, 1), (100, 100), (100, 1000), (300, 100), (1000, 1)]
    for runs, length, count in [*((50, *size) for size in sizes), (1, 100, 1), (1, 100, 1000)]:
        problems = [Multimodal.random(length, count, rng=rng) for _ in range(runs)]
        peaks = np.stack([problem.peaks for problem in problems])
        name = f"{runs} × L={length}, peaks: {count}"
        yield _row(name, problems, length, by_product(peaks), by_product(peaks[:1]))
    others: dict[str, Sequence[Fitness]] = {
        "a NumPy function": [lambda x: x.sum(axis=1) / 100] * 50,
        "a plain Python function": [lambda x: [sum(row) / 100 for row in x.tolist()]] * 50,
    }
    for name, functions in others.items():
        yield _row(f"50 × L=100, {name}", functions, 100, in_turn(functions), in_turn(functions))
    formulas = [LSat.random(100, 430, rng=rng) for _ in range(50)]
    plain = in_turn([by_literal(formula) for formula in formulas])
    yield _row("50 × L=100, 3-SAT", formulas, 100, plain, plain)

"""Exact waits of the (1+1) EA and the (2+1) GA, beside a short version in plain NumPy."""

from collections.abc import Iterator
from functools import cache, partial
from math import comb
from typing import Any

import numpy as np

from benchmarks.timing import Row, peak, race
from eatheory import PlusOne, Uniform


def plain(fitness: list[int], mu: float) -> float:
    """The mean wait with two parents and 0.5 uniform, when no two counts are equally fit."""
    length = len(fitness) - 1
    order = np.argsort(fitness)[::-1].tolist()

    @cache
    def binomial(n: int, p: float) -> Any:
        return np.array([comb(n, x) * p**x * (1 - p) ** (n - x) for x in range(n + 1)])

    @cache
    def changes(n: int, differing: int) -> Any:
        """For a copy of this parent, a copy of the other, and a cross."""
        same = binomial(n - differing, mu)
        return np.array([np.convolve(same, binomial(differing, p)) for p in (mu, 1 - mu, 0.5)])

    wait = np.zeros((length + 1,) * 3)  # By the two counts, and the ones shared.
    mean = 0.0
    for place, i in enumerate(order[1:], 1):
        lost, gained = np.ogrid[: i + 1, : length - i + 1]
        child = i - lost + gained
        for j in order[place:]:
            shared = np.arange(max(i + j - length, 0), min(i, j) + 1)
            losses = np.array([changes(i, i - c) for c in shared]) * [[0.25], [0.25], [0.5]]
            gains = np.array([changes(length - i, j - c) for c in shared])
            better = np.take(fitness, child) > fitness[j]
            gain = 1 + ((losses @ (better * wait[i, child, i - lost])) * gains).sum(axis=(1, 2))
            leave = ((losses @ better) * gains).sum(axis=(1, 2))
            moves = (losses[..., i - shared] * gains[..., j - shared]).sum(axis=1)
            table = np.column_stack([moves * (2 / 3 if i == j else 1 / 2), leave, gain])
            for k in range(len(shared)):  # Elimination without subtraction.
                table[k, k + 1 :] /= table[k, k + 1 : -1].sum()
                table[k + 1 :, k + 1 :] += table[k + 1 :, k, None] * table[k, k + 1 :]
            times = table[:, -1]
            for k in reversed(range(len(shared))):
                times[k] += table[k, k + 1 : -2] @ times[k + 1 :]
            wait[i, j, shared] = wait[j, i, shared] = times
            ways = [comb(length, i) * comb(i, c) * comb(length - i, j - c) for c in shared.tolist()]
            mean += (1 + (i != j)) * sum(
                w / 4**length * t for w, t in zip(ways, times, strict=True)
            )
    return mean


def ours(fitness: list[int], population: int) -> float:
    """The same from the package."""
    model = PlusOne(fitness, population, mutation=1 / (len(fitness) - 1), recombination=Uniform())
    return model.waiting_time(model.has_optimum).mean


def jobs() -> Iterator[Row]:
    """A mean wait, from the fitness table to the answer."""
    for length, gap, size in [
        (20, 1, 2),
        (100, 1, 2),
        (100, 3, 2),
        (150, 4, 2),
        (280, 1, 2),
        (1000, 1, 1),
    ]:
        fitness = [
            gap + i if i <= length - gap or i == length else length - i for i in range(length + 1)
        ]
        name = f"P={size}, L={length}, {f'Jump with gap {gap}' if gap > 1 else 'OneMax'}"
        job = partial(ours, fitness, size)
        baseline = partial(plain, fitness, 1 / length) if length <= 150 else None
        yield race(name, job, baseline) | {"Our memory": peak(job)}

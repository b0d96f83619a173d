"""Keep the record of a batch of runs, and say when each is over.

On a small population, a NumPy call costs more than the work that it does. So generations are
written up several at a time, but never later than a run could end.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eatheory._common import packing
from eatheory._common.checks import Floats, Mask
from eatheory._common.packing import Packed
from eatheory.ga._settings import Settings

PATIENCE = 1000  # Generations that may spend nothing, when only evaluations set the limit.


class Trace(NamedTuple):
    """What a batch of runs did. The axes of a series are the generation and the run."""

    best: Floats
    evaluations: NDArray[np.int64]
    observed: NDArray[Any]
    final: Packed
    best_string: Packed
    ends: NDArray[np.int64]


class Log:
    """The record so far. ``live`` lists the runs that are still going."""

    def __init__(self, s: Settings, strings: Packed) -> None:
        runs = strings.shape[1]
        self.s, self.live, self.due = s, np.arange(runs), 0
        self.recent: list[tuple[Packed, Floats, Mask]] = []
        self.best: list[NDArray[Any]] = [np.zeros((1, runs))]  # Blocks of rows, after a dummy.
        self.spent: list[NDArray[Any]] = [np.zeros((1, runs), dtype=np.int64)]
        self.record, self.champions = np.full(runs, -np.inf), strings[..., 0].copy()
        self.finals, self.ends = strings.copy(), np.zeros(runs, dtype=np.int64)
        self.active = np.zeros(runs, dtype=np.int64)  # When each last spent anything.
        self.seen = list(np.empty((runs, 0)))
        self.observed: list[Any] = []

    def add(self, t: int, strings: Packed, fitness: Floats, new: Mask) -> Mask | None:
        """Note a generation of the live runs. If any of them are over, say which."""
        s, live = self.s, self.live
        self.recent.append((strings, fitness, new))
        if s.observe:
            for run, members in zip(live, packing.unpack(strings, s.length), strict=True):
                self.seen[run] = np.array(s.observe(members.astype(np.int64)))
            one_shape([*self.seen, *(first[0, ...] for first in self.observed[:1])])
            self.observed.append(np.array(self.seen))
        if t < self.due and (s.target == np.inf or fitness.max() < s.target):
            return None
        self._write_up(t)
        s.afford(t, self.seen[0].nbytes)

        # The fewest generations that each run may have left.
        left = self.active[live] + PATIENCE - t if s.generations is None else s.generations - t
        if s.evaluations is not None:
            left = np.minimum(left, -((self.spent[-1][-1, live] - s.evaluations) // s.children))
        left = left * (self.best[-1][-1, live] < s.target)
        over = left <= 0
        self.due = t + int(left.min(where=~over, initial=min(2**16 // (len(live) * s.words), 64)))
        if not over.any():
            return None
        self.ends[live[over]], self.finals[:, live[over]] = t, strings[:, over]
        self.live = live[~over]
        return np.asarray(over)

    def _write_up(self, t: int) -> None:
        """Empty `recent`, which ends with generation t. A run that is over repeats its values."""
        strings, values, new = zip(*self.recent, strict=True)
        self.recent, live = [], self.live
        fitness, costs = np.array(values), np.array(new).sum(axis=2)
        for series in self.best, self.spent:
            series.append(series[-1][-1:].repeat(len(costs), axis=0))
        self.best[-1][:, live] = tops = fitness.max(axis=2)
        self.spent[-1][:, live] += costs.cumsum(axis=0)
        times = np.arange(t + 1 - len(costs), t + 1)[:, None]
        self.active[live] = np.maximum(self.active[live], (times * (costs > 0)).max(axis=0))
        if (rows := np.flatnonzero(tops.max(axis=0) > self.record[live])).size:
            when = tops[:, rows].argmax(axis=0)
            who = fitness[when, rows].argmax(axis=1)
            self.champions[:, live[rows]] = np.array(strings)[when, :, rows, who].T
            self.record[live[rows]] = tops[when, rows]

    def trace(self) -> Trace:
        """The whole record, once every run is over."""
        best, spent = np.concatenate(self.best[1:]), np.concatenate(self.spent[1:])
        observed = np.array(self.observed or [self.seen])
        return Trace(best, spent, observed, self.finals, self.champions, self.ends)


def one_shape(observations: Iterable[NDArray[Any]]) -> None:
    """Refuse observations that could not be stacked."""
    if len(shapes := {seen.shape for seen in observations}) > 1:
        raise ValueError(f"observe must always return one shape, got {sorted(shapes)[:2]}")

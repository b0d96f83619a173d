"""Count the clauses that each string satisfies, for many runs at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eatheory._common import limits, packing
from eatheory._common.checks import Floats


class Formulas:
    """Formulas of one size, one for each run.

    With the strings packed side by side, one operation tries a clause on 64 of them.
    """

    def __init__(self, length: int, variables: Sequence[Any], wanted: Sequence[Any]) -> None:
        # Literal v says that position v is 0, and literal L + v that it is 1.
        self.length = length
        self.literals = (np.stack(variables) + length * np.stack(wanted)).T.copy()

    def __call__(
        self, strings: packing.Packed, new: NDArray[np.bool_], runs: NDArray[Any], fitness: Floats
    ) -> None:
        """Write the fitness of every member. The arrays have a row for each of ``runs``."""
        (size, clauses, _), members = self.literals.shape, fitness.shape[1]
        held = (members + 64) * (clauses * (size + 12) / 64 + self.length / 2)
        limits.afford(f"{members:,} strings", values=held + 3 * self.literals.size)
        for part in limits.chunks(len(runs), (clauses + self.length) * (members + 64), 2**21):
            bits = packing.unpack(strings[:, part], self.length).view(bool)
            columns = packing.pack(bits.swapaxes(1, 2))  # Axes: word, run, position.
            truths = np.concatenate([~columns, columns], axis=2).reshape(len(columns), -1).T
            places = self.literals.take(runs[part], axis=2)
            places += 2 * self.length * np.arange(len(bits))
            met = np.bitwise_or.reduce(truths.take(places, axis=0))  # Axes: clause, run, word.
            each = packing.unpack(met.ravel(), 64 * met.size).reshape(clauses, len(bits), -1)
            fitness[part] = each.sum(axis=0, dtype=np.min_scalar_type(clauses))[:, :members]
        fitness /= clauses

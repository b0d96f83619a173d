"""What a set of runs was asked to do, and the sizes that follow from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eatheory._common import limits, packing
from eatheory._common.packing import Packed
from eatheory.recombination import Recombination
from eatheory.selection import Selection


@dataclass(frozen=True)
class Settings:
    """The checked arguments of :func:`eatheory.ga.run`."""

    runs: int
    seed: NDArray[np.int64]
    length: int
    population: int
    generations: int | None
    evaluations: int | None
    recombination: Recombination
    mutation: float
    selection: Selection
    elitism: bool
    offspring: int
    scaling: bool
    universal: bool
    plus: int
    target: float
    initial: Packed | None
    observe: Callable[[NDArray[np.int64]], ArrayLike] | None

    @cached_property
    def children(self) -> int:
        """How many are born in a generation."""
        return self.plus or self.population - self.elitism

    @cached_property
    def pairs(self) -> int:
        """How many pairs of parents that takes."""
        return -(-self.children // self.offspring)

    @cached_property
    def words(self) -> int:
        """The size of a run's population and of its random numbers, in one generation."""
        return (self.population + self.plus) * (packing.words(self.length) + self.selection.tosses)

    @cached_property
    def batch(self) -> int:
        """How many runs are best advanced together."""
        return max(min(2**15 // self.words, 1024), 1)

    @cached_property
    def block(self) -> int:
        """For how many generations a run draws its random numbers at once."""
        most, total = max(min(2**14 // self.words, 64), 1), self.generations or 64
        return -(-total // -(-total // most))  # Equal blocks, so that little is drawn in vain.

    def afford(self, reached: int = 0, observed: int = 0) -> None:
        """Refuse the job, given how long a run has lasted and the bytes in one observation."""
        # Without a target, a run takes at least this many generations to reach its first limit.
        ends = [
            self.generations,
            self.evaluations and self.evaluations // (self.plus or self.population),
        ]
        fewest = min(end for end in ends if end is not None) if self.target == np.inf else 0
        generations, bits = max(reached, fewest), (self.population + self.plus) * self.length
        history = self.runs * (5 + observed / 4) + 60 * (1 + self.runs // self.batch)
        held = max(1.2 * self.runs, 2) * bits + 12 * self.words + self.runs * (self.length + 8)
        limits.afford(
            f"{self.runs:,} runs of {generations:,} generations",
            values=held + (generations + 1) * history,
            work=generations * (self.runs * (bits + 2 * self.words) + 10**5),
            long=True,
        )

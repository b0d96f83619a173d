"""The exact Markov chain of a genetic algorithm with a finite population (chapter 11 and GAFO).

A state is a population. Each child is drawn independently from the distribution that an infinite
population would have next, so each row of the matrix is a multinomial (Equation 11.6).
"""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eatheory._common import checks, limits
from eatheory._common.checks import Floats, Mask
from eatheory.infinite_population import Generation
from eatheory.markov import MarkovChain, _graph
from eatheory.markov.chain import Solver
from eatheory.nix_vose import _multinomial
from eatheory.nix_vose._matrix_free import Products
from eatheory.nix_vose._multinomial import Branch, Multinomial
from eatheory.recombination import Recombination
from eatheory.selection import Proportional, Selection, check_elitism

MAX_POPULATIONS = 1_500_000
DIRECT = 1500  # Up to this many states, a waiting time is quickest from the matrix.


class NixVose(MarkovChain):
    """Nix and Vose's model, starting from a random population (Equation 11.7).

    Each child is one of the two offspring of its own pair of parents, chosen by a coin. The matrix
    is built only when it is asked for, or is the faster way. So curves, distributions and waiting
    times work on chains whose matrix would not fit in memory.

    Parameters
    ----------
    fitness : array_like, shape (2**L,)
        The fitness of 00…0, 00…1 and so on.
    population : int
        The number of individuals, P.
    mutation : float
        The rate μ.
    recombination : Recombination or None
        The operator. Nix and Vose's own is ``NPoint(1, interior=True)``. None is off.
    selection : Proportional or Tournament
        How parents are drawn.
    elitism : bool
        Whether one of the best individuals, chosen at random, is carried over unchanged beside
        ``population - 1`` children.

    Attributes
    ----------
    states : ndarray, shape (size, 2**L)
        The Z matrix: how many copies of each string are in each state, in the order of Table 11.2.

    Examples
    --------
    >>> from eatheory import NPoint
    >>> model = NixVose([1, 2, 3, 4], 5, mutation=0.1, recombination=NPoint(1, interior=True))
    >>> round(model.waiting_time(model.has_optimum).mean, 2)
    0.52
    """

    def __init__(
        self,
        fitness: ArrayLike,
        population: int,
        *,
        mutation: float,
        recombination: Recombination | None = None,
        selection: Selection = Proportional(),
        elitism: bool = False,
    ) -> None:
        values, self._length = checks.per_string("fitness", fitness, 2)
        self._fitness, strings = values.copy(), len(values)
        self._population = checks.count("population", population, 1)
        self._elitism = check_elitism(elitism, self._population)
        self.size = self.count_states(self._length, self._population)
        job = f"L={self._length} and P={self._population}"
        limits.limit(f"states at {job}", self.size, MAX_POPULATIONS)
        self._generation = Generation(
            self._length,
            fitness=self._fitness,
            recombination=recombination,
            mutation=mutation,
            selection=selection,
        )
        work = self.size * self._generation.work // 20
        held = self.size * ((5 if elitism else 4) * strings + 20)
        limits.afford(f"{self.size:,} states at {job}", values=held, work=work)
        self._held = 1 + held / self.size**2
        self._irreducible = 0 < float(mutation) < 1 and not elitism

        everyone = Multinomial(strings, self._population)
        self._brood = Multinomial(strings, self._population - 1) if elitism else everyone
        self.states = everyone.outcomes
        self.initial = checks.frozen(everyone.rows(np.full((1, strings), 1 / strings))[0])
        self._starts = np.ones(self.size, dtype=bool)
        self._built: dict[str, Any] = {}  # The tables, shared with the copies from starting_from.

    @staticmethod
    def count_states(length: int, population: int) -> int:
        """The number of different populations (Equation 11.5).

        Examples
        --------
        >>> NixVose.count_states(5, 10)
        1121099408
        """
        length, population = (
            checks.count("length", length, 1),
            checks.count("population", population, 1),
        )
        limits.limit("length", length, 10**5)
        digits = min(population, 2**length) * (length + population.bit_length()) // 3
        limits.limit("digits in the number of states", digits, 10**5)
        return _multinomial.size(2**length, population)

    @cached_property
    def best_fitness(self) -> Floats:
        """The fitness of each state's best member."""
        return checks.frozen(np.where(self.states > 0, self._fitness, -np.inf).max(axis=1))

    @cached_property
    def has_optimum(self) -> Mask:
        """Whether each state has a member with the highest fitness of any string."""
        return checks.frozen(self.best_fitness == self._fitness.max())

    @cached_property
    def mean_fitness(self) -> Floats:
        """The mean fitness of each state's members."""
        return checks.frozen(self.states / self._population @ self._fitness)

    @cached_property
    def homogeneity(self) -> Floats:
        """The chance that two different members agree at a random position. 1 if P is 1."""
        bits = np.arange(len(self._fitness))[:, None] >> np.arange(self._length) & 1
        ones, size = self.states @ bits.astype(float), self._population
        return checks.frozen(
            1 - (2 * ones * (size - ones)).mean(axis=1) / max(size * (size - 1), 1)
        )

    @property
    def matrix(self) -> Floats:
        """The transition matrix Q, read-only."""
        if "matrix" not in self._built:
            self._afford("a matrix", 0)
            self._built["matrix"] = self._assemble(self._brood.rows, self._children, float)
        return np.asarray(self._built["matrix"])

    def _edges(self) -> Mask:
        if self._irreducible:
            return np.broadcast_to(True, (self.size, self.size))
        if "edges" not in self._built:
            self._afford("a matrix", 0.2)
            self._built["edges"] = self._assemble(self._brood.possible, self._can_bear, bool)
        return np.asarray(self._built["edges"])

    def _assemble(self, rows: Callable[[Any], Any], children: NDArray[Any], kind: type) -> Any:
        """A table over the pairs of states, from a function of each state's children."""
        table: Any = np.zeros((self.size, self.size), kind)
        for sources, chance, arrivals in self._branches:
            for part in limits.chunks(len(sources), self.size, 2**21):
                block = rows(children[sources[part]])
                if self._elitism:
                    table[sources[part, None], arrivals] += (chance[part, None] * block).astype(
                        kind
                    )
                else:
                    table[part] = block
        return checks.frozen(table)

    @cached_property
    def _children(self) -> Floats:
        """The distribution of one child, in each state."""
        return self._generation(self.states / self._population)

    @cached_property
    def _can_bear(self) -> Mask:
        """Whether each string can be a child, in each state."""
        return self._generation.possible(self.states / self._population)

    @cached_property
    def _branches(self) -> list[Branch]:
        if not self._elitism:
            return [Branch(np.arange(self.size), np.ones(self.size), slice(None))]
        best = self.states * (self._fitness == self.best_fitness[:, None])
        branches, ties = [], best.sum(axis=1)
        for string in range(len(self._fitness)):
            sources = np.flatnonzero(best[:, string])
            # Adding one string to every brood keeps their order, and gives each state that has it.
            arrivals = np.flatnonzero(self.states[:, string])
            branches.append(Branch(sources, best[sources, string] / ties[sources], arrivals))
        return branches

    # The rest chooses between the matrix and the methods that do without it.

    @cached_property
    def _products(self) -> Products:
        return Products(self._brood, self._branches, self._children)

    @property
    def _direct(self) -> bool:
        return self.size <= DIRECT or not self._products.halves.usable

    def _stepper(self, steps: int) -> tuple[Callable[[Floats], Floats], int]:
        free, entries = self._products, self.size**2
        # In units of that work, an entry of the matrix costs about 7 to make, and 1/7 to use.
        slower = steps * free.work > entries * (7 * ("matrix" not in self._built) + steps / 7)
        if not free.halves.usable or (slower and limits.fits(self._held * entries)):
            return super()._stepper(steps)
        return free.forward, free.work

    def _expected(self, values: Floats) -> Floats:
        everywhere = np.ones(self.size, dtype=bool)
        return self.matrix @ values if self._direct else self._products.backward(values, everywhere)

    def _leading_to(self, goal: Mask, barred: Mask | bool = False) -> Mask:
        if self._irreducible:
            return goal | (goal.any() & np.logical_not(barred))
        if self._direct:
            return super()._leading_to(goal, barred)

        def step(frontier: Mask, unseen: Mask) -> Mask:
            return self._products.backward(frontier.astype(float), unseen, self._can_bear) > 0

        return _graph.search(step, goal, barred)

    def _solver(self, inside: Mask, progress: bool) -> Solver:
        exact = cache(lambda: MarkovChain._solver(self, inside, progress))
        # Iterating is good to 1e-9, and the matrix to 1e-10 however long the wait. So ask more of
        # the iteration while the matrix is there to fall back on.
        fits = limits.fits((self._held + 0.2) * self.size**2 + int(inside.sum()) ** 2)

        def solve(gains: Floats) -> Floats:
            if not self._direct and not exact.cache_info().currsize:
                try:
                    return self._products.solve(gains, inside, 1e-11 if fits else 2.5e-10, progress)
                except ArithmeticError:
                    if not fits:
                        raise
            return exact()(gains)

        return solve

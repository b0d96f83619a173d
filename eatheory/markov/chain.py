"""A finite Markov chain: where it is at each step, and where it settles.

A chance too small for a float is stored as 0, but is not impossible. So a chain also knows which
steps and starts are possible, and questions of what can happen are put to those.
"""

import copy
import numbers
import reprlib
from collections.abc import Callable, Collection, Iterator, Set
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from eatheory._common import bars, checks, labels, limits
from eatheory._common.checks import Floats, Mask
from eatheory.markov import _elimination, _graph, _solving
from eatheory.markov.waiting import WaitingTime, chance_before

Target = ArrayLike | Collection[Any]
Solver = Callable[[Floats], Floats]


class MarkovChain:
    """A Markov chain with a start.

    A *target* is a set of states, given as a Boolean for each state or as a list of state numbers
    or labels.

    Parameters
    ----------
    matrix : array_like, DataFrame or sparse matrix, shape (size, size)
        Entry [i, j] is the chance of stepping from state i to state j. Rows that sum to 1 within
        0.001 are rescaled. A DataFrame's rows give the states their order and their labels.
    initial : array_like or int, optional
        A distribution over the states, or one state. By default all are equally likely.

    Attributes
    ----------
    size : int
        The number of states.
    initial : ndarray, shape (size,)
        The distribution at step 0.
    labels : list or None
        The states' names, if the matrix had any.

    Examples
    --------
    >>> chain = MarkovChain([[0.9, 0.1], [0.3, 0.7]], initial=0)
    >>> chain.curve([False, True], 2)
    array([0.  , 0.1 , 0.16])
    >>> chain.stationary()
    array([[0.75, 0.25]])
    >>> round(chain.waiting_time([1]).mean, 9)
    10.0
    """

    labels: list[Any] | None = None
    _given = False  # Whether the matrix is the user's own, so that nothing in it has underflowed.
    _possible: Mask  # If not, the possible steps.
    _held: float = 1  # The matrices in memory.

    def __init__(self, matrix: Any, initial: ArrayLike | None = None) -> None:
        self.size: int = max(getattr(matrix, "shape", ()), default=0)
        self._given, self._held = True, 2
        self.labels = labels.of(matrix) or labels.of(labels.by_position(matrix), -1)
        self._afford("a matrix", 1.2 if self.labels else 0.2)
        if hasattr(matrix, "toarray"):
            self._held, matrix = 1, matrix.toarray()
        for axis in (0, -1):
            matrix = labels.align("matrix", matrix, [self.labels or range(self.size)], axis)
        rows = checks.as_array("matrix", matrix)
        if rows.ndim != 2 or rows.shape[0] != rows.shape[1]:
            raise ValueError(f"matrix must be square, got shape {rows.shape}")
        self._matrix, self.size = checks.frozen(checks.distributions("matrix", rows, 2)), len(rows)
        self._start(np.full(self.size, 1 / self.size) if initial is None else initial)

    @classmethod
    def _computed(cls, matrix: Floats, possible: Mask, initial: Floats, starts: Mask) -> Self:
        """A chain that a model has worked out, and of which it knows what is possible."""
        chain = cls.__new__(cls)
        matrix /= matrix.sum(axis=1, keepdims=True)
        chain._matrix, chain._possible, chain.size = checks.frozen(matrix), possible, len(matrix)
        chain.initial, chain._starts = checks.frozen(initial / initial.sum()), starts
        return chain

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {self.size:,} states>"

    @property
    def matrix(self) -> Floats:
        """The transition matrix Q, read-only."""
        return self._matrix

    def starting_from(self, initial: ArrayLike) -> Self:
        """The same chain with another start: a distribution, or one state."""
        chain = copy.copy(self)
        chain._start(initial)
        return chain

    def distribution(self, steps: int, *, progress: bool = False) -> Floats:
        """The chance of being in each state after so many steps, shape (size,)."""
        steps, law = checks.count("steps", steps), self.initial.copy()
        # One squaring of the matrix costs about as much as size / 8 single steps.
        few = steps <= steps.bit_length() * (1 + self.size / 8)
        if few or not limits.fits((self._held + 2) * self.size**2):
            for law in self._laws(steps, progress):  # noqa: B007
                pass
            return law
        work = steps.bit_length() * self.size**3 // 25
        limits.afford(f"{steps:,} steps", work=work, long=True)
        power = self.matrix
        with bars.progress(progress, steps.bit_length(), "squaring") as tick:
            for bit in range(steps.bit_length()):
                if bit:
                    power = _square(power)
                if steps >> bit & 1:
                    law = law @ power
                tick()
        return np.asarray(law / law.sum())

    def curve(self, observable: ArrayLike, steps: int, *, progress: bool = False) -> Floats:
        """The expected value of a function of the state, at each step (Equations 11.1 and 11.3).

        Parameters
        ----------
        observable : array_like, shape (size,)
            A number or a Boolean for each state. With Booleans, the curve is a probability.
        steps : int
            The last step.
        progress : bool
            Whether to show a progress bar.

        Returns
        -------
        ndarray, shape (steps + 1,)
        """
        values = self._per_state("observable", observable, booleans=True)
        # A long dot product would wake BLAS's threads, to spin all through the next step.
        return np.fromiter(((law * values).sum() for law in self._laws(steps, progress)), float)

    def conditional(self, source: Target, target: Target, steps: int, *, at: int = 0) -> Floats:
        """The chance of being in one set of states, given that the chain was in another.

        Equation 11.2.

        Parameters
        ----------
        source, target : target
            The set that it was in at step ``at``, and the set asked about.
        steps : int
            The last number of steps later.
        at : int
            When it was in ``source``.

        Returns
        -------
        ndarray, shape (steps + 1,)
        """
        inside, goal = self.mask(source, "source"), self.mask(target)
        law = self.distribution(checks.count("at", at)) * inside
        if law.sum() < 1e-290:
            raise ValueError(
                f"the chain cannot be in source at step {at}, or only with a chance below 1e-290"
            )
        return self.starting_from(law / law.sum()).curve(goal, steps)

    def stationary(self) -> Floats:
        """The stationary law of each closed class, in order of their lowest states.

        Returns
        -------
        ndarray, shape (closed classes, size)
        """
        self._afford("a stationary law", 1.3, self.size**3 // 25)
        edges = self._edges()
        exact = self._given or self.matrix.min(where=edges, initial=1) > 1e-300
        classes = _graph.closed_classes(edges)
        laws = np.zeros((len(classes), self.size))
        for law, states in zip(laws, classes, strict=True):
            law[states] = _elimination.stationary(self.matrix, states, exact)
        return laws

    def passage_times(self, target: Target, *, progress: bool = False) -> Floats:
        """The mean number of steps from each state to a target (Equation 11.4).

        Returns
        -------
        ndarray, shape (size,)
            0 inside the target, and infinite where arrival is not certain.
        """
        return self.waiting_time(target, progress=progress).passage_times

    def waiting_time(self, target: Target, *, progress: bool = False) -> WaitingTime:
        """The number of steps from the start until the chain is first in a target."""
        return WaitingTime(self, self.mask(target), checks.flag("progress", progress))

    def reaches(self, target: Target, *, before: Target) -> float:
        """The chance, from the start, of being in one set of states before ever being in another.

        Examples
        --------
        >>> MarkovChain([[1, 0, 0], [0.1, 0.6, 0.3], [0, 0, 1]], 1).reaches([0], before=[2])
        0.25
        """
        goal, other = self.mask(target), self.mask(before, "before")
        if (both := np.flatnonzero(goal & other)).size:
            raise ValueError(f"target and before must not overlap, but state {both[0]} is in both")
        return chance_before(self, goal, other)

    def mask(self, target: Target, name: str = "target") -> Mask:
        """Turn a target into a Boolean for each state."""
        unordered = isinstance(target, Set)
        given = checks.as_array(name, list(target) if isinstance(target, Set) else target)
        if given.dtype == bool and not unordered:
            if given.shape != (self.size,):
                raise ValueError(f"{name} must have {self.size} Booleans, got shape {given.shape}")
            return self._per_state(name, target, booleans=True) > 0
        binary = given.ndim and given.dtype.kind in "iuf" and np.isin(given, (0, 1)).all()
        sure = unordered or isinstance(target, range)
        if binary and not sure and (given.size == self.size or len(set(given.flat)) < given.size):
            raise ValueError(
                f"{name} {reprlib.repr(target)} could be a mask or a list of state numbers. "
                f"Write a mask as {self.size} of True and False, or name each state once, in a set."
            )
        if given.ndim > 1:
            raise ValueError(f"{name} must be a list of states, got shape {given.shape}")
        mask = np.zeros(self.size, dtype=bool)
        mask[self._numbers(name, given)] = True
        return mask

    def _numbers(self, name: str, states: Any) -> Any:
        """The numbers of some states, which may be given by label."""
        if self.labels:
            place = {label: i for i, label in enumerate(self.labels)}
            given = np.ravel(states).tolist()
            for state in given:
                if isinstance(state, numbers.Real) and place.get(state, state) != state:
                    raise ValueError(
                        f"{state} in {name} could be a label or a state number. Give a value for "
                        "each state, or label the states with strings."
                    )
                if isinstance(state, str) and state not in place:
                    raise ValueError(f"{name} {state!r} is not in {reprlib.repr(self.labels)}")
            states = np.reshape([place.get(state, state) for state in given], np.shape(states))
        return checks.indices(name, states, self.size)

    def _per_state(self, name: str, value: Any, *, booleans: bool = False) -> Floats:
        """A number for each state, read by label if it has labels."""
        value = labels.align(name, value, [self.labels or range(self.size)])
        return checks.one_each(name, checks.finite(name, value, booleans=booleans), self.size)

    def _start(self, initial: Any) -> None:
        if isinstance(initial, numbers.Real | str):
            initial = np.eye(1, self.size, int(self._numbers("initial", initial)))[0]
        law = checks.distributions("initial", self._per_state("initial", initial))
        self.initial, self._starts = checks.frozen(law), law > 0

    def _afford(self, job: str, more: float, work: int = 0) -> None:
        """Refuse a job that needs room for so many more matrices."""
        values = (self._held + more) * self.size**2
        limits.afford(f"{job} of {self.size:,} states", values=values, work=work, long=True)

    def _edges(self) -> Mask:
        """Whether each step is possible."""
        return self.matrix > 0 if self._given else self._possible

    def _laws(self, steps: int, progress: bool) -> Iterator[Floats]:
        """The distribution at each step. What the caller does to one carries on to the next."""
        steps = checks.count("steps", steps)
        advance, work = self._stepper(steps)
        limits.afford(f"{steps:,} steps", values=2 * steps, work=steps * (work + 10**4), long=True)
        law = self.initial.copy()
        yield law
        with bars.progress(progress, steps, "step") as tick:
            for _ in range(steps):
                total, law = law.sum(), advance(law)
                if now := law.sum():  # It is 0 once every run of a waiting time has arrived.
                    law *= total / now  # So that round-off cannot build up.
                yield law
                tick()

    # A chain too large for its matrix replaces the next four methods.

    def _stepper(self, steps: int) -> tuple[Callable[[Floats], Floats], int]:
        """A function that advances a distribution by one step, and the operations that it costs."""
        return self.matrix.__rmatmul__, self.size**2 // 2

    def _expected(self, values: Floats) -> Floats:
        """From each state, the expectation of a value for the next."""
        return self.matrix @ values

    def _leading_to(self, goal: Mask, barred: Mask | bool = False) -> Mask:
        """The states from which a path leads to a goal, without entering the barred ones."""
        return _graph.search(_graph.along(self._edges().T), goal, barred) if goal.any() else goal

    def _solver(self, inside: Mask, progress: bool) -> Solver:
        """From a gain for each of some states, the expected total gain until they are left."""
        count = int(inside.sum())
        self._afford("a waiting time", 0.2 + (count / self.size) ** 2, count**3 // 25)
        return _solving.solver(self.matrix, inside)


def _square(matrix: Floats) -> Floats:
    """Two steps at once. It goes by rows, because Ctrl-C cannot stop one large product."""
    square = np.empty(matrix.shape)
    for rows in limits.chunks(len(matrix), matrix.size, 10**10):
        np.matmul(matrix[rows], matrix, out=square[rows])
    square /= square.sum(axis=1, keepdims=True)  # Or round-off would double too.
    return square

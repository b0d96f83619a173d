"""A real genetic algorithm on bit strings: the one simulator that the book's experiments use."""

import reprlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eatheory._common import checks, limits, packing
from eatheory._common.checks import Floats
from eatheory.ga._breeding import Problem
from eatheory.ga._log import Trace, one_shape
from eatheory.ga._scheduling import run_all
from eatheory.ga._settings import Settings
from eatheory.recombination import Recombination, as_operator
from eatheory.selection import Proportional, Selection, as_selection, check_elitism

MAX_RUNS = 10**6


@dataclass(frozen=True, eq=False, repr=False)
class Runs:
    """What a set of runs did. A run that ended before the others repeats its last values.

    Attributes
    ----------
    best : ndarray, shape (runs, generations + 1)
        The best fitness in each generation.
    best_so_far : ndarray, shape (runs, generations + 1)
        The best fitness up to each generation.
    evaluations : ndarray, shape (runs, generations + 1)
        The evaluations spent so far.
    final : ndarray, shape (runs, population, length)
        The last populations.
    observed : ndarray, shape (runs, generations + 1, ...), or None
        What ``observe`` returned.
    best_string : ndarray, shape (runs, length)
        The best string that each run ever held. Of equals, it is the first.
    generations : ndarray, shape (runs,)
        The generation with which each run ended.
    """

    best: Floats
    best_so_far: Floats
    evaluations: NDArray[np.int64]
    final: NDArray[np.int64]
    observed: Any
    best_string: NDArray[np.int64]
    generations: NDArray[np.int64]

    def __repr__(self) -> str:
        return f"<Runs: {len(self.best):,} of up to {self.best.shape[1] - 1:,} generations>"

    def best_after(self, evaluations: ArrayLike) -> Floats:
        """Each run's best so far, at the end of the generation in which it has spent so much.

        A run that never spends so much gives its last value. The first axis is the run.
        """
        spent = checks.finite("evaluations", evaluations)
        runs = zip(self.best_so_far, self.evaluations, strict=True)
        return np.array([best.take(cost.searchsorted(spent), mode="clip") for best, cost in runs])


def run(
    problems: Problem | Iterable[Problem],
    length: int,
    *,
    population: int,
    generations: int | None = None,
    evaluations: int | None = None,
    recombination: Recombination | None = None,
    mutation: float = 0.0,
    selection: Selection = Proportional(),
    elitism: bool = False,
    offspring: int = 2,
    scaling: bool = False,
    universal: bool = False,
    plus: int | None = None,
    target: float | None = None,
    initial: ArrayLike | None = None,
    observe: Callable[[NDArray[np.int64]], ArrayLike] | None = None,
    rng: Any = None,
    executor: Executor | None = None,
    progress: bool = False,
) -> Runs:
    """Run a genetic algorithm, once on each problem.

    Parameters
    ----------
    problems : function or list of functions
        Each takes an array of 0s and 1s, shape (n, length), and returns n fitness values. It must
        be deterministic, because a child that equals its parent is not evaluated again.
    length, population : int
        The length of a string, L, and the number of individuals, P.
    generations, evaluations : int, optional
        Give one or both. A run ends with the generation in which it reaches either. With
        ``evaluations`` alone, it also ends after 1,000 generations in a row that spend nothing.
    recombination : Recombination or None
        The operator. None is off.
    mutation : float
        The rate μ.
    selection : Proportional or Tournament
        How parents are drawn.
    elitism : bool
        Whether one of the best individuals, chosen at random, is carried over unchanged.
    offspring : {1, 2}
        How many children of each pair are kept. With 1, this is Nix and Vose's process.
    scaling : bool
        Weight by max(0, f − A/2), where A is the mean fitness of all earlier generations.
    universal : bool
        Draw a generation's parents with one spin of a wheel that has evenly spaced pointers.
    plus : int, optional
        Run the (P+λ) algorithm: a generation makes this many children, and the best P of parents
        and children survive. Ties are broken evenly, except that a lone parent gives way. With
        ``Tournament(1)``, parents are drawn evenly.
    target : float, optional
        End a run with the first generation, 0 included, that holds a fitness at least so high.
    initial : array_like, shape (population, length), optional
        The population from which every run starts. By default each run's is random.
    observe : function, optional
        Called on the population, shape (population, length), in every generation.
    rng : int or numpy.random.Generator, optional
        The only source of randomness.
    executor : concurrent.futures.Executor, optional
        Spreads the runs over its workers, without changing the result.
    progress : bool
        Whether to show a progress bar.

    Returns
    -------
    Runs

    Examples
    --------
    >>> runs = run(lambda x: x.sum(axis=1), 8, population=20, generations=50, mutation=0.05, rng=1)
    >>> runs.best_so_far[:, -1]
    array([8.])
    """
    tasks: list[Any] = list(islice(problems, MAX_RUNS + 1)) if np.iterable(problems) else [problems]
    limits.limit("number of problems", len(tasks), MAX_RUNS)
    if not tasks:
        raise ValueError("problems must not be empty")
    for name, functions in [("problems", tasks), ("observe", [] if observe is None else [observe])]:
        if wrong := [function for function in functions if not callable(function)]:
            raise TypeError(f"{name} must be callable, got {reprlib.repr(wrong[0])}")
    length, population = (
        checks.count("length", length, 1),
        checks.count("population", population, 1),
    )
    settings = Settings(
        len(tasks),
        # Seeding from the generator's output, unlike spawning from it, respects its current state.
        checks.generator(rng).integers(2**63, size=2),
        length,
        population,
        None if generations is None else checks.count("generations", generations),
        None if evaluations is None else checks.count("evaluations", evaluations),
        as_operator(recombination),
        checks.probability("mutation", mutation),
        as_selection(selection),
        check_elitism(elitism, population),
        checks.count("offspring", offspring, 1),
        checks.flag("scaling", scaling),
        checks.flag("universal", universal),
        0 if plus is None else checks.count("plus", plus, 1),
        np.inf if target is None else checks.number("target", target),
        None if initial is None else _first_population(initial, population, length),
        observe,
    )
    _check_settings(settings)
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor, got {reprlib.repr(executor)}. "
            "For Dask, pass client.get_executor()."
        )
    return _gather(run_all(settings, tasks, executor, progress), settings)


def _first_population(initial: ArrayLike, population: int, length: int) -> packing.Packed:
    bits = checks.bit_strings("initial", initial)
    if bits.shape != (population, length):
        raise ValueError(f"initial must have shape {(population, length)}, got {bits.shape}")
    return packing.pack(bits)


def _check_settings(s: Settings) -> None:
    if s.generations is None and s.evaluations is None:
        raise ValueError("give generations, evaluations or both")
    if s.plus and s.elitism:
        raise ValueError("plus already keeps the best, so it cannot be combined with elitism=True")
    if s.offspring > 2:
        raise ValueError(f"offspring must be 1 or 2, got {s.offspring}")
    if (s.scaling or s.universal) and not isinstance(s.selection, Proportional):
        raise ValueError(f"scaling and universal need Proportional selection, got {s.selection}")
    s.afford()


def _gather(traces: Sequence[Trace], s: Settings) -> Runs:
    """Join the batches. One that ended early repeats its last row."""
    one_shape(trace.observed[0, 0, ...] for trace in traces)
    times = max(len(trace.best) for trace in traces)

    def joined(series: Sequence[NDArray[Any]]) -> Any:
        kind = np.result_type(*{part.dtype for part in series})
        table, first = np.empty((s.runs, times, *series[0].shape[2:]), kind), 0
        for part in series:
            rows = table[first : (first := first + part.shape[1])].swapaxes(0, 1)
            rows[: len(part)], rows[len(part) :] = part, part[-1]
        return table

    def unpacked(parts: Sequence[packing.Packed]) -> NDArray[np.int64]:
        return packing.unpack(np.concatenate(parts, axis=1), s.length).astype(np.int64)

    best, spent, observed, finals, champions, ends = zip(*traces, strict=True)
    return Runs(
        table := joined(best),
        np.maximum.accumulate(table, axis=1),
        joined(spent),
        unpacked(finals),
        joined(observed) if s.observe else None,
        unpacked(champions),
        np.concatenate(ends),
    )

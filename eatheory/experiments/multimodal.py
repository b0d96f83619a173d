"""Chapter 13's experiments, the same with other readings of the thesis's GA, and our controls."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np

from eatheory import ga
from eatheory._common.checks import Floats
from eatheory.choosing import contest, default_entrants
from eatheory.choosing._verdict import last_records
from eatheory.experiments.store import Stored
from eatheory.mutation import Flips, Headless
from eatheory.problems import LSat, Multimodal
from eatheory.recombination import NPoint, Recombination, Uniform

SPENT = np.arange(0, 30_001, 500)
MODES = ("both", "mutation only", "recombination only")
# The number of peaks, and the height of the lowest.
LANDSCAPES = [(peaks, 1.0) for peaks in (1, 10, 100, 1000)]
LANDSCAPES += [(peaks, height) for peaks in (10, 100) for height in (0.66, 0.33, 0.0)]
CONTESTED = (0, 2, 9)  # The places in LANDSCAPES at which the controls are run.
CLAUSES = (200, 430, 1200, 2400)
# The operator, and whether there is scaling and universal sampling.
READINGS: dict[str, tuple[Recombination, bool, bool]] = {
    "ours": (NPoint(1, rate=0.6), True, True),
    "two-point": (NPoint(2, rate=0.6), True, True),
    "uniform": (Uniform(rate=0.6), True, True),
    "scaling only": (NPoint(1, rate=0.6), True, False),
    "universal only": (NPoint(1, rate=0.6), False, True),
    "neither": (NPoint(1, rate=0.6), False, False),
}


def _problem(peaks: int, height: float, number: int) -> Multimodal:
    return Multimodal.random(100, peaks, min_height=height, rng=[peaks, number])


def _settings(mode: str, reading: str) -> dict[str, Any]:
    operator, scaling, universal = READINGS[reading]
    return {
        "population": 100,
        "evaluations": 30_000,
        "recombination": None if mode == "mutation only" else operator,
        "mutation": 0 if mode == "recombination only" else 0.001,
        "scaling": scaling,
        "universal": universal,
    }


def curves(place: int, mode: str, reading: str = "ours", runs: int = 50) -> Floats:
    """Best-so-far on each problem of a landscape. After ``LANDSCAPES`` come the ``CLAUSES``."""
    problems: list[Any]
    if place < len(LANDSCAPES):
        seed = LANDSCAPES[place][0]
        problems = [_problem(*LANDSCAPES[place], number) for number in range(runs)]
    else:
        seed = CLAUSES[place - len(LANDSCAPES)]
        problems = [LSat.random(100, seed, rng=[seed, number]) for number in range(min(runs, 20))]
    return ga.run(problems, 100, **_settings(mode, reading), rng=seed).best_after(SPENT)


def scores(place: int, mode: str, reading: str, runs: int = 50) -> Floats:
    """For each problem, best-so-far: averaged over the whole budget, and at its end."""
    best = curves(place, mode, reading, runs)
    return np.round([best.mean(axis=1), best[:, -1]], 4)


@Stored
def multimodal_scores() -> dict[str, Any]:
    """Under each reading. Axes: landscape, mode, the two scores, problem."""
    places = range(len(LANDSCAPES))
    return {
        reading: [[scores(place, mode, reading) for mode in MODES] for place in places]
        for reading in READINGS
    }


@multimodal_scores.sampled(within=1.1e-4)  # The scores have four places, and one may be a tie.
def _first_scores(stored: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    """One run of each reading and each landscape, with the modes in turn."""
    for place, reading, mode in zip(
        range(len(LANDSCAPES)), cycle(READINGS), cycle([0, 2, 0, 1, 2])
    ):
        yield scores(place, MODES[mode], reading, runs=1), stored[reading][place, mode, :, :1]


@Stored
def multimodal_curves() -> dict[str, Any]:
    """The mean, its standard error, and the first run. Axes: landscape, mode, time."""
    found: dict[str, Any] = {"mean": [], "error": [], "first": []}
    for place in range(len(LANDSCAPES) + len(CLAUSES)):
        runs = np.array([curves(place, mode) for mode in MODES])
        found["mean"].append(runs.mean(axis=1).round(5))
        found["error"].append((runs.std(axis=1, ddof=1) / np.sqrt(runs.shape[1])).round(5))
        found["first"].append(runs[:, 0].round(5))
    return found


@multimodal_curves.sampled(within=1.1e-5)
def _first_curves(stored: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    for place, mode in [(0, 0), (2, 2), (7, 1), (11, 0)]:
        yield curves(place, MODES[mode], runs=1)[0], stored["first"][place, mode]


def gathering(peaks: int, number: int, height: float = 1.0, mode: str = "both") -> Floats:
    """One run's best-so-far, and the share of its members nearest to the most popular peak."""
    problem = _problem(peaks, height, number)
    signs = (2.0 * problem.peaks - 1).T

    def largest_camp(population: Any) -> Any:
        closeness = (2 * population - 1) @ signs
        return (closeness == closeness.max(axis=1, keepdims=True)).mean(axis=0).max()

    run = ga.run(problem, 100, **_settings(mode, "ours"), observe=largest_camp, rng=number)
    times = run.evaluations[0].searchsorted(SPENT[::4])
    # A run that stops short of its budget keeps its last values.
    both: Floats = np.array([run.best_so_far[0], run.observed[0]])
    return both[:, np.minimum(times, both.shape[1] - 1)]


@Stored
def multimodal_gathering() -> dict[str, Any]:
    """By number of peaks, with both operators or "alone". Axes: problem, the two measures, time."""
    found = {
        f"{peaks}{name}": [gathering(peaks, number, mode=mode) for number in range(50)]
        for name, mode in [("", "both"), (" alone", "recombination only")]
        for peaks in (10, 100, 1000)
    }
    found["unequal"] = [gathering(100, number, 0.66) for number in range(50)]
    return found | {"spent": SPENT[::4]}


@multimodal_gathering.sampled()
def _first_gatherings(stored: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    yield gathering(100, 0), stored["100"][0]
    yield gathering(10, 0, mode="recombination only"), stored["10 alone"][0]


def entrants() -> dict[str, list[dict[str, Any]]]:
    """The thesis's GA and its rivals, with six settings each. A run ends on a highest peak."""

    def thesis(mutations: list[Any], recombination: Recombination | None) -> list[dict[str, Any]]:
        fixed = {"recombination": recombination, "scaling": True, "universal": True}
        return [
            fixed | {"population": size, "mutation": m} for size in (20, 100) for m in mutations
        ]

    rates = [0.0003, 0.001, 0.003]
    usual = default_entrants(100, 30_000)
    field = {
        "both": thesis(rates, NPoint(1, rate=0.6)),
        "mutation": thesis(rates, None),
        "headless": thesis([Headless(NPoint(1, rate=rate)) for rate in (0.03, 0.1, 0.6)], None),
        "strong, uniform": usual["uniform"],
        "strong, mutation": usual["mutation"],
        "one parent": usual["one parent"],
    }
    return {name: [s | {"target": 1} for s in settings] for name, settings in field.items()}


def finishes(place: int, setting: dict[str, Any], runs: int = 50) -> Floats:
    """For each problem: the best within the budget, the evaluation that found it, and all strings.

    The last counts every string that the run made, plain copies included.
    """
    peaks, height = LANDSCAPES[place]
    problems = [_problem(peaks, height, number) for number in range(runs)]
    done = ga.run(problems, 100, evaluations=30_000, rng=peaks, **setting)
    found_at, best = last_records(done.records, 30_000)
    return np.array([best, found_at, (done.generations + 1) * setting["population"]])


@Stored
def multimodal_controls() -> dict[str, Any]:
    """Each entrant's ``finishes``, once tuned on others. Axes: landscape, measure, problem."""
    field = entrants()
    found: dict[str, Any] = {name: [] for name in [*field, "chosen"]}
    for place in CONTESTED:
        others = [_problem(*LANDSCAPES[place], number) for number in range(50, 90)]
        tuned = contest(others, 100, evaluations=30_000, entrants=field, rng=place, announce=False)
        found["chosen"].append([field[name].index(tuned.settings[name]) for name in field])
        for name, setting in tuned.settings.items():
            found[name].append(finishes(place, setting))
    return found


@multimodal_controls.sampled()
def _first_finishes(stored: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    """One run of each entrant, with the landscapes in turn."""
    for column, (name, settings) in enumerate(entrants().items()):
        row = column % len(CONTESTED)
        setting = settings[stored["chosen"][row, column]]
        yield finishes(CONTESTED[row], setting, runs=1), stored[name][row, :, :1]


def ends(population: int, runs: int = 200) -> Floats:
    """The best that both operators find on each problem of 100 peaks, with heights from 1 to 0."""
    problems = [_problem(100, 0.0, number) for number in range(runs)]
    settings = _settings("both", "ours")
    settings["population"] = population
    return ga.run(problems, 100, **settings, rng=population).best_after(30_000)


@Stored
def multimodal_sizes() -> dict[str, Any]:
    """The ``ends`` of a small population and of the thesis's."""
    return {str(population): ends(population) for population in (20, 100)}


@multimodal_sizes.sampled()
def _first_ends(stored: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    yield ends(100, runs=2), stored["100"][:2]


def restarted(number: int) -> float:
    """The best of 30 climbs by one parent, of 1,000 evaluations each, on a problem of ``ends``."""
    climber: dict[str, Any] = {
        "population": 1,
        "plus": 1,
        "mutation": Flips.at_least_one(100, 0.01),
    }
    climbs = ga.run([_problem(100, 0.0, number)] * 30, 100, evaluations=1000, **climber, rng=number)
    return float(climbs.best_so_far.max())


@Stored
def multimodal_restarts() -> dict[str, Any]:
    """What restarts find on the 50 problems with unequal peaks that judge the controls."""
    return {"best": [restarted(number) for number in range(50)]}


@multimodal_restarts.sampled()
def _first_restart(stored: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    yield restarted(0), stored["best"][0]

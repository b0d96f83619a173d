"""Chapter 21's test of whether a cheap probe foretells the contest.

The rule, the problems and the measure below were fixed before any of it was run. The rule was made
on the chapter's own four problems. So PBO's OneMax and traps are left out, and its ring, on which
the probe is tested. The probe itself was later made slower to see order in a shuffle, on those
problems alone. That took the rule from 82% to 79%.

A choice is *right* if it is among the winners of the whole contest. The answer is "yes" if the rule
is right more often than each of its two rivals, by two standard errors over the problems. They are
the one entrant that is right most often, and a contest that costs what the probe does.

To run it again, first ``pip install ioh``.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from eatheory.choosing import Probe, contest, default_entrants, probe
from eatheory.experiments.store import Arrays, Stored
from eatheory.ga._scoring import Problem
from eatheory.problems import LSat

LENGTH = 64
BUDGETS = (10_000, 1000)  # The contest's own, and one at which the same runs are judged again.
TRIES = 10  # Of the probe, and of the small contest.
ENTRANTS = list(default_entrants(LENGTH, BUDGETS[0]))
PBO = [number for number in range(1, 26) if number not in (1, 19, 24)]
SHUFFLED = [2, 20, 23]


def rule(found: Probe) -> str:
    """The entrant that a probe suggests."""
    if found.neighbours_matter:
        return "two-point"
    if found.second_parent_helps and found.kept["uniform"] >= 0.8:
        return "uniform"
    return "one parent"


def small_contest(problem: Problem, seed: int) -> str:
    """The best of two runs of 500 evaluations each, at each entrant's first setting."""
    entrants = {name: settings[0] for name, settings in default_entrants(LENGTH, 500).items()}
    result = contest(problem, LENGTH, evaluations=500, entrants=entrants, runs=2, rng=seed)
    return result.winners()[0]


def problems() -> Iterator[tuple[str, Problem]]:
    """Each problem, with its name. The first needs no other package."""
    yield "3-SAT", LSat.random(LENGTH, 275, rng=21)

    import ioh

    def standard(number: int, order: Any = slice(None)) -> tuple[str, Problem]:
        problem = ioh.get_problem(number, 1, LENGTH, ioh.ProblemClass.PBO)
        return problem.meta_data.name, lambda strings: problem(strings[:, order].tolist())

    yield from map(standard, PBO)
    for number in SHUFFLED:
        name, problem = standard(number, np.random.default_rng(number).permutation(LENGTH))
        yield f"{name}, shuffled", problem


def guesses(problem: Problem, seed: int) -> list[int]:
    """The numbers of the entrants that the rule and the small contest choose."""
    chosen = rule(probe(problem, LENGTH, rng=seed)), small_contest(problem, seed)
    return [ENTRANTS.index(name) for name in chosen]


@Stored
def foretold() -> Arrays:
    """``won`` has the axes problem, budget, entrant, and ``guesses`` problem, try, method."""
    found: Arrays = {"names": [], "won": [], "guesses": []}
    for name, problem in problems():
        whole = contest(problem, LENGTH, evaluations=BUDGETS[0], rng=21, announce=False)
        found["names"].append(name)
        found["won"].append([np.isin(ENTRANTS, whole.winners(budget)) for budget in BUDGETS])
        found["guesses"].append([guesses(problem, seed) for seed in range(TRIES)])
    return found


@foretold.sampled()
def _sample(stored: Arrays) -> Iterator[tuple[Any, Any]]:
    _, problem = next(problems())
    yield [guesses(problem, seed) for seed in range(3)], stored["guesses"][0, :3]

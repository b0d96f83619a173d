"""A contest with its default entrants, beside the same runs in DEAP, and a probe."""

import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from deap import tools

from benchmarks.ga import Member
from benchmarks.one_parent import ones
from benchmarks.timing import Row, best, duration, peak, ratio
from eatheory import Flips, Headless, NPoint, contest, probe
from eatheory.choosing import default_entrants

LENGTH, EVALUATIONS, RUNS = 100, 10_000, 30
TRIALS = RUNS // 3  # As a contest has them.


def ring(strings: Any) -> Any:
    """How many bits agree with their neighbours."""
    return (strings == np.roll(strings, 1, axis=1)).sum(axis=1)


def _mutator(mutation: Any) -> Callable[[Member], Any]:
    if isinstance(mutation, Headless):
        return lambda child: tools.cxTwoPoint(child, random.choices((0, 1), k=LENGTH))
    if not isinstance(mutation, Flips):
        return partial(tools.mutFlipBit, indpb=mutation)
    totals = mutation.chances(LENGTH).cumsum().tolist()

    def flip(child: Member) -> None:
        (flips,) = random.choices(range(LENGTH + 1), cum_weights=totals)
        for place in random.sample(range(LENGTH), flips):
            child[place] ^= 1

    return flip


def _in_deap(problem: Any, setting: dict[str, Any]) -> None:
    """One run. As in ours, a generation is scored in one call, and a copy costs no evaluation."""

    def scored(members: list[Member]) -> list[Member]:
        for member, value in zip(members, problem(np.array(members)).tolist(), strict=True):
            member.fitness.values = (value,)
        return members

    size, operator = setting["population"], setting.get("recombination")
    cross = (
        tools.cxTwoPoint if isinstance(operator, NPoint) else partial(tools.cxUniform, indpb=0.5)
    )
    mutate = _mutator(setting["mutation"])
    members = scored([Member(random.choices((0, 1), k=LENGTH)) for _ in range(size)])
    spent = size
    while spent < EVALUATIONS:
        parents = tools.selTournament(members, size, 2) if size > 1 else members
        children = list(map(Member, parents))
        if operator:
            for pair in zip(children[::2], children[1::2], strict=True):
                cross(*pair)
        for child, parent in zip(children, parents, strict=True):
            mutate(child)
            child.fitness.values = parent.fitness.values
        if new := [
            child for child, parent in zip(children, parents, strict=True) if child != parent
        ]:
            spent += len(scored(new))
        members = tools.selBest(children + members, size)


def jobs() -> Iterator[Row]:
    """DEAP makes one run of each setting, which is counted as often as the contest makes it."""
    for problem in ones, ring:
        hold = partial(
            contest, problem, LENGTH, evaluations=EVALUATIONS, runs=RUNS, rng=0, announce=False
        )
        seconds, result = best(hold)
        with ProcessPoolExecutor(2) as pool:
            shared, _ = best(partial(hold, executor=pool))
        deap = 0.0
        for name, settings in default_entrants(LENGTH, EVALUATIONS).items():
            for setting in settings:
                start = time.perf_counter()
                _in_deap(problem, setting)
                times = TRIALS + RUNS * (repr(setting) == repr(result.settings[name]))
                deap += times * (time.perf_counter() - start)
        yield {
            "Function": problem.__name__,
            "Probe": duration(best(partial(probe, problem, LENGTH, rng=0))[0]),
            "Contest": duration(seconds),
            "Its arrays": peak(hold),
            "In two processes": duration(shared),
            "DEAP": f"{duration(deap)} ({ratio(deap / seconds)})",
        }

"""The jobs that a slider, an exercise or a search repeats, on a quiet machine and a busy one."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks import ga, markov, nix_vose
from benchmarks.timing import Row, best, busy, duration, ratio
from eatheory import MarkovChain
from eatheory.problems import LSat, Multimodal

ROUNDS = 3
# Our job, the baseline's, and how many of the baseline's it takes to do as much.
Pair = tuple[Callable[[], Any], Callable[[], Any], float]


def _peaks(runs: int, length: int, count: int) -> Pair:
    problems = [Multimodal.random(length, count, rng=run) for run in range(runs)]
    fitness = ga.by_product(problems[0].peaks[None])
    return partial(ga.ours, problems, length), partial(ga.in_numpy, fitness, 1, length), runs


def _formulas(runs: int, length: int) -> Pair:
    problems = [LSat.random(length, round(4.3 * length), rng=run) for run in range(runs)]
    fitness = ga.in_turn([ga.by_literal(problems[0])])
    return partial(ga.ours, problems, length), partial(ga.in_numpy, fitness, 1, length), runs


def _wait(size: int) -> Pair:
    matrix = np.random.default_rng(size).dirichlet(np.ones(size), size)
    return lambda: MarkovChain(matrix).waiting_time([0]).mean, partial(markov.plain_wait, matrix), 1


def _generations() -> Pair:
    model, square = nix_vose.model(nix_vose.landscape(4), 6), np.ones((2000, 2000))
    return partial(model.distribution, 5), lambda: square @ square, 5 * model.size**2 / 2000**3


def _rounds(ours: Callable[[], Any], baseline: Callable[[], Any], times: float) -> tuple[str, str]:
    """Our least time, and the range of the speed-ups."""
    seconds = np.array([[best(job, 0.7)[0] for job in (ours, baseline)] for _ in range(ROUNDS)])
    gains = times * seconds[:, 1] / seconds[:, 0]
    return duration(seconds[:, 0].min()), f"{ratio(gains.min())} to {ratio(gains.max())}"


def jobs() -> Iterator[Row]:
    """Each job in turn with its baseline."""
    for name, pair in {
        "One run, L=90, 1 peak": _peaks(1, 90, 1),
        "One run, L=170, 6 peaks": _peaks(1, 170, 6),
        "30 runs of 3-SAT, L=100": _formulas(30, 100),
        "12 runs of 3-SAT, L=230": _formulas(12, 230),
        "50 runs, L=100, 1000 peaks": _peaks(50, 100, 1000),
        "50 runs, L=240, 30 peaks": _peaks(50, 240, 30),
        "35 runs, L=180, 400 peaks": _peaks(35, 180, 400),
        "A mean wait, 280 states": _wait(280),
        "A mean wait, 130 states": _wait(130),
        "5 Nix–Vose generations, 54,264 states": _generations(),
    }.items():
        row = dict(zip(("Job", "Quiet", "Speed-up"), (name, *_rounds(*pair)), strict=True))
        with busy():
            yield row | dict(zip(("Busy", "Speed-up, busy"), _rounds(*pair), strict=True))

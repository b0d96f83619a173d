"""Time a job, and set it beside a baseline."""

import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

Row = dict[str, str]


def best(job: Callable[[], Any], budget: float = 1.5) -> tuple[float, Any]:
    """The least time in seconds over as many runs as fit the budget, and the job's result."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 1000:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def peak(job: Callable[[], Any]) -> str:
    """The most memory that a job's own objects and arrays hold at once."""
    tracemalloc.start()
    job()
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{most / 2**30:.2f} GiB"


def duration(seconds: float) -> str:
    """A time, to two or three figures."""
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def ratio(value: float) -> str:
    """A ratio, to two figures."""
    return f"{float(f'{value:.2g}'):,g}×"


def race(
    name: str, ours: Callable[[], Any], baseline: Callable[[], Any] | None, agree: bool = True
) -> Row:
    """Time both ways of doing a job. Unless it is random, they must give the same answer."""
    seconds, result = best(ours)
    row = {"Job": name, "eatheory": duration(seconds), "Baseline": "not run", "Speed-up": ""}
    if baseline:
        slow, expected = best(baseline)
        if agree:
            np.testing.assert_allclose(result, expected, rtol=1e-8, atol=1e-14, err_msg=name)
        row |= {"Baseline": duration(slow), "Speed-up": ratio(slow / seconds)}
    return row


@contextmanager
def busy() -> Iterator[None]:
    """Keep every core busy with another process."""
    spin = [sys.executable, "-c", "while True: pass"]
    others = [subprocess.Popen(spin) for _ in range(os.cpu_count() or 1)]
    try:
        yield
    finally:
        for other in others:
            other.kill()
            other.wait()

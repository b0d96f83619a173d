"""Split many runs into batches, and share those between workers. No result depends on how."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, as_completed
from threading import Event

from eatheory._common import bars, limits, threads
from eatheory.ga._breeding import Problem, simulate
from eatheory.ga._log import Trace
from eatheory.ga._settings import Settings

Tick = Callable[[float], object]
Batch = tuple[Sequence[Problem], range]  # Some problems, and the numbers of their runs.


def run_all(
    s: Settings, problems: Sequence[Problem], executor: Executor | None, progress: bool
) -> list[Trace]:
    """Make one run for each problem, and return each batch's trace."""
    # A problem may say how many multiplications a string costs it. Threads can share those.
    costs = [getattr(problem, "_products", 0) for problem in problems]
    limits.afford(f"{s.runs:,} problems", values=1.7 * sum(costs) + 1.5 * max(costs))
    heavy = min(costs) > 3e4 and sum(costs) * s.population > 5e7
    threaded = heavy and threads.AVAILABLE and not s.observe
    size = min(s.batch, -(-s.runs // (32 if executor else 2 if threaded else 1)))
    batches = [(problems[part], range(s.runs)[part]) for part in limits.chunks(s.runs, 1, size)]
    with bars.progress(progress, 100, "%") as advance:
        done = 0.0

        def tick(runs: float) -> None:
            nonlocal done
            before, done = done, done + 100 * runs / s.runs
            advance(round(done) - round(before))

        if executor:
            return _share(executor, s, batches, tick)
        if threaded:
            with threads.pool() as pool:
                return _share(pool, s, batches, tick)
        return [simulate(s, *batch, tick if progress else float) for batch in batches]


def _share(executor: Executor, s: Settings, batches: list[Batch], tick: Tick) -> list[Trace]:
    over = Event()

    def give_up(_: float) -> None:
        if over.is_set():
            raise CancelledError

    # Ctrl-C reaches other processes by itself, but threads must be told.
    check = give_up if isinstance(executor, ThreadPoolExecutor) else float
    futures: list[Future[Trace]] = []
    try:
        futures += (executor.submit(simulate, s, *batch, check) for batch in batches)
        for future in as_completed(futures):
            tick(len(future.result().ends))
    finally:
        over.set()
        for future in futures:
            future.cancel()
    return [future.result() for future in futures]

"""A progress bar, for those who ask for one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from eatheory._common import checks


@contextmanager
def progress(wanted: bool, total: int | None, unit: str) -> Iterator[Callable[..., object]]:
    """Yield a function that advances the bar, by 1 or by the amount given."""
    if not checks.flag("progress", wanted):
        yield lambda amount=1: None
        return
    # A bar of text works everywhere. The notebook's kind warns wherever ipywidgets is missing.
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # A browser cannot start its thread, and `miniters=1` needs none.

    with Bar(total=total, unit=unit, miniters=1) as shown:
        yield shown.update

"""Recompute what the sources print or claim, and give each a verdict.

Three things are kept apart. ``printed/`` holds the sources' numbers, transcribed once and never
regenerated. ``claims/`` computes. ``record/`` holds every note, and so every verdict other than
"reproduced", with the values behind it.

A check takes its cases and its margin from the source's words, hedges included, and judges all
of them. What holds as it is worded is "reproduced". A fault of the scan, or a failure only at a
degenerate end, gets a note and no mark against it. "Corrected" needs an unhedged statement and a
counter-example. What needs a narrower range or a stated reading is "qualified", and one cause is
counted once. What rests on a guessed setting is "undetermined", whether it passes or fails. A
statement about a limit, checked at a finite length, is at best "qualified".

Examples
--------
>>> totals(verify("Table 7.1"))
{'reproduced': 20}
"""

import re
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from importlib import import_module
from pkgutil import walk_packages

from eatheory._common import bars
from eatheory.experiments.store import Stored, afresh, files_read
from eatheory.ledger import claims
from eatheory.ledger.counting import counted, describe, listed, tally, totals
from eatheory.ledger.entries import CACHES, CHECKS, VERDICTS, Entry, shared, source_of
from eatheory.ledger.names import UnknownItem, find

__all__ = [
    "VERDICTS",
    "Entry",
    "UnknownItem",
    "counted",
    "describe",
    "items",
    "listed",
    "tally",
    "totals",
    "verify",
]

for _module in walk_packages(claims.__path__, f"{claims.__name__}."):
    import_module(_module.name)


def items() -> list[str]:
    """The name of every item, chapter by chapter, and then the later papers by year."""

    def place(title: str) -> tuple[int, int, str, list[int]]:
        numbers = [int(n) for n in re.findall(r"\d+", title)]
        source = ("thesis", "gafo", "later").index(source_of(title))
        return source, 0 if source == 1 else numbers[0], title.rsplit(" ", 1)[0], numbers

    return sorted(CHECKS, key=place)


def verify(*wanted: str, full: bool = False, progress: bool = False) -> list[Entry]:
    """Check the named items, or all of them.

    Parameters
    ----------
    *wanted : str
        Such as ``"Table 4.1"``, ``"fig. 2.5"``, ``"§8.4.1"`` or ``"Chapter 7"``.
    full : bool
        Run the long experiments again, instead of reading their stored results. Otherwise a
        sample of each is computed again, and an entry that reads a stale one fails.
    progress : bool
        Whether to show a progress bar.

    Returns
    -------
    list of Entry

    Raises
    ------
    UnknownItem
        With the nearest names.
    """
    titles = dict.fromkeys(title for name in wanted for title in find(name, items())) or items()
    entries: list[Entry] = []
    for cached in CACHES:
        cached.cache_clear()
    with afresh() if full else nullcontext(), bars.progress(progress, len(titles), "item") as tick:
        for title in titles:
            entries += (entry for check in CHECKS[title] for entry in _run(check))
            tick()
    return entries


_is_stale = shared(Stored.is_stale)


def _run(check: Callable[[], Iterator[Entry]]) -> list[Entry]:
    """A check's entries, marked if it read stored results, and failed if those are stale."""
    with files_read() as read:
        entries = list(check())
    stale = sorted(stored.name for stored in read if _is_stale(stored))
    if stale:
        note = (
            "The models no longer give the stored result that this reads. If they are right, "
            f"renew it with: python -m eatheory.experiments {' '.join(stale)}"
        )
        entries = [
            replace(entry, verdict="undetermined", note=note, as_recorded=False, cause="")
            for entry in entries
        ]
    return [replace(entry, stored=bool(read)) for entry in entries]

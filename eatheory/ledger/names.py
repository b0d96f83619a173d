"""Find the ledger's items from their names, as people type them."""

import re

from eatheory._common.titles import NUMBER, nearest, plain
from eatheory.ledger.entries import source_of


class UnknownItem(ValueError):
    """The ledger has nothing under this name."""


def split(text: str) -> list[str]:
    """Cut a run of names after each number.

    Examples
    --------
    >>> split("GAFO Table 5, eq. 2.6.")
    ['GAFO Table 5', 'eq. 2.6']
    """
    return re.findall(rf"(?:[^\W\d]\D*|§\D*)?{NUMBER}(?:[A-Za-z]\b)?|[\w§]\D*", text)


def find(name: str, titles: list[str]) -> list[str]:
    """The title with this name, or all those of a chapter of the thesis."""
    wanted = plain(name)
    if found := [title for title in titles if wanted in (plain(title), _chapter(title))]:
        return found
    if re.search(r"\d[a-z]$", name.strip().lower()):
        raise UnknownItem(f"{name!r} is not in the ledger: a letter marks what only this book has")
    hint = ", ".join(nearest(name, titles))
    raise UnknownItem(
        f"unknown item {name!r}. "
        + (f"The nearest are: {hint}" if hint else "With no item, verify lists them all.")
    )


def _chapter(title: str) -> str | None:
    return f"chapter {title.split()[-1].split('.')[0]}" if source_of(title) == "thesis" else None

"""Ask the problems for fitness, and refuse what is not."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eatheory._common import checks, packing
from eatheory._common.checks import Floats, Mask
from eatheory._common.packing import Packed
from eatheory.ga._settings import Settings

Strings = NDArray[np.int64]
Problem = Callable[[Strings], ArrayLike]
# Given the strings, which of them are new, and the runs that they belong to, it writes the fitness.
Evaluator = Callable[[Packed, Mask, NDArray[np.intp], Floats], None]

NAME = "a problem's fitness"
MANY = "A problem is given many strings at once, a row each."
MISREADINGS = (AssertionError, AttributeError, LookupError, TypeError, ValueError)
PLAIN_NUMBERS = frozenset("?bhilqBHILQefd")  # NumPy's codes for the types that fit in a float.
WHOLE = 2.0**53  # Below this, a float holds every whole number.
CALL_BITS = 2**15  # Runs that share a function are scored in one call, up to this size.


class Asker:
    """Calls a problem, and makes sure that it was written for many strings at once."""

    def __init__(self, problem: Problem) -> None:
        self.problem: Callable[[Any], Any] = problem
        self.takes_many = False  # Whether an answer has shown that it does.

    def ask(self, strings: Strings) -> NDArray[Any]:
        """A number for each string. The problem may overwrite the strings, and later its answer."""
        size, length = strings.shape
        if size == length > 1 and not self.takes_many:  # It might give a value for each column.
            return np.concatenate([self.ask(strings[:1]).copy(), self.ask(strings[1:])])
        try:
            answer = self.problem(strings)
        except MISREADINGS as error:
            if advice := self._advice(strings):
                raise ValueError(advice) from error
            error.add_note(f"{MANY} This one was given shape {strings.shape}.")
            raise
        usual = type(answer) is np.ndarray and answer.dtype.char in PLAIN_NUMBERS
        values: NDArray[Any] = answer
        if not usual or values.shape != (size,):
            values = self._read(answer, strings)
        self.takes_many |= size > 1
        return values

    def _read(self, answer: Any, strings: Strings) -> NDArray[Any]:
        size = len(strings)
        if isinstance(answer, tuple) and size == 1 and not self.takes_many:
            # DEAP's functions of one string return (value,). Only more strings can tell.
            self.ask(strings.repeat(3 if strings.shape[1] == 2 else 2, axis=0))
        values = checks.as_array(NAME, answer)
        if values.shape not in ((size,), (size, 1)):
            raise ValueError(
                f"a problem must return one fitness for each of the {size} strings that it is "
                f"given, but it returned shape {values.shape}. {self._advice(strings) or MANY}"
            )
        if values.dtype.char not in PLAIN_NUMBERS:
            checks.finite(NAME, values)
        return values.ravel()

    def _advice(self, strings: Strings) -> str:
        """If it can score these strings one at a time, the code that makes it a problem."""
        # The wrapper takes over the name, so that whatever calls the problem need not change.
        name = self.problem.__name__ if isinstance(self.problem, FunctionType) else ""
        name = name if name.isidentifier() else "problem"
        for code, rows in ("strings.tolist()", strings.tolist()), ("strings", strings):
            with suppress(Exception):
                values = checks.finite(NAME, [self.problem(row) for row in rows], booleans=True)
                if values.size == len(strings):
                    return (
                        f"This fitness function was written for one string. {MANY} So name it "
                        f"{name}_of_one, and use this in its place:\n\n"
                        f"def {name}(strings):\n"
                        f"    return [{name}_of_one(string) for string in {code}]"
                    )
        return ""


def evaluate(problem: Problem, strings: ArrayLike) -> Floats:
    """The fitness of each string, checked as in :func:`run`. It may be negative.

    Examples
    --------
    >>> evaluate(lambda x: x.sum(axis=1) - 1, [[0, 0, 0], [0, 1, 1]])
    array([-1.,  1.])
    """
    bits = checks.bit_strings("strings", strings).astype(np.int64)
    return _as_floats(Asker(problem).ask(bits), by_order=True) if len(bits) else np.empty(0)


def checked(s: Settings, answers: NDArray[Any]) -> Floats:
    """Return fitness as floats, or refuse values that the algorithm cannot use."""
    values = _as_floats(answers, s.by_order)
    return values if s.population == 1 else s.selection.check(values)


def _as_floats(answers: NDArray[Any], by_order: bool) -> Floats:
    values = answers.astype(float)
    sizes = np.abs(values)
    if answers.dtype.char not in PLAIN_NUMBERS or not sizes.item(sizes.argmax()) < WHOLE:
        checks.finite(NAME, values)
        if by_order:
            _refuse_rounding(answers.ravel().tolist())
    return values


def _refuse_rounding(answers: list[Any]) -> None:
    """Where only the order of fitness counts, rounding to floats must not make ties."""
    meant: dict[float, Any] = {}
    for exact in answers:
        rounded = float(exact)
        if exact != (rounded if isinstance(exact, int) else meant.setdefault(rounded, exact)):
            raise ValueError(
                f"{NAME} has more digits than a float holds, so strings that differ could tie: "
                f"got {exact}. Subtract a constant, or return floats to allow it."
            )


def own_evaluator(s: Settings, problems: Sequence[Any]) -> Evaluator | None:
    """A kind of problem may know a quicker way to score many of its own at once."""
    return problems[0]._together(problems, s.length) if hasattr(problems[0], "_together") else None


def evaluator(s: Settings, problems: Sequence[Problem]) -> Evaluator:
    """A function that writes the fitness of the new members of the runs that are still going."""
    if own := own_evaluator(s, problems):
        return own
    sharing = max(CALL_BITS // (s.children * s.length), 1)
    askers: list[Asker] = []
    asker_of = np.empty(len(problems), dtype=np.intp)
    for run, problem in enumerate(problems):
        if run % sharing == 0 or problem is not problems[run - 1]:
            askers.append(Asker(problem))
        asker_of[run] = len(askers) - 1

    def write(strings: Packed, new: Mask, runs: NDArray[np.intp], fitness: Floats) -> None:
        (places,) = new.ravel().nonzero()
        bits = packing.unpack(packing.pick(strings, places), s.length)
        if len(askers) == 1:
            fitness.put(places, checked(s, askers[0].ask(bits.astype(np.int64))))
            return
        sizes = np.bincount(asker_of[runs][places // new.shape[1]]).tolist()
        answers = []
        first = 0
        for asker, size in zip(askers, sizes, strict=False):
            if size:
                answers.append(asker.ask(bits[first : first + size].astype(np.int64)).copy())
                first += size
        fitness.put(places, checked(s, np.concatenate(answers)))

    return write

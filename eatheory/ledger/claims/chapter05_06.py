"""Chapters 5 and 6: mutation. The thesis says the same of survival and of construction."""

from collections.abc import Callable
from typing import Any

import numpy as np

from eatheory import schema
from eatheory.ledger.claims.curves import EVEN_ORDERS, STEPS, by_rate
from eatheory.ledger.entries import claim
from eatheory.ledger.evidence import Evidence, at_least, equal, measured

Model = Callable[..., Any]


def survivors(*experiment: Any, **operators: Any) -> Any:
    return schema.expected_survivors(*experiment, **operators)


def constructions(*experiment: Any, **operators: Any) -> Any:
    return schema.expected_constructions(*experiment, **operators)


FIGURES = {
    "Figure 5.2": (survivors, 2),
    "Figure 5.3": (survivors, 5),
    "Figure 6.2": (constructions, 2),
    "Figure 6.3": (constructions, 5),
}
LARGER_ALPHABET = {name: model for name, (model, size) in FIGURES.items() if size == 5}
BINARY = {name: model for name, (model, size) in FIGURES.items() if size == 2}
ORDER = np.array(EVEN_ORDERS)[:, None]
GRID = "k = 2, 4, 6, 8, with μ and P_eq in steps of 0.05"


@claim(FIGURES, "order", "Fewer children are expected as the order grows.")
def order(figure: tuple[Model, int]) -> Evidence:
    children = by_rate(*figure)
    return at_least(children[:-1], children[1:], GRID)


@claim(FIGURES, "homogeneity", "For μ below 0.5, more children are expected as P_eq grows.")
def homogeneity(figure: tuple[Model, int]) -> Evidence:
    children = by_rate(*figure)[:, STEPS < 0.5]
    return at_least(children[..., 1:], children[..., :-1], GRID)


@claim(FIGURES, "rate", "Where P_eq is above 1/C, μ = 0 does best and μ = 1 worst.")
def rate(figure: tuple[Model, int]) -> Evidence:
    model, cardinality = figure
    children = by_rate(model, cardinality, STEPS[1 / cardinality < STEPS])
    return at_least(children[:, :-1], children[:, 1:], f"μ against μ + 0.05, {GRID}")


@claim(LARGER_ALPHABET, "cardinality", "A larger alphabet lowers the curves, but only a little.")
def alphabet(model: Model) -> Evidence:
    binary, larger = (by_rate(model, size, STEPS[STEPS >= 0.5]) for size in (2, 5))
    fall = (binary - larger).max()
    gentle, half = ((1 - larger[:, row] / binary[:, row]).max() for row in (1, 10))
    text = (
        f"From C = 2 to 5, at P_eq of 0.5 or more, the curves fall by up to {fall:.2f} children: "
        f"{GRID}. As a share, that is up to {gentle:.0%} at μ = 0.05 and {half:.0%} at μ = 0.5."
    )
    return measured(text, [fall, gentle, half])


@claim(LARGER_ALPHABET, "no mutation", "At μ = 0 the alphabet makes no difference.")
def alphabet_when_off(model: Model) -> Evidence:
    return equal(by_rate(model, 2)[:, 0], by_rate(model, 5)[:, 0], "C = 2 against 5")


@claim(BINARY, "half", "With C = 2 and μ = 0.5, the curve is level at 1/2^(k − 1).")
def half(model: Model) -> Evidence:
    return equal(by_rate(model, 2)[:, 10], 0.5 ** (ORDER - 1), "k = 2–8, P_eq = 0–1")


@claim("Figure 6.2", "straight line", "At k = 2 and μ = 0 the curve is the line 2 P_eq.")
def straight() -> Evidence:
    return equal(by_rate(constructions, 2)[0, 0], 2 * STEPS, "P_eq = 0–1")

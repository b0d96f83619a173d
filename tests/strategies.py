"""Generators of small cases for the property tests."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np
from hypothesis import strategies as st

from eatheory import Mutation, NPoint, Proportional, Recombination, Tournament, Uniform


class LastBit(Mutation):
    """A mutation of one's own."""

    def sample(self, count, length, rng):
        return np.tile(np.arange(length) == length - 1, (count, 1))


@dataclass
class RandomTable(Recombination):
    """An operator of one's own: a few random masks, of which some never occur."""

    seed: int

    def masks(self, length):
        rng = Random(f"{self.seed} {length}")
        weights = {
            f"{rng.getrandbits(length):0{length}b}": w for w in (0, 7, 1, 2, 3)[self.seed % 5 :]
        }
        return {mask: Fraction(weight, sum(weights.values())) for mask, weight in weights.items()}


# The extremes are where digits are lost. Nothing smaller, so that no product underflows.
chances = st.sampled_from([0.0, 1.0, 0.5, 1e-13, 1 - 1e-13]) | st.floats(1e-3, 1)
rates = st.just(1.0) | chances
operators = st.one_of(
    st.builds(NPoint, st.integers(1, 4), rate=rates),
    st.builds(NPoint, st.integers(1, 7), rate=rates, interior=st.just(True)),
    st.builds(NPoint, st.integers(1, 7), rate=rates, distinct=st.just(True)),
    st.builds(RandomTable, st.integers(0, 10**4)),
    st.builds(Uniform, chances, rate=rates),
    st.none(),
)


def situations(order):
    return st.text("01", min_size=order, max_size=order)


def position_sets(length, least=1, most=4):
    return st.sets(st.integers(0, length - 1), min_size=least, max_size=most).map(sorted)


selections = st.sampled_from([Proportional(), Tournament(1), Tournament(2), Tournament(3)])


def laws(length):
    """The exact chance of each number of flips."""
    weights = st.dictionaries(st.integers(0, length), st.sampled_from([1, 2, 10**9]), min_size=1)
    return weights.map(lambda law: {k: Fraction(w, sum(law.values())) for k, w in law.items()})


def tables(size, values=(0, 1, 2, 5)):
    return st.lists(st.sampled_from(values), min_size=size, max_size=size)

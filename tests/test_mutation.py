import pickle
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, log

import numpy as np
import pytest
from brute_force import assert_follows, masks, mutates
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from strategies import LastBit, RandomTable, chances

from eatheory import Flips, Headless, NPoint, TooLarge, Uniform, mutation


@given(st.integers(1, 4), chances, st.integers(2, 3))
def test_counts_match_enumeration(size, rate, cardinality):
    exact = np.zeros((size + 1, size + 1))
    for copies in range(size + 1):
        for after in product(range(cardinality), repeat=size):
            before = (0,) * copies + (1,) * (size - copies)
            exact[copies, after.count(0)] += mutates(before, after, rate, cardinality)
    assert_allclose(mutation.on_count(size, rate, cardinality), exact, rtol=1e-12)
    shares = np.arange(1.0, size + 2)
    logs = mutation.on_log_shares(size, rate, cardinality)(np.log(shares))
    assert_allclose(np.exp(logs), shares @ exact, rtol=1e-11)


@given(chances, chances, st.integers(2, 5))
def test_one_allele(chance, rate, cardinality):
    before = [chance, *[(1 - chance) / (cardinality - 1)] * (cardinality - 1)]
    after = before @ mutation.on_allele(rate, cardinality)
    assert_allclose(mutation.ends_as(chance, rate, cardinality), after[0], rtol=1e-12)
    assert_allclose(mutation.ends_otherwise(chance, rate, cardinality), after[1:].sum(), rtol=1e-12)


def usual(length, rate):
    """The chance of each set of flips at a rate."""
    zeros = (0,) * length
    return {flips: mutates(zeros, flips, rate, 2) for flips in product((0, 1), repeat=length)}


def by_number(length, law):
    return {
        flips: Fraction(law.get(sum(flips), 0)) / comb(length, sum(flips))
        for flips in product((0, 1), repeat=length)
    }


def until_changed(length, rate):
    law = usual(length, rate)
    unchanged = law[(0,) * length]
    return {flips: any(flips) * chance / (1 - unchanged) for flips, chance in law.items()}


def heavy_tailed(length, beta):
    weights = {a: a**-beta for a in range(1, length // 2 + 1)}
    law = Counter()
    for a, weight in weights.items():
        for flips, chance in usual(length, Fraction(a, length)).items():
            law[flips] += chance * weight / sum(weights.values())
    return law


def with_a_random_mate(length, operator):
    law = Counter()
    for (mask, chance), mate in product(masks(operator, length).items(), usual(length, 0)):
        sides = [mask, [1 - swapped for swapped in mask]]
        kept = [side for side in sides if 2 * sum(side) <= length]
        for side in kept:
            law[tuple(np.multiply(side, mate).tolist())] += chance / len(kept) / 2**length
    return law


LAWS = [
    (Flips(0), by_number(3, {0: 1})),
    (Flips(1), by_number(1, {1: 1})),
    (Flips(1), by_number(6, {1: 1})),
    (Flips(3), by_number(6, {3: 1})),
    (Flips({5: 0.25, 2: 0.5, 0: 0.25, 9: 0}), by_number(6, {5: 0.25, 2: 0.5, 0: 0.25})),
    (Flips.at_least_one(5, 0.2), until_changed(5, 0.2)),
    (Flips.at_least_one(4, 1e-13), until_changed(4, 1e-13)),
    (Flips.at_least_one(4, 1), until_changed(4, 1)),
    (Flips.power_law(7), heavy_tailed(7, 1.5)),
    (Flips.power_law(6, 0), heavy_tailed(6, 0)),
]
HEADLESS = [
    (Headless(operator), with_a_random_mate(length, operator))
    for operator in (NPoint(1), NPoint(2, rate=0.7), Uniform(0.8), RandomTable(5))
    for length in (2, 5)
]


@pytest.mark.parametrize(("operator", "law"), LAWS + HEADLESS)
def test_sampled_flips_follow_their_definition(operator, law):
    length = len(next(iter(law)))
    drawn = operator.sample(20_000, length, np.random.default_rng(0))
    counts = np.bincount(drawn @ 2 ** np.arange(length)[::-1], minlength=2**length)
    expected = [law[flips] for flips in product((0, 1), repeat=length)]
    if max(expected) == 1:
        assert counts[np.argmax(expected)] == 20_000
    else:
        assert_follows(counts, expected)


@pytest.mark.parametrize(("operator", "law"), LAWS)
def test_counts_under_a_law_match_enumeration(operator, law):
    length = len(next(iter(law)))
    exact = np.zeros((length + 1, length + 1))
    for ones, (flips, chance) in product(range(length + 1), law.items()):
        exact[ones, ones - sum(flips[:ones]) + sum(flips[ones:])] += chance
    assert_allclose(operator.chances(length), exact[0], rtol=1e-12)
    assert_allclose(mutation.on_count(length, operator, 2), exact, rtol=1e-12)
    assert np.array_equal(mutation.possible_counts(length, operator, 2), exact > 0)
    shares = np.arange(1.0, length + 2)
    logs = mutation.on_log_shares(length, operator, 2)(np.log(shares))
    assert_allclose(np.exp(logs), shares @ exact, rtol=1e-11)


def test_a_long_law_keeps_its_digits_and_what_is_too_rare_for_a_float():
    law, changed = Flips.at_least_one(400, 1 / 400), 1 - (399 / 400) ** 400
    assert law.log_chances(400)[-1] == pytest.approx(-400 * log(400) - log(changed), rel=1e-12)
    assert mutation.possible_counts(400, law, 2)[0, 400]
    moves = ~np.eye(401, dtype=bool)
    expected = mutation.on_count(400, 1 / 400, 2)[moves] / changed
    assert_allclose(mutation.on_count(400, law, 2)[moves], expected, rtol=1e-11, atol=1e-290)


class FirstBits(Flips):
    def sample(self, count, length, rng):
        return np.sort(super().sample(count, length, rng))[:, ::-1]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Flips(0.01), ValueError, "number of flips must be a whole number"),
        (lambda: Flips([0.5, 0.5]), TypeError, "number of flips must be a whole number"),
        (lambda: Flips({-1: 1}), ValueError, "at least 0"),
        (lambda: Flips({}), ValueError, "chances of the flips"),
        (lambda: Flips({1: 0.7, 2: 0.7}), ValueError, "must sum to 1"),
        (lambda: Flips({1: 1.5, 2: -0.5}), ValueError, "negative"),
        (lambda: Flips.at_least_one(5, 0), ValueError, "above 0"),
        (lambda: Flips.power_law(1), ValueError, "length .* at least 2"),
        (lambda: Flips.power_law(9, -1.5), ValueError, "beta"),
        (lambda: Flips.power_law(10**9), TooLarge, "power law"),
        (lambda: Headless(None), TypeError, "recombination operator"),
        (lambda: mutation.as_mutation(Flips(6), 5), ValueError, "more bits than"),
        (lambda: mutation.as_mutation(LastBit, 5), TypeError, "an instance"),
        (lambda: mutation.as_law(Flips.power_law(6), 7), ValueError, "made for length 6"),
        (lambda: mutation.as_law(Flips(1), 7, 3), ValueError, "cardinality=2"),
        (lambda: mutation.as_law(FirstBits(1), 7), TypeError, "Only ga.run"),
        (lambda: mutation.as_law(Headless(NPoint(2)), 7), TypeError, "Only ga.run"),
        (lambda: mutation.as_rate(Flips(1)), TypeError, "PlusOne with one parent"),
    ],
)
def test_a_bad_mutation_is_refused(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_operators_print_by_name_and_survive_pickling():
    assert [str(LastBit()), str(FirstBits(2))] == ["LastBit", "FirstBits(2)"]
    for operator, _ in LAWS + HEADLESS:
        assert pickle.loads(pickle.dumps(operator)) == operator == eval(repr(operator))
    assert len({Flips(1), Flips({1: 1}), Flips(2)}) == 2

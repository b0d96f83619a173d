"""What the public functions accept, and how they refuse the rest."""

import pickle
from dataclasses import FrozenInstanceError
from fractions import Fraction
from functools import partial
from itertools import repeat

import numpy as np
import pytest
from strategies import LastBit

from eatheory import (
    Flips,
    Headless,
    Hyperplane,
    MarkovChain,
    NixVose,
    NPoint,
    PlusOne,
    Proportional,
    TooLarge,
    Tournament,
    Uniform,
    aggregation,
    bias,
    equilibrium,
    ga,
    infinite_population,
    schema,
    selection_mutation,
)
from eatheory.problems import LSat, Multimodal, Traps

survival = partial(schema.survival, recombination=NPoint(1))
construction = partial(schema.construction, recombination=NPoint(1))
power = bias.exploratory_power
evolve = infinite_population.evolve
chain = MarkovChain(np.full((3, 3), 1 / 3))
model = partial(NixVose, mutation=0.1)


def run(problems=lambda x: x.sum(axis=1), **options):
    return ga.run(problems, **{"length": 4, "population": 3, "generations": 2} | options)


BAD_VALUES = [
    (lambda: chain.waiting_time([1, [2]]), "target has rows of unequal"),
    (lambda: evolve([1e308, 1e308], 1), "initial must sum to 1, .* inf"),
    (lambda: Traps([0, 1, 1], 2), "size must divide the length, 3, got 2"),
    (lambda: Multimodal([0, 1]), r"peaks .* shape .* \(2,\)"),
    (lambda: Multimodal([[0, 2]]), "peaks .* 0s and 1s, got 2"),
    (lambda: Multimodal([[0, 1]], [-1]), "heights .* negative, got -1"),
    (lambda: Multimodal([[0, 1]], [1, 1]), "heights must have 1"),
    (lambda: Multimodal.random(4, 2, min_height=2), "min_height .* 2"),
    (lambda: Multimodal.random(4, 2, rng=-1), "rng .* -1"),
    (lambda: run(Multimodal.random(5, 2, rng=1)), r"strings must have shape \(n, 5\)"),
    (lambda: LSat(2, [[0, 2]], [[1, 1]]), "variables .* 0 to 1, got 2"),
    (lambda: LSat.random(2, 5, 3), "size .* length=2, got 3"),
    (lambda: evolve([0.5, 0.25, 0.25], 1), "initial .* power of 2, got 3"),
    (lambda: evolve([0.5, 0.4], 1), "initial must sum to 1, .* 0.9"),
    (lambda: evolve([1.5, -0.5], 1), "initial .* negative, got -0.5"),
    (lambda: evolve([0.5, 0.5], 1.5), "generations .* 1.5"),
    (lambda: evolve([0.5, 0.5], 1, fitness=[1, 2, 3]), "fitness must have 2"),
    (lambda: evolve([0.5, 0.5], 0, fitness=[1, -2]), "fitness .* negative .* -2"),
    (
        lambda: selection_mutation.evolve([1, 0], 1, fitness=[1, np.nan], mutation=0),
        "fitness .* nan",
    ),
    (lambda: selection_mutation.trap(4, 4, 0.5), "valley .* 4"),
    (lambda: equilibrium.robbins([0.25] * 4, cardinality=3), "proportions .* power of 3"),
    (lambda: equilibrium.half_life(Hyperplane.averaged(3, 5, 9), recombination=None), "fixed"),
    (lambda: MarkovChain([[1, 0], [0.5, 0.4]]), "row 1 of matrix .* 0.9"),
    (lambda: MarkovChain([[0.5, 0.5]]), r"square, got shape \(1, 2\)"),
    (lambda: chain.starting_from(3), "initial .* 0 to 2, got 3"),
    (lambda: chain.curve([1, 2], 3), "observable must have 3"),
    (lambda: chain.curve([1, 2, 3], -1), "steps .* -1"),
    (lambda: chain.waiting_time([0, 0, 1]), "could be a mask"),
    (lambda: MarkovChain(np.eye(4)).waiting_time([0, 0, 1]), "could be a mask"),
    (lambda: chain.waiting_time([0, 1, 0, 0]), "could be a mask"),
    (lambda: chain.conditional([1, 1], [2], 1), "source .* could be a mask"),
    (lambda: MarkovChain([[0.9, 0.3], [0.1, 0.7]]), "columns sum to 1, so transpose"),
    (lambda: MarkovChain([[-1, 1], [2, -2]]), r"rates .* rows sum to 0.*expm\(t \* matrix\)"),
    (lambda: MarkovChain([[-0.3, 0], [0.3, 0]]), r"rates .* columns sum to 0.*matrix.T"),
    (lambda: MarkovChain([[-1, 2], [0, 1]]), "matrix must not be negative"),
    (lambda: Uniform(1 - Fraction(1, 10**20)), "p0 is too close to 1 for a float"),
    (lambda: model([1, 2], 1, elitism=True), "no room for a child"),
    (lambda: run(population=1, elitism=True), "no room for a child"),
    (lambda: model(np.ma.masked_equal([1, 2], 1), 2), "fitness has masked entries"),
    (lambda: chain.waiting_time([3]), "target .* 0 to 2, got 3"),
    (lambda: chain.waiting_time([-1]), "target .* 0 to 2"),
    (lambda: chain.waiting_time([True]), "target must have 3 Booleans"),
    (lambda: chain.starting_from(0).conditional([1], [2], 3), "cannot be in source"),
    (lambda: model([1, 2, 3], 2), "fitness .* power of 2, got 3"),
    (lambda: model([1, -1], 2), "fitness .* negative"),
    (lambda: model([1, 2], 0), "population .* 0"),
    (lambda: run(generations=None), "generations, evaluations or both"),
    (lambda: run(generations=None, target=4), "generations, evaluations or both"),
    (lambda: run(plus=0), "plus .* 0"),
    (lambda: run(plus=1, elitism=True), "cannot be combined with elitism"),
    (lambda: run(target=np.nan), "target must be finite"),
    (lambda: run([]), "problems .* empty"),
    (lambda: run(offspring=3), "offspring .* 3"),
    (lambda: run(scaling=True, selection=Tournament()), "need Proportional"),
    (lambda: run(initial=[[0, 1]]), r"initial .* \(3, 4\)"),
    (lambda: run(initial=np.full((3, 4), 2)), "initial .* 0s and 1s, got 2"),
    (lambda: run(lambda x: x), r"one fitness .* shape \(3, 4\)"),
    (lambda: run(lambda x: x[:, 0] * np.nan), "fitness must be finite, got nan"),
    (lambda: run(lambda x: x[:, 0] - 2), "negative under proportional"),
    (lambda: run(observe=np.flatnonzero, mutation=0.5, rng=1), "observe .* one shape"),
    (lambda: NPoint(0), "n .* 0"),
    (lambda: NPoint(1.5), "n .* 1.5"),
    (lambda: NPoint(np.nan), "n .* nan"),
    (lambda: NPoint(np.inf), "n .* inf"),
    (lambda: NPoint(1, rate=1.2), "rate .* 1.2"),
    (lambda: Uniform(-0.1), "p0 .* -0.1"),
    (lambda: Uniform(np.nan), "p0 .* nan"),
    (lambda: Uniform(10**400), "p0 .* 1000"),
    (lambda: Tournament(0), "size .* 0"),
    (lambda: Proportional().chances([1, -2]), "fitness .* negative .* -2"),
    (lambda: Tournament().chances([]), "fitness .* shape"),
    (lambda: Hyperplane([], 4), r"positions .* \[\]"),
    (lambda: Hyperplane([1, 1], 4), r"positions .* \[1, 1\]"),
    (lambda: Hyperplane([-1, 2], 4), "positions .* -1"),
    (lambda: Hyperplane([0, 4], 4), "positions .* length=4, got 4"),
    (lambda: Hyperplane.parse("#*#"), "pattern has no defining"),
    (lambda: Hyperplane.parse("A # B"), "pattern .* spaces"),
    (lambda: Hyperplane.averaged(4, 2, 30), "defining_length .* 3 and 29 .* got 2"),
    (lambda: Hyperplane.averaged(2, 30, 30), "defining_length .* got 30"),
    (lambda: Hyperplane.averaged(1, 3, 30), "defining_length .* got 3"),
    (lambda: Hyperplane.averaged(5, 3, 4), "order .* got 5"),
    (lambda: survival("AB", [0.5, 1.5]), "p_eq .* 1.5"),
    (lambda: survival("AB", np.inf), "p_eq .* inf"),
    (lambda: survival("AB", [[0.1], [0.1, 0.2]]), "p_eq .* unequal"),
    (lambda: survival("AB", [0.1] * 3, per_position=True), r"p_eq needs 2 .* \(3,\)"),
    (lambda: survival("AB", 0.1, per_position=True), "p_eq needs 2"),
    (lambda: survival(Hyperplane.averaged(2, 3, 9), [0, 0], per_position=True), "per_position"),
    (lambda: construction("#A#", 0.5), "order 1"),
    (lambda: construction("ABC", 0.5, situation="10"), "situation .* '10'"),
    (lambda: construction("ABC", 0.5, situation="120"), "situation .* '120'"),
    (lambda: schema.expected_survivors("AB", 0.5, mutation=2), "mutation .* 2"),
    (lambda: schema.expected_survivors("AB", 0.5, cardinality=1), "cardinality .* 1"),
    (lambda: schema.expected_survivors("AB", [0, 1], mutation=[0, 0, 1]), "p_eq .* mutation"),
    (lambda: bias.exchanged(0, recombination=None), "length .* 0"),
    (lambda: bias.changed(4, 0.5, cardinality=2.5), "cardinality .* 2.5"),
    (lambda: power("ab", "abc"), "same length"),
    (lambda: power("01", [0, 1]), "same length and kind"),
    (lambda: power("", ""), "first"),
    (lambda: power("ab", "cd", mutation=0.1), "4 different alleles, but cardinality=2"),
    (lambda: power("aa", "bc", mutation=1, cardinality=3, recombination=Uniform()), "mutation=1"),
]
BAD_TYPES = [
    (lambda: evolve([1, 0], 1, selection="roulette"), "selection .* 'roulette'"),
    (lambda: model([1, 2], 2, elitism="no"), "elitism .* 'no'"),
    (lambda: run([1, 2]), "problems must be callable, got 1"),
    (lambda: run(executor=4), "executor .* 4"),
    (lambda: NPoint("2"), "n .* '2'"),
    (lambda: NPoint(True), "n .* True"),
    (lambda: NPoint(1, interior="False"), "interior .* 'False'"),
    (lambda: Uniform([0.5]), r"p0 .* \[0.5\]"),
    (lambda: Uniform(None), "p0 .* None"),
    (lambda: Hyperplane("#A#", 3), "positions .* '#A#'"),
    (lambda: Hyperplane(2, 3), "positions .* 2"),
    (lambda: Hyperplane.parse(5), "pattern .* 5"),
    (lambda: survival([0, 1], 0.5), r"hyperplane .* \[0, 1\]"),
    (lambda: survival("AB", "0.5"), "p_eq .* '0.5'"),
    (lambda: survival("AB", 0.5j), "p_eq .* 0.5j"),
    (lambda: survival("AB", 0.5, recombination=NPoint), "recombination"),
    (lambda: construction("AB", 0.5, situation=10), "situation .* 10"),
    (lambda: bias.changed(4, 0.5, recombination="uniform"), "recombination .* 'uniform'"),
]
TOO_LARGE = [
    lambda: chain.waiting_time(range(10**11)),
    lambda: run(repeat(np.sum)),
    lambda: Multimodal.random(10**6, 10**6),
    lambda: LSat.random(100, 10**10),
    lambda: evolve(np.full(2**20, 2.0**-20), 1, recombination=Uniform()),
    lambda: evolve([1, 0], 10**12),
    lambda: equilibrium.allele_chain(10**5, mutation=0.1),
    lambda: MarkovChain(np.broadcast_to(1e-5, (10**5, 10**5))),
    lambda: chain.curve([1, 2, 3], 10**12),
    lambda: model(np.ones(32), 10),
    lambda: model(np.ones(2**16), 10**4),
    lambda: model(np.ones(16), 6).matrix,
    lambda: model(np.ones(16), 6).distribution(10**8),
    lambda: NixVose.count_states(10**9, 10**9),
    lambda: run(population=10**9),
    lambda: run(generations=10**12),
    lambda: Hyperplane(range(10**12), 10**12),
    lambda: Hyperplane.averaged(10**6, 10**7, 10**8),
    lambda: survival("A#B", 0.5, recombination=NPoint(10**9)),
    lambda: survival(Hyperplane.averaged(900, 4000, 5000), 0.5, recombination=NPoint(900)),
    lambda: survival("A" * 5000, 0.5, recombination=NPoint(2000)),
    lambda: survival("A" * 9000, 0.5, recombination=NPoint(100)),
    lambda: schema.expected_survivors("AB", np.zeros(10**5), mutation=np.zeros((10**5, 1))),
    lambda: survival("AB", np.broadcast_to(0.5, 10**10)),
    lambda: bias.exchanged(10**12, recombination=Uniform()),
    lambda: bias.exchanged(10**7, recombination=NPoint(5000)),
    lambda: bias.parted(10**5, recombination=NPoint(5000)),
    lambda: bias.changed(10**6, 0.5, mutation=0.1),
]


@pytest.mark.parametrize(("call", "message"), BAD_VALUES)
def test_bad_value_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(("call", "message"), BAD_TYPES)
def test_bad_type_is_named(call, message):
    with pytest.raises(TypeError, match=message):
        call()


@pytest.mark.parametrize("call", TOO_LARGE)
def test_oversized_job_is_refused_with_size_and_limit(call):
    with pytest.raises(TooLarge, match=r"[\d,]+ is over the limit of [\d,]+"):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda table: model(table, 2),
        lambda table: PlusOne(table, 1, mutation=0.1),
        lambda table: evolve(table, 1),
        lambda table: evolve([1, 0], 1, fitness=table),
        lambda table: selection_mutation.evolve([1, 0], 1, fitness=table, mutation=0),
        equilibrium.robbins,
        Tournament().chances,
        lambda table: chain.curve(table, 1),
    ],
)
def test_what_is_no_table_is_named(call):
    with pytest.raises(TypeError, match=r"not a function. Work out its value for each \w+"):
        call(lambda x: x.sum(axis=1))
    with pytest.raises(TypeError, match=r"a list with a value for each \w+, got \{'0': 1"):
        call({"0": 1, "1": 2})


def test_a_function_is_no_target():
    with pytest.raises(TypeError, match="target must be a list, and not a function"):
        chain.waiting_time(lambda state: state > 1)


BY_RATE = [
    lambda op: schema.expected_survivors("AB", 0.5, mutation=op),
    lambda op: schema.expected_constructions("AB", 0.5, mutation=op),
    lambda op: bias.changed(4, 0.5, mutation=op),
    lambda op: power("00", "11", mutation=op),
    lambda op: equilibrium.allele_chain(4, mutation=op),
    lambda op: equilibrium.allele_proportion(1, 4, mutation=op),
    lambda op: evolve([1, 0], 1, mutation=op),
    lambda op: NixVose([1, 2], 2, mutation=op),
    lambda op: PlusOne(range(5), 2, mutation=op),
]
BY_LAW = [
    lambda op: PlusOne(range(5), 1, mutation=op),
    lambda op: selection_mutation.evolve(np.eye(5)[0], 1, fitness=range(5), mutation=op),
]


@pytest.mark.parametrize("call", BY_RATE + BY_LAW)
def test_a_mutation_that_a_model_cannot_take_is_sent_to_those_that_can(call):
    for operator in LastBit(), Headless(NPoint(2)):
        with pytest.raises(TypeError, match=r"Only ga\.run takes it"):
            call(operator)
    if call in BY_RATE:
        with pytest.raises(TypeError, match="PlusOne with one parent and selection_mutation"):
            call(Flips(1))
        return
    with pytest.raises(ValueError, match="more bits"):
        call(Flips(5))
    with pytest.raises(ValueError, match="made for length 6"):
        call(Flips.power_law(6))


def test_equivalent_spellings_are_equal():
    plane = Hyperplane.parse("#A##B#")
    assert plane == Hyperplane.parse(" *1**0*\n") == Hyperplane(np.array([4.0, 1.0]), 6.0)
    assert NPoint(np.int8(2), rate=1) == NPoint(2.0)
    assert survival(plane, Fraction(1, 2)) == survival("#A##B#", np.float32(0.5))


def test_a_hyperplane_does_not_follow_the_list_it_came_from():
    positions = [0, 2]
    plane = Hyperplane(positions, 4)
    positions[1] = 3
    assert plane.positions == (0, 2)


@pytest.mark.parametrize(
    "value",
    [
        NPoint(2, interior=True),
        Uniform(0.2, rate=0.5),
        Proportional(),
        Tournament(3),
        Hyperplane([1, 4], 6),
        Hyperplane.averaged(3, 5, 9),
    ],
)
def test_immutable_values(value):
    assert {value, pickle.loads(pickle.dumps(value)), eval(repr(value))} == {value}
    with pytest.raises(FrozenInstanceError):
        value.rate = 0


@pytest.mark.parametrize(
    ("make", "use"),
    [
        (lambda: chain.waiting_time([2]), lambda wait: [wait.mean, wait.variance, *wait.cdf(1)]),
        (lambda: model(np.arange(8), 6).waiting_time({0, 1}), lambda wait: wait.cdf(2)),
        (lambda: model([1, 2, 3, 4], 20).waiting_time(range(900)), lambda wait: wait.mean),
        (lambda: model([1, 2], 3, elitism=True), lambda chain: chain.stationary()),
        (lambda: aggregation.by_similarity(chain, 1), lambda small: small.worst_error(2)),
        (lambda: run(observe=np.sum), lambda runs: runs.best_after(5)),
        (lambda: Multimodal.random(9, 90, rng=1), lambda problem: problem(np.eye(9))),
        (lambda: LSat.random(9, 9, rng=1), lambda problem: problem(np.eye(9))),
        (lambda: infinite_population.Generation(1, mutation=0.1), lambda step: step(np.eye(2))),
    ],
)
def test_models_and_results_can_be_pickled_after_use(make, use):
    before = use(thing := make())
    assert np.array_equal(use(pickle.loads(pickle.dumps(thing))), before)


@pytest.mark.parametrize(
    "make",
    [
        lambda: PlusOne(range(41), 2, mutation=0.1, recombination=Uniform()),
        lambda: model([1, 2, 3, 4], 15),
    ],
)
def test_a_pickled_chain_is_little_more_than_its_states(make):
    chain = make()
    wait = chain.waiting_time(chain.has_optimum)
    assert 0 < wait.mean == pickle.loads(pickle.dumps(chain)).waiting_time(chain.has_optimum).mean
    assert len(pickle.dumps([chain, wait])) < 3 * chain.states.nbytes

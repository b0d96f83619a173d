from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from fractions import Fraction
from multiprocessing import get_context

import numpy as np
import pytest
from brute_force import assert_follows, masks
from scipy.stats import binom
from strategies import LastBit, RandomTable

from eatheory import (
    Flips,
    Headless,
    Mutation,
    NixVose,
    NPoint,
    Proportional,
    TooLarge,
    Tournament,
    Uniform,
    ga,
)
from eatheory._common import packing


def ones(strings):
    return strings.sum(axis=1)


def flat(strings):
    return np.ones(len(strings))


@pytest.mark.parametrize(
    "operator",
    [
        NPoint(1),
        NPoint(3, rate=0.6),
        NPoint(3, interior=True),
        NPoint(2, distinct=True),
        RandomTable(5),
        Uniform(0.5),
        Uniform(0.01),
        Uniform(0.3, rate=0.5),
    ],
)
def test_sampled_masks_follow_their_definition(operator):
    drawn = operator.sample(30_000, 6, np.random.default_rng(0)).astype(int)
    counts, law = Counter(map(tuple, drawn.tolist())), masks(operator, 6)
    assert set(counts) <= set(law)
    assert_follows([counts[mask] for mask in law], list(law.values()))


@pytest.mark.parametrize("selection", [Proportional(), Tournament(2)])
@pytest.mark.parametrize(
    ("operator", "elitism"),
    [
        (None, False),
        (NPoint(1, interior=True), False),
        (NPoint(2, rate=0.7), True),
        (Uniform(0.3), False),
        (RandomTable(10), False),
        (RandomTable(23), True),
    ],
)
def test_populations_follow_nix_vose(operator, elitism, selection):
    fitness = np.array([3, 0, 1, 1, 0.5, 2, 0, 3])
    options = {
        "recombination": operator,
        "mutation": 0.02,
        "selection": selection,
        "elitism": elitism,
    }
    problems = [lambda x: fitness[x @ [4, 2, 1]]] * 3000
    runs = ga.run(problems, 3, population=3, generations=2, offspring=1, rng=1, **options)
    model = NixVose(fitness, 3, **options)
    counts = Counter(tuple(np.bincount(final @ [4, 2, 1], minlength=8)) for final in runs.final)
    assert_follows([counts[tuple(state)] for state in model.states], model.distribution(2))


@pytest.mark.parametrize("length", [1, 63, 64, 65, 130])
@pytest.mark.parametrize("operator", [NPoint(1), NPoint(2, interior=True), Uniform()])
@pytest.mark.parametrize(("size", "elitism"), [(1, False), (2, True), (7, False), (6, True)])
def test_records_match_the_populations(length, operator, size, elitism):
    options = {"recombination": operator, "mutation": 0.01, "elitism": elitism, "observe": np.copy}
    runs = ga.run([ones] * 2, length, population=size, generations=9, rng=2, **options)
    assert runs.observed.shape == (2, 10, size, length)
    assert np.array_equal(runs.final, runs.observed[:, -1])
    assert np.array_equal(runs.best, runs.observed.sum(axis=3).max(axis=2))
    held = runs.observed.reshape(2, -1, length)
    assert np.array_equal(runs.best_string, held[[0, 1], held.sum(axis=2).argmax(axis=1)])
    assert not elitism or np.array_equal(runs.best, runs.best_so_far)


@pytest.mark.parametrize("length", [1, 63, 64, 65, 130])
def test_every_position_is_flipped_and_swapped_alike(length):
    start = np.repeat([[0], [1]], length, axis=1)
    options = {"population": 2, "generations": 1, "initial": start, "universal": True, "rng": 3}
    assert np.all(ga.run(ones, length, mutation=1, **options).final == 0)
    crossed = ga.run([flat] * 50, length, recombination=NPoint(1, interior=True), **options)
    assert np.all(crossed.final.sum(axis=1) == 1)  # Both children, and no allele lost.
    assert np.all(np.abs(np.diff(crossed.final)).sum(axis=2) == (length > 1))
    rare = packing.unpack(packing.random(40_000, length, 0.01, np.random.default_rng(4)), length)
    assert np.abs(rare.sum(axis=0) - 400.0).max() < 90


def test_only_changed_children_cost_an_evaluation():
    calls = []
    counted = lambda x: calls.append(len(x)) or ones(x)  # noqa: E731
    runs = ga.run(counted, 20, population=9, generations=30, mutation=0.01, rng=5)
    assert runs.evaluations[0, 0] == 9 < runs.evaluations[0, -1] == sum(calls) < 9 * 15
    certain = ga.run(ones, 5, population=9, generations=3, mutation=1, elitism=True, rng=5)
    assert certain.evaluations.tolist() == [[9, 17, 25, 33]]


def test_runs_end_at_their_own_limits_and_repeat_their_last_values():
    runs = ga.run(
        [ones] * 6, 20, population=8, evaluations=100, mutation=0.02, observe=np.sum, rng=6
    )
    ends = (runs.evaluations >= 100).argmax(axis=1)
    assert np.array_equal(runs.generations, ends)
    assert np.array_equal(ones(runs.best_string), runs.best_so_far[:, -1])
    assert ends.min() < ends.max() == runs.best.shape[1] - 1
    for run, end in enumerate(ends):
        assert np.all(runs.evaluations[run, end:] == runs.evaluations[run, end])
        assert np.all(runs.observed[run, end:] == runs.final[run].sum())
    assert np.array_equal(runs.best_after([0, 8, 100, 999]), runs.best_so_far[:, [0, 0, -1, -1]])
    assert ga.run(ones, 20, population=8, evaluations=100, rng=6).best.shape == (1, 1001)
    assert ga.run(ones, 9, population=8, evaluations=99, generations=0).best.shape == (1, 1)


def test_universal_sampling_gives_each_its_due_to_within_one():
    start = np.tril(np.ones((10, 10), dtype=int))
    runs = ga.run(
        [ones] * 200, 10, population=10, generations=1, initial=start, universal=True, rng=7
    )
    copies = np.array([np.bincount(ones(final), minlength=11)[1:] for final in runs.final])
    due = 10 * np.arange(1, 11) / 55
    assert np.abs(copies - due).max() < 1
    assert np.abs(copies.mean(axis=0) - due).max() < 0.12


def test_scaling_starts_in_the_second_generation():
    def share(generations, problem):
        start = np.repeat([[0], [1]], 2000, axis=0)
        options = {"scaling": True, "universal": True, "initial": start, "rng": 8}
        return ga.run(problem, 1, population=4000, generations=generations, **options).final.mean()

    def uneven(x):
        return 2 + x[:, 0]

    assert share(1, uneven) == pytest.approx(0.6, abs=1e-3)
    assert share(2, uneven) == pytest.approx(0.6 * 1.75 / (0.6 * 1.75 + 0.4 * 0.75), abs=1e-3)
    assert share(3, flat) == pytest.approx(0.5, abs=1e-3)


def test_a_function_that_scribbles_on_its_argument_does_no_harm():
    def scribbles(x):
        total, x[:] = ones(x), 0
        return total

    options = {"population": 6, "generations": 5, "mutation": 0.1, "rng": 9}
    runs = ga.run(scribbles, 10, observe=scribbles, **options)
    assert np.array_equal(runs.final, ga.run(ones, 10, **options).final)


def experiment(**options):
    settings = {"recombination": NPoint(1), "mutation": 0.01, "observe": np.sum, "scaling": True}
    return ga.run([ones] * 40, 70, population=11, evaluations=700, rng=10, **settings, **options)


def threads():
    return ThreadPoolExecutor(2)


def processes():
    return ProcessPoolExecutor(2, get_context("spawn"))


@contextmanager
def dask():
    from distributed import Client, LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client.get_executor()


@pytest.mark.slow
@pytest.mark.parametrize("pool", [threads, processes, dask])
def test_an_executor_changes_nothing_and_passes_errors_back(pool):
    with pool() as executor:
        np.testing.assert_equal(vars(experiment(executor=executor)), vars(experiment()))
        with pytest.raises(ValueError, match="one fitness for each"):
            ga.run([ones, np.sum], 5, population=4, generations=1, executor=executor)


@pytest.mark.parametrize("limit", ["generations", "evaluations"])
@pytest.mark.parametrize(("runs", "size"), [(1, 1), (5, 1), (2, 3)])
def test_progress_moves_with_the_work_and_reaches_the_end(monkeypatch, runs, size, limit):
    moves = []
    monkeypatch.setattr("tqdm.tqdm.update", lambda _, amount: moves.append(amount))
    options = {"population": size, "plus": 1, "mutation": 0.5, limit: 50}
    ga.run([ones] * runs, 20, progress=True, rng=10, **options)
    assert sum(moves) == 100
    assert 0 <= min(moves) <= max(moves) <= 6


@pytest.mark.parametrize("chance", [0, 1e-320, 1e-9, 0.001, 0.02])
def test_rare_bits_fall_evenly_and_independently(chance):
    rng = np.random.default_rng(11)
    bits = np.array([packing.unpack(packing.random(3, 70, chance, rng), 70) for _ in range(4000)])
    counts = np.bincount(bits.sum(axis=(1, 2), dtype=int), minlength=211)
    if chance < 1e-6:
        assert counts[0] == 4000
    else:
        assert_follows(counts, binom.pmf(range(211), 210, chance))
        assert_follows(bits.sum(axis=(0, 1), dtype=int), np.full(70, 1 / 70))


def test_a_seed_gives_the_same_run_under_every_version_of_numpy():
    # The stored figures and experiments depend on it. Binomial draws once broke this.
    rng = np.random.default_rng(12)
    assert (
        sum(int(packing._successes(540_000, 0.001, rng).sum()) for _ in range(20_000))
        == 2916435651472
    )


ONE_STRING = [
    sum,
    max,
    lambda s: float(sum(s)),
    lambda s: (sum(s),),
    lambda s: (np.sum(s[:5]),),  # On one row it gives one number, but the wrong one.
    lambda s: s.count(1),
    lambda s: 1 + s[0],
    lambda s: int("".join(map(str, s[:9])), 2),
    lambda s: {0: 1, 1: 2}[s[3]],
    lambda s: float(s.sum()),
]


def follow(refusal, names):
    """Run the code with which a refusal ends, and return the names that there are then."""
    exec(str(refusal).partition("\n\n")[2], names)
    return names


def test_the_mended_fitness_keeps_its_name():
    def my_problem(string):
        return string.count(1)

    with pytest.raises(ValueError, match="name it my_problem_of_one") as refusal:
        ga.evaluate(my_problem, [[0, 1, 1], [0, 0, 1]])
    mended = follow(refusal.value, {"my_problem_of_one": my_problem})["my_problem"]
    assert ga.evaluate(mended, [[0, 1, 1], [0, 0, 1]]).tolist() == [2, 1]


@pytest.mark.parametrize("size", [1, 2, 19, 20])
@pytest.mark.parametrize("one_string", ONE_STRING)
def test_a_fitness_for_one_string_is_refused_with_the_code_that_mends_it(one_string, size):
    options = {"population": size, "generations": 3, "mutation": 0.5, "rng": 13}
    with pytest.raises(ValueError, match="written for one string") as refusal:
        ga.run(one_string, 20, **options)
    mended = follow(refusal.value, {"problem_of_one": one_string})["problem"]
    runs = ga.run(mended, 20, **options)
    assert runs.best_so_far[0, -1] == np.ravel(mended(runs.best_string))[0]


def test_any_other_error_in_a_problem_is_passed_on_as_it_is():
    with pytest.raises(IndexError, match="index 7 is out of bounds"):
        ga.run(lambda x: x[..., 7], 5, population=3, generations=1)


@pytest.mark.parametrize(
    "problem",
    [
        lambda x: 10**18 + ones(x),
        lambda x: [10**30 + k for k in ones(x).tolist()],
        lambda x: [1 + Fraction(k, 10**30) for k in ones(x).tolist()],
    ],
)
@pytest.mark.parametrize(
    "options", [{"population": 1, "plus": 1}, {"population": 9, "selection": Tournament(2)}]
)
def test_fitness_whose_order_a_float_would_lose_is_refused(problem, options):
    with pytest.raises(ValueError, match="more digits than a float holds"):
        ga.run(problem, 20, generations=30, mutation=0.05, rng=1, **options)
    assert ga.run(problem, 20, population=9, generations=3, rng=1).best.min() >= 1


def test_batches_of_different_lengths_and_kinds_are_joined():
    options = {"population": 300, "evaluations": 700, "mutation": 0.003, "rng": 14}
    runs = ga.run([ones] * 120, 64, observe=lambda x: x[0, 0] or 0.5, **options)
    assert runs.generations.min() < runs.generations.max()
    assert np.array_equal(runs.observed[:, -1], np.maximum(runs.final[:, 0, 0], 0.5))


@pytest.mark.parametrize(("size", "children"), [(1, 1), (1, 5), (4, 1), (5, 3), (3, 8)])
def test_plus_keeps_the_best_of_parents_and_children(size, children):
    seen = []
    options = {"population": size, "plus": children, "mutation": 0.5, "observe": ones, "rng": 15}
    runs = ga.run(lambda x: seen.extend(ones(x)) or ones(x), 70, generations=9, **options)
    assert runs.evaluations[0].tolist() == [size + children * t for t in range(10)]
    for spent, members in zip(runs.evaluations[0], runs.observed[0], strict=True):
        assert sorted(members) == sorted(seen[:spent])[-size:]


def test_a_target_ends_a_run_as_soon_as_it_is_held():
    options = {"population": 4, "mutation": 0.1, "rng": 16}
    runs = ga.run([ones] * 40, 6, generations=10**12, target=5, **options)
    assert np.array_equal(runs.generations, (runs.best >= 5).argmax(axis=1))
    assert runs.generations.min() == 0 < runs.generations.max()
    assert ga.run(ones, 6, generations=7, target=9, **options).generations.tolist() == [7]


@pytest.mark.parametrize("length", [2, 64, 65])
@pytest.mark.parametrize("size", [1, 4])
def test_a_run_applies_its_mutation_operator_to_every_child(length, size):
    options = {"population": size, "generations": 1, "initial": np.zeros((size, length)), "rng": 17}
    final = ga.run([flat] * 500, length, mutation=Flips({1: 0.7, 2: 0.3}), **options).final
    assert_follows(np.bincount(final.sum(axis=2).ravel()), [0, 0.7, 0.3])
    assert ga.run([flat] * 500, length, mutation=Headless(NPoint(1)), **options).final[..., 0].any()
    assert np.all(ga.run(flat, length, mutation=LastBit(), **options).final == np.eye(length)[-1])


@pytest.mark.parametrize(
    ("flips", "cause"),
    [
        (lambda count, length: np.ones((1, length)), "must have 6 rows"),
        (lambda count, length: np.ones((length, count)), r"shape \(n, 5\)"),
        (lambda count, length: np.full((count, length), 0.1), "only 0s and 1s"),
    ],
)
def test_a_mutation_that_samples_wrongly_is_refused(flips, cause):
    class Wrong(Mutation):
        def sample(self, count, length, rng):
            return flips(count, length)

    with pytest.raises(ValueError, match=f"Wrong.sample.*{cause}"):
        ga.run(ones, 5, population=2, generations=3, mutation=Wrong())


@pytest.mark.parametrize("size", [1, 2])
def test_a_run_that_is_only_slow_to_spend_goes_on(size):
    options = {"population": size, "plus": 1, "mutation": 2e-4, "rng": 18}
    runs = ga.run([ones] * (40 // size**3), 10, target=10, evaluations=10**5, **options)
    assert np.all(runs.best[:, -1] == 10)
    assert ga.run(ones, 2, evaluations=6, **options).evaluations[0, -1] == 6
    with pytest.raises(TooLarge, match="generations"):
        ga.run(ones, 10, evaluations=100, **options | {"mutation": 1e-300})


@pytest.mark.parametrize(
    ("differ_at", "options", "ends_idle"),
    [
        (3, {"recombination": NPoint(1, rate=5e-4)}, False),
        (0, {"recombination": NPoint(1)}, True),  # No cut swaps the first position.
        (3, {"recombination": NPoint(2, interior=True)}, True),
        (3, {"mutation": Flips({0: 0.9998, 1: 0.0002})}, False),
        (3, {"mutation": Flips(0)}, True),
        (3, {"mutation": Headless(Uniform(1))}, True),
    ],
)
def test_only_a_run_that_can_never_spend_more_ends_for_being_idle(differ_at, options, ends_idle):
    # Universal sampling keeps both strings for ever.
    start = [np.zeros(4), np.eye(4)[differ_at]]
    common = {"population": 2, "initial": start, "universal": True, "evaluations": 3, "rng": 19}
    runs = ga.run([flat] * 8, 4, **common, **options)
    assert np.all((runs.evaluations[:, -1] == 2) == ends_idle)
    assert runs.generations.max() == 1000 if ends_idle else runs.generations.max() > 1000


@pytest.mark.parametrize("plus", [None, 1, 3])
def test_a_lone_parent_may_have_negative_fitness(plus):
    options = {"population": 1, "plus": plus, "generations": 50, "mutation": 0.1, "rng": 20}
    below, above = (ga.run([lambda x, c=c: ones(x) + c] * 2, 9, **options) for c in (-5, 0))
    assert np.array_equal(below.best + 5, above.best)


def test_seeded_runs_never_change():
    common = {"evaluations": 300, "mutation": 0.01, "recombination": NPoint(2), "rng": 21}
    kinds = [
        {"population": 7, "elitism": True, "universal": True},
        {"population": 2, "plus": 1, "selection": Tournament(1)},
        {"population": 1, "plus": 3},
    ]
    ends = [ga.run([ones] * 2, 70, **common, **kind).generations.tolist() for kind in kinds]
    assert ends == [[54, 54], [583, 546], [200, 186]]


@pytest.mark.parametrize(
    "options",
    [
        {"population": 1, "plus": 1},
        {"population": 1, "plus": 4},
        {"population": 3, "plus": 9, "recombination": Uniform()},
        {"population": 8, "elitism": True},
        {"population": 5},
    ],
)
def test_records_are_the_evaluations_that_beat_all_before_them(options):
    logs = [[], [], []]
    weights = np.arange(70) % 7 - 4
    problems = [lambda x, log=log: log.extend(x @ weights) or x @ weights for log in logs]
    runs = ga.run(
        problems, 70, evaluations=500, mutation=0.01, selection=Tournament(2), rng=22, **options
    )
    for log, records in zip(logs, runs.records, strict=True):
        beaten = [[i + 1, x] for i, x in enumerate(log) if x > max(log[:i], default=-np.inf)]
        assert records.tolist() == beaten

"""Exact models of mutation and recombination in evolutionary algorithms.

Equation numbers throughout are those of W. M. Spears, *The Role of Mutation and Recombination in
Evolutionary Algorithms* (1998).

Examples
--------
>>> from eatheory import NPoint, schema
>>> round(schema.survival("#A##B#", 0.0, recombination=NPoint(1)), 6)
0.5
"""

from eatheory import (
    aggregation,
    audit,
    bias,
    equilibrium,
    ga,
    infinite_population,
    problems,
    schema,
    selection_mutation,
)
from eatheory._common.limits import TooLarge
from eatheory.choosing import contest, probe
from eatheory.hyperplane import Hyperplane
from eatheory.markov import MarkovChain
from eatheory.mutation import Flips, Headless, Mutation
from eatheory.nix_vose import NixVose
from eatheory.operator_check import check_operator
from eatheory.plus_one import PlusOne
from eatheory.recombination import NPoint, Recombination, Uniform
from eatheory.selection import Proportional, Tournament
from eatheory.version import __version__

__all__ = [
    "Flips",
    "Headless",
    "Hyperplane",
    "MarkovChain",
    "Mutation",
    "NPoint",
    "NixVose",
    "PlusOne",
    "Proportional",
    "Recombination",
    "TooLarge",
    "Tournament",
    "Uniform",
    "__version__",
    "aggregation",
    "audit",
    "bias",
    "check_operator",
    "contest",
    "equilibrium",
    "ga",
    "infinite_population",
    "probe",
    "problems",
    "schema",
    "selection_mutation",
]

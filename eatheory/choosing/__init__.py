"""Choose operators for a problem of your own: measure it, and hold a fair contest on it."""

from eatheory.choosing._contest import contest
from eatheory.choosing._entrants import default_entrants
from eatheory.choosing._probe import Probe, probe
from eatheory.choosing._verdict import Contest

__all__ = ["Contest", "Probe", "contest", "default_entrants", "probe"]

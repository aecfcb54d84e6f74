"""A run stores each generation's outcome, so that it can be rebuilt without playing episodes."""

from typing import NamedTuple

import numpy as np

from neatlab.algorithms.results import Results
from neatlab.engine.evaluation.survivors import GivingUp
from neatlab.engine.self_play.hall import HallMember
from neatlab.engine.stages.schedule import ScheduleState


class Outcome(NamedTuple):
    """A generation's results, and the small states that its stages left.

    The large states are not here. The search's is in the checkpoints, and novelty's archive is
    filled again from the results.
    """

    results: Results
    inputs: np.ndarray  # the scorer's INPUT_STATISTICS
    schedule: ScheduleState
    giving_up: GivingUp
    hall: tuple[HallMember, ...] = ()  # the file has their networks among its genomes
    fingerprint: int = 0  # of the population; the file adds it, to check a rebuilt one against

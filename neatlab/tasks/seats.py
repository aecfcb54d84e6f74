"""In a task for two players, an episode's seed also tells the network's seat and its opponent.

So a seed alone is enough to replay an episode, and any list of seeds covers both seats.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, Final, Protocol

import numpy as np

from neatlab.network.compilation import unscaled
from neatlab.network.graphs import CONNECTION, NODE
from neatlab.network.network import Network

# This bit of a seed is the seat. The two bits below it tell training from validation and tests.
# Two seeds that differ only in this bit give the same start, with the players' seats exchanged.
SEAT_BIT = 4

# A player is a network, or COACH: the task's own fixed player, which is scripted or else random.
Player = Network | None
COACH: Final = None


class Human(Enum):
    PERSON = auto()


# A person at the keyboard meets a player, or a second PERSON.
Rival = Player | Human
PERSON: Final = Human.PERSON


def seat_of(seed: Any) -> Any:
    """Return the seat, 0 or 1, that the network takes on a seed, or on each of an array."""
    return seed // SEAT_BIT % 2


def from_seat(seed: int, seat: int) -> int:
    """Return the seed that gives the same start, with the network in this seat."""
    return seed & ~SEAT_BIT | seat * SEAT_BIT


def opponent_of(seed: Any, opponents: int) -> Any:
    """Return which of so many opponents the network meets on a seed, or on each of an array."""
    return seed // (2 * SEAT_BIT) % opponents


def opponents_met(seeds: np.ndarray, opponents: Sequence[Player]) -> np.ndarray:
    """Return the place of each seed's opponent. One that is listed twice has its first place."""
    places = np.array([opponents.index(each) for each in opponents])
    return places[opponent_of(seeds, len(opponents))]


def from_both_seats(seeds: np.ndarray) -> np.ndarray:
    """Return two seeds for each one given: its start from seat 0, and then from seat 1."""
    return np.column_stack([seeds & ~SEAT_BIT, seeds | SEAT_BIT]).ravel()


class Wired(Protocol):
    """A task's spec, or a game: anything that names a network's inputs and outputs."""

    @property
    def inputs(self) -> Sequence[str]: ...
    @property
    def outputs(self) -> Sequence[str]: ...


def idle_network(spec: Wired) -> Network:
    """Return a network with no connections, which stands in until a champion exists."""
    inputs, outputs = len(spec.inputs), len(spec.outputs)
    nodes = np.zeros(outputs, NODE)
    nodes["key"] = np.arange(inputs, inputs + outputs)
    return Network(outputs, nodes, np.zeros(0, CONNECTION), unscaled(inputs))

"""Scenes with more than one player: a crowd of networks, and a human against a network."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set

import numpy as np

from neatlab.tasks.games.kit.picture import Picture
from neatlab.tasks.task import Canvas


class CrowdScene(ABC):
    """Many networks on one seed. Each plays just as it would alone."""

    frames_per_second: float
    steps: int | None  # after which all have ended; None while that is not known
    step: int

    @property
    @abstractmethod
    def alive(self) -> np.ndarray:
        """For each player, whether it is still playing or has ended well."""

    @property
    @abstractmethod
    def scores(self) -> np.ndarray:
        """Each player's so far."""

    @abstractmethod
    def seek(self, step: int) -> None:
        """Go to a step, or to the end if that comes first."""

    @abstractmethod
    def draw(self, canvas: Canvas, colours: Sequence[str], focus: int) -> Picture | None:
        """The player in focus lies on top. None if the task has no picture."""

    def close(self) -> None:  # noqa: B027 - most scenes hold nothing
        """Release the simulators."""


class MatchScene(ABC):
    """A human and a network on one seed, a step at a time."""

    frames_per_second: float
    keys: Mapping[str, str]  # what each does, by its name: left, right, up, down or space
    ending: str | None  # of the human's episode
    scores: tuple[float, float]  # the human's and the network's, so far

    @abstractmethod
    def advance(self, held: Set[str]) -> None:
        """Both take a step: the human as these keys say, and the network unless it has ended."""

    @abstractmethod
    def draw(self, canvas: Canvas, colours: Sequence[str]) -> Picture:
        """`colours` are the human's and the network's."""

    def close(self) -> None:  # noqa: B027 - most scenes hold nothing
        """Release the simulators."""

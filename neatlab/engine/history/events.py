"""The engine notes these events in a generation's record. Algorithms add events of their own."""

from typing import Any, ClassVar

from neatlab.algorithms.event import Event


class EditSkipped(Event, kind="skipped"):
    """An edit to the settings could not be made, so the values in `kept` stay in force."""

    is_notice: ClassVar[bool] = True

    scheduled: int | None
    reason: str
    kept: dict[str, Any]

    def text(self, unit: str) -> str:
        return f"An edit was skipped. {self.reason}"


class TaskChanged(Event, kind="task changed"):
    """The task's code or data changed during the run, which counts as an edit of its rules."""

    change: str

    def text(self, unit: str) -> str:
        return f"The task has changed: {self.change}. The champion is scored again."


class NeverBeaten(Event, kind="never beaten"):
    """A network's episode never ended, so the generation was cut off and has no fitness."""

    explanation: str

    def text(self, unit: str) -> str:
        return f"{self.explanation} That network is kept as the champion."


class ChampionRated(Event, kind="rated"):
    """A new champion of a task for two has played the hall of fame, and so has a rating."""

    rating: float
    error: float  # its standard error, if the hall's ratings are taken as exact
    matches: list[list[int]]  # rows of an opponent's generation, and the wins, draws and losses
    coach: list[int]  # the wins, draws and losses against the coach
    is_revision: bool = False  # the champion is not new, but has played again under new rules


class SurvivorsFavoured(Event, kind="survivors favoured"):
    def text(self, unit: str) -> str:
        return "Nothing has done better than giving up at once, so survivors now breed first."

"""What the run itself notes in a generation's record. Algorithms add events of their own."""

from typing import Any, ClassVar

from neatlab.algorithms.event import Event


class EditSkipped(Event, kind="skipped"):
    """`scheduled` is its place in the schedule, if any, and `kept` the values that stay."""

    is_notice: ClassVar[bool] = True

    scheduled: int | None
    reason: str
    kept: dict[str, Any]

    def text(self, unit: str) -> str:
        return f"An edit was skipped. {self.reason}"


class TaskChanged(Event, kind="task changed"):
    """It counts as an edit of the rules."""

    change: str

    def text(self, unit: str) -> str:
        return f"The task has changed: {self.change}. The champion is scored again."


class NeverBeaten(Event, kind="never beaten"):
    """The generation was cut off, and has no fitness."""

    explanation: str

    def text(self, unit: str) -> str:
        return f"{self.explanation} That network is kept as the champion."


class SurvivorsFavoured(Event, kind="survivors favoured"):
    def text(self, unit: str) -> str:
        return "Nothing has done better than giving up at once, so survivors now breed first."

"""An event is something that happened in a generation, and is kept in its record."""

from dataclasses import dataclass
from typing import Any, ClassVar, dataclass_transform


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Event:
    """The base of all events. A subclass lists fields as a dataclass does, and files store them."""

    kind: ClassVar[str]
    is_notice: ClassVar[bool] = False  # the user is told at once, and not only in the log
    _kinds: ClassVar[dict[str, type["Event"]]] = {}

    def __init_subclass__(cls, kind: str) -> None:
        cls.kind = kind
        Event._kinds[kind] = dataclass(frozen=True, kw_only=True)(cls)

    @staticmethod
    def from_fields(kind: str, **fields: Any) -> "Event":
        return Event._kinds[kind](**fields)

    def text(self, unit: str) -> str:
        """Return the event's line in the log, if it has one. `unit` is the score's unit."""
        return ""


class SpeciesFounded(Event, kind="founded"):
    species: int
    parent: int  # the species that bred its first member, or -1 if none did


class SpeciesEnded(Event, kind="extinct"):
    species: int
    cause: str  # "stagnant", "outranked" if it made room for better ones, or "empty"

    def text(self, unit: str) -> str:
        reasons = {"stagnant": "for making no progress", "outranked": "in favour of better ones"}
        reason = reasons.get(self.cause)
        return f"Species {self.species} removed {reason}" if reason else ""

"""The base of all that neatlab writes as JSON and validates as it reads."""

import math
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer


class Document(BaseModel):
    """It has no unknown fields, and only finite numbers."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def with_changes(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Scored(Document):
    """A document that holds scores, which a task can make NaN or infinite."""

    model_config = ConfigDict(allow_inf_nan=True)


def _nan_for_null(value: Any) -> Any:
    return math.nan if value is None else value


def json_score(score: float) -> float | str | None:
    """JSON has no such numbers, so infinity becomes a word, and NaN and minus infinity null."""
    return score if math.isfinite(score) else "Infinity" if score > 0 else None


Score = Annotated[
    float, BeforeValidator(_nan_for_null), PlainSerializer(json_score, when_used="json")
]

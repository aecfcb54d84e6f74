"""This module holds the base classes of all that neatlab writes as JSON and validates."""

import math
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer


class Document(BaseModel):
    """A document is an immutable JSON model that refuses unknown fields, NaN and infinity."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def with_changes(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Scored(Document):
    """This kind of document allows NaN and infinity, since a task can give such scores."""

    model_config = ConfigDict(allow_inf_nan=True)


def json_score(score: float) -> float | str | None:
    """Return a score as JSON can hold it: infinity as a word, and NaN or -infinity as None."""
    return score if math.isfinite(score) else "Infinity" if score > 0 else None


_NULL_AS_NAN = BeforeValidator(lambda value: math.nan if value is None else value)
Score = Annotated[float, _NULL_AS_NAN, PlainSerializer(json_score, when_used="json")]

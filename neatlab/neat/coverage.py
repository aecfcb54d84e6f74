"""This module tells a script about the parts of neat-python that neatlab does not have."""

from functools import cache
from typing import Any, ClassVar, Self

from neatlab.core.errors import NeatlabError
from neatlab.runs.run import log_notice


class NotCovered(NeatlabError, AttributeError):
    """A script used a feature that neatlab lacks. `hasattr` and `pickle` see an AttributeError."""

    @classmethod
    def of(cls, what: str, remedy: str = "docs/neat-python.md lists what is.") -> Self:
        return cls(f"{what} is not covered by neatlab.neat. {remedy}")


class PartlyCovered:
    """This base class raises `NotCovered` for the attributes that only neat-python has."""

    _known_as: ClassVar[str]  # what a script calls the object, for the error message

    def __getattr__(self, name: str) -> Any:
        raise NotCovered.of(f"{self._known_as}.{name}")


@cache
def say_once(notice: str) -> None:
    log_notice(notice)

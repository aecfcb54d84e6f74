"""What a script is told about the parts of neat-python that neatlab does not have."""

from functools import cache
from typing import Any, ClassVar, Self

from neatlab.core.errors import NeatlabError
from neatlab.runs.run import log_notice


class NotCovered(NeatlabError, AttributeError):
    """It is an AttributeError too, so that `hasattr` and `pickle` can ask for what is missing."""

    @classmethod
    def of(cls, what: str, remedy: str = "docs/neat-python.md lists what is.") -> Self:
        return cls(f"{what} is not covered by neatlab.neat. {remedy}")


class PartlyCovered:
    """An object that has only some of the attributes that it has in neat-python."""

    _known_as: ClassVar[str]  # in a script

    def __getattr__(self, name: str) -> Any:
        raise NotCovered.of(f"{self._known_as}.{name}")


@cache
def say_once(notice: str) -> None:
    log_notice(notice)

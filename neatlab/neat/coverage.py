"""The error for the parts of neat-python that neatlab does not have."""

from typing import Any, ClassVar, Self

from neatlab.errors import NeatlabError


class NotCovered(NeatlabError, AttributeError):
    """It is an AttributeError too, so that `hasattr` and `pickle` can ask for what is missing."""

    @classmethod
    def of(cls, what: str, remedy: str = "docs/neat-python.md lists what is.") -> Self:
        return cls(f"{what} is not covered by neatlab.neat. {remedy}")


class PartlyCovered:
    """An object that has only some of the attributes that it has in neat-python."""

    known_as: ClassVar[str]  # in a script

    def __getattr__(self, name: str) -> Any:
        raise NotCovered.of(f"{self.known_as}.{name}")

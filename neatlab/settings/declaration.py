"""A setting is declared once. The panel, `--set`, presets and the docs all read the declaration."""

import json
import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from types import GenericAlias
from typing import Annotated, Any, ClassVar, Literal, dataclass_transform

from pydantic import Field, TypeAdapter, ValidationError

from neatlab.settings import portable


class Effect(Enum):
    """An effect says what editing a setting does to a live run. The values are shown to users."""

    BREEDING = "applies at the next generation"
    FITNESS = "applies at the next generation, and resets the records of best fitness"
    RULES = "applies at the next generation, and scores the champion again"
    LIMIT = "applies at once, and does not change the run's history"
    NEW_RUN = "needs a new run"


@dataclass(frozen=True)
class Declaration:
    """A declaration gives one setting's default, label, help, bounds and effect on a run.

    `mirrors` names the statistic that holds its value while a run moves it. A switch that stands
    `beside` shares the panel's row of the setting before it. A number may also be one of `words`.
    The panel shows a `common` setting at first sight: a few of each task's, and two or three of
    each search. It never shows a `hidden` one, which presets and commands can still set.
    """

    default: Any
    label: str
    help: str
    low: float | None = None
    high: float | None = None
    effect: Effect = Effect.BREEDING
    common: bool = False
    mirrors: str | None = None
    beside: bool = False
    hidden: bool = False
    words: tuple[str, ...] = ()
    key: str = ""
    type: Any = None

    @property
    def is_list(self) -> bool:
        return typing.get_origin(self.type) is tuple

    @property
    def item_type(self) -> Any:
        return typing.get_args(self.type)[0] if self.is_list else self.type

    @property
    def has_rows(self) -> bool:
        """Return whether the setting is a list of lists, such as points."""
        return typing.get_origin(self.item_type) is tuple

    @property
    def choices(self) -> tuple[str, ...]:
        is_choice = typing.get_origin(self.item_type) is Literal
        return typing.get_args(self.item_type) if is_choice else ()

    @property
    def expects(self) -> str:
        """Return the setting's allowed values in words, for an error message."""
        if self.choices:
            return ("any of " if self.is_list else "one of ") + ", ".join(self.choices)
        if self.low is not None:
            span = f"from {spell(self.low)} to {spell(self.high)}"
            return f"a {_noun(self.type)} {span}" + "".join(f", or {word}" for word in self.words)
        return {bool: "true or false", str: "text"}.get(self.type, "a table such as {name = 1}")

    def parse(self, value: Any) -> Any:
        """Convert a value to this setting's type, or raise ValueError with what was expected."""
        problem = ValueError(f"expected {self.expects}, but got {spell(value)}")
        if isinstance(value, str) and value.strip().lower() in self.words:
            return value.strip().lower()
        value = portable.decoded(value)
        items = value if isinstance(value, list | tuple) else [value]
        if self.low is not None and _holds_bool(value):
            raise problem
        if self.choices:
            items = [item.strip().lower() if isinstance(item, str) else item for item in items]
            value = items if isinstance(value, list | tuple) else items[0]
        try:
            return self._adapter.validate_python(items if self.is_list else value)
        except ValidationError:
            raise problem from None

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        kind = float if self.words else self.type
        return TypeAdapter(kind if self.low is None else self._bounded(kind))

    def _bounded(self, kind: Any) -> Any:
        if typing.get_origin(kind) is tuple:
            return GenericAlias(tuple, tuple(map(self._bounded, typing.get_args(kind))))
        return kind if kind is ... else Annotated[kind, Field(ge=self.low, le=self.high)]


def _noun(kind: Any, plural: str = "") -> str:
    """Return a numeric type in words, such as "list of lists of 2 numbers"."""
    if typing.get_origin(kind) is not tuple:
        return ("whole number" if kind is int else "number") + plural
    parts = typing.get_args(kind)
    count = "" if parts[-1] is ... else f"{len(parts)} "
    return f"list{plural} of {count}{_noun(parts[0], 's')}"


def _holds_bool(value: Any) -> bool:
    is_list = isinstance(value, list | tuple)
    return any(map(_holds_bool, value)) if is_list else isinstance(value, bool)


def spell(value: Any) -> str:
    """Return a value as text, much as it is typed in a preset."""
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {spell(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, default=str, ensure_ascii=False)


def setting(default: Any, label: str, help: str, *bounds: float, **details: Any) -> Any:
    """Declare a field of a `Section`. A number needs both bounds; `Declaration` lists the rest."""
    low, high = bounds or (None, None)
    return Declaration(default, label, help, low, high, **details)


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Section:
    """A section is a named group of settings: a table in a preset, and a fold in the panel."""

    name: ClassVar[str]
    title: ClassVar[str]
    declared: ClassVar[dict[str, Declaration]]  # by field name, in the order of the class

    def __init_subclass__(cls, name: str, title: str) -> None:
        cls.name = name
        cls.title = title
        cls.declared = _declarations(cls)

    def __init__(self, **values: Any) -> None:
        """Set the fields from values that are already parsed. The others get their defaults."""
        for field, declaration in self.declared.items():
            setattr(self, field, values.get(field, declaration.default))

    @classmethod
    def extended_by(cls, values: Mapping[str, Any]) -> type["Section"]:
        """Return the section class for these values, which may declare further settings."""
        return cls

    def conflicts(self) -> Iterator[tuple[str, str]]:
        """Yield (key, reason) for each value that cannot work with the others of this section."""
        return iter(())

    def unused(self) -> Iterator[str]:
        """Yield the fields that have no effect, given the other values of this section."""
        return iter(())


def _declarations(section: type[Section]) -> dict[str, Declaration]:
    types = typing.get_type_hints(section)
    return {
        field: replace(value, key=f"{section.name}.{field}", type=types[field])
        for field, value in vars(section).items()
        if isinstance(value, Declaration)
    }

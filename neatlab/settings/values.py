"""This module holds a complete, valid set of settings, and checks changes to it."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar, cast

from neatlab.core.errors import SettingsError
from neatlab.settings.declaration import Declaration, Section

AnySection = TypeVar("AnySection", bound=Section)
Registered = TypeVar("Registered")

_PYTHON_WORDS = {"True": "true", "False": "false", "None": '{"$value" = "none"}'}
_STRING_OR_WORD = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|\w+""")


class Problem(NamedTuple):
    key: str
    reason: str


class InvalidSettings(SettingsError):
    """This error lists every invalid setting at once, so that one round of fixes is enough."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(f"{key}: {reason}" for key, reason in self.problems))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problems,)


class Settings(Mapping[str, Any]):
    """Settings are an immutable map from dotted keys, such as `mutation.add_node`, to values."""

    def __init__(self, sections: Iterable[Section]) -> None:
        self.sections = {section.name: section for section in sections}

    def __getitem__(self, key: str) -> Any:
        section, _, field = key.partition(".")
        return vars(self.sections[section])[field]

    def __iter__(self) -> Iterator[str]:
        return iter(self.declared)

    def __len__(self) -> int:
        return len(self.declared)

    @cached_property
    def declared(self) -> dict[str, Declaration]:
        return {
            declaration.key: declaration
            for section in self.sections.values()
            for declaration in section.declared.values()
        }

    def of(self, section: type[AnySection]) -> AnySection:
        return cast(AnySection, self.sections[section.name])

    def parsed(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Convert each changed value to its setting's type, or raise InvalidSettings."""
        declared = self.declared
        values = {}
        problems = []
        for key, value in changes.items():
            if key not in declared:
                problems.append(Problem(key, _unknown(key, declared)))
                continue
            try:
                values[key] = declared[key].parse(value)
            except ValueError as error:
                problems.append(Problem(key, f"{error}."))
        if problems:
            raise InvalidSettings(problems)
        return values

    def changed(self, changes: Mapping[str, Any]) -> Self:
        settings = self._extended_by(changes)
        settings = settings.unchecked(settings.parsed(changes))
        sections = settings.sections.values()
        if conflicts := [Problem(*found) for section in sections for found in section.conflicts()]:
            raise InvalidSettings(conflicts)
        return settings

    def unchecked(self, values: Mapping[str, Any]) -> Self:
        """Return a copy with these parsed values, without checking that they work together."""
        fields = {name: dict(vars(section)) for name, section in self.sections.items()}
        for key, value in values.items():
            name, _, field = key.partition(".")
            fields[name][field] = value
        return type(self)(type(section)(**fields[name]) for name, section in self.sections.items())

    def _extended_by(self, changes: Mapping[str, Any]) -> Self:
        """Return a copy with any new settings that the changes declare, such as a game's."""
        sections = []
        for name, section in self.sections.items():
            prefix = f"{name}."
            keys = [key for key in changes if key.startswith(prefix)]
            own = {key.removeprefix(prefix): changes[key] for key in keys}
            try:
                kind = section.extended_by(own)
            except SettingsError as error:
                raise InvalidSettings([Problem(name, str(error))]) from None
            sections.append(section if kind is type(section) else kind(**vars(section)))
        return type(self)(sections)


def _unknown(key: str, declared: Iterable[str]) -> str:
    field = key.rpartition(".")[2].lower()
    if field in ("task", "algorithm", "general", "seed", "title"):
        return f"no such setting. In a preset, write {field} = ... above the first [section]."
    elsewhere = [known for known in declared if known.partition(".")[2] == field]
    if close := elsewhere or difflib.get_close_matches(key.lower(), list(declared), n=1):
        return f"no such setting. Did you mean {' or '.join(close)}?"
    return "no such setting for this task and algorithm. `neatlab settings PRESET` lists them."


def named(kind: str, name: object, registry: Mapping[str, Registered]) -> Registered:
    """Look up a task or an algorithm by a name that a user has typed, or suggest a better name."""
    known = str(name).strip().lower()
    if known in registry:
        return registry[known]
    close = difflib.get_close_matches(known, list(registry), n=1)
    remedy = f"Did you mean {close[0]}?" if close else f"Choose one of {', '.join(registry)}."
    raise InvalidSettings([Problem(kind, f'"{name}" is not known. {remedy}')])


def section_from(section: type[AnySection], values: Mapping[str, Any]) -> AnySection:
    """Return a section with these values, by field name, or raise InvalidSettings."""
    changes = {f"{section.name}.{field}": value for field, value in values.items()}
    return Settings([section()]).changed(changes).of(section)


def typed_value(text: str) -> Any:
    """Parse typed text as a TOML value. Text that is not one, such as a bare word, stays text.

    A table holds an environment's arguments, so it may spell True, False and None as Python does.
    """
    toml = text
    if "{" in text:
        toml = _STRING_OR_WORD.sub(lambda found: _PYTHON_WORDS.get(found[0], found[0]), text)
    try:
        return tomllib.loads(f"value = {toml}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return text.strip()

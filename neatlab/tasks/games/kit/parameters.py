"""This module declares the parameters of a user's game, as plain data that files can hold."""

import keyword
import math
from collections.abc import Mapping
from types import new_class
from typing import Any, NamedTuple

from neatlab.core.errors import SettingsError
from neatlab.settings.declaration import Effect, Section, setting

MAX_PARAMETERS = 50
_TAKEN = {"id", "parameters", "name", "title", "declared", *dir(Section)}


class Parameter(NamedTuple):
    """A game's parameter is a number between two bounds, or a switch, which ignores its bounds."""

    default: Any
    low: float
    high: float
    help: str


def parameter(default: float, low: float = 0, high: float = 1, help: str = "") -> Any:
    """Declare an adjustable number of a game, or a switch if the default is True or False.

    The number is an integer if its default and both bounds are. The rules read it as `rules.NAME`.
    """
    return Parameter(default, low, high, help)


def section_with(parameters: Mapping[str, Parameter], base: type[Section], title: str) -> Any:
    """Return a settings section named `game`: `base`, with one more setting for each parameter."""
    if len(parameters) > MAX_PARAMETERS:
        raise SettingsError(f"{len(parameters)} parameters are past the limit of {MAX_PARAMETERS}.")
    fields = dict(getattr(base, "declared", {}))
    types = {name: declaration.type for name, declaration in fields.items()}
    for name, each in parameters.items():
        types[name] = _checked_type(name, each)
        bounds = () if types[name] is bool else (each.low, each.high)
        label = name.replace("_", " ").capitalize()
        fields[name] = setting(
            types[name](each.default), label, each.help, *bounds, effect=Effect.RULES, common=True
        )
    body = fields | {"__annotations__": types}
    return new_class(title, (base,), {"name": "game", "title": title}, lambda own: own.update(body))


def _checked_type(name: str, each: Parameter) -> type:
    if not name.isidentifier() or keyword.iskeyword(name) or name[0] == "_" or name in _TAKEN:
        raise SettingsError(f"A parameter cannot be named {name!r}. Choose another name.")
    numbers = each.default, each.low, each.high
    are_finite = all(isinstance(one, int | float) and abs(one) < math.inf for one in numbers)
    if are_finite and isinstance(each.help, str):
        if isinstance(each.default, bool):
            return bool
        if each.low <= each.default <= each.high and each.low < each.high:
            return int if all(isinstance(one, int) for one in numbers) else float
    raise SettingsError(
        f"The parameter {name} needs a default, a lower bound and a higher one, all numbers, and "
        f"then perhaps a help text. It has {', '.join(map(repr, each))}."
    )

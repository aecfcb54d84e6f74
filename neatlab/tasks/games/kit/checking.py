"""This module checks what a user's game declares, before any of it is compiled."""

import math
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from types import FunctionType
from typing import Any

from neatlab.core.behaviour import measures_from
from neatlab.core.errors import SettingsError
from neatlab.network.network import MAX_INPUTS, MAX_OUTPUTS
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.kernels import rule_functions
from neatlab.tasks.games.kit.plain_rules import names_used_by, uses_randomness
from neatlab.tasks.games.kit.state import State
from neatlab.tasks.task import MAX_STEPS

KEY_NAMES = "left", "right", "up", "down", "space"
MAX_STATE_BYTES = 1_000_000


def check_game(game: Game[Any]) -> None:
    if faults := list(_faults(game)):
        listed = "".join(f"\n  {fault}" for fault in faults)
        raise SettingsError(f"The game {type(game).__name__} cannot be used:{listed}")


def is_stochastic(game: Game[Any]) -> bool:
    if game.seats == 2:  # the seed tells the seat
        return True
    return game.has_many_worlds or any(map(uses_randomness, rule_functions(type(game)).values()))


def _faults(game: Game[Any]) -> Iterator[str]:
    for rule in ("start", "observe", "step"):
        if not callable(getattr(game, rule, None)):
            yield f"It needs the function {rule}."
    if not (isinstance(game.state, type) and issubclass(game.state, State)):
        yield "state must be a subclass of State."
    elif game.state_type.itemsize > MAX_STATE_BYTES:
        yield f"Its state is past the limit of {MAX_STATE_BYTES:,} bytes."
    if game.seats == 2:
        yield from _faults_of_two_seats(game)
    for field, most in (("inputs", MAX_INPUTS), ("outputs", MAX_OUTPUTS), ("endings", 100)):
        if not _are_names(getattr(game, field), most):
            yield f'{field} must be a list of 1 to {most:,} names, such as ["one", "other"].'
    if not (isinstance(game.step_limit, int) and 1 <= game.step_limit <= MAX_STEPS):
        yield f"step_limit must be a whole number from 1 to {MAX_STEPS:,}."
    if not (game.threshold is None or _are_numbers([game.threshold], 1)):
        yield "threshold must be a number or None."
    if not (_are_numbers(game.area, 4) and min(game.area[2:]) > 0):
        yield "area must be (left, top, width, height)."
    if not (_are_numbers([game.steps_per_second], 1) and game.steps_per_second > 0):
        yield "steps_per_second must be a number above 0."
    if bool(game.measures) != bool(game.measure) or not isinstance(game.measures, Mapping):
        yield 'measures, such as {"height": (0, 1)}, and the function measure go together.'
    else:
        try:
            measures_from(game.measures)
        except SettingsError as error:
            yield str(error)
    keys = game.keys.items() if isinstance(game.keys, Mapping) else [(game.keys, None)]
    if not game.is_continuous and not _is_key(game, ("", game.idle_action)):
        yield "idle_action must be the number of an output."
    legend = game.legend.items() if isinstance(game.legend, Mapping) else [()]
    if not all(_are_names(pair, 2) for pair in legend):
        yield 'legend must be like {"ball": "#f0a020"}.'
    for name, key in keys:
        if name not in KEY_NAMES or not _is_key(game, key):
            action = "(-1, 0)" if game.is_continuous else "0"
            yield (
                f'keys must be like {{"left": ("go left", {action})}}: one of '
                f"{', '.join(KEY_NAMES)}, with a label and a legal action. "
                f"It has {name!r}: {key!r}."
            )


def _faults_of_two_seats(game: Game[Any]) -> Iterator[str]:
    """Yield a fault for each rule that could tell in which seat the network that is scored sits."""
    for name in ("start", "observe", "step", "coach"):
        rule = getattr(type(game), name, None)
        used = (
            names_used_by(rule) if isinstance(getattr(rule, "py_func", rule), FunctionType) else ()
        )
        if one_sided := {"score", "own_seat", "has_rival"}.intersection(used):
            yield (
                f"{name} reads state.{min(one_sided)}, which holds for one seat only. Keep the "
                "points in a field of your own."
            )


def _are_names(names: Any, most: int) -> bool:
    is_list = isinstance(names, Sequence) and not isinstance(names, str)
    return is_list and 1 <= len(names) <= most and all(isinstance(name, str) for name in names)


def _are_numbers(numbers: Any, count: int) -> bool:
    is_list = isinstance(numbers, Sequence) and len(numbers) == count
    return is_list and all(isinstance(each, Real) and math.isfinite(each) for each in numbers)


def _is_key(game: Game[Any], key: Any) -> bool:
    match key:
        case (str(), int(action)) if not game.is_continuous:
            return 0 <= action < len(game.outputs)
        case (str(), action) if game.is_continuous:
            return _are_numbers(action, len(game.outputs))
    return False

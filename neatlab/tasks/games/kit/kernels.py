"""This module compiles the episode loops of `rollout` for a game, when it is first played."""

import inspect
import math
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import numba
import numpy as np

from neatlab.core.compiled import kernel, lean_kernel
from neatlab.core.source_digest import source_digest
from neatlab.tasks.games.kit import rollout, two_seats
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.plain_rules import RULE_OPTIONS, compile_rule
from neatlab.tasks.games.kit.state import PLAYING, State
from neatlab.tasks.games.kit.strict.compiler import strict_helper
from neatlab.tasks.games.kit.strict.places import with_places

_TEMPLATES = ("act", "act_and_observe", "play_until", "play_bundle", "play")
_TEMPLATES_FOR_TWO = (
    *("begin", "observe", "ask_coach", "step", "fitness", "measure"),
    *("seat_rival", "move_rivals"),
)
Compile = Callable[[FunctionType], Any]


class Kernels(NamedTuple):
    """These are one game's compiled functions. `rollout` and `Game` say what each does."""

    play: Callable[..., None]
    play_until: Callable[..., None]
    begin: Callable[..., None]
    observe: Callable[..., None]
    act_and_observe: Callable[..., float]
    measure: Callable[..., None]
    ask_coach: Any = None  # only a game for two has it


_kernels: dict[tuple[type[Game[Any]], int], Kernels] = {}
_rules: dict[type[Game[Any]], dict[str, Any]] = {}


def kernels_of(game: Game[Any]) -> Kernels:
    """Return a game's compiled functions. Settings are arguments, so an edit compiles nothing."""
    key = type(game), len(game.outputs)  # a random player's kernel holds the number of outputs
    if key not in _kernels:
        is_built_in = type(game).__module__.startswith("neatlab.")
        _kernels[key] = _built_in_kernels(game) if is_built_in else _users_kernels(game)
    return _kernels[key]


def rule_functions(definition: type[Game[Any]]) -> dict[str, Any]:
    """Return a game's rule functions by name, with defaults for `fitness` and `measure`."""
    defaults = two_seats if definition.seats == 2 else rollout
    coach = getattr(definition, "coach", None) if definition.seats == 2 else None
    return {
        "start": definition.start,
        "observe": definition.observe,
        "step": definition.step,
        "fitness": definition.fitness or defaults.score_as_fitness,
        "measure": definition.measure or defaults.measure_nothing,
    } | ({"coach": coach} if coach else {})


def _built_in_kernels(game: Game[Any]) -> Kernels:
    """Compile a built-in game. numba caches by name, so each name holds a hash of the source."""
    version = source_digest(Path(inspect.getfile(type(game))))[:12]

    def compile_template(template: FunctionType) -> Callable[..., Any]:
        template.__qualname__ = f"{type(game).__name__}_{version}.{template.__name__}"
        return kernel(template) if template.__name__ == "play" else lean_kernel(template)

    return _filled_in(game, rule_functions(type(game)), compile_template, lambda observe: observe)


def compiled_rules(game: Game[Any]) -> dict[str, Any]:
    """Compile a user's rules, and return them by name.

    They are not cached on disk: numba builds in their globals' values, which may change by the next
    run.
    """
    if type(game) not in _rules:
        strict_helper.cache_clear()  # an earlier game's helpers hold the globals of their time
        state = np.zeros(1, game.state_type)[0]
        action = np.zeros(len(game.outputs)) if game.is_continuous else 0
        row = np.zeros(1)
        seat = {"seat": 0} if game.seats == 2 else {}
        last: dict[str, Any] = {
            "start": {},
            "observe": seat | {"inputs": row},
            "step": {"actions": state.seat_actions} if seat else {"action": action},
            "coach": seat,
            "fitness": seat,
            "measure": seat | {"behaviour": row},
        }
        numbers = "step", "fitness", *([] if game.is_continuous else ["coach"])
        _rules[type(game)] = {
            name: compile_rule(
                rule, {"state": state, "rules": game.rules} | last[name], name in numbers
            )
            for name, rule in rule_functions(type(game)).items()
        }
    return _rules[type(game)]


def _users_kernels(game: Game[Any]) -> Kernels:
    def compile_template(template: FunctionType) -> Callable[..., Any]:
        options: Any = {"nogil": True, "error_model": "numpy", "_nrt": template.__name__ == "play"}
        is_inner = template.__name__ not in Kernels._fields
        options |= {"no_cpython_wrapper": is_inner, "no_cfunc_wrapper": True}  # quicker to compile
        return numba.njit(forceinline=is_inner, **options)(template)

    kernels = _filled_in(game, compiled_rules(game), compile_template, _with_sound_inputs)
    return Kernels(*(each and with_places(each) for each in kernels))


def _with_sound_inputs(observe: Callable[..., None]) -> Callable[..., None]:
    """Wrap a user's `observe`, so that inputs start at zero and must end up finite."""

    aside: Any = {"no_cpython_wrapper": True, "forceinline": False}

    @numba.njit(**RULE_OPTIONS | aside)
    def observe_the_end(state: State, rules: Any, inputs: np.ndarray) -> None:
        """Observe an ended episode, ignoring errors: training never asks the rules to do this."""
        try:  # noqa: SIM105 - numba has no suppress
            observe(state, rules, inputs)
        except Exception:
            pass

    @numba.njit(**RULE_OPTIONS)
    def observe_anew(state: State, rules: Any, inputs: np.ndarray) -> None:
        for index in range(len(inputs)):
            inputs[index] = 0.0
        if state.ending != PLAYING and state.steps:
            observe_the_end(state, rules, inputs)
            return
        observe(state, rules, inputs)
        are_finite = True
        for index in range(len(inputs)):
            are_finite &= abs(inputs[index]) < math.inf
        if not are_finite:
            raise FloatingPointError("observe gave an input that is not a finite number")

    return observe_anew


def _filled_in(
    game: Game[Any], rules: dict[str, Any], compile_template: Compile, guard: Compile
) -> Kernels:
    """Compile the templates around a game's rules. `guard` wraps the rule that observes."""
    read_action = rollout.read_amounts if game.is_continuous else rollout.read_choice
    names: dict[str, Any] = vars(rollout) | rules | {"read_action": read_action}
    if game.seats == 2:
        names |= _as_one_seat(game, names, compile_template, guard)
    else:
        names["observe"] = guard(names["observe"])
        names |= {"seat_rival": rollout.seat_nobody, "move_rivals": rollout.move_nobody}
        names["begin"] = compile_template(FunctionType(rollout.begin.__code__, names))
    for name in _TEMPLATES:
        names[name] = compile_template(FunctionType(names[name].__code__, names))
    return Kernels(*(names[name] for name in Kernels._fields if name in names))


def _as_one_seat(
    game: Game[Any], rules: dict[str, Any], compile_template: Compile, guard: Compile
) -> dict[str, Any]:
    """Return the functions that `rollout` calls, compiled from the rules of a game for two."""
    names: dict[str, Any] = vars(two_seats) | {
        "start": rules["start"],
        "observe_seat": rules["observe"],
        "step_both": rules["step"],
        "coach": rules.get("coach"),
        "fitness_of_seat": rules["fitness"],
        "measure_seat": rules["measure"],
        "read_action": rules["read_action"],
        "put_action": two_seats.put_amounts if game.is_continuous else two_seats.put_choice,
        "OUTPUTS": len(game.outputs),
    }
    if "coach" not in rules:
        names["ask_coach"] = names["push_at_random" if game.is_continuous else "choose_at_random"]
    for name in _TEMPLATES_FOR_TWO:
        names[name] = compile_template(FunctionType(names[name].__code__, names, name))
    names["observe"] = guard(names["observe"])
    return {name: names[name] for name in _TEMPLATES_FOR_TWO}

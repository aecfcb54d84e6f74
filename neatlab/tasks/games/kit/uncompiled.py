"""This module plays a user's rules both compiled and as Python, and names a line that differs.

Both versions start each call from the same state, so a difference in rounding never grows.
"""

import math
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from neatlab.core.errors import Cancelled, TaskError
from neatlab.network.forward import Controller
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.kernels import compiled_rules, kernels_of, rule_functions
from neatlab.tasks.games.kit.plain_rules import calls_own_kernel, reached_functions
from neatlab.tasks.games.kit.playthrough import action_of
from neatlab.tasks.games.kit.state import PLAYING, Record
from neatlab.tasks.games.kit.strict.compiler import is_users
from neatlab.tasks.games.kit.strict.places import SourceLine, with_places
from neatlab.tasks.seats import COACH, SEAT_BIT, Player, seat_of
from neatlab.tasks.task import BEATS, STOP

TOLERANCE = 1e-5  # allows for float32, which numba widens sooner than NumPy does
_PYTHONS = np.int64, np.float64, np.bool_


class _PlainRecord(Record):  # type: ignore[misc]
    """This game state returns its fields as Python's int, float and bool, not as NumPy scalars."""

    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        return value.item() if type(value) in _PYTHONS else value


class _Call(NamedTuple):
    """This records a call of a rule: the state, the last argument if any, and the return value."""

    state: Any
    last: tuple[Any, ...]
    returned: list[Any]


class _Value(NamedTuple):
    """This is one result of a rule's call, with its name for messages and a way to read it."""

    name: str
    read: Callable[[_Call], Any]
    is_returned: bool = False


def play_both_ways(
    game: Game[Any],
    controller: Controller,
    seed: int,
    limit: int,
    heartbeat: np.ndarray,
    seconds: float = math.inf,
    opponent: Player = COACH,
) -> None:
    """Play an episode compiled and as Python. Raise on an error, a mismatch, a NaN or infinity."""
    deadline = time.monotonic() + seconds
    state = np.zeros(1, game.state_type)[0]
    seat = [seat_of(seed)] if game.seats == 2 else []
    state.seed = state.random = seed & ~SEAT_BIT if seat else seed
    rival = opponent.controller() if opponent else None
    referee = _Referee(game, state, game.rules_for(seed))
    referee.call("start")
    while state.steps < limit:
        if seat:
            state.score += referee.step_both(seat[0], controller, rival)
        else:
            state.score += referee.call("step", referee.action_of(controller))
        state.steps += 1
        heartbeat[BEATS] += 1
        if heartbeat[STOP]:
            raise Cancelled
        if state.ending != PLAYING or time.monotonic() > deadline:
            break
    referee.call("fitness", *seat)
    referee.call("measure", *seat, np.zeros(len(game.measures)))


class _Referee:
    def __init__(self, game: Game[Any], state: Any, rules: Any) -> None:
        self._game = game
        self._state = state
        self._rules = rules
        self._plain_type = np.dtype((_PlainRecord, game.state_type))
        self._compiled = {name: with_places(rule) for name, rule in compiled_rules(game).items()}
        rules_by_name = rule_functions(type(game))
        functions = {name: getattr(each, "py_func", each) for name, each in rules_by_name.items()}
        self._plain = {name: each for name, each in functions.items() if is_users(each)}

    def action_of(self, controller: Controller, *seat: int) -> Any:
        inputs = np.zeros(len(self._game.inputs))
        self.call("observe", *seat, inputs)
        return action_of(self._game, controller, inputs)

    def step_both(self, seat: int, controller: Controller, rival: Controller | None) -> float:
        """Take a step of a game for two, and return what the network in `seat` has won."""
        actions = self._state.seat_actions
        actions[seat] = self.action_of(controller, seat)
        if rival:
            actions[1 - seat] = self.action_of(rival, 1 - seat)
        elif "coach" in self._compiled:
            actions[1 - seat] = self._coachs_action(1 - seat)
        else:
            kernels_of(self._game).ask_coach(self._state, self._rules, 1 - seat)
        won = self.call("step", actions.copy())
        return float(-won if seat else won)

    def _coachs_action(self, seat: int) -> Any:
        action, count = self.call("coach", seat), len(self._game.outputs)
        if self._game.is_continuous:
            is_legal = np.shape(action) == (count,) and bool((np.abs(action) <= 1).all())
            wanted = f"a tuple of {count} numbers from -1 to 1"
        else:
            is_legal, wanted = action in range(count), f"an action from 0 to {count - 1}"
        if not is_legal:
            place = SourceLine.of(self._plain["coach"].__code__)
            raise TaskError(place.quoted(f"coach must return {wanted}, but gave {action}."))
        return action

    def call(self, rule: str, *last: Any) -> Any:
        """Call a rule compiled (first, for its guards) and as Python. Raise if they differ."""
        if rule not in self._plain:
            return self._compiled[rule](self._state, self._rules, *last)
        plain = self._copy_of(_Call(self._state, last, []))
        before = self._copy_of(plain)
        compiled = _Call(self._state, last, [])
        failure = None
        try:
            compiled.returned.append(self._compiled[rule](self._state, self._rules, *last))
        except IndexError as error:
            if calls_own_kernel(self._plain[rule]):
                raise
            failure = error
        self._call_plain(rule, plain)  # after an IndexError too, since Python names the index
        if failure:
            raise failure
        for value, reason in self._faults(rule, compiled, plain):
            raise TaskError(self._place_of(rule, value, before).quoted(reason))
        return compiled.returned[0]

    def _call_plain(self, rule: str, call: _Call) -> None:
        with np.errstate(all="ignore"):
            call.returned.append(self._plain[rule](call.state, self._rules, *call.last))

    def _copy_of(self, call: _Call) -> _Call:
        state = np.frombuffer(bytearray(np.void.tobytes(call.state)), self._plain_type)[0]
        last = tuple(each.copy() if isinstance(each, np.ndarray) else each for each in call.last)
        return _Call(state, last, [])

    def _faults(self, rule: str, compiled: _Call, plain: _Call) -> Iterator[tuple[_Value, str]]:
        values = list(self._results(rule))
        for value in values:
            number = value.read(compiled)
            if math.isnan(number) or (math.isinf(number) and rule != "fitness"):
                yield value, f"{value.name} is {number}, but must be a finite number."
        if np.void.tobytes(compiled.state) != np.void.tobytes(plain.state):
            fields = self._game.state_type.names or ()
            values += [_Value(f"state.{name}", partial(_field, name)) for name in fields]
        for value in values:
            ours, theirs = value.read(compiled), value.read(plain)
            if not _are_alike(ours, theirs):
                yield value, (
                    f"{value.name} is {theirs} in Python, but {ours} when compiled. Write this "
                    "in another way, with plain floats and ints."
                )  # fmt: skip

    def _results(self, rule: str) -> Iterator[_Value]:
        if rule in ("step", "fitness"):
            yield _Value(f"What {rule} returns", lambda call: call.returned[0], is_returned=True)
        elif rule in ("observe", "measure"):
            noun = "input" if rule == "observe" else "measure"
            names = self._game.inputs if rule == "observe" else self._game.measures
            for index, name in enumerate(names):
                yield _Value(f'The {noun} "{name}"', partial(_entry, index))

    def _place_of(self, rule: str, value: _Value, call: _Call) -> SourceLine:
        """Trace a rule's call in Python, and return the last line that set or returned `value`."""
        function = self._plain[rule]
        files = {
            each.__code__.co_filename for each in reached_functions(function) if is_users(each)
        }
        found = running = SourceLine.of(function.__code__)
        seen = None if value.is_returned else value.read(call).tobytes()

        def trace(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal found, running, seen
            if frame.f_code.co_filename not in files:
                return None
            if value.is_returned:
                found = SourceLine.of(frame.f_code, frame.f_lineno)
            elif seen != (now := value.read(call).tobytes()):
                found, seen = running, now
            next_up = frame.f_back if event == "return" and frame.f_back else frame
            running = SourceLine.of(next_up.f_code, next_up.f_lineno)
            return trace

        earlier = sys.gettrace()
        sys.settrace(trace)
        try:
            self._call_plain(rule, call)
        finally:
            sys.settrace(earlier)
        return found


def _entry(index: int, call: _Call) -> Any:
    return call.last[-1][index]


def _field(name: str, call: _Call) -> Any:
    return call.state[name]


def _are_alike(ours: Any, theirs: Any) -> bool:
    if np.isscalar(ours) and ours == theirs:
        return True
    if np.result_type(ours).kind != "f":
        return np.array_equal(ours, theirs)
    return np.allclose(ours, theirs, TOLERANCE, TOLERANCE / 10, equal_nan=True)

"""This module defines the base class of games. docs/own-tasks.md explains it to users."""

from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence, Set
from functools import cache, cached_property
from math import inf
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from neatlab.settings.declaration import Section
from neatlab.settings.values import section_from
from neatlab.tasks.games.kit.colours import FLOOR, Colour
from neatlab.tasks.games.kit.editor import WorldEditor
from neatlab.tasks.games.kit.parameters import Parameter, section_with
from neatlab.tasks.games.kit.state import State, record_type
from neatlab.tasks.games.kit.viewport import Area, Point

if TYPE_CHECKING:  # keeps SDL out of the window's process
    from neatlab.tasks.games.kit.painter import Painter

GameSettings = TypeVar("GameSettings", bound=Section)


@cache
def _tuple_of(*fields: str) -> Any:
    """Return a cached named tuple class, since numba would compile anew for each new class."""
    return namedtuple("Rules", fields)


class Generalisation(NamedTuple):
    """A test of further episodes for a network that survives a full one. Each survival scores 1."""

    game: "Game[Any]"
    seeds: range
    limit: int


class Game(Generic[GameSettings]):
    """Subclass this to define a game. Set attributes that depend on its settings in `__init__`.

    The rules are functions that numba compiles. `rules` holds what they read of the settings:

        start(state, rules)                 sets up an episode
        observe(state, rules, inputs)       fills in the network's inputs
        step(state, rules, action)          acts, and returns what that scored
        fitness(state, rules)               optional: returns what selection goes by, at the end
        measure(state, rules, behaviour)    optional: fills in the `measures`, at the end
    """

    section: ClassVar[type[Section]]
    state: ClassVar[type[State]] = State
    start: ClassVar[Callable[..., None]]
    observe: ClassVar[Callable[..., None]]
    step: ClassVar[Callable[..., float]]
    fitness: ClassVar[Callable[..., float] | None] = None
    measure: ClassVar[Callable[..., None] | None] = None

    seats: ClassVar[int] = 1  # a `TwoPlayerGame` has two

    # An action is the number of the largest output or, if continuous, all outputs in -1..1.
    is_continuous: ClassVar[bool] = False
    has_switches: ClassVar[bool] = False  # its rules ask only whether each amount is above 0
    inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()
    traits = 0  # so many of the last outputs are inherited traits, which only the first step reads
    input_range: tuple[float, float] = (-inf, inf)
    sampled_every = 1  # steps between the samples for input scaling; a power of two

    unit = "points"
    threshold: float | None = None
    step_limit = 1_000
    endings: Sequence[str] = ("game over",)
    good_ending: int | None = None  # the number of the ending that is a success
    is_exact = False  # the game is deterministic, so every seed gives the same episode
    has_many_worlds = False  # whether `rules_for` differs between seeds
    has_practice = False  # a built-in game may train on other rules: see `Task.has_practice`
    general: ClassVar[Mapping[str, Any]] = {}  # a built-in game's own general settings
    generalisation: Generalisation | None = None
    measures: Mapping[str, tuple[float, float]] = {}  # each behaviour measure, with its usual range
    measures_are_place = False  # the measures are an (x, y), so the picture can map episodes' ends

    keys: Mapping[str, tuple[str, Any]] = {}  # for each key, what it does and its action
    idle_action = 0  # the action when no key is held; a continuous game gets zeros
    human_steps_per_second: float | None = None  # where the usual pace is too fast for a human
    editor: ClassVar[type[WorldEditor] | None] = None

    steps_per_second: float = 30
    has_gait = False  # a built-in game's players run on legs: see `Task.has_gait`
    area: Sequence[float] = (0, 0, 1, 1)  # the left, top, width and height of the world
    background: Colour = FLOOR
    faded_into: Colour | None = None  # the colour that dead players fade to, if not the background
    legend: Mapping[str, str] = {}
    shares_world = True  # if not, each player is drawn on a board of its own

    def __init_subclass__(cls) -> None:
        """Build a settings section from a game's parameters, unless the game brings its own."""
        if cls.parameters() or not hasattr(cls, "section"):
            cls.section = section_with(cls.parameters(), Section, cls.__name__)

    def __init__(self, settings: GameSettings) -> None:
        self.settings = settings
        for name in self.parameters():
            setattr(self, name, getattr(settings, name))

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        members = {name: value for base in cls.__mro__[::-1] for name, value in vars(base).items()}
        return {name: value for name, value in members.items() if isinstance(value, Parameter)}

    @classmethod
    def with_options(cls, **options: Any) -> Self:
        """Return the game with these settings changed from their defaults, if they are valid."""
        settings: Any = section_from(cls.section, options)
        return cls(settings)

    @cached_property
    def state_type(self) -> np.dtype:
        return record_type(self.state)

    @cached_property
    def rules(self) -> Any:
        """Return the named tuple of constants that the rules read: by default, the settings."""
        values = vars(self.settings)
        return _tuple_of(*values)(**values)

    def rules_for(self, seed: int) -> Any:
        """Return the constants for one episode. A game may build a new world for each seed."""
        return self.rules

    def info(self, state: Any) -> dict[str, float]:
        """Return the figures to show beside the picture, by label."""
        return {self.unit: state.score, "steps": state.steps}

    def action_for(self, held: Set[str], state: Any) -> Any:
        """Return the action of a human player who holds these keys."""
        actions = [action for key, (_, action) in self.keys.items() if key in held]
        if self.is_continuous:
            return np.clip(sum(map(np.array, actions), np.zeros(len(self.outputs))), -1, 1)
        return actions[0] if len(actions) == 1 else self.idle_action

    def view(self, aspect: float) -> Area:
        """Return the area of the world to show, given the picture's ratio of width to height."""
        return Area(*self.area)

    def camera(self, state: Any) -> Point:
        """Return how far the view has moved to follow a player. The scenery does not move."""
        return 0.0, 0.0

    def camera_among(self, state: Any, everyone: Sequence[Any]) -> Point:
        """Return how far the view has moved to follow a player, given all who share its world."""
        return self.camera(state)

    @property
    def has_picture(self) -> bool:
        drawing = "draw_scenery", "draw_world", "draw_player", "draw_sensors"
        return any(getattr(type(self), name) is not getattr(Game, name) for name in drawing)

    def draw_scenery(self, painter: "Painter", rules: Any) -> None:
        """Draw what stays the same through an episode."""

    def draw_world(self, painter: "Painter", state: Any) -> None:
        """Draw the moving things other than players, from the state of the player in focus."""

    def draw_player(self, painter: "Painter", state: Any, colour: Colour) -> None:
        """Draw one player."""

    def draw_sensors(self, painter: "Painter", state: Any, inputs: np.ndarray) -> None:
        """Draw what the player in focus senses, highlighting the input `painter.pointed_out`."""

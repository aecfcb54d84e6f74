"""What a game is made of. docs/games.md explains it to users."""

from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence, Set
from functools import cache, cached_property
from math import inf
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from neatlab.settings.declaration import Section
from neatlab.settings.values import Settings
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
    """One class for all values, since numba would compile the rules again for each class."""
    return namedtuple("Rules", fields)


class Generalisation(NamedTuple):
    """Further episodes for a network that lasts a full one. Each that it lasts scores a point."""

    game: "Game[Any]"
    seeds: range
    limit: int


class Game(Generic[GameSettings]):
    """A game under its settings. An attribute that depends on them is set in `__init__`.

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

    # An action is the number of the largest output or, if continuous, all outputs in -1..1.
    is_continuous: ClassVar[bool] = False
    inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()
    input_range: tuple[float, float] = (-inf, inf)
    sampled_every = 1  # steps between the observations that scale the inputs; a power of two

    unit = "points"
    threshold: float | None = None
    step_limit = 1_000
    endings: Sequence[str] = ("game over",)
    good_ending: int | None = None  # the number of the one that is no death
    is_exact = False  # no chance in it, so that every seed gives the same episode
    has_many_worlds = False  # whether `rules_for` differs between seeds
    generalisation: Generalisation | None = None
    measures: Mapping[str, tuple[float, float]] = {}  # with the usual range of each
    measures_are_place = False  # then its picture shows where all episodes so far have ended

    keys: Mapping[str, tuple[str, Any]] = {}  # for each key, what it does and its action
    idle_action = 0  # when no key is held; a continuous game gets zeros
    human_steps_per_second: float | None = None  # where the usual pace is too fast for a human
    editor: ClassVar[type[WorldEditor] | None] = None

    steps_per_second: float = 30
    area: Sequence[float] = (0, 0, 1, 1)  # the left, top, width and height of the world
    background: Colour = FLOOR
    faded_into: Colour | None = None  # what the dead are mixed with, if not the background
    legend: Mapping[str, str] = {}
    shares_world = True  # if not, a crowd is a wall of boards

    def __init_subclass__(cls) -> None:
        """A game without a section of its own gets one of its parameters."""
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
        """The game under its default settings, but for these. Raises InvalidSettings."""
        changes = {f"{cls.section.name}.{name}": value for name, value in options.items()}
        settings: Any = Settings([cls.section()]).changed(changes).of(cls.section)
        return cls(settings)

    @cached_property
    def state_type(self) -> np.dtype:
        return record_type(self.state)

    @cached_property
    def rules(self) -> Any:
        """A named tuple of numbers and arrays. Unless a game makes its own, it is the settings."""
        values = vars(self.settings)
        return _tuple_of(*values)(**values)

    def rules_for(self, seed: int) -> Any:
        """The rules of one episode. A game may build each seed a world of its own."""
        return self.rules

    def info(self, state: Any) -> dict[str, float]:
        """The few figures to show beside the picture."""
        return {self.unit: state.score, "steps": state.steps}

    def action_for(self, held: Set[str], state: Any) -> Any:
        """The action of a human who holds these keys."""
        actions = [action for key, (_, action) in self.keys.items() if key in held]
        if self.is_continuous:
            return np.clip(sum(map(np.array, actions), np.zeros(len(self.outputs))), -1, 1)
        return actions[0] if len(actions) == 1 else self.idle_action

    def view(self, aspect: float) -> Area:
        """The area to show where a picture could be `aspect` times as wide as high."""
        return Area(*self.area)

    def camera(self, state: Any) -> Point:
        """How far the view has moved to follow a player. The scenery stays."""
        return 0.0, 0.0

    @property
    def has_picture(self) -> bool:
        drawing = "draw_scenery", "draw_world", "draw_player", "draw_sensors"
        return any(getattr(type(self), name) is not getattr(Game, name) for name in drawing)

    def draw_scenery(self, painter: "Painter", rules: Any) -> None:
        """Draw what stays the same through an episode."""

    def draw_world(self, painter: "Painter", state: Any) -> None:
        """Draw what moves but is no player, as the player in focus has it."""

    def draw_player(self, painter: "Painter", state: Any, colour: Colour) -> None:
        """Draw one player."""

    def draw_sensors(self, painter: "Painter", state: Any, inputs: np.ndarray) -> None:
        """Draw what the player in focus sees. `painter.pointed_out` may name an input."""

"""This module makes a task of any game: trained in compiled code, and replayed step by step."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from neatlab.network.compilation import CompiledNetworks
from neatlab.network.network import Network
from neatlab.settings.declaration import Section
from neatlab.tasks import spaces
from neatlab.tasks.games.kit.batch import generalise, play_batch
from neatlab.tasks.games.kit.crowd import GameCrowd
from neatlab.tasks.games.kit.editor import WorldEditor
from neatlab.tasks.games.kit.environment import action_space, observation_space
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.match import GameMatch, HeadToHead
from neatlab.tasks.games.kit.playthrough import Playthrough
from neatlab.tasks.games.kit.viewport import Area
from neatlab.tasks.gym.space_descriptions import described
from neatlab.tasks.scenes import Canvas, MatchScene, Scene, gauges_of
from neatlab.tasks.seats import COACH, Player, Rival
from neatlab.tasks.task import (
    RANDOM_PLAYER,
    THE_COACH,
    Backend,
    Rollouts,
    Spec,
    Task,
    new_heartbeat,
)

MOST_IN_ONE_WORLD = 300
MOST_OWN_BOARDS = 8  # more would each be too small to follow
MOST_MATCHES = 9  # courts are wide, so three rows of three fill the picture


class GameTask(Task[Any]):
    may_have_fitness_unit = has_keys = True
    how_to_measure = (
        'Give its class measures = {"height": (0, 1), "speed": (0, 5)}, and a function '
        "measure(state, rules, behaviour) that fills them in."
    )

    @property
    @abstractmethod
    def game(self) -> Game[Any]: ...

    @property
    def largest_crowd(self) -> int:
        if self.seats == 2:
            return MOST_MATCHES
        return MOST_IN_ONE_WORLD if self.shares_world else MOST_OWN_BOARDS

    def describe(self) -> Spec:
        game = self.game
        spec = Spec(
            title=self.title,
            inputs=list(game.inputs),
            outputs=list(game.outputs),
            traits=game.traits,
            observation_space=described(observation_space(game)),
            action_space=described(action_space(game)),
            unit=game.unit,
            threshold=game.threshold,
            step_limit=game.step_limit,
            measures=dict(game.measures),
            is_exact=game.is_exact,
        )
        if game.seats == 1:
            return spec
        return spec.with_coach(THE_COACH if getattr(game, "coach", None) else RANDOM_PLAYER)

    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> Rollouts:
        arrays = play_batch(self.game, compiled, episodes, heartbeat, self.opponents)
        return Rollouts(arrays.results, arrays.observed, behaviours=arrays.behaviours)

    def _view(self, aspect: float) -> Area:
        return self.game.view(aspect)

    def scene(self) -> Scene:
        return GameScene(self.game, self.opponent_on)

    def crowd(self, networks: Sequence[Network], seed: int, limit: int) -> GameCrowd:
        return GameCrowd(self.game, networks, seed, limit, self.opponent_on(seed))

    def match(self, network: Network, seed: int) -> MatchScene:
        return GameMatch(self.game, network, seed)

    def head_to_head(self, rival: Rival, seed: int) -> MatchScene:
        return HeadToHead(self.game, rival, seed)


@cache
def task_of(definition: Any) -> type[GameTask]:
    """Return the task class for a built-in game class, named after the game's settings section."""

    class BuiltIn(GameTask):
        name = definition.section.name
        section = definition.section
        backend = Backend.THREADS
        seats = definition.seats
        general = definition.general
        is_usually_exact = definition.is_exact
        shares_world = definition.shares_world
        has_gait = definition.has_gait
        measures_are_place = definition.measures_are_place

        @property
        def game(self) -> Game[Any]:
            return _game_under(definition, self.settings)

        @property
        def has_practice(self) -> bool:
            return self.game.has_practice

        def editor(self) -> WorldEditor | None:
            return definition.editor and definition.editor(self.settings, self._view)

        def __reduce__(self) -> tuple[Any, ...]:
            return _unpickle, (definition, vars(self))

    return BuiltIn


@lru_cache(maxsize=8)
def _game_under(definition: Any, settings: Section) -> Game[Any]:
    return definition(settings)


def _unpickle(definition: Any, fields: dict[str, Any]) -> GameTask:
    return task_of(definition)(**fields)


class GameScene(Scene):
    def __init__(
        self, game: Game[Any], opponent_on: Callable[[int], Player] = lambda seed: COACH
    ) -> None:
        self._game = game
        self._opponent_on = opponent_on
        self._action_of = spaces.actor(described(action_space(game)))
        self.frames_per_second = game.steps_per_second
        self.legend = dict(game.legend)

    def begin(self, network: Network, seed: int) -> None:
        self._network = network
        self._playthrough = Playthrough(self._game, seed, self._opponent_on(seed))
        self.controller = network.controller()
        self.ending = None
        self.controller.step(self._playthrough.inputs)

    def advance(self) -> float:
        game = self._game
        playthrough = self._playthrough
        reward = playthrough.act(self._action_of(self.controller.outputs, self.controller.levels))
        self.ending = playthrough.ending
        if self.ending is None:
            self.controller.step(playthrough.inputs)
        if game.generalisation and playthrough.state["steps"] == game.step_limit:
            reward += generalise(game.generalisation, self._network.compiled, 0, new_heartbeat())[0]
        return reward

    def draw(self, canvas: Canvas) -> np.ndarray | None:
        return self._playthrough.draw(canvas).pixels if self._game.has_picture else None

    def gauges(self) -> dict[str, str]:
        return gauges_of(self._game.info(self._playthrough.state))

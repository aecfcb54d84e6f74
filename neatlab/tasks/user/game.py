"""This module makes a task of a user's game. Its settings can be read without the game's code."""

import json
from collections.abc import Mapping
from functools import lru_cache
from itertools import cycle
from typing import Any

import numpy as np
from pydantic import JsonValue

from neatlab.core.errors import SettingsError, TaskError
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.forward import Controller
from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks import probes
from neatlab.tasks.games.kit.checking import check_game, is_stochastic
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.parameters import Parameter, section_with
from neatlab.tasks.games.kit.task import GameTask
from neatlab.tasks.games.kit.two_player_game import TwoPlayerGame
from neatlab.tasks.games.kit.uncompiled import play_both_ways
from neatlab.tasks.task import Backend, Rollouts, Spec, episodes_of
from neatlab.tasks.user.code import missing

PROBE_STEPS = 200
PLAIN_SECONDS = 0.5  # how long the check follows one episode in plain Python


# fmt: off
class UserGameSettings(Section, name="game", title="Game"):
    id: str = setting(
        "Game", "Name", "The name of the game's class.", effect=Effect.NEW_RUN)
    parameters: dict[str, JsonValue] = setting(
        {}, "Declared parameters",
        "What the class declares, as {name = [default, low, high, help]}. neatlab fills this in, "
        "and each becomes the setting game.NAME.", effect=Effect.NEW_RUN, hidden=True)
    # fmt: on

    @classmethod
    def extended_by(cls, values: Mapping[str, Any]) -> type[Section]:
        if "parameters" not in values:
            return cls
        return _section_for(json.dumps(values["parameters"], default=str))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the settings by value, since their class is made at run time."""
        return _unpickle, (vars(self),)


@lru_cache(maxsize=32)
def _section_for(parameters: str) -> type[Section]:
    try:
        declared = {name: Parameter(*each) for name, each in json.loads(parameters).items()}
    except (AttributeError, TypeError):
        raise SettingsError("expected a table of [default, low, high, help].") from None
    return section_with(declared, UserGameSettings, UserGameSettings.title)


def _unpickle(values: dict[str, Any]) -> Section:
    return UserGameSettings.extended_by(values)(**values)


class UserGameTask(GameTask):
    name = "game"
    section = UserGameSettings
    backend = Backend.PROCESSES

    @property
    def game(self) -> Game[Any]:
        """Return the user's game under these settings. New parameters take their defaults."""
        games = self.code.definitions.games if self.code else {}
        if self.settings.id not in games:
            raise missing(f'the game "{self.settings.id}"')
        definition: Any = games[self.settings.id]
        names = definition.parameters().keys() & self.settings.parameters.keys()
        return _checked_game(definition, **{name: getattr(self.settings, name) for name in names})

    def describe(self) -> Spec:
        return super().describe().with_changes(is_exact=not is_stochastic(self.game))

    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> Rollouts:
        """Play the episodes. Replay a faulty one beside plain Python, to name the line at fault."""
        played = self._sound_rollouts(compiled, episodes, heartbeat)
        if played is not None:
            return played
        for place, (network, seed, limit) in enumerate(episodes.tolist()):
            if self._sound_rollouts(compiled, episodes[place : place + 1], heartbeat) is None:
                controller = Controller(compiled, network, len(self.game.outputs))
                opponent = self.opponent_on(seed)
                play_both_ways(self.game, controller, seed, limit, heartbeat, opponent=opponent)
                break
        raise TaskError(f"{self.title} gave a score or an input that is not a finite number.")

    def check(self, heartbeat: np.ndarray) -> Spec:
        """Compare the compiled game with plain Python. Hash its play, to notice later changes."""
        spec = self.describe()
        networks = probes.networks(len(spec.inputs), len(spec.outputs))
        limit = min(PROBE_STEPS, spec.step_limit)
        episodes = episodes_of(np.arange(probes.COUNT), np.array(probes.SEEDS), limit)
        played = self.play(networks, episodes, heartbeat)
        for network, seed in zip(range(probes.COUNT), cycle(probes.SEEDS)):
            controller = Controller(networks, network, len(spec.outputs))
            play_both_ways(self.game, controller, seed, limit, heartbeat, PLAIN_SECONDS)
        return spec.with_changes(probe_digest=probes.digest(played.results, played.observed))

    def _sound_rollouts(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> Rollouts | None:
        """Play the episodes, or return None on an index out of range, a NaN or an infinity."""
        try:
            played = super().play(compiled, episodes, heartbeat)
        except (IndexError, FloatingPointError):
            return None
        results = played.results
        assert played.behaviours is not None
        are_finite = np.isfinite(results["score"]).all() and np.isfinite(played.behaviours).all()
        return played if are_finite and not np.isnan(results["fitness"]).any() else None


class UserGameForTwo(UserGameTask):
    name = "two-player game"
    seats = 2
    how_to_measure = UserGameTask.how_to_measure.replace("rules, ", "rules, seat, ")
    general = TwoPlayerGame.general


@lru_cache(maxsize=8, typed=True)
def _checked_game(definition: Any, /, **options: Any) -> Game[Any]:
    game = definition.with_options(**options)
    check_game(game)
    return game

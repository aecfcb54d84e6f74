"""This module makes a task for two of a PettingZoo environment, registered or a user's own."""

from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.forward import Controller
from neatlab.network.network import MAX_INPUTS, MAX_OUTPUTS
from neatlab.tasks import probes, spaces
from neatlab.tasks.games.kit.two_player_game import TwoPlayerGame
from neatlab.tasks.global_random import IMPORT_SEED, seed_globals
from neatlab.tasks.gym.space_descriptions import checked_width, described, names
from neatlab.tasks.observed import SUMS, observe
from neatlab.tasks.task import (
    BEATS,
    RANDOM_PLAYER,
    RESULT,
    STOP,
    Backend,
    Rollouts,
    Spec,
    Task,
    episodes_of,
)
from neatlab.tasks.zoo.making import check_spaces, make_for_two
from neatlab.tasks.zoo.scene import ZooScene
from neatlab.tasks.zoo.settings import ZooSettings

PROBE_STEPS = 200


class ZooTask(Task[ZooSettings]):
    name = "pettingzoo"
    section = ZooSettings
    backend = Backend.PROCESSES
    seats = 2
    how_to_measure = "Choose a search that goes by fitness."
    general = TwoPlayerGame.general
    has_practice = True

    def describe(self) -> Spec:
        _ = self._constructor  # run the user's code first, so that it does not draw on this seed
        seed_globals(IMPORT_SEED)
        with closing(self._make(draws=False)) as environment:
            environment.reset(seed=IMPORT_SEED)
            check_spaces(self.title, environment)
            player = environment.possible_agents[0]
            observations = environment.observation_space(player)
            actions = environment.action_space(player)
            info = environment.infos.get(environment.agent_selection, {})
        checked_width(observations, "observation", MAX_INPUTS)
        checked_width(actions, "action", MAX_OUTPUTS)
        seen, acted = described(observations), described(actions)
        spec = Spec(
            title=self.title,
            inputs=names(seen, "input"),
            outputs=names(acted, "action"),
            observation_space=seen,
            action_space=acted,
            unit="points",
            threshold=None,
            step_limit=self.settings.step_limit,
            measures={},
            is_masked=spaces.MASK in seen.get("keys", ()) or spaces.MASK in info,
        )
        return spec.with_coach(RANDOM_PLAYER)

    def check(self, heartbeat: np.ndarray) -> Spec:
        """Play a few games twice, to see whether they repeat. Refuse a game that has no winner."""
        spec = self.describe()
        networks = probes.networks(len(spec.inputs), len(spec.outputs))
        limit = min(PROBE_STEPS, spec.step_limit)
        episodes = episodes_of(np.arange(probes.COUNT), np.array(probes.SEEDS), limit)
        first, again = (self.play(networks, episodes, heartbeat) for _ in range(2))
        ended = first.results[first.results["steps"] < limit]
        if ended["fitness"].any() and not first.results["score"].any():
            raise SettingsError(
                f"{self.title} rewards both players alike, so neither can win, and self-play has "
                "nothing to choose a champion by. Wrap it in a gymnasium.Env that acts for both."
            )
        digests = [probes.digest(each.results, each.observed) for each in (first, again)]
        return spec.with_changes(probe_digest=digests[0], repeats=digests[0] == digests[1])

    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> Rollouts:
        spec = self.describe()
        results = np.zeros(len(episodes), RESULT)
        observed = np.zeros((len(episodes), len(spec.inputs)), SUMS)
        with closing(self._scene(spec, draws=False)) as game:
            for index, (network, seed, limit) in enumerate(episodes.tolist()):
                game.begin_with(Controller(compiled, network, len(spec.outputs)), seed)
                score = 0.0
                while game.ending is None and game.steps < limit and not heartbeat[STOP]:
                    observe(game.inputs, observed[index])
                    score += game.advance()
                    heartbeat[BEATS] += 1
                results[index] = game.own_reward, score, game.steps
        return Rollouts(results, observed)

    def scene(self) -> ZooScene:
        return self._scene(self.describe(), draws=True)

    def _scene(self, spec: Spec, draws: bool) -> ZooScene:
        return ZooScene(partial(self._make, draws), spec, self.opponent_on, self._is_classic)

    @property
    def _is_classic(self) -> bool:
        """Return whether this is one of PettingZoo's own board and card games.

        Their `reset` is complete, and their wrappers only check that a move is legal. So one bare
        environment plays all games, which is several times as fast.
        """
        return self.code is None and self.settings.id.startswith("classic/")

    @property
    def _constructor(self) -> Any:
        """Run the user's code, which may register ids. Return its constructor for this id."""
        return self.code.definitions.constructors.get(self.settings.id) if self.code else None

    def _make(self, draws: bool) -> Any:
        made = make_for_two(self.settings.id, self._constructor, self.settings.options, draws)
        return made.unwrapped if self._is_classic else made

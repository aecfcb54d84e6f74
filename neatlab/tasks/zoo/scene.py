"""This module plays one game of a PettingZoo environment, for training and for watching."""

from collections.abc import Callable
from typing import Any

import numpy as np

from neatlab.core.streams import MAX_SEED, PRACTICE
from neatlab.network.forward import Controller
from neatlab.network.network import Network
from neatlab.tasks import spaces
from neatlab.tasks.global_random import PrivateRandomState, seed_globals
from neatlab.tasks.gym.masks import legal_options, mask_in
from neatlab.tasks.scenes import Canvas, Scene
from neatlab.tasks.seats import SEAT_BIT, Player, seat_of
from neatlab.tasks.task import Spec, as_number

MOST_TURNS_IN_A_ROW = 100_000


class ZooScene(Scene):
    """A step is a move of the network, with the opponent's moves until its next turn.

    The score is half the lead in rewards, which in a zero-sum game is the network's own reward.

    Two networks would play the same game every time, if it has no chance in it. So in a match each
    makes its first move at random. In training the opponent makes a share of all its moves at
    random, and that share differs from game to game.
    """

    def __init__(
        self,
        make: Callable[[], Any],
        spec: Spec,
        opponent_on: Callable[[int], Player],
        is_reusable: bool,
    ) -> None:
        self._is_reusable = is_reusable
        self._make, self._opponent_on, self._outputs = make, opponent_on, len(spec.outputs)
        self._read = spaces.reader(spec.observation_space)
        self._act = spaces.actor(spec.action_space)
        self._flatten_mask = spaces.mask_flattener(spec.action_space)
        self._environment: Any = None

    def begin(self, network: Network, seed: int) -> None:
        self.begin_with(network.controller(), seed)

    def begin_with(self, controller: Controller, seed: int) -> None:
        start = seed & ~SEAT_BIT & MAX_SEED
        seed_globals(start)
        if self._environment is None or not self._is_reusable:
            self.close()
            self._environment = self._make()
        environment = self._environment
        environment.reset(seed=start)
        self.frames_per_second = getattr(environment, "metadata", {}).get("render_fps") or 30
        self._own = environment.possible_agents[seat_of(seed)]
        self.controller = controller
        opponent = self._opponent_on(seed)
        self._rival = opponent.controller() if opponent else None
        self._rng = np.random.default_rng((start, 1))  # unlike the environment's own generator
        self._random_share = 1.0 if not opponent else self._rng.random() if seed >= PRACTICE else 0
        is_match = opponent is not None and seed < PRACTICE
        self._yet_to_open = set(environment.possible_agents) if is_match else set()
        self.own_reward = self.score = self._reported = 0.0
        self.steps = 0
        self.inputs = np.zeros(controller.inputs)
        self.ending = None
        self._has_turn = self._play_until_own_turn()

    def advance(self) -> float:
        if self._has_turn:
            self._move(self._own, self.controller, self.legal, 0.0)
            self._has_turn = self._play_until_own_turn()
        self.steps += 1
        if not self._has_turn:
            self.ending = "won" if self.score > 0 else "lost" if self.score < 0 else "drawn"
        gain, self._reported = self.score - self._reported, self.score
        return gain

    def draw(self, canvas: Canvas) -> np.ndarray | None:
        if getattr(self._environment.unwrapped, "render_mode", None) != "rgb_array":
            return None
        with PrivateRandomState():
            return np.asarray(self._environment.render(), np.uint8)

    def gauges(self) -> dict[str, str]:
        return {"Seat": str(self._own), "Score": f"{self.score:,.1f}", "Moves": f"{self.steps:,}"}

    def close(self) -> None:
        if self._environment is not None:
            self._environment.close()
            self._environment = None

    def _play_until_own_turn(self) -> bool:
        """Let the opponent move, and show the network its turn. Return False if the game ends."""
        environment = self._environment
        for player in environment.agent_iter(MOST_TURNS_IN_A_ROW):
            if all(environment.terminations.values()):
                break  # the steps that would remove the players change no reward
            observation, _, terminated, truncated, info = environment.last()
            if terminated or truncated:
                self._step(None)
                continue
            legal = legal_options(mask_in(observation, info), self._flatten_mask)
            if player == self._own:
                self.inputs, self.legal = self._read(observation), legal
                self.controller.step(self.inputs)
                return True
            if self._rival:
                self._rival.step(self._read(observation))
            self._move(player, self._rival, legal, self._random_share)
        return False

    def _move(
        self,
        player: Any,
        controller: Controller | None,
        legal: np.ndarray | None,
        random_share: float,
    ) -> None:
        opens = player in self._yet_to_open
        self._yet_to_open.discard(player)
        if controller is None or opens or (random_share and self._rng.random() < random_share):
            outputs = levels = self._rng.random(self._outputs)
        else:
            outputs, levels = controller.outputs, controller.levels
        self._step(self._act(spaces.legal_only(outputs, legal), levels))

    def _step(self, action: Any) -> None:
        self._environment.step(action)
        for player, reward in self._environment.rewards.items():
            reward = as_number(reward)
            self.score += reward / 2 if player == self._own else -reward / 2
            self.own_reward += reward if player == self._own else 0.0

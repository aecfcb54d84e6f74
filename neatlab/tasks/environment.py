"""A task made of a Gymnasium environment: its episodes and its scene."""

import random
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gymnasium
import numpy as np
from pydantic import JsonValue

from neatlab.errors import SettingsError
from neatlab.network.forward import Mind
from neatlab.network.network import MAX_INPUTS, MAX_OUTPUTS, Network
from neatlab.network.plans import Plans
from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks import gym_spaces, spaces
from neatlab.tasks.gym_names import Known
from neatlab.tasks.observed import SUMS, observe
from neatlab.tasks.task import BEATS, RESULT, Canvas, Played, Scene, Spec, Task, Venue

DEFAULT_STEP_LIMIT = 1_000


# fmt: off
class EnvironmentSettings(Section, name="environment", title="Environment"):
    id: str = setting(
        "CartPole-v1", "Id", "The id under which Gymnasium knows the environment.",
        effect=Effect.NEW_RUN, common=True)
    options: dict[str, JsonValue] = setting(
        {}, "Options", "Keyword arguments for the environment, such as {enable_wind = true}.",
        effect=Effect.RULES, common=True)
    step_limit: int = setting(
        0, "Step limit",
        f"The length of a full episode. 0 takes the environment's own, or {DEFAULT_STEP_LIMIT:,} "
        "if it has none.", 0, 100_000, effect=Effect.RULES)
    step_weight: float = setting(
        0.0, "Fitness per step",
        "Adds to the fitness, never to the score. Below 0 it cancels a reward for staying upright, "
        "which standing still would earn.", -10, 10, effect=Effect.FITNESS)
    hide: tuple[int, ...] = setting(
        (), "Hidden inputs", "Inputs that the network does not get, counted from 0.",
        0, MAX_INPUTS, effect=Effect.NEW_RUN)

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if ":" in self.id:
            yield "environment.id", (
                "an id with a colon would run the code that it names. Load that module with "
                "--import or File > Load task, and give the plain id.")
        for reserved in {"id", "render_mode", "max_episode_steps"} & set(self.options):
            yield "environment.options", f"neatlab sets {reserved} itself. Remove it."
# fmt: on


def seed_globals(seed: int) -> None:
    """Users' code often draws from the global generators."""
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002


class EnvironmentTask(Task[EnvironmentSettings]):
    section = EnvironmentSettings
    venue = Venue.PROCESSES

    @property
    def known(self) -> Known:
        return Known()

    @abstractmethod
    def make(self, draws: bool) -> gymnasium.Env:
        """A new environment that ends no episode for its length alone."""

    @abstractmethod
    def own_limits(self) -> tuple[int | None, float | None]:
        """The environment's own step limit, and the score that solves it."""

    @contextmanager
    def borrowed(self) -> Iterator[gymnasium.Env]:
        """An environment for one episode."""
        with self.make(draws=False) as environment:
            yield environment

    def describe(self) -> Spec:
        with self.borrowed() as environment:
            observations, actions = environment.observation_space, environment.action_space
        count = gym_spaces.checked_width(observations, "observation", MAX_INPUTS)
        gym_spaces.checked_width(actions, "action", MAX_OUTPUTS)
        seen, acted = gym_spaces.described(observations), gym_spaces.described(actions)
        inputs = _named(self.known.inputs, gym_spaces.names(seen, "input"))
        if self.rules.hide:
            keep = [index for index in range(count) if index not in self.rules.hide]
            if not keep or max(self.rules.hide) >= count:
                raise SettingsError(
                    f"environment.hide: the inputs are 0 to {count - 1}, and one must stay."
                )
            seen, inputs = {"whole": seen, "keep": keep}, [inputs[index] for index in keep]
        step_limit, threshold = self.own_limits()
        return Spec(
            title=self.title,
            inputs=inputs,
            outputs=_named(self.known.outputs, gym_spaces.names(acted, "action")),
            observation_space=seen,
            action_space=acted,
            unit="return",
            threshold=threshold,
            step_limit=self.rules.step_limit or step_limit or DEFAULT_STEP_LIMIT,
        )

    def play(self, plans: Plans, episodes: np.ndarray, pulse: np.ndarray) -> Played:
        spec = self.describe()
        read, act = spaces.reader(spec.observation_space), spaces.actor(spec.action_space)
        results = np.zeros(len(episodes), RESULT)
        observed = np.zeros((len(episodes), len(spec.inputs)), SUMS)
        beats = pulse.data  # quicker to count in than the array
        for index, (network, seed, limit) in enumerate(episodes.tolist()):
            mind, score, steps = Mind(plans, network, len(spec.outputs)), 0.0, 0
            sums = observed[index]
            seed_globals(seed)
            with self.borrowed() as environment:
                observation, _ = environment.reset(seed=seed)
                while steps < limit:
                    inputs = read(observation)
                    mind.think(inputs)
                    observe(inputs, sums)
                    step = environment.step(act(mind.outputs, mind.levels))
                    observation, reward, terminated, truncated, _ = step
                    score += as_number(reward)
                    steps += 1
                    beats[BEATS] += 1
                    if terminated or truncated:
                        break
            results[index] = score + self.rules.step_weight * steps, score, steps
        return Played(results, observed)

    def scene(self) -> Scene:
        return EnvironmentScene(self)


def as_number(reward: Any) -> float:
    if isinstance(reward, np.ndarray):
        reward = reward.item()
    return np.nan if reward is None else float(reward)


def _named(known: tuple[str, ...], generic: list[str]) -> list[str]:
    """Options can change an environment's spaces, and its known names then no longer fit."""
    return list(known) if len(known) == len(generic) else generic


class EnvironmentScene(Scene):
    def __init__(self, task: EnvironmentTask) -> None:
        spec = task.describe()
        self._task = task
        self._read = spaces.reader(spec.observation_space)
        self._act = spaces.actor(spec.action_space)
        self._environment: gymnasium.Env | None = None

    def begin(self, network: Network, seed: int) -> None:
        seed_globals(seed)
        if self._environment is None or not self._task.known.is_reusable:
            self.close()
            self._environment = self._task.make(draws=True)
        self.frames_per_second = self._environment.metadata.get("render_fps") or 30
        self.mind, self.ending, self._score, self._steps = network.mind(), None, 0.0, 0
        self._look(self._environment.reset(seed=seed)[0])

    def advance(self) -> float:
        assert self._environment is not None
        step = self._environment.step(self._act(self.mind.outputs, self.mind.levels))
        observation, reward, terminated, truncated, _ = step
        reward = as_number(reward)
        self._score, self._steps = self._score + reward, self._steps + 1
        if terminated or truncated:
            self.ending = self._task.known.endings[reward > 0] if terminated else "out of time"
        else:
            self._look(observation)
        return reward

    def draw(self, canvas: Canvas) -> np.ndarray | None:
        if self._environment is None or self._environment.render_mode != "rgb_array":
            return None
        # Drawing must not use up the draws that the episode would make.
        states = random.getstate(), np.random.get_state()  # noqa: NPY002
        picture = np.asarray(self._environment.render(), np.uint8)
        random.setstate(states[0])
        np.random.set_state(states[1])  # noqa: NPY002
        return picture

    def gauges(self) -> dict[str, str]:
        return {"Return": f"{self._score:,.1f}", "Steps": f"{self._steps:,}"}

    def close(self) -> None:
        if self._environment is not None:
            self._environment.close()

    def _look(self, observation: Any) -> None:
        self.mind.think(self._read(observation))

"""This module makes a task of a Gymnasium environment, whether registered or a user's own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import gymnasium
import numpy as np

from neatlab.core.errors import NeatlabError, SettingsError
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.forward import Controller
from neatlab.network.network import MAX_INPUTS, MAX_OUTPUTS, Network
from neatlab.tasks import gym_ids, spaces
from neatlab.tasks.global_random import IMPORT_SEED
from neatlab.tasks.gym import making, mujoco_setup, space_descriptions
from neatlab.tasks.gym.checking import check_environment
from neatlab.tasks.gym.known import KNOWN, UNKNOWN, KnownEnvironment
from neatlab.tasks.gym.masks import declares_mask, mask_reader
from neatlab.tasks.gym.meters import Metering, metering_of
from neatlab.tasks.gym.scene import EnvironmentScene
from neatlab.tasks.gym.settings import DEFAULT_STEP_LIMIT, EnvironmentSettings
from neatlab.tasks.gym.space_descriptions import checked_width, described
from neatlab.tasks.objectives import Return
from neatlab.tasks.observed import SUMS, observe
from neatlab.tasks.scenes import CrowdScene, MatchScene, Scene
from neatlab.tasks.task import BEATS, RESULT, STOP, Backend, Rollouts, Spec, Task, Trajectory

LANDER = "LunarLander-v3"
MOST_LANDERS = 150
MOST_IN_A_HERD = 24

_reusable: dict[str, gymnasium.Env] = {}  # the last reusable environment, by its settings


class GymTask(Task[EnvironmentSettings]):
    name = "gymnasium"
    section = EnvironmentSettings
    backend = Backend.PROCESSES
    steps_are_dear = True
    how_to_measure = (
        "Set environment.measures to the inputs that describe it, such as [0, 1]. An environment "
        'of your own can also name them in metadata["measures"], and give info["behaviour"].'
    )

    @property
    def is_2d(self) -> bool:
        return not mujoco_setup.is_mujoco(self._id)

    @property
    def shares_world(self) -> bool:
        return self._is_lander or not self.is_2d

    @property
    def _is_lander(self) -> bool:
        """Return whether this is the discrete LunarLander, whose landers can share one picture."""
        return self._known is KNOWN[LANDER] and not self.settings.options.get("continuous")

    @property
    def has_keys(self) -> bool:
        return self._is_lander

    @property
    def is_reliable(self) -> bool:
        return self._known.is_reusable and not self.settings.options

    @property
    def largest_crowd(self) -> int:
        if self.shares_world:
            return MOST_LANDERS if self._is_lander else MOST_IN_A_HERD
        return super().largest_crowd

    def describe(self) -> Spec:
        with self._environment(IMPORT_SEED) as (environment, _):
            return self.spec_of(environment)

    def spec_of(self, environment: gymnasium.Env) -> Spec:
        observations, actions = environment.observation_space, environment.action_space
        inputs = self._observation_names(environment)
        count = len(inputs)
        actions_count = checked_width(actions, "action", MAX_OUTPUTS)
        seen, acted = described(observations), described(actions)
        outputs = _own_names(environment, "output_names", actions_count) or self._known.outputs
        if self.settings.hide:
            keep = [index for index in range(count) if index not in self.settings.hide]
            if not keep or max(self.settings.hide) >= count:
                raise SettingsError(
                    f"environment.hide: the inputs are 0 to {count - 1}, and one must stay."
                )
            seen = {"whole": seen, "keep": keep}
            inputs = [inputs[index] for index in keep]
        own = making.own_limits(environment, None if self._constructor else self._id)
        return Spec(
            title=self.title,
            inputs=inputs,
            outputs=_named(outputs, space_descriptions.names(acted, "action")),
            observation_space=seen,
            action_space=acted,
            unit="return",
            threshold=self._threshold(own),
            step_limit=self._step_limit(own),
            measures=self._metering(environment).measures,
            is_masked=self._reads_masks and declares_mask(environment),
            ends=bool(self.settings.step_limit or own.steps or self._known != UNKNOWN),
        )

    def check(self, heartbeat: np.ndarray) -> Spec:
        spec = self.describe()
        if self._known != UNKNOWN:
            return spec
        try:
            make = partial(self._make, draws=False)
            return check_environment(make, spec, self._reads_masks, heartbeat)
        except NeatlabError:
            raise
        except Exception:  # the error may be rare; if not, the run will show it
            return spec.with_changes(ends=True)

    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> Rollouts:
        with self._environment(IMPORT_SEED) as (environment, _):
            spec = self.spec_of(environment)
            new_meter = self._metering(environment).new_meter
        read, act = spaces.reader(spec.observation_space), spaces.actor(spec.action_space)
        results = np.zeros(len(episodes), RESULT)
        observed = np.zeros((len(episodes), len(spec.inputs)), SUMS)
        behaviours = np.zeros((len(episodes), len(spec.measures)))
        beats = heartbeat.data  # a memoryview is quicker to count in than the array
        reads_masks = self._reads_masks
        used_rng = False
        trajectories, objectives = [], []
        for index, (network, seed, limit) in enumerate(episodes.tolist()):
            controller = Controller(compiled, network, len(spec.outputs))
            sums = observed[index]
            meter = new_meter()
            earned, steps = Return(), 0
            recorded = []
            with self._environment(seed) as (environment, constructor_drew):
                observation, info = environment.reset(seed=seed)
                read_mask = mask_reader(environment, spec.action_space, reads_masks)
                while steps < limit:
                    inputs = read(observation)
                    controller.step(inputs)
                    observe(inputs, sums)
                    outputs = spaces.legal_only(controller.outputs, read_mask(observation, info))
                    step = environment.step(act(outputs, controller.levels))
                    observation, reward, terminated, truncated, info = step
                    meter.see(observation)
                    reward = earned.add(reward)
                    if steps < self.recorded_steps:
                        recorded.append((inputs, outputs.copy(), controller.levels.copy(), reward))
                    steps += 1
                    beats[BEATS] += 1
                    if terminated or truncated or beats[STOP]:
                        break
                behaviours[index] = meter.behaviour(observation, info)
                used_rng = used_rng or constructor_drew or making.has_drawn(environment, seed)
            results[index] = earned.score + self.settings.step_weight * steps, earned.score, steps
            objectives.append(earned.objectives)
            if recorded:
                inputs, outputs, levels, rewards = map(np.array, zip(*recorded, strict=True))
                rewards += self.settings.step_weight
                is_terminal = bool(terminated) and len(recorded) == steps
                trajectories.append(Trajectory(inputs, outputs, levels, rewards, is_terminal))
        return Rollouts(results, observed, used_rng, behaviours, trajectories, objectives)

    def scene(self) -> Scene:
        if self._is_lander:
            from neatlab.tasks.gym.lander import LanderScene  # keeps SDL out of the window

            return LanderScene(self._undrawn_scenes()(), self.describe().step_limit)
        make = partial(self._make, draws=True)
        return EnvironmentScene(make, self.describe(), self._known, self._reads_masks)

    def crowd(self, networks: Sequence[Network], seed: int, limit: int) -> CrowdScene | None:
        from neatlab.tasks.gym.lander import Flight  # keeps SDL out of the window
        from neatlab.tasks.gym.recording import RecordedCrowd, Recording

        if not self.shares_world:
            return None
        kind: type[Recording] = Flight
        if not self._is_lander:
            from neatlab.tasks.gym.herd import Gait  # only MuJoCo's tasks need its package

            kind = Gait
        new_scene = self._undrawn_scenes()
        return RecordedCrowd([kind(new_scene(), network, seed, limit) for network in networks])

    def match(self, network: Network, seed: int) -> MatchScene | None:
        from neatlab.tasks.gym.lander import LanderMatch

        limit = self.describe().step_limit
        return LanderMatch(self._undrawn_scenes(), network, seed, limit) if self.has_keys else None

    def _observation_names(self, environment: gymnasium.Env) -> list[str]:
        space = environment.observation_space
        count = checked_width(space, "observation", MAX_INPUTS)
        named = _own_names(environment, "input_names", count) or self._known.inputs
        return _named(named, space_descriptions.names(described(space), "input"))

    def _metering(self, environment: gymnasium.Env) -> Metering:
        names = self._observation_names(environment)
        return metering_of(environment, self.settings, names, self._known.touches_down)

    def _undrawn_scenes(self) -> Callable[[], EnvironmentScene]:
        make = partial(self._make, draws=False)
        return partial(EnvironmentScene, make, self.describe(), self._known, self._reads_masks)

    @property
    def _known(self) -> KnownEnvironment:
        return UNKNOWN if self.code else KNOWN.get(self._id, UNKNOWN)

    @property
    def _id(self) -> str:
        """Return the environment's id with its version. A user's code may register a newer one."""
        return gym_ids.newest(self.settings.id, gymnasium.registry)

    @property
    def _reads_masks(self) -> bool:
        return self.settings.masks and self._known == UNKNOWN

    @property
    def _constructor(self) -> making.Constructor | None:
        """Run the user's code, which registers its ids. Return its constructor for this id."""
        return self.code.definitions.constructors.get(self.settings.id) if self.code else None

    def _make(self, draws: bool) -> gymnasium.Env:
        constructor = self._constructor
        return making.make_environment(self._id, constructor, self.settings.options, draws)

    @contextmanager
    def _environment(self, seed: int) -> Iterator[tuple[gymnasium.Env, bool]]:
        """Yield an environment for one episode, and whether its constructor used random numbers."""
        if self._known.is_reusable:
            key = repr((self.settings.id, self.settings.options))
            if key not in _reusable:
                _reusable.clear()
                _reusable[key] = self._make(draws=False)
            yield _reusable[key], True
            return
        _ = self._constructor  # run the user's code first, so that it does not draw on this seed
        environment, constructor_drew = making.make_seeded(partial(self._make, draws=False), seed)
        with environment:
            yield environment, constructor_drew

    def _step_limit(self, own: making.OwnLimits) -> int:
        return self.settings.step_limit or own.steps or DEFAULT_STEP_LIMIT

    def _threshold(self, own: making.OwnLimits) -> float | None:
        chosen: Any = self.settings.threshold
        if chosen != "auto":
            return None if chosen == "none" else chosen
        is_own_limit = self._step_limit(own) == (own.steps or DEFAULT_STEP_LIMIT)
        holds = is_own_limit and not self._known.is_open_ended
        return own.threshold if holds and np.isfinite(own.threshold or 0) else None


def _own_names(environment: gymnasium.Env, key: str, count: int) -> tuple[str, ...]:
    """Return the input or output names that an environment's metadata lists under `key`.

    Their count is not checked if a wrapper has replaced the spaces.
    """
    names = environment.metadata.get(key)
    if names is None:
        return ()
    is_list = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
    has_own_spaces = all(
        getattr(environment, space) is getattr(environment.unwrapped, space)
        for space in ("observation_space", "action_space")
    )
    if not is_list or (has_own_spaces and len(names) != count):
        raise SettingsError(f'metadata["{key}"] must list {count} names, but is {names!r:.80}.')
    return tuple(names)


def _named(known: tuple[str, ...], generic: list[str]) -> list[str]:
    """Return the known names, or the generic ones if an option has changed the space's size."""
    return list(known) if len(known) == len(generic) else generic

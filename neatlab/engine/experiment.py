"""An experiment determines a run: a task, an algorithm, settings, a schedule and a seed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from neatlab.algorithms.algorithm import Algorithm, Feature
from neatlab.algorithms.registry import ALGORITHMS, ALL_ALGORITHMS
from neatlab.algorithms.trace import BreedingTrace
from neatlab.engine.evaluation.novelty import NoveltySettings
from neatlab.engine.evaluation.objectives import ObjectiveSettings
from neatlab.engine.evaluation.settings import GENERAL_EPISODES, EpisodeSettings
from neatlab.engine.limits import RunSettings
from neatlab.engine.self_play.settings import SelfPlaySettings
from neatlab.network.network import Network
from neatlab.settings.declaration import Effect
from neatlab.settings.values import InvalidSettings, Problem, Settings, named
from neatlab.tasks.registry import TASKS
from neatlab.tasks.task import Spec, Task
from neatlab.tasks.user.code import UserCode


@dataclass(frozen=True)
class Scheduled:
    """Changes to settings that apply once: at a generation, or at a champion's score."""

    changes: dict[str, Any]
    generation: int | None = None
    score: float | None = None

    def is_due(self, generation: int, score: float | None) -> bool:
        if self.score is None:
            return generation == self.generation
        return score is not None and score >= self.score


@dataclass(frozen=True)
class Experiment:
    task_name: str
    algorithm_name: str
    settings: Settings
    title: str = ""
    description: str = ""
    seed: int | None = None
    schedule: tuple[Scheduled, ...] = ()
    founders: tuple[Network, ...] = ()
    code: UserCode | None = field(default=None, compare=False)  # never stored

    @classmethod
    def of(cls, task_name: str, algorithm_name: str = "neat") -> Self:
        """Return an experiment with every setting at its default."""
        task = named("task", task_name, TASKS)
        asked_for = named(
            "algorithm", algorithm_name, ALGORITHMS if task.can_play else ALL_ALGORITHMS
        )
        algorithm = ALL_ALGORITHMS[task.only_algorithm or asked_for.name].suited_to(
            task.steps_are_dear
        )
        episodes = [EpisodeSettings] if task.fixed_episodes is None else []
        own = [task.section, SelfPlaySettings] if task.seats == 2 else [task.section]
        selection = [NoveltySettings, ObjectiveSettings] if task.can_play else [NoveltySettings]
        sections = [*algorithm.sections, *own, *episodes, *selection, RunSettings]
        return cls(task.name, algorithm.name, Settings(section() for section in sections))

    @classmethod
    def general(cls, task_name: str, algorithm_name: str = "neat") -> Self:
        """Return an experiment with the settings that suit most tasks, and adapt to this one."""
        blank = cls.of(task_name, algorithm_name)
        algorithm, task = blank.algorithm_type, blank.task
        values = {**GENERAL_EPISODES, **algorithm.general}
        if not (task.steps_are_dear or task.is_usually_exact):  # many children average out luck
            values |= algorithm.general_if_cheap
        if task.seats == 2:
            values |= algorithm.general_in_self_play
        values |= task.general
        return blank.changed({key: value for key, value in values.items() if key in blank.settings})

    @cached_property
    def task(self) -> Task[Any]:
        task = TASKS[self.task_name]
        return task(self.settings.of(task.section), code=self.code)

    @property
    def algorithm_type(self) -> type[Algorithm[Any]]:
        steps_are_dear = TASKS[self.task_name].steps_are_dear
        return ALL_ALGORITHMS[self.algorithm_name].suited_to(steps_are_dear)

    @cached_property
    def episodes(self) -> EpisodeSettings:
        fixed = TASKS[self.task_name].fixed_episodes
        return self.settings.of(EpisodeSettings) if fixed is None else EpisodeSettings(**fixed)

    @cached_property
    def novelty(self) -> NoveltySettings:
        """Return the novelty settings, or their defaults if the algorithm ignores novelty."""
        selects = self.algorithm_type.selects_by_fitness
        return self.settings.of(NoveltySettings) if selects else NoveltySettings()

    @cached_property
    def trades(self) -> ObjectiveSettings:
        """Return what the score is traded against, less what the algorithm cannot pursue."""
        given = vars(self.settings.sections.get(ObjectiveSettings.name, ObjectiveSettings()))
        barred = self._barred_trades
        return ObjectiveSettings(**{field: given[field] for field in given if field not in barred})

    @property
    def _barred_trades(self) -> Iterable[str]:
        if not self.algorithm_type.selects_by_fitness:
            return ObjectiveSettings.declared
        return () if "mutation.structural" in self.settings else ("size", "pruning")

    @property
    def needs_behaviour(self) -> bool:
        is_mapped = Feature.MAP in self.algorithm_type.features
        return self.novelty.is_in_use or is_mapped or bool(self.trades.behaviour)

    @property
    def learns(self) -> bool:
        """Return whether a learner reads every step of training."""
        return bool(self.settings.get("learner.enabled"))

    @property
    def moves_centres(self) -> bool:
        """Return whether children are sampled around centres, as in an evolution strategy."""
        return "strategy.step" in self.settings and "strategy.step" not in self.unused

    @property
    def limits(self) -> RunSettings:
        return self.settings.of(RunSettings)

    @property
    def label(self) -> str:
        return self.title or f"{self.task.title} ({self.algorithm_type.title})"

    @property
    def unused(self) -> set[str]:
        """Return the keys of the settings that have no effect, given the other settings."""
        keys = set(self.algorithm_type.unused(self.settings))
        for section in self.settings.sections.values():
            keys.update(f"{section.name}.{field}" for field in section.unused())
        if not self.algorithm_type.selects_by_fitness:
            keys.update(each.key for each in NoveltySettings.declared.values())
        return keys | {f"{ObjectiveSettings.name}.{field}" for field in self._barred_trades}

    def notes_on_unused(self, keys: Iterable[str]) -> list[str]:
        """Return a notice for the user about each of these settings that has no effect."""
        unused = self.unused
        return [
            f"{key} has no effect with the other settings. `neatlab settings PRESET` lists those "
            "in use."
            for key in keys
            if key in unused
        ]

    def algorithm(self, spec: Spec, trace: BreedingTrace | None = None) -> Algorithm[Any]:
        return self.algorithm_type(
            self.settings, len(spec.inputs), len(spec.outputs), spec.measures, trace
        )

    def with_code(self, code: UserCode | None) -> Self:
        """Return the experiment bound to the user's code, if that code defines its task."""
        return replace(self, code=self.task.with_code(code).code)

    def with_algorithm(self, name: str | None) -> Self:
        """Switch to an algorithm's general settings, but keep the task, its aims and its limits."""
        general = self if name is None else self.general(self.task_name, name)
        if general.algorithm_name == self.algorithm_name:
            return self
        shared = SelfPlaySettings, NoveltySettings, ObjectiveSettings, RunSettings
        sections = [section.name for section in (self.task.section, *shared)]

        def kept(values: Mapping[str, Any]) -> dict[str, Any]:
            return {key: values[key] for key in values if key.partition(".")[0] in sections}

        schedule = [replace(entry, changes=kept(entry.changes)) for entry in self.schedule]
        return replace(
            general.changed(kept(self.settings)),
            seed=self.seed,
            schedule=tuple(entry for entry in schedule if entry.changes),
            founders=self.founders,
            code=self.code,
        )

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """Return the experiment with these settings changed. Refuse invalid or conflicting ones."""
        try:
            settings = self.settings.changed(changes)
        except InvalidSettings as error:
            raise InvalidSettings(map(self._with_owner, error.problems)) from None
        if conflicts := list(self.algorithm_type.conflicts(settings)):
            raise InvalidSettings(Problem(*conflict) for conflict in conflicts)
        return replace(self, settings=settings)

    def _with_owner(self, problem: Problem) -> Problem:
        """Name the algorithm that a setting belongs to, if that is not this experiment's."""
        if problem.key.startswith(f"{SelfPlaySettings.name}.") and self.task.seats == 1:
            return Problem(problem.key, f"{self.task.title} is a task for one player.")
        owners = [
            name
            for name, algorithm in ALGORITHMS.items()
            for section in algorithm.suited_to(self.task.steps_are_dear).sections
            if problem.key in (each.key for each in section.declared.values())
        ]
        if problem.key in self.settings or not owners:
            return problem
        reason = f'it belongs to the algorithm "{owners[0]}", and this is "{self.algorithm_name}".'
        return Problem(problem.key, f"{reason} Choose that algorithm, or leave the setting out.")

    def live_changes(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Parse changes to settings, and refuse any that cannot be made during a run."""
        parsed = self.settings.parsed(changes)
        declared = self.settings.declared
        if fixed := [key for key in parsed if declared[key].effect is Effect.NEW_RUN]:
            reason = "it cannot change during a run. Start a new run with it."
            raise InvalidSettings(Problem(key, reason) for key in fixed)
        return parsed

    def check_schedule(self) -> None:
        """Refuse a scheduled change that conflicts with the settings in force before it."""
        for entry in self.schedule:
            if entry.score is not None:
                self.changed(entry.changes)
        timed = [entry for entry in self.schedule if entry.score is None]
        so_far = self
        for entry in sorted(timed, key=lambda entry: entry.generation or 0):
            so_far = so_far.changed(entry.changes)

    def aligned_founders(self, inputs: int) -> list[Network]:
        """Return the run's starting champions, all under the first one's input scaling."""
        return [
            founder.rescaled(self.founders[0].scaling) if founder.inputs == inputs else founder
            for founder in self.founders
        ]

"""One generation, as a function from a run's state to the next. It changes nothing in place."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from neatlab.errors import SettingsError
from neatlab.evaluation import championship
from neatlab.evaluation.arena import Arena
from neatlab.evaluation.championship import Champion
from neatlab.evaluation.executors import Executor
from neatlab.evaluation.scaling import scaling_of
from neatlab.evaluation.training import merit_of, train
from neatlab.evolution.algorithm import Population, Standings
from neatlab.network.network import Network
from neatlab.network.plans import plan
from neatlab.runs import records
from neatlab.runs.experiment import Experiment
from neatlab.runs.records import Edit, Outcome, Record
from neatlab.settings.declaration import Effect
from neatlab.streams import Purpose, stream
from neatlab.tasks.observed import merged
from neatlab.tasks.task import Spec


@dataclass(frozen=True)
class RunState:
    """A run between two generations. Its experiment holds the settings as edited so far."""

    experiment: Experiment
    spec: Spec
    observed: np.ndarray
    search: Any = None  # the algorithm's state
    champion: Champion | None = None
    last: Record | None = None
    fired: frozenset[int] = field(default_factory=frozenset)  # the schedule's entries so far

    @property
    def generation(self) -> int:
        """The one to play next."""
        return self.last.generation + 1 if self.last else 0

    @property
    def seed(self) -> int:
        assert self.experiment.seed is not None
        return self.experiment.seed

    def total(self, statistic: str) -> Any:
        return self.last.statistics[statistic] if self.last else 0

    def current(self, key: str) -> Any:
        """A setting's value now, which the run itself may have moved."""
        mirrored = self.experiment.settings.declared[key].mirrors
        if mirrored and self.last:
            return self.last.statistics[mirrored]
        return self.experiment.settings[key]

    def arena(self, executor: Executor) -> Arena:
        return Arena(self.experiment.task, self.spec, self.experiment.episodes, executor, self.seed)


class Step(NamedTuple):
    state: RunState
    record: Record
    outcome: Outcome
    population: Population


def play_generation(state: RunState, asked: Mapping[str, Any], executor: Executor) -> Step:
    """`asked` holds the user's edits since the last generation."""
    began, generation = time.perf_counter(), state.generation
    state, edits, events = _edited(state, asked, executor)
    effects = effects_of(state.experiment, edits)
    algorithm, arena = state.experiment.algorithm(state.spec), state.arena(executor)

    search = proposed(state.experiment, state.spec, state.search, generation, edits)
    population, founders = algorithm.population(search), state.experiment.founders
    scaling = (
        founders[0].scaling if founders else scaling_of(state.observed, arena.settings.scale_inputs)
    )
    tried, seen = train(arena, plan(population.graphs, scaling), generation)
    merit = merit_of(tried)

    def network(member: int) -> Network:
        nodes, connections = population.graphs.graph(member)
        return Network(algorithm.outputs, nodes.copy(), connections.copy(), scaling)

    champion, solved = state.champion, bool(state.last and state.last.solved)
    if champion and Effect.RULES in effects:
        champion, solved = championship.scored_again(arena, champion, generation), False
    ids, invited = population.members["id"], len(founders) if generation == 0 else 0
    contest = championship.Field(generation, ids, tried, merit, network, invited)
    champion, crowned = championship.challenged(arena, champion, contest)
    is_new = champion is not state.champion
    if is_new and not solved:
        champion, solved = championship.examined(arena, champion)

    search, report = algorithm.tell(search, generation, Standings(merit, tried["score"], crowned))
    rows = records.listing(population, tried, merit, generation, algorithm.outputs)
    statistics = records.population_statistics(rows) | report.statistics
    if math.isfinite(champion.title.score):
        statistics["champion_score"] = champion.title.score
    statistics |= {
        "evaluations": state.total("evaluations") + len(rows),
        "env_steps": state.total("env_steps") + arena.steps,
        "seconds": state.total("seconds") + time.perf_counter() - began,
    }
    record = Record(
        generation,
        statistics,
        records.featured_rows(rows, report.featured),
        edits,
        (*events, *report.events),
        champion.title if is_new else None,
        solved,
        report.ending,
    )
    observed = state.observed if seen is None else merged(np.array([state.observed, seen]))
    outcome = Outcome(records.fingerprint(population), tried, crowned, scaling, observed)
    state = replace(state, search=search, champion=champion, last=record, observed=observed)
    return Step(state, record, outcome, population)


def proposed(
    experiment: Experiment, spec: Spec, search: Any, generation: int, edits: Sequence[Edit]
) -> Any:
    """The algorithm's state once it has bred a generation. `experiment` is edited already."""
    assert experiment.seed is not None
    algorithm = experiment.algorithm(spec)
    rng = stream(experiment.seed, generation, Purpose.BREEDING)
    if search is None:
        return algorithm.begin(experiment.aligned_founders(algorithm.inputs), rng)
    if effects_of(experiment, edits) & {Effect.FITNESS, Effect.RULES}:
        search = algorithm.forget_fitness(search, generation)
    return algorithm.ask(search, generation, {edit.key for edit in edits}, rng)


def effects_of(experiment: Experiment, edits: Sequence[Edit]) -> set[Effect]:
    return {experiment.settings.declared[edit.key].effect for edit in edits}


def described_again(experiment: Experiment, spec: Spec, executor: Executor) -> Spec:
    """The task's description under changed rules, which must still fit the run's networks."""
    fresh = executor.describe(experiment.task)
    if (len(fresh.inputs), len(fresh.outputs)) != (len(spec.inputs), len(spec.outputs)):
        raise SettingsError(
            f"The task now has {len(fresh.inputs)} inputs and {len(fresh.outputs)} outputs, but "
            f"this run's networks have {len(spec.inputs)} and {len(spec.outputs)}. Start a new run."
        )
    return fresh


def _edited(
    state: RunState, asked: Mapping[str, Any], executor: Executor
) -> tuple[RunState, tuple[Edit, ...], list[dict[str, Any]]]:
    """Apply the schedule's due entries, then the user's edits. Any that cannot work is skipped."""
    score = state.champion.title.score if state.champion else None
    due: list[tuple[int | None, Mapping[str, Any]]] = [
        (place, entry.changes)
        for place, entry in enumerate(state.experiment.schedule)
        if place not in state.fired and entry.is_due(state.generation, score)
    ]
    edits: list[Edit] = []
    events = []
    for place, changes in [*due, (None, asked)]:
        if place is None:
            changes = {key: new for key, new in changes.items() if new != state.current(key)}
        else:
            state = replace(state, fired=state.fired | {place})
        if not changes:
            continue
        made = [Edit(key, state.current(key), new, place) for key, new in changes.items()]
        try:
            experiment, spec = state.experiment.changed(changes), state.spec
            experiment.check_fit(spec)
            if Effect.RULES in effects_of(experiment, made):
                spec = described_again(experiment, spec, executor)
        except SettingsError as error:
            kept = {edit.key: edit.old for edit in made}
            events.append(
                {"kind": "skipped", "scheduled": place, "reason": str(error), "kept": kept}
            )
            continue
        edits += made
        state = replace(state, experiment=experiment, spec=spec)
    return state, tuple(edits), events

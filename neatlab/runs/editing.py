"""Applies edits between two generations: those of the schedule, and then the user's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from neatlab.algorithms.event import Event
from neatlab.errors import SettingsError
from neatlab.execution.executors import Executor
from neatlab.experiments.experiment import Experiment
from neatlab.history.events import EditSkipped, TaskChanged
from neatlab.history.records import Edit
from neatlab.runs.state import RunState
from neatlab.runs.task_review import check_task_again
from neatlab.settings.declaration import Effect


class Changes(NamedTuple):
    """What changed before a generation."""

    edits: Sequence[Edit] = ()
    events: Sequence[Event] = ()

    def with_event(self, event: Event) -> "Changes":
        return Changes(self.edits, [*self.events, event])

    def effects(self, experiment: Experiment) -> set[Effect]:
        found = {experiment.settings.declared[edit.key].effect for edit in self.edits}
        if any(isinstance(event, TaskChanged) for event in self.events):
            found.add(Effect.RULES)
        return found


def apply_edits(
    state: RunState, pending: Mapping[str, Any], executor: Executor
) -> tuple[RunState, Changes]:
    """Any edit that cannot work is skipped, and an event says so."""
    edits: list[Edit] = []
    events: list[Event] = []
    if state.task_change:
        events.append(TaskChanged(change=state.task_change))
        state = replace(state, task_change=None)
    for entry_index, values in [*_due(state), (None, pending)]:  # the user's edits have no entry
        if entry_index is None:
            values = {key: new for key, new in values.items() if new != state.current(key)}
        else:
            state = replace(state, fired=state.fired | {entry_index})
        made = [Edit(key, state.current(key), new, entry_index) for key, new in values.items()]
        try:
            state = _apply_and_check(state, made, executor) if made else state
            edits += made
        except SettingsError as error:
            kept = {edit.key: edit.old for edit in made}
            events.append(EditSkipped(scheduled=entry_index, reason=str(error), kept=kept))
    return state, Changes(edits, events)


def _due(state: RunState) -> list[tuple[int | None, Mapping[str, Any]]]:
    """The schedule's entries that apply now, each with its index."""
    return [
        (entry_index, entry.changes)
        for entry_index, entry in enumerate(state.experiment.schedule)
        if entry_index not in state.fired
        and entry.is_due(state.generation, state.champion.record.score if state.champion else None)
    ]


def _apply_and_check(state: RunState, edits: list[Edit], executor: Executor) -> RunState:
    experiment = state.experiment.changed({edit.key: edit.new for edit in edits})
    experiment.check_fit(state.spec)
    if Effect.RULES not in Changes(edits).effects(experiment):
        return replace(state, experiment=experiment)
    spec = check_task_again(experiment, state.spec, executor)
    return replace(state, experiment=experiment, spec=spec)

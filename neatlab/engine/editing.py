"""Edits to a run's settings are made between generations: scheduled ones, then the user's."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from neatlab.algorithms.event import Event
from neatlab.core.errors import SettingsError
from neatlab.engine.experiment import Experiment
from neatlab.engine.fitting import check_fit
from neatlab.engine.history.events import EditSkipped, TaskChanged
from neatlab.engine.history.records import Edit
from neatlab.engine.score_source import ScoreSource
from neatlab.engine.setup import Setup
from neatlab.engine.state import RunState
from neatlab.tasks.task import Spec

# This function checks and stores edits, and returns those that must wait, or raises SettingsError.
Accept = Callable[[Mapping[str, Any]], Mapping[str, Any]]


class EditQueue:
    """A queue that holds the user's edits to settings until a generation is played with them.

    Any thread may add edits, even before there is a run.
    """

    def __init__(self, changes: Mapping[str, Any] | None = None) -> None:
        self.lock = threading.RLock()
        self.waiting: Mapping[str, Any] = dict(changes or {})  # never changed in place
        self._accept: Accept | None = None

    def attach(self, accept: Accept | None) -> None:
        """Let a run check the queued and later edits with `accept`. None detaches the run."""
        with self.lock:
            self.waiting = accept(self.waiting) if accept and self.waiting else self.waiting
            self._accept = accept

    def add(self, changes: Mapping[str, Any]) -> None:
        with self.lock:
            waiting = {**self.waiting, **changes}
            self.waiting = self._accept(waiting) if self._accept and changes else waiting

    def remove(self, made: Mapping[str, Any]) -> None:
        """Remove the edits that were `made`, unless a setting has been edited again since."""
        with self.lock:
            self.waiting = {
                key: value
                for key, value in self.waiting.items()
                if key not in made or made[key] != value
            }


def with_edits(experiment: Experiment, changes: Mapping[str, Any], spec: Spec) -> Experiment:
    """Return the experiment of a run under way with these edits, or refuse them.

    Every edit of a run is checked here, whoever makes it.
    """
    experiment = experiment.changed(experiment.live_changes(changes))
    check_fit(experiment, spec)
    return experiment


def apply_edits(
    state: RunState, waiting: Mapping[str, Any], source: ScoreSource
) -> tuple[RunState, Setup]:
    """Make the scheduled and the queued edits. Return the new state and the generation's setup.

    An edit that cannot work, as when the task refuses its new rules, is skipped with an event.
    """
    edits: list[Edit] = []
    events: list[Event] = []
    if state.task_change:
        events.append(TaskChanged(change=state.task_change))
        state = replace(state, task_change=None)
    for index, values in [*_due(state), (None, waiting)]:  # the user's edits have no index
        if index is None:
            values = {key: new for key, new in values.items() if new != state.current(key)}
        else:
            state = replace(state, fired=state.fired | {index})
        made = [Edit(key, state.current(key), new, index) for key, new in values.items()]
        try:
            state = _edited(state, made, source) if made else state
            edits += made
        except SettingsError as error:
            kept = {edit.key: edit.old for edit in made}
            events.append(EditSkipped(scheduled=index, reason=str(error), kept=kept))
    return state, Setup.after(edits, events, state.experiment, state.spec, state.generation)


def _due(state: RunState) -> list[tuple[int | None, Mapping[str, Any]]]:
    """Return the scheduled edits that apply now, each with its index."""
    score = state.champion.record.score if state.champion else None
    return [
        (index, entry.changes)
        for index, entry in enumerate(state.experiment.schedule)
        if index not in state.fired and entry.is_due(state.generation, score)
    ]


def _edited(state: RunState, edits: list[Edit], source: ScoreSource) -> RunState:
    experiment = with_edits(state.experiment, {edit.key: edit.new for edit in edits}, state.spec)
    setup = Setup.after(edits, (), experiment, state.spec, state.generation)
    spec = source.check(experiment, state.spec) if setup.changes_rules else state.spec
    return replace(state, experiment=experiment, spec=spec)

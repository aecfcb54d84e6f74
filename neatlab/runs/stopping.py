"""These functions decide when a run ends, and summarise its result."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from neatlab.engine.evaluation.objectives import Objectives
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.history.events import NeverBeaten
from neatlab.engine.history.history import History
from neatlab.engine.history.records import GenerationRecord
from neatlab.engine.history.summary import STOP_REASONS, ChampionSummary, Summary
from neatlab.engine.limits import RunSettings
from neatlab.engine.state import RunState
from neatlab.execution.workers import Timeouts
from neatlab.settings.declaration import Effect
from neatlab.settings.values import Settings

LEAST_SECONDS_ALLOWED = 2.0
GENERATIONS_ALLOWED = 3  # of the usual length


def stop_reason(state: RunState, limits: RunSettings, pending: Mapping[str, Any]) -> str | None:
    """Return why the run should stop, or None. A pending edit of the rules postpones "solved".

    A run with several objectives goes on after it is solved, since its result is the whole front.
    """
    if (last := state.last) is None:
        return None
    declared = state.experiment.settings.declared if pending else {}
    are_rules_final = not any(declared[key].effect is Effect.RULES for key in pending)
    goes_on = limits.keep_going or Objectives(state.experiment.trades, state.spec).are_several
    reached = {
        "endless": is_endless(state) and are_rules_final,
        "solved": state.is_solved and are_rules_final and not goes_on,
        "finished": last.ending and not limits.keep_going,
        "generations": 0 < limits.generations <= state.generation,
        "max_steps": 0 < limits.max_steps <= last.statistics["env_steps"],
        "max_seconds": 0 < limits.max_seconds <= last.statistics["seconds"],
    }
    return next((reason for reason, holds in reached.items() if holds), None)


def raised_limits(
    history: History, in_force: Callable[[str], Any], given: Settings
) -> dict[str, Any]:
    """Return the edits that let an ended run go on. A reached limit grows by its `given` value."""
    if (last := history.last) is None:
        return {}
    raised: dict[str, Any] = {"run.keep_going": True} if last.solved or last.ending else {}
    for key, used in (
        ("run.generations", len(history)),
        ("run.max_steps", last.statistics["env_steps"]),
        ("run.max_seconds", last.statistics["seconds"]),
    ):
        if 0 < (limit := in_force(key)) <= used:
            raised[key] = round(used) + (given[key] or limit)
    return raised


def is_endless(state: RunState) -> bool:
    return _never_beaten(state.last) is not None and not state.task_change


def timeouts(limits: RunSettings, last: GenerationRecord | None) -> Timeouts:
    """Return workers' timeouts. A generation may overrun the time limit, but no episode by much."""
    if not limits.max_seconds:
        return Timeouts(limits.hang_seconds, math.inf)
    used = last.statistics["seconds"] if last else 0
    usual = used / (last.generation + 1) if last else 0
    allowed = max(limits.max_seconds - used, GENERATIONS_ALLOWED * usual, LEAST_SECONDS_ALLOWED)
    return Timeouts(limits.hang_seconds, allowed)


def summarise(
    state: RunState, history: History, test: Estimate | None, path: Path | None, reason: str
) -> Summary:
    changes = [at for at, _ in history.task_changes]
    since = len(history) if state.task_change else max(changes, default=0)
    best = history.series("best_fitness")[since:]
    return Summary(
        run=str(path) if path else None,
        seed=state.seed,
        stop_reason=reason,
        message=stop_message(state, reason),
        solved=_is_solved(state, test),
        generations=state.generation,
        evaluations=state.total("evaluations"),
        env_steps=state.total("env_steps"),
        seconds=state.total("seconds"),
        best_fitness=np.nanmax(best) if not np.isnan(best).all() else None,
        champion=ChampionSummary.of(state.champion, test) if state.champion else None,
        **({"against": state.spec.coach} if state.spec.coach else {}),
        **state.experiment.algorithm(state.spec).summary(
            state.last.statistics if state.last else {}, history.events, history.featured
        ),
    )


def _is_solved(state: RunState, test: Estimate | None) -> bool:
    """Return whether the champion solves the task, counting a test that was made only to report."""
    if state.champion is None:
        return False
    tested = state.champion.amended(test=test)
    return tested.has_solved(state.spec, state.experiment.episodes)


def stop_message(state: RunState, reason: str) -> str:
    if reason == "endless" and (event := _never_beaten(state.last)):
        return event.text(state.spec.unit)
    if reason == "finished" and state.last and state.last.ending:
        return state.last.ending
    return STOP_REASONS[reason]


def _never_beaten(record: GenerationRecord | None) -> NeverBeaten | None:
    events = record.events if record else ()
    return next((event for event in events if isinstance(event, NeverBeaten)), None)

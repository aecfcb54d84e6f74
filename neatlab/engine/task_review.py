"""These functions check a run's task before it begins, and notice when the task changes later."""

import math
from dataclasses import replace

import numpy as np

from neatlab.core.errors import EndlessEpisode, SettingsError
from neatlab.engine.evaluation import validation
from neatlab.engine.evaluation.champion import RunChampion, same_scores
from neatlab.engine.evaluation.evaluator import Evaluator, RandomnessDetected
from neatlab.engine.experiment import Experiment
from neatlab.engine.state import RunState
from neatlab.execution.executors import Executor
from neatlab.tasks.task import Spec, episodes_of

REPLAYED_ON_RESUME = 4  # of the champion's validation episodes
HAS_CHANCE = "it has chance in it after all"


def evaluator_of(state: RunState, executor: Executor) -> Evaluator:
    experiment = state.experiment
    return Evaluator(experiment.task, state.spec, experiment.episodes, executor, state.seed)


def check_task(experiment: Experiment, executor: Executor, across_processes: bool = True) -> Spec:
    spec = executor.check(experiment.task, across_processes)
    return spec if experiment.episodes.exact_once else spec.with_changes(is_exact=False)


def check_task_again(
    experiment: Experiment, before: Spec, executor: Executor, across_processes: bool = False
) -> Spec:
    """Check the task again, and refuse it if its number of inputs or outputs has changed.

    Randomness that the run has already found in the same code counts, whatever a short check says.
    """
    spec = check_task(experiment, executor, across_processes)
    if (len(spec.inputs), len(spec.outputs)) != (len(before.inputs), len(before.outputs)):
        raise SettingsError(
            f"The task now has {len(spec.inputs)} inputs and {len(spec.outputs)} outputs, but "
            f"this run's networks have {len(before.inputs)} and {len(before.outputs)}. "
            "Start a new run."
        )
    if not spec.probe_digest or not before.probe_digest or _code_differs(before, spec):
        return spec
    return spec.with_changes(
        is_exact=spec.is_exact and before.is_exact, repeats=spec.repeats and before.repeats
    )


def notices_of(spec: Spec) -> list[str]:
    """Return warnings for the user about a task: unseeded, endless, or scored only in matches."""
    notices = []
    if not spec.repeats:
        notices.append(
            f"{spec.title} draws on chance that neatlab cannot seed, so a seed will not repeat "
            "this run, and replays will differ from their scores. To mend that, draw from random, "
            "numpy.random or an environment's np_random."
        )
    if not spec.ends:
        notices.append(
            f"{spec.title} did not end an episode by itself, so each is cut after "
            f"{spec.step_limit:,} steps. environment.step_limit sets another length."
        )
    if spec.interaction == "needed":
        notices.append(
            f"{spec.title} scores a network only against others. Champions are chosen in duels, "
            "their scores are against one fixed random network, and no score solves the task."
        )
    return notices


def difference(before: Spec, now: Spec) -> str | None:
    """Say in words how two descriptions of a task differ, or return None if they agree."""
    if _code_differs(before, now):
        return "its code is not the same"
    if (before.observation_space, before.action_space) != (now.observation_space, now.action_space):
        return "its spaces are not the same"
    if before.measures != now.measures:
        return "its measures are not the same"
    if before.objectives != now.objectives:
        return "its objectives are not the same"
    if (before.threshold, before.step_limit) != (now.threshold, now.step_limit):
        return "its threshold or step limit is not the same"
    if before.is_exact and not now.is_exact:
        return HAS_CHANCE
    digests = {before.probe_digest, now.probe_digest}
    if before.repeats and now.repeats and len(digests - {""}) > 1:
        return "it plays differently, as with other data or packages"
    return None


def review_on_resume(state: RunState, executor: Executor) -> RunState:
    spec = check_task_again(state.experiment, state.spec, executor, across_processes=True)
    if change := difference(state.spec, spec):
        return rescore_after_change(state, spec, change, executor)
    if state.champion and not spec.repeats:
        return rescore_after_change(
            state, spec, "perhaps, since its episodes never repeat", executor
        )
    if spec != state.spec:
        state = replace(state, spec=spec)
    return _review_scores(state, state.champion, slice(REPLAYED_ON_RESUME), executor)


def review_after_generation(
    state: RunState, mismatched: RunChampion | None, is_last: bool, executor: Executor
) -> RunState:
    """Replay one of the champion's episodes, to notice if a user's task reads data that changed.

    A changed score gives that away. A multi-agent game needs the replay only after the last
    generation, since each challenge plays the champion again on its validation seeds.
    """
    task = state.experiment.task
    if mismatched:
        return _review_scores(state, mismatched, slice(None), executor)
    if state.champion is None or task.code is None or (task.plays_together and not is_last):
        return state
    place = state.generation % len(state.champion.record.seeds)
    return _review_scores(state, state.champion, slice(place, place + 1), executor)


def rescore_as_stochastic(state: RunState, executor: Executor) -> RunState:
    """Score the champion again, after a task that seemed deterministic used a random number."""
    spec = state.spec.with_changes(is_exact=False)
    return rescore_after_change(state, spec, HAS_CHANCE, executor)


def rescore_after_change(state: RunState, spec: Spec, change: str, executor: Executor) -> RunState:
    """Note a change to the task, and rescore the champion now, in case no generation follows."""
    if state.champion is None:
        return replace(state, spec=spec)
    changed = replace(state, spec=spec, task_change=change)
    evaluator = evaluator_of(changed, executor)
    try:
        champion = validation.score_again(evaluator, state.champion, state.generation)
        champion, is_solved = validation.test_if_promising(evaluator, champion, was_solved=False)
    except RandomnessDetected:
        return rescore_after_change(state, spec.with_changes(is_exact=False), change, executor)
    except EndlessEpisode as endless:
        champion = state.champion.with_endless_episode(endless.seed, state.generation)
        is_solved = False
    return replace(changed, champion=champion, is_solved=is_solved)


def _review_scores(
    state: RunState, champion: RunChampion | None, which: slice, executor: Executor
) -> RunState:
    """Replay some of the champion's validation episodes, and rescore it if the scores differ."""
    if champion is None or not state.spec.repeats:
        return state
    recorded = np.array(champion.record.scores[which])
    scores = _play_again(state, champion, which, executor)
    if same_scores(scores, recorded):
        return state
    if not same_scores(scores, _play_again(state, champion, which, executor)):
        spec = state.spec.with_changes(repeats=False, is_exact=False)
        return rescore_after_change(state, spec, "its episodes do not repeat after all", executor)
    spec = check_task_again(state.experiment, state.spec, executor)
    change = "the champion scores differently, as with other data or packages"
    return rescore_after_change(state, spec, change, executor)


def _code_differs(before: Spec, now: Spec) -> bool:
    """Return whether the task's code has changed. A file and an object cannot be compared."""
    kinds = {spec.code_digest.partition(":")[0] for spec in (before, now)}
    return len(kinds) == 1 and before.code_digest != now.code_digest


def _play_again(
    state: RunState, champion: RunChampion, which: slice, executor: Executor
) -> np.ndarray:
    seeds = np.array(champion.record.seeds[which])
    episodes = episodes_of(np.arange(1), seeds, state.spec.step_limit)
    try:
        played = executor.play(state.experiment.task, champion.network.compiled, episodes)
    except EndlessEpisode:
        return np.full(len(seeds), math.nan)
    return played.results["score"]

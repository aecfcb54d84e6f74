"""Restores a stored run's learner, of which the file holds only checkpoints and no steps."""

from neatlab.engine.learning.buffer import capacity_for
from neatlab.engine.stages.learner import CriticLearner, LearnerState
from neatlab.engine.stages.schedule import training_seeds
from neatlab.engine.stages.scorer import played_episodes, recording_task
from neatlab.engine.state import RunState
from neatlab.execution.executors import Executor
from neatlab.network.compilation import compile_networks
from neatlab.runs.rewind import rebuild_span
from neatlab.storage.run_file import PAGE, RunFile


def restore_learner(file: RunFile, state: RunState, executor: Executor) -> LearnerState:
    """Return the learner's state after the file's last generation.

    The stored genomes play their stored seeds again, which refills the buffer. The generations
    after the last checkpoint are also learned from again.
    """
    last = state.generation - 1
    checkpoint, networks = file.learner_at(last)
    restored = LearnerState(networks)
    if state.task_change:  # the old steps cannot be had, and would be dropped anyway
        return restored
    first = (
        _oldest_in_buffer(file, checkpoint, capacity_for(state.spec))
        if networks
        else checkpoint + 1
    )
    for past in rebuild_span(file, first, last) if first <= last else ():
        if past.generation < first:
            continue
        setup = past.setup._replace(
            experiment=past.setup.experiment.with_code(state.experiment.code)
        )
        learner = CriticLearner(setup, restored)
        results = past.outcome.results
        if len(results.lesson):
            explorers = setup.experiment.algorithm(setup.spec).explorers(past.search)
            count = int(results.evaluations["episodes"].max())
            seeds = training_seeds(setup, past.population.size, count, explorers)
            compiled = compile_networks(past.population.graphs, results.scaling)
            played = executor.play(
                recording_task(setup, seeds), compiled, played_episodes(seeds, results)
            )
            if past.generation <= checkpoint:
                learner.remember(played.trajectories)
            else:
                learner.teach(results._replace(trajectories=played.trajectories), explorers)
        restored = learner.state
    return restored


def _oldest_in_buffer(file: RunFile, generation: int, capacity: int) -> int:
    """Return a generation from which the steps up to the given one are sure to fill the buffer."""
    steps = 0
    for last in range(generation, -1, -PAGE):
        for back, outcome in enumerate(reversed(file.outcomes(max(last - PAGE + 1, 0), last))):
            if len(outcome.results.lesson):
                evaluations = outcome.results.evaluations
                # A member's episodes may be of any lengths, and only so much of each is recorded.
                most = capacity // (len(evaluations) * evaluations["episodes"].max())
                steps += evaluations["steps"].clip(max=most).sum()
            if steps >= capacity:
                return last - back
    return 0

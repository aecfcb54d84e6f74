"""A script's population is backed by a neatlab run, which asks the script for its fitnesses."""

import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from neatlab.algorithms.population import Population
from neatlab.algorithms.results import EVALUATION, Results
from neatlab.core.errors import FileError, SaveError, SettingsError
from neatlab.engine.editing import apply_edits
from neatlab.engine.experiment import Experiment
from neatlab.engine.fitting import check_founders
from neatlab.engine.history.records import GenerationRecord
from neatlab.engine.score_source import ScoreSource
from neatlab.engine.setup import Setup
from neatlab.engine.stages.search import Search
from neatlab.engine.stages.stage import Plan, Scorer
from neatlab.engine.state import RunState
from neatlab.execution.compiling import announce_compiling
from neatlab.execution.executors import Executor
from neatlab.neat.checkpoint_file import Checkpoint
from neatlab.neat.translation import Translation
from neatlab.network.compilation import CompiledNetworks, compile_networks
from neatlab.network.network import Network
from neatlab.runs.forking import fork
from neatlab.runs.run import Run, log_notice
from neatlab.settings.declaration import Effect
from neatlab.storage.library import create_file
from neatlab.storage.run_file import RunFile
from neatlab.tasks.task import Spec

Evaluate = Callable[[Population, CompiledNetworks], Sequence[float]]
_INEXACT = "These parts of its config are not exact:"


class ScriptScorer(Scorer):
    """This stage asks the script for the fitnesses, and lets the script's exceptions through."""

    def __init__(self, setup: Setup, state: np.ndarray, evaluate: Evaluate) -> None:
        super().__init__(setup, state)
        self._evaluate = evaluate

    def play(self, population: Population, plan: Plan) -> Results:
        """Return the script's fitnesses as results, counting one episode of one step per genome."""
        fitness = self._evaluate(population, compile_networks(population.graphs, self.scaling))
        evaluations = np.ones(population.size, EVALUATION)
        evaluations["fitness"] = evaluations["score"] = evaluations["first_score"] = fitness
        evaluations["first_seed"] = plan.seeds[:, 0]
        return Results.of(evaluations, np.zeros((population.size, 0), np.float32), self.scaling)


class ScriptScores(ScoreSource):
    """A run's scores come from whichever function the script has passed to `run`."""

    evaluate: Evaluate

    def __init__(self, spec: Spec) -> None:
        super().__init__(Executor())
        self._spec = spec

    def check(self, experiment: Experiment, before: Spec | None = None) -> Spec:
        return self._spec

    def scorer(self, setup: Setup, state: RunState) -> Scorer:
        return ScriptScorer(setup, state.inputs, self.evaluate)


class ScriptRun:
    """This is the run behind a population. The first `open` makes its file; later ones resume.

    The run begins with random genomes, with its `founders`, or as a fork at its `checkpoint`.
    """

    def __init__(self, seed: int, out: Path | None, founders: tuple[Network, ...] = ()) -> None:
        self.seed = seed
        self.file: RunFile | None = None
        self.checkpoint: Checkpoint | None = None
        self._out = out
        self._founders = founders
        self._run: Run | None = None
        self.stepping = 0  # the generation of the newest step, in the run's own count
        announce_compiling(log_notice)

    def successor(self, founders: tuple[Network, ...]) -> "ScriptRun":
        """End this run, and return a new one that begins with these networks."""
        self.close("generations")
        return ScriptRun(self.seed, None if self.file else self._out, founders)

    def fork_checkpoint(self, label: str) -> bool:
        """Fork the run of a restored checkpoint, if any. Return False if that file is unusable."""
        if self.file is not None or self.checkpoint is None:
            return True
        facts = self.checkpoint.facts
        try:
            file = RunFile(Path(facts.run))
            if file.id != facts.run_id:
                raise FileError(f"{file.path} is another run now.")
            forked = partial(fork, file, facts.run_generation, repeats_edits=False)
            self.file = create_file(forked, self._out, label)
        except FileError as error:
            log_notice(
                f"A new run begins with the checkpoint's genomes, without its history. {error}"
            )
            return False
        log_notice(f"neatlab saves this run as {self.file.path}")
        return True

    def open(self, translation: Translation) -> None:
        if self._run is None:
            self._source = ScriptScores(translation.spec)
            self._run = self._resume(translation) if self.file else self._start(translation)
            self._closer = weakref.finalize(self, _close_forgotten, self._run)
        self.follow(translation)

    def preview(self, translation: Translation) -> Population:
        """Return the generation that the next step will breed, without advancing the run."""
        if self._run is None:
            experiment, spec = self._experiment(translation), translation.spec
            check_founders(experiment, spec)
            return Search(Setup(experiment, spec, 0), None).ask()
        state, setup = apply_edits(self._run.state, self._run.edits.waiting, self._source)
        return Search(setup, state.search).ask()

    def follow(self, translation: Translation) -> None:
        """Queue the config's changed values as edits, except those that only a new run can take."""
        assert self._run is not None
        _check_sizes(self._run.state.spec, translation.spec)
        wanted = translation.experiment.settings
        current = {**self._run.state.experiment.settings, **self._run.edits.waiting}
        live = (key for key, each in wanted.declared.items() if each.effect is not Effect.NEW_RUN)
        self._run.edit({key: wanted[key] for key in live if wanted[key] != current[key]})

    def step(self, evaluate: Evaluate) -> GenerationRecord:
        assert self._run is not None
        self._source.evaluate = evaluate
        self.stepping = self._run.state.generation
        try:
            return self._run.step()
        finally:
            del self._source.evaluate  # it would keep the population, and so the file, open

    def save(self) -> None:
        if self._run is not None:
            self._run.save()

    def close(self, stop_reason: str) -> None:
        if self._run is not None:
            self._run.close(stop_reason)
            self._release()

    def abandon(self) -> None:
        """Close the run after an interruption, which may have come halfway through a step."""
        if self._run is not None:
            with suppress(SaveError):
                self._run.abandon()
            self._release()

    def _experiment(self, translation: Translation) -> Experiment:
        return replace(translation.experiment, seed=self.seed, founders=self._founders)

    def _start(self, translation: Translation) -> Run:
        experiment = self._experiment(translation)
        start = partial(Run.start, experiment, self._source)
        run = create_file(start, self._out, experiment.label)
        assert run.writer is not None
        self.file = RunFile(run.writer.path)
        inexact = [_INEXACT, *translation.notes] if translation.notes else []
        run.writer.add_meta(notes="\n".join(["From a neat-python script.", *inexact]))
        log_notice(f"neatlab saves this run as {self.file.path}")
        return run

    def _resume(self, translation: Translation) -> Run:
        assert self.file is not None
        _check_sizes(self.file.spec, translation.spec)
        return Run.resume(self.file, self._source)

    def _release(self) -> None:
        self._closer.detach()
        self._run = None


def _check_sizes(before: Spec, now: Spec) -> None:
    if (before.inputs, before.outputs) != (now.inputs, now.outputs):
        raise SettingsError(
            f"num_inputs and num_outputs cannot change: this population's networks have "
            f"{len(before.inputs)} and {len(before.outputs)}."
        )


def _close_forgotten(run: Run) -> None:
    try:
        run.close("generations")
    except SaveError as error:
        log_notice(str(error))

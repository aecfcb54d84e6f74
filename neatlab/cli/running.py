"""The commands that evolve one run: run, resume and fork."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from rich.table import Table
from typer import Exit, Option

from neatlab.cli import options as o
from neatlab.cli.console import (
    INTERRUPTED,
    command_line,
    interrupts_call,
    messages,
    progress_bar,
    results,
)
from neatlab.errors import Cancelled, NeatlabError, SaveError
from neatlab.evaluation.executors import Executor, executor_for
from neatlab.evaluation.scores import Estimate
from neatlab.evaluation.workers import all_cores
from neatlab.runs import rewind
from neatlab.runs.experiment import Experiment
from neatlab.runs.library import created
from neatlab.runs.run import Run
from neatlab.runs.run_file import RunFile
from neatlab.runs.study_report import figure
from neatlab.runs.summary import HarvestSummary, Summary
from neatlab.runs.warmup import COMPILING, is_warm

Crew = tuple[int | None, str | None]  # the number of workers, and a cluster's address
LOG_SECONDS = 10  # between progress lines, where there is no terminal to draw a bar on


def run(
    preset: o.Preset,
    seed: o.Seed = None,
    sets: o.Sets = None,
    founders: o.Founders = None,
    generations: o.Generations = None,
    max_steps: o.MaxSteps = None,
    max_seconds: o.MaxSeconds = None,
    keep_going: o.KeepGoing = False,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    imports: o.Imports = None,
    out: o.Out = None,
    as_json: o.Json = False,
) -> None:
    """Evolve a preset without a window."""
    o.load(imports)
    changes = o.changes_of(sets, generations, max_steps, max_seconds, keep_going)
    experiment = o.experiment_of(preset, changes, founders)
    if seed is not None:
        experiment = replace(experiment, seed=seed)

    def begin(executor: Executor) -> Run:
        return created(partial(Run.start, experiment, executor), out, experiment.label)

    _evolve(experiment, begin, (workers, cluster), as_json)


def resume(
    path: o.RunPath,
    sets: o.Sets = None,
    generations: o.Generations = None,
    max_steps: o.MaxSteps = None,
    max_seconds: o.MaxSeconds = None,
    keep_going: o.KeepGoing = False,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    imports: o.Imports = None,
    as_json: o.Json = False,
) -> None:
    """Go on with a run, exactly as if it had never stopped. Limits are totals for the run."""
    o.load(imports)
    changes = o.changes_of(sets, generations, max_steps, max_seconds, keep_going)
    file = RunFile(path)
    _check(file, file.experiment_at(), changes)
    _evolve(file.experiment, partial(_resumed, file, changes), (workers, cluster), as_json)


def fork(
    path: o.RunPath,
    at: Annotated[int, Option(metavar="GENERATION", help="The last generation to keep.")],
    sets: o.Sets = None,
    generations: o.Generations = None,
    max_steps: o.MaxSteps = None,
    max_seconds: o.MaxSeconds = None,
    keep_going: o.KeepGoing = False,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    imports: o.Imports = None,
    out: o.Out = None,
    as_json: o.Json = False,
) -> None:
    """Go on from a past generation in a new run. With no change, it repeats the original."""
    o.load(imports)
    changes = o.changes_of(sets, generations, max_steps, max_seconds, keep_going)
    file = RunFile(path)
    _check(file, file.experiment_at(at), changes)

    def begin(executor: Executor) -> Run:
        executor.describe(file.experiment.task)  # a task that cannot be had must leave no file
        forked = created(partial(rewind.fork, file, at), out, f"{file.meta()['name']} fork")
        return _resumed(forked, changes, executor)

    _evolve(file.experiment, begin, (workers, cluster), as_json)


def _check(file: RunFile, experiment: Experiment, changes: dict[str, Any]) -> None:
    """Refuse bad changes before any file is touched."""
    experiment.changed(experiment.live_changes(changes)).check_fit(file.spec)


def _resumed(file: RunFile, changes: dict[str, Any], executor: Executor) -> Run:
    run = Run.resume(file, executor)
    run.edit(changes)
    if run.stop_reason():
        messages.print("This run has ended. To go on, raise its limit or add --keep-going.")
    return run


def _evolve(
    experiment: Experiment, begin: Callable[[Executor], Run], crew: Crew, as_json: bool
) -> None:
    workers, cluster = crew
    executor = executor_for(experiment.task, workers or all_cores(), cluster)
    with closing(executor), interrupts_call(executor.cancel):
        run = begin(executor)
        assert run.recorder is not None
        messages.print(f"{experiment.label}, seed {run.state.seed}, in {run.recorder.path}")
        resume_note = f"Continue with: {command_line('resume', run.recorder.path)}"
        try:
            reason = _until_it_ends(run)
            run.close(reason)
        except NeatlabError as error:
            error.add_note(resume_note)
            if not isinstance(error, SaveError):
                run.close("failed")
            raise
    summary = run.summary(reason)
    if as_json:
        print(summary.model_dump_json())
    else:
        _report(summary, run.champion.test if run.champion else None, run.state.spec.unit)
    if reason == "stopped":
        messages.print(resume_note)
        raise Exit(INTERRUPTED)


def _until_it_ends(run: Run) -> str:
    with progress_bar() as bar:
        job, logged = (
            bar.add_task("Starting" if is_warm() else COMPILING, total=None),
            time.monotonic(),
        )
        try:
            while (reason := run.stop_reason()) is None:
                for event in run.step().events:
                    if event["kind"] == "skipped":
                        messages.print(f"An edit was skipped. {event['reason']}")
                if not bar.disable:
                    share = _share_done(run)
                    bar.update(job, description=_status(run), completed=share, total=share and 1)
                elif time.monotonic() - logged > LOG_SECONDS:
                    logged = time.monotonic()
                    messages.print(_status(run))
            bar.update(job, description="Testing the champion")
            run.test()
        except Cancelled:
            return "stopped"
    return reason


def _share_done(run: Run) -> float | None:
    spent = (
        (run.state.generation, run.limits.generations),
        (run.state.total("env_steps"), run.limits.max_steps),
        (run.state.total("seconds"), run.limits.max_seconds),
    )
    return max((used / limit for used, limit in spent if limit), default=None)


def _status(run: Run) -> str:
    generation = run.state.generation - 1
    score = run.history.value("champion_score", generation)
    return (
        f"generation {generation}, {run.state.total('env_steps'):,} steps, "
        f"validation {figure(score)} {run.state.spec.unit}"
    )


def _report(summary: Summary, test: Estimate | None, unit: str) -> None:
    if summary.harvest:
        _report_harvest(summary.harvest, unit)
    results.print(
        f"{summary.message} {summary.generations:,} generations, {summary.evaluations:,} "
        f"evaluations, {summary.env_steps:,} steps, {summary.seconds:,.1f} s.",
        soft_wrap=True,
    )
    if champion := summary.champion:
        score = f"validation score {figure(champion.validation_score)}"
        if test is not None:
            score = f"test score {test}"
        results.print(
            f"Champion of generation {champion.generation}: {score} {unit}; "
            f"hidden nodes {champion.hidden_nodes}, connections {champion.connections}.",
            soft_wrap=True,
        )


def _report_harvest(harvest: HarvestSummary, unit: str) -> None:
    table = Table("Kept", "Round", "Generation in round", f"Training {unit}", "Fitness", box=None)
    for kept in harvest.kept:
        figures = kept.index, kept.round, kept.round_generation, kept.score, kept.fitness
        table.add_row(*(f"{figure:g}" for figure in figures))
    if harvest.kept:
        results.print(table)
    if harvest.final_best_score is not None:
        results.print(
            f"Best of the final run, in training: {harvest.final_best_score:g} {unit}, "
            f"in its generation {harvest.final_best_generation}."
        )

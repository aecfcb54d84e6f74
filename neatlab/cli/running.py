"""This module holds the commands that evolve a single run: `run`, `resume` and `fork`."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from neatlab.cli import options as o
from neatlab.cli.console import INTERRUPTED, Json, interrupts_call, messages
from neatlab.cli.progress_bar import LogTimer, progress_bar
from neatlab.cli.run_summary import print_summary
from neatlab.core.errors import Cancelled, FileLost, NeatlabError, SaveError, TaskError
from neatlab.engine.experiment import Experiment
from neatlab.exchange.opening import changes_against, open_run
from neatlab.execution.compiling import announce_compiling
from neatlab.execution.executors import Executor
from neatlab.execution.stock import executor_for_command
from neatlab.gui.desktop import obstacle
from neatlab.runs.forking import create_fork
from neatlab.runs.progress import progress_line, share_done
from neatlab.runs.run import Run
from neatlab.storage.library import create_file
from neatlab.storage.run_file import RunFile
from neatlab.tasks.user.code import UserCode


def run(
    preset: o.Preset,
    algorithm: o.AlgorithmName = None,
    seed: o.Seed = None,
    sets: o.Sets = None,
    founders: o.Founders = None,
    against: o.Against = None,
    generations: o.Generations = None,
    max_steps: o.MaxSteps = None,
    max_seconds: o.MaxSeconds = None,
    keep_going: o.KeepGoing = False,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    imports: o.Imports = None,
    out: o.Out = None,
    window: o.OpenWindow = False,
    as_json: Json = False,
) -> None:
    """Evolve a preset without a window."""
    changes = o.changes_of(sets, generations, max_steps, max_seconds, keep_going)
    changes |= changes_against(against)
    experiment = o.experiment_of(preset, algorithm, changes, founders, o.load(imports, preset))
    if seed is not None:
        experiment = replace(experiment, seed=seed)

    def begin(executor: Executor) -> Run:
        start = partial(Run.start, experiment, executor, notify=messages.print)
        return create_file(start, out, experiment.label)

    _evolve(experiment, begin, workers, cluster, window, as_json)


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
    window: o.OpenWindow = False,
    as_json: Json = False,
) -> None:
    """Go on with a run, exactly as if it had never stopped. Limits are totals for the run."""
    changes = o.changes_of(sets, generations, max_steps, max_seconds, keep_going)
    file = open_run(path)
    experiment = file.experiment.with_code(o.load(imports))
    begin = partial(_resume, file, experiment.code, changes)
    _evolve(experiment, begin, workers, cluster, window, as_json)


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
    window: o.OpenWindow = False,
    as_json: Json = False,
) -> None:
    """Go on from a past generation in a new run. With no change, it repeats the original."""
    changes = o.changes_of(sets, generations, max_steps, max_seconds, keep_going)
    file = open_run(path)
    experiment = file.experiment.with_code(o.load(imports))

    def begin(executor: Executor) -> Run:
        forked = create_fork(file, at, changes, out, experiment.code, executor)
        return _resume(forked, experiment.code, {}, executor)

    _evolve(experiment, begin, workers, cluster, window, as_json)


def _resume(
    file: RunFile, code: UserCode | None, changes: dict[str, Any], executor: Executor
) -> Run:
    try:
        run = Run.resume(file, executor, code, changes, messages.print)
    except Cancelled:
        messages.print(_how_to_resume(file.path, code))
        raise
    except TaskError as error:
        error.add_note(_how_to_resume(file.path, code))
        raise
    if (reason := run.stop_reason()) in ("solved", "finished"):
        messages.print("This run has ended. To go on, add --keep-going.")
    elif reason not in (None, "endless"):
        messages.print(f"This run is at its limit. To go on, raise --{reason.replace('_', '-')}.")
    return run


def _how_to_resume(path: Path, code: UserCode | None) -> str:
    return f"Continue with: {o.command_line('resume', path, code=code)}"


def _evolve(
    experiment: Experiment,
    begin: Callable[[Executor], Run],
    workers: int | None,
    cluster: str | None,
    window: bool,
    as_json: bool,
) -> None:
    if window and (reason := obstacle()):
        raise NeatlabError(reason)
    announce_compiling(messages.print)
    executor = executor_for_command(experiment.task, workers, cluster)
    with closing(executor), interrupts_call(executor.cancel):
        run = begin(executor)
        assert run.writer is not None
        messages.print(f"{experiment.label}, seed {run.state.seed}, in {run.writer.path}")
        if window:
            from neatlab.api.window import follow, remember_code  # the API is slow to import

            remember_code(run.writer.path, experiment.task)
            follow(run.writer.path)
        resume_note = _how_to_resume(run.writer.path, experiment.code)
        try:
            reason = _evolve_with_progress(run)
            run.close(reason)
        except NeatlabError as error:
            if not isinstance(error, FileLost):
                error.add_note(resume_note)
            if not isinstance(error, SaveError):
                run.close("failed")
            raise
    summary = run.summary(reason)
    if as_json:
        print(summary.model_dump_json())
        if reason == "endless":
            messages.print(summary.message)
    else:
        print_summary(summary, run)
    if reason == "stopped":
        messages.print(resume_note)
        raise Exit(INTERRUPTED)


def _evolve_with_progress(run: Run) -> str:
    with progress_bar() as bar:
        job = bar.add_task("Starting", total=None)
        timer = LogTimer()
        try:
            for _ in run.evolve():
                if not bar.disable:
                    share = share_done(run)
                    status = "Testing the champion" if run.stop_reason() else progress_line(run)
                    bar.update(job, description=status, completed=share, total=share and 1)
                elif timer.is_due():
                    messages.print(progress_line(run))
        except Cancelled:
            return "stopped"
    return run.stop_reason() or "stopped"

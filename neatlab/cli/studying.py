"""This module holds `neatlab study`, which compares experiments over many seeds."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from rich.table import Column, Table
from rich.text import Text
from typer import Argument, Exit, Option

from neatlab.cli import options as o
from neatlab.cli.console import INTERRUPTED, Json, interrupts_call, messages, results
from neatlab.cli.progress_bar import LogTimer, progress_bar
from neatlab.core.errors import Cancelled, SettingsError, TaskError
from neatlab.exchange.figures import counted
from neatlab.execution.compiling import announce_compiling
from neatlab.execution.workers import all_cores
from neatlab.storage.study_file import SUFFIX, StudyFile
from neatlab.studies.arms import short_name, varied_values
from neatlab.studies.plan import DEFAULT_TRIALS, SAVED_TAKES_NO_PLAN, StudyPlan, study_path
from neatlab.studies.progress import StudyProgress
from neatlab.studies.report import failure_lines, report_of, tables_of
from neatlab.studies.trials import StudyRunner


def study(
    presets: Annotated[
        list[str], Argument(metavar="PRESET...", help=f"Or one {SUFFIX} file, to continue it.")
    ],
    trials: Annotated[
        int | None, Option(min=1, metavar="N", help=f"Seeds per arm. Default: {DEFAULT_TRIALS}.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=A,B,C", help="An arm for each value of a setting, or of algorithm."),
    ] = None,
    algorithm: o.AlgorithmName = None,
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
    as_json: Json = False,
) -> None:
    """Run many seeds of presets or values, counting up from --seed, and compare them."""
    changes = o.changes_of(sets, generations, max_steps, max_seconds, keep_going)
    is_saved = presets[0].lower().endswith(SUFFIX)
    given = presets[1:], trials, vary, algorithm, seed is not None, founders, changes, out
    if is_saved and any(given):
        raise SettingsError(SAVED_TAKES_NO_PLAN)
    announce_compiling(messages.print)
    code = o.load(imports, *presets)
    runner = StudyRunner(workers or all_cores(), threading.Event(), cluster, code, messages.print)
    with interrupts_call(runner.stop.set):
        if is_saved:
            planned = runner.reopen(Path(presets[0]))
        else:
            named = [
                (short_name(each), o.experiment_of(each, None, {}, founders, code))
                for each in presets
            ]
            plan = StudyPlan(
                named, changes, _variations(vary or []), trials or DEFAULT_TRIALS, seed, algorithm
            )
            planned = runner.create(plan.arms(messages.print), study_path(out), named[0][0])
        _play(planned, runner)
    _report(planned, as_json)
    if planned.ended < planned.planned:
        messages.print(f"Continue with: {o.command_line('study', planned.path, code=code)}")
        raise Exit(INTERRUPTED)
    if planned.failures:
        raise TaskError(
            f"{len(planned.failures)} of {planned.planned} trials failed. The first one's error:"
            f"\n\n{min(planned.failures).message}"
        )


def _variations(texts: list[str]) -> dict[str, list[Any]]:
    variations: dict[str, list[Any]] = {}
    for key, values in (o.assignment(text, "--vary") for text in texts):
        variations.setdefault(key, []).extend(varied_values(values))
    return variations


def _play(study: StudyFile, runner: StudyRunner) -> None:
    first_seed = study.arms[0].experiment.seed
    messages.print(f"{counted(study.planned, 'trial')} from seed {first_seed}, in {study.path}")
    with progress_bar() as bar, suppress(Cancelled):
        job = bar.add_task("Starting", total=1)
        timer = LogTimer()

        def show() -> None:
            bar.update(job, completed=progress.share(), description=progress.line())
            if bar.disable and timer.is_due():
                messages.print(progress.line())

        progress = StudyProgress(study, show)
        runner.finish(study, progress)


def _report(study: StudyFile, as_json: bool) -> None:
    report = report_of(study)
    for line in failure_lines(report):
        messages.print(line)
    if as_json:
        print(report.model_dump_json())
        return
    for caption, header, rows in tables_of(report):
        columns = (Column(Text(name), overflow="fold") for name in header)
        table = Table(*columns, title=caption, title_justify="left", box=None)
        for row in rows:
            table.add_row(*map(Text, row))
        results.print(table, "")

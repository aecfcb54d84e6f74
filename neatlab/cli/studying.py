"""The study command."""

import threading
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

from rich.table import Column, Table
from rich.text import Text
from typer import Argument, Exit, Option

from neatlab.cli import options as o
from neatlab.cli.console import (
    INTERRUPTED,
    command_line,
    interrupts_call,
    messages,
    progress_bar,
    results,
)
from neatlab.errors import Cancelled, SettingsError
from neatlab.evaluation.executors import workers_at
from neatlab.evaluation.workers import all_cores
from neatlab.runs.library import created
from neatlab.runs.study import SUFFIX, Study, arms_of, varied_values
from neatlab.runs.study_report import StudyReport, report_of, tables_of
from neatlab.streams import fresh_seed

DEFAULT_TRIALS = 10


def study(
    presets: Annotated[
        list[str], Argument(metavar="PRESET...", help=f"Or one {SUFFIX} file, to continue it.")
    ],
    trials: Annotated[
        int | None, Option(min=1, metavar="N", help=f"Seeds per arm. Default: {DEFAULT_TRIALS}.")
    ] = None,
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=A,B,C", help="An arm for each value; repeatable.")
    ] = None,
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
    """Run many seeds of presets or values, counting up from --seed, and compare them."""
    o.load(imports)
    changes = o.changes_of(sets, generations, max_steps, max_seconds, keep_going)
    if presets[0].lower().endswith(SUFFIX):
        if any((presets[1:], trials, vary, seed is not None, founders, changes, out)):
            raise SettingsError(
                "A saved study goes on as planned: it takes no presets, seed or settings."
            )
        planned = Study(Path(presets[0]))
    else:
        experiments = [
            (Path(each).stem, o.experiment_of(each, changes, founders)) for each in presets
        ]
        first_seed = next(
            (s for s in (seed, experiments[0][1].seed) if s is not None), fresh_seed()
        )
        arms = arms_of(experiments, _variations(vary or []), trials or DEFAULT_TRIALS, first_seed)
        if out and out.suffix.lower() != SUFFIX:
            out = out.with_name(out.name + SUFFIX)
        planned = created(lambda path: Study.create(path, arms), out, experiments[0][0], SUFFIX)
    is_complete = _complete(planned, workers or all_cores(), cluster)
    if as_json:
        print(report_of(planned).model_dump_json())
    else:
        _show(report_of(planned))
    if not is_complete:
        messages.print(f"Continue with: {command_line('study', planned.path)}")
        raise Exit(INTERRUPTED)


def _variations(texts: list[str]) -> dict[str, list[Any]]:
    variations: dict[str, list[Any]] = {}
    for key, values in (o.assignment(text, "--vary") for text in texts):
        variations.setdefault(key, []).extend(varied_values(values))
    return variations


def _complete(study: Study, cores: int, cluster: str | None) -> bool:
    stop, first_seed = threading.Event(), study.arms[0].experiment.seed
    messages.print(f"{study.planned:,} trials from seed {first_seed}, in {study.path}")
    workers = workers_at(cluster, min(cores, study.planned), stop)
    with closing(workers), interrupts_call(stop.set), progress_bar() as bar:
        job = bar.add_task("Starting", total=study.planned, completed=len(study.trials))
        try:
            for _ in study.run(workers):
                bar.update(job, advance=1, description=f"{len(study.trials)} of {study.planned}")
        except Cancelled:
            return False
    return True


def _show(report: StudyReport) -> None:
    for caption, header, rows in tables_of(report):
        columns = (Column(Text(name), overflow="fold") for name in header)
        table = Table(*columns, title=caption, title_justify="left", box=None)
        for row in rows:
            table.add_row(*map(Text, row))
        results.print(table, "")

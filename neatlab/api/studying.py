"""`neatlab.study` runs a study from a script."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from neatlab.api.evolution import worker_count
from neatlab.api.notebook import LiveOutput, progress_html
from neatlab.api.saved_study import SavedStudy
from neatlab.api.script_code import ScriptCode
from neatlab.api.window import remember_code
from neatlab.core.errors import SettingsError
from neatlab.engine.experiment import Experiment
from neatlab.execution.compiling import announce_compiling
from neatlab.runs.run import log_notice
from neatlab.storage.preset_document import parsed_seed
from neatlab.storage.study_file import SUFFIX, Arm, StudyFile
from neatlab.studies.arms import short_name
from neatlab.studies.plan import DEFAULT_TRIALS, SAVED_TAKES_NO_PLAN, StudyPlan, study_path
from neatlab.studies.progress import StudyProgress
from neatlab.studies.report import failure_lines, report_of
from neatlab.studies.trials import StudyRunner
from neatlab.tasks.user.code import UserCode


def study(
    what: Any,
    settings: Mapping[str, Any] | None = None,
    *,
    vary: Mapping[str, Iterable[Any]] | None = None,
    trials: int | None = None,
    algorithm: str | None = None,
    seed: int | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    imports: Any = (),
) -> SavedStudy:
    """Run many seeds of an experiment, and return the results.

    `what` is anything that `evolve` takes, or a list of those. Each combination of the values in
    `vary` is an arm of the comparison. If `what` is a study's file, its remaining trials are run.
    """
    script = ScriptCode(imports)
    runner = StudyRunner(worker_count(workers), threading.Event(), cluster)
    if isinstance(what, str | os.PathLike) and Path(what).suffix.lower() == SUFFIX:
        if any((settings, vary, trials, algorithm, seed is not None, out)):
            raise SettingsError(SAVED_TAKES_NO_PLAN)
        runner = runner._replace(code=_code_for(script, StudyFile(Path(what)).arms))
        return _play(runner.reopen(Path(what)), runner)
    presets = [
        _named(script, each) for each in (what if isinstance(what, list | tuple) else [what])
    ]
    plan = StudyPlan(
        presets,
        settings or {},
        {key: _listed(key, values) for key, values in (vary or {}).items()},
        DEFAULT_TRIALS if trials is None else trials,
        None if seed is None else parsed_seed(seed),
        algorithm,
    )
    arms = plan.arms(log_notice)
    runner = runner._replace(code=_code_for(script, arms))
    return _play(runner.create(arms, study_path(out), presets[0][0]), runner)


def _play(file: StudyFile, runner: StudyRunner) -> SavedStudy:
    remember_code(file.path, file.arms[0].experiment.with_code(runner.code).task)
    announce_compiling(log_notice)
    output = LiveOutput(lambda: progress_html(file.path.name, progress.share(), progress.line()))
    progress = StudyProgress(file, output.redraw_if_due)
    output.redraw()
    try:
        runner.finish(file, progress)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"Continue with: neatlab.study({str(file.path)!r})")
        raise
    finally:
        output.redraw()
    for line in failure_lines(report_of(file)) if file.failures else ():
        log_notice(line)
    return SavedStudy(file)


def _named(script: ScriptCode, what: Any) -> tuple[str, Experiment]:
    experiment = script.experiment(what)
    name = short_name(what) if isinstance(what, str | os.PathLike) else experiment.label
    return name, experiment


def _listed(key: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise SettingsError(f"vary: expected a list of values for {key}, but got {values!r}.")
    return list(values)


def _code_for(script: ScriptCode, arms: Sequence[Arm]) -> UserCode | None:
    """Return the user's code for all arms. A study's workers can load only one set of code."""
    by_task = {arm.experiment.task.title: arm.experiment for arm in arms}
    codes = {script.code_for(experiment) for experiment in by_task.values()} - {None}
    if len(codes) > 1:
        raise SettingsError(
            "A study takes one task that the script itself defines. To compare several, put them "
            "in a file, and name that in `imports`."
        )
    return next(iter(codes), None)

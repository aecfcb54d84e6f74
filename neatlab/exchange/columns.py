"""These functions turn runs and studies into named columns of equal length, for CSV and pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neatlab.engine.evaluation.objectives import SIZE
from neatlab.engine.history.front import Front
from neatlab.engine.history.history import History
from neatlab.settings.declaration import spell
from neatlab.storage.study_file import CURVES, Arm, FailedTrial, StudyFile, Trial
from neatlab.studies.arms import ALGORITHM, varied_keys
from neatlab.studies.report import METRICS, Interval, Spread, report_of

Columns = dict[str, np.ndarray]


def history_columns(history: History, is_validated: bool = True) -> Columns:
    """Return a row for each generation. `champion_score` holds the validation score, if any."""
    renamed = {} if is_validated else {"champion_score": "champion_training_score"}
    changes: list[list[str]] = [[] for _ in range(len(history))]
    for generation, event in history.task_changes:
        changes[generation].append(f"task changed: {event.change}")
    for generation, edit in history.edits:
        changes[generation].append(f"{edit.key} = {spell(edit.new)}")
    return {
        "generation": np.arange(len(history)),
        **{renamed.get(name, name): history.series(name) for name in history.names},
        "edits": _texts(["; ".join(made) for made in changes]),
    }


def species_columns(history: History) -> Columns:
    """Return a row for each species in each generation, with the species' best member."""
    rows = history.featured[history.featured["size"] > 0]
    fields = {name: name for name in ("generation", "species", "size", "stale")}
    fields |= {f"best_{name}": name for name in ("genome", "fitness", "score")}
    return {name: rows[field].copy() for name, field in fields.items()}


def front_columns(front: Front) -> Columns:
    """Return a row for each genome on a front, with each objective's mean and standard error."""
    points = front.points
    own = {
        "episodes": np.array([point.estimates[0].episodes for point in points], int),
        "tested": np.array([point.is_tested for point in points], bool),
        "solved": np.array([point.is_solved for point in points], bool),
        "genome": np.array([point.genome for point in points], int),
        "generation": np.array([point.generation for point in points], int),
    }
    columns: Columns = {}
    for place, name in enumerate(front.names):
        while {name, f"{name}_error"} & {*own, *columns}:
            name = f"objective {name}"
        columns[name] = front.means[:, place]
        if front.objectives[place] != SIZE:
            columns[f"{name}_error"] = np.array([point.estimates[place].error for point in points])
    return columns | own


def curve_columns(trial: Trial) -> Columns:
    """Return a trial's learning curves, with a row for each generation."""
    curves = {name: trial.curve(name).copy() for name in CURVES}
    return {"generation": np.arange(trial.curves.shape[1]), **curves}


def study_trial_columns(study: StudyFile) -> Columns:
    """Return a row for each ended trial. A failed trial has an `error` in place of figures."""
    ended: list[Trial | FailedTrial] = [*study.trials, *study.failures]
    ended.sort(key=lambda each: (each.arm, each.number))
    summaries = [each.summary if isinstance(each, Trial) else None for each in ended]
    columns = _labels(study, [(each.arm, each.number) for each in ended])
    columns["solved"] = np.array([bool(each and each.solved) for each in summaries], bool)
    columns["stop_reason"] = _texts([each.stop_reason if each else "failed" for each in summaries])
    champions = [each.champion if each else None for each in summaries]
    for name in ("score", "score_error", "validation_score"):
        columns[name] = np.array([getattr(each, name, None) for each in champions], float)
    for name, metric in METRICS.items():
        columns[name] = np.array([metric.of(each) if each else None for each in summaries], float)
    columns["error"] = _texts(["" if isinstance(each, Trial) else each.message for each in ended])
    return columns


def study_curve_columns(study: StudyFile) -> Columns:
    """Return a row for each generation of each trial."""
    trials = sorted(study.trials, key=lambda trial: (trial.arm, trial.number))
    labels = _labels(study, [(trial.arm, trial.number) for trial in trials])
    lengths = np.array([trial.curves.shape[1] for trial in trials], int)
    curves = [curve_columns(trial) for trial in trials]
    columns = {name: values.repeat(lengths) for name, values in labels.items()}
    for name in ("generation", *CURVES):
        columns[name] = np.concatenate([each[name] for each in curves] or [np.zeros(0)])
    return columns


def study_statistics_columns(study: StudyFile) -> Columns:
    """Return a row per arm, with its statistics, its differences from the first, and its settings.

    A setting that has no effect on an arm is left empty.
    """
    reports = report_of(study).arms
    columns = _of_arms(study.arms)
    columns["trials"] = np.array([len(arm.trials) for arm in reports])
    columns["failed"] = np.array([len(arm.failures) for arm in reports])
    columns["solved"] = np.array([arm.solved for arm in reports])

    def add(name: str, kind: type[Interval | Spread], of_arms: Sequence[object]) -> None:
        for field in kind.model_fields:
            values = [getattr(each, field, None) for each in of_arms]
            columns[f"{name}_{field}".removesuffix("_value")] = np.array(values, float)

    add("success_rate", Interval, [arm.success_rate for arm in reports])
    for name in METRICS:
        add(name, Spread, [arm.statistics.get(name) for arm in reports])
    for name in ("success_rate", *METRICS):
        add(f"{name}_difference", Interval, [arm.difference.get(name) for arm in reports])
    settings = [_settings_in_effect(arm) for arm in study.arms]
    for key in dict.fromkeys(key for each in settings for key in each):
        values = [each.get(key, "") for each in settings]
        cells = [each if isinstance(each, str | int | float) else spell(each) for each in values]
        columns.setdefault(key, np.array(cells, object))
    return columns


def _settings_in_effect(arm: Arm) -> dict[str, Any]:
    experiment = arm.experiment
    unused = experiment.unused
    own = {key: value for key, value in dict(experiment.settings).items() if key not in unused}
    first = {"task": experiment.task.title, ALGORITHM: experiment.algorithm_name}
    return first | {"first_seed": arm.seed_of(0)} | own


def _of_arms(arms: Sequence[Arm]) -> Columns:
    """Return a row per arm, with its name and the values that the study varies."""
    columns = {"arm": _texts([arm.name for arm in arms])}
    for key in varied_keys(arms):
        if key == ALGORITHM:
            columns[key] = _texts([arm.experiment.algorithm_name for arm in arms])
        else:
            columns[key] = _setting_column([arm.experiment.settings[key] for arm in arms])
    return columns


def _setting_column(values: list[Any]) -> np.ndarray:
    if all(isinstance(value, int | float) for value in values):
        return np.array(values)
    return _texts([value if isinstance(value, str) else spell(value) for value in values])


def _labels(study: StudyFile, trials: Sequence[tuple[int, int]]) -> Columns:
    """Return the arm's name, the varied values and the seed of each (arm, trial number) pair."""
    arms = study.arms
    places = np.array([arm for arm, _ in trials], int)
    seeds = np.array([arms[arm].seed_of(number) for arm, number in trials], np.int64)
    return {name: values[places] for name, values in _of_arms(arms).items()} | {"seed": seeds}


def _texts(texts: list[str]) -> np.ndarray:
    """Return strings as an object array, since a string array pads every cell to the longest."""
    return np.array(texts, object)

"""Runs and studies as named columns of equal length, for CSV files and for pandas."""

from collections.abc import Sequence

import numpy as np

from neatlab.engine.history.history import History
from neatlab.settings.declaration import spell
from neatlab.storage.study_file import CURVES, FailedTrial, StudyFile, Trial
from neatlab.studies.arms import ALGORITHM, varied_keys
from neatlab.studies.report import METRICS

Columns = dict[str, np.ndarray]


def history_columns(history: History, is_validated: bool = True) -> Columns:
    """One row per generation. `champion_score` is the validation score, where there is one."""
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
    """One row per species and generation, with its best member."""
    rows = history.featured[history.featured["size"] > 0]
    fields = {name: name for name in ("generation", "species", "size", "stale")}
    fields |= {f"best_{name}": name for name in ("genome", "fitness", "score")}
    return {name: rows[field].copy() for name, field in fields.items()}


def curve_columns(trial: Trial) -> Columns:
    """One row per generation."""
    curves = {name: trial.curve(name).copy() for name in CURVES}
    return {"generation": np.arange(trial.curves.shape[1]), **curves}


def study_trial_columns(study: StudyFile) -> Columns:
    """One row per trial that has ended. One that failed has an `error`, and no figures."""
    ended: list[Trial | FailedTrial] = [*study.trials, *study.failures]
    ended.sort(key=lambda each: (each.arm, each.number))
    summaries = [each.summary if isinstance(each, Trial) else None for each in ended]
    columns = _identities(study, [(each.arm, each.number) for each in ended])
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
    """One row per trial and generation."""
    trials = sorted(study.trials, key=lambda trial: (trial.arm, trial.number))
    identities = _identities(study, [(trial.arm, trial.number) for trial in trials])
    lengths = np.array([trial.curves.shape[1] for trial in trials], int)
    curves = [curve_columns(trial) for trial in trials]
    columns = {name: values.repeat(lengths) for name, values in identities.items()}
    for name in ("generation", *CURVES):
        columns[name] = np.concatenate([each[name] for each in curves] or [np.zeros(0)])
    return columns


def _identities(study: StudyFile, trials: Sequence[tuple[int, int]]) -> Columns:
    """For trials given by arm and number: the arm's name, its varied values, and the seed."""
    arms = study.arms
    of_arms = {"arm": _texts([arm.name for arm in arms])}
    for key in varied_keys(arms):
        if key == ALGORITHM:
            of_arms[key] = _texts([arm.experiment.algorithm_name for arm in arms])
            continue
        values = [arm.experiment.settings[key] for arm in arms]
        is_numeric = all(isinstance(value, int | float) for value in values)
        words = [value if isinstance(value, str) else spell(value) for value in values]
        of_arms[key] = np.array(values) if is_numeric else _texts(words)
    places = np.array([arm for arm, _ in trials], int)
    seeds = np.array([arms[arm].seed_of(number) for arm, number in trials], np.int64)
    return {name: values[places] for name, values in of_arms.items()} | {"seed": seeds}


def _texts(texts: list[str]) -> np.ndarray:
    """As objects, since one long text would make every cell as wide."""
    return np.array(texts, object)

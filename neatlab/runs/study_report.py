"""A study's statistics: each arm's spread, and how it differs from the first arm."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from neatlab.evaluation.scores import Scored
from neatlab.runs.study import Study
from neatlab.runs.summary import Summary

CONFIDENCE = 0.95


class Measure(NamedTuple):
    label: str
    of: Callable[[Summary], float | None]


MEASURES = {
    "score": Measure("Test score", lambda trial: trial.champion.score if trial.champion else None),
    "best_fitness": Measure("Best fitness", lambda trial: trial.best_fitness),
    "generations": Measure("Generations", lambda trial: trial.generations),
    "evaluations": Measure("Evaluations", lambda trial: trial.evaluations),
    "evaluations_to_solve": Measure(
        "Evaluations, if solved", lambda trial: trial.evaluations if trial.solved else None
    ),
    "env_steps": Measure("Steps", lambda trial: trial.env_steps),
    "seconds": Measure("Seconds", lambda trial: trial.seconds),
    "hidden_nodes": Measure(
        "Hidden nodes", lambda t: t.champion.hidden_nodes if t.champion else None
    ),
    "connections": Measure("Connections", lambda t: t.champion.connections if t.champion else None),
}


class Spread(Scored):
    mean: float
    sd: float | None
    median: float
    lowest: float
    highest: float

    def __str__(self) -> str:
        return figure(self.mean) + ("" if self.sd is None else f" ± {figure(self.sd)}")


class Interval(Scored):
    """An estimate with its 95% confidence interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{figure(self.value)} ({figure(self.low)} to {figure(self.high)})"


class ArmReport(Scored):
    name: str
    trials: list[Summary]
    solved: int
    success_rate: Interval | None
    statistics: dict[str, Spread]
    difference: dict[str, Interval]  # this arm less the first


class StudyReport(Scored):
    study: str
    arms: list[ArmReport]


def report_of(study: Study) -> StudyReport:
    arms = [[trial.summary for trial in study.trials_of(place)] for place in range(len(study.arms))]
    reports = [
        ArmReport(
            name=arm.name,
            trials=trials,
            solved=sum(trial.solved for trial in trials),
            success_rate=success_rate(trials) if trials else None,
            statistics={name: _spread(values) for name, values in _samples(trials).items()},
            difference={} if trials is arms[0] else _differences(trials, arms[0]),
        )
        for arm, trials in zip(study.arms, arms, strict=True)
    ]
    return StudyReport(study=str(study.path), arms=reports)


def figure(value: float) -> str:
    """Three significant digits or more, and never an exponent."""
    return f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f}"


def success_rate(trials: Sequence[Summary]) -> Interval:
    """With Wilson's interval."""
    from scipy import stats  # slow to import

    solved = sum(trial.solved for trial in trials)
    low, high = stats.binomtest(solved, len(trials)).proportion_ci(CONFIDENCE, "wilson")
    return Interval(value=solved / len(trials), low=low, high=high)


def rate_difference(ours: Interval, theirs: Interval) -> Interval:
    """Newcombe's interval, from the two Wilson intervals."""
    value = ours.value - theirs.value
    return Interval(
        value=value,
        low=value - math.hypot(ours.value - ours.low, theirs.high - theirs.value),
        high=value + math.hypot(ours.high - ours.value, theirs.value - theirs.low),
    )


def mean_difference(ours: np.ndarray, theirs: np.ndarray) -> Interval:
    """Welch's interval, which allows the arms different spreads."""
    from scipy import stats

    value = ours.mean() - theirs.mean()
    sizes = np.array([len(ours), len(theirs)])
    variances = np.array([ours.var(ddof=1), theirs.var(ddof=1)]) / sizes
    reach = 0.0
    if variances.any():
        freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
        reach = stats.t.ppf((1 + CONFIDENCE) / 2, freedom) * math.sqrt(variances.sum())
    return Interval(value=value, low=value - reach, high=value + reach)


def _samples(trials: Sequence[Summary]) -> dict[str, np.ndarray]:
    found = {name: np.array([m.of(t) for t in trials], float) for name, m in MEASURES.items()}
    return {name: v[np.isfinite(v)] for name, v in found.items() if np.isfinite(v).any()}


def _spread(values: np.ndarray) -> Spread:
    return Spread(
        mean=values.mean(),
        sd=values.std(ddof=1) if len(values) > 1 else None,
        median=float(np.median(values)),
        lowest=values.min(),
        highest=values.max(),
    )


def _differences(trials: Sequence[Summary], first: Sequence[Summary]) -> dict[str, Interval]:
    ours, theirs = _samples(trials), _samples(first)
    differences = {
        name: mean_difference(ours[name], theirs[name])
        for name in ours
        if min(len(ours[name]), len(theirs.get(name, ()))) > 1
    }
    if trials and first:
        differences["success_rate"] = rate_difference(success_rate(trials), success_rate(first))
    return differences


class Table(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]


def tables_of(report: StudyReport) -> list[Table]:
    """The report in words, for the command line and the window alike."""
    arms, rest = report.arms, report.arms[1:]
    has_solved = any(arm.solved for arm in arms)
    rows = [["Trials", *(str(len(arm.trials)) for arm in arms)]]
    if has_solved:
        rows.append(["Solved", *(str(arm.solved) for arm in arms)])
    for name, measure in MEASURES.items():
        spreads = [arm.statistics.get(name) for arm in arms]
        if any(spreads):
            cells = [f"{s} [{figure(s.median)}]" if s else "" for s in spreads]
            rows.append([measure.label, *cells])
    tables = [Table("Mean ± sd [median]", ["", *(arm.name for arm in arms)], rows)]
    labels = {"success_rate": "Success rate"} if has_solved else {}
    labels |= {name: measure.label for name, measure in MEASURES.items()}
    rows = [
        [label, *(str(arm.difference.get(name, "")) for arm in rest)]
        for name, label in labels.items()
        if any(name in arm.difference for arm in rest)
    ]
    if rows:
        caption = "Difference from the first (95% interval)"
        tables.append(Table(caption, ["", *(arm.name for arm in rest)], rows))
    return tables

"""A study's report gives each arm's statistics, and each arm's difference from the first arm."""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from neatlab.core.documents import Scored
from neatlab.engine.evaluation.scores import figure
from neatlab.engine.history.summary import Summary
from neatlab.storage.study_file import StudyFile

UPPER_QUANTILE = 0.975  # of a 95% interval


class Metric(NamedTuple):
    label: str
    of: Callable[[Summary], float | None]


METRICS = {
    "score": Metric("Test score", lambda trial: trial.champion.score if trial.champion else None),
    "best_fitness": Metric("Best fitness", lambda trial: trial.best_fitness),
    "generations": Metric("Generations", lambda trial: trial.generations),
    "evaluations": Metric("Evaluations", lambda trial: trial.evaluations),
    "evaluations_to_solve": Metric(
        "Evaluations, if solved", lambda trial: trial.evaluations if trial.solved else None
    ),
    "env_steps": Metric("Steps", lambda trial: trial.env_steps),
    "seconds": Metric("Seconds", lambda trial: trial.seconds),
    "hidden_nodes": Metric(
        "Hidden nodes", lambda t: t.champion.hidden_nodes if t.champion else None
    ),
    "connections": Metric("Connections", lambda t: t.champion.connections if t.champion else None),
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
    """An interval is an estimate with the bounds of its 95% confidence interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{figure(self.value)} ({figure(self.low)} to {figure(self.high)})"


class Failure(Scored):
    seed: int
    error: str


class ArmReport(Scored):
    """This holds one arm's results. A failed trial counts as unsolved, and in no other figure."""

    name: str
    trials: list[Summary]
    failures: list[Failure]
    solved: int
    success_rate: Interval | None
    statistics: dict[str, Spread]
    difference: dict[str, Interval]  # this arm minus the first


class StudyReport(Scored):
    study: str
    arms: list[ArmReport]


def report_of(study: StudyFile) -> StudyReport:
    reports: list[ArmReport] = []
    for place, arm in enumerate(study.arms):
        trials = [trial.summary for trial in study.trials_of(place)]
        failures = [
            Failure(seed=arm.seed_of(failure.number), error=failure.message)
            for failure in study.failures_of(place)
        ]
        solved = sum(trial.solved for trial in trials)
        ended = len(trials) + len(failures)
        report = ArmReport(
            name=arm.name,
            trials=trials,
            failures=failures,
            solved=solved,
            success_rate=success_rate(solved, ended) if ended else None,
            statistics={name: _spread(values) for name, values in _samples(trials).items()},
            difference={},
        )
        if reports:
            report = report.with_changes(difference=_differences(report, reports[0]))
        reports.append(report)
    return StudyReport(study=str(study.path), arms=reports)


def success_rate(solved: int, trials: int) -> Interval:
    """Return the share of trials that were solved, with Wilson's confidence interval."""
    z = NormalDist().inv_cdf(UPPER_QUANTILE)  # SciPy's statistics take half a second to import
    middle = (solved + z**2 / 2) / (trials + z**2)
    reach = z * math.sqrt(solved * (trials - solved) / trials + z**2 / 4) / (trials + z**2)
    low = middle - reach if solved else 0.0
    high = middle + reach if solved < trials else 1.0
    return Interval(value=solved / trials, low=low, high=high)


def rate_difference(ours: Interval, theirs: Interval) -> Interval:
    """Return the difference of two success rates, with Newcombe's confidence interval."""
    value = ours.value - theirs.value
    return Interval(
        value=value,
        low=value - math.hypot(ours.value - ours.low, theirs.high - theirs.value),
        high=value + math.hypot(ours.high - ours.value, theirs.value - theirs.low),
    )


def mean_difference(ours: np.ndarray, theirs: np.ndarray) -> Interval:
    """Return the difference of two means, with Welch's interval, which allows unequal variances."""
    from scipy.special import stdtrit  # the quantiles of Student's t; slow to import

    value = ours.mean() - theirs.mean()
    if not np.ptp(ours) and not np.ptp(theirs):
        return Interval(value=value, low=value, high=value)
    counts = np.array([len(ours), len(theirs)])
    variances = np.array([ours.var(ddof=1), theirs.var(ddof=1)]) / counts  # of the two means
    freedom = 1 / ((variances / variances.sum()) ** 2 / (counts - 1)).sum()
    reach = stdtrit(freedom, UPPER_QUANTILE) * math.sqrt(variances.sum())
    return Interval(value=value, low=value - reach, high=value + reach)


def _samples(trials: Sequence[Summary]) -> dict[str, np.ndarray]:
    found = {name: np.array([m.of(t) for t in trials], float) for name, m in METRICS.items()}
    return {name: v[np.isfinite(v)] for name, v in found.items() if np.isfinite(v).any()}


def _spread(values: np.ndarray) -> Spread:
    return Spread(
        mean=values.mean(),
        sd=values.std(ddof=1) if len(values) > 1 else None,
        median=float(np.median(values)),
        lowest=values.min(),
        highest=values.max(),
    )


def _differences(arm: ArmReport, first: ArmReport) -> dict[str, Interval]:
    ours, theirs = _samples(arm.trials), _samples(first.trials)
    differences = {
        name: mean_difference(ours[name], theirs[name])
        for name in ours
        if min(len(ours[name]), len(theirs.get(name, ()))) > 1
    }
    if arm.success_rate and first.success_rate:
        differences["success_rate"] = rate_difference(arm.success_rate, first.success_rate)
    return differences


class ReportTable(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]


def failure_lines(report: StudyReport) -> list[str]:
    """Return a line for each failed trial, with its arm, its seed and the end of its error."""
    return [
        f"{arm.name}, seed {failure.seed}, failed: {failure.error.strip().splitlines()[-1]}"
        for arm in report.arms
        for failure in arm.failures
    ]


def tables_of(report: StudyReport) -> list[ReportTable]:
    """Format the report as tables of text, for the command line, notebooks and the window."""
    arms, rest = report.arms, report.arms[1:]
    has_solved = any(arm.solved for arm in arms)
    rows = [["Trials", *(str(len(arm.trials)) for arm in arms)]]
    if any(arm.failures for arm in arms):
        rows.append(["Failed", *(str(len(arm.failures)) for arm in arms)])
    if has_solved:
        rows.append(["Solved", *(str(arm.solved) for arm in arms)])
    for name, metric in METRICS.items():
        spreads = [arm.statistics.get(name) for arm in arms]
        if any(spreads):
            cells = [f"{s} [{figure(s.median)}]" if s else "" for s in spreads]
            rows.append([metric.label, *cells])
    opponents = [getattr(arm.trials[0], "against", "") if arm.trials else "" for arm in arms]
    if any(opponents):
        rows.append(["Scored against", *opponents])
    tables = [ReportTable("Mean ± sd [median]", ["", *(arm.name for arm in arms)], rows)]
    labels = {"success_rate": "Success rate"} if has_solved else {}
    labels |= {name: metric.label for name, metric in METRICS.items()}
    rows = [
        [label, *(str(arm.difference.get(name, "")) for arm in rest)]
        for name, label in labels.items()
        if any(name in arm.difference for arm in rest)
    ]
    if rows:
        caption = "Difference from the first (95% interval)"
        tables.append(ReportTable(caption, ["", *(arm.name for arm in rest)], rows))
    return tables

"""A study's two tables. Arms go down the rows, so any number of them fits the pane's width."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from neatlab.engine.evaluation.scores import figure
from neatlab.gui import wording
from neatlab.gui.widgets.table import Column
from neatlab.storage.study_file import StudyFile
from neatlab.studies.progress import StudyProgress, duration
from neatlab.studies.report import METRICS, ArmReport, Interval, StudyReport

DIFFERENCE_HELP = (
    "This arm less the first, with its 95% interval. Where that holds 0, the trials do not tell "
    "the two apart."
)
SCORE_HELP = "The champion's mean over fresh episodes, which are played as the trial ends."
STATES = {"solved": "solved", "finished": "complete", "endless": "never beaten"}

Colouring = Callable[[str], str]  # from an arm's label to its colour, and "" for any other text


class TrialRow(NamedTuple):
    key: tuple[int, int]  # its arm's place, and its number
    state: str
    score: float = math.nan
    generations: float = math.nan
    steps: float = math.nan
    seconds: float = math.nan


def statistics_columns(
    report: StudyReport, labels: Sequence[str], colour: Colouring
) -> tuple[list[Column], set[int]]:
    """Return columns with a group of rows for each metric, and the indices of the headings."""
    arms = list(zip(labels, report.arms, strict=True))
    groups = {
        metric.label: [(label, *_spread_cells(arm, name)) for label, arm in arms]
        for name, metric in METRICS.items()
        if any(name in arm.statistics for arm in report.arms)
    }
    if any(arm.solved or arm.failures for arm in report.arms):
        groups = {"Solved": [(label, *_solved_cells(arm)) for label, arm in arms]} | groups
    rows: list[tuple[str, ...]] = []
    headings = set()
    for heading, cells in groups.items():
        headings.add(len(rows))
        rows += [(heading, "", "", "", ""), *cells]
    names, counts, means, medians, differences = ([row[at] for row in rows] for at in range(5))
    columns = [
        Column("", names, colour=colour),
        Column("Trials", counts),
        Column("Mean ± sd", means),
        Column("Median", medians),
        Column("Difference (95%)", differences, DIFFERENCE_HELP),
    ]
    return columns if len(arms) > 1 else columns[:-1], headings


def trial_rows(study: StudyFile, progress: StudyProgress | None) -> list[TrialRow]:
    """Return a row for each trial, with those under way first."""
    ended = [TrialRow((each.arm, each.number), "failed") for each in list(study.failures)]
    for trial in list(study.trials):
        summary = trial.summary
        state = "solved" if summary.solved else STATES.get(summary.stop_reason, "at its limit")
        score = summary.champion.score if summary.champion else None
        totals = summary.generations, summary.env_steps, summary.seconds
        key = trial.arm, trial.number
        ended.append(TrialRow(key, state, math.nan if score is None else score, *totals))
    return [*(_rows_under_way(progress) if progress else ()), *sorted(ended)]


def trial_columns(
    study: StudyFile, rows: Sequence[TrialRow], labels: Sequence[str], colour: Colouring
) -> list[Column]:
    seeds = [study.arms[arm].seed_of(number) for (arm, number), *_ in rows]
    return [
        Column("Arm", [labels[row.key[0]] for row in rows], colour=colour),
        Column("Seed", seeds, text=str),
        Column("State", [row.state for row in rows]),
        Column("Test score", [row.score for row in rows], SCORE_HELP, _figure),
        Column("Gen.", [row.generations for row in rows], "Generations"),
        Column("Steps", [row.steps for row in rows]),
        Column("Seconds", [row.seconds for row in rows], text=_figure),
    ]


def _rows_under_way(progress: StudyProgress) -> list[TrialRow]:
    rows = []
    for *_, now in progress.under_way():
        left = progress.trial_seconds_left(now)
        state = "under way" if left is None else f"{duration(left)} left"
        totals = now.generations, now.env_steps, now.seconds
        rows.append(TrialRow((now.arm, now.number), state, math.nan, *totals))
    return rows


def _spread_cells(arm: ArmReport, metric: str) -> tuple[str, ...]:
    if (spread := arm.statistics.get(metric)) is None:
        return "0", "", "", ""
    values = (METRICS[metric].of(trial) for trial in arm.trials)
    count = sum(value is not None and math.isfinite(value) for value in values)
    mean = _figure(spread.mean) + ("" if spread.sd is None else f" ± {_figure(spread.sd)}")
    difference = _interval(arm.difference.get(metric), _figure)
    return f"{count:,}", mean, _figure(spread.median), difference


def _solved_cells(arm: ArmReport) -> tuple[str, ...]:
    rate = arm.success_rate
    return (
        f"{len(arm.trials) + len(arm.failures):,}",
        f"{arm.solved:,} ({rate.value:.0%})" if rate else "",
        "",
        _interval(arm.difference.get("success_rate"), "{:.0%}".format),
    )


def _interval(interval: Interval | None, text: Callable[[float], str]) -> str:
    if interval is None:
        return ""
    return f"{text(interval.value)} ({text(interval.low)} to {text(interval.high)})"


def _figure(value: float) -> str:
    if not math.isfinite(value):
        return wording.number(value)
    return figure(value) if abs(value) < 10_000 else wording.compact(value)

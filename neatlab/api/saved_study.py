"""A script analyses a study's file through a `SavedStudy`."""

import html
from functools import cached_property
from pathlib import Path
from typing import Any

from neatlab.api.champion import Champion
from neatlab.core.files import refuse_existing
from neatlab.exchange.columns import (
    Columns,
    curve_columns,
    study_curve_columns,
    study_statistics_columns,
    study_trial_columns,
)
from neatlab.exchange.exports import export_study
from neatlab.storage.study_file import StudyFile, Trial
from neatlab.studies.report import ReportTable, StudyReport, failure_lines, report_of, tables_of


class SavedTrial:
    """A trial is one run in a study: one of the compared configurations (arms) on one seed."""

    def __init__(self, study: StudyFile, trial: Trial) -> None:
        arm = study.arms[trial.arm]
        self._study = study
        self._trial = trial
        self.arm = arm.name
        self.seed = trial.summary.seed
        self.summary = trial.summary
        self.settings: dict[str, Any] = dict(arm.experiment.settings)

    @cached_property
    def curves(self) -> Columns:
        """Return the trial's learning curves as named columns, with a row for each generation."""
        return curve_columns(self._trial)

    @cached_property
    def champion(self) -> Champion:
        return Champion(self._study.champion(self._trial))

    def __repr__(self) -> str:
        return f"<SavedTrial {self.arm}, seed {self.seed}: {self.summary.message}>"


class SavedStudy:
    """A saved study lists its completed `trials` by arm and seed. `results` adds the failures."""

    def __init__(self, study: StudyFile) -> None:
        self._study = study
        self.path = study.path
        self.arms = [arm.name for arm in study.arms]
        self.planned = study.planned
        self.trials = [
            SavedTrial(study, trial)
            for arm in range(len(study.arms))
            for trial in study.trials_of(arm)
        ]

    @cached_property
    def results(self) -> Columns:
        """Return named columns with a row for each trial, whether it completed or failed."""
        return study_trial_columns(self._study)

    @cached_property
    def curves(self) -> Columns:
        """Return named columns with a row for each generation of each trial."""
        return study_curve_columns(self._study)

    @cached_property
    def statistics(self) -> Columns:
        """These named columns have a row for each arm, with its statistics and its settings."""
        return study_statistics_columns(self._study)

    @cached_property
    def report(self) -> StudyReport:
        """Return the statistics that `neatlab study --json` prints."""
        return report_of(self._study)

    def save(self, path: str | Path, table: str = "trials", replace: bool = False) -> None:
        """Write a table as CSV: "trials", "curves" or "statistics"."""
        if not replace:
            refuse_existing(Path(path), "pass replace=True")
        export_study(self._study, Path(path), table)

    def __repr__(self) -> str:
        return f"<SavedStudy {self.path.name}: {self._study.ended:,} of {self.planned:,} trials>"

    def _repr_html_(self) -> str:
        tables = map(_table_html, tables_of(self.report))
        failures = (f"<p>{html.escape(line)}</p>" for line in failure_lines(self.report))
        return "".join([*tables, *failures])


def _table_html(table: ReportTable) -> str:
    def row(cells: list[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

    head = row([table.caption, *table.header[1:]], "th")
    body = "".join(row(cells, "td") for cells in table.rows)
    return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"

"""The tables below a study's plot, and the buttons that act on a trial."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget, QWidget

from neatlab.exchange.exports import STUDY_TABLES, export_study
from neatlab.gui.models.models import Models
from neatlab.gui.panes.study.drawing import arm_entry
from neatlab.gui.panes.study.tables import TrialRow, statistics_columns, trial_columns, trial_rows
from neatlab.gui.widgets import dialogs
from neatlab.gui.widgets.plain import STRETCH, Grow, button, column, label, row, tip
from neatlab.gui.widgets.segments import Segments
from neatlab.gui.widgets.table import Table
from neatlab.studies.report import StudyReport

STATISTICS, TRIALS = "Statistics", "Trials"
REPLAY_HELP = (
    "Play this seed again as a run, which gives the same champion and keeps every generation."
)


class StudyResults(QWidget):
    def __init__(self, models: Models) -> None:
        super().__init__()
        self._models = models
        self._study = models.study
        self._rows: list[TrialRow] = []
        self.statistics = Table("Statistics", stretching=0)
        self.statistics.setSortingEnabled(False)
        self.trials = Table("Trials", stretching=0)
        self.trials.chosen.connect(lambda at: self._study.choose(self._rows[at].key))
        self.trials.doubleClicked.connect(self._study.watch_chosen)
        self._tables = QStackedWidget()
        self._tables.addWidget(self.statistics)
        self._tables.addWidget(self.trials)
        self.switch = Segments((STATISTICS, TRIALS))
        self.switch.clicked.connect(self.show_table)
        self.watch = button("Watch champion", self._study.watch_chosen)
        self.replay = button("Open as a run", self._study.replay_chosen, tip(REPLAY_HELP))
        self.exports = QMenu(self)
        for table in STUDY_TABLES:
            text = f"{table.capitalize()} as CSV…"
            self.exports.addAction(text, partial(self._choose_export, table))
        export = QPushButton("Export   ")
        export.setMenu(self.exports)
        self.failure = label(role="changed", wraps=True)
        self.failure.setMinimumWidth(1)
        buttons = row(self.switch, STRETCH, self.watch, self.replay, export)
        self.setLayout(column(buttons, Grow(self._tables), self.failure, spacing=4))
        self.show_table(STATISTICS)
        self._study.completed.connect(self._turn_to_statistics)

    def show_table(self, name: str) -> None:
        self.switch.show_chosen(name)
        self._tables.setCurrentWidget(self.trials if name == TRIALS else self.statistics)
        self.watch.setVisible(name == TRIALS)
        self.replay.setVisible(name == TRIALS)
        if name == STATISTICS:
            self._study.choose(None)

    def show_report(self, report: StudyReport) -> None:
        columns, headings = statistics_columns(report, self._study.arm_labels, self._colour)
        self.statistics.fill(columns, headings=headings)

    def refresh(self) -> None:
        study = self._study
        assert study.file is not None
        self._rows = trial_rows(study.file, study.progress)
        is_chosen = np.array([each.key == study.chosen for each in self._rows], bool)
        self.trials.fill(
            trial_columns(study.file, self._rows, study.arm_labels, self._colour), is_chosen
        )
        self.watch.setEnabled(study.chosen_trial is not None)
        self.replay.setEnabled(bool(is_chosen.any()))
        self._show_failure()

    def _turn_to_statistics(self) -> None:
        if self._study.chosen is None:
            self.show_table(STATISTICS)

    def _show_failure(self) -> None:
        """Show the chosen trial's failure, or else the first failure."""
        study = self._study
        assert study.file is not None
        failures = sorted(study.file.failures, key=lambda each: each[:2] != study.chosen)
        self.failure.setVisible(bool(failures))
        for arm, number, message in failures[:1]:
            trial = f"{study.arm_labels[arm]}, seed {study.file.arms[arm].seed_of(number)}"
            cause = message.strip().splitlines()[-1][:200]
            self.failure.setText(f"{len(failures):,} failed. {trial}: {cause}")
            self.failure.setToolTip(tip(message))

    def _colour(self, text: str) -> str:
        labels = self._study.arm_labels
        if text not in labels:
            return ""
        return self._models.theme.colour(arm_entry(labels.index(text), text).colour).name()

    def _choose_export(self, table: str) -> None:
        file = self._study.file
        assert file is not None

        def write(path: Path) -> None:
            self._models.save(path, partial(export_study, file, path, table))

        stem = Path(f"{file.path.stem}-{table}")
        dialogs.choose_target(self, f"Export the {table}", stem, {".csv": "Table"}, write)

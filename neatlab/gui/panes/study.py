"""A study in the window: median curves that fill in as its trials end, above its table."""

from contextlib import closing
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QGraphicsPathItem, QPushButton

from neatlab.errors import NeatlabError
from neatlab.exchange.tables import csv_text
from neatlab.experiments.experiment import Experiment
from neatlab.gui.models.job import JobContext
from neatlab.gui.models.models import Models
from neatlab.gui.models.timeline import X_AXES
from neatlab.gui.panes.base.plot_pane import PlotPane
from neatlab.gui.widgets.job_bar import JobBar
from neatlab.gui.widgets.plain import STRETCH, column, holding, label, named, row
from neatlab.gui.widgets.plot import fit
from neatlab.gui.widgets.study_form import StudyForm
from neatlab.gui.widgets.table import Column, Table
from neatlab.storage.study_file import StudyFile
from neatlab.studies.curves import Band, axis_of, score_band, solved_band
from neatlab.studies.report import StudyReport, failure_lines, report_of, tables_of
from neatlab.studies.trials import StudyRunner
from neatlab.tasks.task import Spec

COLOURS = ("blue", "orange", "green", "pink", "muted", "#999933", "#6655bb", "#cc6677")
VIEWS = {"score": "champion's score", "share solved": "trials solved, %"}
BAND_MEANING = "Each line is the median of its trials, and its band holds the middle half of them."
MOST_FAILURES_SHOWN = 3
WAITING = (
    "One run proves little, so a study repeats it with many seeds, called trials.\n"
    "Tick presets or choose a setting to vary, then press Run study."
)


class StudyPane(PlotPane):
    title = "Study"
    _trial_ended = Signal()

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.study: StudyFile | None = None
        self.job = models.new_job()
        self.form = StudyForm(self.lab)
        self.bands: dict[str, Band] = {}
        self._drawn: list[Any] = []
        self.begin = QPushButton("Run study")
        self.go_on = QPushButton("Continue")
        self.begin.setProperty("role", "primary")
        self.begin.clicked.connect(self._begin)
        self.go_on.clicked.connect(self._continue)
        self.x_axis = named(QComboBox(), "Plot by")
        self.x_axis.addItems([f"by {name}" for name in X_AXES.values()])
        self.view = named(QComboBox(), "What to plot")
        self.view.addItems(list(VIEWS))
        self.extras.addWidget(self.view)
        self.extras.addWidget(self.x_axis)
        self.progress = JobBar(self.job, "Stop")
        self.status = label(role="muted", wraps=True)
        self._failures = label(role="changed", wraps=True)
        self._notices: list[str] = []
        self.table = Table("Results")
        side = holding(
            column(
                self.form,
                row(self.begin, self.go_on, STRETCH),
                self.progress,
                self.status,
                self._failures,
            )
        )
        side.setFixedWidth(250)
        results = column(self.figure, self.table)
        results.setStretch(0, 5)
        results.setStretch(1, 4)
        self._results = holding(results)
        self._waiting = label(WAITING, "muted", wraps=True)
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.set_body(row(side, self._waiting, self._results, spacing=12))
        self.watch(self.job.changed, self._trial_ended, self.x_axis.activated, self.view.activated)

    def show_study(self, study: StudyFile) -> None:
        self.job.cancel()
        self.study = study
        self._notices = []
        self.invalidate()

    def refresh(self) -> None:
        study = self.study
        is_busy = self.job.is_busy
        self.begin.setEnabled(not is_busy)
        self.go_on.setVisible(study is not None and study.ended < study.planned and not is_busy)
        self._waiting.setVisible(study is None)
        for widget in (self._results, self.view, self.x_axis):
            widget.setVisible(study is not None)
        if study is None:
            return
        x_axis = self._x_axis
        view = self.view.currentText()
        self.plot.name_axes(VIEWS[view], bottom=X_AXES[x_axis])
        progress = f"{study.ended} of {study.planned} trials, in {study.path.name}"
        self.status.setText("\n\n".join([progress, *self._notices]))
        self.models.background.submit(
            lambda: (_bands(study, view, x_axis), report_of(study)),
            lambda found: self._draw(*found),
            topic=self,
        )

    def csv(self) -> str:
        rows = [(name, *at) for name, band in self.bands.items() for at in zip(*band, strict=True)]
        if self.view.currentText() != "score":
            return csv_text(["arm", self._x_axis, "percent_solved"], [row[:3] for row in rows])
        return csv_text(["arm", self._x_axis, "lower_quartile", "median", "upper_quartile"], rows)

    @property
    def _x_axis(self) -> str:
        return [*X_AXES][self.x_axis.currentIndex()]

    def _draw(self, bands: dict[str, Band], report: StudyReport) -> None:
        self.bands = bands
        box = self.plot.left
        legend = []
        while self._drawn:
            box.removeItem(self._drawn.pop())
        for place, (name, band) in enumerate(bands.items()):
            legend.append((name, colour := COLOURS[place % len(COLOURS)]))
            outline = np.r_[band.x, band.x[::-1]], np.r_[band.low, band.high[::-1]]
            area = QGraphicsPathItem(pg.arrayToQPath(*outline, "finite"))
            tint = self.theme.colour(colour)
            tint.setAlphaF(0.18)
            area.setBrush(tint)
            area.setPen(pg.mkPen(None))
            box.addItem(area, ignoreBounds=True)
            line = self.plot.add_line(box)
            line.setData(band.x, band.middle, pen=self.plot.pen(colour, 2))
            self._drawn += [area, line]
        self.plot.set_span(0, max((band.x[-1] for band in bands.values()), default=0) or 1)
        fit(box, [edge for band in bands.values() for edge in (band.low, band.high)])
        self.set_legend(legend)
        self.set_remark(BAND_MEANING if self.view.currentText() == "score" else "")
        self.table.fill(_columns(report))
        failures = failure_lines(report)
        self._failures.setText("\n".join(failures[:MOST_FAILURES_SHOWN]))

    def _begin(self) -> None:
        try:
            arms = self.form.arms()
        except NeatlabError as error:
            self.models.failed.emit(str(error))
            return
        first = arms[0].experiment
        self._notices = []
        self.job.start(
            lambda context: self._runner(context, first).create(arms, None, first.label), self._play
        )

    def _continue(self) -> None:
        if study := self.study:
            _, experiment, _, spec = study.arms[0]
            self.job.start(
                lambda context: self._runner(context, experiment, spec).reopen(study.path),
                self._play,
            )

    def _play(self, study: StudyFile) -> None:
        self.study = study
        self.models.recent.add(study.path)
        _, experiment, _, spec = study.arms[0]

        def work(context: JobContext) -> None:
            with closing(self._runner(context, experiment, spec).play(study)) as trials:
                for _ in trials:
                    self._trial_ended.emit()
                    context.report(study.ended / study.planned)

        self.job.start(work, lambda _: None)

    def _runner(
        self, context: JobContext, experiment: Experiment, saved: Spec | None = None
    ) -> StudyRunner:
        lab = self.lab
        code = self.lab.code.for_task(experiment.task, saved)
        return StudyRunner(lab.workers, context.stop, lab.cluster, code, self._notices.append)


def _bands(study: StudyFile, view: str, x_axis: str) -> dict[str, Band]:
    arms = {arm.name: study.trials_of(place) for place, arm in enumerate(study.arms)}
    arms = {name: trials for name, trials in arms.items() if trials}
    if view == "score":
        return {name: score_band(trials, x_axis) for name, trials in arms.items()}
    end = max((axis_of(t, x_axis)[-1] for trials in arms.values() for t in trials), default=0)
    return {name: solved_band(trials, x_axis, end) for name, trials in arms.items()}


def _columns(report: StudyReport) -> list[Column]:
    """The report's tables, one below the other."""
    first, *others = tables_of(report)
    rows = list(first.rows)
    for table in others:
        rows += [[""] * len(first.header), [table.caption, *[""] * (len(first.header) - 1)]]
        rows += [[label, "", *cells] for label, *cells in table.rows]
    titles = [first.caption, *first.header[1:]]
    return [
        Column(title, cells) for title, cells in zip(titles, zip(*rows, strict=True), strict=True)
    ]

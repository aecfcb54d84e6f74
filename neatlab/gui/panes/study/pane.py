"""The Study pane, whose median curves fill in as the trials end."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QScrollArea

from neatlab.core.errors import NeatlabError
from neatlab.exchange.tables import csv_text
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.models.timeline import X_AXES
from neatlab.gui.panes.base.plot_pane import PlotPane
from neatlab.gui.panes.study.drawing import Line, StudyDrawing, arm_entry
from neatlab.gui.panes.study.form import StudyForm
from neatlab.gui.panes.study.results import TRIALS, StudyResults
from neatlab.gui.widgets.job_bar import JobBar
from neatlab.gui.widgets.plain import (
    STRETCH,
    Grow,
    button,
    column,
    container,
    eliding_label,
    label,
    named,
    row,
)
from neatlab.gui.widgets.plot import LegendEntry
from neatlab.storage.study_file import StudyFile
from neatlab.studies.curves import Band, axis_of, score_band, solved_band
from neatlab.studies.progress import TrialProgress
from neatlab.studies.report import StudyReport, report_of

VIEWS = {"score": "validation score", "share solved": "trials solved, %"}
FORM_WIDTH = 282
MOST_IN_LEGEND = 9  # more would leave the plot no room
BAND_MEANING = "Lines are medians, and bands hold the middle half of the trials."
UNDER_WAY_MEANING = "Thin lines are under way."
WAITING = (
    "One run proves little, so a study repeats it with many seeds, called trials.\n"
    "Tick presets or methods, or choose settings to vary, then press Run study."
)


class Summarised(NamedTuple):
    """The inputs from which the bands and the statistics are computed."""

    study: StudyFile
    ended: int
    view: str
    x_axis: str


class StudyPane(PlotPane):
    title = "Study"
    longest_name = 340

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.study = models.study
        self.bands: dict[str, Band] = {}
        self._summarised: Summarised | None = None
        self._is_summarising = False
        self._report: StudyReport | None = None
        self._entries: list[LegendEntry] = []
        self._drawing = StudyDrawing(self.plot, self.theme)
        self.form = StudyForm(self.lab)
        self.begin = button("Run study", lambda: self._attempt(self._begin))
        self.begin.setProperty("role", "primary")
        self.size_of_plan = label(role="muted")
        self.form.changed.connect(lambda: self.size_of_plan.setText(self.form.size_text()))
        self.continue_run = button("Continue", lambda: self._attempt(self._continue))
        self.x_axis = named(QComboBox(), "Plot by")
        self.x_axis.addItems([f"by {name}" for name in X_AXES.values()])
        self.view = named(QComboBox(), "What to plot")
        self.view.addItems(list(VIEWS))
        self.extras.addWidget(self.view)
        self.extras.addWidget(self.x_axis)
        self.progress = JobBar(self.study.job, "Stop")
        self.progress.setFixedWidth(170)
        self.status = eliding_label()
        self.notices = label(role="changed", wraps=True)
        self.notices.setMinimumWidth(1)
        self.results = StudyResults(models)
        self.results.exports.addAction("The plot…", self.choose_export)
        self._waiting = label(WAITING, "muted", wraps=True)
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._lay_out()
        self.watch(self.study.changed, self.x_axis.activated, self.view.activated)

    def refresh(self) -> None:
        file = self.study.file
        self.begin.setEnabled(not self.study.job.is_busy)
        self.continue_run.setVisible(self.study.can_continue)
        self.status.setText(self._status())
        self.notices.setText("\n".join(self.study.notices))
        self.notices.setVisible(bool(self.study.notices))
        self._waiting.setVisible(file is None)
        for widget in (self.figure, self.results, self.view, self.x_axis):
            widget.setVisible(file is not None)
        if file is not None:
            self._summarise(Summarised(file, file.ended, self.view.currentText(), self._x_axis))
            self.results.refresh()
            self._draw()

    def export_title(self) -> str:
        file = self.study.file
        return file.arms[0].experiment.task.title if file else self.title

    def export_legend(self) -> list[LegendEntry]:
        return self._entries

    def csv(self) -> str:
        rows = [(name, *at) for name, band in self.bands.items() for at in zip(*band, strict=True)]
        if self.view.currentText() != "score":
            return csv_text(["arm", self._x_axis, "percent_solved"], [row[:3] for row in rows])
        return csv_text(["arm", self._x_axis, "lower_quartile", "median", "upper_quartile"], rows)

    @property
    def _x_axis(self) -> str:
        return [*X_AXES][self.x_axis.currentIndex()]

    def _lay_out(self) -> None:
        scrolling = QScrollArea(widgetResizable=True)
        scrolling.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scrolling.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scrolling.setWidget(self.form)
        side = container(column(scrolling, row(self.begin, self.size_of_plan, STRETCH), spacing=8))
        side.setFixedWidth(self.theme.scaled(FORM_WIDTH))
        self.theme.resized.connect(lambda: side.setFixedWidth(self.theme.scaled(FORM_WIDTH)))
        top = row(Grow(self.status), self.progress, self.continue_run)
        growing = map(Grow, (self._waiting, self.figure, self.results))
        self.set_body(row(side, Grow(column(top, self.notices, *growing, spacing=4)), spacing=12))

    def _status(self) -> str:
        file = self.study.file
        if progress := self.study.progress:
            return progress.line()
        if self.study.job.is_busy:
            return "Checking the task…"
        if file is None:
            return ""
        task = file.arms[0].experiment.task.title
        return f"{task}: {file.ended:,} of {file.planned:,} trials, in {file.path.name}"

    def _summarise(self, wanted: Summarised) -> None:
        """Compute the bands in the background. A running computation is never restarted."""
        if self._summarised and self._summarised.study is not wanted.study:
            self.bands = {}
            self._report = None
        if wanted == self._summarised or self._is_summarising:
            return
        labels = self.study.arm_labels

        def take(found: tuple[dict[str, Band], StudyReport]) -> None:
            self._is_summarising = False
            self._summarised = wanted
            self.bands, self._report = found
            self.invalidate()

        self._is_summarising = True
        self.models.background.submit(
            lambda: (_bands(wanted, labels), report_of(wanted.study)), take
        )

    def _draw(self) -> None:
        if self._summarised is None or self._report is None:
            return
        study, _, view, x_axis = self._summarised
        entries = [arm_entry(place, name) for place, name in enumerate(self.study.arm_labels)]
        progress = self.study.progress if view == "score" else None
        trials = [
            (entries[heard[0].arm].colour, 1.0, _line_of(heard, x_axis))
            for heard in (progress.under_way() if progress else ())
        ]
        remarks = [BAND_MEANING] * (view == "score" and bool(self.bands))
        remarks += [UNDER_WAY_MEANING] * bool(progress)
        bands = [(entry, self.bands[entry.name]) for entry in entries if entry.name in self.bands]
        if view == "score" and (trial := self.study.chosen_trial):
            trials.append(("text", 1.5, (axis_of(trial, x_axis), trial.curve("champion_score"))))
            entries.append(LegendEntry(f"the chosen trial, seed {trial.summary.seed}", "text"))
        unit = (
            f", {wording.unit_name(spec.unit)}"
            if view == "score" and (spec := study.arms[0].spec)
            else ""
        )
        self.plot.name_axes(VIEWS[view] + unit, bottom=X_AXES[x_axis])
        self.plot.axes["bottom"].style["finest"] = 0 if x_axis == "seconds" else 1
        self._drawing.draw(bands, trials)
        self._entries = entries
        is_long = len(entries) > MOST_IN_LEGEND
        self.set_legend([] if is_long else entries, "The table names the colours." * is_long)
        self.set_remark(" ".join(remarks))
        self.results.show_report(self._report)

    def _attempt(self, start: Callable[[], None]) -> None:
        try:
            start()
        except NeatlabError as error:
            self.models.failed.emit(self.form.explain(error))

    def _begin(self) -> None:
        self.study.begin(self.form.plan(), self.form.worker_count())
        self.results.show_table(TRIALS)
        if self.form.steps.text().strip():  # the arms' generations may differ in cost
            self.x_axis.setCurrentIndex([*X_AXES].index("env_steps"))

    def _continue(self) -> None:
        self.study.continue_run(self.form.worker_count())


def _bands(wanted: Summarised, labels: list[str]) -> dict[str, Band]:
    study, _, view, x_axis = wanted
    arms = {name: study.trials_of(place) for place, name in enumerate(labels)}
    arms = {name: trials for name, trials in arms.items() if trials}
    if view == "score":
        return {name: score_band(trials, x_axis) for name, trials in arms.items()}
    end = max((axis_of(t, x_axis)[-1] for trials in arms.values() for t in trials), default=0)
    return {name: solved_band(trials, x_axis, end) for name, trials in arms.items()}


def _line_of(heard: list[TrialProgress], x_axis: str) -> Line:
    played = [each for each in heard if each.generations]
    is_generation = x_axis == "generation"
    x = [each.generations - 1 if is_generation else getattr(each, x_axis) for each in played]
    return np.array(x, float), np.array([each.champion_score for each in played], float)

"""How good a genome really is: a histogram of its test episodes."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from neatlab.evaluation.scores import Estimate
from neatlab.evaluation.testing import fresh_seeds
from neatlab.exchange.tables import csv_text
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.plot_pane import PlotPane
from neatlab.gui.widgets.job_bar import JobBar
from neatlab.gui.widgets.plain import column, eliding_label, row
from neatlab.gui.widgets.plot import fit
from neatlab.replay.agent import Agent

BARS = 20


class ScoreTestPane(PlotPane):
    title = "Test"
    longest_name = 240

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.job = models.new_job()
        self.tested: tuple[Agent, str] | None = None
        self.seeds = self.scores = self.edges = np.zeros(0)
        self.begin = QPushButton("Test the genome on show")
        self.worst = QPushButton("Watch the worst")
        self.begin.clicked.connect(self.test)
        self.worst.clicked.connect(lambda: self._watch(np.arange(len(self.scores))))
        self.result = eliding_label()
        self.progress = JobBar(self.job)
        self.bars = pg.BarGraphItem(x0=[0], x1=[0], height=[0])
        self._mean = pg.InfiniteLine()
        for item in (self.bars, self._mean):
            self.plot.left.addItem(item, ignoreBounds=True)
        self.plot.axes["left"].style["finest"] = 1
        self.plot.scene().sigMouseClicked.connect(self._clicked)
        controls = row(self.begin, self.worst, self.result, self.progress)
        controls.setStretchFactor(self.result, 1)
        self.set_body(column(controls, self.figure))
        self.watch(models.selection.changed)

    def test(self) -> None:
        agent = self.models.selection.agent
        caption = self.models.selection.caption
        if agent is None:
            return
        seeds = fresh_seeds(0)

        def show(scores: np.ndarray) -> None:
            self.job.cancel()
            self.tested = (agent, caption)
            self.seeds = seeds[: len(scores)]
            self.scores = scores
            self.invalidate()

        self.job.start(lambda context: context.scores(agent, seeds, (0, 1)), show)

    def refresh(self) -> None:
        if self.models.selection.agent is None and self.tested is None:
            self.show_notice(
                "Once a genome is on show, you can test it on 100 fresh episodes here."
            )
            return
        if (shown := self.models.selection.agent) and not shown.task.can_play:
            self.show_notice(wording.ONLY_IN_SCRIPT)
            return
        self.show_notice("")
        self.worst.setEnabled(len(self.scores) > 1)
        self.begin.setEnabled(self.models.selection.agent is not None)
        self.plot.name_axes("episodes", bottom=self.tested[0].spec.unit if self.tested else "score")
        self._mean.setVisible(self.tested is not None)
        finite = self.scores[np.isfinite(self.scores)].clip(-1e100, 1e100)
        if self.tested is None or not len(finite):
            self.bars.setOpts(x0=[0], x1=[0], height=[0])  # they were another genome's
            self._mean.setVisible(False)
            self.set_legend([])
            self.result.setText(
                "No finite score." if self.tested else "It plays 100 fresh episodes."
            )
            return
        (agent, caption) = self.tested
        score = Estimate.of(self.scores)
        counts, self.edges = np.histogram(finite, _edges(finite))
        colours = {"brush": self.theme.colour("blue"), "pen": self.plot.pen("card")}
        self.bars.setOpts(x0=self.edges[:-1], x1=self.edges[1:], height=counts, **colours)
        self._mean.setPos(finite.mean())
        self._mean.setPen(self.plot.pen("green", 2))
        padding = 0.03 if len(counts) > 1 else 1
        self.plot.left.setXRange(self.edges[0], self.edges[-1], padding=padding)
        fit(self.plot.left, [counts], from_zero=True)
        is_shown = shown is not None and shown.network is agent.network
        self.result.setText(caption if is_shown else f"{caption} (not on show)")
        self.set_legend([(f"mean {score} {agent.spec.unit}", "green")])
        self.plot.setToolTip(
            f"From {wording.number(finite.min())} to {wording.number(finite.max())}. "
            "Click a bar to watch its worst episode."
        )

    def csv(self) -> str:
        return csv_text(
            ["seed", "score"], zip(self.seeds.tolist(), self.scores.tolist(), strict=True)
        )

    def _clicked(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and len(self.edges):
            at = self.plot.left.mapSceneToView(event.scenePos()).x()
            bars = np.digitize(np.r_[at, self.scores], self.edges[1:-1])
            self._watch(np.flatnonzero(bars[1:] == bars[0]))

    def _watch(self, episodes: np.ndarray) -> None:
        if self.tested and len(episodes):
            self.models.selection.show(*self.tested)
            self.models.playback.show_seed(
                int(self.seeds[episodes[self.scores[episodes].argmin()]])
            )


def _edges(scores: np.ndarray) -> np.ndarray:
    """Whole scores get bars of a whole width, so that no bar holds more values than another."""
    low, high = scores.min(), scores.max()
    if low == high:
        return low + np.array([-0.5, 0.5]) * max(abs(low) / 10, 1)
    if (scores % 1).any() or high - low > 1e9:
        return np.histogram_bin_edges(scores, BARS, (low - 1e-6, high + 1e-6))
    width = np.ceil((high - low + 1) / BARS)
    return np.arange(low - 0.5, high + width, width)

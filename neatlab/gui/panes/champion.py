"""The selected genome's score and origin, with a histogram of its test episodes."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.engine.agent import Origin
from neatlab.engine.evaluation.testing import fresh_seeds
from neatlab.exchange.neat_python_network import IMPORTED
from neatlab.exchange.tables import csv_text
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.models.selection import PlayedTest
from neatlab.gui.panes.base.plot_pane import PlotPane
from neatlab.gui.widgets.job_bar import JobBar
from neatlab.gui.widgets.plain import STRETCH, Grow, button, column, eliding_label, label, row
from neatlab.gui.widgets.plot import fit

BARS = 20


class ChampionPane(PlotPane):
    title = "Champion"
    evolving = Signal()

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.job = models.new_job()
        self.name = eliding_label("strong")
        self.score = label(role="headline")
        self._unit = label(role="muted")
        self.method = label(role="muted", wraps=True)
        self.origin = label(wraps=True)
        self.test = button("Test", self.start_test, "Play 100 fresh episodes (Ctrl+T)")
        self.evolve = button(
            "Evolve further", self.evolving.emit, "Start a new run from this network's mutants"
        )
        self.worst = button("Watch the worst", lambda: self._watch_worst(-np.inf, np.inf))
        self.try_world = button("", models.stage.editing.mover.try_settings)
        self.edges = np.zeros(0)
        self.bars = pg.BarGraphItem(x0=[0], x1=[0], height=[0])
        self._mean = pg.InfiniteLine()
        for item in (self.bars, self._mean):
            self.plot.left.addItem(item, ignoreBounds=True)
        self.plot.axes["left"].style["finest"] = 1
        words = self.name, row(self.score, self._unit, STRETCH), self.method, self.origin
        buttons = row(self.test, self.evolve, self.worst, STRETCH)
        below = JobBar(self.job), self.try_world, buttons
        self.set_body(column(*words, Grow(self.figure, 100), STRETCH, *below))
        self.watch(models.selection.changed, models.selection.tested, self.lab.draft.changed)

    @property
    def tested(self) -> PlayedTest | None:
        return self.models.selection.test_of(self.models.selection.agent)

    def start_test(self) -> None:
        agent = self.models.selection.agent
        if agent is None or not agent.task.can_play:
            return
        if self.lab.is_advancing:
            self.models.selection.hold()
        seeds = fresh_seeds(0)

        def show(scores: np.ndarray) -> None:
            self.job.cancel()
            self.models.selection.note_test(PlayedTest(agent, seeds[: len(scores)], scores))

        self.job.start(lambda context: context.scores(agent, seeds, (0, 1)), show)

    def refresh(self) -> None:
        agent = self.models.selection.agent
        advice = "Open a champion (Ctrl+O), or take one from File > Example champions."
        if self.show_notice("" if agent else advice) or agent is None:
            return
        scores = self.tested.scores if self.tested else np.zeros(0)
        agent = self.models.selection.as_tested(agent)
        title = agent.spec.title
        caption = self.models.selection.caption
        self.name.setText(title if caption.lower() == title.lower() else f"{title} · {caption}")
        mean, rest = wording.score_parts(agent)
        self.score.setText(mean)
        self._unit.setText(rest)
        for figure in (self.score, self._unit):
            figure.setVisible(not agent.task.is_scored_by_person)
        self.method.setText(wording.how_it_was_scored(agent))
        self.origin.setText(_where_it_came_from(agent.origin))
        is_settled = agent.spec.is_exact and (agent.test or agent.validation)
        self.test.setVisible(agent.task.can_play and not is_settled)
        self.evolve.setVisible(not agent.task.runs_only_in_script)
        self.try_world.setText(offer := self.models.stage.editing.mover.offer)
        self.try_world.setVisible(bool(offer))
        self._draw_histogram(
            scores[np.isfinite(scores)].clip(-1e100, 1e100), wording.unit_name(agent.spec.unit)
        )

    def csv(self) -> str:
        rows = zip(self.tested.seeds, self.tested.scores, strict=True) if self.tested else ()
        return csv_text(["seed", "score"], rows)

    def export_title(self) -> str:
        return f"{self.name.text()}: {self.score.text()} {self._unit.text()}"

    def _draw_histogram(self, scores: np.ndarray, unit: str) -> None:
        has_spread = len(scores) > 1
        self.figure.setVisible(has_spread)
        self.worst.setVisible(has_spread)
        self.origin.setVisible(not has_spread)
        if not has_spread:
            return
        counts, self.edges = np.histogram(scores, _edges(scores))
        colours = {"brush": self.theme.colour("blue"), "pen": self.plot.pen("card")}
        self.bars.setOpts(x0=self.edges[:-1], x1=self.edges[1:], height=counts, **colours)
        self._mean.setPos(scores.mean())
        self._mean.setPen(self.plot.pen("green", 2))
        padding = 0.03 if len(counts) > 1 else 1
        self.plot.left.setXRange(self.edges[0], self.edges[-1], padding=padding)
        fit(self.plot.left, [counts], from_zero=True)
        self.plot.name_axes("episodes", bottom=unit)

    def pointed(self, point: np.ndarray | None) -> None:
        self.show_readings([] if point is None else ["Click a bar to watch its worst episode."])

    def choose(self, point: np.ndarray) -> None:
        bounds = np.r_[-np.inf, self.edges[1:-1], np.inf]
        bar = bounds.searchsorted(point[0])
        self._watch_worst(bounds[bar - 1], bounds[bar])

    def _watch_worst(self, low: float, high: float) -> None:
        """Replay the worst test episode whose score is at least `low` and below `high`."""
        if test := self.tested:
            within = np.flatnonzero((low <= test.scores) & (test.scores < high))
            if len(within):
                self.models.selection.hold()
                self.models.playback.show_seed(
                    int(test.seeds[within[test.scores[within].argmin()]])
                )


def _edges(scores: np.ndarray) -> np.ndarray:
    """Return the histogram's bin edges. Whole scores get whole widths, so bins are even."""
    low, high = scores.min(), scores.max()
    if low == high:
        return low + np.array([-0.5, 0.5]) * max(abs(low) / 10, 1)
    if (scores % 1).any() or high - low > 1e9:
        return np.histogram_bin_edges(scores, BARS, (low - 1e-6, high + 1e-6))
    width = np.ceil((high - low + 1) / BARS)
    return np.arange(low - 0.5, high + width, width)


def _where_it_came_from(origin: Origin) -> str:
    name = origin.algorithm
    if name == IMPORTED:
        return f"From {origin.run}, which neat-python exported."
    method = ALGORITHMS[name].title if name in ALGORITHMS else name
    return f"From generation {origin.generation:,} of {origin.run} ({method}, seed {origin.seed})."

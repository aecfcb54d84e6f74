"""Plots the playing episode step by step: the observations, the actions and the rewards."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QComboBox

from neatlab.engine.agent import Agent
from neatlab.exchange.palette import species_colour
from neatlab.exchange.tables import csv_text
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.plot_pane import PlotPane
from neatlab.gui.widgets.plain import Grow, column, eliding_label, named, row
from neatlab.gui.widgets.plot import AXIS_WIDTH, fit, stepped, thinned
from neatlab.gui.wording import ONLY_BY_EYE
from neatlab.network.compilation import observations_of
from neatlab.replay.replay import Trace
from neatlab.tasks import spaces

VIEWS = ("Reward", "Observations", "Actions")
MOST_LINES, MOST_NAMED = 24, 8


class EpisodePane(PlotPane):
    title = "Episode"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._playback = models.playback
        self.view = named(QComboBox(), "What to plot")
        self.which = named(QComboBox(), "Which line")
        self.which.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.view.addItems(VIEWS)
        self.ending = eliding_label("muted")
        self.lines = [self.plot.add_line(self.plot.left) for _ in range(MOST_LINES)]
        self._total = self.plot.add_line(self.plot.right)
        self.cursor_line = pg.InfiniteLine()
        self.cursors.append(self.cursor_line)
        self.plot.left.addItem(self.cursor_line, ignoreBounds=True)
        self.plot.axes["bottom"].style["finest"] = 1
        self.plot.left.setMouseEnabled(x=True, y=False)
        self.plot.left.sigRangeChangedManually.connect(self._zoom)
        self._span = 0.0, math.inf
        self._playback.loaded.connect(self._unzoom)
        self.series: dict[str, np.ndarray] = {}
        controls = row(self.view, self.which, Grow(self.ending))
        self.set_body(column(controls, self.figure))
        self.watch(self._playback.loaded, self.view.activated, self.which.activated)
        self._playback.moved.connect(self._place_cursor)

    def refresh(self) -> None:
        agent = self._playback.agent
        trace = self._playback.trace
        if agent is None or trace is None:
            waiting = self._playback.problem.strip().rpartition("\n")[2] or "Loading…"
            self.show_notice(waiting if agent else "The episode on show will be plotted here.")
            return
        if self.show_notice("" if agent.task.can_play else ONLY_BY_EYE):
            return
        view = self.view.currentText()
        self.series = episode_series(agent, trace)[view]
        names = ["All", *self.series]
        if names != [self.which.itemText(place) for place in range(self.which.count())]:
            self.which.clear()
            self.which.addItems(names)
        self.which.setVisible(len(self.series) > 1)
        chosen = (
            [self.which.currentText()] if self.which.currentIndex() else names[1 : MOST_LINES + 1]
        )
        steps = np.arange(trace.steps, dtype=float)
        is_choice = chosen == ["action"]
        is_reward = view == "Reward"
        last = min(max(self._span[1], 10), trace.steps)
        first = max(min(self._span[0], last - 10), 0)
        seen = slice(int(first), math.ceil(last) + 1)
        colours = ["blue"] if len(chosen) == 1 else [species_colour(n) for n in range(len(chosen))]
        for place, line in enumerate(self.lines):
            line.setVisible(place < len(chosen))
        for line, name, colour in zip(self.lines, chosen, colours, strict=False):
            line.setData(*(stepped if is_choice else thinned)(steps[seen], self.series[name][seen]))
            line.setPen(self.plot.pen(colour))
        self._total.setData(*thinned(steps[seen], trace.rewards.cumsum()[seen]))
        self._total.setPen(self.plot.pen("green", 2))
        self._total.setVisible(is_reward)
        fit(self.plot.left, [self.series[name] for name in chosen])
        fit(self.plot.right, [trace.rewards.cumsum()], from_zero=True)
        self.plot.set_span(first, last)
        left = self.plot.axes["left"]
        left.setTicks([list(enumerate(agent.spec.outputs))] if is_choice else None)
        self.plot.left_width = 96 if is_choice else AXIS_WIDTH
        self.plot.colour_right_axis("green")
        self.plot.name_axes(
            "" if is_choice else view.lower(),
            wording.unit_name(agent.spec.unit) if is_reward else "",
            "step",
        )
        named = list(zip(chosen, colours, strict=True)) if 1 < len(chosen) <= MOST_NAMED else []
        self.set_legend([("this step", "blue"), ("total so far", "green")] if is_reward else named)
        self.ending.setText(
            f"After {trace.steps:,} steps: {trace.ending}, with {wording.number(trace.score)} "
            f"{wording.unit_name(agent.spec.unit)}"
        )
        self._place_cursor()

    def csv(self) -> str:
        rows = np.column_stack(list(self.series.values())).tolist() if self.series else []
        return csv_text(["step", *self.series], [[step, *row] for step, row in enumerate(rows)])

    def export_title(self) -> str:
        line = f", {self.which.currentText()}" if self.which.currentIndex() > 0 else ""
        return f"Episode: {self.view.currentText().lower()}{line}"

    def _zoom(self) -> None:
        self._span = tuple(self.plot.left.viewRange()[0])
        self.invalidate()

    def _unzoom(self) -> None:
        self._span = 0.0, math.inf

    def _place_cursor(self) -> None:
        if self.is_shown:
            self.cursor_line.setPos(self._playback.step)
            self.cursor_line.setPen(self.plot.pen("text"))

    def choose(self, point: np.ndarray) -> None:
        self._playback.play(False)
        self._playback.seek(round(point[0]))


def episode_series(agent: Agent, trace: Trace) -> dict[str, dict[str, np.ndarray]]:
    """Return the named series of values for each of VIEWS."""
    network = agent.network
    spec = agent.spec
    observed = observations_of(trace.values[:, : network.inputs], network.scaling)
    outputs = trace.values[:, network.inputs + 1 :][:, : network.outputs]
    if spec.action_space["kind"] == "discrete":
        actions = {"action": trace.choices.astype(float)}
    else:
        if spec.action_space["kind"] in ("box", "binary"):
            act = spaces.actor(spec.action_space)
            outputs = np.array(
                [np.ravel(act(*pair)) for pair in zip(outputs, trace.levels, strict=True)]
            )
        actions = dict(zip(spec.outputs, outputs.T.astype(float), strict=True))
    return {
        "Reward": {"reward": trace.rewards},
        "Observations": dict(zip(spec.inputs, observed.T, strict=True)),
        "Actions": actions,
    }

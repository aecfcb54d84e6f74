"""Plots fitness with its spread, the champion's score, and the score that solves the task."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsPathItem

from neatlab.engine.experiment import Experiment
from neatlab.engine.history.history import History
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.curves_pane import Curve, CurvesPane
from neatlab.gui.panes.near_miss import near_miss
from neatlab.gui.widgets.painting import sized_font
from neatlab.gui.widgets.plot import MOST_BUCKETS, LegendEntry
from neatlab.settings.declaration import Effect
from neatlab.tasks.task import Spec

# A fitness within twice the score, and this much more, counts the same thing with some bonus.
PART_CREDIT = 5
# A goal that would squeeze the curves into less of the height than this is left off the top.
LEAST_HEIGHT = 0.15


class FitnessPane(CurvesPane):
    title = "Fitness"
    redraw_order = 1
    waiting = "Start a run, or tick one under Runs, to see its fitness climb."
    curves = (
        Curve("champion_score", "champion", "green", "right", True, 2, "champion's score"),
        Curve("best_fitness", "best", "blue", meaning="best fitness"),
        Curve("mean_fitness", "mean", "muted", meaning="mean fitness"),
        Curve("evolution_fitness", "evolution", "blue", width=2, meaning="evolution's centre"),
        Curve("learner_fitness", "learner", "pink", width=2, meaning="the learner's centre"),
    )
    from_zero = ("right",)
    labels_edits = True

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._band = QGraphicsPathItem()
        self._band.setZValue(-2)
        self._band.setPen(pg.mkPen(None))
        self.plot.left.addItem(self._band, ignoreBounds=True)
        self.goal = pg.InfiniteLine(angle=0)
        self.goal_label = pg.InfLineLabel(self.goal, position=0.01, anchors=[(0, 0.1)] * 2)
        self.goal.setZValue(-1)
        self._is_goal_far = False
        self._rows_compared = 0
        self.has_two_units = False
        self.lab.replaced.connect(self._forget_units)
        self.watch(self.lab.changed)  # a run tests its champion as it ends

    def draw(self, x: np.ndarray, seen: slice) -> None:
        self._compare_units()
        super().draw(x, seen)
        self.set_remark(self._near_miss())

    def shown_curves(self) -> list[Curve]:
        """Beside a learner, show each side's centre in place of the whole population's fitness."""
        champion, best, mean, *sides = self.curves
        history = self.lab.history
        if "learner_fitness" not in history.names:
            return [champion, best, mean]
        return [champion, *sides] if self._is_learning() else [champion, mean, *sides]

    def side_of(self, curve: Curve) -> str:
        return curve.side if self.has_two_units else "left"

    def axis_names(self) -> tuple[str, str]:
        spec = self._spec()
        unit = wording.unit_name(spec.unit) if spec else "score"
        return ("fitness", unit) if self.has_two_units else (unit, "")

    def backdrop(self, x: np.ndarray, seen: slice, spanned: dict[str, list[np.ndarray]]) -> None:
        mean, sd = (self.lab.history.series(name)[seen] for name in ("mean_fitness", "fitness_sd"))
        known = np.flatnonzero(np.isfinite(mean) & (not self._is_learning()))
        known = np.r_[known[:: len(known) // MOST_BUCKETS + 1], known[-1:]]
        along, low, high = x[seen][known], (mean - sd)[known], (mean + sd)[known]
        outline = np.r_[along, along[::-1]], np.r_[low, high[::-1]]
        self._band.setPath(pg.arrayToQPath(*outline))
        self._band.setBrush(self.theme.colour("band"))
        spanned["left"] += [low, high]
        side = self.side_of(self.curves[0])
        self._draw_goal(side, spanned[side])
        start, end = self.plot.left.viewRange()[0]
        since = (x[changed] - start) / (end - start) if (changed := self._goal_moved_at()) else 0
        self.goal.setSpan(min(max(since, 0), 1), 1)
        self.goal_label.viewTransformChanged()  # or it would stay where the line began before

    def backdrop_legend(self) -> list[LegendEntry]:
        """Return a legend entry for the solving score, only if it lies too high to be drawn."""
        is_far = self._goal() is not None and self._is_goal_far
        return [LegendEntry(self.goal_label.format, "green", "↑")] if is_far else []

    def readings(self, generation: int, height: float) -> list[str]:
        lines = super().readings(generation, height)
        spread = wording.number(self.lab.history.value("fitness_sd", generation))
        if not self._is_learning():
            lines.insert(len(self.shown_curves()), f"grey band: ± {spread}, one standard deviation")
        if np.isfinite(share := self.lab.history.value("learner_share", generation)):
            lines.append(f"the learner has {share:.0%} of the steps")
        return lines

    def _is_learning(self) -> bool:
        last = self.lab.history.last
        return last is not None and "learner_fitness" in last.statistics

    def _spec(self) -> Spec | None:
        """Return the open run's spec under its newest rules, or else the first compared run's."""
        if self.lab.file is None:
            return next((overlay.spec for overlay in self.timeline.overlays.values()), None)
        return self.lab.champion.spec if self.lab.champion else self.lab.file.spec

    def _goal(self) -> float | None:
        """Return the open run's goal, or else one that has always held for every compared run."""
        if self.lab.file is None:
            goals = {
                None if _rules_changed_at(run.history, run.experiment) else run.spec.threshold
                for run in self.timeline.overlays.values()
            }
            return goals.pop() if len(goals) == 1 else None
        spec = self._spec()
        return spec.threshold if spec else None

    def _goal_moved_at(self) -> int:
        """Return the generation from which the goal holds, since new rules can move it."""
        file = self.lab.file
        if file is None or self._goal() == file.spec.threshold:
            return 0
        return _rules_changed_at(self.lab.history, file.experiment)

    def _draw_goal(self, side: str, spanned: list[np.ndarray]) -> None:
        goal = self._goal()
        self.goal.setVisible(goal is not None)
        if goal is None:
            return
        values = np.concatenate([np.zeros(1), *spanned])
        values = values[np.isfinite(values)]
        self._is_goal_far = np.ptp(values) < LEAST_HEIGHT * (goal - values.min())
        self.goal.setVisible(not self._is_goal_far)
        if not self._is_goal_far:
            spanned.append(np.array([goal]))
        self.plot.put(self.goal, side)
        self.goal.setPos(goal)
        self.goal_label.setFormat(f"solved at {wording.number(goal)}")
        self.goal_label.setColor(self.theme.colour("green"))
        self.goal_label.setFont(sized_font(self.font(), self.theme.scaled(11)))
        self.goal.setPen(self.plot.pen("green", is_dashed=True))

    def _near_miss(self) -> str:
        history = self.lab.history
        champion = self.lab.champion
        goal = self._goal()
        if goal is None or champion is None or history.last is None or history.last.solved:
            return ""
        if champion.spec.is_exact or history.champion is None:
            return ""
        since = history.featured[history.featured_start[history.champion.scored] :]
        # Luck in training is the rule while a run goes on, and needs no remark then.
        was_lucky = not self.lab.is_active and bool((since["score"] >= goal).any())
        return near_miss(goal, history.champion, champion.test, was_lucky)

    def _compare_units(self) -> None:
        """Use two axes if fitness has its own unit, or is far less for its shorter episodes."""
        spec, series = self._spec(), self.lab.history.series
        if spec and (series("training_limit") < spec.step_limit).any():
            score, best = (abs(np.nan_to_num(series(c.statistic))).max() for c in self.curves[:2])
            self.has_two_units |= bool(score > 2 * best)
        rows = self.lab.history.featured[self._rows_compared :]
        self._rows_compared += len(rows)
        if self.lab.file and self.lab.file.experiment.task.may_have_fitness_unit:
            rows = rows[np.isfinite(rows["fitness"])]
            gaps = abs(rows["fitness"] - rows["score"]) - abs(rows["score"])
            self.has_two_units |= bool((gaps > PART_CREDIT).any())

    def _forget_units(self) -> None:
        self._rows_compared = 0
        self.has_two_units = False


def _rules_changed_at(history: History, experiment: Experiment) -> int:
    """Return the generation in which a run's rules last changed, or 0."""
    declared = experiment.settings.declared
    edited = [at for at, edit in history.edits if declared[edit.key].effect is Effect.RULES]
    return max([*edited, *(at for at, _ in history.task_changes)], default=0)

"""These plots show an arms race, in which the score against the coach may long stay flat."""

import numpy as np
import pyqtgraph as pg

from neatlab.algorithms.algorithm import Feature
from neatlab.engine.history.events import ChampionRated
from neatlab.engine.self_play.matches import Tally
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.curves_pane import Curve, CurvesPane
from neatlab.gui.widgets.plot import DASHES, LegendEntry

SMOOTHED_OVER = 20  # generations


class RatingPane(CurvesPane):
    """Plots each champion's rating, below or above a dashed line for the coach's."""

    title = "Rating"
    needs = Feature.RATINGS
    redraw_order = 1
    waiting = "Each champion plays the earlier ones, and its rating will climb here."
    curves = (Curve("champion_rating", "champion", "green", "left", True, 2, "champion's rating"),)
    from_zero = ()
    axis_titles = "rating", ""
    labels_edits = True

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.coach = pg.InfiniteLine(angle=0)
        self.plot.left.addItem(self.coach, ignoreBounds=True)

    def backdrop(self, x: np.ndarray, seen: slice, spanned: dict[str, list[np.ndarray]]) -> None:
        self.coach.setVisible(len(x) > 0)
        if len(x):
            self.coach.setPos(self._coachs_rating())
            self.coach.setPen(self.plot.pen("muted", is_dashed=True))
            spanned["left"].append(np.array([self._coachs_rating()]))

    def backdrop_legend(self) -> list[LegendEntry]:
        """Name the dashed line. After a clean sweep, it only bounds the coach's rating."""
        if self.lab.file is None or (rated := self._rated(len(self.lab.history))) is None:
            return []
        bound = {0.0: ", at least", 1.0: ", at most"}.get(Tally(*rated.coach).share, "")
        return [LegendEntry(self.lab.file.spec.coach.partition(" ")[2] + bound, "muted", DASHES)]

    def readings(self, generation: int, height: float) -> list[str]:
        lines = super().readings(generation, height)
        if self.lab.file and (rated := self._rated(generation)):
            lines[0] += f" ± {rated.error:.0f}" if rated.error else ""
            tally = wording.tally_text(Tally(*rated.coach))
            score = wording.number(self.lab.history.value("champion_score", generation))
            lines.append(f"{score} {self.lab.unit}: {tally}")
        return lines

    def _coachs_rating(self) -> float:
        return self.lab.history.value("coach_rating", len(self.lab.history) - 1)

    def _rated(self, generation: int) -> ChampionRated | None:
        """Return the event that rated the champion of a generation."""
        events = (event for at, event in reversed(self.lab.history.events) if at <= generation)
        return next((event for event in events if isinstance(event, ChampionRated)), None)


class RallyPane(CurvesPane):
    title = "Rally length"
    needs = Feature.RATINGS
    redraw_order = 2
    waiting = "How long the players keep a training game going will show here."
    curves = (
        Curve("rally_length", "in training", "blue", width=2, meaning="mean steps of its games"),
    )
    axis_titles = "steps", ""

    def plotted(self, values: np.ndarray) -> np.ndarray:
        """Return a running mean, since all of a generation play the same few serves."""
        ends = np.arange(1, len(values) + 1)
        starts = np.maximum(ends - SMOOTHED_OVER, 0)
        sums = np.r_[0, values.cumsum()]
        return (sums[ends] - sums[starts]) / (ends - starts)

    def readings(self, generation: int, height: float) -> list[str]:
        note = f"The line is the mean of the last {SMOOTHED_OVER} generations."
        return [*super().readings(generation, height), note]

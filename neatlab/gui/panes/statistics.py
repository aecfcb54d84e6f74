"""The plots that only show a few of a run's statistics."""

import numpy as np

from neatlab.algorithms.algorithm import Feature
from neatlab.gui.panes.base.curves_pane import Curve, CurvesPane


class ComplexityPane(CurvesPane):
    title = "Complexity"
    needs = Feature.GROWTH
    needs_any_of = ("mutation.structural",)
    waiting = "The size of the average network, in connections and hidden nodes, will show here."
    curves = (
        Curve("connections", "connections", "blue", meaning="mean connections"),
        Curve("hidden_nodes", "hidden nodes", "pink", "right", meaning="mean hidden nodes"),
    )
    from_zero = ("right",)
    axis_titles = "connections", "hidden nodes"


class DiversityPane(CurvesPane):
    title = "Diversity"
    needs = Feature.DIVERSITY
    waiting = "How much the genomes differ, and how often they mutate, will show here."
    curves = (
        Curve(
            "diversity",
            "spread of weights",
            "blue",
            meaning="a weight's standard deviation among genomes, as a share of its range",
        ),
        Curve(
            "mutation_threshold",
            "chance of mutation",
            "pink",
            "right",
            is_stepped=True,
            meaning="chance that a child mutates, and then once more",
        ),
    )
    axis_titles = "spread", "chance"


class AdaptationPane(CurvesPane):
    title = "Adaptation"
    needs_any_of = (
        "strategy.adapt",
        "episodes.adapt_training",
        "episodes.adapt_limit",
        "episodes.first_limit",
    )
    waiting = "The step of the search, and the number and length of its episodes, will show here."
    curves = (
        Curve("step", "step", "blue", width=2),
        Curve("training_episodes", "episodes", "green", is_stepped=True, width=2),
        Curve("training_limit", "episode length", "pink", "right", is_stepped=True, width=2),
    )

    def shown_curves(self) -> list[Curve]:
        """Leave out the curves that have never moved, unless none has."""
        history = self.lab.history
        known = [curve for curve in self.curves if curve.statistic in history.names]
        return [each for each in known if np.ptp(history.series(each.statistic)) > 0] or known

    def side_of(self, curve: Curve) -> str:
        return curve.side if len(self.shown_curves()) > 1 else "left"

    def axis_names(self) -> tuple[str, str]:
        left = [curve.name for curve in self.shown_curves() if self.side_of(curve) == "left"]
        return ", ".join(left), "length"


class CoveragePane(CurvesPane):
    title = "Coverage"
    needs = Feature.MAP
    waiting = "How much of the map is filled, and how well, will show here."
    curves = (
        Curve("qd_score", "QD score", "green", width=2),
        Curve("coverage", "coverage", "blue", "right", width=2, meaning="share of cells filled"),
    )
    axis_titles = "QD score", "coverage"

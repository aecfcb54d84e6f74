"""The plots that are no more than a few of a run's statistics."""

from neatlab.algorithms.algorithm import Feature
from neatlab.gui.panes.base.curves_pane import Curve, CurvesPane


class ComplexityPane(CurvesPane):
    title = "Complexity"
    needs = Feature.GROWTH
    waiting = "The mean numbers of connections and hidden nodes will show here."
    curves = (
        Curve("connections", "connections", "blue"),
        Curve("hidden_nodes", "hidden nodes", "pink", "right"),
    )
    axis_names = ("connections", "hidden nodes")
    from_zero = ("right",)
    names_bottom = True


class DistancePane(CurvesPane):
    title = "Distance"
    needs = Feature.SPECIES
    waiting = "The mean distance to a species' representative, in its three terms, will show here."
    curves = (
        Curve("distance_weights", "weights", "blue"),
        Curve("distance_disjoint", "disjoint", "pink"),
        Curve("distance_excess", "excess", "green"),
    )
    axis_names = ("mean distance", "")
    names_bottom = True


class DiversityPane(CurvesPane):
    title = "Diversity"
    needs = Feature.DIVERSITY
    waiting = "How much the genomes differ, and how often they mutate, will show here."
    curves = (
        Curve("diversity", "sd of a weight, in ranges", "blue"),
        Curve("mutation_threshold", "mutation threshold", "pink", "right", is_stepped=True),
    )
    axis_names = ("diversity", "threshold")
    names_bottom = True


class AdaptationPane(CurvesPane):
    title = "Adaptation"
    waiting = "The step of the search, and the number and length of its episodes, will show here."
    curves = (
        Curve("step", "step", "blue", width=2),
        Curve("training_episodes", "episodes", "green", is_stepped=True, width=2),
        Curve("training_limit", "episode length", "pink", "right", is_stepped=True, width=2),
    )
    axis_names = ("step, episodes", "length")
    names_bottom = True

"""Every pane, and where it lies in each workspace. A new pane is added here."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from PySide6.QtCore import Qt

from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.panes.behaviour_map import MapPane
from neatlab.gui.panes.behaviours import BehavioursPane
from neatlab.gui.panes.births.pane import BirthsPane
from neatlab.gui.panes.champion import ChampionPane
from neatlab.gui.panes.episode import EpisodePane
from neatlab.gui.panes.family_tree import FamilyTreePane
from neatlab.gui.panes.fitness import FitnessPane
from neatlab.gui.panes.front import FrontPane
from neatlab.gui.panes.game.pane import GamePane
from neatlab.gui.panes.genomes import GenomesPane
from neatlab.gui.panes.lineage import LineagePane
from neatlab.gui.panes.log import LogPane
from neatlab.gui.panes.network import NetworkPane
from neatlab.gui.panes.pictures.pane import PicturesPane
from neatlab.gui.panes.runs import RunsPane
from neatlab.gui.panes.self_play import RallyPane, RatingPane
from neatlab.gui.panes.settings import SettingsPane
from neatlab.gui.panes.shares import SharesPane
from neatlab.gui.panes.species import SpeciesPane
from neatlab.gui.panes.statistics import AdaptationPane, ComplexityPane, CoveragePane, DiversityPane
from neatlab.gui.panes.study.pane import StudyPane
from neatlab.gui.panes.threshold import ThresholdPane
from neatlab.gui.panes.what_if import WhatIfPane
from neatlab.gui.panes.who_beats_whom import WhoBeatsWhomPane

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Stack(NamedTuple):
    """Panes that take turns in one place. `share` is its part of the split that holds it."""

    share: float
    panes: tuple[type[Pane], ...]


class Split(NamedTuple):
    share: float
    direction: Qt.Orientation
    parts: tuple["Split | Stack", ...]


IsOffered = Callable[[type[Pane]], bool]


class Workspace(NamedTuple):
    """`arrange` gives the default layout, knowing which panes suit the run.

    Without `has_tabs`, the panes that are out of sight are listed under More.
    """

    name: str
    help: str
    arrange: Callable[[IsOffered], Split]
    has_tabs: bool = True

    @property
    def panes(self) -> list[type[Pane]]:
        return [pane for stack in stacks_of(self.arrange(lambda _: True)) for pane in stack.panes]


def stacks_of(part: Split | Stack) -> Iterator[Stack]:
    if isinstance(part, Stack):
        yield part
    else:
        for each in part.parts:
            yield from stacks_of(each)


def _stack(share: float, *panes: type[Pane]) -> Stack:
    return Stack(share, panes)


def _across(share: float, *parts: Split | Stack) -> Split:
    return Split(share, ACROSS, parts)


def _down(share: float, *parts: Split | Stack) -> Split:
    return Split(share, DOWN, parts)


# Evolve shows the first three plots that suit the run.
_PLOTS = (
    RatingPane,
    RallyPane,
    WhoBeatsWhomPane,
    FitnessPane,
    SharesPane,
    ThresholdPane,
    CoveragePane,
    DiversityPane,
    AdaptationPane,
    ComplexityPane,
)
_BESIDE_THE_GAME = (
    NetworkPane,
    ChampionPane,
    GenomesPane,
    SpeciesPane,
    BehavioursPane,
    LogPane,
    RunsPane,
)


def _plots(share: float, most: int, is_offered: IsOffered) -> Split:
    """Return a row of at most `most` plots. The other plots are stacked behind the last."""
    *alone, last = [plot for plot in _PLOTS if is_offered(plot)][:most]
    rest = [plot for plot in _PLOTS if plot not in (*alone, last)]
    return _across(share, *(_stack(1, plot) for plot in alone), _stack(1, last, *rest))


def _evolve(is_offered: IsOffered) -> Split:
    settings = _stack(0.17, SettingsPane)
    if results := list(filter(is_offered, (MapPane, FrontPane))):
        width = 0.52 if is_offered(MapPane) else 0.46
        large = _down(width, _stack(0.71, *results, PicturesPane), _plots(0.29, 2, is_offered))
        side = _down(0.83 - width, _stack(0.52, GamePane), _stack(0.48, *_BESIDE_THE_GAME))
        return _across(1, settings, large, side)
    if is_offered(PicturesPane):
        others = _stack(0.42, *_BESIDE_THE_GAME, SettingsPane, *_PLOTS)
        return _across(1, _stack(0.71, PicturesPane), _down(0.29, _stack(0.58, GamePane), others))
    top = _across(0.71, _stack(0.7, GamePane), _stack(0.3, *_BESIDE_THE_GAME))
    return _across(1, settings, _down(0.83, top, _plots(0.29, 3, is_offered)))


def _watch(_: IsOffered) -> Split:
    side = _down(0.28, _stack(0.47, ChampionPane), _stack(0.53, NetworkPane))
    return _across(1, _stack(0.72, GamePane), side)


def _explain(_: IsOffered) -> Split:
    left = _down(0.39, _stack(0.54, GamePane), _stack(0.46, GenomesPane, SpeciesPane, ChampionPane))
    large = _stack(0.66, NetworkPane, BirthsPane, FamilyTreePane)
    return _across(1, left, _down(0.61, large, _stack(0.34, LineagePane, EpisodePane, WhatIfPane)))


def _compare(_: IsOffered) -> Split:
    return _across(1, _stack(0.27, RunsPane), _stack(0.73, FitnessPane, ComplexityPane, StudyPane))


EVOLVE = Workspace("Evolve", "Watch a run learn, and change its settings", _evolve, has_tabs=False)
WATCH = Workspace("Watch", "Watch one champion, large", _watch)
EXPLAIN = Workspace(
    "Explain", "See why a genome plays as it does, and where it came from", _explain
)
COMPARE = Workspace("Compare", "Compare runs, and study many seeds", _compare)
WORKSPACES = {workspace.name: workspace for workspace in (EVOLVE, WATCH, EXPLAIN, COMPARE)}
PANES = list(dict.fromkeys(pane for workspace in WORKSPACES.values() for pane in workspace.panes))

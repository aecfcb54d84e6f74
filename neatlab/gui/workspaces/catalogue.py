"""Every pane, and where it lies in each workspace. A new pane is added here."""

from collections.abc import Iterator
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
from neatlab.gui.panes.game.pane import GamePane
from neatlab.gui.panes.genomes import GenomesPane
from neatlab.gui.panes.lineage import LineagePane
from neatlab.gui.panes.log import LogPane
from neatlab.gui.panes.network import NetworkPane
from neatlab.gui.panes.runs import RunsPane
from neatlab.gui.panes.settings import SettingsPane
from neatlab.gui.panes.shares import SharesPane
from neatlab.gui.panes.species import SpeciesPane
from neatlab.gui.panes.statistics import AdaptationPane, ComplexityPane, CoveragePane, DiversityPane
from neatlab.gui.panes.study.pane import StudyPane
from neatlab.gui.panes.threshold import ThresholdPane
from neatlab.gui.panes.what_if import WhatIfPane

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Stack(NamedTuple):
    """Panes that take turns in one place. `share` is its part of the split that holds it."""

    share: float
    panes: tuple[type[Pane], ...]


class Split(NamedTuple):
    share: float
    direction: Qt.Orientation
    parts: tuple["Split | Stack", ...]


class Workspace(NamedTuple):
    name: str
    help: str
    arrangement: Split

    @property
    def panes(self) -> list[type[Pane]]:
        return [pane for stack in stacks_of(self.arrangement) for pane in stack.panes]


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


_STAGE = _across(
    0.66,
    _stack(0.65, GamePane),
    _stack(0.35, MapPane, NetworkPane, GenomesPane, SpeciesPane, BehavioursPane, LogPane),
)
_PLOTS = _across(
    0.34,
    _stack(0.35, FitnessPane),
    _stack(0.30, SharesPane, DiversityPane),
    _stack(0.35, ThresholdPane, CoveragePane, AdaptationPane, ComplexityPane),
)
EVOLVE = Workspace(
    "Evolve",
    "Watch a run learn, and change its settings",
    _across(1, _stack(0.205, SettingsPane, RunsPane), _down(0.795, _STAGE, _PLOTS)),
)
WATCH = Workspace(
    "Watch",
    "One champion, large",
    _across(
        1,
        _stack(0.72, GamePane),
        _down(0.28, _stack(0.48, ChampionPane), _stack(0.52, NetworkPane)),
    ),
)
EXPLAIN = Workspace(
    "Explain",
    "Why a genome plays as it does, and where it came from",
    _across(
        1,
        _down(0.39, _stack(0.54, GamePane), _stack(0.46, GenomesPane, SpeciesPane)),
        _down(
            0.61,
            _stack(0.66, NetworkPane, BirthsPane, FamilyTreePane, ChampionPane),
            _stack(0.34, LineagePane, EpisodePane, WhatIfPane),
        ),
    ),
)
COMPARE = Workspace(
    "Compare",
    "Runs side by side, and studies of many seeds",
    _across(1, _stack(0.27, RunsPane), _stack(0.73, FitnessPane, ComplexityPane, StudyPane)),
)
WORKSPACES = {workspace.name: workspace for workspace in (EVOLVE, WATCH, EXPLAIN, COMPARE)}
PANES = list(dict.fromkeys(pane for workspace in WORKSPACES.values() for pane in workspace.panes))

"""Every pane, and where it lies in the default layout. A new pane is added here."""

from typing import NamedTuple

from neatlab.gui.panes.alignment import AlignmentPane
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.panes.compatibility import CompatibilityPane
from neatlab.gui.panes.differences import DifferencesPane
from neatlab.gui.panes.episode import EpisodePane
from neatlab.gui.panes.fitness import FitnessPane
from neatlab.gui.panes.game import GamePane
from neatlab.gui.panes.genomes import GenomesPane
from neatlab.gui.panes.grid import GridPane
from neatlab.gui.panes.kept import KeptPane
from neatlab.gui.panes.lineage import LineagePane
from neatlab.gui.panes.log import LogPane
from neatlab.gui.panes.network import NetworkPane
from neatlab.gui.panes.runs import RunsPane
from neatlab.gui.panes.score_test import ScoreTestPane
from neatlab.gui.panes.settings import SettingsPane
from neatlab.gui.panes.shares import SharesPane
from neatlab.gui.panes.species import SpeciesPane
from neatlab.gui.panes.statistics import (
    AdaptationPane,
    ComplexityPane,
    DistancePane,
    DiversityPane,
)
from neatlab.gui.panes.study import StudyPane
from neatlab.gui.panes.what_if import WhatIfPane


class Stack(NamedTuple):
    share: float  # of the height
    panes: tuple[type[Pane], ...]


class DockColumn(NamedTuple):
    share: float  # of the width
    stacks: tuple[Stack, ...]


COLUMNS = (
    DockColumn(0.205, (Stack(1, (SettingsPane, RunsPane)),)),
    DockColumn(
        0.46,
        (
            Stack(0.39, (FitnessPane, StudyPane)),
            Stack(0.29, (SharesPane, DiversityPane, EpisodePane, ScoreTestPane, LineagePane)),
            Stack(
                0.32,
                (
                    CompatibilityPane,
                    AdaptationPane,
                    ComplexityPane,
                    DistancePane,
                    KeptPane,
                    DifferencesPane,
                    WhatIfPane,
                    AlignmentPane,
                ),
            ),
        ),
    ),
    DockColumn(
        0.335,
        (
            Stack(0.51, (GamePane, GridPane)),
            Stack(0.49, (NetworkPane, GenomesPane, SpeciesPane, LogPane)),
        ),
    ),
)
CLOSED_AT_FIRST: tuple[type[Pane], ...] = (
    StudyPane,
    EpisodePane,
    ScoreTestPane,
    LineagePane,
    DifferencesPane,
    WhatIfPane,
    AlignmentPane,
    GridPane,
)

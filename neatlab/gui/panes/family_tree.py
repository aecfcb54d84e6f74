"""Draws which species split from which, and when and why each ended."""

from collections import defaultdict

import numpy as np

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.population import NOBODY
from neatlab.engine.history.species_tree import Branch
from neatlab.exchange.tables import csv_text
from neatlab.gui.models.genealogy import Genealogy
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.generation_pane import GenerationPane
from neatlab.gui.widgets.job_bar import JobBar
from neatlab.gui.widgets.tree_item import SpeciesBand, TreeItem
from neatlab.gui.wording import FATES

END_MARKS = {"stagnant": "✕", "outranked": "▽", "empty": "○"}
LANE_PIXELS = 13  # the least height at which every species gets a lane of its own
PIXELS_PER_SPECIES = 12  # of the plot's width; with less, only the main line is drawn
PIXELS_PER_POINT = 3


class FamilyTreePane(GenerationPane):
    title = "Family tree"
    redraw_order = 2
    needs = Feature.SPECIES
    waiting = "Each species will get a band here, joined to the one that it split from."

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.genealogy = Genealogy(self, self.lab, models.new_job())
        self.lanes: dict[int, int] = {}  # by species
        self._item = TreeItem(self.theme)
        self.plot.left.addItem(self._item, ignoreBounds=True)
        self.plot.left.invertY()
        self.plot.axes["left"].setOpacity(0)
        self.plot.left_width = 24
        self.edit_marks.hide()
        self.figure.layout().addWidget(JobBar(self.genealogy.job))  # type: ignore[union-attr]
        self.watch(self.genealogy.changed, self.genealogy.job.changed)

    def draw(self, x: np.ndarray, seen: slice) -> None:
        self.name_axes("")
        box = self.plot.left
        tree = self.genealogy.current_tree()
        first, after, _ = seen.indices(len(x))
        in_view = tree.between(first, after - 1)
        shown = tree.main_line(in_view, after - 1, max(int(box.width() // PIXELS_PER_SPECIES), 1))
        self.lanes = tree.lanes(shown, int(box.height() // LANE_PIXELS))
        box.setYRange(-0.6, max(self.lanes.values(), default=0) + 0.6, padding=0)
        branches = [tree.branches[species] for species in shown]
        largest = max((max(branch.sizes) for branch in branches), default=1)
        stride = max((after - first) * PIXELS_PER_POINT // max(int(box.width()), 1), 1)
        selected = self._selected_species()
        forks = _forks(branches, x)
        sampled = range(first, after, stride)
        bands = [
            self._band(branch, x, sampled, largest)._replace(
                split=forks[branch.species], is_selected=branch.species == selected
            )
            for branch in branches
        ]
        self._item.show_bands(bands, self.plot.font())
        causes = {branch.cause for branch in branches}
        marks = [
            (FATES[cause], "text", mark) for cause, mark in END_MARKS.items() if cause in causes
        ]
        self.set_legend([("thick: many genomes", "muted", "◆"), ("split", "text", "•"), *marks])
        self.set_remark(self._remark(len(shown), len(in_view)))

    def readings(self, generation: int, height: float) -> list[str]:
        if (branch := self._branch_at(generation, height)) is None:
            return []
        origin = "" if branch.parent in (None, NOBODY) else f", from species {branch.parent}"
        at = min(max(generation, branch.born), branch.last)
        fate = (
            f"{FATES[branch.cause].capitalize()} in {branch.last + 1}" if branch.cause else "Alive"
        )
        return [
            f"Species {branch.species}: {branch.sizes[at - branch.born]} genomes",
            f"Founded in {branch.born}{origin}",
            fate,
        ]

    def select(self, generation: int, height: float) -> None:
        if (branch := self._branch_at(generation, height)) is None:
            super().select(generation, height)
            return
        rows = self.lab.history.featured_at(min(max(generation, branch.born), branch.last))
        self.selection.show_row(rows[(rows["species"] == branch.species) & (rows["size"] > 0)][0])

    def csv(self) -> str:
        rows = [
            (
                branch.species,
                "" if branch.parent is None or branch.parent == NOBODY else branch.parent,
                branch.born,
                branch.last + 1 if branch.cause else "",
                FATES.get(branch.cause, "alive"),
            )
            for branch in self.genealogy.current_tree().branches.values()
        ]
        return csv_text(["species", "parent", "founded", "ended", "fate"], rows)

    def _band(self, branch: Branch, x: np.ndarray, sampled: range, largest: int) -> SpeciesBand:
        first = max(branch.born, sampled.start)
        last = min(branch.last, sampled.stop - 1)
        generations = [*range(first, last, sampled.step), last]
        sizes = np.array([branch.sizes[at - branch.born] for at in generations])
        is_split_shown = branch.parent is not None and branch.born == first
        return SpeciesBand(
            str(branch.species),
            self.timeline.species_colour(branch.species),
            self.lanes[branch.species],
            self.lanes.get(branch.parent or 0) if is_split_shown else None,
            x[generations],
            sizes / largest,
            END_MARKS.get(branch.cause, "") if last == branch.last else "",
        )

    def _selected_species(self) -> int | None:
        origin = self.selection.origin
        if origin is None or origin.generation >= len(self.lab.history) or self.is_exporting:
            return None
        rows = self.lab.history.featured_at(origin.generation)
        return next(iter(rows["species"][rows["genome"] == origin.genome].tolist()), None)

    def _branch_at(self, generation: int, height: float) -> Branch | None:
        """Return the species nearest to a generation in the tree's row at `height`, or None."""
        branches = self.genealogy.current_tree().branches
        in_lane = [
            branches[species]
            for species, lane in self.lanes.items()
            if lane == round(height) and species in branches
        ]

        def gap(branch: Branch) -> int:
            return max(branch.born - generation, generation - branch.last, 0)

        nearest = min(in_lane, key=gap, default=None)
        return nearest if nearest and gap(nearest) <= 1 + len(self.lab.history) // 100 else None

    def _remark(self, shown: int, in_view: int) -> str:
        if self.genealogy.job.is_busy:
            return "This run did not record its splits. They are being found by breeding it again."
        if self.genealogy.current_tree().unrecorded():
            return "This run did not record its splits, so some are missing."
        if shown == in_view:
            return ""
        hint = "" if self.is_exporting else " Scroll to zoom in and see the rest."
        return (
            f"{shown} of {in_view:,} species: the largest, the living, and their ancestors.{hint}"
        )


def _forks(branches: list[Branch], x: np.ndarray) -> dict[int, float]:
    """Return the x at which each species leaves its parent. Splits in one step are spread out."""
    parents: defaultdict[int, list[int | None]] = defaultdict(list)
    for branch in branches:
        if branch.parent not in parents[branch.born]:
            parents[branch.born].append(branch.parent)
    lasts = {branch.species: branch.last for branch in branches}
    forks = {}
    for branch in branches:
        start, end = x[max(branch.born - 1, 0)], x[branch.born]
        if lasts.get(branch.parent or 0, 0) < branch.born:  # its parent's band ends there
            end = start
        others = parents[branch.born]
        forks[branch.species] = start + (end - start) * others.index(branch.parent) / len(others)
    return forks

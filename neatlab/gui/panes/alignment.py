"""Two genomes side by side, aligned by innovation number, and the distance between them."""

from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QPushButton

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.neat.alignment import aligned
from neatlab.algorithms.neat.distance import DistanceCoefficients, distance_terms
from neatlab.exchange.tables import csv_text
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.figure_pane import FigurePane
from neatlab.gui.widgets.gene_rows import KIND_COLOURS, GenePair, GeneRows
from neatlab.gui.widgets.picture_export import export_figure
from neatlab.gui.widgets.plain import column, eliding_label, label, row, tip
from neatlab.gui.widgets.table import Column, Table
from neatlab.replay.agent import Agent
from neatlab.runs.ancestry import connection_name

KINDS_HELP = (
    "matching: both genomes have the gene. disjoint: only one has it, and the other has newer "
    "genes. excess: only one has it, and it is newer than all of the other's."
)


class AlignmentPane(FigurePane):
    title = "Two genomes"
    needs = Feature.GROWTH

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._selection = models.selection
        self._pinned: tuple[Agent, str] | None = None
        self.pin = QPushButton("Pin the one on show as A")
        self.pin.clicked.connect(self._pin)
        self._names = eliding_label("muted")
        self.sum = label(wraps=True)
        self.table = Table("Genes", sorted_by=0)
        head = row(self.pin, self._names)
        head.setStretchFactor(self._names, 1)
        self.genes = GeneRows(self.theme)
        self.genes.setToolTip(tip(KINDS_HELP))
        self._rows: list[tuple[Any, ...]] = []  # for the export
        self.offer_menu(self.genes)
        self.offer_menu(self.table)
        self.set_body(column(head, self.sum, self.genes, self.table))
        self.watch(self._selection.changed)
        self.lab.replaced.connect(self._unpin)

    def refresh(self) -> None:
        second = self._selection.agent
        if second is None or self._selection.origin is None:
            self.show_notice("Select a genome of this run to compare it with another.")
            return
        self.show_notice("")
        if self._pinned is None:
            self._names.setText("")
            self.sum.setText("Pin one genome, then select another on a plot or in a table.")
            self._rows = []
            self.genes.show_pairs([])
            self.table.fill([])
            return
        first, caption = self._pinned
        ours = first.network.connections
        theirs = second.network.connections
        rows = aligned(ours, theirs)
        genes = [ours[a] if a >= 0 else theirs[b] for a, b in rows[["ours", "theirs"]].tolist()]
        self._names.setText(f"A: {caption}.  B: {self._selection.caption}.")
        names = [connection_name(gene, first.spec) for gene in genes]
        pairs = [
            GenePair(number, kind, _weight(ours, a), _weight(theirs, b))
            for number, a, b, kind in rows.tolist()
        ]
        self.genes.show_pairs(pairs)
        self._rows = [
            (number, kind, name, *_cells(ours, a), *_cells(theirs, b))
            for (number, a, b, kind), name in zip(rows.tolist(), names, strict=True)
        ]
        self.table.fill(
            [
                Column("Innovation", rows["innovation"], "Genes with one origin share it", str),
                Column("Kind", rows["kind"], KINDS_HELP, colour=self._colour_of),
                Column("A", [pair.first for pair in pairs], "Its weight in A"),
                Column("B", [pair.second for pair in pairs], "Its weight in B"),
                Column("Connection", names),
            ]
        )
        counts = {kind: int((rows["kind"] == kind).sum()) for kind in KIND_COLOURS}
        settings = self.lab.draft.shown_settings()
        if "speciation.threshold" not in settings:  # a script's run has neat-python's distance
            self.sum.setText(", ".join(f"{count} {kind}" for kind, count in counts.items()) + ".")
            return
        excess, disjoint, weights = distance_terms(
            ours.copy(),
            theirs.copy(),
            DistanceCoefficients.of(settings, first.network.inputs, first.network.outputs),
        )
        self.sum.setText(
            f"Distance {excess + disjoint + weights:.3f} = "
            f"{excess:.3f} for {counts['excess']} excess + "
            f"{disjoint:.3f} for {counts['disjoint']} disjoint + "
            f"{weights:.3f} for the weights of {counts['matching']} matching. "
            f"The threshold is {settings['speciation.threshold']:.3f}."
        )

    def fill_menu(self, menu: QMenu, position: QPoint) -> None:
        super().fill_menu(menu, position)
        menu.actions()[-1].setEnabled(bool(self._rows))

    def csv(self) -> str:
        sides = ["a_weight", "a_enabled", "b_weight", "b_enabled"]
        return csv_text(["innovation", "kind", "connection", *sides], self._rows)

    def write_figure(self, path: Path) -> None:
        caption = f"{self._names.text()}\n{self.sum.text()}"
        size = self.genes.sheet_size(caption)
        export_figure(path, size, lambda on: self.genes.paint_sheet(on, caption), self.csv())

    def _colour_of(self, kind: str) -> str:
        return self.theme.colour(KIND_COLOURS[kind]).name()

    def _pin(self) -> None:
        if self._selection.agent:
            self._pinned = self._selection.agent, self._selection.caption
            self.invalidate()

    def _unpin(self) -> None:
        self._pinned = None


def _cells(genes: np.ndarray, place: int) -> tuple[Any, ...]:
    return ("", "") if place < 0 else genes[["weight", "enabled"]][place].tolist()


def _weight(genes: np.ndarray, place: int) -> str:
    if place < 0:
        return ""
    return f"{genes['weight'][place]:+.3f}" + ("" if genes["enabled"][place] else " off")

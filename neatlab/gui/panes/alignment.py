"""Two genomes side by side, aligned by innovation number, and the distance between them."""

import numpy as np
from PySide6.QtWidgets import QPushButton

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.neat.alignment import aligned
from neatlab.algorithms.neat.distance import DistanceCoefficients, distance_terms
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.plain import column, eliding_label, label, row
from neatlab.gui.widgets.table import Column, Table
from neatlab.replay.agent import Agent
from neatlab.runs.ancestry import connection_name

COLOURS = {"matching": "faint", "disjoint": "pink", "excess": "green"}


class AlignmentPane(Pane):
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
        self.set_body(column(head, self.sum, self.table))
        self.watch(self._selection.changed)
        self.lab.replaced.connect(self._unpin)

    def refresh(self) -> None:
        second = self._selection.agent
        if second is None or self._selection.origin is None:
            self.say("Select a genome of this run to compare it with another.")
            return
        self.say("")
        if self._pinned is None:
            self._names.setText("")
            self.sum.setText("Pin one genome, then select another on a plot or in a table.")
            self.table.fill([])
            return
        first, caption = self._pinned
        ours = first.network.connections
        theirs = second.network.connections
        rows = aligned(ours, theirs)
        genes = [ours[a] if a >= 0 else theirs[b] for a, b in rows[["ours", "theirs"]].tolist()]
        self._names.setText(f"A: {caption}.  B: {self._selection.caption}.")
        self.table.fill(
            [
                Column("Innovation", rows["innovation"], text=str),
                Column("Kind", rows["kind"], colour=lambda k: self.theme.colour(COLOURS[k]).name()),
                Column("A", [_weight(ours, place) for place in rows["ours"]]),
                Column("B", [_weight(theirs, place) for place in rows["theirs"]]),
                Column("Connection", [connection_name(gene, first.spec) for gene in genes]),
            ]
        )
        settings = self.lab.draft.shown_settings()
        excess, disjoint, weights = distance_terms(
            ours.copy(),
            theirs.copy(),
            DistanceCoefficients.of(settings, first.network.inputs, first.network.outputs),
        )
        counts = {kind: int((rows["kind"] == kind).sum()) for kind in COLOURS}
        self.sum.setText(
            f"Distance {excess + disjoint + weights:.3f} = "
            f"{excess:.3f} for {counts['excess']} excess + "
            f"{disjoint:.3f} for {counts['disjoint']} disjoint + "
            f"{weights:.3f} for the weights of {counts['matching']} matching. "
            f"The threshold is {settings['speciation.threshold']:.3f}."
        )

    def _pin(self) -> None:
        if self._selection.agent:
            self._pinned = self._selection.agent, self._selection.caption
            self.invalidate()

    def _unpin(self) -> None:
        self._pinned = None


def _weight(genes: np.ndarray, place: int) -> str:
    if place < 0:
        return ""
    return f"{genes['weight'][place]:+.3f}" + ("" if genes["enabled"][place] else " off")

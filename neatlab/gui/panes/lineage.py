"""Plots the ancestry of the selected genome, as a timeline of its structural innovations."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QCheckBox

from neatlab.algorithms.algorithm import Feature
from neatlab.engine.agent import Origin
from neatlab.exchange.tables import csv_text
from neatlab.gui.models.job import JobContext
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.plot_pane import PlotPane
from neatlab.gui.widgets.body_strip import AncestralBodies, BodyStrip, bodies_of
from neatlab.gui.widgets.job_bar import JobBar
from neatlab.gui.widgets.plain import Grow, column, row
from neatlab.gui.widgets.plot import LegendEntry, fit, stepped
from neatlab.gui.widgets.table import Column, Table
from neatlab.runs.ancestry import Ancestor, trace_ancestors

NEW_NODE = LegendEntry("new node", "pink", "●")
NEW_CONNECTION = LegendEntry("new connection", "blue", "●")
OTHER = LegendEntry("other", "muted", "●")
KINDS = NEW_NODE, NEW_CONNECTION, OTHER


class LineagePane(PlotPane):
    title = "Lineage"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._selection = models.selection
        self.job = models.new_job()
        self._line: list[Ancestor] = []
        self._of: Origin | None = None
        self.listed: list[Ancestor] = []
        self.everyone = QCheckBox("All ancestors")
        self.everyone.setToolTip("Also those that differ from their parent only in their weights")
        self.extras.addWidget(self.everyone)
        self.table = Table("Ancestors", sorted_by=0)
        self.table.chosen.connect(lambda place: self._play(self.listed[place]))
        self._curve = self.plot.add_line(self.plot.left)
        self.marks = pg.ScatterPlotItem()
        self.marks.sigClicked.connect(self._mark_clicked)
        self.plot.left.addItem(self.marks, ignoreBounds=True)
        self.plot.axes["left"].style["finest"] = self.plot.axes["bottom"].style["finest"] = 1
        both = row(Grow(self.figure), Grow(self.table))
        self.progress = JobBar(self.job)
        self._bodies: AncestralBodies = []
        self.bodies = BodyStrip(models.theme)
        self.bodies.chosen.connect(self._play)
        self.set_body(column(Grow(self.bodies, 2), Grow(both, 3), self.progress))
        self.watch(self._selection.changed, self.everyone.toggled, self.job.changed)
        self.lab.replaced.connect(self._forget)

    def refresh(self) -> None:
        origin = self._selection.origin
        if origin is None:
            self.show_notice("Select a genome of a run to see its ancestors.")
            return
        self.show_notice("")
        if origin != self._of and origin.genome not in [each.genome.id for each in self._line]:
            self._trace(origin)
        self.set_remark("Tracing its ancestors…" if self.job.is_busy else "")
        self.bodies.show_bodies(self._bodies, origin.genome)
        is_fixed = Feature.GROWTH not in self.lab.features
        self.everyone.setVisible(not is_fixed)
        lists_all = is_fixed or self.everyone.isChecked()
        self.listed = [
            each
            for each in self._line
            if lists_all or each.change or each is self._line[-1] or each.genome.id == origin.genome
        ]
        born = np.array([each.genome.born for each in self.listed], float)
        genes = np.array([len(each.genome.connections) for each in self.listed], float)
        is_playing = np.array([each.genome.id == origin.genome for each in self.listed], bool)
        changes = [each.change or "weights only" for each in self.listed]
        columns = [
            Column("Born", born, "In which generation"),
            Column("Change", changes, "From its parent. Click a row to see it in the network."),
        ]
        self.table.fill(columns, is_playing)
        self._curve.setData(*stepped(born, genes))
        self._curve.setPen(self.plot.pen("faint"))
        brushes = {kind: pg.mkBrush(self.theme.colour(kind.colour)) for kind in KINDS}
        kinds = [_kind_of(each) for each in self.listed]
        ring = self.plot.pen("green", 2)
        no_ring = pg.mkPen(None)
        self.marks.setData(
            born,
            genes,
            brush=[brushes[kind] for kind in kinds],
            pen=[ring if playing else no_ring for playing in is_playing],
            size=np.where(is_playing, 12, 7),
        )
        self.plot.left.setXRange(0, max(born.max(initial=0), 1), padding=0.05)
        fit(self.plot.left, [genes])
        self.plot.name_axes("genes", bottom="generation")
        self.set_legend([] if is_fixed else [kind for kind in KINDS if kind in kinds])

    def csv(self) -> str:
        rows = [
            (a.genome.born, a.genome.id, len(a.genome.connections), a.change) for a in self.listed
        ]
        return csv_text(["born", "genome", "connection_genes", "change"], rows)

    def _trace(self, origin: Origin) -> None:
        saved = self.lab.file_when_saved()
        self._of = origin

        def work(context: JobContext) -> tuple[list[Ancestor], AncestralBodies]:
            file = saved()
            line = trace_ancestors(file, origin.genome, origin.generation, context.report)
            return line, bodies_of(line, file)

        def show(traced: tuple[list[Ancestor], AncestralBodies]) -> None:
            self._line, self._bodies = traced
            self.invalidate()

        self.job.start(work, show)

    def _play(self, ancestor: Ancestor) -> None:
        genome = ancestor.genome
        caption = f"Ancestor born in generation {genome.born}"
        self._selection.show_read(
            lambda file: file.agent(genome, genome.born), caption, genome.born
        )
        self._selection.ancestor = ancestor

    def _mark_clicked(self, _: object, points: Any, __: object) -> None:
        self._play(self.listed[points[0].index()])

    def _forget(self) -> None:
        self.job.cancel()
        self._line, self._bodies = [], []
        self._of = None


def _kind_of(ancestor: Ancestor) -> LegendEntry:
    gained = ancestor.gained
    return NEW_NODE if gained.nodes else NEW_CONNECTION if gained.connections else OTHER

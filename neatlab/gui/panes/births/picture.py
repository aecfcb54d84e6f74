"""Lays out and paints a birth: a few sentences, the networks in a row, and the genes below."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from neatlab.algorithms.birth import BLEND, Relative
from neatlab.gui.models.births import ShownBirth
from neatlab.gui.models.theme import Theme
from neatlab.gui.panes.births import wording
from neatlab.gui.panes.births.chart import GeneChart
from neatlab.gui.panes.births.genes import MUTATED, BirthGenes, GeneId, donor_colour
from neatlab.gui.panes.births.network import BirthNetwork
from neatlab.gui.widgets.painting import sized_font
from neatlab.runs.ancestry import Genes

MOST_NETWORKS = 4
MOST_DOTS = 12
FEW_NAMES = 6  # with so few inputs and outputs, every network has room for its inputs' names
WIDEST_NETWORK = 330
TALL = 480  # a picture of this height has rows for more parents
LINE = 18
CAPTION = 32
SIGN = 34  # the room between two networks
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_CENTRE = Qt.AlignmentFlag.AlignCenter
_WRAPPED = Qt.TextFlag.TextWordWrap


class NetworkPanel(NamedTuple):
    """One network in the row, with its caption. `sign` is the + or arrow to its left."""

    genome: Relative
    title: str
    note: str
    colour: str
    sign: str
    is_parent: bool = False


class BirthPicture:
    """The layout of one birth. It uses the views in `networks` until another layout takes them."""

    def __init__(
        self,
        shown: ShownBirth,
        theme: Theme,
        font: QFont,
        size: QSizeF,
        networks: Sequence[BirthNetwork],
    ) -> None:
        self._shown = shown
        self._theme = theme
        self._font = font
        self.size = size
        birth, spec = shown.birth, shown.agent.spec
        has_room = size.height() >= TALL or len(birth.parents) == 3
        self.genes = BirthGenes(birth, spec, parents=4 if has_room else 2)
        sentences = birth.method, wording.disabled_text(birth), wording.mutation_text(birth, spec)
        self._story = " ".join(filter(None, sentences))
        self._story_area = QFontMetricsF(sized_font(font, 12)).boundingRect(
            QRectF(0, LINE + 1, size.width(), 1), _WRAPPED, self._story
        )
        self._story_area.setWidth(size.width())
        self.chart = GeneChart(self.genes, theme, font, size.width())
        self.chart_corner = QPointF(
            (size.width() - self.chart.width) / 2, size.height() - self.chart.height
        )
        self.panels = self._panels()
        self.networks = networks[: len(self.panels)]
        top = self._story_area.bottom() + 4
        self.areas = self._arrange(top, max(self.chart_corner.y() - top - CAPTION - 8, 20))

    def paint(self, painter: QPainter) -> None:
        """Paint everything but the table of genes, which scrolls."""
        self._paint_words(painter)
        for panel, network, area in zip(self.panels, self.networks, self.areas, strict=True):
            self._paint_caption(painter, panel, network, area)
            painter.translate(area.topLeft())
            network.paint(painter)
            painter.translate(-area.topLeft())

    def paint_chart(self, painter: QPainter) -> None:
        painter.translate(self.chart_corner)
        self.chart.paint(painter)
        painter.translate(-self.chart_corner)

    def paint_pointed(self, painter: QPainter, gene: GeneId) -> None:
        for network, area in zip(self.networks, self.areas, strict=True):
            painter.translate(area.topLeft())
            network.paint_pointed(painter, gene)
            painter.translate(-area.topLeft())
        column = self.genes.genes.index(gene)
        if 0 <= column - self.chart.first < self.chart.columns:
            painter.setPen(self._theme.colour("text"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            frame = self.chart.column_area(column).translated(self.chart_corner)
            painter.drawRoundedRect(frame.adjusted(0, -1, 0, -0.5), 3, 3)

    def gene_at(self, point: QPointF) -> GeneId | None:
        if (column := self.chart.column_at(point - self.chart_corner)) is not None:
            return self.genes.genes[column]
        for network, area in zip(self.networks, self.areas, strict=True):
            if area.contains(point):
                gene = network.gene_at(point - area.topLeft())
                return gene if gene in self.genes.genes else None
        return None

    def parent_at(self, point: QPointF) -> Relative | None:
        """Return the parent whose caption lies at a point."""
        for panel, area in zip(self.panels, self.areas, strict=True):
            caption = QRectF(area.left(), area.top() - CAPTION, area.width(), CAPTION)
            if panel.is_parent and caption.contains(point):
                return panel.genome
        return None

    def _panels(self) -> list[NetworkPanel]:
        birth = self._shown.birth
        inherited = birth.inherited
        is_mean = BLEND in self.genes.origins and len(birth.parents) != 2
        has_stage = is_mean and not self.genes.mutation.is_empty
        parents = birth.parents[: MOST_NETWORKS - 1 - has_stage]
        panels = [
            NetworkPanel(
                parent,
                f"{wording.letter(place)}: {wording.identity(parent)}",
                wording.standing(parent),
                donor_colour(place),
                "+" if place else "",
                is_parent=True,
            )
            for place, parent in enumerate(parents)
        ]
        more = len(birth.parents) - len(parents)
        sign = (f"+ {more}\nmore\n→" if more else "→") if parents else ""
        if has_stage and inherited:
            genome = Relative(inherited.nodes, inherited.connections)
            panels.append(NetworkPanel(genome, inherited.name, "before mutation", "text", sign))
            sign = "→"
        return [
            *panels,
            NetworkPanel(birth.child, "Child", wording.standing(birth.child), "text", sign),
        ]

    def _arrange(self, top: float, height: float) -> list[QRectF]:
        """Give each network view its genome, and return their equally wide areas."""
        agent = self._shown.agent
        has_few_names = len(agent.spec.inputs) + len(agent.spec.outputs) <= FEW_NAMES
        for panel, view in zip(self.panels, self.networks, strict=True):
            genome = panel.genome
            network = replace(agent.network, nodes=genome.nodes, connections=genome.connections)
            view.resize(100, round(height))
            self._colour(view, panel)
            view.set_network(network, agent.spec)
            view.spread_out()
            is_first, is_last = view is self.networks[0], view is self.networks[-1]
            view.keep_labels(has_few_names or is_first, is_last)
        count = len(self.networks)
        fixed = sum(view.label_room() for view in self.networks) + SIGN * (count - 1)
        drawn = min(max((self.size.width() - fixed) / count, 30), WIDEST_NETWORK)
        left = (self.size.width() - fixed - drawn * count) / 2
        areas = []
        for view in self.networks:
            areas.append(QRectF(left, top + CAPTION, round(drawn + view.label_room()), height))
            view.resize(areas[-1].size().toSize())
            view.lay_out()
            left = areas[-1].right() + SIGN
        return areas

    def _colour(self, view: BirthNetwork, panel: NetworkPanel) -> None:
        numbers = panel.genome.connections["innovation"].tolist()
        mutation = self.genes.mutation
        is_child = panel.genome is self._shown.birth.child
        view.highlighted = mutation.new if is_child else Genes()
        view.nudged = self._largest_changes() if is_child else ()
        if panel.is_parent:
            view.colours = dict.fromkeys(numbers, panel.colour)
        else:
            view.colours = {each: self.genes.child_colour(GeneId(False, each)) for each in numbers}

    def _largest_changes(self) -> list[int]:
        changed = self.genes.mutation.changed.connections
        sizes = [abs(self.genes.step(GeneId(False, number))) for number in changed]
        return [changed[place] for place in np.argsort(sizes)[::-1][:MOST_DOTS]]

    def _legend(self) -> list[tuple[str, str, str]]:
        """Return the mark, the colour and the text of each entry of the legend."""
        birth, mutation = self._shown.birth, self.genes.mutation
        donors = [donor for donor in self.genes.origins if donor != BLEND][:MOST_NETWORKS]
        entries = [("■", donor_colour(at), f"from {wording.letter(at)}") for at in donors]
        if BLEND in self.genes.origins and birth.inherited:
            entries.append(("■", donor_colour(BLEND), birth.inherited.blend))
        if any(mutation.new):
            entries.append(("■", MUTATED, "new"))
        if changed := len(mutation.changed.connections):
            words = "changed" if changed <= MOST_DOTS else f"the {MOST_DOTS} most changed"
            entries.append(("●", MUTATED, words))
        if any(view.weakest for view in self.networks):
            entries.append(("", "muted", "strongest connections only"))
        elif not all(each.genome.connections["enabled"].all() for each in self.panels):
            entries.append(("⋯", "muted", "disabled"))
        return entries

    def _paint_words(self, painter: QPainter) -> None:
        shown = self._shown
        painter.setFont(sized_font(self._font, 12))
        metrics = QFontMetricsF(sized_font(self._font, 12))
        right = self.size.width()
        for mark, colour, words in reversed(self._legend()):
            for text, tint, gap in ((words, "muted", 4), (mark, colour, 12)):
                right -= metrics.horizontalAdvance(text)
                painter.setPen(self._theme.colour(tint))
                painter.drawText(QRectF(right, 0, 300, LINE), _LEFT, text)
                right -= gap
        painter.setPen(self._theme.colour("muted"))
        painter.drawText(self._story_area, _WRAPPED, self._story)
        headline = wording.headline(shown.birth.child, shown.agent.origin.generation)
        bold = sized_font(self._font, 13, is_bold=True)
        headline = QFontMetricsF(bold).elidedText(
            shown.caption if shown.recipe else headline, Qt.TextElideMode.ElideRight, right
        )
        painter.setFont(bold)
        painter.setPen(self._theme.colour("text"))
        painter.drawText(QRectF(0, 0, right, LINE), _LEFT, headline)

    def _paint_caption(
        self, painter: QPainter, panel: NetworkPanel, network: BirthNetwork, area: QRectF
    ) -> None:
        sides = [point.x() for point in network.points.values()]
        middle = area.left() + (min(sides) + max(sides)) / 2
        line = QRectF(middle - 150, area.top() - CAPTION, 300, 16)
        painter.setFont(sized_font(self._font, 12, is_bold=True))
        painter.setPen(self._theme.colour(panel.colour))
        painter.drawText(line, _CENTRE, panel.title)
        painter.setFont(sized_font(self._font, 11))
        painter.setPen(self._theme.colour("muted"))
        painter.drawText(line.translated(0, 15), _CENTRE, panel.note)
        painter.setFont(sized_font(self._font, 20 if len(panel.sign) == 1 else 11))
        painter.drawText(
            QRectF(area.left() - SIGN, area.top(), SIGN, area.height()), _CENTRE, panel.sign
        )

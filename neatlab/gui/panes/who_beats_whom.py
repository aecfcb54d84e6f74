"""The grid of champions against champions, after Cliff and Miller. A click plays that match."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from neatlab.algorithms.algorithm import Feature
from neatlab.exchange.tables import csv_text
from neatlab.gui import wording
from neatlab.gui.models.champion_grid import SEEDS
from neatlab.gui.models.models import Models
from neatlab.gui.models.seats import champion_of
from neatlab.gui.panes.base.plane_pane import PlanePane
from neatlab.gui.widgets.plot import LegendEntry

WAITING = "Once there are two champions, they will play each other here."
LABEL_WIDTH, LABEL_HEIGHT = 52, 17  # the pixels that a generation's number needs


class WhoBeatsWhomPane(PlanePane):
    """Each row is a champion, and each column its opponent. Steady progress is blue at top left."""

    title = "Who beats whom"
    needs = Feature.RATINGS
    redraw_order = 3

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._model = models.champion_grid
        self.cells = pg.BarGraphItem(x=[], y=[], width=1, height=1)
        self.plot.left.addItem(self.cells, ignoreBounds=True)
        self._drawn: object = None
        self.set_body(self.figure)
        self.watch(self._model.changed, self.lab.changed, models.playback.loaded)
        self.plot.left.sigResized.connect(self.invalidate)

    @property
    def generations(self) -> list[int]:
        return list(self._model.grid.champions)

    def refresh(self) -> None:
        self._model.update()
        grid = self._model.grid
        if self.show_notice(grid.problem or ("" if grid.matches else WAITING)):
            self.set_legend([])
            return
        self.set_legend([LegendEntry("wins", "blue", "■"), LegendEntry("loses", "orange", "■")])
        drawn = grid.champions, self.theme.palette, self.plot.left.size()
        if drawn != self._drawn:
            self._drawn = drawn
            self._draw_cells()
        self.outline(self._cell_on_show(), 1, "text")

    def readings(self, point: np.ndarray) -> list[str]:
        if (pair := self._pair_at(point)) is None:
            return []
        match = self._model.grid.matches[pair]
        unit = wording.unit_name(self._model.grid.champions[pair[0]].spec.plain_unit)
        return [
            f"The champion of generation {pair[0]} against that of {pair[1]}",
            f"{wording.tally_text(match.tally)}; {match.estimate} {unit} a game",
            "Click to watch a typical game.",
        ]

    def choose(self, point: np.ndarray) -> None:
        if (pair := self._pair_at(point)) is not None:
            self._watch(pair)

    def move_selection(self, right: int, up: int) -> None:
        """Watch the next match in an arrow key's direction, or the top left one at first."""
        generations = self.generations
        if (cell := self._cell_on_show()) is None:
            point = np.array([0, len(generations) - 1])
        else:
            point = np.add(cell, (right, up))
        self.choose(np.add(point, (right, up)) if point[0] == point[1] else point)

    def csv(self) -> str:
        rows = [
            (*pair, *match.tally, match.estimate.mean)
            for pair, match in sorted(self._model.grid.matches.items())
        ]
        return csv_text(["generation", "opponent", "wins", "draws", "losses", "score"], rows)

    def _draw_cells(self) -> None:
        generations, matches = self.generations, self._model.grid.matches
        count = len(generations)
        rows, columns = np.divmod(np.arange(count**2), count)
        pairs = [(player, opponent) for player in generations for opponent in generations]
        brushes = [self._colour(matches[at].tally.share if at in matches else 0.5) for at in pairs]
        self.cells.setOpts(x=columns, y=rows, brushes=brushes, pen=self.plot.pen("card"))
        self.plot.set_span(-0.5, count - 0.5)
        self.plot.left.setYRange(-0.5, count - 0.5, padding=0)
        box = self.plot.left
        for side, label, room in (
            ("bottom", LABEL_WIDTH, max(box.width(), 1)),
            ("left", LABEL_HEIGHT, max(box.height(), 1)),
        ):
            stride = int(np.ceil(count * self.theme.scaled(label) / room))
            places = range((count - 1) % stride, count, stride)
            texts = [str(generations[place]) for place in places]
            texts[0] = "gen. " * (side == "bottom") + texts[0]
            self.plot.axes[side].setTicks([list(zip(places, texts, strict=True))])
        self.plot.name_axes("champion", bottom="its opponent (click a cell to watch)")

    def _colour(self, share: float) -> QColor:
        """Return a colour from orange, for a player that always loses, to blue."""
        even = np.array(self.theme.colour("band").getRgbF())
        clear = np.array(self.theme.colour("blue" if share > 0.5 else "orange").getRgbF())
        return QColor.fromRgbF(*even + (clear - even) * abs(2 * share - 1))

    def _cell_on_show(self) -> tuple[int, int] | None:
        """Return the column and row of the match that the game's pane plays, if it is one here."""
        networks = [agent.network for agent in self._model.grid.champions.values()]
        places = [
            networks.index(each.player)
            for each in self.models.seats.taken
            if each.player in networks
        ]
        return (places[1], places[0]) if len(places) == 2 else None

    def _pair_at(self, point: np.ndarray) -> tuple[int, int] | None:
        """Return the generations of the player and its opponent in the cell at a point."""
        column, row = point.round().astype(int).tolist()
        generations = self.generations
        is_cell = row != column and 0 <= min(row, column) <= max(row, column) < len(generations)
        return (generations[row], generations[column]) if is_cell else None

    def _watch(self, pair: tuple[int, int]) -> None:
        grid = self._model.grid
        left, right = (champion_of(grid.champions[at]) for at in pair)
        self.models.seats.watch(left, right, int(SEEDS[grid.matches[pair].typical_start]))

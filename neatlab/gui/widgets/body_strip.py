"""A row of the bodies that a line of ancestors had, from the eldest to the youngest."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.body_tile import BodyTile
from neatlab.gui.widgets.plain import row
from neatlab.runs.ancestry import Ancestor
from neatlab.storage.run_file import RunFile
from neatlab.tasks.games.creature.body import Body
from neatlab.tasks.games.creature.inheritance import evolved_body

MOST_BODIES = 6
AncestralBodies = Sequence[tuple[Ancestor, Body]]


def bodies_of(line: Sequence[Ancestor], file: RunFile) -> AncestralBodies:
    """Return some ancestors with their bodies, if those evolve. More are early than late."""
    if not file.spec.traits:
        return []
    line = list({ancestor.genome.born: ancestor for ancestor in line}.values())
    places = np.unique(np.ceil(np.linspace(0, 1, MOST_BODIES) ** 2 * (len(line) - 1)))
    ancestors = [line[int(place)] for place in places]
    agents = [file.agent(each.genome, each.genome.born) for each in ancestors]
    bodies = [evolved_body(agent.network, agent.task.settings) for agent in agents]
    return list(zip(ancestors, bodies, strict=True))


class BodyStrip(QWidget):
    chosen = Signal(object)  # an Ancestor

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._bodies: AncestralBodies = []
        self.tiles = [
            BodyTile(theme, "", Body(), partial(self._choose, at)) for at in range(MOST_BODIES)
        ]
        self.setLayout(row(*self.tiles, spacing=4))
        self.hide()

    def show_bodies(self, bodies: AncestralBodies, playing: int) -> None:
        """Show the bodies, and mark that of the genome whose id is `playing`."""
        self._bodies = bodies
        self.setVisible(bool(bodies))
        for place, tile in enumerate(self.tiles):
            tile.setVisible(place < len(bodies))
        for tile, (ancestor, body) in zip(self.tiles, bodies, strict=False):
            tile.setText(f"gen. {ancestor.genome.born:,}")
            tile.show_body(body, ancestor.genome.id == playing)

    def _choose(self, place: int) -> None:
        self.chosen.emit(self._bodies[place][0])

"""The nodes and connections that a row of the lineage means, for the network to bring out."""

from PySide6.QtCore import QObject, Signal

from neatlab.gui.models.selection import Selection
from neatlab.replay.agent import Agent
from neatlab.runs.ancestry import Ancestor, Genes


class Highlight(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, selection: Selection) -> None:
        super().__init__(parent)
        self._selection = selection
        self._ancestor: Ancestor | None = None
        selection.changed.connect(self._end_if_live)

    def show_gains(self, ancestor: Ancestor) -> None:
        self._ancestor = ancestor
        self.changed.emit()

    def genes_of(self, agent: Agent) -> Genes:
        """No genes, unless it is the ancestor that was chosen."""
        if self._ancestor and self._ancestor.genome.id == agent.origin.genome:
            return self._ancestor.gained
        return Genes()

    def _end_if_live(self) -> None:
        if self._ancestor and self._selection.is_live:
            self._ancestor = None
            self.changed.emit()

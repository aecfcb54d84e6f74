"""A pane with a picture that its context menu exports."""

from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from neatlab.core.errors import NeatlabError
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets import dialogs
from neatlab.gui.widgets.picture_export import FIGURE_KINDS


class FigurePane(Pane):
    def write_figure(self, path: Path) -> None:
        """Write the picture, or the numbers that it plots, as the path's extension says."""
        raise NotImplementedError

    def csv(self) -> str:
        """Return the picture's numbers as CSV."""
        raise NotImplementedError

    def fill_menu(self, menu: QMenu, position: QPoint) -> None:
        menu.addAction("Export picture or numbers…", self.choose_export)

    def choose_export(self) -> None:
        stem = Path(self.title.lower().replace(" ", "-"))
        dialogs.choose_target(self, f"Export {self.title}", stem, FIGURE_KINDS, self.export)

    def export(self, path: Path) -> None:
        try:
            self.write_figure(path)
        except NeatlabError as error:
            self.models.failed.emit(str(error))
        else:
            self.models.noted.emit(f"Exported {path.name}")

"""The pane that shows the selected genome's birth, with buttons to breed by hand."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QToolButton

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.population import NOBODY
from neatlab.core.errors import NeatlabError
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.figure_pane import FigurePane
from neatlab.gui.panes.births.genes import BirthGenes
from neatlab.gui.panes.births.view import SHEET, BirthView
from neatlab.gui.panes.births.wording import distance_text
from neatlab.gui.widgets.picture_export import export_figure
from neatlab.gui.widgets.plain import Grow, column, label, offer_menu, tool_button
from neatlab.runs.hand_breeding import WISHES

ANY_CHANGE, *GROWTH_GOALS = WISHES


class BirthsPane(FigurePane):
    title = "Births"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.model = model = models.births
        self.view = BirthView(self.theme)
        self.view.parent_chosen.connect(model.select_parent)
        offer_menu(self.view, self.fill_menu)
        self.distance = label(wraps=True)
        self.distance.setMinimumWidth(1)
        self.set_body(column(Grow(self.view), self.distance))
        self.back = tool_button("Back", model.go_back, "outline")
        self.again = tool_button("Again", model.draw_again, "outline")
        self.save = tool_button("Save…", models.selection.saving.emit, "outline")
        self.mutate = tool_button("Mutate", partial(model.mutate, ANY_CHANGE), "outline")
        self.until = tool_button("Mutate until…", lambda: None, "outline")
        self.pin = tool_button("Pin as mate", lambda: model.pin_mate(not model.mate), "outline")
        self.cross = tool_button("Cross", model.cross, "outline")
        goals = QMenu(self)
        for goal in GROWTH_GOALS:
            goals.addAction(goal, partial(model.mutate, goal))
        self.until.setMenu(goals)
        self.until.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.pin.setCheckable(True)
        self._buttons = {
            self.back: "Return to the genome that this child was made from",
            self.again: "Make another child in the same way",
            self.save: "Save this child as a champion",
            self.mutate: "Mutate a copy with the run's settings, until something changes",
            self.until: "Draw mutants of a copy until one has grown",
            self.pin: "Keep this genome, to cross it with the next one that you select",
            self.cross: "Cross copies of this genome and the pinned one, without mutation",
        }
        for button, help in self._buttons.items():
            button.setToolTip(help)
            self.extras.addWidget(button)
        self.watch(models.selection.changed, model.changed)

    def refresh(self) -> None:
        model = self.model
        model.follow_selection()
        self._refresh_buttons()
        self.distance.setText(self._distance_to_mate())
        self.distance.setVisible(bool(self.distance.text()))
        if model.shown:
            self.show_notice("")
            self.view.show_birth(model.shown)
        elif model.is_loading:
            self.show_notice("Breeding its generation again…")
        else:
            self.show_notice(model.problem or "Select a genome of a run to see how it was born.")

    def csv(self) -> str:
        assert self.model.shown is not None
        birth = self.model.shown.birth
        return BirthGenes(birth, self.model.shown.agent.spec, len(birth.parents)).csv()

    def write_figure(self, path: Path) -> None:
        if self.model.shown is None:
            raise NeatlabError("There is no birth on show to export.")
        export_figure(path, SHEET, self.view.paint_sheet, self.csv())

    def _distance_to_mate(self) -> str:
        shown, mate = self.model.shown, self.model.mate
        settings = self.lab.draft.shown_settings()
        if not (shown and mate and "speciation.threshold" in settings) or shown.is_of(mate):
            return ""
        return distance_text(shown.agent.network, mate.agent.network, settings)

    def _refresh_buttons(self) -> None:
        shown, mate = self.model.shown, self.model.mate
        can_breed = shown is not None and shown.can_breed
        for button in (self.mutate, self.pin, self.cross):
            button.setVisible(can_breed)
        self.until.setVisible(can_breed and Feature.GROWTH in self.lab.features)
        for button in (self.back, self.again, self.save):
            button.setVisible(shown is not None and shown.recipe is not None)
        self.pin.setChecked(mate is not None)
        self.pin.setText(_mate_text(mate.birth.child.id) if mate else "Pin as mate")
        self.cross.setEnabled(mate is not None and shown is not None and not shown.is_of(mate))


def _mate_text(id: int) -> str:
    return "Mate: a child" if id == NOBODY else f"Mate: {id}"

"""The pane in which the user picks pictures, sets how wild their children are, and goes back."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu, QSlider

from neatlab.algorithms.algorithm import Feature
from neatlab.gui.models.models import Models
from neatlab.gui.models.picking import CHANGE, PictureGrid
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.panes.pictures.exporting import export_picture
from neatlab.gui.panes.pictures.grid_view import GridView
from neatlab.gui.panes.pictures.strip import PickStrip
from neatlab.gui.widgets.plain import (
    Grow,
    column,
    eliding_label,
    label,
    move_quietly,
    named,
    offer_menu,
    row,
    tool_button,
)
from neatlab.gui.widgets.playback_controls import Scrubber

NOTCHES = 20


class PicturesPane(Pane):
    title = "Pictures"
    needs = Feature.PICKS

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.model = models.picking
        self._grid: PictureGrid | None = None
        self.view = GridView(self.theme)
        self.view.picked.connect(self.model.pick)
        offer_menu(self.view, self._fill_menu)
        self.strip = PickStrip(models)
        self.hint = eliding_label("muted")
        self.breed = tool_button("Breed from the ticked pictures", self._pick_ticked, "outline")
        help = "How much children differ from their parents"
        self.slider: QSlider = named(Scrubber(Qt.Orientation.Horizontal), "Change", help)
        self.slider.setRange(0, NOTCHES)
        self.slider.setFixedWidth(150)
        self.slider.valueChanged.connect(lambda at: self.lab.draft.edit({CHANGE: at / NOTCHES}))
        ends = label("Small changes", "muted"), label("Wild", "muted")
        controls = row(Grow(self.hint), self.breed, ends[0], self.slider, ends[1])
        controls.addStrut(self.breed.sizeHint().height())  # the grid stays put when it appears
        self.set_body(column(controls, self.view, self.strip, spacing=4))
        self.model.changed.connect(self._show_grid)
        self.watch(self.model.changed, self.view.resized, self.view.ticked, self.lab.draft.changed)
        self.watch(self.lab.changed, self.lab.advanced)

    def refresh(self) -> None:
        grid, lab = self._grid, self.lab
        verb = "Continue" if lab.can_continue else "Start"
        advice = f"Press {verb}, and click the pictures that you like."
        waiting = lab.waiting_text if lab.is_active or lab.history else advice
        if self.show_notice("" if grid else waiting) or grid is None:
            return
        self.model.set_side(round(self.view.side * self.devicePixelRatioF()))
        self.strip.refresh(grid.generation)
        self.hint.setText(f"Generation {grid.generation}. {_advice_on(grid)}")
        self.breed.setVisible(bool(self.view.ticks))
        self.slider.setEnabled(not lab.is_followed)
        move_quietly(self.slider, round(lab.draft.value(CHANGE) * NOTCHES))

    def _show_grid(self) -> None:
        grid = self.model.grid
        if grid is not self._grid:
            self.view.ticks = set()
        self._grid = grid
        agents = enumerate(grid.agents if grid else ())
        notes = {m: "Parent" for m, agent in agents if agent.origin.born < agent.origin.generation}
        notes |= dict.fromkeys(grid.picked if grid else (), "Your pick")
        self.view.show_pictures(self.model.pictures, notes)

    def _pick_ticked(self) -> None:
        self.model.pick(sorted(self.view.ticks))

    def _fill_menu(self, menu: QMenu, position: QPoint) -> None:
        grid, member = self._grid, self.view.member_at(QPointF(position))
        if grid and member is not None:
            agent = grid.agents[member]
            menu.addAction("Look closer", lambda: self.model.select(grid, member))
            menu.addAction("Export picture…", lambda: export_picture(self, self.models, agent))


def _advice_on(grid: PictureGrid) -> str:
    if grid.picked:
        return "Click another picture to branch from it. This run stays saved."
    return "Click the picture that you like best, or tick several to cross them."

"""The game pane, which shows the population, the champion, a match, a contest or an editor."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QStackedWidget

from neatlab.gui.models.models import Models
from neatlab.gui.models.stage import View
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.panes.game import exporting
from neatlab.gui.panes.game.body_editor_view import BodyEditorView
from neatlab.gui.panes.game.champion_view import ChampionView
from neatlab.gui.panes.game.contest_view import RaceView
from neatlab.gui.panes.game.editor_view import EditorView
from neatlab.gui.panes.game.match_view import MatchView
from neatlab.gui.panes.game.population_view import PopulationView
from neatlab.gui.panes.game.tournament_view import TournamentView
from neatlab.gui.panes.game.view import GameView
from neatlab.gui.widgets.plain import (
    Grow,
    column,
    container,
    eliding_label,
    offer_menu,
    row,
    set_role,
    tool_button,
)
from neatlab.gui.widgets.segments import Segments

LONG_CAPTION = "Champion of generation 100"
LIVE = "● Live"
HELP = {
    View.POPULATION: "A whole generation plays the same episode. Click a player to select it.",
    View.CHAMPION: "Watch the champion, or the genome that you have selected.",
    View.PLAY: "Play by keyboard, against the champion once there is one.",
    View.RACE: "Race the champion against an example, and against saved champions.",
    View.TOURNAMENT: "Let the champion and saved champions all play each other.",
}


class GamePane(Pane):
    title = "Game"
    shows_title = False

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._stage = stage = models.stage
        self.population = PopulationView(models)
        self.champion = ChampionView(models)
        self.match = MatchView(models)
        self.editor = EditorView(models)
        self.body_editor = BodyEditorView(models)
        self.contest = RaceView(models)
        self.tournament = TournamentView(models)
        self._views = (
            self.population,
            self.champion,
            self.match,
            self.contest,
            self.tournament,
            self.editor,
            self.body_editor,
        )
        self.switch = Segments(view.value for view in View)
        self.switch.clicked.connect(lambda name: stage.show(View(name)))
        self.edit = tool_button("Edit", lambda: stage.set_editing(not stage.is_editing), "outline")
        self.edit.setCheckable(True)
        self.caption = eliding_label("strong", Qt.TextElideMode.ElideMiddle)
        self.caption.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.live = tool_button("Follow live", lambda: self.view.follow_live(), "link")
        self.extras.addWidget(self.switch)
        self.extras.addSpacing(6)
        self.extras.addStretch(1)
        self._title = container(row(Grow(self.caption), self.live, self.edit))
        self._body = QStackedWidget()
        for view in self._views:
            self._body.addWidget(view)
            model = view.model
            self.watch(model.loaded, model.moved, model.changed, view.picture.resized)
        for each, text in HELP.items():
            self.switch.buttons[each.value].setToolTip(text)
        offer_menu(self._body, self._fill_menu)
        self._below = column(self._title, Grow(self._body), spacing=2)
        self.set_body(self._below)
        self.watch(stage.renderer.stalled, models.playback.renderer.stalled)
        self.watch(stage.changed, stage.editing.changed, models.selection.changed)
        self.watch(self.lab.changed, self.lab.advanced, models.exploration.changed)

    @property
    def view(self) -> GameView:
        if self._stage.is_editing:
            return self.body_editor if self.body_editor.board.editor else self.editor
        return dict(zip(View, self._views, strict=False))[self._stage.view]

    def set_shown(self, is_shown: bool) -> None:
        super().set_shown(is_shown)
        self._stage.set_shown(is_shown)
        self.models.playback.canvas = None
        self.invalidate()

    def refresh(self) -> None:
        view = self.view
        for hidden in self._views:
            if hidden is not view:
                hidden.model.canvas = None
                hidden.picture.display(None)
        self._body.setCurrentWidget(view)
        view.refresh()
        self._refresh_header(view)

    def fit_header(self) -> None:
        """Put the caption and its buttons in the header if they fit there, and else below it.

        An offer to skip ahead comes and goes, so it shortens the caption and never moves it.
        """
        width_of = self.caption.fontMetrics().horizontalAdvance
        shown = [each for each in (self.switch, self.edit) if not each.isHidden()]
        needed = sum(each.sizeHint().width() + 6 for each in shown) + width_of(LIVE) + 40
        needed += max(width_of(self.caption.text()), width_of(LONG_CAPTION))
        if (fits := needed <= self.header_room) != (self.extras.indexOf(self._title) >= 0):
            if fits:
                self.extras.addWidget(self._title, 1000)  # all the room of the stretch
            else:
                self._below.insertWidget(0, self._title)
            self._title.show()

    def _refresh_header(self, view: GameView) -> None:
        stage = self._stage
        self.switch.show_chosen(None if stage.is_editing else stage.view.value)
        for each in View:
            self.switch.buttons[each.value].setEnabled(stage.offers(each))
        for each in stage.contests:
            self.switch.buttons[each.value].setVisible(each is stage.contest_view)
        self.switch.setVisible(sum(map(stage.offers, View)) > 1)
        editor = stage.editing.editor
        self.edit.setVisible(editor is not None)
        self.edit.setText(f"Edit {editor.noun}" if editor else "")
        self.edit.setEnabled(not self.lab.is_followed or self.models.selection.is_external)
        self.edit.setChecked(stage.is_editing)
        self.live.setVisible(self.lab.champion is not None and not stage.is_editing)
        offer = "Skip to newest" if self.models.selection.is_live else "Follow live"
        state = (LIVE, "live") if self.lab.is_advancing else ("Newest", "link")
        text, role = state if view.is_newest else (offer, "outline")
        self.caption.setText(view.caption)
        self.live.setText(text)
        set_role(self.live, role)
        self.fit_header()

    def _fill_menu(self, menu: QMenu, position: QPoint) -> None:
        view = self.view
        has_picture = view.picture.image is not None and view.model.renderer.has_frame
        if has_picture:
            menu.addAction("Export this picture…", lambda: exporting.export_image(view))
        if has_picture and view is not self.match and not self.models.film.job.is_busy:
            export = partial(exporting.export_episode, self, self.models)
            menu.addAction("Export as a GIF or a film…", export)
        if offer := self._stage.editing.mover.offer:
            menu.addAction(offer, self._stage.editing.mover.try_settings)

"""The two buttons above a game for two, which name its players and offer others."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from neatlab.gui.models.champion_grid import spread_champions
from neatlab.gui.models.models import Models
from neatlab.gui.models.seats import A_PERSON, champion_of, title_of
from neatlab.gui.models.stage import View
from neatlab.gui.widgets import dialogs
from neatlab.gui.widgets.plain import STRETCH, Grow, label, named, row
from neatlab.gui.widgets.screen import Screen
from neatlab.tasks.games.kit.colours import RIVAL
from neatlab.tasks.seats import PERSON

BELOW_SCORE = 0.2  # games for two draw their score at the top, where a banner would hide it
SIDES = "Left", "Right"
DOT, AROUND_NAME = 12, 110  # pixels; the second is for the dot, the arrow and the word between


class SeatBar(QWidget):
    def __init__(self, models: Models, screen: Screen) -> None:
        super().__init__()
        self._models = models
        self._screen = screen
        self._seats = models.seats
        self.names: list[str] = []  # of the left and the right player
        self._shown: object = None
        self.buttons = [self._button(seat) for seat in range(2)]
        left, right = row(STRETCH, self.buttons[0]), row(self.buttons[1], STRETCH)
        self.setLayout(row(Grow(left), label("against", "muted"), Grow(right), spacing=10))
        self.setMinimumWidth(1)
        self.hide()

    def refresh(self, own_colour: str) -> None:
        """Name the players. The one whom the view follows has `own_colour`."""
        taken, own = self._seats.taken, self._seats.own_seat
        self.setVisible(bool(taken))
        self._screen.banner_drop = BELOW_SCORE if taken else 0.0
        self.names = names = ["You" if each.player is PERSON else title_of(each) for each in taken]
        if taken == [A_PERSON] * 2:
            self.names = names = [f"{side} player" for side in SIDES]
        if self._shown == (shown := (names, own, own_colour, self.width(), self.font())):
            return
        self._shown = shown
        room = self.width() // 2 - AROUND_NAME + DOT
        for seat, (button, name) in enumerate(zip(self.buttons, names, strict=False)):
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, max(room, 40))
            button.setText(" " + short.replace("&", "&&"))
            button.setIcon(self._models.theme.icon("circle", own_colour if seat == own else RIVAL))

    def _button(self, seat: int) -> QPushButton:
        button = named(QPushButton(), f"{SIDES[seat]} player", "Choose who plays on this side")
        button.setProperty("role", "seat")
        button.setIconSize(QSize(DOT, DOT))
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the game
        menu = QMenu(button)
        menu.aboutToShow.connect(partial(self._fill, menu, seat))
        button.setMenu(menu)
        return button

    def _fill(self, menu: QMenu, seat: int) -> None:
        seats, lab = self._seats, self._models.lab
        menu.clear()
        if lab.champion and not self._models.selection.is_of_another_task:
            menu.addAction(
                "The newest champion", partial(seats.sit, seat, champion_of(lab.champion))
            )
            for generation in spread_champions(lab.history)[-2::-2]:
                sit = partial(seats.sit_champion, seat, generation)
                menu.addAction(f"Champion of generation {generation}", sit)
            menu.addAction("Another generation…", partial(self._ask_for_generation, seat))
            menu.addSeparator()
        menu.addAction("A champion from a file…", partial(self._ask_for_file, seat))
        coach = menu.addAction(title_of(seats.coach), partial(seats.sit, seat, seats.coach))
        coach.setEnabled(seats.can_seat_coach(seat))
        if self._models.stage.offers(View.PLAY):
            person = "A second person" if seats.taken[1 - seat].player is PERSON else "You"
            menu.addAction(person, partial(seats.sit, seat, A_PERSON))
        menu.addSeparator()
        menu.addAction("Change sides", seats.change_sides)

    def _ask_for_generation(self, seat: int) -> None:
        last = len(self._models.lab.history) - 1
        prompt = f"Seat the champion of generation (0 to {last}):"
        dialogs.ask_number(self, prompt, last, partial(self._seats.sit_champion, seat))

    def _ask_for_file(self, seat: int) -> None:
        title = f"Choose the {SIDES[seat].lower()} player"
        dialogs.choose_champion(self, title, partial(self._seats.sit_file, seat))

"""The game's Play it view, in which the user plays against the champion, or alone."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QLabel

from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.game.seat_bar import SeatBar
from neatlab.gui.panes.game.view import GameView
from neatlab.gui.widgets.plain import (
    STRETCH,
    button,
    column,
    container,
    label,
    named,
    row,
    set_role,
)
from neatlab.gui.widgets.screen import Screen
from neatlab.tasks.games.kit.colours import RIVAL
from neatlab.tasks.scenes import LEFT_KEYS

SPEEDS = {"Full speed": 1.0, "¾ speed": 0.75, "½ speed": 0.5, "¼ speed": 0.25}
CAPS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "space": "Space"}
CAPS |= {digit: digit for digit in "123456789"}
CAPS = {own: own.upper() for own in LEFT_KEYS.values()} | CAPS
KEY_NAMES = {
    Qt.Key.Key_Left: "left",
    Qt.Key.Key_Right: "right",
    Qt.Key.Key_Up: "up",
    Qt.Key.Key_Down: "down",
    Qt.Key.Key_Space: "space",
    **{Qt.Key(ord(digit)): digit for digit in "123456789"},
    **{Qt.Key(ord(own.upper())): own for own in LEFT_KEYS.values()},
}
USUAL_KEYS = {own: key for key, own in LEFT_KEYS.items()}
ALONE = "On your own, until you press Start"
USER, OPPONENT = "blue", "green"


class MatchView(GameView):
    def __init__(self, models: Models) -> None:
        super().__init__(models, models.stage.match, Screen(models.theme))
        self._match = models.stage.match
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        models.stage.changed.connect(self._take_keys)
        self.scores = QLabel(textFormat=Qt.TextFormat.RichText)
        self.caps = {key: (label(cap, "key"), label(role="muted")) for key, cap in CAPS.items()}
        self.speed = named(QComboBox(), "Speed", "Slows both players down")
        self.speed.addItems(list(SPEEDS))
        self.speed.activated.connect(self._set_speed)
        self.again = button("Play again", models.stage.play_again, "Play a new episode (Enter)")
        for control in (self.speed, self.again):  # the arrow keys stay with the game
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        keys = container(row(*(shown for pair in self.caps.values() for shown in pair), STRETCH))
        keys.setMinimumWidth(1)
        self.seats = SeatBar(models, self.picture)
        controls = row(keys, self.speed, self.again)
        self.setLayout(column(self.seats, self.picture, self.scores, controls, spacing=4))

    @property
    def caption(self) -> str:
        if self.models.seats.taken:
            return ""
        opponent = self._match.opponent
        return f"Against generation {opponent.origin.generation}" if opponent else ALONE

    @property
    def is_newest(self) -> bool:
        opponent = self._match.opponent
        return opponent is not None and self.is_leader(opponent)

    def follow_live(self) -> None:
        self._match.stand_in = None
        super().follow_live()
        self.models.stage.play_again()
        self.setFocus()

    def refresh(self) -> None:
        match = self._match
        frame = match.frame
        colours = [self.models.theme.colour(name).name() for name in (USER, OPPONENT)]
        match.canvas = self.picture.canvas()._replace(shows_keys=True)
        match.colours = colours[0], colours[1]
        self.seats.refresh(colours[0])
        self.display(frame and frame.picture, self._banner())
        keys = frame.keys if frame else {}
        # One person's keys that do alike share a label.
        last_keys = {(what, key in USUAL_KEYS): key for key, what in keys.items()}
        for key, (cap, meaning) in self.caps.items():
            cap.setVisible(key in keys)
            meaning.setVisible(key in last_keys.values())
            meaning.setText(f"{keys.get(key, '')}  ")
            set_role(cap, "held" if key in match.held else "key")
        self.scores.setText(self._scores_markup(colours))

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.models.stage.play_again()
        elif event.key() == Qt.Key.Key_Escape:
            self._match.pause()
        elif event.key() not in KEY_NAMES:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self._match.press(self._name_of(event))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in KEY_NAMES and not event.isAutoRepeat():
            self._match.release(self._name_of(event))

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._match.changed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._match.pause()

    @property
    def _is_shared(self) -> bool:
        """Whether two people share the keyboard."""
        return self._match.frame is not None and bool(self._match.frame.keys.keys() & USUAL_KEYS)

    def _name_of(self, event: QKeyEvent) -> str:
        """Return the game's name for a key. A person who plays alone can use either set of keys."""
        name = KEY_NAMES[Qt.Key(event.key())]
        return name if self._is_shared else USUAL_KEYS.get(name, name)

    def _take_keys(self) -> None:
        if self.isVisible():
            self.setFocus()

    def _scores_markup(self, colours: list[str]) -> str:
        """Return each player's score or, in a game for two, who leads whom."""
        if (frame := self._match.frame) is None:
            return ""
        texts = [wording.score_text(round(each, 2), frame.unit) for each in frame.scores]
        if not self.seats.names:
            lines = map(": ".join, zip(("You", "Champion"), texts, strict=False))
            return wording.legend_markup(dict(zip(lines, colours, strict=False)))
        if frame.scores[0] == frame.scores[1]:
            return "The score is level."
        leader = int(frame.scores[1] > frame.scores[0])  # 0 is the user, who may have either seat
        name = self.seats.names[leader ^ self.models.seats.own_seat]
        colour = RIVAL if leader else colours[0]
        return wording.legend_markup({f"{name}: {texts[leader]} ahead": colour})

    def _banner(self) -> str:
        frame = self._match.frame
        if frame is None:
            return ""
        if frame.ending:
            yours, *others = frame.scores
            won, lost = "You win", "You lose"
            if self._is_shared:
                own = self.models.seats.own_seat
                won, lost = (f"{self.seats.names[seat]} wins" for seat in (own, 1 - own))
            verdicts = (
                won if yours > theirs else "A draw" if yours == theirs else lost
                for theirs in others
            )
            return " · ".join([frame.ending.capitalize(), *verdicts, "Enter plays again"])
        if self._match.is_playing:
            return ""
        how = (
            "Press one of the keys" if self.hasFocus() else "Click here, and press one of the keys"
        )
        return f"{how} to {'go on' if frame.step else 'begin'}"

    def _set_speed(self) -> None:
        self._match.speed = SPEEDS[self.speed.currentText()]
        self.setFocus()

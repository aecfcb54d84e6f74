"""The game's Play it view, in which the user plays against the champion, or alone."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QLabel

from neatlab.gui import wording
from neatlab.gui.models.models import Models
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

SPEEDS = {"Full speed": 1.0, "¾ speed": 0.75, "½ speed": 0.5, "¼ speed": 0.25}
CAPS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "space": "Space"}
CAPS |= {digit: digit for digit in "123456789"}
KEY_NAMES = {
    Qt.Key.Key_Left: "left",
    Qt.Key.Key_Right: "right",
    Qt.Key.Key_Up: "up",
    Qt.Key.Key_Down: "down",
    Qt.Key.Key_A: "left",
    Qt.Key.Key_D: "right",
    Qt.Key.Key_W: "up",
    Qt.Key.Key_S: "down",
    Qt.Key.Key_Space: "space",
    **{Qt.Key(ord(digit)): digit for digit in "123456789"},
}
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
        self.setLayout(
            column(self.picture, self.scores, row(keys, self.speed, self.again), spacing=4)
        )

    @property
    def caption(self) -> str:
        opponent = self._match.opponent
        return f"Against generation {opponent.origin.generation}" if opponent else ALONE

    @property
    def is_newest(self) -> bool:
        opponent = self._match.opponent
        return opponent is not None and self.is_leader(opponent)

    def follow_live(self) -> None:
        super().follow_live()
        self.models.stage.play_again()
        self.setFocus()

    def refresh(self) -> None:
        match = self._match
        frame = match.frame
        colours = [self.models.theme.colour(name).name() for name in (USER, OPPONENT)]
        match.canvas = self.picture.canvas()._replace(shows_keys=True)
        match.colours = colours[0], colours[1]
        self.picture.display(frame and frame.picture, self._banner(), match.problem or "Loading…")
        keys = frame.keys if frame else {}
        last_keys = {what: key for key, what in keys.items()}  # keys that do alike share a label
        for key, (cap, meaning) in self.caps.items():
            cap.setVisible(key in keys)
            meaning.setVisible(key in last_keys.values())
            meaning.setText(f"{keys.get(key, '')}  ")
            set_role(cap, "held" if key in match.held else "key")
        unit = wording.unit_name(frame.unit) if frame else ""
        scores = zip(("You", "Champion"), frame.scores if frame else (), strict=False)
        lines = (f"{name}: {wording.number(round(score, 2))} {unit}" for name, score in scores)
        self.scores.setText(wording.legend_markup(dict(zip(lines, colours, strict=False))))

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
            self._match.press(KEY_NAMES[Qt.Key(event.key())])

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in KEY_NAMES and not event.isAutoRepeat():
            self._match.release(KEY_NAMES[Qt.Key(event.key())])

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._match.changed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._match.pause()

    def _take_keys(self) -> None:
        if self.isVisible():
            self.setFocus()

    def _banner(self) -> str:
        frame = self._match.frame
        if frame is None:
            return ""
        if frame.ending:
            yours, *others = frame.scores
            verdicts = (
                "You win" if yours > theirs else "A draw" if yours == theirs else "You lose"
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

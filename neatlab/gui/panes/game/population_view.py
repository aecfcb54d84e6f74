"""The game's Population view, in which many genomes play together. A click selects one."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox

from neatlab.algorithms.algorithm import Feature
from neatlab.gui import wording
from neatlab.gui.models.crowd_model import Players
from neatlab.gui.models.models import Models
from neatlab.gui.panes.game.view import GameView
from neatlab.gui.widgets.plain import Grow, column, eliding_label, label, named, row, tip
from neatlab.gui.widgets.playback_controls import PlaybackControls
from neatlab.gui.widgets.screen import Screen


class PointableScreen(Screen):
    pointed = Signal(QPointF)
    clicked = Signal(QPointF)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event.position())


class PopulationView(GameView):
    def __init__(self, models: Models) -> None:
        screen = PointableScreen(models.theme)
        super().__init__(models, models.stage.crowd, screen)
        self._crowd = crowd = models.stage.crowd
        screen.setMouseTracking(True)
        screen.pointed.connect(self._point)
        screen.clicked.connect(self._select)
        self.players = named(QComboBox(), "Who plays")
        self.players.addItems([players.value for players in Players])
        self.players.activated.connect(lambda at: crowd.set_players([*Players][at]))
        self.controls = PlaybackControls(crowd, models.theme, self.players)
        self.living = label(role="strong")
        self.in_focus = eliding_label("muted")
        self.in_focus.setAlignment(Qt.AlignmentFlag.AlignRight)
        readings = row(self.living, Grow(self.in_focus))
        self.setLayout(column(screen, readings, self.controls, spacing=4))

    @property
    def caption(self) -> str:
        shown = self._crowd.shown
        if shown is None:
            return ""
        return (
            "Champions" if shown.players is Players.CHAMPIONS else f"Generation {shown.generation}"
        )

    @property
    def is_newest(self) -> bool:
        return self._crowd.is_newest

    def follow_live(self) -> None:
        self._crowd.skip_to_newest()

    def refresh(self) -> None:
        crowd = self._crowd
        frame = crowd.frame
        crowd.canvas = self.annotated_canvas()
        self.controls.refresh()
        advice = self.before_first("Press Start, and each generation will play here.")
        self.display(crowd.pixels, self.run_banner(), "" if self.models.lab.history else advice)
        if frame is None or crowd.group is None:
            self.living.clear()
            self.in_focus.clear()
        elif crowd.steps:
            count = len(frame.alive)
            task = crowd.group.agents[0].task
            state = "playing" if task.seats == 2 else "alive"
            alive = [f"{frame.alive.sum()} of {count} {state}"] if task.remembers else []
            sample = [f"{count} of {crowd.group.size:,} shown"] if count < crowd.group.size else []
            self.living.setText(" · ".join(alive + sample))
            self.in_focus.setText(self._describe(frame.focus))

    def _describe(self, player: int) -> str:
        crowd = self._crowd
        assert crowd.group is not None
        assert crowd.frame is not None
        parts = [crowd.caption_of(player)]
        if Feature.SPECIES in self.models.lab.features and crowd.players is not Players.CHAMPIONS:
            parts.append(f"species {crowd.group.species[player]}")
        unit = crowd.group.agents[player].spec.unit
        parts.append(wording.score_text(round(crowd.frame.scores[player], 2), unit))
        if not crowd.is_over and crowd.frame.alive[player]:
            parts[-1] += " so far"
        return " · ".join(parts)

    def _player_at(self, position: QPointF) -> int | None:
        frame = self._crowd.frame
        if not (self._crowd.steps and frame and frame.picture):
            return None
        return frame.picture.player_at(self.picture.pixel_at(position))

    def _point(self, position: QPointF) -> None:
        player = self._player_at(position)
        shapes = Qt.CursorShape
        self.picture.setCursor(shapes.ArrowCursor if player is None else shapes.PointingHandCursor)
        self.picture.setToolTip("" if player is None else tip(self._describe(player)))

    def _select(self, position: QPointF) -> None:
        if (player := self._player_at(position)) is not None:
            self._crowd.select(player)

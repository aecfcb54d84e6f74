"""Plays a trained champion on the card under the mouse."""

from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QImage, QMovie

from neatlab.engine.agent import Agent
from neatlab.gui.gallery.card import Card
from neatlab.gui.models.models import Models
from neatlab.gui.models.replay_model import LoopingReplay
from neatlab.gui.widgets.screen import image_of
from neatlab.storage.champion_file import load_champion

HOVER_MILLISECONDS = 250  # a mouse that only passes over a card starts nothing


class HoverPreview(QObject):
    def __init__(self, parent: QObject, models: Models) -> None:
        super().__init__(parent)
        self._models = models
        self._card: Card | None = None
        self._delay = QTimer(self, singleShot=True, interval=HOVER_MILLISECONDS)
        self._delay.timeout.connect(self._begin)
        self.replay = LoopingReplay(self, models.stage.renderer)
        self.replay.moved.connect(self._show_replay)
        self.replay.renderer.stalled.connect(self._show_replay)
        self._film = QMovie(self)
        self._film.frameChanged.connect(lambda: self._show(self._film.currentImage()))

    def follow(self, card: Card, is_over: bool) -> None:
        self.stop()
        if is_over:
            self._card = card
            self._delay.start()

    def stop(self) -> None:
        self._delay.stop()
        self._film.stop()
        self._models.background.drop(self)
        self.replay.load(None)
        self._show(None)
        self._card = None

    def _begin(self) -> None:
        card = self._card
        assert card is not None

        def play(agent: Agent) -> None:
            self.replay.canvas = card.canvas()
            seed = agent.episode.seed if agent.episode else 0
            self.replay.load(agent, seed, agent.spec.step_limit)

        if card.entry.film_path.exists():
            self._film.setFileName(str(card.entry.film_path))
            self._film.start()
        elif self._models.compiler.ready.is_set():
            read = partial(load_champion, card.entry.champion_path)
            self._models.background.submit(read, play, topic=self)
        else:  # a second compilation would hold up the first launch
            self._show(None, is_loading=True)
            self._delay.start()

    def _show_replay(self) -> None:
        if self.replay.agent:
            picture = self.replay.frame and self.replay.frame.picture
            image = None if picture is None else image_of(picture)
            self._show(image, is_loading=bool(self.replay.renderer.delay))

    def _show(self, frame: QImage | None, is_loading: bool = False) -> None:
        if self._card:
            self._card.show_preview(frame, is_loading)

"""The base of the game pane's views."""

import numpy as np
from PySide6.QtWidgets import QWidget

from neatlab.engine.agent import Agent
from neatlab.gui.models.animation import Animation
from neatlab.gui.models.models import Models
from neatlab.gui.models.open_run import Status
from neatlab.gui.widgets.screen import Screen
from neatlab.tasks.scenes import Canvas


class GameView(QWidget):
    """A screen for one animation's frames, with its controls."""

    def __init__(self, models: Models, model: Animation, picture: Screen) -> None:
        super().__init__()
        self.models = models
        self.model = model
        self.picture = picture

    @property
    def caption(self) -> str:
        return self.models.selection.caption

    @property
    def is_newest(self) -> bool:
        return self.models.selection.is_newest

    @property
    def has_drawn(self) -> bool:
        """Whether a frame has been asked for with a picture, and has arrived."""
        return self.model.frame is not None

    def is_leader(self, agent: Agent) -> bool:
        """Return whether an agent is the run's newest champion, in whatever world."""
        leader = self.models.selection.leader
        return leader is not None and agent.network is leader.network

    def annotated_canvas(self) -> Canvas:
        """Return the screen's canvas, with the hovered node and what the run has reached."""
        playback, champion = self.models.playback, self.models.lab.champion
        rules = playback.agent and vars(playback.agent.task.settings)
        is_comparable = champion and vars(champion.task.settings) == rules
        best = champion and is_comparable and (champion.test or champion.validation)
        return self.picture.canvas()._replace(
            input=playback.input,
            node=playback.node,
            footprints=self.models.exploration.footprints(),
            record=best.mean if best else None,
        )

    def display(self, picture: np.ndarray | None, banner: str = "", message: str = "") -> None:
        """Show a picture. Without one, show `message`, or else say why there is none."""
        delay = self.model.renderer.delay
        why = "This task has no picture." if self.has_drawn else "Loading…"
        skip = "Skipped ahead" if self.model.has_just_skipped and not self.model.is_over else ""
        banner = banner if picture is None else delay or skip or banner
        self.picture.display(picture, banner, message or self.model.problem or delay or why)

    def before_first(self, advice: str) -> str:
        """Return the message for the time before the first generation."""
        return self.models.lab.waiting_text if self.models.lab.is_active else advice

    def run_banner(self) -> str:
        """Return a banner if the run is solved, or is paused in the world from before an edit."""
        is_behind = self.models.lab.status is Status.PAUSED and self.models.selection.is_live
        is_waiting = is_behind and self.models.stage.editing.mover.offer
        return "Your edit shows from the next generation on" if is_waiting else self.solved_banner()

    def solved_banner(self) -> str:
        """Return a banner for the Evolve workspace if the run has stopped as solved."""
        lab = self.models.lab
        if not (lab.is_solved and self.models.stage.is_evolving and self.models.selection.is_live):
            return ""
        return f"Solved in generation {len(lab.history) - 1:,}! Continue keeps going."

    def follow_live(self) -> None:
        self.models.selection.follow_live()

    def refresh(self) -> None:
        """Show the animation's current frame, and tell it how large to draw the next."""
        raise NotImplementedError

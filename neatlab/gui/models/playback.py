"""Plays the selected genome, and decides when following the run moves on to a newer champion."""

from PySide6.QtCore import QObject

from neatlab.gui.models.lab import Lab, Status
from neatlab.gui.models.replay_model import ReplayModel
from neatlab.gui.models.selection import Selection
from neatlab.replay.agent import Agent
from neatlab.streams import fresh_seed

FOLLOW_SECONDS = 15.0
LINGER_SECONDS = 1.0  # on an episode's last frame


class Playback(ReplayModel):
    def __init__(self, parent: QObject, lab: Lab, selection: Selection) -> None:
        super().__init__(parent, lab.code)
        self._lab = lab
        self._selection = selection
        self.input: int | None = None
        self._ended_at: float | None = None
        selection.changed.connect(self._show_selected)
        lab.advanced.connect(self._follow)
        lab.changed.connect(self._follow)
        self.ticked.connect(self._follow)

    @property
    def agent(self) -> Agent | None:
        return self.agents[0] if self.agents else None

    @property
    def is_recorded(self) -> bool:
        """Whether this is the episode whose score is stored with the genome."""
        episode = self.agent.episode if self.agent else None
        return episode is not None and (episode.seed, episode.limit) == (self.seed, self.limit)

    def show_seed(self, seed: int) -> None:
        """A full-length episode."""
        if agent := self.agent:
            self.load([agent], seed, agent.spec.step_limit)
            self.play(True)

    def reload(self) -> None:
        """With the code that is loaded now."""
        self.load(self.agents, self.seed, self.limit)

    def point_at(self, input: int | None) -> None:
        """Ask the picture to point out one of the network's inputs."""
        self.input = input
        self.changed.emit()

    def another_seed(self) -> None:
        self.show_seed(fresh_seed())

    def _show_selected(self) -> None:
        agent = self._selection.agent
        if agent is None:
            self.load((), 0, 0)
        elif self.agent and _plays_alike(agent, self.agent):
            self.agents = [agent]
        else:
            if agent.episode:
                self.load([agent], agent.episode.seed, agent.episode.limit)
            else:  # it plays the start that was on show
                self.load([agent], self.seed, agent.spec.step_limit)
            self.play(True)

    def _follow(self) -> None:
        if not self.is_over:
            self._ended_at = None
        elif self._ended_at is None:
            self._ended_at = self.watched
        has_lingered = self._ended_at is not None and self.watched > self._ended_at + LINGER_SECONDS
        is_blank = self.agent is None or (self.problem and not self.traces)
        is_set_of_cases = self.agent is not None and not self.agent.task.remembers
        is_watched = has_lingered or is_set_of_cases or self.watched > FOLLOW_SECONDS
        # While champions keep coming, each gets time to be seen. A paused picture stays.
        is_due = self.is_playing and (is_watched or self._lab.status is not Status.RUNNING)
        if self._selection.is_behind and (is_blank or is_due):
            self._selection.follow_live()
        elif self.is_playing and has_lingered:
            if is_set_of_cases:
                self.seek(0)
            elif self._selection.is_live:
                self.another_seed()
            else:
                self.play(False)


def _plays_alike(one: Agent, other: Agent) -> bool:
    """Whether the two differ at most in their stored scores."""
    return one.network is other.network and one.task is other.task and one.episode is other.episode

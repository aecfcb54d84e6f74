"""Plays the selected genome, and decides when following the run moves on to a newer champion."""

from PySide6.QtCore import QObject, Signal

from neatlab.algorithms.algorithm import Feature
from neatlab.core.streams import fresh_seed
from neatlab.engine.agent import Agent
from neatlab.gui.models.animation import Animation, FastForward
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.render_process import RenderProcess
from neatlab.gui.models.replay_model import ReplayModel
from neatlab.gui.models.selection import Selection
from neatlab.tasks.seats import from_seat, seat_of

FOLLOWING = FastForward(seconds=10, opening=2.5)
FOLLOW_SECONDS = 15.0  # at a speed of the user's choosing
LONG_SECONDS = 60.0  # an episode that is sped up even after the run has ended


class Playback(ReplayModel):
    """Animates the selected genome. It can follow a crowd's or a match's clock instead."""

    wanted = Signal()  # a pane has asked for an episode that only this can show

    def __init__(self, parent: QObject, lab: Lab, selection: Selection) -> None:
        super().__init__(parent, RenderProcess(parent, lab.code))
        self._lab = lab
        self._selection = selection
        self._master: Animation | None = None
        self.node: int | None = None  # the key of the input or node that is pointed at
        selection.changed.connect(self._show_selected)
        lab.advanced.connect(self._follow)
        lab.changed.connect(self._follow)
        self.ticked.connect(self._follow)

    @property
    def fast_forward(self) -> FastForward | None:
        is_long = self.steps > LONG_SECONDS * self.frames_per_second
        is_wanted = self._lab.is_advancing or is_long
        return FOLLOWING if self._selection.is_live and is_wanted else None

    @property
    def input(self) -> int | None:
        """The node that is pointed at, if it is an input."""
        return self.node if self.agent and self.node in range(self.agent.network.inputs) else None

    @property
    def is_recorded(self) -> bool:
        """Whether this is the episode whose score is stored with the genome."""
        episode = self.agent.episode if self.agent else None
        return episode is not None and (episode.seed, episode.limit) == (self.seed, self.limit)

    def synchronise_with(self, master: Animation | None) -> None:
        if master is self._master:
            return
        if self._master:
            self._master.loaded.disconnect(self._show_selected)
        self._master = master
        if master:
            master.loaded.connect(self._show_selected)
        else:
            self._selection.catch_up()
            self.restart()
            super().play(True)
        self._show_selected()

    def play(self, is_playing: bool) -> None:
        if self._master:
            self._master.play(is_playing)
        else:
            super().play(is_playing)

    def seek(self, step: int) -> None:
        if self._master:
            self._master.seek(step)
        else:
            super().seek(step)

    def show_seed(self, seed: int) -> None:
        """Play a full-length episode of the selected genome on this seed."""
        agent = self._selection.agent if self._master else self.agent
        self.wanted.emit()
        if agent:
            self.load(agent, seed, agent.spec.step_limit)
            self.play(True)

    def reload(self) -> None:
        """Load the episode again, after the user's code has changed."""
        self.load(self.agent, self.seed, self.limit)

    def point_at(self, node: int | None) -> None:
        """Ask the picture to point out one of the network's inputs or nodes."""
        self.node = node
        self.changed.emit()

    def another_seed(self) -> None:
        self.show_seed(self._fresh_seed())

    def close(self) -> None:
        super().close()
        self.renderer.close()

    def _fresh_seed(self) -> int:
        """Return a new episode's seed. In a game for two, the players stay in their seats."""
        return from_seat(fresh_seed(), seat_of(self.seed))

    def _tick(self) -> None:
        if self._master is None:
            super()._tick()
        else:
            self.is_playing = self._master.is_playing
            self._position = min(self._master.step, self.steps)
            self._fetch()

    def _show_selected(self) -> None:
        agent, master = self._selection.agent, self._master
        if agent is None:
            self.load(None)
        elif master and (episode := master.episode_of(player := master.as_player(agent))):
            if player is not self.agent or episode != (self.seed, self.limit):
                self.load(player, *episode)
        elif self.agent and _plays_alike(agent, self.agent):
            self.agent = agent
        else:
            if agent.episode:
                self.load(agent, agent.episode.seed, agent.episode.limit)
            else:  # it plays the seed of the last replay
                self.load(agent, self.seed, agent.spec.step_limit)
            super().play(True)

    def _follow(self) -> None:
        if self._master:
            return
        agent, newest = self.agent, len(self._lab.history)
        is_blank = agent is None or (self.problem and not self.trace)
        is_set_of_cases = agent is not None and not agent.task.remembers
        is_outdated = agent is not None and self.is_outdated(agent.origin.generation, newest)
        is_too_long = is_outdated or self.watched > FOLLOW_SECONDS
        is_watched = self.has_finished or is_set_of_cases or is_too_long
        # While champions keep coming, each gets time to be seen. A paused picture stays.
        is_due = self.is_playing and (is_watched or not self._lab.is_advancing)
        if self._selection.is_behind and (is_blank or is_due):
            self._selection.follow_live()
        elif self.agent and self.is_playing and self.has_finished:
            # A cell of a map earned its place in one episode, which is the one to see.
            has_one_episode = self.agent.spec.is_exact or Feature.MAP in self._lab.features
            if is_set_of_cases or (self._selection.is_live and has_one_episode):
                self.restart()
            elif self._selection.is_live:
                self.load(self.agent, self._fresh_seed(), self.agent.spec.step_limit)
            else:
                self.play(False)


def _plays_alike(one: Agent, other: Agent) -> bool:
    """Return whether two agents differ at most in their stored scores."""
    return one.network is other.network and one.task is other.task and one.episode is other.episode

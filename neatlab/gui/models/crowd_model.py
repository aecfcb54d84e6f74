"""Plays many of the run's genomes together, and follows the run from one generation to the next."""

import math
from enum import Enum
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject

from neatlab.algorithms.algorithm import Feature
from neatlab.core.errors import NeatlabError
from neatlab.engine.agent import Agent
from neatlab.exchange.palette import SPECIES_COLOURS
from neatlab.gui.models.animation import FastForward
from neatlab.gui.models.crowd_animation import CrowdAnimation
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.render_process import RenderProcess
from neatlab.gui.models.selection import Selection
from neatlab.gui.models.timeline import Timeline
from neatlab.runs.groups import AgentGroup, champion_group, generation_group
from neatlab.tasks.games.kit.colours import PLAYER

FOLLOWING = FastForward(seconds=6, opening=3.5)
SLOW_START = FastForward(seconds=4, opening=math.inf, first_speed=0.3)  # the clumsy die at once
MOST_CHAMPIONS = 9


class Players(Enum):
    GENERATION = "Everyone"
    SPECIES = "Each species' best"
    CHAMPIONS = "Champions so far"


class CrowdRequest(NamedTuple):
    players: Players
    generation: int
    wanted: int | None = None  # a genome that must be among them


class CrowdModel(CrowdAnimation):
    """Animates a generation. It highlights the selected genome, or else the generation's best."""

    noun = "population"

    def __init__(
        self,
        parent: QObject,
        renderer: RenderProcess,
        lab: Lab,
        selection: Selection,
        timeline: Timeline,
    ) -> None:
        super().__init__(parent, renderer)
        self._lab = lab
        self._selection = selection
        self._timeline = timeline
        self._background = lab.background
        self.is_active = False
        self.players = Players.GENERATION
        self.group: AgentGroup | None = None
        self.shown: CrowdRequest | None = None
        self._request: CrowdRequest | None = None
        self._was_live = True
        lab.replaced.connect(self.reload)
        for signal in (lab.advanced, lab.changed, selection.changed, self.ticked):
            signal.connect(self._follow)

    @property
    def fast_forward(self) -> FastForward | None:
        if not (self._selection.is_live and self._lab.is_advancing):
            return None
        is_early = self.shown and self.shown.generation < self._lab.draft.value("run.watch_first")
        if not is_early:
            return FOLLOWING
        shares_world = self._lab.draft.experiment.task.shares_world  # whose players last longer
        return SLOW_START._replace(first_speed=1.0) if shares_world else SLOW_START

    @property
    def focus(self) -> int:
        return (self.group and self.group.place_of(self._selection.agent)) or 0

    @property
    def is_newest(self) -> bool:
        newest = len(self._lab.history) - 1
        return (
            self._selection.is_live and self.shown is not None and self.shown.generation == newest
        )

    def as_player(self, agent: Agent) -> Agent:
        place = self.group.place_of(agent) if self.group and agent.task.seats == 2 else None
        return self.group.agents[place] if self.group and place is not None else agent

    def episode_of(self, agent: Agent) -> tuple[int, int] | None:
        group = self.group
        return (group.seed, group.limit) if group and group.place_of(agent) is not None else None

    def set_active(self, is_active: bool) -> None:
        if is_active != self.is_active:
            self.reload(is_active)

    def set_players(self, players: Players) -> None:
        self.players = players
        self.reload()

    def reload(self, is_active: bool | None = None) -> None:
        if self.is_active:
            self.renderer.drop()
        self.is_active = self.is_active if is_active is None else is_active
        self._background.drop(self)
        self.group = self.frame = self.shown = self._request = None
        self._rewind()
        self.loaded.emit()
        self._follow()

    def select(self, player: int) -> None:
        assert self.group is not None
        agent = self.group.agents[player]
        self._selection.show_own(agent, self.caption_of(player), agent.origin.generation)

    def skip_to_newest(self) -> None:
        self._selection.follow_live()
        self._read(CrowdRequest(self.players, len(self._lab.history) - 1))

    def caption_of(self, player: int) -> str:
        assert self.group is not None
        origin = self.group.agents[player].origin
        if self.players is Players.CHAMPIONS:
            return f"Champion of generation {origin.generation}"
        who = f"Genome {origin.genome}" if player else "Best"
        return f"{who} of generation {origin.generation}"

    def _follow(self) -> None:
        lab = self._lab
        is_live = self._selection.is_live
        can_show = bool(lab.history) and lab.draft.experiment.task.largest_crowd > 0
        lab.is_watched = self.is_active and is_live and can_show and not self.problem
        if self.is_active and can_show:
            if is_live:
                self._follow_live()
            else:
                self._follow_selection()
        self._was_live = is_live

    def _follow_live(self) -> None:
        lab = self._lab
        newest = len(lab.history) - 1
        is_running = lab.is_advancing
        has_had_its_time = (
            is_running and self.watched > (self.fast_forward or FOLLOWING).seconds + 1
        )
        is_seen = self.is_playing and (self.has_finished or has_had_its_time)
        is_outdated = self.shown and self.is_outdated(self.shown.generation, newest)
        is_halted = self.is_playing and not is_running
        is_due = is_seen or is_outdated or is_halted or not self._was_live
        if self._request is None or (is_due and self._request.generation != newest):
            self._read(CrowdRequest(self.players, newest))
        elif self.group and self.group.place_of(self._selection.agent) is None:
            self._selection.show_live(self.group.agents[0], self.caption_of(0))
        elif is_seen and self.shown and is_running:
            lab.mark_watched(self.shown.generation)
        elif is_seen:
            self.restart()

    def _follow_selection(self) -> None:
        generation = self._selection.generation
        origin = self._selection.origin
        if self.players is Players.CHAMPIONS:
            if self._request is None:
                self._read(CrowdRequest(self.players, len(self._lab.history) - 1))
        elif generation is not None and origin and origin.generation == generation:
            is_in_crowd = self.group and self.group.place_of(self._selection.agent) is not None
            request = CrowdRequest(self.players, generation, origin.genome)
            if request != self._request and not (is_in_crowd and self._request == self.shown):
                self._read(request)
        if self.is_playing and self.has_finished:
            self.play(False)

    def _read(self, request: CrowdRequest) -> None:
        """Load the requested genomes in the background. The last picture stays meanwhile."""
        saved = self._lab.file_when_saved()
        champion_changes = list(self._lab.history.champion_changes)

        def read() -> AgentGroup:
            if request.players is Players.CHAMPIONS:
                return champion_group(saved(), champion_changes, MOST_CHAMPIONS)
            only_featured = request.players is Players.SPECIES
            return generation_group(saved(), request.generation, request.wanted, only_featured)

        def simulate(group: AgentGroup) -> None:
            self._play_group(group.agents, group.seed, group.limit, partial(take, group))

        def take(group: AgentGroup) -> None:
            self.group, self.shown = group, request
            self.colours = [self._colour(species) for species in group.species]
            self._follow()

        self._request = request
        self._rewind()
        self.renderer.drop()
        self._background.submit(read, simulate, self, self._fail)

    def _colour(self, species: int) -> str:
        if self.players is Players.CHAMPIONS:
            return SPECIES_COLOURS[species]
        if self._lab.features & {Feature.RATINGS, Feature.SPECIES} == {Feature.RATINGS}:
            return PLAYER[0]  # as in the Champion view, which sets them apart from their opponent
        return self._timeline.species_colour(species)

    def _fail(self, error: NeatlabError) -> None:
        self._lab.is_watched = False
        super()._fail(error)

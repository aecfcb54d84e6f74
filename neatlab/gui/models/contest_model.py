"""Races the selected champion in its own world, against saved champions or else the example."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from neatlab.core.errors import SettingsError
from neatlab.engine.agent import Agent
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.evaluation.testing import fresh_seeds
from neatlab.exchange.contest import Entrant, example_beside, names_for, places_of, rule_differences
from neatlab.exchange.palette import species_colour
from neatlab.gui.models.animation import FastForward
from neatlab.gui.models.background import BackgroundQueue
from neatlab.gui.models.crowd_animation import CrowdAnimation
from neatlab.gui.models.job import Job, JobContext
from neatlab.gui.models.playback import LONG_SECONDS
from neatlab.gui.models.render_process import RenderProcess
from neatlab.runs.groups import AgentGroup

YOURS = "Yours"  # the name of the open run's champion
LONG_RACE = FastForward(seconds=30, opening=10)
LEAST_SECONDS = 5
SEEDS = fresh_seeds(0)  # those of `neatlab eval`, so that both give the same means


class ContestModel(CrowdAnimation):
    """Animates a race. The host is the first entrant, and all play in its world.

    The picture has as many entrants as the game can show at once.
    """

    noun = "race"
    adding = Signal()  # a pane asks for the files of more champions

    def __init__(
        self, parent: QObject, renderer: RenderProcess, background: BackgroundQueue, job: Job
    ) -> None:
        super().__init__(parent, renderer)
        self._background = background
        self.job = job
        self.files: dict[Path, Agent] = {}
        self.host: Entrant | None = None
        self.entrants: list[Entrant] = []
        self.means: list[Estimate] = []  # over all SEEDS, once they have been played
        self.followed = 0
        self._round = 0

    @property
    def focus(self) -> int:
        return self.followed if self.followed < len(self.colours) else 0

    @property
    def group(self) -> AgentGroup | None:
        """The entrants in the picture and their episode, once the race has begun."""
        if not self.entrants:
            return None
        agents = [agent for _, agent in self.entrants[: len(self.colours)]]
        places = list(range(len(agents)))
        return AgentGroup(agents, places, self._seed, self._limit, len(self.entrants))

    @property
    def names(self) -> list[str]:
        """The names of the players in `group`."""
        return [name for name, _ in self.entrants]

    @property
    def needs_means(self) -> bool:
        """Whether one race cannot rank the entrants, since it has chance or leaves some out."""
        is_exact = all(agent.spec.is_exact for _, agent in self.entrants)
        return not is_exact or len(self.entrants) > len(self.colours)

    @property
    def is_decided(self) -> bool:
        """Whether the race is over, or has been watched for a while and the host is out of it."""
        is_out = self.frame is not None and not self.frame.alive[0]
        return self.is_playing and (self.has_finished or (is_out and self.watched > LEAST_SECONDS))

    @property
    def fast_forward(self) -> FastForward | None:
        return LONG_RACE if self.steps > LONG_SECONDS * self.frames_per_second else None

    @property
    def other_rules(self) -> dict[str, list[str]]:
        """How each file's champion's own rules differ from the race's, by name, if they do."""
        named = zip(names_for(list(self.files)), self.files.values(), strict=True)
        host = self.entrants[0].agent
        differences = {n: rule_differences(agent, host) for n, agent in named if n in self.names}
        return {name: each for name, each in differences.items() if each}

    def episode_of(self, agent: Agent) -> tuple[int, int] | None:
        is_host = self.entrants and agent.network is self.entrants[0].agent.network
        return (self._seed, self._limit) if is_host else None

    def load(self, host: Entrant | None) -> None:
        """Begin a contest in the host's world. Files that cannot play there are left out."""
        if self.host:
            self.renderer.drop()
            self._background.drop(self)
            self.job.cancel()
        self.host = host
        self.entrants, self.means = [], []
        self.frame = None
        self.followed = self._round = 0
        self._rewind()
        self.loaded.emit()
        if host:
            files = dict(self.files)
            self._background.submit(lambda: _entrants(host, files), self._race, self, self._fail)

    def race_again(self) -> None:
        """Play the next episode."""
        if self.entrants:
            self._round += 1
            self._race(self.entrants)

    @property
    def _seed(self) -> int:
        return int(SEEDS[self._round % len(SEEDS)])

    def _race(self, entrants: list[Entrant]) -> None:
        host = entrants[0].agent
        agents = [agent for _, agent in entrants[: host.task.largest_crowd]]

        def take() -> None:
            self.entrants = entrants
            self.colours = [species_colour(place) for place in range(len(agents))]
            if self.needs_means and not (self.means or self.job.is_busy):
                self.job.start(lambda context: _means(entrants, context), self._take_means)

        self._play_group(agents, self._seed, host.spec.step_limit, take)

    def _take_means(self, means: list[Estimate]) -> None:
        self.job.cancel()  # which ends its workers
        self.means = means
        if len(self.entrants) > len(self.colours):  # the best get the places in the picture
            order = [0, *(1 + places_of([mean.mean for mean in means[1:]]).argsort(kind="stable"))]
            self.entrants = [self.entrants[at] for at in order]
            self.means = [means[at] for at in order]
            self._race(self.entrants)
        self.changed.emit()


def _entrants(host: Entrant, files: Mapping[Path, Agent]) -> list[Entrant]:
    entrants = [host]
    for name, agent in zip(names_for(list(files)), files.values(), strict=True):
        if agent.network is host.agent.network:
            entrants[0] = host._replace(name=name)
        else:
            with suppress(SettingsError):
                entrants.append(Entrant(name, agent).beside(host.agent))
    example = example_beside(host.agent) if len(entrants) == 1 else None
    if example and example.agent.origin != host.agent.origin:
        entrants.append(example)
    return entrants


def _means(entrants: list[Entrant], context: JobContext) -> list[Estimate]:
    return [Estimate.of(context.scores(agent, SEEDS, None)) for _, agent in entrants]

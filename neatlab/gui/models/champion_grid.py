"""Lets champions from across the run play each other in the background, to show who beats whom."""

import time
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from neatlab.core.errors import NeatlabError
from neatlab.engine.agent import Agent
from neatlab.engine.evaluation.testing import fresh_seeds
from neatlab.engine.history.events import ChampionRated
from neatlab.engine.history.history import History
from neatlab.engine.self_play.matches import MatchResult, play_match
from neatlab.gui.models.job import Job, JobContext
from neatlab.gui.models.lab import Lab
from neatlab.storage.run_file import RunFile

MOST_CHAMPIONS = 12
SEEDS = fresh_seeds(0, count=10)  # each is played from both seats
# During a run the grid rests between updates, so that it takes little of the run's time.
LEAST_REST_SECONDS, REST_FACTOR = 2.0, 10  # the rest is so many times as long as the last matches


class Grid(NamedTuple):
    """A grid has champions by generation, and the match of each pair of those, in both orders."""

    champions: Mapping[int, Agent] = {}  # all in the world of the last
    matches: Mapping[tuple[int, int], MatchResult] = {}
    seconds: float = 0  # how long the newest matches took
    problem: str = ""


def spread_champions(history: History) -> list[int]:
    """Return the generations of a few of a run's champions, from the first to the newest.

    Their places in the line of champions are multiples of a power of two. So most of them stay as
    the run goes on, and their matches need not be played again.
    """
    generations = [
        at for at, e in history.events if isinstance(e, ChampionRated) and not e.is_revision
    ]
    places = sorted(range(1, len(generations) - 1), key=lambda place: -(place & -place))
    inner = [generations[place] for place in places[: MOST_CHAMPIONS - 2]]
    return sorted({*generations[:1], *inner, *generations[-1:]})


class ChampionGrid(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, lab: Lab, job: Job) -> None:
        super().__init__(parent)
        self._lab = lab
        self._job = job
        self._has_workers = False  # the job keeps them from one update to the next
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self.changed)
        self.forget()
        lab.replaced.connect(self.forget)

    def forget(self) -> None:
        self._end_workers()
        self._rest.stop()
        self.grid = Grid()
        self._asked: object = None
        self.changed.emit()

    def update(self) -> None:
        """Play the matches that are missing. A pane calls this while it is on show."""
        lab = self._lab
        if lab.champion is None or self._job.is_busy:
            return
        if lab.is_advancing and self._rest.isActive():
            return
        newest, generations = lab.champion, spread_champions(lab.history)
        wanted = generations, vars(newest.task.settings)
        if len(generations) < 2 or wanted == self._asked:
            if not lab.is_advancing:
                self._end_workers()
            return
        self._asked = wanted
        saved, known = lab.file_when_saved(), self.grid

        def play(context: JobContext) -> Grid:
            try:
                return _completed(known, saved(), generations, newest, context)
            except NeatlabError as error:  # nobody asked for these matches, so no dialog is due
                return Grid(problem=str(error))

        def take(grid: Grid) -> None:
            self.grid = grid
            self._rest.start(round(1000 * max(LEAST_REST_SECONDS, REST_FACTOR * grid.seconds)))
            self.changed.emit()

        self._has_workers = True
        self._job.start(play, take)

    def _end_workers(self) -> None:
        if self._has_workers:
            self._has_workers = False
            self._job.cancel()


def _completed(
    known: Grid, file: RunFile, generations: Sequence[int], newest: Agent, context: JobContext
) -> Grid:
    """Return the grid of these champions under the newest rules, reusing any known matches."""
    rules = vars(newest.task.settings)
    if any(vars(agent.task.settings) != rules for agent in known.champions.values()):
        known = Grid()
    champions = {
        at: known.champions.get(at) or file.champion(at).in_world_of(newest.task, newest.spec)
        for at in generations
    }
    host, executor = context.prepare(newest)
    seeds = SEEDS[:1] if host.spec.is_exact else SEEDS
    matches, began = {}, time.monotonic()
    for first, second in combinations(generations, 2):
        context.report(0)
        players = champions[first].network, champions[second].network
        match = known.matches.get((first, second)) or play_match(
            executor, host.task, host.spec, *players, seeds
        )
        matches[first, second], matches[second, first] = match, match.reversed()
    return Grid(champions, matches, time.monotonic() - began)

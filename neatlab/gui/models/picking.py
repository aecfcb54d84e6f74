"""Offers each generation of pictures to the user, whose clicks choose the parents."""

import queue
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.population import Population
from neatlab.core.errors import Cancelled, NeatlabError
from neatlab.engine.agent import Agent, origin_of
from neatlab.engine.history.genome import Genome
from neatlab.engine.person import BreedAgain, picks_in
from neatlab.engine.setup import Setup
from neatlab.gui.models.background import BackgroundQueue
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.selection import Selection
from neatlab.gui.models.stored_run import StoredRun
from neatlab.network.compilation import unscaled
from neatlab.network.network import Network
from neatlab.runs.branching import branch
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.library import create_file
from neatlab.storage.run_file import RunFile
from neatlab.tasks.patterns.painting import paint

CHANGE = "interactive.change"
SKETCH_SIDE = 64  # pixels; a new grid is shown so small first, whatever its size on the screen
STOP_SECONDS = 0.05  # how often the waiting run looks whether it has been stopped


class PictureGrid(NamedTuple):
    """A generation's pictures, with the members that were picked if that has happened."""

    generation: int
    agents: list[Agent]
    picked: tuple[int, ...] = ()


class Question(NamedTuple):
    """A grid on which the run's thread awaits picks. The answer None breeds it again."""

    grid: PictureGrid
    change: float
    answers: "queue.SimpleQueue[Collection[int] | None]"
    stop: threading.Event


class Picking(QObject):
    """Shows the grid that awaits a click, or that of the selected generation."""

    changed = Signal()
    failed = Signal(str)
    _asked = Signal(object)

    def __init__(self, parent: QObject, lab: Lab, selection: Selection) -> None:
        super().__init__(parent)
        self._lab = lab
        self._selection = selection
        self._painter = BackgroundQueue(self)  # its own, so that no reading of a file delays it
        self._painter.failed.connect(self.failed)
        self.grid: PictureGrid | None = None
        self.pictures: list[np.ndarray] = []  # those of `grid`
        self._side = SKETCH_SIDE
        self._question: Question | None = None
        self._wanted: PictureGrid | int | None = None  # a number stands for a past generation
        self._is_branching = False
        lab.person = self._ask
        self._asked.connect(self._take_question)
        lab.replaced.connect(self._forget)
        lab.draft.changed.connect(self._follow_slider)
        for signal in (lab.changed, lab.advanced, selection.changed):
            signal.connect(self._show_wanted)

    @property
    def is_waiting(self) -> bool:
        """Whether the run waits for a click."""
        return self._question is not None and not self._question.stop.is_set()

    def set_side(self, side: int) -> None:
        """Paint the pictures this many pixels wide from now on."""
        if side != self._side:
            self._side = side
            if self.grid and self._is_settled:
                self._paint(self.grid, side)

    def pick(self, members: Collection[int]) -> None:
        """Breed from these pictures of the grid. In a past generation, other picks branch."""
        grid, lab = self.grid, self._lab
        if grid is None or not self._is_settled:
            return
        if self._question and self.is_waiting and grid is self._question.grid:
            self._answer(members)
            lab.start()  # it may be paused
            self._selection.follow_live()
        elif set(members) == set(grid.picked):
            self.go_to(grid.generation + 1)
        elif grid.picked and not lab.is_unsaved:
            self._branch(grid.generation, members)

    def go_to(self, generation: int) -> None:
        """Show a generation's grid. The one after the last continues the run, if it has ended."""
        if generation < len(self._lab.history):
            self._selection.show_row(self._lab.history.featured_at(generation)[0])
            return
        self._selection.follow_live()
        if self._lab.is_active:
            self._lab.start()
        else:
            self._lab.continue_run()

    def select(self, grid: PictureGrid, member: int) -> None:
        """Show a picture and its network in the other panes, without picking it."""
        caption = f"Picture {member + 1} of generation {grid.generation}"
        if grid.picked:
            self._selection.show_own(grid.agents[member], caption, grid.generation)
        else:
            self._selection.show(grid.agents[member], caption)

    def close(self) -> None:
        self._painter.close()

    @property
    def _is_settled(self) -> bool:
        """Whether the grid on the screen is the wanted one, and not about to be replaced."""
        grid = self.grid
        is_past = grid is not None and bool(grid.picked) and grid.generation == self._wanted
        return (is_past or grid is self._wanted) and not self._is_branching

    def _ask(self, setup: Setup, population: Population, stop: threading.Event) -> Collection[int]:
        """Offer a generation, and wait for the user's picks. The run's thread calls this."""
        grid = _grid_of(setup, population, setup.experiment.label)
        question = Question(grid, setup.experiment.settings[CHANGE], queue.SimpleQueue(), stop)
        self._asked.emit(question)
        while not stop.is_set():
            with suppress(queue.Empty):
                if (picks := question.answers.get(timeout=STOP_SECONDS)) is None:
                    raise BreedAgain
                return picks
        raise Cancelled

    def _take_question(self, question: Question) -> None:
        if not question.stop.is_set():
            self._question = question
            self._follow_slider()
            self._show_wanted()

    def _answer(self, picks: Collection[int] | None) -> None:
        assert self._question is not None
        self._question.answers.put(picks)
        self._question = None

    def _follow_slider(self) -> None:
        change = self._lab.draft.edits.waiting.get(CHANGE)
        if self._question and change not in (None, self._question.change):
            self._answer(None)

    def _show_wanted(self) -> None:
        lab, past = self._lab, self._selection.generation
        if Feature.PICKS not in lab.features or self._is_branching:
            return
        if past is None and self._question and self.is_waiting:
            if self._wanted is not self._question.grid:
                self._wanted = self._question.grid
                self._paint(self._question.grid, SKETCH_SIDE)
            return
        if not (lab.history or lab.is_active):  # it was stopped before the first click
            self._forget()
        is_coming = lab.is_active and lab.is_advancing
        if past is None and lab.history and not is_coming:
            past = len(lab.history) - 1
        if past is not None and past != self._wanted:
            self._wanted = past
            read = partial(_read_grid, lab.file_when_saved(), past)
            self._painter.submit(read, partial(self._paint, side=SKETCH_SIDE), self)

    def _paint(self, grid: PictureGrid, side: int) -> None:
        wanted = self._wanted

        def check(share: float) -> None:
            if self._wanted is not wanted:  # the next grid must not wait for this one
                raise Cancelled

        def show(pictures: list[np.ndarray]) -> None:
            self.grid, self.pictures = grid, pictures
            self.changed.emit()
            if side != self._side:
                self._paint(grid, self._side)

        self._painter.submit(
            lambda: [paint(a.network, side, check) for a in grid.agents], show, self
        )

    def _branch(self, generation: int, members: Collection[int]) -> None:
        lab = self._lab
        assert lab.file is not None
        file, changes = lab.file, {CHANGE: lab.draft.value(CHANGE)}
        self._is_branching = True
        lab.close()

        def work() -> StoredRun:
            make = partial(branch, file, generation, members, changes)
            return StoredRun.read(create_file(make, None, f"{file.experiment.label} branch"))

        def go_on(stored: StoredRun) -> None:
            lab.show_stored(stored)
            lab.continue_run()

        def give_up(error: NeatlabError) -> None:
            self._is_branching = False
            self.failed.emit(str(error))

        self._painter.submit(work, go_on, self, give_up)

    def _forget(self) -> None:
        self._painter.drop(self)
        self._question = self._wanted = None
        if not self._is_branching:  # a branch keeps the old grid until its children come
            self.grid, self.pictures = None, []
        self._is_branching = False
        self.changed.emit()


def _read_grid(saved: Callable[[], RunFile], generation: int) -> PictureGrid:
    file = saved()
    past = rebuild_generation(file, generation)
    grid = _grid_of(past.setup, past.population, file.meta()["name"])
    return grid._replace(picked=picks_in(past.outcome.results))


def _grid_of(setup: Setup, population: Population, run: str) -> PictureGrid:
    spec, agents = setup.spec, []
    for member in range(population.size):
        genome = Genome.of(population, member)
        scaling = unscaled(len(spec.inputs))
        network = Network(len(spec.outputs), genome.nodes, genome.connections, scaling)
        origin = origin_of(genome, setup.generation, setup.experiment, run)
        agents.append(Agent(setup.experiment.task, spec, network, origin))
    return PictureGrid(setup.generation, agents)

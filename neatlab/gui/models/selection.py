"""The selected genome, which most panes show: the live champion, or the user's choice."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from PySide6.QtCore import QObject, Signal

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.map_elites.events import map_at
from neatlab.algorithms.population import NOBODY
from neatlab.engine.agent import Agent, Origin
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.history.genome import Genome
from neatlab.gui.models.lab import Lab
from neatlab.runs.ancestry import Ancestor
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.run_file import RunFile


class PlayedTest(NamedTuple):
    """The episodes of a test that the user asked for."""

    agent: Agent
    seeds: np.ndarray
    scores: np.ndarray


class Selection(QObject):
    tested = Signal()
    changed = Signal()
    saving = Signal()  # a pane asks to save the selected genome

    def __init__(self, parent: QObject, lab: Lab) -> None:
        super().__init__(parent)
        self._lab = lab
        self._background = lab.background
        self.agent: Agent | None = None
        self.caption = ""
        self.ancestor: Ancestor | None = None  # the one whose new genes the network highlights
        self.generation: int | None = None  # the one chosen on the plots
        self.is_live = True  # it follows the champion, though perhaps an episode behind
        self._own: WeakValueDictionary[int, Origin] = WeakValueDictionary()  # by their id()
        self._last_test: PlayedTest | None = None
        self._best_cell: Agent | None = None
        self._best_cell_wanted: tuple[int, int] | None = None  # its generation and its genome
        lab.replaced.connect(self._forget_run)
        for signal in (lab.replaced, lab.advanced):
            signal.connect(self._read_best_cell)
        lab.replaced.connect(self.follow_live)
        lab.changed.connect(self._catch_up_with_end)

    @property
    def leader(self) -> Agent | None:
        """The genome that following the run shows: its champion, or the best cell of its map."""
        return self._best_cell if Feature.MAP in self._lab.features else self._lab.champion

    @property
    def is_behind(self) -> bool:
        """Whether the selection follows the run, but a newer champion exists."""
        return self.is_live and self.agent is not self.leader

    @property
    def is_newest(self) -> bool:
        """Whether the selection follows the run, and is its newest champion."""
        return self.is_live and not self.is_behind

    @property
    def origin(self) -> Origin | None:
        """The selected genome's origin, or None unless it belongs to the open run."""
        return self._own.get(id(self.agent.origin)) if self.agent else None

    @property
    def current(self) -> Agent | None:
        """The selected genome or, while the selection follows the run, the newest champion."""
        return self.leader if self.is_live else self.agent

    @property
    def is_external(self) -> bool:
        """Whether the selected genome comes from outside the open run."""
        return self.agent is not None and self.origin is None

    @property
    def opened(self) -> Agent | None:
        """The selected genome if it came from a file or a study, and not from the open run."""
        agent = self.agent
        is_bred_here = agent and agent.origin.genome == NOBODY and not self.is_of_another_task
        return agent if self.is_external and not (is_bred_here and self._lab.file) else None

    @property
    def is_of_another_task(self) -> bool:
        """Whether the selected genome plays another task than the settings describe."""
        own = self._lab.draft.experiment.task
        return self.agent is not None and self.agent.task.title != own.title

    @property
    def is_outside_generations(self) -> bool:
        """Whether the selection has no generation, as a saved champion or an altered copy has."""
        return not self.is_live and self.generation is None

    def note_test(self, test: PlayedTest) -> None:
        self._last_test = test
        self.tested.emit()

    def test_of(self, agent: Agent | None) -> PlayedTest | None:
        """Return the last test, if this agent's network played it with its rules and opponent."""
        test = self._last_test
        if agent is None or test is None or agent.network is not test.agent.network:
            return None
        own, tested = agent.task, test.agent.task
        is_alike = vars(own.settings) == vars(tested.settings) and own.opponents == tested.opponents
        return test if is_alike else None

    def as_tested(self, agent: Agent) -> Agent:
        """Return an agent with the score of the user's last test, if that was of this agent."""
        if (test := self.test_of(agent)) is None:
            return agent
        return replace(agent, test=Estimate.of(test.scores, is_exact=len(test.scores) == 1))

    def follow_live(self) -> None:
        self._background.drop(self)
        self.agent = leader = self.leader
        self.caption = ""
        if leader:
            self._own[id(leader.origin)] = leader.origin
            who = "Best cell, from" if leader is self._best_cell else "Champion of"
            self.caption = f"{who} generation {leader.origin.generation}"
        self.generation = self.ancestor = None
        self.is_live = True
        self.changed.emit()

    def hold(self) -> None:
        """Stop following the run, so that no newer champion replaces the selected genome."""
        if self.is_live and self.agent:
            self.show(self.agent, self.caption)

    def catch_up(self) -> None:
        if self.is_behind:
            self.follow_live()

    def show(self, agent: Agent, caption: str, generation: int | None = None) -> None:
        self._background.drop(self)
        self.agent = agent
        self.caption = caption
        self.generation = generation
        self.is_live = False
        self.changed.emit()

    def show_own(self, agent: Agent, caption: str, generation: int) -> None:
        """Select a genome of the open run."""
        self._own[id(agent.origin)] = agent.origin
        self.show(agent, caption, generation)

    def show_live(self, agent: Agent, caption: str) -> None:
        """Keep following the run, but select one of its newest genomes and not its champion."""
        self._own[id(agent.origin)] = agent.origin
        self.agent = agent
        self.caption = caption
        self.changed.emit()

    def show_generation(self, generation: int) -> None:
        self.show_row(self._lab.history.best_at(generation))

    def show_row(self, row: np.void) -> None:
        """Select the genome of a GENOME_ROW row, rebuilding it if it was not stored."""
        generation, id = int(row["generation"]), int(row["genome"])
        if row["rank"] == 0:
            caption = f"Best of generation {generation}"
        elif row["size"]:
            caption = f"Best of species {row['species']} in generation {generation}"
        else:
            caption = f"Genome {id} of generation {generation}"
        self.show_read(partial(_agent_of_row, row.copy()), caption, generation)

    def show_read(self, read: Callable[[RunFile], Agent], caption: str, generation: int) -> None:
        """Mark the generation at once, and select the genome once `read` has loaded it."""
        if self._lab.file is None:
            return
        saved = self._lab.file_when_saved()

        show = partial(self.show_own, caption=caption, generation=generation)
        self.generation = generation
        self.is_live = False
        self.changed.emit()
        self._background.submit(lambda: read(saved()), show, topic=self)

    def _forget_run(self) -> None:
        self._own.clear()
        self._background.drop(self._read_best_cell)
        self._best_cell = self._best_cell_wanted = None

    def _read_best_cell(self) -> None:
        history = self._lab.history
        if Feature.MAP not in self._lab.features:
            return
        cells = map_at(history.events, history.featured, len(history) - 1)
        if cells is None or not len(cells.held):
            return
        elites = history.featured[cells.held]
        row = elites[elites["score"].argmax()]
        wanted = int(row["generation"]), int(row["genome"])

        def take(agent: Agent) -> None:
            self._best_cell = agent
            if self.agent is None or not self._lab.is_active:
                self.catch_up()

        if wanted != self._best_cell_wanted:
            self._best_cell_wanted = wanted
            saved = self._lab.file_when_saved()
            self._background.submit(lambda: _agent_of_row(row, saved()), take, self._read_best_cell)

    def _catch_up_with_end(self) -> None:
        """Take the champion's test score, or a map's last best cell, once the run has ended."""
        newest = self._lab.champion
        is_newest = newest and self.agent and newest.origin is self.agent.origin
        if is_newest or (self._best_cell and not self._lab.is_active):
            self.catch_up()


def _agent_of_row(row: np.void, file: RunFile) -> Agent:
    genome = stored_or_rebuilt(file, int(row["genome"]), int(row["generation"]))
    return file.agent_of_row(row, genome)


def stored_or_rebuilt(file: RunFile, id: int, generation: int) -> Genome:
    return file.genome(id) or rebuild_generation(file, generation).genome(id)

"""The selected genome, which most panes show: the live champion, or the user's choice."""

from collections.abc import Callable
from functools import partial
from weakref import WeakValueDictionary

import numpy as np
from PySide6.QtCore import QObject, Signal

from neatlab.engine.agent import Agent, Origin
from neatlab.gui.models.lab import Lab
from neatlab.runs.ancestry import Ancestor
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.run_file import RunFile


class Selection(QObject):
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
        lab.replaced.connect(lambda: self._own.clear())
        lab.replaced.connect(self.follow_live)
        lab.changed.connect(self._take_test_score)

    @property
    def is_behind(self) -> bool:
        """Whether the selection follows the run, but a newer champion exists."""
        return self.is_live and self.agent is not self._lab.champion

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
        return self._lab.champion if self.is_live else self.agent

    @property
    def is_external(self) -> bool:
        """Whether the selected genome comes from outside the open run."""
        return self.agent is not None and self.origin is None

    @property
    def is_outside_generations(self) -> bool:
        """Whether the selection has no generation, as a saved champion or an altered copy has."""
        return not self.is_live and self.generation is None

    def follow_live(self) -> None:
        self._background.drop(self)
        if champion := self._lab.champion:
            self._own[id(champion.origin)] = champion.origin
        self.agent = champion
        self.generation = self.ancestor = None
        self.is_live = True
        self.caption = f"Champion of generation {champion.origin.generation}" if champion else ""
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
        row = row.copy()
        generation, id = int(row["generation"]), int(row["genome"])

        def read(file: RunFile) -> Agent:
            return file.agent_of_row(
                row, file.genome(id) or rebuild_generation(file, generation).genome(id)
            )

        if row["rank"] == 0:
            caption = f"Best of generation {generation}"
        elif row["size"]:
            caption = f"Best of species {row['species']} in {generation}"
        else:
            caption = f"Genome {id} of generation {generation}"
        self.show_read(read, caption, generation)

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

    def _take_test_score(self) -> None:
        """Refresh the selected champion when the run's end gives it a test score."""
        newest = self._lab.champion
        if newest and self.agent and newest.origin is self.agent.origin:
            self.catch_up()

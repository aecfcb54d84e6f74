"""Which genome the game and the network show: the live champion, or one that the user chose."""

from collections.abc import Callable
from weakref import WeakValueDictionary

import numpy as np
from PySide6.QtCore import QObject, Signal

from neatlab.gui.models.chores import Chores
from neatlab.gui.models.lab import Lab
from neatlab.replay.player import Origin, Player
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.run_file import RunFile


class Selection(QObject):
    changed = Signal()
    saving = Signal()  # a pane asks to save the genome on show

    def __init__(self, parent: QObject, lab: Lab, chores: Chores) -> None:
        super().__init__(parent)
        self._lab, self._chores = lab, chores
        self.player: Player | None = None
        self.caption = ""
        self.generation: int | None = None  # the one chosen on the plots
        self.is_live = True  # it follows the champion, though perhaps an episode behind
        self._own: WeakValueDictionary[int, Origin] = WeakValueDictionary()  # by their id()
        lab.replaced.connect(lambda: self._own.clear())
        lab.replaced.connect(self.follow_live)
        lab.changed.connect(self._take_test_score)

    @property
    def is_behind(self) -> bool:
        """Whether it follows the champion, and there is a newer one."""
        return self.is_live and self.player is not self._lab.champion

    @property
    def is_newest(self) -> bool:
        """Whether it follows the champion, and shows the newest."""
        return self.is_live and not self.is_behind

    @property
    def origin(self) -> Origin | None:
        """Where the genome on show lies in the lab's run, if it is of that run."""
        return self._own.get(id(self.player.origin)) if self.player else None

    def follow_live(self) -> None:
        self._chores.drop(self)
        if champion := self._lab.champion:
            self._own[id(champion.origin)] = champion.origin
        self.player, self.generation, self.is_live = champion, None, True
        self.caption = f"Champion of generation {champion.origin.generation}" if champion else ""
        self.changed.emit()

    def catch_up(self) -> None:
        if self.is_behind:
            self.follow_live()

    def show(self, player: Player, caption: str, generation: int | None = None) -> None:
        self._chores.drop(self)
        self.player, self.caption, self.generation = player, caption, generation
        self.is_live = False
        self.changed.emit()

    def show_generation(self, generation: int) -> None:
        self.show_listed(self._lab.history.best_at(generation))

    def show_listed(self, row: np.void) -> None:
        """A LISTED row's genome. One that was not stored is rebuilt."""
        row = row.copy()
        generation, id = int(row["generation"]), int(row["genome"])

        def read(file: RunFile) -> Player:
            return file.listed_player(
                row, file.genome(id) or rebuild_generation(file, generation).genome(id)
            )

        if row["rank"] == 0:
            caption = f"Best of generation {generation}"
        elif row["size"]:
            caption = f"Best of species {row['species']} in {generation}"
        else:
            caption = f"Genome {id} of generation {generation}"
        self.show_read(read, caption, generation)

    def show_read(self, read: Callable[[RunFile], Player], caption: str, generation: int) -> None:
        """Mark the generation at once, and show its genome when the run's file has given it."""
        if self._lab.file is None:
            return
        saved = self._lab.file_when_saved()

        def show(player: Player) -> None:
            self._own[id(player.origin)] = player.origin
            self.show(player, caption, generation)

        self.generation, self.is_live = generation, False
        self.changed.emit()
        self._chores.do(lambda: read(saved()), show, topic=self)

    def _take_test_score(self) -> None:
        """A run tests its champion as it ends. The one on show is then saved with that score."""
        newest = self._lab.champion
        if newest and self.player and newest.origin is self.player.origin:
            self.catch_up()

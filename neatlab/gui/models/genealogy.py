"""The family tree of the species, kept up to date with the open run."""

from PySide6.QtCore import QObject, Signal

from neatlab.algorithms.event import SpeciesFounded
from neatlab.engine.history.species_tree import SpeciesTree
from neatlab.gui.models.job import Job, JobContext
from neatlab.gui.models.lab import Lab
from neatlab.runs.births import rebuild_splits


class Genealogy(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, lab: Lab, job: Job) -> None:
        super().__init__(parent)
        self._lab = lab
        self.job = job
        self._tree: SpeciesTree | None = None
        self._is_rebuilt = False
        lab.replaced.connect(job.cancel)

    def current_tree(self) -> SpeciesTree:
        """Return the up-to-date tree. Splits that the file lacks are rebuilt in the background."""
        if self._tree is None or self._tree.history is not self._lab.history:
            self._tree = SpeciesTree(self._lab.history)
            self._is_rebuilt = False
        self._tree.catch_up()
        if not self._is_rebuilt and (generations := self._tree.unrecorded()):
            self._rebuild(self._tree, generations[0], generations[-1])
        self._is_rebuilt = True
        return self._tree

    def _rebuild(self, tree: SpeciesTree, first: int, last: int) -> None:
        saved = self._lab.file_when_saved()

        def work(context: JobContext) -> list[SpeciesFounded]:
            return list(rebuild_splits(saved(), first, last, context.report))

        def take(splits: list[SpeciesFounded]) -> None:
            tree.add_splits(splits)
            self.changed.emit()

        self.job.start(work, take)

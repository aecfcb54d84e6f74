"""The genomes that the method has set aside."""

from neatlab.algorithms.algorithm import Feature
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.plain import column, eliding_label
from neatlab.gui.widgets.table import Column, Table


class KeptPane(Pane):
    title = "Kept"
    needs = Feature.KEPT_GENOMES

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.genomes: list[tuple[int, int]] = []
        self._note = eliding_label("muted")
        self.table = Table("Kept genomes", sorted_by=0)
        self.table.chosen.connect(self._replay)
        self.set_body(column(self._note, self.table))
        self.lab.replaced.connect(self._forget)
        self.watch(self.lab.advanced, self.lab.replaced, self.lab.draft.changed)

    def refresh(self) -> None:
        draft = self.lab.draft
        history = self.lab.history
        algorithm = draft.experiment.algorithm_type
        settings = draft.shown_settings()
        kept = algorithm.kept_genomes(settings, history.events, history.featured, self.lab.unit)
        if kept is None:
            self.show_notice(algorithm.keeps_none)
        elif not self.show_notice(
            "" if kept.genomes else "The genomes that are kept will be listed here."
        ):
            self._note.setText(kept.note)
            if kept.genomes != self.genomes:
                self.genomes = kept.genomes
                self.table.fill([Column(title, values) for title, values in kept.columns.items()])

    def _forget(self) -> None:
        self.genomes = []

    def _replay(self, place: int) -> None:
        generation, genome = self.genomes[place]
        rows = self.lab.history.featured_at(generation)
        self.models.selection.show_row(rows[rows["genome"] == genome][0])

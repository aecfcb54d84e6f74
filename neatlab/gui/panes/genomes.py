"""A table of genomes to replay: the stored ones, or every member of one generation."""

import numpy as np
from PySide6.QtWidgets import QComboBox

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.ga.harvest_report import HarvestSummary
from neatlab.engine.history.records import GENOME_ROW
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.plain import column, label, named
from neatlab.gui.widgets.table import Column, Table
from neatlab.runs.rewind import rebuild_generation

SCOPES = ("Each generation's best", "Each species' best", "One whole generation", "Kept")
BEST, SPECIES, WHOLE, KEPT = range(len(SCOPES))
NO_HARVEST = (
    "This run has no harvest. Turn one on under Harvest in the settings, or choose one of the "
    "thesis's Snake presets."
)


class GenomesPane(Pane):
    title = "Genomes"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._selection = models.selection
        self.scope = named(QComboBox(), "Which genomes")
        self.scope.addItems(SCOPES)
        self.scope.currentIndexChanged.connect(self._rescope)
        self._note = label(role="muted", wraps=True)
        self._note.setMinimumWidth(1)
        self.rows: np.ndarray = np.zeros(0, GENOME_ROW)
        self.table = Table("Genomes", sorted_by=0)
        self.table.chosen.connect(self._replay)
        self._members: np.ndarray = self.rows
        self._rebuilding: int | None = None
        self.set_body(column(self.scope, self._note, self.table))
        self._offer_scopes()
        self.lab.draft.replaced.connect(self._offer_scopes)
        self.lab.replaced.connect(self._rescope)
        self.watch(self.lab.advanced, self._selection.changed)

    def refresh(self) -> None:
        history = self.lab.history
        chosen = self._selection.generation
        if self.show_notice("" if history else "Start or open a run to list its best genomes."):
            return
        rows = history.featured
        note, columns = "", None
        if self.scope.currentIndex() == KEPT:
            rows, note, columns = self._kept()
        elif self.scope.currentIndex() == BEST:
            rows = rows[rows["rank"] == 0]
        elif self.scope.currentIndex() == WHOLE:
            wanted = next(g for g in (chosen, self._rebuilding, len(history) - 1) if g is not None)
            rows = self._whole(wanted)
            note = f"Generation {wanted}" if len(rows) else "Loading…"
        elif chosen is not None:
            rows = history.featured_at(chosen)
            note = f"Generation {chosen}"
        self.rows = rows
        agent = self._selection.agent
        self._note.setText(note)
        self._note.setVisible(bool(note))
        is_playing = (rows["generation"] == chosen) & (
            rows["genome"] == (agent and agent.origin.genome)
        )
        self.table.fill(columns or self._columns(rows), is_playing)

    def _offer_scopes(self) -> None:
        """Offer the genomes that a harvest kept as a choice, only if the method can harvest."""
        self.scope.clear()
        self.scope.addItems(SCOPES if Feature.HARVEST in self.lab.features else SCOPES[:KEPT])

    def _kept(self) -> tuple[np.ndarray, str, list[Column] | None]:
        """Return the rows of the genomes that the harvest has kept, a note, and columns."""
        history, settings, unit = self.lab.history, self.lab.draft.shown_settings(), self.lab.unit
        rows = history.featured
        if not settings["harvest.enabled"]:
            return rows[:0], NO_HARVEST, None
        harvest = HarvestSummary.of(history.events, rows)
        places = [
            np.flatnonzero(
                (rows["generation"] == kept.generation) & (rows["genome"] == kept.genome)
            )[0]
            for kept in harvest.kept
        ]
        columns = [Column(*column) for column in harvest.columns(unit).items()]
        return rows[places], harvest.note(settings["harvest.keep"], unit), columns

    def _columns(self, rows: np.ndarray) -> list[Column]:
        colour = self.models.timeline.species_colour
        species = Column("Species", rows["species"], text=str, colour=colour)
        return [
            Column("Gen.", rows["generation"], "The generation", str),
            *([species] if Feature.SPECIES in self.lab.features else []),
            Column("Rank", rows["rank"] + 1, "Its place in the generation; 1 is the fittest"),
            Column("Fitness", rows["fitness"], "The mean in training, by which parents are chosen"),
            Column("Score", rows["score"], "The mean in training, perhaps lucky", is_optional=True),
            Column("Hidden", rows["hidden_nodes"], "Hidden nodes", is_optional=True),
            Column("Conn.", rows["connections"], "Enabled connections", is_optional=True),
            Column("Genome", rows["genome"], "Its number in the run", str, is_optional=True),
        ]

    def _whole(self, generation: int) -> np.ndarray:
        """Return every member of a generation, or no rows while they are being rebuilt."""
        saved = self.lab.file_when_saved()

        def work() -> np.ndarray:
            file = saved()
            return rebuild_generation(file, generation).genome_rows(len(file.spec.outputs))

        def done(rows: np.ndarray) -> None:
            self._members = rows[(-rows["rank"]).argsort()]
            self.invalidate()

        if generation != self._rebuilding:
            self._rebuilding = generation
            self._members = self._members[:0]
            self.models.background.submit(work, done, topic=self)
        return self._members

    def _rescope(self) -> None:
        self.models.background.drop(self)
        self._rebuilding = None
        self.invalidate()

    def _replay(self, place: int) -> None:
        self._selection.show_row(self.rows[place])

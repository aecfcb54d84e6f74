"""A table of the species, living and gone."""

import numpy as np

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.event import SpeciesEnded
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.table import Column, Table
from neatlab.history.records import GENOME_ROW

FATES = {"stagnant": "stagnated", "empty": "died out"}


class SpeciesPane(Pane):
    title = "Species"
    needs = Feature.SPECIES

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._selection = models.selection
        self.rows: np.ndarray = np.zeros(0, GENOME_ROW)
        self.table = Table("Species", sorted_by=1)
        self.table.chosen.connect(self._replay)
        self.set_body(self.table)
        self.watch(self.lab.advanced, self.lab.replaced, self._selection.changed)

    def refresh(self) -> None:
        history = self.lab.history
        if self.say("" if len(history) else "The species will be listed here, living and gone."):
            return
        featured = history.featured
        ids, first = np.unique(featured["species"], return_index=True)
        _, from_end = np.unique(featured["species"][::-1], return_index=True)
        rows = self.rows = featured[len(featured) - 1 - from_end]
        fates = {
            event.species: f"{FATES[event.cause]} in {at}"
            for at, event in history.events
            if isinstance(event, SpeciesEnded)
        }
        is_alive = rows["generation"] == len(history) - 1
        agent = self._selection.agent
        fate_help = "stagnated: removed for making no progress. died out: no child joined it."
        columns = [
            Column("Species", ids, text=str, colour=self.models.timeline.species_colour),
            Column("Size", np.where(is_alive, rows["size"], 0), "How many genomes it has now"),
            Column("Age", rows["generation"] - featured["generation"][first], "In generations"),
            Column("Best", rows["fitness"], "Its best fitness in its last generation"),
            Column("Stuck", rows["stale"], "Generations since it last improved"),
            Column("Fate", [fates.get(id, "alive") for id in ids.tolist()], fate_help),
        ]
        self.table.fill(columns, rows["genome"] == (agent and agent.origin.genome))

    def _replay(self, place: int) -> None:
        self._selection.show_row(self.rows[place])

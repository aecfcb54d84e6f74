"""Lists the run's species, or how those of one generation shared their offspring."""

import math
from pathlib import Path

import numpy as np

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.event import SpeciesEnded
from neatlab.engine.history.records import GENOME_ROW
from neatlab.exchange.figures import number
from neatlab.gui.models.models import Models
from neatlab.gui.models.offspring import Offspring
from neatlab.gui.panes.base.figure_pane import FigurePane
from neatlab.gui.widgets.picture_export import export_figure
from neatlab.gui.widgets.plain import STRETCH, column, label, offer_menu, row
from neatlab.gui.widgets.segments import Segments
from neatlab.gui.widgets.table import Column, Table
from neatlab.gui.widgets.table_sheet import TableSheet
from neatlab.gui.wording import FATES

LIVES, OFFSPRING = "Lives", "Offspring"
FATE_HELP = (
    "stagnated: removed for making no progress. outranked: removed to make room for better ones. "
    "died out: no child joined it."
)


class SpeciesPane(FigurePane):
    title = "Species"
    needs = Feature.SPECIES

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._selection = models.selection
        self.offspring = Offspring(self, self.lab)
        self.rows: np.ndarray = np.zeros(0, GENOME_ROW)
        self.switch = Segments([LIVES, OFFSPRING])
        self.switch.buttons[LIVES].setToolTip("Every species of the run, living and gone")
        self.switch.buttons[OFFSPRING].setToolTip("How fitness became each species' children")
        self.switch.clicked.connect(self._show_view)
        self.note = label(role="muted")
        self.note.setMinimumWidth(1)
        self.rule = label(role="muted", wraps=True)
        self.rule.setMinimumWidth(1)
        self.table = Table("Species", sorted_by=1)
        self.table.chosen.connect(self._replay)
        offer_menu(self.table, self.fill_menu)
        self.set_body(
            column(row(self.switch, self.note, STRETCH), self.table, self.rule, spacing=3)
        )
        self._show_view(LIVES)
        self.watch(self.lab.advanced, self.lab.replaced, self.lab.changed)
        self.watch(self._selection.changed, self.offspring.changed)

    def refresh(self) -> None:
        if self.show_notice("" if len(self.lab.history) else "The species will be listed here."):
            return
        self.note.setText("")
        self.rule.setText("")
        columns = self._lives() if self._view == LIVES else self._shares()
        self.rule.setVisible(bool(self.rule.text()))
        colour = self.models.timeline.species_colour
        species = Column("Species", self.rows["species"], text=str, colour=colour)
        agent = self._selection.agent
        self.table.fill([species, *columns], self.rows["genome"] == (agent and agent.origin.genome))

    def csv(self) -> str:
        return self._sheet().csv()

    def write_figure(self, path: Path) -> None:
        sheet = self._sheet()
        export_figure(path, sheet.size(), sheet.paint, sheet.csv())

    def _sheet(self) -> TableSheet:
        title = f"Offspring: {self.note.text().lower()}" if self._view == OFFSPRING else "Species"
        return TableSheet(self.table, title, self.rule.text(), self.theme)

    def _lives(self) -> list[Column]:
        history = self.lab.history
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
        return [
            Column("Size", np.where(is_alive, rows["size"], 0), "How many genomes it has now"),
            Column(
                "Age",
                rows["generation"] - featured["generation"][first],
                "In generations",
                is_optional=True,
            ),
            Column("Best", rows["fitness"], "Its best fitness in its last generation"),
            Column("Stuck", rows["stale"], "Generations since it last improved", is_optional=True),
            Column("Fate", [fates.get(id, "alive") for id in ids.tolist()], FATE_HELP),
        ]

    def _shares(self) -> list[Column]:
        offspring = self.offspring
        if offspring.shares is None or not self._selection.is_outside_generations:
            offspring.trace(self._selection.generation)
        shares = offspring.shares
        if shares is None:
            self.rows = self.rows[:0]
            self.rule.setText(offspring.problem or "Breeding that generation again…")
            return []
        generation = offspring.generation
        featured = self.lab.history.featured_at(generation)
        featured = featured[featured["size"] > 0]
        self.rows = featured[[featured["species"].tolist().index(id) for id in shares.species]]
        is_due = generation == len(self.lab.history) - 1
        self.note.setText(f"Generation {generation} {'will breed' if is_due else 'bred'} these")
        has_removed = any(np.isnan(step.values).any() for step in shares.steps)
        self.rule.setText(shares.rule + " A dash marks a species that was removed." * has_removed)
        size, *working, share, children = [
            Column(step.name, step.values, step.meaning, _percent if step.is_fraction else _figure)
            for step in shares.steps
        ]
        return [size, *(each._replace(is_optional=True) for each in working), share, children]

    def _show_view(self, view: str) -> None:
        self._view = view
        self.switch.show_chosen(view)
        self.invalidate()

    def _replay(self, place: int) -> None:
        self._selection.show_row(self.rows[place])


def _figure(value: float) -> str:
    return number(round(value, 4) or 0)


def _percent(share: float) -> str:
    return f"{share:.1%}" if math.isfinite(share) else "–"

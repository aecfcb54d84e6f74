"""The genomes that the genetic algorithm's harvest has kept."""

from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.plain import label
from neatlab.gui.widgets.table import Column, Table
from neatlab.runs.summary import Kept


class HarvestPane(Pane):
    title = "Harvest"
    algorithms = ("ga",)

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.kept: list[Kept] = []
        self._progress = label(role="muted")
        self.extras.addWidget(self._progress)
        self.table = Table("Harvest", sorted_by=0)
        self.table.chosen.connect(self._replay)
        self.set_body(self.table)
        self.watch(self.lab.advanced, self.lab.replaced, self.lab.draft.changed)

    def refresh(self) -> None:
        harvest, draft, unit = self.lab.history.harvest(), self.lab.draft, self.lab.unit
        progress = f"{len(harvest.kept)} of {draft.value('harvest.keep')} kept"
        if harvest.final_best_score is not None:
            progress += (
                f"; the final run's best is {wording.number(harvest.final_best_score)} {unit}"
            )
        self._progress.setText(progress if draft.value("harvest.enabled") else "")
        if not harvest.kept:
            self.kept = []
            self.say(
                "The genomes that the rounds keep will be listed here."
                if draft.value("harvest.enabled")
                else "This run has no harvest. Turn one on under Harvest in the settings,\n"
                "or choose one of the thesis's Snake presets."
            )
        elif harvest.kept != self.kept:
            self.say("")
            self.kept = harvest.kept
            titles = {
                "index": "Kept",
                "round": "Round",
                "round_generation": "Generation in round",
                "score": f"Training {unit}",
                "fitness": "Fitness",
            }
            self.table.fill(
                [Column(t, [getattr(k, f) for k in self.kept]) for f, t in titles.items()]
            )

    def _replay(self, place: int) -> None:
        kept = self.kept[place]
        rows = self.lab.history.featured_at(kept.generation)
        self.models.selection.show_listed(rows[rows["genome"] == kept.genome][0])

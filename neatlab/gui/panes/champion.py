"""The genome on show: its score, where it came from, and what to do with it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.exchange.neat_python_network import IMPORTED
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.models.stage import View
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.plain import STRETCH, column, eliding_label, label, row
from neatlab.replay.agent import Agent


class ChampionPane(Pane):
    title = "Champion"

    testing = Signal()
    evolving = Signal()

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.name = eliding_label("strong")
        self.score = label(role="headline")
        self._unit = label(role="muted")
        self.method = label(role="muted", wraps=True)
        self.origin = label(wraps=True)
        self.test = QPushButton("Test")
        self.test.setToolTip("Play 100 fresh episodes")
        self.test.clicked.connect(self.testing)
        self.play = QPushButton("Play against it")
        self.play.clicked.connect(lambda: models.stage.show(View.PLAY))
        self.evolve = QPushButton("Evolve further")
        self.evolve.setToolTip("Start a new run from this network and its mutants")
        self.evolve.clicked.connect(self.evolving)
        self.try_world = QPushButton("Try it in the world of the settings")
        self.try_world.clicked.connect(models.stage.editing.try_in_settings_world)
        buttons = row(self.test, self.play, self.evolve, STRETCH)
        score = row(self.score, self._unit, STRETCH)
        self.set_body(
            column(self.name, score, self.method, self.origin, STRETCH, self.try_world, buttons)
        )
        self.watch(models.selection.changed, self.lab.draft.changed)

    def refresh(self) -> None:
        agent = self.models.selection.agent
        advice = "Open a champion (Ctrl+O), or take one from File > Example champions."
        if self.show_notice("" if agent else advice) or agent is None:
            return
        title = agent.spec.title
        caption = self.models.selection.caption
        self.name.setText(title if caption.lower() == title.lower() else f"{title} · {caption}")
        mean, rest = wording.score_parts(agent)
        self.score.setText(mean)
        self._unit.setText(rest)
        self.method.setText(_how_it_was_scored(agent))
        self.origin.setText(_where_it_came_from(agent))
        self.test.setVisible(agent.task.can_play)
        self.evolve.setVisible(agent.task.can_play)
        self.play.setVisible(agent.task.has_keys)
        self.try_world.setVisible(self.models.stage.editing.can_try)


def _how_it_was_scored(agent: Agent) -> str:
    if agent.spec.is_exact and (agent.test or agent.validation):
        return "Its exact score: this task has no chance in it."
    if agent.test:
        return f"Test score: the mean of {agent.test.episodes:,} fresh episodes."
    if agent.validation:
        episodes = agent.validation.episodes
        return f"Validation score: it was chosen on these {episodes:,} episodes, which flatter it."
    if agent.training:
        return "Training score: what its script gave it. Nothing tested it, so it may be luck."
    if not agent.task.can_play:
        return "It has no score here, since only its script can give it one."
    return "No score is stored with it. Test measures one."


def _where_it_came_from(agent: Agent) -> str:
    origin = agent.origin
    network = agent.network
    method = (
        ALGORITHMS[origin.algorithm].title if origin.algorithm in ALGORITHMS else origin.algorithm
    )
    source = f"From generation {origin.generation:,} of {origin.run} ({method}, seed {origin.seed})"
    if origin.algorithm == IMPORTED:
        source = f"From {origin.run}, which neat-python exported"
    return (
        f"{source}. "
        f"Hidden nodes: {network.hidden_nodes}. Connections: {network.enabled_connections}."
    )

"""Up to nine genomes on the same seed."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QSizePolicy

from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.models.replay_model import ReplayModel
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.plain import column, eliding_label, holding, named, tool_button
from neatlab.gui.widgets.screen import Screen, Transport
from neatlab.replay.agent import Agent
from neatlab.streams import fresh_seed

MOST = 9
CASTS = ("Champions", "Species' best")


class GridPane(Pane):
    title = "Many"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.replay_model = replay_model = ReplayModel(self, self.lab.code)
        self.captions: list[str] = []
        self._is_cast = False
        self.cast = named(QComboBox(), "Who plays")
        self.cast.addItems(CASTS)
        self.cast.activated.connect(self._recast)
        renew = tool_button("Take the newest, or the selected generation", self._recast)
        self.theme.adorn(renew, "refresh")
        for widget in (self.cast, renew):
            self.extras.addWidget(widget)
        self.screens = [Screen(models.theme) for _ in range(MOST)]
        self._labels = [eliding_label("muted") for _ in range(MOST)]
        self._cells = []
        self._grid = QGridLayout()
        for screen, caption in zip(self.screens, self._labels, strict=True):
            caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._cells.append(cell := holding(column(screen, caption, spacing=0)))
            cell.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._grid.addWidget(cell)
        self._grid.setSpacing(3)
        self.transport = Transport(replay_model, models.theme)
        self.transport.another_seed.connect(lambda: self._play(list(replay_model.agents)))
        body = column(self._grid, self.transport)
        body.setStretch(0, 1)
        self.set_body(body)
        self.watch(
            replay_model.loaded, replay_model.moved, replay_model.changed, self.screens[0].resized
        )
        self.watch(self.lab.advanced)
        self.lab.replaced.connect(self._recast)
        models.code_loaded.connect(self._recast)
        models.closing.connect(replay_model.close)

    def set_shown(self, is_shown: bool) -> None:
        if self.is_shown and not is_shown:
            self._recast()
            self.replay_model.release()
        super().set_shown(is_shown)

    def refresh(self) -> None:
        replay_model = self.replay_model
        file = self.lab.file
        if file is None or not len(self.lab.history):
            self.say("Once a run has champions, up to nine of them will play here at once.")
        elif not file.experiment.task.is_2d:
            self.say("Only games drawn in 2-D can be shown many at once.")
        elif not self._is_cast:
            self._is_cast = True
            self._read_cast()
        elif not self.say(replay_model.problem or ("" if replay_model.traces else "Loading…")):
            replay_model.canvas = self.screens[0].canvas()
            self.transport.refresh()
            unit = file.spec.unit
            for place, (frame, trace) in enumerate(
                zip(replay_model.frames, replay_model.traces, strict=False)
            ):
                message = "No picture" if frame.is_drawn else ""
                self.screens[place].display(frame.picture, message=message)
                score = wording.number(round(trace.rewards[: frame.step].sum(), 1))
                self._labels[place].setText(f"{self.captions[place]}: {score} {unit}")

    def _read_cast(self) -> None:
        history = self.lab.history
        chosen = self.models.selection.generation
        saved = self.lab.file_when_saved()
        is_species = self.cast.currentIndex() == 1
        rows = history.featured_at(len(history) - 1 if chosen is None else chosen)
        rows = rows[rows["rank"].argsort()][:MOST].copy()
        places = np.unique(np.linspace(0, len(history.crownings) - 1, MOST).round().astype(int))
        generations = [history.crownings[place] for place in places]

        def read() -> dict[str, Agent]:
            file = saved()
            if is_species:
                return {f"species {row['species']}": file.agent_of_row(row) for row in rows}
            return {f"gen. {generation}": file.champion(generation) for generation in generations}

        def play(cast: dict[str, Agent]) -> None:
            self.captions = list(cast)
            self._play(list(cast.values()))

        self.models.background.submit(read, play, topic=self)

    def _play(self, agents: list[Agent]) -> None:
        across = math.ceil(math.sqrt(len(agents)))
        for place, cell in enumerate(self._cells):
            self._grid.addWidget(cell, *divmod(place, across))
            cell.setVisible(place < len(agents))
        self.replay_model.load(agents, fresh_seed(), agents[-1].spec.step_limit)
        self.replay_model.play(True)

    def _recast(self) -> None:
        self.models.background.drop(self)
        self._is_cast = False
        self.replay_model.load((), 0, 0)

"""The game's Champion view, which plays the selected genome."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.game.seat_bar import SeatBar
from neatlab.gui.panes.game.task_tools import TASK_TOOLS
from neatlab.gui.panes.game.view import GameView
from neatlab.gui.widgets.plain import STRETCH, column, container, label, row, tool_button
from neatlab.gui.widgets.playback_controls import PlaybackControls
from neatlab.gui.widgets.screen import Screen
from neatlab.tasks.games.kit.colours import PLAYER, themed

GAUGES = 6
GAUGE_WIDTH = 42
LEGEND_GAP = 12


class ChampionView(GameView):
    def __init__(self, models: Models) -> None:
        super().__init__(models, models.playback, Screen(models.theme))
        self._playback = models.playback
        self.dice = tool_button("Play a new episode", self._playback.another_seed)
        models.theme.set_icon(self.dice, "dice-5-outline")
        self.controls = PlaybackControls(self._playback, models.theme, self.dice)
        self.gauges = [(label(role="muted"), label(role="strong")) for _ in range(GAUGES)]
        for _, figure in self.gauges:
            figure.setMinimumWidth(GAUGE_WIDTH)
        self._legend = QLabel(textFormat=Qt.TextFormat.RichText)
        figures = [shown for pair in self.gauges for shown in pair]
        self._readings = container(row(*figures, STRETCH, self._legend))
        self._readings.setMinimumWidth(1)
        self.tools = [kind(models, self.picture) for kind in TASK_TOOLS]
        self.seats = SeatBar(models, self.picture)
        below = *self.tools, self._readings, self.controls
        self.setLayout(column(self.seats, self.picture, *below, spacing=4))

    @property
    def caption(self) -> str:
        return "" if self.models.seats.taken else super().caption

    @property
    def has_drawn(self) -> bool:
        return self._playback.frame is not None and self._playback.frame.is_drawn

    def refresh(self) -> None:
        playback = self._playback
        frame = playback.frame
        canvas, banner = self.annotated_canvas(), self._banner()
        for tools in self.tools:
            tools.setVisible(playback.agent is not None and playback.agent.task.name == tools.task)
            if playback.agent and not tools.isHidden():
                canvas, banner = tools.refresh(playback.agent, canvas, banner)
        playback.canvas = canvas
        self.seats.refresh(themed(PLAYER, canvas.dark))
        self.controls.refresh()
        task = (playback.agent or self.models.lab.draft.experiment).task
        self.controls.setVisible(task.can_play)
        self._readings.setVisible(task.can_play)
        self.dice.setEnabled(playback.agent is not None and not playback.agent.spec.is_exact)
        readings = list(frame.gauges.items()) if frame else []
        for place, labels in enumerate(self.gauges):
            for shown, text in zip(labels, (readings + [("", "")] * GAUGES)[place], strict=True):
                shown.setText("Points" if text == "Return" else text)
                shown.setVisible(bool(text))
        self.display(frame.picture if frame else None, banner, self._message())
        self._describe_episode()
        self._fit_legend()

    def _fit_legend(self) -> None:
        """Hide the legend if the pane is too narrow for it and the figures."""
        needed = self._readings.sizeHint().width()
        if self._legend.isHidden():
            needed += self._legend.sizeHint().width() + LEGEND_GAP
        self._legend.setVisible(needed <= self._readings.width())

    def _message(self) -> str:
        if self._playback.agent:
            return ""
        if self.models.lab.draft.experiment.task.is_scored_by_person:
            return "The picture that you pick will be shown here."
        return self.before_first("Press Start, and the champion will play here.")

    def _banner(self) -> str:
        playback = self._playback
        trace = playback.trace
        if trace is None or playback.agent is None:
            return ""
        if playback.step < playback.steps:
            return self.run_banner()
        score = wording.score_text(trace.score, playback.agent.spec.unit)
        return f"{trace.ending.capitalize()} · {score}" if playback.agent.task.remembers else score

    def _describe_episode(self) -> None:
        playback = self._playback
        if playback.agent is None:
            self._legend.clear()
        elif playback.trace:
            self._legend.setText(wording.legend_markup(playback.trace.legend))
            about = f"Play a new episode.\nThis one has seed {playback.seed}"
            about += ", and counted towards the genome's score" * playback.is_recorded
            is_cut = playback.limit < playback.agent.spec.step_limit
            self.dice.setToolTip(about + f". It ends after {playback.limit:,} steps" * is_cut + ".")

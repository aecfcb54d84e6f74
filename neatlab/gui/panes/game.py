"""The game: the selected genome at play."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.plain import (
    STRETCH,
    column,
    eliding_label,
    holding,
    label,
    row,
    set_role,
    tip,
    tool_button,
)
from neatlab.gui.widgets.screen import Screen, Transport

GAUGES = 6
SIDE_WIDTH = 96


class GamePane(Pane):
    title = "Game"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._playback = models.playback
        self._selection = models.selection
        self.caption = eliding_label("muted")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.caption.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.live = tool_button("Follow live", models.selection.follow_live, "link")
        self.extras.addWidget(self.caption, 1)
        self.extras.addWidget(self.live)
        self.picture = Screen(models.theme)
        self.transport = Transport(self._playback, models.theme)
        self.transport.another_seed.connect(self._playback.another_seed)
        self.gauges = [(label(role="muted"), label(role="figure")) for _ in range(GAUGES)]
        self.episode = label(role="muted", wraps=True)
        self._legend = QLabel(textFormat=Qt.TextFormat.RichText)
        figures = [column(*pair, spacing=0) for pair in self.gauges]
        side = holding(column(*figures, STRETCH, self._legend, self.episode))
        side.setFixedWidth(SIDE_WIDTH)
        side.setMinimumHeight(1)
        self.set_body(column(row(self.picture, side, spacing=10), self.transport, spacing=4))
        playback = self._playback
        self.watch(playback.loaded, playback.moved, playback.changed, self._selection.changed)
        self.watch(self.picture.resized, self.lab.changed, self.lab.advanced)

    def set_shown(self, is_shown: bool) -> None:
        super().set_shown(is_shown)
        self._playback.canvas = None
        self.invalidate()

    def refresh(self) -> None:
        playback = self._playback
        is_newest = self._selection.is_newest
        self.caption.setText(self._selection.caption)
        self.live.setVisible(self.lab.champion is not None)
        offer = "Skip to newest" if self._selection.is_live else "Follow live"
        self.live.setText("● Live" if is_newest else offer)
        set_role(self.live, "live" if is_newest else "link")
        if playback.agent is None:
            self.say(
                "The champion will play here.\nFile > Example champions has some to watch now."
            )
            return
        self.say("")
        playback.canvas = self.picture.canvas()._replace(input=playback.input)
        self.transport.refresh()
        frame = playback.frames[0] if playback.frames else None
        readings = list(frame.gauges.items()) if frame else []
        for place, labels in enumerate(self.gauges):
            for shown, text in zip(labels, (readings + [("", "")] * GAUGES)[place], strict=True):
                shown.setText(text)
                shown.setVisible(bool(text))
        message = playback.problem or (
            "This task has no picture." if frame and frame.is_drawn else "Loading…"
        )
        self.picture.display(frame.picture if frame else None, self._ending(), message)
        if playback.traces:
            self._describe_episode()

    def _ending(self) -> str:
        playback = self._playback
        if not playback.traces or playback.agent is None or playback.step < playback.steps:
            return ""
        trace = playback.traces[0]
        score = f"{wording.number(trace.score)} {playback.agent.spec.unit}"
        return f"{trace.ending.capitalize()} · {score}" if playback.agent.task.remembers else score

    def _describe_episode(self) -> None:
        playback = self._playback
        agent = self._playback.agent
        assert agent is not None
        legend = playback.traces[0].legend.items()
        self._legend.setText(
            "<br>".join(f"<span style='color: {escape(c)}'>●</span> {escape(n)}" for n, c in legend)
        )
        is_cut = playback.limit < agent.spec.step_limit
        kind = ("Training episode" if is_cut else "Recorded") if playback.is_recorded else ""
        self.episode.setText(kind or f"Seed {playback.seed}")
        self.episode.setVisible(not agent.spec.is_exact)
        cut = f", cut after {playback.limit:,} steps. The dice plays a full one" if is_cut else ""
        self.episode.setToolTip(tip(f"Seed {playback.seed}{cut}."))

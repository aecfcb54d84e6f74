"""The network of the genome at play, lit in step with the game."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from neatlab.evaluation.replay import decision
from neatlab.gui.models import Models
from neatlab.gui.network_pointer import PointableNetwork
from neatlab.gui.pane import Pane
from neatlab.gui.widgets import STRETCH, column, label, row
from neatlab.runs.player import Player


class NetworkPane(Pane):
    title = "Network"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._playback = models.playback
        self._player: Player | None = None
        self.view = PointableNetwork(models.theme)
        self.weak = QSlider(Qt.Orientation.Horizontal, maximum=100, value=25)
        self.weak.setAccessibleName("Hide weak connections")
        self.weak.setToolTip("Hide weak and disabled connections. At the far left, all are shown.")
        self.weak.setFixedWidth(70)
        self.weak.valueChanged.connect(self._hide_weak)
        self._size = label(role="muted")
        self._size.setMinimumWidth(1)
        footer = row(self._size, STRETCH, label("Hide weak", "muted"), self.weak)
        body = column(self.view, footer, spacing=2)
        body.setStretchFactor(self.view, 1)
        self.set_body(body)
        self._hide_weak()
        self.watch(self._playback.loaded, self._playback.moved)

    def refresh(self) -> None:
        player = self._playback.player
        if self.say("" if player else "The champion's network will be drawn here.") or not player:
            return
        network = player.network
        if player is not self._player:
            self._player = player
            self.view.set_network(network, player.spec)
            self._size.setText(
                f"{network.hidden_nodes} hidden, {network.enabled_connections} connections"
            )
        if self._playback.traces:
            values, signals = decision(network, self._playback.traces[0], self._playback.step)
            outputs = range(network.inputs, network.inputs + network.outputs)
            is_choice = player.spec.action_space["kind"] == "discrete"
            self.view.light(
                values, signals, max(outputs, key=values.__getitem__) if is_choice else None
            )

    def _hide_weak(self) -> None:
        self.view.weakest = self.weak.value() / 100
        self.view.lay_out()

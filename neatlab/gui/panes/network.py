"""Draws the playing genome's network, lit in step with the game."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtWidgets import QMenu, QSlider

from neatlab.core.errors import FileError
from neatlab.core.files import write_text
from neatlab.engine.agent import Agent
from neatlab.exchange.network_svg import network_svg
from neatlab.gui.models.models import Models
from neatlab.gui.models.part import Part, part_name
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets import dialogs
from neatlab.gui.widgets.network_pointer import PointableNetwork
from neatlab.gui.widgets.picture_export import PICTURE_KINDS, save_svg_as_png
from neatlab.gui.widgets.plain import Grow, column, eliding_label, label, named, offer_menu, row
from neatlab.gui.wording import size_text
from neatlab.network.pruning import pruned
from neatlab.replay.replay import decision
from neatlab.runs.ancestry import Genes

RELIGHT_MILLISECONDS = 90  # during play; lighting every frame would slow evolution down


class NetworkPane(Pane):
    title = "Network"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._playback = models.playback
        self._agent: Agent | None = None
        self.view = PointableNetwork(models.theme)
        self.view.pointed.connect(self._pointed)
        self.view.clicked.connect(self._clicked)
        offer_menu(self.view, self._fill_menu)
        self._what_if = models.what_if
        self._what_if.changed.connect(self._show_picked)
        self.weak = named(QSlider(Qt.Orientation.Horizontal), "Hide weak connections")
        self.weak.setRange(0, 100)
        self.weak.setValue(25)
        self.weak.setToolTip("Hide weak and disabled connections. At the far left, all are shown.")
        self.weak.setFixedWidth(54)
        self.weak.valueChanged.connect(self._hide_weak)
        self._size = eliding_label("muted")
        self._size.setToolTip(
            "Hidden nodes, and the connections that are enabled.\n"
            "Blue is positive and orange negative; the action taken is green."
        )
        footer = row(Grow(self._size), label("Hide weak", "muted"), self.weak)
        self.set_body(column(Grow(self.view), footer, spacing=2))
        self._hide_weak()
        self._relight = QTimer(self, singleShot=True, interval=RELIGHT_MILLISECONDS)
        self._relight.timeout.connect(self.invalidate)
        self._playback.moved.connect(self._moved)
        models.stage.match.moved.connect(self._moved)
        self.watch(self._playback.loaded, models.selection.changed)

    def refresh(self) -> None:
        agent = self._playback.agent
        self.show_notice("" if agent else "The champion's network will be drawn here.")
        if agent is None:
            return
        network = agent.network
        if agent is not self._agent:
            self._agent = agent
            self.view.set_agent(agent)
            self._show_picked()
            self._size.setText(size_text(agent))
        ancestor = self.models.selection.ancestor
        is_ancestor = ancestor and ancestor.genome.id == agent.origin.genome
        self.view.highlight(ancestor.gained if ancestor and is_ancestor else Genes())
        trace, step = self._playback.trace, self._playback.step
        match = self.models.stage.match
        if match.task and match.task.seats == 2:  # no replay can show how it answers the user
            trace = match.frame.decision if match.frame and match.episode_of(agent) else None
            step = 1
        if trace and agent.task.can_play:
            values, signals = decision(network, trace, step)
            chosen = network.inputs + int(trace.choices[min(step, trace.steps - 1)])
            is_choice = agent.spec.action_space["kind"] == "discrete"
            self.view.light(values, signals, chosen if is_choice else None)

    def choose_export(self, has_numbers: bool) -> None:
        export = partial(self.export, has_numbers=has_numbers)
        dialogs.choose_target(self, "Export Network", Path("network"), PICTURE_KINDS, export)

    def export(self, path: Path, has_numbers: bool = False) -> None:
        """Export the network. Weak connections are hidden as on screen, unless `has_numbers`."""
        agent = self._agent
        weakest = 0 if has_numbers else self.view.weakest
        if agent is None:
            return

        def write() -> None:
            svg = network_svg(agent, weakest, has_numbers)
            if path.suffix.lower() == ".png":
                save_svg_as_png(svg, path)
            elif path.suffix.lower() == ".svg":
                write_text(path, svg)
            else:
                raise FileError(f"Cannot export {path.name}: a network exports to .png or .svg.")

        self.models.save(path, write)

    def show_pruned(self) -> None:
        selection = self.models.selection
        if self._agent is not None:
            bare = replace(self._agent, network=pruned(self._agent.network))
            selection.show(bare, f"{selection.caption.removesuffix(', pruned')}, pruned")

    def _moved(self) -> None:
        if not self._playback.is_playing:
            self.invalidate()
        elif not self._relight.isActive():
            self._relight.start()

    def _pointed(self, part: Part) -> None:
        self._playback.point_at(part.node)

    def _clicked(self, part: Part) -> None:
        if self._what_if.is_open:
            self._what_if.pick(part)

    def _show_picked(self) -> None:
        self.view.pick(self._what_if.part if self._what_if.copy is self._agent else Part())

    def _fill_menu(self, menu: QMenu, position: QPoint) -> None:
        part = self.view.part_at(QPointF(position))
        agent = self._agent

        def try_changing(is_switched_off: bool) -> None:
            if agent and agent is not self._what_if.copy:  # a newer champion has come meanwhile
                self.models.selection.show(agent, f"Genome {agent.origin.genome}")
            self._what_if.pick(part)
            if is_switched_off:
                self._what_if.switch(False)

        if part != Part() and agent:
            name = part_name(part, agent).replace("&", "&&")
            menu.addAction(f"Switch off {name}", lambda: try_changing(True))
        menu.addAction("What if…", lambda: try_changing(False))
        menu.addAction("Leave out the parts that have no effect", self.show_pruned)
        menu.addAction("Fit to the pane", lambda: self.view.zoom_by(0, QPointF()))
        menu.addAction("Export picture…", lambda: self.choose_export(False))
        menu.addAction("Export with weights and node numbers…", lambda: self.choose_export(True))

    def _hide_weak(self) -> None:
        self.view.weakest = self.weak.value() / 100
        self.view.lay_out()

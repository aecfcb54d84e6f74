"""The creature's editor: its tools, its board, and the bodies to start from."""

from functools import partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.models.yours import PICTURE_SIZE
from neatlab.gui.panes.game.body_board import BodyBoard, Notes, Tool
from neatlab.gui.panes.game.editor_view import EditingView
from neatlab.gui.widgets.body_painting import portrait
from neatlab.gui.widgets.body_tile import BodyTile
from neatlab.gui.widgets.plain import STRETCH, button, column, container, label, row, set_role
from neatlab.gui.widgets.segments import Segments
from neatlab.network.network import Network
from neatlab.tasks.games.creature.body import MOST_BONES, MOST_JOINTS, MOST_MUSCLES, NO_HEAD, Body
from neatlab.tasks.games.creature.dropping import dropped
from neatlab.tasks.games.creature.editor import BodyEditor, settings_for
from neatlab.tasks.games.creature.figure import Pose
from neatlab.tasks.games.creature.inheritance import evolved_body
from neatlab.tasks.games.creature.physics import STEPS_PER_SECOND
from neatlab.tasks.games.creature.rigidity import fault_of, locked_muscles, missing_muscles
from neatlab.tasks.games.creature.templates import TEMPLATES

TILE_WIDTH = 112
HINTS = {
    Tool.BONE: "Drag to draw a bone. Start at a joint to join the new bone to it.",
    Tool.MUSCLE: "Drag from one joint to another to add a muscle.",
    Tool.HEAD: "Click a joint to put the head on it, which must then stay off the ground.",
    Tool.MOVE: "Drag a joint to move it.",
    Tool.ERASE: "Click a joint, a bone or a muscle to erase it. A right-click always does.",
}
FIRST_HINT = "Drag to draw a bone. Try a back and two bent legs: it will run to the right."
NO_MUSCLE = "It needs muscles to move. When the bones are drawn, press Add muscles."
OFFERS = "Drag from one joint to another to add a muscle, or click a dashed line."
NO_HINGE = "No joint can bend yet. Add a limb, or draw a muscle along a bone to replace it."
LOCKED = "The muscle in the ring cannot move. Erase it, or a bone that holds its ends."
SWAPPED = "The {} has replaced a {}, since two joints can have only one of them."
READY = "It is ready to learn, whenever you press Evolve it."
NEEDS_NEW_RUN = "This body needs a new run, which keeps what was learned for any old muscles."
NEW_BODY = "Press Evolve it to start a new run with this body."


class BodyEditorView(EditingView):
    def __init__(self, models: Models) -> None:
        self.board = BodyBoard(models.theme, models.stage.editing)
        super().__init__(models, self.board)
        self.tools = Segments(tool.value for tool in Tool)
        self.tools.clicked.connect(lambda name: self._choose(Tool(name)))
        for tool, hint in HINTS.items():
            self.tools.buttons[tool.value].setToolTip(hint)
        self.add_muscles = button("Add muscles", self._add_muscles)
        self.drop = button("Drop it", self._drop, "See how it falls, with its muscles at rest")
        self.evolve = button("Evolve it", self._editing.run_wanted.emit, "Start a new run with it")
        set_role(self.evolve, "primary")
        bodies = {"nothing": Body(), **TEMPLATES, "evolved": Body()}
        self.tiles = {
            name: BodyTile(models.theme, name.capitalize(), body, partial(self._start_from, name))
            for name, body in bodies.items()
        }
        self.tiles["evolved"].setToolTip("The body that the selected genome has evolved")
        self.tiles["evolved"].hide()
        self.earlier = BodyTile(models.theme, "", Body(), self._go_back)
        self.earlier.setToolTip("Go back to the body that the selected genome had")
        self.earlier.hide()
        self._evolved_from: Network | None = None
        self._message = ""  # takes the advice's place until the next gesture
        self._poses: list[Pose] = []  # the rest of a fall
        self._shown = Body()
        self._fall = QTimer(self, interval=1000 // STEPS_PER_SECOND)
        self._fall.timeout.connect(self._fall_further)
        self.board.refused.connect(self._say)
        self.board.touched.connect(self._stop_falling)
        self._editing.kept.connect(self._keep_pictures)
        self._lay_out()

    def showEvent(self, event: QShowEvent) -> None:
        self._choose(Tool.BONE if fault_of(self.board.body) else Tool.MOVE)

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop_falling()

    def refresh(self) -> None:
        super().refresh()
        editing, body = self._editing, self.board.body
        if body != self._shown:
            before, self._shown = self._shown, body
            self._stop_falling()
            self._say("" if self._advice(body).is_warning else _swap_between(before, body))
            self.board.tool = self.board.tool if body.joints else Tool.BONE
        self.tools.show_chosen(self.board.tool.value)
        missing = missing_muscles(body)
        self._enable(self.add_muscles, bool(missing))
        self.add_muscles.setToolTip(
            "Give each loose hinge a muscle" if missing else "No loose hinge can take a muscle"
        )
        set_role(self.add_muscles, "primary" if missing and not body.muscles else "")
        self._enable(self.drop, bool(body.joints))
        self.evolve.setVisible(editing.needs_new_run or not editing.has_run)
        self._enable(self.evolve, fault_of(body) is None)
        for tile in self.tiles.values():
            tile.show_body(tile.body, tile.body == body)
        self._read_evolved_body()
        self._offer_earlier_body()
        self._show_notes()

    def _lay_out(self) -> None:
        tiles = *self.tiles.values(), self.earlier
        side = container(column(label("Start from", "strong"), *tiles, spacing=4))
        side.setFixedWidth(self.models.theme.scaled(TILE_WIDTH))
        tools = row(self.tools, self.add_muscles, STRETCH, self.undo)
        ways_on = row(self.name, STRETCH, self.drop, self.done, self.evolve)
        bars = [container(each) for each in (tools, ways_on)]
        for bar in bars:
            bar.setMinimumWidth(1)  # or the editor would widen the pane for every game
        self.setLayout(row(column(bars[0], self.board, bars[1]), side, spacing=8))

    def _choose(self, tool: Tool) -> None:
        self.board.tool = tool
        self._stop_falling()
        self.tools.show_chosen(tool.value)

    def _start_from(self, name: str) -> None:
        self._editing.start_from(settings_for(self.tiles[name].body))

    def _go_back(self) -> None:
        self._editing.go_back_to(settings_for(self.earlier.body))

    def _add_muscles(self) -> None:
        if editor := self.board.editor:
            self._editing.apply(editor.add_muscles(missing_muscles(editor.body)))
            self._choose(Tool.HEAD if editor.body.head == NO_HEAD else self.board.tool)

    def _show_notes(self) -> None:
        body = self.board.body
        counts = (
            f"{len(parts)} of {most} {name}"
            for parts, most, name in (
                (body.joints, MOST_JOINTS, "joints"),
                (body.bones, MOST_BONES, "bones"),
                (body.muscles, MOST_MUSCLES, "muscles"),
            )
        )
        notes = Notes(self._message) if self._message else self._advice(body)
        self.board.notes = notes._replace(facts="  ·  ".join(counts))
        self.board.update()

    def _advice(self, body: Body) -> Notes:
        """Return what the user most needs to hear: a fault, a flaw, or how the tool works."""
        fault, tool, missing = fault_of(body), self.board.tool, missing_muscles(body)
        hint = OFFERS if missing and tool is Tool.MUSCLE else HINTS[tool]
        if not body.joints:
            return Notes(FIRST_HINT)
        if fault and fault.field == "muscles":
            remedy = fault.reason if tool is Tool.MUSCLE else NO_MUSCLE
            return Notes(f"{hint}\n{remedy if missing else NO_HINGE}")
        if fault:
            return Notes(fault.reason, is_warning=True, flaws=fault.places)
        if locked := locked_muscles(body):
            return Notes(LOCKED, is_warning=True, flaws=[body.middle_of(pair) for pair in locked])
        if self._editing.needs_new_run:
            return Notes(f"{hint}\n{NEW_BODY if self._editing.is_new_world else NEEDS_NEW_RUN}")
        return Notes(hint if self._editing.has_run else f"{hint}\n{READY}")

    def _say(self, message: str) -> None:
        self._message = message
        self._show_notes()

    def _drop(self) -> None:
        def begin(poses: list[Pose]) -> None:
            self._poses = poses
            self._say("It falls with its muscles at rest…")
            self._fall.start()

        if editor := self.board.editor:
            self._stop_falling()
            self._say(wording.preparing("the fall"))
            fall = partial(dropped, editor.body, editor.settings)
            self.models.background.submit(fall, begin, topic=self._fall)

    def _fall_further(self) -> None:
        last = self.board.falling
        self.board.falling = self._poses.pop(0) if self._poses else None
        self.board.update()
        if last and not self.board.falling:
            self._fall.stop()
            hit = (
                "Its head hit the ground, which ends an episode. It will have to learn to balance."
            )
            self._say(hit if last.is_knocked_out else "")

    def _stop_falling(self) -> None:
        self.models.background.drop(self._fall)
        self._fall.stop()
        self.board.falling = None
        self._say("")

    def _read_evolved_body(self) -> None:
        """Offer the selected genome's body, if it has evolved one."""
        agent, tile = self.models.selection.current, self.tiles["evolved"]

        def offer(body: Body) -> None:
            tile.show_body(body, False)
            tile.show()

        if agent is None or not agent.spec.traits:
            self._evolved_from = None
            self.models.background.drop(tile)
            tile.hide()
        elif agent.network is not self._evolved_from:
            self._evolved_from = agent.network
            read = partial(evolved_body, agent.network, agent.task.settings)
            self.models.background.submit(read, offer, topic=tile)

    def _offer_earlier_body(self) -> None:
        """Offer the body that the selected genome had, if the drawing has changed since."""
        selection = self.models.selection
        editor = selection.current.task.editor() if selection.current else None
        body = editor.body if isinstance(editor, BodyEditor) else self.board.body
        generation = selection.generation
        self.earlier.setText("Champion" if generation is None else f"Generation {generation:,}")
        self.earlier.show_body(body, False)
        if self.earlier.hasFocus() and body == self.board.body:
            self.board.setFocus()
        self.earlier.setVisible(body != self.board.body)

    def _keep_pictures(self) -> None:
        if self.board.editor and (creation := self._editing.creation):
            picture = partial(portrait, self.board.body, QSize(*PICTURE_SIZE))
            self.models.yours.keep_pictures(creation, picture)


def _swap_between(before: Body, after: Body) -> str:
    """Return a note if an edit has put a muscle in a bone's place, or a bone in a muscle's."""
    for old, new, names in (
        (before.bones, after.muscles, ("muscle", "bone")),
        (before.muscles, after.bones, ("bone", "muscle")),
    ):
        if before.joints == after.joints and {*map(frozenset, old)} & {*map(frozenset, new)}:
            return SWAPPED.format(*names)
    return ""

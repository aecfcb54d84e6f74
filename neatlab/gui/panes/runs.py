"""Lists the saved runs. Ticking one lays it over the plots, and lists the differences."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem

from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.models.timeline import X_AXES
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.panes.differences import difference_columns
from neatlab.gui.widgets import dialogs
from neatlab.gui.widgets.plain import STRETCH, Grow, column, label, named, row, tip, tool_button
from neatlab.gui.widgets.table import Table
from neatlab.storage.library import RunListing

_TICKS = Qt.CheckState.Unchecked, Qt.CheckState.Checked


class RunsPane(Pane):
    title = "Runs"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._library = models.library
        self._timeline = models.timeline
        self._entries: list[RunListing] = []
        self._is_outdated = True
        self.list = named(QListWidget(), "Runs")
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setWordWrap(True)
        self.list.itemChanged.connect(self._ticked)
        self.list.itemActivated.connect(self._open)
        self.list.itemSelectionChanged.connect(self._enable_buttons)
        self.buttons = {
            "folder-open-outline": tool_button("Open", self._open),
            "rename-box": tool_button("Rename", self._rename),
            "note-text-outline": tool_button("Write notes", self._annotate),
            "trash-can-outline": tool_button("Move to the trash", self._trash),
        }
        for icon, button in self.buttons.items():
            self.theme.set_icon(button, icon)
        self.x_axis = named(QComboBox(), "Plot by")
        self.x_axis.addItems(list(X_AXES.values()))
        self.x_axis.currentIndexChanged.connect(lambda at: self._timeline.set_x_axis([*X_AXES][at]))
        hint = row(label("Compare ticked runs by", "muted"), self.x_axis, STRETCH)
        self.differences = Table("Differences")
        self._heading = label(role="strong", wraps=True)
        lists = Grow(self.list, 2), hint, self._heading, Grow(self.differences)
        self.set_body(column(row(*self.buttons.values(), STRETCH), *lists))
        self.lab.advanced.connect(self._show_differences)
        self._enable_buttons()
        self._library.outdated.connect(self._outdate)
        self.watch(self._library.changed, self._timeline.compared)

    def set_shown(self, is_shown: bool) -> None:
        super().set_shown(is_shown)
        self._outdate()

    def refresh(self) -> None:
        if self._is_outdated:
            self._is_outdated = False
            self._library.reload()
        self.show_notice(
            "" if self._library.entries else "Every run is saved as it goes, and listed here."
        )
        chosen = {entry.path for entry in self._chosen()}
        scrolled = self.list.verticalScrollBar().value()
        self.list.clear()
        self._entries = self._library.entries
        for entry in self._entries:
            item = self._item(entry)
            self.list.addItem(item)
            item.setSelected(entry.path in chosen)
        self.list.doItemsLayout()
        self.list.verticalScrollBar().setValue(scrolled)
        self._enable_buttons()
        self._show_differences()

    def _show_differences(self) -> None:
        if not self.is_shown:
            return
        overlays, file = self._timeline.overlays, self.lab.file
        runs = [(overlay.name, overlay.experiment) for overlay in overlays.values()]
        if file is not None and file.path not in overlays:
            edited = {edit.key: edit.new for _, edit in self.lab.history.edits}
            settings = file.experiment.settings.unchecked(edited)
            runs.insert(0, ("This run", replace(file.experiment, settings=settings)))
        self.differences.fill(difference_columns(runs) if len(runs) > 1 else [])
        differs = len(self.differences.order) > 0
        self.differences.setVisible(differs)
        self._heading.setText("Differences" if differs else "Their seeds and settings are equal.")
        self._heading.setVisible(len(runs) > 1)

    def _item(self, entry: RunListing) -> QListWidgetItem:
        size = f"{wording.compact(entry.size)}B" if entry.size >= 1000 else f"{entry.size} B"
        if entry.created is None:
            item = QListWidgetItem(f"{entry.name}\ncannot be read · {size}")
            item.setToolTip(tip(entry.problem or ""))
            return item
        score = wording.listed_score(entry)
        lines = [
            entry.name,
            f"{entry.task} · {entry.algorithm} · {entry.generations:,} gen.",
            f"champion: {score}" if score else "no score",
            f"{entry.created.astimezone():%Y-%m-%d %H:%M} · {size}",
        ]
        if entry.parent:
            lines.append(f"fork of {entry.parent}")
        lines += entry.notes.splitlines()[:1]
        obstacle = self._timeline.why_incomparable(entry.task, entry.unit)
        item = QListWidgetItem("\n".join(lines))
        overlay = self._timeline.overlays.get(entry.path)
        refusal = obstacle and f"Only runs of one task and unit can be compared, and {obstacle}."
        item.setToolTip(tip("\n".join(filter(None, [refusal, str(entry.path), entry.notes]))))
        if obstacle:
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
            item.setForeground(self.theme.colour("muted"))
        else:
            item.setCheckState(_TICKS[overlay is not None])
        if overlay:
            item.setData(Qt.ItemDataRole.DecorationRole, QColor(overlay.colour))
        return item

    def _chosen(self) -> list[RunListing]:
        return [self._entries[self.list.row(item)] for item in self.list.selectedItems()]

    def _outdate(self) -> None:
        self._is_outdated = True
        self.invalidate()

    def _enable_buttons(self) -> None:
        count = len(self.list.selectedItems())
        for icon, button in self.buttons.items():
            button.setEnabled(count == 1 or (count > 1 and icon.startswith("trash")))

    def _ticked(self, item: QListWidgetItem) -> None:
        path = self._entries[self.list.row(item)].path
        self._timeline.compare(path, item.checkState() == Qt.CheckState.Checked)

    def _open(self) -> None:
        for entry in self._chosen()[:1]:
            self._library.opening.emit(entry.path)

    def _rename(self) -> None:
        (entry,) = self._chosen()

        def rename(name: str) -> None:
            self._library.annotate(entry.path, name=name.strip() or entry.name)

        dialogs.ask_text(self, "Name of the run:", entry.name, rename)

    def _annotate(self) -> None:
        (entry,) = self._chosen()

        def annotate(notes: str) -> None:
            self._library.annotate(entry.path, notes=notes)

        dialogs.ask_text(self, "Notes on the run:", entry.notes, annotate, lines=True)

    def _trash(self) -> None:
        entries = self._chosen()

        def trash() -> None:
            for entry in entries:
                self._timeline.compare(entry.path, False)
            self._library.trash([entry.path for entry in entries])

        what = entries[0].name if len(entries) == 1 else f"{len(entries)} runs"
        dialogs.ask(self, f"Move {what} to the trash?", "Move to trash", trash)

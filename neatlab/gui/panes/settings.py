"""The settings panel, generated from the declarations."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.plain import STRETCH, column, container, label, row, tip, tool_button
from neatlab.gui.widgets.setting_row import SettingRow
from neatlab.settings.declaration import Declaration, Section

OPEN_AT_FIRST = ("map", "population", "strategy", "mutation", "speciation")
SHOWN_ELSEWHERE = ("run.pace", "run.watch_each", "run.watch_first")


class SettingsPane(Pane):
    title = "Settings"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.sections: list[SectionBox] = []
        self.search = QLineEdit(placeholderText="Find a setting", clearButtonEnabled=True)
        self.search.textChanged.connect(self.invalidate)
        self._additions = label(role="muted", wraps=True)
        self._forget = tool_button("Clear", lambda: self.lab.draft.set_founders(()), "link")
        self.owner = label(role="changed", wraps=True)
        self._nothing = label("No setting matches.", "muted")
        self.scroll_area = QScrollArea(widgetResizable=True)
        self.scroll_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroll_area.setMinimumWidth(230)
        additions = row(self._additions, self._forget)
        self.set_body(column(self.search, self.owner, additions, self._nothing, self.scroll_area))
        self._rebuild()
        self.lab.draft.replaced.connect(self._rebuild)
        self.watch(self.lab.draft.changed, self.lab.advanced, self.lab.replaced, self.lab.changed)

    def row_of(self, key: str) -> SettingRow:
        """Return a setting's row, after unfolding it and scrolling it into view."""
        fold = next(fold for fold in self.sections if fold.name == key.partition(".")[0])
        fold.is_open = fold.shows_all = True
        if not fold.rows:
            fold.build()
        self.refresh()
        self.scroll_area.ensureWidgetVisible(fold.rows[key])
        return fold.rows[key]

    def refresh(self) -> None:
        words = self.search.text().lower().split()
        unused = self.lab.draft.unused()
        matches = [fold.refresh(words, unused) for fold in self.sections]
        self._nothing.setVisible(not any(matches))
        self.owner.setText(f"Read only while {self.lab.writer} writes this run.")
        self.owner.setVisible(self.lab.is_followed)
        experiment = self.lab.draft.experiment
        additions = {
            "Champions to start from": experiment.founders,
            "Scheduled edits": experiment.schedule,
        }
        self._additions.setText(
            "\n".join(f"{name}: {len(of)}" for name, of in additions.items() if of)
        )
        lines = [wording.scheduled_text(e, experiment.settings) for e in experiment.schedule[:20]]
        self._additions.setToolTip(tip("\n".join(lines)) if lines else "")
        self._additions.setVisible(any(additions.values()))
        self._forget.setVisible(bool(experiment.founders) and not self.lab.is_followed)

    def _rebuild(self) -> None:
        experiment = self.lab.draft.experiment
        own = experiment.task.section.name
        first = (own, *(["novelty"] if experiment.novelty.is_in_use else []))
        sections = list(experiment.settings.sections.values())
        sections.sort(key=lambda each: each.name not in first)
        self.sections = [
            SectionBox(self, section, is_open=section.name in (*first, *OPEN_AT_FIRST))
            for section in sections
            if section.declared
        ]
        layout = column(*self.sections, STRETCH, spacing=2)
        layout.setContentsMargins(0, 0, 4, 0)
        if old := self.scroll_area.takeWidget():
            old.deleteLater()
        self.scroll_area.setWidget(container(layout))
        if self.is_shown:
            self.refresh()
        else:
            self.invalidate()


class SectionBox(QWidget):
    """A section. Its common settings come first, and the rest wait behind More."""

    def __init__(self, pane: SettingsPane, section: Section, is_open: bool) -> None:
        super().__init__()
        self.name = section.name
        self._pane = pane
        self.is_open = is_open
        self.shows_all = False
        self.rows: dict[str, SettingRow] = {}
        self._declared = [
            d for d in section.declared.values() if not d.hidden and d.key not in SHOWN_ELSEWHERE
        ]
        self._declared.sort(key=lambda declaration: not declaration.common)
        self._head = tool_button(section.title, self._toggle, "fold")
        self._head.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._more = tool_button("More…", self._toggle_rest, "link")
        self._lines = column(spacing=4)
        self._look: object = None
        self.setLayout(column(self._head, self._lines, self._more, spacing=2))

    def refresh(self, words: list[str], unused: set[str]) -> bool:
        """Show the rows in use that are unfolded or, given words, have them all. True if any."""
        in_use = [d for d in self._declared if d.key not in unused]
        shown = [
            d.key
            for d in in_use
            if (
                all(word in f"{d.key} {d.label} {d.help}".lower() for word in words)
                if words
                else self.is_open and (d.common or self.shows_all)
            )
        ]
        if shown and not self.rows:
            self.build()
        for place, declaration in enumerate(self._declared if self.rows else ()):
            partners = [d.key for d in self._declared[place + 1 : place + 2] if d.beside]
            is_shown = any(key in shown for key in (declaration.key, *partners))
            if declaration.beside:
                is_shown = declaration.key not in unused
            self.rows[declaration.key].setVisible(is_shown)
            if is_shown:
                self.rows[declaration.key].refresh()
        self._show_head(in_use, bool(shown), is_searched=bool(words))
        return bool(shown or not words)

    def _show_head(self, in_use: list[Declaration], has_rows: bool, is_searched: bool) -> None:
        has_rest = not all(declaration.common for declaration in in_use)
        self.setVisible(has_rows or (bool(in_use) and not is_searched))
        self._more.setVisible(self.is_open and has_rest and not is_searched)
        self._more.setText("Fewer" if self.shows_all else "More…")
        differs = any(self._pane.lab.draft.differs(d.key) for d in self._declared)
        if self._look != (look := (has_rows, differs, self._pane.theme.palette)):
            self._look = look
            arrow = "chevron-down" if has_rows else "chevron-right"
            self._head.setIcon(self._pane.theme.icon(arrow, "orange" if differs else "muted"))

    def build(self) -> None:
        beside = None
        for declaration in reversed(self._declared):
            made = self.rows[declaration.key] = SettingRow(self._pane.models, declaration, beside)
            beside = made if declaration.beside else None
        for declaration in self._declared:
            if not declaration.beside:
                self._lines.addWidget(self.rows[declaration.key])
        editors = [editor for d in self._declared for editor in self.rows[d.key].editors]
        for first, second in pairwise([self._head, *editors, self._more]):
            self.setTabOrder(first, second)

    def _toggle(self) -> None:
        self.is_open = not self.is_open
        self._pane.refresh()

    def _toggle_rest(self) -> None:
        self.shows_all = not self.shows_all
        self._pane.refresh()

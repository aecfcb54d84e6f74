"""The settings panel, generated from the declarations."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.plain import (
    STRETCH,
    button,
    column,
    container,
    label,
    row,
    tip,
    tool_button,
)
from neatlab.gui.widgets.seed_row import SeedRow
from neatlab.gui.widgets.setting_row import SettingRow
from neatlab.settings.declaration import Declaration, Section

SHOWN_ELSEWHERE = ("run.pace", "run.watch_each", "run.watch_first")


class SettingsPane(Pane):
    """Shows the common settings and any edited ones, or else all of them by section."""

    title = "Settings"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.sections: list[SectionBox] = []
        self.shows_all = bool(models.preferences.value("all_settings", False, bool))
        self.search = QLineEdit(placeholderText="Find a setting", clearButtonEnabled=True)
        self.search.textChanged.connect(self.invalidate)
        self.seed = SeedRow(self.lab, self.theme)
        self.switch = button("All settings", lambda: self.show_all(not self.shows_all))
        self._additions = label(role="muted", wraps=True)
        self._forget = tool_button("Clear", lambda: self.lab.draft.set_founders(()), "link")
        self.owner = label(role="changed", wraps=True)
        self._nothing = label("No setting matches.", "muted")
        self.scroll_area = QScrollArea(widgetResizable=True)
        self.scroll_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        notes = self.owner, row(self._additions, self._forget), self._nothing
        self.set_body(column(self.search, self.seed, *notes, self.scroll_area, self.switch))
        self._rebuild()
        self.refresh()  # or what it hides would widen the pane when the workspace is first laid out
        self.lab.draft.replaced.connect(self.search.clear)
        self.lab.draft.replaced.connect(self._rebuild)
        self.theme.resized.connect(self._rebuild)
        self.watch(self.lab.draft.changed, self.lab.advanced, self.lab.replaced, self.lab.changed)
        self.watch(models.stage.editing.changed)

    def show_all(self, shows_all: bool) -> None:
        self.shows_all = shows_all
        self.models.preferences.setValue("all_settings", shows_all)
        self.search.clear()
        self.refresh()

    def refresh(self) -> None:
        self.switch.setText("Fewer settings" if self.shows_all else "All settings")
        self.search.setVisible(self.shows_all)
        self.seed.setVisible(self.shows_all)
        self.seed.refresh()
        unused = self.lab.draft.unused() | self.models.stage.editing.overruled_keys
        if self.shows_all:
            words = self.search.text().lower().split()
            matches = [box.show_all(words, unused) for box in self.sections]
        else:
            matches = self._show_common(unused)
        self._nothing.setVisible(not any(matches))
        self.owner.setText(f"Read only while {self.lab.writer} writes this run.")
        self.owner.setVisible(self.lab.is_followed)
        self._show_additions()

    def _show_common(self, unused: set[str]) -> list[bool]:
        """Show the task's settings under its name, and the others under the heading Search."""
        preset = self.lab.draft.preset
        heading = "Search"
        matches = []
        for box in self.sections:
            is_own = box.name == preset.task.section.name
            is_idle = box.name == "novelty" and not preset.novelty.is_in_use
            title = preset.task.title if is_own else heading
            matches.append(box.show_common(title, unused, is_idle))
            if matches[-1] and not is_own:
                heading = ""
        return matches

    def _show_additions(self) -> None:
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
        sections = [each for each in experiment.settings.sections.values() if each.declared]
        sections.sort(key=lambda each: each.name != own)
        self.sections = [SectionBox(self, each, is_own=each.name == own) for each in sections]
        layout = column(*self.sections, STRETCH, spacing=0)
        layout.setContentsMargins(2, 0, 2, 0)
        if old := self.scroll_area.takeWidget():
            old.deleteLater()
        self.scroll_area.setWidget(container(layout))
        self.scroll_area.setMinimumWidth(self.theme.scaled(200))
        if self.is_shown:
            self.refresh()
        else:
            self.invalidate()


class SectionBox(QWidget):
    """The rows of one section of the settings. They are built when any is first shown."""

    def __init__(self, pane: SettingsPane, section: Section, is_own: bool) -> None:
        super().__init__()
        self.name = section.name
        self.is_open = self._is_own = is_own
        self.rows: dict[str, SettingRow] = {}
        self._pane = pane
        self._declared = [
            d for d in section.declared.values() if not d.hidden and d.key not in SHOWN_ELSEWHERE
        ]
        self._heading = label(role="heading")
        self._heading.setMinimumWidth(1)
        self._fold = tool_button(section.title, self._toggle, "fold")
        self._fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._lines = column(spacing=0)
        self._look: object = None
        self.setLayout(column(self._heading, self._fold, self._lines, spacing=0))

    def show_common(self, heading: str, unused: set[str], is_idle: bool) -> bool:
        """Show the edited rows and, unless `is_idle`, the common ones. Return whether any show."""
        draft = self._pane.lab.draft
        shown = [
            d
            for d in self._declared
            if d.key not in unused
            and ((d.common and not is_idle) or (draft.differs(d.key) and not d.has_rows))
        ]
        self._show_rows(shown, unused, has_full_names=not self._is_own)
        self._heading.setText(heading)
        self._heading.setVisible(bool(heading))
        self._fold.hide()
        self.setVisible(bool(shown))
        return bool(shown)

    def show_all(self, words: list[str], unused: set[str]) -> bool:
        """Show the rows that match all the search words, and return whether any match.

        With no words, all rows match, but they show only while the section is unfolded.
        """
        in_use = [d for d in self._declared if d.key not in unused]
        shown = [
            d for d in in_use if all(w in f"{d.key} {d.label} {d.help}".lower() for w in words)
        ]
        is_listed = bool(shown)
        shown = shown if words or self.is_open else []
        self._show_rows(shown, unused, has_full_names=False)
        self._heading.hide()
        self._fold.show()
        differs = any(self._pane.lab.draft.differs(d.key) for d in self._declared)
        if self._look != (look := (bool(shown), differs, self._pane.theme.palette)):
            self._look = look
            arrow = "chevron-down" if shown else "chevron-right"
            self._fold.setIcon(self._pane.theme.icon(arrow, "orange" if differs else "muted"))
        self.setVisible(is_listed)
        return is_listed

    def build(self) -> None:
        if self.rows:
            return
        beside = None
        for declaration in reversed(self._declared):
            made = self.rows[declaration.key] = SettingRow(self._pane.models, declaration, beside)
            beside = made if declaration.beside else None
        for declaration in self._declared:
            if not declaration.beside:
                self._lines.addWidget(self.rows[declaration.key])
        editors = [editor for d in self._declared for editor in self.rows[d.key].editors]
        for first, second in pairwise([self._fold, *editors]):
            self.setTabOrder(first, second)

    def _show_rows(self, shown: list[Declaration], unused: set[str], has_full_names: bool) -> None:
        if shown:
            self.build()
        settings = self._pane.lab.draft.preset.settings
        keys = {declaration.key for declaration in shown}
        for place, declaration in enumerate(self._declared if self.rows else ()):
            key, line = declaration.key, self.rows[declaration.key]
            partners = {d.key for d in self._declared[place + 1 : place + 2] if d.beside}
            is_shown = key not in unused if declaration.beside else bool({key, *partners} & keys)
            line.setVisible(is_shown)
            if is_shown:
                is_full = has_full_names and not declaration.beside and key in settings
                line.name.setText(
                    wording.setting_name(key, settings) if is_full else declaration.label
                )
                line.refresh()

    def _toggle(self) -> None:
        self.is_open = not self.is_open
        self._pane.refresh()

"""The What if pane, which tests a genome with a part switched off or a weight changed."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSlider

from neatlab.engine.evaluation.ablation import TOLERATED_LOSS, Verdict
from neatlab.engine.evaluation.scores import Estimate
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.models.part import Part, part_name
from neatlab.gui.models.what_if import Simplification
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.job_bar import JobBar
from neatlab.gui.widgets.plain import (
    STRETCH,
    Grow,
    button,
    column,
    eliding_label,
    label,
    move_quietly,
    named,
    row,
)
from neatlab.gui.wording import ONLY_BY_EYE, ONLY_IN_SCRIPT, size_text

NOTCHES = 100  # on either side of zero


class WhatIfPane(Pane):
    title = "What if"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.model = model = models.what_if
        self._part = eliding_label("strong")
        self._reach = 1.0
        self.switch = QCheckBox("On")
        self.switch.clicked.connect(lambda: model.switch(self.switch.isChecked()))
        self.weight = named(QSlider(Qt.Orientation.Horizontal), "Weight")
        self.weight.setRange(-NOTCHES, NOTCHES)
        self.weight.valueChanged.connect(lambda at: model.set_weight(at / NOTCHES * self._reach))
        self._value = label()
        self._value.setMinimumWidth(96)
        self.scores = [label(role="figure") for _ in range(3)]
        self._sizes = [label(role="muted") for _ in range(3)]
        figures = [
            column(label(name, "muted"), score, size, spacing=0)
            for name, score, size in zip(
                ("Before", "After", "Change"), self.scores, self._sizes, strict=True
            )
        ]
        self.finding = label(wraps=True)
        self.simplify = button(
            "Simplify",
            model.simplify,
            "Remove whatever makes no measurable difference to the score",
        )
        self.undo = button("Undo all", model.undo)
        self.save = button("Save as a champion…", models.selection.saving.emit)
        self.progress = JobBar(model.job)
        part = row(Grow(self._part, 3), self.switch, Grow(self.weight, 2), self._value)
        buttons = row(self.simplify, self.undo, self.save, self.progress, STRETCH)
        self.set_body(column(part, STRETCH, row(*figures), self.finding, STRETCH, buttons))
        self.watch(model.changed, model.job.changed)

    def set_shown(self, is_shown: bool) -> None:
        super().set_shown(is_shown)
        self.model.is_open = is_shown
        if not is_shown and not self.model.job.is_busy:
            self.model.job.cancel()

    def refresh(self) -> None:
        model = self.model
        original, copy = model.original, model.copy
        if original is None or copy is None:
            self.show_notice(
                "Once a genome is on show, you can change a copy of it here, and test that."
            )
            return
        why_not = ONLY_BY_EYE if original.task.is_scored_by_person else ONLY_IN_SCRIPT
        if self.show_notice("" if original.task.can_play else why_not):
            return
        is_picked = model.part != Part()
        index = model.part.connection
        hint = "Click a connection or a node in the network"
        self._part.setText(part_name(model.part, copy) if is_picked else hint)
        self.switch.setVisible(is_picked)
        self.switch.setChecked(model.is_on)
        self.weight.setVisible(index is not None)
        self._value.setText("")
        if index is not None:
            weight = float(copy.network.connections["weight"][index])
            self._reach = 1.5 * np.abs(original.network.connections["weight"]).max() or 1.0
            self._value.setText(f"weight {weight:.3g}")
            move_quietly(self.weight, round(weight / self._reach * NOTCHES))
        before, after = model.before, model.after
        change = None if before is None or after is None else after - before
        for shown, scores in zip(self.scores, (before, after, change), strict=True):
            shown.setText("–" if scores is None else str(Estimate.of(scores)))
        self._sizes[0].setText(size_text(original))
        self._sizes[1].setText(size_text(copy))
        seeds = 0 if change is None else len(change)
        self._sizes[2].setText(
            wording.unit_name(copy.spec.unit) + (f", on {seeds:,} episodes" if seeds > 1 else "")
        )
        result = model.simplification
        self.finding.setText(finding(result, wording.unit_name(copy.spec.unit)) if result else "")
        self.finding.setVisible(result is not None)
        self.simplify.setEnabled(result is None)  # a second try would be fitted to the check
        self.undo.setEnabled(copy is not original)
        self.save.setEnabled(copy is not original)


def finding(simplification: Simplification, unit: str) -> str:
    """Return a sentence on what Simplify did, and what its check showed."""
    _, removed, check = simplification
    if not removed:
        return "Simplify found no connection that it could safely remove."
    links = wording.counted(removed, "connection")
    episodes = f" on {len(check.after):,} fresh episodes" if len(check.after) > 1 else ""
    change = f"the score changed by {check.change} {unit}{episodes}"
    large = f"a loss above {TOLERATED_LOSS:.0%}"
    match check.verdict:
        case Verdict.HOLDS:
            return f"Removed {links}: {change}, which rules out {large}."
        case Verdict.WORSE:
            return f"Not simplified. Without {links} {change}, which is worse."
        case Verdict.UNSURE:
            return f"Not simplified. Without {links} {change}, which does not rule out {large}."

"""How figures, edits and events read in the window."""

import math
from typing import Any

from neatlab.experiments.experiment import Scheduled
from neatlab.history.records import Edit, GenerationRecord
from neatlab.settings.declaration import spell
from neatlab.settings.values import Settings


def number(value: float) -> str:
    if not math.isfinite(value):
        return "–"
    if abs(value) >= 1e12:
        return f"{value:.3g}"
    if value == int(value) or abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 10 else f"{value:.3g}"


def compact(value: float) -> str:
    for size, prefix in ((1e9, " G"), (1e6, " M"), (1e3, " k")):
        if abs(value) >= size:
            return f"{value / size:.3g}{prefix}" if abs(value) < size * 999 else f"{value:.2g}"
    return f"{value:.3g}"


def value_text(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:.{4 if abs(value) >= 1 else 3}g}" if abs(value) < 1000 else spell(value)
    return value if isinstance(value, str) else spell(value)


def edit_text(edit: Edit, settings: Settings) -> str:
    return f"{settings.declared[edit.key].label} {value_text(edit.old)} → {value_text(edit.new)}"


def scheduled_text(entry: Scheduled, settings: Settings) -> str:
    when = f"generation {entry.generation}" if entry.score is None else f"score {entry.score:g}"
    changes = (f"{settings.declared[k].label} {value_text(v)}" for k, v in entry.changes.items())
    return f"At {when}: {', '.join(changes)}"


def log_lines(record: GenerationRecord, settings: Settings, unit: str) -> list[str]:
    lines = [
        f"{'Edit' if edit.scheduled is None else 'Scheduled edit'}: {edit_text(edit, settings)}"
        for edit in record.edits
    ]
    lines += filter(None, (event.text(unit) for event in record.events))
    if spoilt := record.statistics["not_finite"]:
        lines.append(f"{spoilt:g} genomes got no finite fitness, and rank last")
    if champion := record.champion:
        what = "New champion" if champion.crowned == champion.scored else "Champion scored again"
        tested = f"; test {champion.test}" if champion.test and champion.test.episodes > 1 else ""
        lines.append(f"{what}: {number(champion.score)} {unit}{tested}")
    return [f"{record.generation}\t{line}" for line in lines]

"""Exports numbers as CSV."""

import csv
import io
import math
from collections.abc import Iterable, Sequence

from neatlab.history.history import History
from neatlab.settings.declaration import spell


def csv_text(header: Sequence[str], rows: Iterable[Sequence[float | str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in (header, *rows))
    return text.getvalue()


def history_csv(history: History) -> str:
    """One row per generation. `champion_score` is the validation score."""
    changes: list[list[str]] = [[] for _ in range(len(history))]
    for generation, event in history.task_changes:
        changes[generation].append(f"task changed: {event.change}")
    for generation, edit in history.edits:
        changes[generation].append(f"{edit.key} = {spell(edit.new)}")
    edits = ["; ".join(made) for made in changes]
    columns = [history.series(name).tolist() for name in history.names]
    rows = zip(range(len(history)), *columns, edits, strict=True)
    return csv_text(["generation", *history.names, "edits"], rows)


def _cell(value: float | str) -> float | str:
    if isinstance(value, str):  # a spreadsheet would run it as a formula
        return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
    if not math.isfinite(value):
        return ""
    return int(value) if value == int(value) and abs(value) < 1e15 else value

"""These functions format tables as CSV text that is safe to open in a spreadsheet."""

import csv
import io
import math
from collections.abc import Iterable, Sequence

from neatlab.engine.history.history import History
from neatlab.exchange.columns import Columns, history_columns


def csv_text(header: Sequence[str], rows: Iterable[Sequence[float | str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in (header, *rows))
    return text.getvalue()


def columns_csv(columns: Columns) -> str:
    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    return csv_text(list(columns), rows)


def history_csv(history: History, is_validated: bool = True) -> str:
    return columns_csv(history_columns(history, is_validated))


def _cell(value: float | str) -> float | str:
    if isinstance(value, str):  # a spreadsheet would run it as a formula
        return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
    if isinstance(value, bool):
        return str(value).lower()
    if not math.isfinite(value):
        return ""
    return int(value) if value == int(value) and abs(value) < 1e15 else value

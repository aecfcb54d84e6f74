"""A run in a notebook shows its progress as one HTML output that is redrawn in place."""

import html
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from neatlab.exchange.palette import LIGHT

REDRAW_SECONDS = 0.3
WIDTH, HEIGHT = 360, 70  # of a curve
MOST_POINTS = 360


class LiveOutput:
    """This is a notebook output that can be redrawn. Outside a notebook it does nothing."""

    def __init__(self, draw: Callable[[], str]) -> None:
        ipython = sys.modules.get("IPython")
        self._is_in_notebook = hasattr(ipython and ipython.get_ipython(), "kernel")
        self._draw = draw
        self._handle: Any = None
        self._drawn = -REDRAW_SECONDS

    def redraw_if_due(self) -> None:
        if self._is_in_notebook and time.monotonic() > self._drawn + REDRAW_SECONDS:
            self.redraw()

    def redraw(self) -> None:
        if not self._is_in_notebook:
            return
        self._drawn = time.monotonic()
        content = {"text/html": self._draw()}
        if self._handle is None:
            display = sys.modules["IPython.display"].display
            self._handle = display(content, raw=True, display_id=True)
        else:
            self._handle.update(content, raw=True)


def progress_html(title: str, share: float | None, line: str) -> str:
    """Return a progress bar filled to `share` (0 to 1), or an indeterminate bar for None."""
    value = "" if share is None else f' value="{share:.3f}"'
    return (
        f"<div><b>{html.escape(title)}</b> <progress{value}></progress> {html.escape(line)}</div>"
    )


def curve_html(values: np.ndarray, name: str) -> str:
    """Return a small SVG plot of a statistic by generation, with its range labelled."""
    known = np.flatnonzero(np.isfinite(values))
    if len(known) < 2:
        return ""
    at = known[np.linspace(0, len(known) - 1, min(len(known), MOST_POINTS)).astype(int)]
    low, high = values[at].min(), values[at].max()
    xs = WIDTH * at / at[-1]
    ys = HEIGHT * (high - values[at]) / (high - low or 1)
    points = " ".join(f"{x:.1f},{y + 8:.1f}" for x, y in zip(xs, ys, strict=True))
    labels = {12: f"{high:,.4g}", HEIGHT / 2 + 12: name, HEIGHT + 12: f"{low:,.4g}"}
    texts = (f'<text x="{WIDTH + 8}" y="{y}">{html.escape(t)}</text>' for y, t in labels.items())
    return (
        f'<svg width="{WIDTH + 220}" height="{HEIGHT + 16}" font-size="12" fill="currentColor">'
        f'<polyline points="{points}" fill="none" stroke="{LIGHT.green}" stroke-width="2"/>'
        f"{''.join(texts)}</svg>"
    )

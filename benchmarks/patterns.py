"""Measure HyperNEAT and Pictures, which needs a display: python benchmarks/patterns.py [NAME...]"""

import time
from dataclasses import replace

import numpy as np
from reporting import main, report
from window import delays_for, delays_until, opened

from neatlab.execution.executors import Executor
from neatlab.gui.models.picking import Picking
from neatlab.gui.panes.pictures.grid_view import GridView
from neatlab.gui.panes.pictures.pane import PicturesPane
from neatlab.runs.run import Run
from neatlab.runs.warmup import warm_up_for
from neatlab.storage.presets import load_preset
from neatlab.tasks.patterns.boxes import SIDES, answers_of

CLICKS = 60


def boxes() -> None:
    """Print each seed's processor time, and its champion's mean miss in cells at each size."""
    preset = load_preset("boxes")
    warm_up_for(preset)
    for seed in range(1, 11):
        began = time.process_time()
        run = Run.start(replace(preset, seed=seed), Executor(), None)
        reason = run.finish()
        seconds, network = time.process_time() - began, run.champion.network
        misses = [f"{answers_of(network.controller(), side).misses.mean():.2f}" for side in SIDES]
        print(
            f"Seed {seed}: {reason} after {run.state.generation} generations and {seconds:.2f} s, "
            f"with {network.enabled_connections} connections. Misses: {', '.join(misses)}"
        )


def pictures() -> None:
    """Report the time from a click until the children show, and until they are sharp."""
    window = opened()
    lab, picking = window.models.lab, window.models.picking
    lab.choose(replace(load_preset("pictures"), seed=1))
    lab.start()
    view = window.panes.pane(PicturesPane).view
    delays_until(lambda: picking.grid and len(picking.pictures[0]) == view.side)
    times = []
    for member in np.random.default_rng(1).integers(15, size=CLICKS).tolist():
        times.append(_click(picking, view, member))
    for what, columns in zip(("children", "sharp ones"), np.moveaxis(times, 0, 2), strict=True):
        for clock, seconds in zip(("seconds", "processor seconds"), columns, strict=True):
            report(f"Median {clock} until the {what}", np.median(seconds))
            report(f"Most {clock} until the {what}", seconds.max())
    window.quit_unasked()


def _clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.process_time()])


def _click(picking: Picking, view: GridView, member: int) -> tuple[np.ndarray, np.ndarray]:
    before, began = picking.grid, _clocks()
    view.picked.emit([member])
    delays_until(lambda: picking.grid is not before)
    view.repaint()
    shown = _clocks() - began
    delays_until(lambda: len(picking.pictures[0]) == view.side)
    view.repaint()
    sharp = _clocks() - began
    delays_for(0.6)  # the other panes catch up, as they would while a person looks
    return shown, sharp


if __name__ == "__main__":
    main(boxes, pictures)

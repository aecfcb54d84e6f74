"""The window's speed; it needs a display: python benchmarks/window.py [NAME...]"""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication
from reporting import main, report

from neatlab.execution.executors import executor_for
from neatlab.execution.workers import all_cores
from neatlab.gui.launch import prepare
from neatlab.gui.models.lab import StoredRun
from neatlab.gui.panes.base.plot_pane import PlotPane
from neatlab.gui.window import Window
from neatlab.runs.run import Run
from neatlab.storage.library import new_path
from neatlab.storage.presets import load_preset
from neatlab.storage.run_file import RunFile

TICK = 0.01
FIRST_PAINT = """
import sys
from neatlab.cli.main import main
from PySide6.QtCore import QTimer
from neatlab.gui.window import Window
Window.paintEvent = lambda window, event: (print(flush=True), QTimer.singleShot(500, window.close))
sys.argv = ["neatlab"]
main()
"""


def opened() -> Window:
    if QApplication.instance() is None:
        prepare(QApplication())
    import_module("networkx")  # as the launch does
    window = Window()
    window.show()
    window.models.lab.set_seed(1)
    window.models.playback.start_process()
    began = time.perf_counter()
    delays_until(lambda: time.perf_counter() - began > 3)
    return window


def delays_until(is_done: Callable[[], object]) -> np.ndarray:
    """How late a 10 ms timer fires, in milliseconds."""
    loop, timer, times = QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer), []
    timer.timeout.connect(lambda: loop.quit() if is_done() else times.append(time.perf_counter()))
    timer.start(round(TICK * 1000))
    loop.exec()
    return (np.diff(times) - TICK) * 1000


def redraw_milliseconds(shown: RunFile | Window) -> float:
    window = opened() if isinstance(shown, RunFile) else shown
    if isinstance(shown, RunFile):
        window.models.lab.show_stored(StoredRun.read(shown))
    panes = [dock.pane for dock in window.panes.docks.values() if dock.pane.is_shown]
    times = []
    for _ in range(9):
        began = time.perf_counter()
        for pane in panes:
            if isinstance(pane, PlotPane):
                pane.refresh()
                pane.grab()
        times.append(time.perf_counter() - began)
    if window is not shown:
        window.close()
    return float(np.median(times)) * 1000


def launch() -> None:
    times = []
    for _ in range(3):
        began = time.perf_counter()
        with subprocess.Popen([sys.executable, "-c", FIRST_PAINT], stdout=subprocess.PIPE) as child:
            child.stdout.readline()
            times.append(time.perf_counter() - began)
            child.communicate()
    report("From launch to the first paint, seconds", float(np.median(times)))


def snake() -> None:
    experiment = replace(load_preset("snake-classic").changed({"run.generations": 70}), seed=1)
    run = Run.start(experiment, executor_for(experiment.task, all_cores()), new_path("bare"))
    began = time.perf_counter()
    bare = len(list(run.evolve())) / (time.perf_counter() - began)
    run.close("generations")
    for game in ("playing", "paused"):
        window = opened()
        lab, playback = window.models.lab, window.models.playback
        if game == "paused":
            playback.loaded.connect(lambda playback=playback: playback.play(False))
        lab.choose(experiment)
        began = time.perf_counter()
        lab.start()
        delays = delays_until(lambda lab=lab: len(lab.history) == 70)
        speed = 70 / (time.perf_counter() - began)
        report(f"Game {game}: 99th-percentile event delay, ms", float(np.quantile(delays, 0.99)))
        report(f"Game {game}: generations a second", speed, "no window", bare)
        window.close()


def stopping() -> None:
    for preset in ("snake", "half-cheetah"):
        for verb in ("Stop", "Quit"):
            window = opened()
            lab = window.models.lab
            lab.choose(load_preset(preset))
            lab.start()
            delays_until(lambda lab=lab: len(lab.history) > 1)
            began = time.perf_counter()
            (lab.stop if verb == "Stop" else window.close)()
            delays_until(lambda lab=lab: not lab.is_active)
            report(f"{verb} during {preset}, seconds", time.perf_counter() - began)
            window.close()


def soak() -> None:
    """Snake in the window for 30 minutes, or for `--minutes=N`. Run only when named."""
    minutes = next((float(w.partition("=")[2]) for w in sys.argv if w.startswith("--minutes")), 30)
    window, began = opened(), time.perf_counter()
    lab = window.models.lab
    lab.draft.edit({"run.generations": 0})
    lab.start()
    for sixth in range(1, 7):
        delays_until(lambda sixth=sixth: time.perf_counter() - began > sixth * minutes * 10)
        moment = f"After {sixth * minutes / 6:g} minutes and {len(lab.history):,} generations"
        report(f"{moment}, MB in use", psutil.Process().memory_info().rss / 1e6)
        report(f"{moment}, milliseconds to redraw", redraw_milliseconds(window))
        report(f"{moment}, MB on disk", lab.file.path.stat().st_size / 1e6)
    window.close()


if __name__ == "__main__":
    main(launch, snake, stopping, *([soak] if "soak" in sys.argv else []))

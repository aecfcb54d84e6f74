"""Time the window, which needs a display: python benchmarks/window.py [NAME...]"""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from reporting import main, report

from neatlab.execution.executors import executor_for
from neatlab.execution.workers import all_cores
from neatlab.gui.launch import prepare
from neatlab.gui.models.stage import View
from neatlab.gui.models.stored_run import StoredRun
from neatlab.gui.panes.base.plot_pane import PlotPane
from neatlab.gui.panes.game.pane import GamePane
from neatlab.gui.window import Window
from neatlab.gui.workspaces.catalogue import COMPARE, EVOLVE
from neatlab.runs.run import Run
from neatlab.storage.library import new_path
from neatlab.storage.presets import load_preset
from neatlab.storage.run_file import RunFile

TICK = 0.01
FIRST_PAINT = """
import sys
import gc
from neatlab.__main__ import COLLECT_EVERY, main
gc.set_threshold(COLLECT_EVERY)  # as `main` does before it imports the window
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
    window.models.lab.draft.edit({"run.watch_first": 0})
    window.models.playback.renderer.start()
    window.panes.enter(EVOLVE)
    delays_for(3)
    return window


def delays_until(is_done: Callable[[], object]) -> np.ndarray:
    """Run the event loop until `is_done`. Return how late a 10 ms timer fired, in milliseconds."""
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
    changes = {"run.generations": 70, "run.watch_first": 0}
    experiment = replace(load_preset("snake").changed(changes), seed=1)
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


def racing(preset: str = "race") -> Window:
    """Return a window in which 150 cars, or another preset's players, evolve at full speed."""
    window = opened()
    lab = window.models.lab
    endless = {"run.watch_each": False, "run.keep_going": True, "run.generations": 0}
    lab.choose(replace(load_preset(preset).changed(endless), seed=1))
    lab.start()
    delays_until(lambda: len(lab.history) > 20)
    return window


def delays_for(seconds: float) -> np.ndarray:
    began = time.perf_counter()
    return delays_until(lambda: time.perf_counter() - began > seconds)


def watch_crowd(window: Window, who: str) -> None:
    stage, frames = window.models.stage, []
    stage.show(View.POPULATION)
    delays_until(lambda: stage.crowd.step)
    stage.crowd.moved.connect(lambda: frames.append(time.perf_counter()))
    delays = delays_for(20)
    gaps = np.diff(frames)
    report(f"{who} beside a run, frames a second within an episode", 1 / gaps[gaps < 0.5].mean())
    report("Meanwhile, 99th-percentile event delay, ms", float(np.quantile(delays, 0.99)))


def herd() -> None:
    watch_crowd(window := racing("creature"), "100 creatures")
    window.close()


def population() -> None:
    watch_crowd(window := racing(), "150 cars")
    window.models.lab.pause()
    window.panes.enter(COMPARE)
    delays_for(1)
    processes = [psutil.Process(), *psutil.Process().children()]
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    QTimer.singleShot(5000, (loop := QEventLoop()).quit)
    loop.exec()
    used = sum(sum(process.cpu_times()[:2]) for process in processes) - before
    report("With the game hidden and the run paused, % of a core", 100 * used / 5)
    window.close()


def keys() -> None:
    """Time a key press until the step that it steered is painted."""
    window = racing()
    stage, view = window.models.stage, window.panes.pane(GamePane).match
    stage.show(View.PLAY)
    times = []
    for _ in range(60):
        if stage.match.frame is None or stage.match.frame.ending:
            stage.play_again()
            delays_until(lambda: stage.match.frame)
        steered = stage.match.position + 1
        loop = QEventLoop()
        stage.match.moved.connect(loop.quit)
        began = time.perf_counter()
        QTest.keyClick(view, Qt.Key.Key_Down)
        while stage.match.frame.step < steered and not stage.match.frame.ending:
            loop.exec()
        view.refresh()
        view.picture.repaint()
        times.append(time.perf_counter() - began)
        delays_for(0.13)
    report("From a key to its picture beside a run, median ms", float(np.median(times)) * 1000)
    report("The same, 95th percentile", float(np.quantile(times, 0.95)) * 1000)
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
    """Evolve Snake in the window for 30 minutes, or `--minutes=N`. This runs only when named."""
    minutes = next((float(w.partition("=")[2]) for w in sys.argv if w.startswith("--minutes")), 30)
    window, began = opened(), time.perf_counter()
    lab = window.models.lab
    lab.draft.edit({"run.generations": 0})
    lab.start()
    in_use, plotted = [], []  # MB
    for sixth in range(1, 7):
        delays_until(lambda sixth=sixth: time.perf_counter() - began > sixth * minutes * 10)
        moment = f"After {sixth * minutes / 6:g} minutes and {len(lab.history):,} generations"
        in_use.append(psutil.Process().memory_info().rss / 1e6)
        series = 8 * len(lab.history) * len(lab.history.names)
        plotted.append((series + lab.history.featured.nbytes) / 1e6)
        report(f"{moment}, MB in use", in_use[-1])
        report(f"{moment}, milliseconds to redraw", redraw_milliseconds(window))
        report(f"{moment}, MB on disk", lab.file.path.stat().st_size / 1e6)
    grown = in_use[-1] - in_use[0]
    report("Grown after the first sixth, MB", grown, "plotted series", plotted[-1] - plotted[0])
    window.close()


if __name__ == "__main__":
    main(launch, snake, population, herd, keys, stopping, *([soak] if "soak" in sys.argv else []))

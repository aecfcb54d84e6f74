"""Measure what saving a run costs: python benchmarks/recording.py [NAME...]"""

import time
from dataclasses import replace
from pathlib import Path

import psutil
from reporting import main, report

from neatlab.engine.experiment import Experiment
from neatlab.execution.executors import executor_for
from neatlab.execution.workers import all_cores
from neatlab.gui.models.stored_run import StoredRun
from neatlab.runs.rewind import rebuild_generation
from neatlab.runs.run import Run
from neatlab.storage.library import new_path
from neatlab.storage.presets import load_preset
from neatlab.storage.run_file import RunFile
from neatlab.storage.run_writer import CHECKPOINT_EVERY

# These settings make Snake so short that thousands of generations take a minute or two.
BRIEF = {
    "episodes.limit": 30,
    "episodes.adapt_limit": False,
    "snake.board": 12,
    "snake.energy": 2,
}


def started(experiment: Experiment, path: Path | None) -> Run:
    return Run.start(replace(experiment, seed=1), executor_for(experiment.task, all_cores()), path)


def overhead() -> None:
    """Time the same run with and without a file, alternating a generation at a time."""
    for preset, generations in (("snake", 60), ("lunar-lander", 15)):
        runs = [started(load_preset(preset), path) for path in (new_path(preset), None)]
        seconds = [0.0, 0.0]
        for generation in range(generations + 1):
            for which, run in enumerate(runs):
                began = time.perf_counter()
                run.step()
                if run.writer and generation % 10 == 0:
                    run.writer.save()
                if generation:  # the first starts the workers
                    seconds[which] += time.perf_counter() - began
        for run in runs:
            run.close("stopped")
        report(f"{preset} with recording, seconds", seconds[0], "without", seconds[1])


def long_run(generations: int = 10_000) -> RunFile:
    path, memory = new_path("long"), {}
    run = started(load_preset("snake").changed(BRIEF), path)
    for generation in range(1, generations + 1):
        run.step()
        memory[generation] = psutil.Process().memory_info().rss / 1e6
    run.close("stopped")
    grown = memory[generations] - memory[generations // 5]
    report(f"Memory grown over the last {generations * 4 // 5:,} generations, MB", grown)
    report(f"File after {generations:,} generations, MB", path.stat().st_size / 1e6)
    return RunFile(path)


def length() -> None:
    file, began = long_run(), time.perf_counter()
    StoredRun.read(file)
    report("Opening 10,000 generations, seconds", time.perf_counter() - began)
    began = time.perf_counter()
    rebuild_generation(file, 10_000 - CHECKPOINT_EVERY - 1)
    report("Rebuilding the one furthest from a checkpoint, seconds", time.perf_counter() - began)
    from window import redraw_milliseconds  # only this benchmark needs a display

    report("Redrawing its three plots, milliseconds", redraw_milliseconds(file))


if __name__ == "__main__":
    main(overhead, length)

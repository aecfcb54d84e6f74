"""Time what a user waits for. This needs a display: python benchmarks/waiting.py [NAME...]

A command or a script is timed as a whole process, and the window from the click. Each feature
gets a small input, and one of ten times the usual size.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QInputDialog, QLineEdit
from recording import BRIEF
from reporting import main
from window import delays_for, delays_until, opened

import neatlab
from neatlab.gui.models.lab import Status
from neatlab.gui.panes.births.pane import BirthsPane
from neatlab.gui.panes.champion import ChampionPane
from neatlab.gui.panes.study.pane import StudyPane
from neatlab.gui.window import Window
from neatlab.storage.presets import load_preset
from neatlab.studies.plan import StudyPlan

ROOT = Path(__file__).parent.parent
LANDER = ROOT / "resources/champions/lunar-lander.json"
CONFIG = ROOT / "tests/fixtures/config-feedforward"
FULL_SPEED = {"run.pace": 0, "run.watch_each": False, "run.watch_first": 0}
RUN_LENGTHS = 10, 1000
SEED = 7
LOOKING_SECONDS = 2  # between a click on a task and one on Start


def row(what: str, **seconds: float) -> None:
    figures = (seconds.get(interface) for interface in ("window", "command", "python"))
    print(f"| {what} |", *(f"{each:.2f} |" if each else "|" for each in figures), flush=True)


def process(*arguments: object, **environment: str) -> float:
    began = time.perf_counter()
    words = [sys.executable, *map(str, arguments)]
    subprocess.run(words, check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - began


def command(*words: object, **environment: str) -> float:
    return process("-m", "neatlab", *words, **environment)


def script(line: str) -> float:
    return process("-c", f"import neatlab; {line}")


def click(action: Callable[[], object], is_done: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    delays_until(is_done)
    return time.perf_counter() - began


@contextmanager
def gallery(run: Path | None = None) -> Iterator[Window]:
    """Open a new window on the gallery, or on `run` if one is given."""
    window = opened()
    window.models.failed.connect(lambda message: sys.exit(message))
    if run:
        click(lambda: window.commands.open(run), lambda: window.models.playback.frame)
    else:
        window.panes.enter(None)
    yield window
    window.close()


def new_file(suffix: str) -> Path:
    return Path(tempfile.mkdtemp(dir=os.environ["NEATLAB_HOME"])) / f"file{suffix}"


@cache
def snake_run(generations: int) -> Path:
    path = new_file(".neatlab")
    neatlab.evolve("snake", BRIEF | {"run.generations": generations}, seed=SEED, out=path).finish()
    return path


def copy_of(path: Path) -> Path:
    return Path(shutil.copy(path, new_file(path.suffix)))


def starting() -> None:
    row('`python -c "import numpy"`', python=process("-c", "import numpy"))
    row("`--help`", command=command("--help"))
    row("`presets`", command=command("presets"))
    for size in (None, 10 * load_preset("lunar-lander").settings["population.size"]):
        with gallery() as window:
            lab = window.models.lab
            preset = load_preset("lunar-lander")
            lab.choose(preset.changed({"population.size": size} if size else {}))
            delays_for(LOOKING_SECONDS)
            first = click(window.toolbar.start.click, lambda: len(lab.history))
        row(f"First generation of {size or 'the usual'} landers", window=first)


def cold() -> None:
    """Time the first generation with no compiled kernels. This runs only when named."""
    with tempfile.TemporaryDirectory() as empty:
        seconds = command("run", "snake", "--generations", 1, XDG_CACHE_HOME=empty)
    row("First generation of Snake with no cache", command=seconds)


def evolve(what: str, preset: str, algorithm: str, settings: dict[str, Any]) -> None:
    experiment = load_preset(preset).with_algorithm(algorithm).changed(settings | FULL_SPEED)
    sets = [word for key in settings for word in ("--set", f"{key}={json.dumps(settings[key])}")]
    with gallery() as window:
        lab = window.models.lab
        lab.choose(replace(experiment, seed=SEED))
        delays_for(LOOKING_SECONDS)
        clicked = click(window.toolbar.start.click, lambda: lab.status is Status.ENDED)
    call = f"neatlab.evolve({preset!r}, {settings}, algorithm={algorithm!r}, seed={SEED})"
    row(
        what,
        window=clicked,
        command=command("run", preset, "--algorithm", algorithm, "--seed", SEED, *sets),
        python=script(f"{call}.finish()"),
    )


def run() -> None:
    for size in (50, 500):
        evolve(f"Solve CartPole with {size} genomes", "cartpole", "neat", {"population.size": size})


def novelty() -> None:
    for size in (60, 600):
        settings = {"population.size": size, "run.generations": 10}
        evolve(f"Novelty: 10 generations of {size} robots", "maze", "neat", settings)


def map_elites() -> None:
    for side in (10, 100):
        settings = {"map.side": side, "run.generations": 10}
        evolve(f"A map of {side**2:,} cells: 10 generations", "maze", "map-elites", settings)


def resume() -> None:
    for length in RUN_LENGTHS:
        path = snake_run(length)
        with gallery(copy_of(path)) as window:
            lab = window.models.lab
            clicked = click(window.commands.step, lambda: len(lab.history) > length)
        more = {"run.generations": length + 1}
        row(
            f"Resume {length:,} generations, for one more",
            window=clicked,
            command=command("resume", copy_of(path), "--generations", length + 1),
            python=script(f"neatlab.resume({str(copy_of(path))!r}, {more}).finish()"),
        )


def fork() -> None:
    """Time a fork two generations before the end, which is far from a checkpoint."""
    for length in RUN_LENGTHS:
        path = snake_run(length)
        at = length - 2
        with gallery(path) as window:
            lab = window.models.lab
            clicked = click(lambda: window.commands.fork(at), lambda: lab.file.path != path)
        row(
            f"Fork {length:,} generations",
            window=clicked,
            command=command("fork", path, "--at", at),
            python=script(f"neatlab.fork({str(path)!r}, {at}).finish()"),
        )


def evaluate() -> None:
    for episodes in (2, 1000):
        seconds = command("eval", LANDER, "--episodes", episodes)
        row(f"Test a lander on {episodes:,} episodes", command=seconds)
    with gallery(LANDER) as window:
        pane = window.panes.pane(ChampionPane)
        clicked = click(window.commands.test_shown, lambda: pane.tested)
    row("Test a lander on 100 episodes", window=clicked, command=command("eval", LANDER))


def export() -> None:
    for length in RUN_LENGTHS:
        path = snake_run(length)
        target = new_file(".csv")
        with gallery(path) as window:
            window.commands.saving.export_run()
            dialog = window.findChild(QFileDialog)
            dialog.findChild(QLineEdit).setText(str(target))
            clicked = click(dialog.accept, target.exists)
        row(
            f"Export the history of {length:,} generations",
            window=clicked,
            command=command("export", path, new_file(".csv")),
        )
    row(
        "Export a policy",
        command=command("export", LANDER, new_file(".py")),
        python=script(f"neatlab.load({str(LANDER)!r}).save({str(new_file('.py'))!r})"),
    )


def study() -> None:
    for trials in (2, 100):
        plan = StudyPlan([("xor", load_preset("xor"))], {}, {}, trials, SEED, None)
        with gallery() as window:
            window.panes.set_open(StudyPane)
            model = window.models.study
            ended: list[None] = []
            model.completed.connect(lambda: ended.append(None))
            workers = window.models.lab.workers
            clicked = click(lambda: model.begin(plan, workers), lambda: ended)
        row(
            f"A study of {trials} XOR trials",
            window=clicked,
            command=command("study", "xor", "--trials", trials, "--seed", SEED),
            python=script(f"neatlab.study('xor', trials={trials}, seed={SEED})"),
        )


def read() -> None:
    for length in RUN_LENGTHS:
        path = snake_run(length)
        with gallery() as window:
            lab = window.models.lab
            clicked = click(lambda: window.commands.open(path), lambda: len(lab.history))
        row(
            f"Open {length:,} generations",
            window=clicked,
            python=script(f"neatlab.read({str(path)!r}).history"),
        )


def champion() -> None:
    wide = new_file(".json")
    settings = {"network.layers": [80], "run.generations": 1}
    with neatlab.evolve("lunar-lander", settings, algorithm="ga", seed=SEED) as evolution:
        evolution.finish()
        evolution.champion.save(wide)
    for path in (LANDER, wide):
        with gallery() as window:
            playback = window.models.playback
            clicked = click(lambda: window.commands.open(path), lambda: playback.frame)
        count = neatlab.load(path).graph.number_of_edges()
        row(
            f"Open a lander of {count:,} connections, to its first frame or action",
            window=clicked,
            python=script(f"neatlab.load({str(path)!r}).act([0.0] * 8)"),
        )


def convert() -> None:
    """Time converting a config, at one size only, since all configs are small."""
    with gallery() as window:
        click(lambda: window.commands.open(CONFIG), lambda: window.findChild(QInputDialog))
        dialog = window.findChild(QInputDialog)
        dialog.setTextValue("xor")
        draft = window.models.lab.draft
        clicked = click(dialog.accept, lambda: draft.experiment.task_name == "xor")
    row("Convert a config", window=clicked, command=command("convert", CONFIG, new_file(".toml")))


def births() -> None:
    for length in RUN_LENGTHS:
        with gallery(snake_run(length)) as window:
            models = window.models
            best = models.lab.history.best_at(length - 2)
            models.selection.show_row(best)
            delays_until(lambda: models.background.is_idle)
            clicked = click(lambda: window.panes.set_open(BirthsPane), lambda: models.births.shown)
        row(f"A birth in a run of {length:,} generations", window=clicked)


if __name__ == "__main__":
    print("| Seconds | Window | Command | Python |\n|---|---|---|---|")
    features = run, resume, fork, evaluate, export, study, read, convert, champion
    main(starting, *features, novelty, map_elites, births, *([cold] if "cold" in sys.argv else []))

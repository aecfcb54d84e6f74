"""Time what a user waits for. This needs a display: python benchmarks/waiting.py [NAME...]

A command or a script is timed as a whole process, and the window from the click. Each feature
gets a small input, and one of at least ten times the usual size.
"""

import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtWidgets import QFileDialog, QInputDialog, QLineEdit
from recording import BRIEF
from reporting import main
from stopwatch import click, command, copy_of, new_file, script, window_on
from window import delays_for, delays_until

import neatlab
from neatlab.engine.person import CLICKS
from neatlab.gui.models.open_run import Status
from neatlab.gui.panes.births.pane import BirthsPane
from neatlab.gui.panes.champion import ChampionPane
from neatlab.gui.panes.study.pane import StudyPane
from neatlab.storage.presets import load_preset
from neatlab.studies.plan import StudyPlan

ROOT = Path(__file__).parent.parent
CHAMPIONS = ROOT / "resources/champions"
LANDER = CHAMPIONS / "lunar-lander.json"
CONFIG = ROOT / "tests/fixtures/config-feedforward"
FULL_SPEED = {"run.pace": 0, "run.watch_each": False, "run.watch_first": 0}
SEED = 7
LOOKING_SECONDS = 2  # between a click on a task and one on Start


class Seconds(NamedTuple):
    window: float | None = None
    command: float | None = None
    python: float | None = None


@cache
def saved(preset: str, generations: int) -> Path:
    settings: dict[str, Any] = {"run.generations": generations, "run.keep_going": True}
    extra = {
        "snake": BRIEF,
        "xor": {"objectives.size": True},
        "pictures": {CLICKS: [[0]] * generations},
    }
    path = new_file(".neatlab")
    neatlab.evolve(preset, settings | extra.get(preset, {}), seed=SEED, out=path).finish()
    return path


def evolve(
    preset: str, generations: int, size: int, key: str = "population.size", algorithm: str = ""
) -> Seconds:
    settings = {"run.generations": generations, key: size}
    algorithm = algorithm or load_preset(preset).algorithm_name
    experiment = load_preset(preset).with_algorithm(algorithm).changed(settings | FULL_SPEED)
    with window_on() as window:
        lab = window.models.lab
        lab.choose(replace(experiment, seed=SEED))
        delays_for(LOOKING_SECONDS)
        clicked = click(window.toolbar.start.click, lambda: lab.status is Status.ENDED)
    sets = [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
    call = "neatlab.evolve({}, {}, algorithm={}, seed={}).finish()"
    return Seconds(
        clicked,
        command("run", preset, "--algorithm", algorithm, "--seed", SEED, *sets),
        script(call, preset, settings, algorithm, SEED),
    )


def cold(generations: int) -> Seconds:
    with tempfile.TemporaryDirectory() as empty:
        words = "run", "snake", "--generations", generations
        return Seconds(command=command(*words, XDG_CACHE_HOME=empty))


def study(trials: int) -> Seconds:
    plan = StudyPlan([("xor", load_preset("xor"))], {}, {}, trials, SEED, None)
    with window_on() as window:
        window.panes.set_open(StudyPane)
        model, ended = window.models.study, list[None]()
        model.completed.connect(lambda: ended.append(None))
        clicked = click(lambda: model.begin(plan, window.models.lab.workers), lambda: ended)
    return Seconds(
        clicked,
        command("study", "xor", "--trials", trials, "--seed", SEED),
        script("neatlab.study('xor', trials={}, seed={})", trials, SEED),
    )


def statistics(trials: int) -> Seconds:
    arms = {"population.size": [10, 20]}
    path = neatlab.study("xor", {"run.generations": 2}, vary=arms, trials=trials, seed=SEED).path
    return Seconds(
        command=command("export", path, new_file(".csv"), "--statistics"),
        python=script("neatlab.read({}).statistics", path),
    )


def read(length: int) -> Seconds:
    path = saved("snake", length)
    with window_on() as window:
        clicked = click(lambda: window.commands.open(path), lambda: len(window.models.lab.history))
    return Seconds(clicked, python=script("neatlab.read({}).history", path))


def resume(length: int) -> Seconds:
    path = saved("snake", length)
    with window_on(copy_of(path)) as window:
        clicked = click(window.commands.step, lambda: len(window.models.lab.history) > length)
    return Seconds(
        clicked,
        command("resume", copy_of(path), "--generations", length + 1),
        script("neatlab.resume({}, {}).finish()", copy_of(path), {"run.generations": length + 1}),
    )


def fork(length: int) -> Seconds:
    """Time a fork two generations before the end, which is far from a checkpoint."""
    path, at = saved("snake", length), length - 2
    with window_on(path) as window:
        lab = window.models.lab
        clicked = click(lambda: window.commands.fork(at), lambda: lab.file.path != path)
    forking = "neatlab.fork({}, {}).finish()"
    return Seconds(clicked, command("fork", path, "--at", at), script(forking, path, at))


def birth(length: int) -> Seconds:
    with window_on(saved("snake", length)) as window:
        models = window.models
        models.selection.show_row(models.lab.history.best_at(length - 2))
        delays_until(lambda: models.background.is_idle)
        show = partial(window.panes.set_open, BirthsPane)
        return Seconds(click(show, lambda: models.births.shown))


def export(preset: str, verb: str, suffix: str, length: int) -> Seconds:
    path, target = saved(preset, length), new_file(suffix)
    with window_on(path) as window:
        getattr(window.commands.saving, verb)()
        dialog = window.findChild(QFileDialog)
        dialog.findChild(QLineEdit).setText(str(target))
        clicked = click(dialog.accept, target.exists)
    return Seconds(
        clicked,
        command("export", path, new_file(suffix)),
        script("neatlab.read({}).save({})", path, new_file(suffix)),
    )


def front(length: int) -> Seconds:
    path = saved("xor", length)
    return Seconds(
        command=command("export", path, new_file(".csv"), "--front"),
        python=script("neatlab.read({}).front", path),
    )


def pictures(length: int) -> Seconds:
    """Time the next pictures in the window, and a PNG of the last pick elsewhere."""
    path = saved("pictures", length)
    with window_on() as window:
        picking = window.models.picking
        click(lambda: window.commands.open(copy_of(path)), lambda: picking.grid)
        click(lambda: picking.go_to(length), lambda: picking.grid and not picking.grid.picked)
        before = picking.grid
        clicked = click(lambda: picking.pick([0]), lambda: picking.grid is not before)
    return Seconds(
        clicked,
        command("export", path, new_file(".png")),
        script("neatlab.read({}).save({})", path, new_file(".png")),
    )


def evaluate(episodes: int) -> Seconds:
    clicked = None
    if episodes == 100:  # the window always plays so many
        with window_on(LANDER) as window:
            pane = window.panes.pane(ChampionPane)
            clicked = click(window.commands.test_shown, lambda: pane.tested)
    return Seconds(clicked, command("eval", LANDER, "--episodes", episodes))


def contest(game: str, verb: str, count: int) -> Seconds:
    paths = [copy_of(CHAMPIONS / f"{game}.json") for _ in range(count)]
    with window_on() as window:
        stage = window.models.stage
        clicked = click(
            lambda: window.commands.open_all(paths),
            lambda: stage.tournament.played or stage.contest.means,
        )
    return Seconds(clicked, command(verb, *paths))


def champion(hidden: int) -> Seconds:
    path, settings = new_file(".json"), {"network.layers": [hidden], "run.generations": 1}
    with neatlab.evolve("lunar-lander", settings, algorithm="ga", seed=SEED) as evolution:
        evolution.finish()
        evolution.champion.save(path)
    with window_on() as window:
        clicked = click(lambda: window.commands.open(path), lambda: window.models.playback.frame)
    return Seconds(
        clicked,
        command("export", path, new_file(".py")),
        script("neatlab.load({}).act([0.0] * 8)", path),
    )


def convert(_: int) -> Seconds:
    with window_on() as window:
        click(lambda: window.commands.open(CONFIG), lambda: window.findChild(QInputDialog))
        dialog, draft = window.findChild(QInputDialog), window.models.lab.draft
        dialog.setTextValue("xor")
        clicked = click(dialog.accept, lambda: draft.experiment.task_name == "xor")
    return Seconds(clicked, command("convert", CONFIG, new_file(".toml")))


LENGTHS = 10, 1000
maze = partial(evolve, "maze", 10)
# Each feature has its name on the command line, its label, its sizes and its timing.
# fmt: off
FEATURES: list[tuple[str, str, Sequence[int], Callable[[int], Seconds]]] = [
    ("cold", "Play {} generation of Snake with no cache", [1], cold),
    ("presets", "List the presets", [1], lambda _: Seconds(command=command("presets"))),
    ("cartpole", "Solve CartPole with {} genomes", (50, 500), partial(evolve, "cartpole", 200)),
    ("learner", "Learn Acrobot for {} generations", (3, 30),
     partial(evolve, "gymnasium", 0, key="run.generations")),
    ("self_play", "Evolve {} Volley players", (129, 1290), partial(evolve, "volley", 10)),
    ("creatures", "Evolve {} creatures", (100, 1000), partial(evolve, "creature", 10)),
    ("hyperneat", "Evolve {} HyperNEAT genomes", (30, 300), partial(evolve, "boxes", 10)),
    ("objectives", "Evolve {} small landers", (36, 360), partial(evolve, "lander-small", 10)),
    ("novelty", "Evolve {} robots for novelty", (60, 600), maze),
    ("map_elites", "Evolve a map {} cells wide", (10, 100),
     partial(maze, key="map.side", algorithm="map-elites")),
    ("pictures", "Breed or export a picture after {} clicks", (10, 300), pictures),
    ("study", "Run a study of {} XOR trials", (2, 100), study),
    ("statistics", "Compare two arms of {} trials", (2, 100), statistics),
    ("read", "Open a run of {} generations", LENGTHS, read),
    ("resume", "Resume {} generations", LENGTHS, resume),
    ("fork", "Fork {} generations", LENGTHS, fork),
    ("birth", "Show a birth in {} generations", LENGTHS, birth),
    ("history", "Export {} generations", LENGTHS, partial(export, "snake", "export_run", ".csv")),
    ("front", "Export the front of {} generations", LENGTHS, front),
    ("film", "Film a race of {} generations", (10, 300),
     partial(export, "race", "share_film", ".mp4")),
    ("evaluate", "Test a lander on {} episodes", (100, 1000), evaluate),
    ("race", "Rank {} birds", (2, 50), partial(contest, "flappy", "eval")),
    ("tournament", "Rate {} Volley players", (2, 20), partial(contest, "volley", "tournament")),
    ("champion", "Open or export a lander of {} nodes", (8, 80), champion),
    ("convert", "Convert a config", [1], convert),
]
# fmt: on


def row(label: str, sizes: Sequence[int], timing: Callable[[int], Seconds]) -> None:
    columns = zip(*map(timing, sizes), strict=True)
    cells = (", ".join(f"{each:.2f}" for each in column if each) for column in columns)
    what = label.format(" or ".join(f"{size:,}" for size in sizes))
    print(f"| {what} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    print("| Seconds | Window | Command | Python |\n|---|---|---|---|")
    main(**{name: partial(row, *feature) for name, *feature in FEATURES})

"""This module declares and parses the options that several commands share."""

import os
import shlex
import subprocess
import threading
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.cli.console import interrupts_call, messages
from neatlab.core.errors import SettingsError
from neatlab.core.streams import MAX_SEED
from neatlab.engine.experiment import Experiment
from neatlab.engine.limits import budget_changes
from neatlab.exchange.opening import open_champion
from neatlab.execution.discovery import load_code
from neatlab.execution.workers import MAX_WORKERS
from neatlab.runs.choosing import experiment_named, with_asked_algorithm
from neatlab.settings.values import typed_value
from neatlab.tasks.gym_ids import modules_in
from neatlab.tasks.user.code import UserCode

Preset = Annotated[
    str,
    Argument(
        metavar="PRESET", help="A built-in name, a TOML file, a Gymnasium id or a loaded task."
    ),
]
RunPath = Annotated[Path, Argument(metavar="RUN", help="A .neatlab file.")]
Source = Annotated[Path, Argument(metavar="RUN_OR_CHAMPION", help="A .neatlab or .json file.")]
Seed = Annotated[int | None, Option(min=0, max=MAX_SEED, metavar="N", help="Default: a fresh one.")]
AlgorithmName = Annotated[
    str | None,
    Option(
        "--algorithm",
        metavar="|".join(ALGORITHMS),
        help="Another than the preset's begins from its own general settings.",
    ),
]
Sets = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting; repeatable.")
]
Workers = Annotated[
    int | None, Option(min=1, max=MAX_WORKERS, metavar="N", help="Default: one for each core.")
]
Out = Annotated[Path | None, Option(metavar="FILE", help="Default: a new one in your data folder.")]
Founders = Annotated[
    list[Path] | None,
    Option("--from", metavar="CHAMPION", help="Start from a saved champion; repeatable."),
]
Against = Annotated[
    str | None,
    Option(metavar="coach|CHAMPION", help="In a game for two, train against this player only."),
]
Imports = Annotated[
    list[str] | None,
    Option("--import", metavar="FILE_OR_MODULE", help="Load a task of your own; repeatable."),
]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="The scheduler of a Dask cluster that you trust.")
]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]
Generations = Annotated[int | None, Option(metavar="N", help="End after this many in all.")]
MaxSteps = Annotated[float | None, Option(metavar="N", help="End after this many, such as 5e6.")]
MaxSeconds = Annotated[float | None, Option(metavar="S", help="End after this long in all.")]
KeepGoing = Annotated[bool, Option("--keep-going", help="Go on after the task is solved.")]
OpenWindow = Annotated[bool, Option("--window", help="Follow the run live in the window.")]


def load(imports: list[str] | None, *tasks: str) -> UserCode | None:
    """Load the user's code that --import names, and the module of any task like module:Env-v1."""
    stop = threading.Event()
    with interrupts_call(stop.set):
        return load_code([*(imports or ()), *modules_in(tasks)], stop)


def command_line(*words: object, code: UserCode | None) -> str:
    """Return a `neatlab` command to paste into a shell, with the --import options for `code`."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["neatlab", *map(str, words), *(code.import_options if code else ())])


def assignment(text: str, option: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise SettingsError(f"{option} {text}: write KEY=VALUE, as in population.size=200.")
    return key.strip(), value


def changes_of(
    sets: list[str] | None,
    generations: int | None,
    max_steps: float | None,
    max_seconds: float | None,
    keep_going: bool,
) -> dict[str, Any]:
    changes = budget_changes(generations, max_steps, max_seconds, keep_going)
    pairs = (assignment(text, "--set") for text in sets or ())
    return changes | {key: typed_value(value) for key, value in pairs}


def experiment_of(
    preset: str,
    algorithm: str | None,
    changes: dict[str, Any],
    founders: list[Path] | None,
    code: UserCode | None,
) -> Experiment:
    experiment = with_asked_algorithm(experiment_named(preset, code), algorithm)
    experiment = experiment.changed(changes).with_code(code)
    for note in experiment.notes_on_unused(changes):
        messages.print(note)
    experiment.check_schedule()
    if founders:
        return replace(experiment, founders=tuple(open_champion(path).network for path in founders))
    return experiment

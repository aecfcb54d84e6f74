"""Many seeds of one or more experiments, on all cores. A trial keeps its curves and champion."""

import itertools
import json
import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from neatlab.errors import SettingsError
from neatlab.evaluation.executors import Executor
from neatlab.evaluation.workers import Workers, worker_pulse
from neatlab.runs.database import Format, damaged
from neatlab.runs.experiment import Experiment
from neatlab.runs.player import champion_text
from neatlab.runs.preset_document import check_schedule, document_of, experiment_from
from neatlab.runs.run import Run
from neatlab.runs.summary import Summary
from neatlab.settings.declaration import spell
from neatlab.settings.values import typed_value
from neatlab.streams import MAX_SEED

SUFFIX = ".neatstudy"
MAX_TRIALS = 10_000
CURVES = ("champion_score", "best_fitness", "evaluations", "env_steps", "seconds")
STUDY = Format(
    "study",
    application_id=int.from_bytes(b"NEAS"),
    version=1,
    schema="""
    CREATE TABLE arms (
        arm INTEGER PRIMARY KEY, name TEXT NOT NULL, experiment TEXT NOT NULL,
        trials INTEGER NOT NULL);
    CREATE TABLE trials (
        arm INTEGER, number INTEGER, summary TEXT NOT NULL, curves BLOB NOT NULL,
        champion TEXT NOT NULL, PRIMARY KEY (arm, number));
    """,
)


class Arm(NamedTuple):
    """Trial n runs the experiment with its seed plus n."""

    name: str
    experiment: Experiment
    trials: int


@dataclass(frozen=True)
class Trial:
    arm: int
    number: int
    summary: Summary
    curves: np.ndarray  # a row for each of CURVES, and a column per generation
    champion: str  # the text of a champion file

    def curve(self, name: str) -> np.ndarray:
        return self.curves[CURVES.index(name)]


def arms_of(
    presets: Sequence[tuple[str, Experiment]],
    variations: Mapping[str, Sequence[Any]],
    trials: int,
    seed: int,
) -> list[Arm]:
    """Each preset with each combination of the varied values, all on the same seeds."""
    if len(presets) * math.prod(map(len, variations.values())) * trials > MAX_TRIALS:
        raise SettingsError(f"A study has at most {MAX_TRIALS:,} trials in all. Ask for fewer.")
    if seed + trials - 1 > MAX_SEED:
        raise SettingsError(f"The trials' seeds would pass {MAX_SEED}. Start from a lower one.")
    arms: list[Arm] = []
    for (name, preset), *values in itertools.product(presets, *variations.values()):
        experiment = replace(preset.changed(dict(zip(variations, values, strict=True))), seed=seed)
        check_schedule(experiment)
        _check_it_ends(name, experiment)
        varied = [f"{key}={spell(experiment.settings[key])}" for key in variations]
        label = " ".join([name, *varied]).replace('"', "")
        if any(arm.name == label for arm in arms):
            label += f" (arm {len(arms) + 1})"
        arms.append(Arm(label, experiment, trials))
    return arms


class Study:
    """Its file is written as trials end, so a stopped study can be reopened and continued."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with STUDY.reading(path) as database:
            arms = database.execute("SELECT * FROM arms ORDER BY arm").fetchall()
            trials = database.execute("SELECT * FROM trials").fetchall()
        try:
            self.arms = [Arm(name, experiment_from(json.loads(e)), n) for _, name, e, n in arms]
            self.trials = [_trial_from(*row) for row in trials]
        except (ValueError, zlib.error) as error:
            raise damaged(path, error) from error

    @classmethod
    def create(cls, path: Path, arms: Sequence[Arm]) -> Self:
        rows = [
            (place, arm.name, json.dumps(document_of(arm.experiment)), arm.trials)
            for place, arm in enumerate(arms)
        ]
        with STUDY.creating(path) as database:
            database.executemany("INSERT INTO arms VALUES (?, ?, ?, ?)", rows)
        return cls(path)

    @property
    def planned(self) -> int:
        return sum(arm.trials for arm in self.arms)

    def trials_of(self, arm: int) -> list[Trial]:
        return sorted((t for t in self.trials if t.arm == arm), key=lambda trial: trial.number)

    def run(self, workers: Workers) -> Iterator[Trial]:
        """Play the missing trials, with the arms taking turns, and yield each as it ends."""
        done = {(trial.arm, trial.number) for trial in self.trials}
        jobs = [
            (arm.experiment, place, number)
            for number in range(max(arm.trials for arm in self.arms))
            for place, arm in enumerate(self.arms)
            if number < arm.trials and (place, number) not in done
        ]
        workers.hang_seconds = max(arm.experiment.limits.hang_seconds for arm in self.arms)
        for _, trial in workers.each(play_trial, jobs):
            curves = zlib.compress(trial.curves.astype("<f8").tobytes())
            row = trial.arm, trial.number, trial.summary.model_dump_json(), curves, trial.champion
            with STUDY.writing(self.path) as database:
                database.execute("INSERT OR REPLACE INTO trials VALUES (?, ?, ?, ?, ?)", row)
            self.trials.append(trial)
            yield trial


def play_trial(experiment: Experiment, arm: int, number: int) -> Trial:
    seeded = replace(experiment, seed=(experiment.seed or 0) + number)
    run = Run.start(seeded, Executor(worker_pulse()), None)
    while (reason := run.stop_reason()) is None:
        run.step()
    run.test()
    assert run.champion is not None
    curves = np.array([run.history.series(name) for name in CURVES])
    return Trial(arm, number, run.summary(reason), curves, champion_text(run.champion))


def _trial_from(arm: int, number: int, summary: str, curves: bytes, champion: str) -> Trial:
    table = np.frombuffer(zlib.decompress(curves), "<f8").reshape(len(CURVES), -1)
    return Trial(arm, number, Summary.model_validate_json(summary), table, champion)


def _check_it_ends(name: str, experiment: Experiment) -> None:
    limits = experiment.limits
    is_harvest = experiment.settings.get("harvest.enabled") and not limits.keep_going
    if not (limits.generations or limits.max_steps or limits.max_seconds or is_harvest):
        raise SettingsError(
            f"The trials of {name} might never end. Set a limit on generations, steps or seconds."
        )


def varied_values(text: str) -> list[Any]:
    """Values as a user lists them: 0.1,0.2 or self,any or [8],[8,8]."""
    whole = typed_value(f"[{text}]")
    values = whole if isinstance(whole, list) else [typed_value(part) for part in text.split(",")]
    if not values:
        raise SettingsError("List the values to vary, with commas between them.")
    return values

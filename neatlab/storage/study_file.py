"""A study's file holds its arms, which are the variants to compare, and each ended trial."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from neatlab.core.errors import FileLost
from neatlab.engine.agent import Agent
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.summary import Summary
from neatlab.settings.values import InvalidSettings
from neatlab.storage import layouts
from neatlab.storage.champion_file import champion_from
from neatlab.storage.database import Format, damaged
from neatlab.storage.migration import version_1, version_2
from neatlab.storage.preset_document import document_of, experiment_from
from neatlab.storage.run_file import UNDECODABLE
from neatlab.storage.tables import Row
from neatlab.tasks.task import Spec

SUFFIX = ".neatstudy"
CURVES = ("champion_score", "best_fitness", "evaluations", "env_steps", "seconds")
_TRIAL_KEY = "PRIMARY KEY (arm, number)"
STUDY = Format(
    "study",
    application_id=int.from_bytes(b"NEAS"),
    tables={
        "arms": "arm INTEGER PRIMARY KEY, name TEXT, experiment TEXT, trials, spec TEXT",
        "trials": f"arm, number, summary TEXT, curves BLOB, champion TEXT, {_TRIAL_KEY}",
        "failures": f"arm, number, message TEXT, {_TRIAL_KEY}",
    },
    counted=("arms", "trials", "failures"),
    migrations=(version_1.STUDY, version_2.STUDY),
)


class Arm(NamedTuple):
    """An arm is one variant in a study. Its trial n runs the experiment with its seed plus n."""

    name: str
    experiment: Experiment
    trials: int
    spec: Spec | None = None

    def seed_of(self, number: int) -> int:
        return (self.experiment.seed or 0) + number


@dataclass(frozen=True)
class Trial:
    arm: int
    number: int
    summary: Summary
    curves: np.ndarray  # a row for each of CURVES, and a column per generation
    champion: str  # the text of a champion file

    def curve(self, name: str) -> np.ndarray:
        return self.curves[CURVES.index(name)]


class FailedTrial(NamedTuple):
    arm: int
    number: int
    message: str


class StudyFile:
    """A study's file. Each trial is saved as it ends, so a stopped study can be continued."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        try:
            with STUDY.reading(self.path) as tables:
                self._id = tables.read_manifest("id")
                self.arms = [_arm_from(row) for row in tables.read_all("arms")]
                self.trials = [_trial_from(row) for row in tables.read_all("trials")]
                self.failures = [FailedTrial(*row) for row in tables.read_all("failures")]
        except (InvalidSettings, *UNDECODABLE) as error:
            raise damaged(self.path, str(error).partition("\n")[0]) from error

    @classmethod
    def create(cls, path: Path, arms: Sequence[Arm]) -> Self:
        path = path.parent.resolve() / path.name
        with STUDY.creating(path) as tables:
            tables.put("arms", [_arm_row(place, arm) for place, arm in enumerate(arms)])
        return cls(path)

    @property
    def planned(self) -> int:
        return sum(arm.trials for arm in self.arms)

    @property
    def ended(self) -> int:
        return len(self.trials) + len(self.failures)

    def trials_of(self, arm: int) -> list[Trial]:
        return sorted((t for t in self.trials if t.arm == arm), key=lambda trial: trial.number)

    def failures_of(self, arm: int) -> list[FailedTrial]:
        return sorted(failure for failure in self.failures if failure.arm == arm)

    def champion(self, trial: Trial) -> Agent:
        return champion_from(trial.champion, self.path)

    def add(self, trial: Trial | FailedTrial) -> None:
        lost = FileLost(
            f"This study's file, {self.path}, was moved or deleted. Continue it where it is."
        )
        if not self.path.is_file():
            raise lost
        with STUDY.writing(self.path) as tables:
            if tables.read_manifest("id") != self._id:
                raise lost
            if isinstance(trial, Trial):
                tables.put("trials", [_trial_row(trial)])
            else:
                tables.put("failures", [trial])
        if isinstance(trial, Trial):
            self.trials.append(trial)
        else:
            self.failures.append(trial)


def _arm_row(place: int, arm: Arm) -> Row:
    spec = layouts.json_of(arm.spec, layouts.SPEC_FIELDS) if arm.spec else None
    return place, arm.name, json.dumps(document_of(arm.experiment)), arm.trials, spec


def _arm_from(row: Row) -> Arm:
    _, name, experiment, trials, spec = row
    described = Spec.model_validate_json(spec) if spec else None
    return Arm(name, experiment_from(json.loads(experiment)), trials, described)


def _trial_row(trial: Trial) -> Row:
    curves = zlib.compress(trial.curves.astype("<f8").tobytes())
    return trial.arm, trial.number, trial.summary.model_dump_json(), curves, trial.champion


def _trial_from(row: Row) -> Trial:
    arm, number, summary, curves, champion = row
    table = np.frombuffer(zlib.decompress(curves), "<f8").reshape(len(CURVES), -1)
    return Trial(arm, number, Summary.model_validate_json(summary), table, champion)

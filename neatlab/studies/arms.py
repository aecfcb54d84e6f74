"""This module builds the configurations that a study compares (its arms), and checks them."""

import itertools
import math
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from neatlab.core.errors import SettingsError
from neatlab.core.files import stem_as_text
from neatlab.core.streams import MAX_SEED
from neatlab.engine import task_review
from neatlab.engine.evaluation.testing import require_code
from neatlab.engine.experiment import Experiment
from neatlab.engine.fitting import check_fit, check_founders
from neatlab.execution.executors import executor_for
from neatlab.settings.declaration import spell
from neatlab.settings.values import typed_value
from neatlab.storage.study_file import Arm
from neatlab.tasks import gym_ids
from neatlab.tasks.task import Spec

MAX_TRIALS = 10_000
ALGORITHM = "algorithm"  # a study can vary this key as if it were a setting


def arms_of(
    presets: Sequence[tuple[str, Experiment]],
    variations: Mapping[str, Sequence[Any]],
    trials: int,
    seed: int,
) -> list[Arm]:
    """Return an arm for each preset and combination of varied values. All arms share the seeds."""
    if len(presets) * math.prod(map(len, variations.values())) * trials > MAX_TRIALS:
        raise SettingsError(f"A study has at most {MAX_TRIALS:,} trials in all. Ask for fewer.")
    if seed + trials - 1 > MAX_SEED:
        raise SettingsError(f"The trials' seeds would pass {MAX_SEED}. Start from a lower one.")
    arms: list[Arm] = []
    for (name, preset), *values in itertools.product(presets, *variations.values()):
        experiment = replace(preset.changed(dict(zip(variations, values, strict=True))), seed=seed)
        experiment.check_schedule()
        _check_it_ends(name, experiment)
        varied = [f"{key}={spell(experiment.settings[key])}" for key in variations]
        label = " ".join([name, *varied]).replace('"', "")
        if any(arm.name == label for arm in arms):
            label += f" (arm {len(arms) + 1})"
        arms.append(Arm(label, experiment, trials))
    return arms


def short_name(typed: str | os.PathLike[str]) -> str:
    """Return a preset's or a task's name for its arms, without a module, folder or extension."""
    return stem_as_text(Path(gym_ids.split(os.fspath(typed))[1]))


def varied_keys(arms: Sequence[Arm]) -> list[str]:
    """Return the setting keys, or "algorithm", that a study varies, read from an arm's name."""
    keys = dict.fromkeys(re.findall(r" ([\w.]+)=", arms[0].name))
    return [
        key
        for key in keys
        if key == ALGORITHM or all(key in arm.experiment.settings for arm in arms)
    ]


def check_arms(arms: Sequence[Arm], cluster: str | None, stop: Event) -> list[Arm]:
    """Attach each arm's task description. Refuse a task that cannot run or that has changed."""
    specs: dict[str, Spec] = {}
    checked = []
    for arm in arms:
        experiment = arm.experiment
        task = experiment.task
        if arm.spec:
            require_code(task, arm.spec)
        key = repr((task.name, vars(task.settings), experiment.episodes.exact_once))
        if key not in specs:
            with closing(executor_for(task, 1, cluster, stop)) as executor:
                specs[key] = task_review.check_task(experiment, executor)
        check_fit(experiment, specs[key])
        check_founders(experiment, specs[key])
        if arm.spec and (change := task_review.difference(arm.spec, specs[key])):
            raise SettingsError(
                f"The task of {arm.name} has changed since this study began: {change}. Further "
                "trials would not compare with the earlier ones. Start a new study."
            )
        checked.append(arm._replace(spec=specs[key]))
    return checked


def _check_it_ends(name: str, experiment: Experiment) -> None:
    limits = experiment.limits
    ends_by_itself = experiment.settings.get("harvest.enabled") and not limits.keep_going
    if not (limits.generations or limits.max_steps or limits.max_seconds or ends_by_itself):
        raise SettingsError(
            f"The trials of {name} might never end. Set a limit on generations, steps or seconds."
        )


def varied_values(text: str) -> list[Any]:
    """Parse a comma-separated list of values, such as 0.1,0.2 or self,any or [8],[8,8]."""
    whole = typed_value(f"[{text}]")
    values = whole if isinstance(whole, list) else [typed_value(part) for part in text.split(",")]
    if not values:
        raise SettingsError("List the values to vary, with commas between them.")
    return values

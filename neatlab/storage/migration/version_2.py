"""These steps upgrade each format from version 2, which release 0.2.0 wrote, to version 3."""

import json
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from neatlab.algorithms.results import selection_fitness_of
from neatlab.storage.layouts import (
    EVALUATIONS,
    INPUT_SUMS,
    SCALINGS,
    SELECTION,
    ArrayLayout,
    packed_fields,
)
from neatlab.storage.tables import Migration

# Each setting that version 2 lacks, at the value that it had in effect.
NEWER_SETTINGS: dict[str, Any] = {
    "environment.masks": False,
    "episodes.audit_share": 0.0,
    "episodes.favour_survivors": False,
    "episodes.improved_first": False,
    "objectives.behaviour": "",
    "objectives.prefer": "less",
    "objectives.pruning": 0.3,
    "objectives.size": False,
    "run.watch_first": 0,
    "snake.training_growth": 1,
    "strategy.halving": 300,
    "strategy.rate": 0.25,
    "strategy.rule": "cma",
    "strategy.shorten_after_failure": False,
}

_LEGS = ["contact: left leg", "contact: right leg"]


def preset(document: dict[str, Any]) -> dict[str, Any]:
    """Change the QD score's old default offset of 0 to auto.

    With an offset of 0, filling a cell with a negative score lowered the QD score.
    """
    if isinstance(section := document.get("map"), dict) and section.get("offset") == 0:
        return document | {"map": section | {"offset": "auto"}}
    return document


def task_spec(spec: dict[str, Any]) -> dict[str, Any]:
    """Correct the names of the lunar lander's last two inputs, which version 2 had swapped."""
    inputs = spec.get("inputs")
    if spec.get("title") == "LunarLander-v3" and isinstance(inputs, list) and inputs[-2:] == _LEGS:
        return spec | {"inputs": inputs[:-2] + _LEGS[::-1]}
    return spec


def _widened(layout: ArrayLayout, old_fields: str) -> Callable[[bytes], bytes]:
    return lambda data: layout.pack(np.frombuffer(data, packed_fields(old_fields)))


def _selection(evaluations: bytes, selection: bytes) -> bytes:
    """Store the selection fitness of a generation with infinite fitness, which ranked last."""
    rows = EVALUATIONS.decompress(evaluations)
    is_infinite = rows["fitness"] == math.inf
    if selection or not is_infinite.any():
        return selection
    rows["fitness"][is_infinite] = math.nan
    return SELECTION.pack(selection_fitness_of(rows))


def _evaluations(evaluations: bytes, experiment: str) -> bytes:
    """Take away a score of infinity under MAP-Elites, which gave such a genome no cell."""
    rows = EVALUATIONS.decompress(evaluations)
    is_infinite = rows["score"] == math.inf
    if not is_infinite.any() or json.loads(experiment)["algorithm"] != "map-elites":
        return evaluations
    rows["score"][is_infinite] = math.nan
    return EVALUATIONS.compress(rows)


def _states(statistics: str) -> str:
    """Take the schedule's state from a generation's statistics, where version 2 kept it."""
    names = {"training_episodes": "episodes", "training_limit": "limit"}
    names |= {name: name for name in ("best_reach_limit", "best_are_tied", "chance_share")}
    found = json.loads(statistics)
    return json.dumps({"schedule": {new: found[old] for old, new in names.items() if old in found}})


RUN = Migration(
    queries={
        "specs": "SELECT generation, spec_3(spec) AS spec FROM $specs",
        "checkpoints": "SELECT generation, state, x'' AS learner FROM $checkpoints",
        "outcomes": """
            SELECT generation, fingerprint, evaluations_3(evaluations, (
                    SELECT value FROM $meta WHERE key = 'experiment'
                )) AS evaluations, crowned, scaling_3(scaling) AS scaling,
                observed_3(observed) AS observed, behaviours,
                selection_3(evaluations, selection) AS selection,
                states_3((
                    SELECT statistics FROM $generations AS record
                    WHERE record.generation = outcome.generation
                )) AS states, x'' AS lesson
            FROM $outcomes AS outcome""",
    },
    functions={
        "scaling_3": _widened(SCALINGS, "offset:<f8 spread:<f8"),
        "observed_3": _widened(INPUT_SUMS, "count:<f8 total:<f8 sizes:<f8 squares:<f8"),
        "evaluations_3": _evaluations,
        "selection_3": _selection,
        "states_3": _states,
        "spec_3": lambda text: json.dumps(task_spec(json.loads(text))),
    },
)
STUDY = Migration(queries={}, functions={})

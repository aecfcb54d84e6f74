"""From version 1 of each format to version 2. Nothing else knows that a file was old."""

import hashlib
import json
import zlib
from collections.abc import Iterable
from typing import Any

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.experiments.experiment import Experiment
from neatlab.storage.checkpoints import pack_arrays, unpack_arrays
from neatlab.storage.layouts import EVALUATIONS, GENOME_ROWS, pack_text
from neatlab.storage.tables import Migration
from neatlab.tasks.games.snake.game import Snake
from neatlab.tasks.gym.meters import TOUCHDOWN
from neatlab.tasks.registry import TASKS
from neatlab.tasks.xor import MEASURES as XOR_MEASURES

# Each setting that version 1 may lack, at the value that it had in effect.
NEWER_SETTINGS: dict[str, Any] = {
    "environment.measured": "last",
    "environment.measures": [],
    "environment.threshold": "auto",
    "episodes.adapt_limit": False,
    "episodes.adapt_training": False,
    "episodes.exact_once": False,
    "episodes.lengthening": 0.02,
    "episodes.limit": 0,
    "episodes.start_seed": "auto",
    "episodes.validation_share": 1.0,
    "function.call_limit": 0,
    "network.direct": True,
    "network.first_hidden": 0,
    "novelty.admitted": 4,
    "novelty.archive": 1000,
    "novelty.neighbours": 15,
    "novelty.random": False,
    "novelty.weight": 0.0,
    "population.breeding": "classic",
    "population.pressure": 1.0,
    "run.watch_each": False,
    "speciation.restart_after": 0,
    "strategy.adapt": True,
    "strategy.averaging": 0.6,
    "strategy.bias_scale": 0.5,
    "strategy.correlation_rate": 0.8,
    "strategy.decay": 0.012,
    "strategy.highest": 2.5,
    "strategy.lowest": 0.1,
    "strategy.mirrored": True,
    "strategy.scale_rate": 0.2,
    "strategy.step": 0.6,
    "strategy.survival": 0.3,
}

# The tasks of version 1 that have a behaviour now, by title.
_MEASURES = {
    "Snake": Snake.measures,
    "XOR": XOR_MEASURES,
    "LunarLander-v3": TOUCHDOWN,
    "LunarLanderContinuous-v3": TOUCHDOWN,
}


def upgraded_preset(document: dict[str, Any]) -> dict[str, Any]:
    """Runs and studies hold their experiments as presets. A faulty one is left to be refused."""
    task, algorithm = document.get("task"), document.get("algorithm", "neat")
    upgraded = document | {"version": 2}
    if isinstance(founders := document.get("founders"), list):
        upgraded["founders"] = [pack_text(str(network)) for network in founders]
    if str(task).strip().lower() in TASKS and str(algorithm).strip().lower() in ALGORITHMS:
        for section, values in _newer(Experiment.of(str(task), algorithm).settings).items():
            if isinstance(given := document.get(section, {}), dict):
                upgraded[section] = values | given
    return upgraded


def upgraded_champion(document: dict[str, Any]) -> dict[str, Any]:
    upgraded = document | {"version": 2}
    task = TASKS.get(str(document.get("task")))
    if task and isinstance(document.get("settings"), dict):
        keys = [declaration.key for declaration in task.section.declared.values()]
        upgraded["settings"] = _newer(keys).get(task.section.name, {}) | document["settings"]
    if isinstance(document.get("spec"), dict):
        upgraded["spec"] = _spec(document["spec"])
    return upgraded


def _newer(keys: Iterable[str]) -> dict[str, dict[str, Any]]:
    """The newer ones among these settings, by section."""
    sections: dict[str, dict[str, Any]] = {}
    for key in keys:
        if key in NEWER_SETTINGS:
            section, _, field = key.partition(".")
            sections.setdefault(section, {})[field] = NEWER_SETTINGS[key]
    return sections


def _spec(spec: dict[str, Any]) -> dict[str, Any]:
    """XOR was the one exact task, and the one with this unit."""
    is_exact = spec.get("unit") == "cases right"
    measures = {} if spec.get("code_digest") else _MEASURES.get(str(spec.get("title")), {})
    return spec | {"is_exact": is_exact, "measures": measures}


def _checkpoint(data: bytes) -> bytes:
    arrays = unpack_arrays(data)
    arrays["selection_fitness"] = arrays.pop("merit")
    return pack_arrays(arrays)


_FUNCTIONS = {
    "checkpoint_2": _checkpoint,
    "evaluations_2": lambda data: EVALUATIONS.compress(EVALUATIONS.unpack(zlib.decompress(data))),
    "featured_2": lambda data: GENOME_ROWS.compress(GENOME_ROWS.unpack(data)),
    "preset_2": lambda text: json.dumps(upgraded_preset(json.loads(text))),
    "spec_2": lambda text: json.dumps(_spec(json.loads(text))),
    "digest": lambda text: hashlib.sha256(str(text).encode()).hexdigest()[:32],
}


def _manifest(**queries: str) -> str:
    rows = [f"SELECT '{key}' AS key, ({query}) AS value" for key, query in queries.items()]
    return " UNION ALL ".join(rows)


RUN_1 = Migration(
    version=1,
    old_tables=("meta", "generations", "outcomes", "specs", "tests", "checkpoints", "genomes"),
    queries={
        "manifest": _manifest(
            id="SELECT digest(group_concat(value)) FROM main.meta "
            "WHERE key IN ('created', 'experiment')",
            stamp="''",
            generations="SELECT coalesce(max(generation) + 1, 0) FROM main.generations",
            meta="SELECT count(*) + 2 FROM main.meta",
            specs="SELECT count(*) FROM main.specs",
            edits="SELECT count(edits) FROM main.generations",
            champions="SELECT count(title) FROM main.generations",
        ),
        "meta": """
            SELECT key, CASE key WHEN 'experiment' THEN preset_2(value) ELSE value END AS value
            FROM main.meta
            UNION ALL SELECT 'pending_edits', '{}' UNION ALL SELECT 'task_change', 'null'""",
        "generations": """
            SELECT generation, statistics, featured_2(featured) AS featured, events, solved,
                ending
            FROM main.generations""",
        "edits": "SELECT generation, edits FROM main.generations WHERE edits NOT NULL",
        "champions": """
            SELECT generation, title AS record, test
            FROM main.generations LEFT JOIN main.tests USING (generation) WHERE title NOT NULL""",
        "specs": "SELECT generation, spec_2(spec) AS spec FROM main.specs",
        "outcomes": """
            SELECT generation, fingerprint, evaluations_2(tried) AS evaluations, crowned,
                scaling, observed, x'' AS behaviours, x'' AS selection
            FROM main.outcomes""",
        "checkpoints": "SELECT generation, checkpoint_2(state) AS state FROM main.checkpoints",
        "genomes": "SELECT *, 0 AS ancestors FROM main.genomes",
    },
    functions=_FUNCTIONS,
)

STUDY_1 = Migration(
    version=1,
    old_tables=("arms", "trials"),
    queries={
        "manifest": _manifest(
            id="SELECT digest(group_concat(experiment)) FROM main.arms",
            arms="SELECT count(*) FROM main.arms",
            trials="SELECT count(*) FROM main.trials",
            failures="0",
        ),
        "arms": """
            SELECT arm, name, preset_2(experiment) AS experiment, trials, NULL AS spec
            FROM main.arms""",
        "trials": "SELECT * FROM main.trials",
        "failures": "SELECT 0 AS arm, 0 AS number, '' AS message WHERE FALSE",
    },
    functions=_FUNCTIONS,
)

"""These steps upgrade each format from version 1, which release 0.1.0 wrote, to version 2."""

import hashlib
import json
import zlib
from typing import Any

from neatlab.core.files import pack_text
from neatlab.storage.checkpoints import pack_arrays, unpack_arrays
from neatlab.storage.layouts import EVALUATIONS, GENOME_ROWS
from neatlab.storage.tables import Migration
from neatlab.tasks.games.snake.game import Snake
from neatlab.tasks.gym.meters import TOUCHDOWN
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


def preset(document: dict[str, Any]) -> dict[str, Any]:
    if isinstance(founders := document.get("founders"), list):
        return document | {"founders": [pack_text(str(network)) for network in founders]}
    return document


def task_spec(spec: dict[str, Any]) -> dict[str, Any]:
    """Add `is_exact` and `measures` to a task's spec. Only XOR, known by its unit, was exact."""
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
    "spec_2": lambda text: json.dumps(task_spec(json.loads(text))),
    "digest": lambda text: hashlib.sha256(str(text).encode()).hexdigest()[:32],
}


def _manifest(**queries: str) -> str:
    rows = [f"SELECT '{key}' AS key, ({query}) AS value" for key, query in queries.items()]
    return " UNION ALL ".join(rows)


RUN = Migration(
    dropped=("tests",),
    queries={
        "manifest": _manifest(
            id="SELECT digest(group_concat(value)) FROM $meta "
            "WHERE key IN ('created', 'experiment')",
            stamp="''",
            generations="SELECT coalesce(max(generation) + 1, 0) FROM $generations",
            meta="SELECT count(*) + 2 FROM $meta",
            specs="SELECT count(*) FROM $specs",
            edits="SELECT count(edits) FROM $generations",
            champions="SELECT count(title) FROM $generations",
        ),
        "meta": """
            SELECT key, value FROM $meta
            UNION ALL SELECT 'pending_edits', '{}' UNION ALL SELECT 'task_change', 'null'""",
        "generations": """
            SELECT generation, statistics, featured_2(featured) AS featured, events, solved,
                ending
            FROM $generations""",
        "edits": "SELECT generation, edits FROM $generations WHERE edits NOT NULL",
        "champions": """
            SELECT generation, title AS record, test
            FROM $generations LEFT JOIN $tests USING (generation) WHERE title NOT NULL""",
        "specs": "SELECT generation, spec_2(spec) AS spec FROM $specs",
        "outcomes": """
            SELECT generation, fingerprint, evaluations_2(tried) AS evaluations, crowned,
                scaling, observed, x'' AS behaviours, x'' AS selection
            FROM $outcomes""",
        "checkpoints": "SELECT generation, checkpoint_2(state) AS state FROM $checkpoints",
        "genomes": "SELECT *, 0 AS ancestors FROM $genomes",
    },
    functions=_FUNCTIONS,
)

STUDY = Migration(
    queries={
        "manifest": _manifest(
            id="SELECT digest(group_concat(experiment)) FROM $arms",
            arms="SELECT count(*) FROM $arms",
            trials="SELECT count(*) FROM $trials",
            failures="0",
        ),
        "arms": """
            SELECT arm, name, experiment, trials, NULL AS spec
            FROM $arms""",
        "trials": "SELECT * FROM $trials",
        "failures": "SELECT 0 AS arm, 0 AS number, '' AS message WHERE FALSE",
    },
    functions=_FUNCTIONS,
)

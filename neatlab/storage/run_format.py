"""This module defines a run file's tables, and converts rows. See docs/formats.md."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib import metadata
from typing import Any

from neatlab.algorithms.event import Event
from neatlab.algorithms.population import Population
from neatlab.algorithms.results import Results, selection_fitness_of
from neatlab.engine.evaluation.champion import ChampionRecord
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.evaluation.survivors import GivingUp
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.records import Edit, GenerationRecord
from neatlab.engine.outcome import Outcome
from neatlab.engine.self_play.hall import HallMember
from neatlab.engine.self_play.matches import Tally
from neatlab.engine.stages.schedule import ScheduleState
from neatlab.storage import layouts
from neatlab.storage.database import Format
from neatlab.storage.migration import version_1, version_2
from neatlab.storage.preset_document import document_of
from neatlab.storage.tables import Row
from neatlab.tasks.task import Spec

SUFFIX = ".neatlab"
_KEY = "generation INTEGER PRIMARY KEY"
RUN = Format(
    "run",
    application_id=int.from_bytes(b"NEAT"),
    tables={
        "meta": "key TEXT PRIMARY KEY, value TEXT",
        "generations": f"{_KEY}, statistics TEXT, featured BLOB, events TEXT, solved, ending TEXT",
        "edits": f"{_KEY}, edits TEXT",
        "champions": f"{_KEY}, record TEXT, test TEXT",
        "specs": f"{_KEY}, spec TEXT",
        "outcomes": f"{_KEY}, fingerprint, evaluations BLOB, crowned, scaling BLOB, observed BLOB, "
        "behaviours BLOB, selection BLOB, states TEXT, lesson BLOB",
        "checkpoints": f"{_KEY}, state BLOB, learner BLOB",
        "genomes": "id INTEGER PRIMARY KEY, born, parents TEXT, nodes, genes BLOB, ancestors",
    },
    counted=("meta", "edits", "champions", "specs"),
    migrations=(version_1.RUN, version_2.RUN),
)
_PACKAGES = ("neatlab", "numpy", "numba", "gymnasium")


def first_meta(experiment: Experiment, name: str) -> dict[str, Any]:
    return {
        "experiment": document_of(experiment),
        "limits": vars(experiment.limits),
        "name": name,
        "notes": "",
        "parent": None,
        "pending_edits": {},
        "task_change": None,
        "stop_reason": "stopped",
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {package: metadata.version(package) for package in _PACKAGES},
    }


def meta_rows(meta: Mapping[str, Any]) -> list[Row]:
    return [(key, json.dumps(value)) for key, value in meta.items()]


def spec_row(generation: int, spec: Spec) -> Row:
    return generation, layouts.json_of(spec, layouts.SPEC_FIELDS)


def champion_row(record: ChampionRecord, test: Estimate | None = None) -> Row:
    """Return a champion's row. `test` is a score that was measured later, only to be reported."""
    text = layouts.json_of(record, layouts.CHAMPION_RECORD_FIELDS)
    return record.scored, text, test.model_dump_json() if test else None


def record_row(record: GenerationRecord) -> Row:
    """Return a generation's row, without its edits and champion, which have their own tables."""
    events = [{"kind": event.kind, **vars(event)} for event in record.events]
    return (
        record.generation,
        json.dumps(record.statistics),
        layouts.GENOME_ROWS.compress(record.featured),
        json.dumps(events) if events else None,
        int(record.solved),
        record.ending,
    )


def record_from(row: Row, edits: tuple[Edit, ...], champion: str | None) -> GenerationRecord:
    generation, statistics, featured, events, solved, ending = row
    return GenerationRecord(
        generation,
        json.loads(statistics),
        layouts.GENOME_ROWS.decompress(featured),
        edits,
        tuple(Event.from_fields(**fields) for fields in json.loads(events or "[]")),
        ChampionRecord.model_validate_json(champion) if champion else None,
        bool(solved),
        ending,
    )


def edits_row(record: GenerationRecord) -> Row:
    return record.generation, json.dumps([edit._asdict() for edit in record.edits])


def edits_from(text: str) -> tuple[Edit, ...]:
    return tuple(
        Edit(edit["key"], _as_parsed(edit["old"]), _as_parsed(edit["new"]), edit["scheduled"])
        for edit in json.loads(text)
    )


def outcome_row(generation: int, population: Population, outcome: Outcome) -> Row:
    results = outcome.results
    states = {"schedule": _changed(outcome.schedule), "giving_up": _changed(outcome.giving_up)}
    rare = {"hall": outcome.hall, "audit_steps": results.audit_steps}
    return (
        generation,
        layouts.fingerprint(population),
        layouts.EVALUATIONS.compress(results.evaluations),
        int(results.new_champion),
        layouts.SCALINGS.pack(results.scaling),
        layouts.INPUT_SUMS.pack(outcome.inputs),
        layouts.BEHAVIOURS.compress(results.behaviours),
        b"" if results.is_ranked_by_fitness else layouts.SELECTION.pack(results.selection_fitness),
        json.dumps(states | {name: value for name, value in rare.items() if value}),
        layouts.LESSON.compress(results.lesson),
    )


def outcome_from(row: Row) -> Outcome:
    _, fingerprint, packed, new_champion, scaling, inputs, behaviours, selection, text, lesson = row
    evaluations = layouts.EVALUATIONS.decompress(packed)
    states = json.loads(text)
    results = Results(
        evaluations,
        layouts.BEHAVIOURS.decompress(behaviours).reshape(len(evaluations), -1),
        layouts.SELECTION.unpack(selection) if selection else selection_fitness_of(evaluations),
        layouts.SCALINGS.unpack(scaling),
        new_champion,
        audit_steps=states.get("audit_steps", 0),
        lesson=layouts.LESSON.decompress(lesson),
    )
    return Outcome(
        results,
        layouts.INPUT_SUMS.unpack(inputs),
        ScheduleState(**states.get("schedule", {})),
        GivingUp(**states.get("giving_up", {})),
        tuple(HallMember._make([*each[:-1], Tally(*each[-1])]) for each in states.get("hall", ())),
        fingerprint,
    )


def _changed(state: Any) -> dict[str, Any]:
    """Return the fields of a NamedTuple that are not at their defaults."""
    defaults = state._field_defaults
    return {name: value for name, value in state._asdict().items() if value != defaults[name]}


def _as_parsed(value: Any) -> Any:
    return tuple(map(_as_parsed, value)) if isinstance(value, list) else value

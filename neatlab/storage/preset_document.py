"""These functions convert an experiment to and from the tables of a preset, which runs store."""

import math
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from neatlab.core.files import pack_text, unpack_text
from neatlab.core.streams import MAX_SEED
from neatlab.engine.experiment import Experiment, Scheduled
from neatlab.engine.limits import LIMIT_KEYS
from neatlab.network.document import NetworkDocument
from neatlab.network.network import Network
from neatlab.settings import portable
from neatlab.settings.declaration import spell
from neatlab.settings.values import InvalidSettings, Problem
from neatlab.storage.migration.documents import OLDER_VERSIONS, VERSION, upgraded_preset

_HEAD = (  # a preset's keys that are not sections of settings
    *("version", "title", "description", "task", "algorithm"),
    *("general", "seed", "schedule", "founders"),
)


def document_of(experiment: Experiment) -> dict[str, Any]:
    """Return an experiment as tables with every setting, so that new defaults cannot alter it."""
    head = {
        "version": VERSION,
        "title": experiment.title,
        "description": experiment.description,
        "task": experiment.task_name,
        "algorithm": experiment.algorithm_name,
        "seed": experiment.seed,
        "founders": [
            pack_text(NetworkDocument.of(each).model_dump_json()) for each in experiment.founders
        ],
    }
    sections = {
        name: portable.encoded(vars(section))
        for name, section in experiment.settings.sections.items()
    }
    schedule = [
        ({"generation": entry.generation} if entry.score is None else {"score": entry.score})
        | {"set": portable.encoded(entry.changes)}
        for entry in experiment.schedule
    ]
    whole = head | sections | {"schedule": schedule}
    return {key: value for key, value in whole.items() if value or value == 0}


def experiment_from(document: Mapping[str, Any]) -> Experiment:
    """Build an experiment from a preset's tables, or raise InvalidSettings with every problem."""
    if document.get("version") in OLDER_VERSIONS:
        document = upgraded_preset(dict(document))
    if (version := document.get("version", VERSION)) != VERSION:
        reason = (
            f"this neatlab reads versions 1 to {VERSION}, not {spell(version)}. Update neatlab."
        )
        raise InvalidSettings([Problem("version", reason)])
    if "task" not in document:
        key = next((key for key in document if key.lower() == "task"), "task")
        raise InvalidSettings([Problem(key, 'begin the file with a line such as task = "snake".')])
    if not isinstance(is_general := document.get("general", False), bool):
        reason = f"expected true or false, but got {spell(is_general)}."
        raise InvalidSettings([Problem("general", reason)])
    begin = Experiment.general if is_general else Experiment.of
    experiment = begin(document["task"], document.get("algorithm", "neat"))
    body = {key: value for key, value in document.items() if key not in _HEAD}
    problems: list[Problem] = []
    for read in (
        lambda so_far: so_far.changed(dict(_dotted(body))),
        lambda so_far: replace(so_far, **_texts(document), seed=parsed_seed(document.get("seed"))),
        lambda so_far: replace(so_far, schedule=_schedule(document.get("schedule", []), so_far)),
        lambda so_far: replace(so_far, founders=_founders(document.get("founders", []))),
    ):
        try:
            experiment = read(experiment)
        except InvalidSettings as error:
            problems += error.problems
    if problems:
        raise InvalidSettings(problems)
    return experiment


def _dotted(tables: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, table in tables.items():
        if isinstance(table, dict) and "." not in name:
            yield from ((f"{name}.{field}", value) for field, value in table.items())
        else:
            yield name, table


def _texts(document: Mapping[str, Any]) -> dict[str, Any]:
    return {key: str(document.get(key, "")) for key in ("title", "description")}


def parsed_seed(seed: Any) -> int | None:
    if seed is None or (type(seed) is int and 0 <= seed <= MAX_SEED):
        return seed
    reason = f"expected a whole number from 0 to {MAX_SEED}, but got {spell(seed)}."
    raise InvalidSettings([Problem("seed", reason)])


def _schedule(entries: Any, experiment: Experiment) -> tuple[Scheduled, ...]:
    schedule = []
    for entry in entries if isinstance(entries, list) else [None]:
        match entry:
            case {"generation": int(at), "set": dict(changes), **rest} if at >= 0 and not rest:
                when: dict[str, Any] = {"generation": at}
            case {"score": int(score) | float(score), "set": dict(changes), **rest} if (
                math.isfinite(score) and not rest
            ):
                when = {"score": score}
            case _:
                reason = (
                    "each [[schedule]] needs either a generation or a score, and a table such as "
                    'set = {"mutation.add_node" = 0.1}.'
                )
                raise InvalidSettings([Problem("schedule", reason)])
        parsed = experiment.live_changes(dict(_dotted(changes)))
        if limits := LIMIT_KEYS & set(parsed):
            raise InvalidSettings(Problem(key, "a limit cannot be scheduled.") for key in limits)
        schedule.append(Scheduled(parsed, **when))
    return tuple(schedule)


def _founders(texts: Any) -> tuple[Network, ...]:
    try:
        return tuple(
            NetworkDocument.model_validate_json(unpack_text(text)).network() for text in texts
        )
    except (ValueError, TypeError, zlib.error):
        reason = "this is not a list of networks as neatlab writes it. Export the preset again."
        raise InvalidSettings([Problem("founders", reason)]) from None

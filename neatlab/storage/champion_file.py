"""These functions save a champion as a JSON file, and load it again."""

import json
import zlib
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from neatlab.core.documents import Scored
from neatlab.core.errors import FileError
from neatlab.core.files import read_text, write_readable_text
from neatlab.engine.agent import Agent, Episode, Origin
from neatlab.engine.evaluation.scores import Estimate
from neatlab.network.document import NetworkDocument
from neatlab.network.network import MAX_INPUTS, Network
from neatlab.settings import portable
from neatlab.settings.values import InvalidSettings
from neatlab.storage.layouts import SPEC_FIELDS
from neatlab.storage.migration.documents import OLDER_VERSIONS, VERSION, upgraded_champion
from neatlab.tasks import spaces
from neatlab.tasks.registry import task_from
from neatlab.tasks.task import Spec


class _Header(Scored, extra="ignore"):
    format: Literal["neatlab champion"]
    version: int


class ChampionDocument(_Header, extra="forbid"):
    task: str
    settings: dict[str, Any]
    origin: Origin
    episode: Episode | None
    validation: Estimate | None
    test: Estimate | None
    training: Estimate | None = None
    spec: Spec
    network: NetworkDocument


def champion_text(agent: Agent) -> str:
    agent = agent.facing_coach()
    document = ChampionDocument(
        format="neatlab champion",
        version=VERSION,
        task=agent.task.name,
        settings=portable.encoded(vars(agent.task.settings)),
        origin=agent.origin,
        episode=agent.episode,
        validation=agent.validation,
        test=agent.test,
        training=agent.training,
        spec=agent.spec,
        network=NetworkDocument.of(agent.network),
    )
    fields = json.loads(
        document.model_dump_json(exclude={"spec": set(Spec.model_fields) - SPEC_FIELDS})
    )
    if agent.training is None:
        del fields["training"]
    return _one_gene_a_line({"checksum": _checksum(fields)} | fields, "") + "\n"


def champion_from(text: str, source: object) -> Agent:
    """Parse and validate the text of a champion file. `source` names the file in errors."""
    version = _version(text, source)
    fields = json.loads(text)
    # Version 1 had no checksum.
    stored = fields.pop("checksum", _checksum(fields) if version == 1 else None)
    agent = _agent(upgraded_champion(fields) if version in OLDER_VERSIONS else fields, source)
    if stored is None:  # the user has edited the network, so its scores no longer hold
        return Agent(agent.task, agent.spec, agent.network, agent.origin)
    if stored != _checksum(fields):
        raise FileError(
            f"{source} is damaged, or was edited. If you edited it, delete its checksum line, and "
            "it opens without its scores."
        )
    return agent


def save_champion(agent: Agent, path: Path) -> None:
    write_readable_text(path, champion_text(agent))


def load_champion(path: Path) -> Agent:
    return champion_from(read_text(path), path)


def _version(text: str, source: object) -> int:
    try:
        version = _Header.model_validate_json(text).version
    except ValidationError as error:
        found = error.errors()[0]
        cause = f" ({found['msg']})" if found["type"] == "json_invalid" else ""
        raise FileError(
            f"{source} is not a neatlab champion, or is damaged{cause}. Choose a .json file that "
            "neatlab saved."
        ) from None
    if version > VERSION:
        raise FileError(
            f"{source} comes from a newer neatlab, or is damaged. Update neatlab to open it."
        )
    return version


def _agent(fields: dict[str, Any], source: object) -> Agent:
    try:
        document = ChampionDocument.model_validate(fields)
        task = task_from(document.task, document.settings)
        network = document.network.network()
        _check_spec(document.spec, network)
    except ValidationError as error:
        found = error.errors()[0]
        place = ".".join(map(str, found["loc"]))
        reason = found["msg"].removeprefix("Value error, ")
        raise FileError(f"{source} is damaged at {place}: {reason}. Save it again.") from None
    except (InvalidSettings, ValueError) as error:
        raise FileError(f"{source} is damaged, or cannot be used: {error}") from None
    scores = document.episode, document.validation, document.test, document.training
    return Agent(task, document.spec, network, document.origin, *scores)


def _checksum(fields: dict[str, Any]) -> str:
    """Return a CRC-32 of JSON content, whatever its layout, its order of keys, or 1 for 1.0."""
    numbers_alike = json.loads(json.dumps(fields), parse_int=float)
    return f"{zlib.crc32(json.dumps(numbers_alike, sort_keys=True).encode()):08x}"


def _check_spec(spec: Spec, network: Network) -> None:
    seen = spec.observation_space
    try:
        whole = spaces.width(seen.get("whole", seen))
        widths = len(seen["keep"]) if "keep" in seen else whole, spaces.width(spec.action_space)
        if max(whole, *widths) <= MAX_INPUTS:  # larger ones are refused below, and never built
            spaces.reader(seen)
            spaces.actor(spec.action_space)
    except (AttributeError, KeyError, TypeError):
        raise ValueError("its spaces are not described as neatlab writes them.") from None
    if not widths == (len(spec.inputs), len(spec.outputs)) == (network.inputs, network.outputs):
        raise ValueError("its network does not have the inputs and outputs that its task names.")


def _one_gene_a_line(value: Any, indent: str) -> str:
    """Format a value as indented JSON, with each innermost list or object on one line."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not any(isinstance(item, dict | list) for item in items):
        return json.dumps(value, ensure_ascii=False)
    keys = (
        [f"{json.dumps(key)}: " for key in value] if isinstance(value, dict) else [""] * len(value)
    )
    inner = indent + "  "
    (opening, closing) = "{}" if isinstance(value, dict) else "[]"
    lines = [inner + key + _one_gene_a_line(i, inner) for key, i in zip(keys, items, strict=True)]
    return f"{opening}\n" + ",\n".join(lines) + f"\n{indent}{closing}"

"""A genome with all that it needs to play, and the champion file that stores one."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from neatlab.errors import FileError
from neatlab.evaluation.scores import Estimate, Score, Scored
from neatlab.files import read_text, write_text
from neatlab.network.document import NetworkDocument
from neatlab.network.network import MAX_INPUTS, Network
from neatlab.runs.experiment import task_from
from neatlab.settings.values import InvalidSettings
from neatlab.streams import MAX_SEED
from neatlab.tasks import spaces
from neatlab.tasks.task import MAX_STEPS, Spec, Task

VERSION = 1


class Episode(Scored):
    """An episode that a genome has played, and what it scored there."""

    seed: int = Field(ge=0, le=MAX_SEED)
    limit: int = Field(ge=1, le=MAX_STEPS)
    score: Score


class Origin(Scored):
    """Where a genome comes from. `generation` is the one whose scaling and rules it plays by."""

    run: str
    algorithm: str
    seed: int
    generation: int
    genome: int
    born: int
    parents: list[int]


@dataclass(frozen=True, eq=False)
class Player:
    task: Task[Any]
    spec: Spec
    network: Network
    origin: Origin
    episode: Episode | None = None
    validation: Estimate | None = None
    test: Estimate | None = None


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
    spec: Spec
    network: NetworkDocument


def champion_text(player: Player) -> str:
    document = ChampionDocument(
        format="neatlab champion",
        version=VERSION,
        task=player.task.name,
        settings=vars(player.task.rules),
        origin=player.origin,
        episode=player.episode,
        validation=player.validation,
        test=player.test,
        spec=player.spec,
        network=NetworkDocument.of(player.network),
    )
    return _one_gene_a_line(json.loads(document.model_dump_json()), "") + "\n"


def champion_from(text: str, source: object) -> Player:
    """Validates all of it. `source` names it in errors."""
    try:
        version = _Header.model_validate_json(text).version
    except ValidationError as error:
        found = error.errors()[0]
        cause = f" ({found['msg']})" if found["type"] == "json_invalid" else ""
        raise FileError(
            f"{source} is not a neatlab champion{cause}. Choose a .json file that neatlab saved."
        ) from None
    if version > VERSION:
        raise FileError(f"{source} comes from a newer neatlab. Update neatlab to open it.")
    try:
        document = ChampionDocument.model_validate_json(text)
        task, network = task_from(document.task, document.settings), document.network.network()
        _check_spec(document.spec, network)
    except ValidationError as error:
        found = error.errors()[0]
        place, reason = ".".join(map(str, found["loc"])), found["msg"].removeprefix("Value error, ")
        raise FileError(f"{source} is damaged at {place}: {reason}. Save it again.") from None
    except (InvalidSettings, ValueError) as error:
        raise FileError(f"{source} cannot be used: {error}") from None
    extras = document.origin, document.episode, document.validation, document.test
    return Player(task, document.spec, network, *extras)


def save_champion(player: Player, path: Path) -> None:
    write_text(path, champion_text(player))


def load_champion(path: Path) -> Player:
    return champion_from(read_text(path), path)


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
    """JSON in which anything flat stays on one line."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not any(isinstance(item, dict | list) for item in items):
        return json.dumps(value, ensure_ascii=False)
    keys = (
        [f"{json.dumps(key)}: " for key in value] if isinstance(value, dict) else [""] * len(value)
    )
    inner, (opening, closing) = indent + "  ", "{}" if isinstance(value, dict) else "[]"
    lines = [inner + key + _one_gene_a_line(i, inner) for key, i in zip(keys, items, strict=True)]
    return f"{opening}\n" + ",\n".join(lines) + f"\n{indent}{closing}"

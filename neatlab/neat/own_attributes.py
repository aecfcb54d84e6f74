"""A checkpoint keeps the attributes that a script has set on its genomes and its config."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from neatlab.neat import unpickling
from neatlab.neat.config import SECTION_NAMES, Config
from neatlab.neat.coverage import say_once
from neatlab.neat.genome import DefaultGenome

# The outer key is the owner: a genome's key, "best_genome", "config" or a config section's name.
OwnAttributes = Mapping[int | str, Mapping[str, Any]]
_NOT_OWN = ("key", "fitness")


def attributes_of(genome: DefaultGenome) -> dict[str, Any]:
    return {name: value for name, value in vars(genome).items() if name not in _NOT_OWN}


def pack_attributes(
    config: Config, genomes: Iterable[DefaultGenome], best: DefaultGenome
) -> np.ndarray:
    """Pickle the attributes one name at a time, so that an unpicklable value loses only itself."""
    owners: dict[int | str, Any] = {name: vars(getattr(config, name)) for name in SECTION_NAMES}
    owners["config"] = {name: each for name, each in vars(config).items() if name not in owners}
    owners["best_genome"] = attributes_of(best)
    owners |= {genome.key: attributes_of(genome) for genome in genomes if len(vars(genome)) > 2}
    by_name: dict[str, dict[int | str, Any]] = defaultdict(dict)
    for owner, attributes in owners.items():
        for name, value in attributes.items():
            by_name[name][owner] = value
    packed = {}
    for name, values in by_name.items():
        try:
            data = pickle.dumps(values)
            unpickling.loads(data)
            packed[name] = data
        except Exception as error:  # a script's objects can raise anything
            say_once(f"Checkpoints leave out the attribute {name}: {error}.")
    return np.frombuffer(pickle.dumps(packed), np.uint8)


def unpack_attributes(packed: np.ndarray) -> OwnAttributes:
    owners: dict[int | str, dict[str, Any]] = defaultdict(dict)
    for name, data in (unpickling.loads(packed.tobytes()) if len(packed) else {}).items():
        try:
            for owner, value in unpickling.loads(data).items():
                owners[owner][name] = value
        except Exception as error:
            say_once(f"The checkpoint's attribute {name} cannot be restored: {error}.")
    return owners


def restore_config_attributes(config: Config, attributes: OwnAttributes) -> None:
    vars(config).update(attributes.get("config", {}))
    for name in SECTION_NAMES:
        vars(getattr(config, name)).update(attributes.get(name, {}))

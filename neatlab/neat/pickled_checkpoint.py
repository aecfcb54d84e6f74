"""This module reads neat-python's form of checkpoint, which is a pickled tuple."""

import gzip
from pathlib import Path
from typing import Any

from neatlab.core.errors import FileError
from neatlab.neat import unpickling
from neatlab.neat.config import DEFAULTS, SECTION_NAMES, Config, ConfigFile, config_from

_GZIP, _PICKLE = b"\x1f\x8b", b"\x80"


def read_pickled_checkpoint(path: Path) -> tuple[int, Config, Any, Any, Any] | None:
    """Return (generation, config, population, species, random state), or None if not a pickle."""
    data = path.read_bytes() if path.is_file() else b""
    if not data.startswith((_GZIP, _PICKLE)):
        return None
    try:
        state = unpickling.loads(gzip.decompress(data) if data.startswith(_GZIP) else data)
        if not (isinstance(state, tuple | list) and len(state) == 5):
            raise ValueError("it is not (generation, config, population, species, random state)")
        generation, config, population, species_set, random_state = state
        if not isinstance(config, Config):
            config = _converted(config, path)
        return int(generation), config, dict(population), species_set, random_state
    except Exception as error:  # unpickling can raise anything
        raise FileError(f"{path} cannot be restored as a checkpoint: {error}.") from error


def _converted(theirs: unpickling.InertObject, path: Path) -> Config:
    """Return a neatlab config with the values of a config that neat-python pickled."""
    file = ConfigFile(path, {})
    values = dict(vars(theirs))
    for name in SECTION_NAMES:
        values |= vars(values[name])
    for key in DEFAULTS:
        if values.get(key) is not None:
            file.set(key, values[key])
    return config_from(file)

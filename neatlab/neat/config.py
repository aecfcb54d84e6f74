"""A script reads and sets the keys of its neat-python config as attributes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from neatlab.algorithms.neat_python.settings import KEYS
from neatlab.exchange.neat_python_config import ConfigLine, read_config
from neatlab.neat.activations import ActivationFunctionSet
from neatlab.neat.aggregations import AggregationFunctionSet
from neatlab.neat.coverage import NotCovered
from neatlab.neat.genome import DefaultGenome
from neatlab.neat.mixture import refuse_original
from neatlab.neat.reproduction import DefaultReproduction
from neatlab.neat.species import DefaultSpeciesSet
from neatlab.neat.stagnation import DefaultStagnation

# These keys are not settings of the search. They are listed by section, with their defaults.
_OTHER_KEYS: dict[str, dict[str, Any]] = {
    "NEAT": {
        "pop_size": None,
        "fitness_criterion": "max",
        "fitness_threshold": float("inf"),
        "no_fitness_termination": False,
        "reset_on_extinction": False,
        "seed": None,
    },
    "DefaultGenome": {
        "num_inputs": None,
        "num_outputs": None,
        "aggregation_default": "random",
        "aggregation_options": ("sum",),
        "aggregation_mutate_rate": 0.0,
    },
}
SECTIONS = {
    section: _OTHER_KEYS.get(section, {})
    | {key: default for key, (_, default, *_) in KEYS.get(section, {}).items()}
    for section in ("NEAT", *KEYS)
}
DEFAULTS = {key: default for keys in SECTIONS.values() for key, default in keys.items()}
SECTION_NAMES = ("genome_config", "reproduction_config", "species_set_config", "stagnation_config")
_CLASSES = {
    "genome_type": DefaultGenome,
    "reproduction_type": DefaultReproduction,
    "species_set_type": DefaultSpeciesSet,
    "stagnation_type": DefaultStagnation,
}
_SWITCHES = {key for key, default in DEFAULTS.items() if isinstance(default, bool)}
_SWITCHES |= {"enabled_default", "structural_mutation_surer"}
_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass
class ConfigFile:
    """This holds the keys that a config and its sections share, with the script's changes."""

    path: Path
    _lines: dict[str, ConfigLine]
    _lists: dict[str, list[str]] = field(default_factory=dict)  # a script may change one in place
    activations: ActivationFunctionSet = field(default_factory=ActivationFunctionSet)
    aggregations: AggregationFunctionSet = field(default_factory=AggregationFunctionSet)

    @property
    def lines(self) -> dict[str, ConfigLine]:
        for key, items in self._lists.items():
            if items != self._text(key).split():
                self._set_text(key, items)
        return self._lines

    def get(self, key: str) -> Any:
        if key.endswith("_options"):
            return self._lists.setdefault(key, self._text(key).split())
        if key in ("initial_connection", "connection_fraction"):
            kind, fraction, *_ = *self._text("initial_connection").split(), "none", "none"
            return kind if key == "initial_connection" else _value(key, fraction)
        return _value(key, self._text(key))

    def set(self, key: str, value: Any) -> None:
        if key == "connection_fraction":
            key, value = "initial_connection", f"{self.get('initial_connection')} {value}"
        elif key == "initial_connection" and value.startswith("partial") and " " not in value:
            value = f"{value} {self.get('connection_fraction')}"
        self._lists.pop(key, None)
        self._set_text(key, value)

    def _text(self, key: str) -> str:
        return self._lines[key].text if key in self._lines else _spelt(DEFAULTS[key]).lower()

    def _set_text(self, key: str, value: Any) -> None:
        line = self._lines.get(key, ConfigLine(key, "", 0))
        self._lines[key] = line._replace(text=_spelt(value).lower(), overridden=())


class ConfigSection:
    """A section exposes every key of the config file, and stores any other attribute as is."""

    __slots__ = ("__dict__", "_neatlab_file")
    _neatlab_file: ConfigFile

    def __init__(self, file: ConfigFile) -> None:
        object.__setattr__(self, "_neatlab_file", file)

    @property
    def input_keys(self) -> list[int]:
        return [-1 - place for place in range(self.num_inputs)]

    @property
    def output_keys(self) -> list[int]:
        return list(range(self.num_outputs))

    def add_activation(self, name: str, func: Callable[..., float]) -> None:
        self._neatlab_file.activations.add(name, func)

    def add_aggregation(self, name: str, func: Callable[..., float]) -> None:
        self._neatlab_file.aggregations.add(name, func)

    def __getattr__(self, key: str) -> Any:
        file = object.__getattribute__(self, "_neatlab_file")
        if key in DEFAULTS or key in file.lines:
            return file.get(key)
        if key in ("activation_defs", "aggregation_defs", "aggregation_function_defs"):
            return file.activations if key == "activation_defs" else file.aggregations
        raise NotCovered.of(f"config.{key}", "Nor is it a key of the config's file.")

    def __setattr__(self, key: str, value: Any) -> None:
        if key in ("input_keys", "output_keys"):
            self._neatlab_file.set(f"num_{key.partition('_')[0]}s", len(value))
        elif key in DEFAULTS:
            self._neatlab_file.set(key, value)
        elif key in _CLASSES:
            _check_class(value, _CLASSES[key])
        else:
            vars(self)[key] = value

    def __getstate__(self) -> tuple[ConfigFile, dict[str, Any]]:
        return self._neatlab_file, vars(self)

    def __setstate__(self, state: tuple[ConfigFile, dict[str, Any]] | dict[str, Any]) -> None:
        if isinstance(state, dict):  # as neatlab 0.2.0 pickled it
            state = ConfigFile(state.pop("path", Path()), state.pop("lines")), state
        ConfigSection.__init__(self, state[0])
        vars(self).update(state[1])


class Config(ConfigSection):
    """This is a script's config. A key that is set applies to the next breeding, as an edit."""

    genome_type = DefaultGenome
    reproduction_type = DefaultReproduction
    species_set_type = DefaultSpeciesSet
    stagnation_type = DefaultStagnation
    config_information: Any = None

    def __init__(
        self,
        genome_type: type,
        reproduction_type: type,
        species_set_type: type,
        stagnation_type: type,
        filename: str | PathLike[str],
        config_information: Any = None,
    ) -> None:
        given = genome_type, reproduction_type, species_set_type, stagnation_type
        for theirs, ours in zip(given, _CLASSES.values(), strict=True):
            _check_class(theirs, ours)
        _attach(self, ConfigFile(Path(filename), read_config(Path(filename))))
        self.config_information = config_information

    def save(self, filename: str | PathLike[str]) -> None:
        """Write a file that neat-python reads too, with the values that the keys have now."""
        values = {key: self._neatlab_file.get(key) for key in DEFAULTS}
        if (fraction := values.pop("connection_fraction")) is not None:
            values["initial_connection"] += f" {fraction}"
        lines = []
        for section, keys in SECTIONS.items():
            given = [key for key in keys if values.get(key) is not None]
            lines += [f"[{section}]", *(f"{key} = {_spelt(values[key])}" for key in given), ""]
        Path(filename).write_text("\n".join(lines), "utf-8")


def file_of(config: ConfigSection) -> ConfigFile:
    return config._neatlab_file


def config_from(file: ConfigFile) -> Config:
    config = Config.__new__(Config)
    _attach(config, file)
    return config


def _attach(config: Config, file: ConfigFile) -> None:
    ConfigSection.__init__(config, file)
    vars(config).update({name: ConfigSection(file) for name in SECTION_NAMES})


def _check_class(theirs: object, ours: type) -> None:
    refuse_original(theirs)
    if theirs is not ours:
        name = getattr(theirs, "__name__", theirs)
        raise NotCovered.of(f"The class {name}", f"Give neatlab's neat.{ours.__name__}.")


def _spelt(value: Any) -> str:
    return " ".join(value) if isinstance(value, list | tuple) else str(value)


def _value(key: str, text: str) -> Any:
    if key in _SWITCHES and text in ("0", "1"):
        return text == "1"
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    if text == "none":
        return "random" if key.endswith("_default") else None
    return _WORDS.get(text, text)

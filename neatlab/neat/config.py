"""A neat-python config as a script sees it: keys that it can read and set as attributes."""

from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from neatlab.exchange.neat_python_config import DEFAULTS, ConfigLine, read_config
from neatlab.neat.coverage import NotCovered
from neatlab.neat.genome import DefaultGenome
from neatlab.neat.reproduction import DefaultReproduction
from neatlab.neat.species import DefaultSpeciesSet
from neatlab.neat.stagnation import DefaultStagnation

_OMITTED = DEFAULTS | {
    "fitness_criterion": "max",
    "fitness_threshold": "inf",
    "no_fitness_termination": "false",
    "seed": "none",
    "aggregation_default": "random",
    "aggregation_options": "sum",
    "aggregation_mutate_rate": "0",
    "activation_mutate_rate": "0",
}
_SWITCHES = ("no_fitness_termination", "reset_on_extinction", "feed_forward", "enabled_default")
_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class ConfigSection:
    """Every section has every key of the file. Other attributes are the script's own."""

    lines: dict[str, ConfigLine]
    initial_connection: str

    def __init__(self, lines: dict[str, ConfigLine]) -> None:
        vars(self)["lines"] = lines

    @property
    def input_keys(self) -> list[int]:
        return [-1 - place for place in range(self.num_inputs)]

    @property
    def output_keys(self) -> list[int]:
        return list(range(self.num_outputs))

    def __getattr__(self, key: str) -> Any:
        lines = vars(self).get("lines", {})  # there are none yet while it is unpickled
        if key not in lines and key not in _OMITTED:
            raise NotCovered.of(f"config.{key}", "Nor is it a key of the config's file.")
        return _value(key, lines[key].text if key in lines else _OMITTED[key])

    def __setattr__(self, key: str, value: Any) -> None:
        if key in ("input_keys", "output_keys"):
            setattr(self, f"num_{key.partition('_')[0]}s", len(value))
        elif key in self.lines or key in _OMITTED:
            text = " ".join(value) if isinstance(value, list | tuple) else str(value)
            line = self.lines.get(key, ConfigLine(key, "", 0))
            self.lines[key] = line._replace(text=text.lower(), overridden=())
        elif key == "connection_fraction":
            self.initial_connection = f"{self.initial_connection.split()[0]} {value}"
        elif key.endswith("_type"):
            raise NotCovered.of(f"Setting config.{key}")
        else:
            vars(self)[key] = value


class Config(ConfigSection):
    """A key that the script sets applies from the next generation on, and is logged as an edit."""

    genome_type = DefaultGenome
    reproduction_type = DefaultReproduction
    species_set_type = DefaultSpeciesSet
    stagnation_type = DefaultStagnation
    path: Path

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
        usual = DefaultGenome, DefaultReproduction, DefaultSpeciesSet, DefaultStagnation
        for theirs, ours in zip(given, usual, strict=True):
            if theirs is not ours:
                name = getattr(theirs, "__name__", theirs)
                raise NotCovered.of(f"The class {name}", f"Give neatlab's neat.{ours.__name__}.")
        self._hold(read_config(Path(filename)), Path(filename))
        self.config_information = config_information

    @classmethod
    def of_lines(cls, lines: dict[str, ConfigLine], path: Path) -> "Config":
        config = cls.__new__(cls)
        config._hold(lines, path)
        return config

    def _hold(self, lines: dict[str, ConfigLine], path: Path) -> None:
        super().__init__(lines)
        vars(self)["path"] = path
        for section in ("genome", "reproduction", "species_set", "stagnation"):
            setattr(self, f"{section}_config", ConfigSection(lines))


def _value(key: str, text: str) -> Any:
    if key.endswith("_options"):
        return text.split()
    if key in _SWITCHES and text in ("0", "1"):
        return text == "1"
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return None if text == "none" else _WORDS.get(text, text)

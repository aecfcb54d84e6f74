"""Turns a neat-python config file into an experiment, and says what did not carry over exactly."""

import configparser
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from neatlab.errors import FileError, SettingsError
from neatlab.files import read_text
from neatlab.runs.experiment import Experiment
from neatlab.settings.declaration import spell
from neatlab.streams import MAX_SEED
from neatlab.tasks.task import Spec

SUFFIXES = (".cfg", ".ini", ".conf", ".config", ".txt")

# Each key that has a counterpart: our keys, and how ours differs, if it does.
_COUNTERPARTS: dict[str, tuple[tuple[str, ...], str]] = {
    "pop_size": (("population.size",), ""),
    "elitism": (("population.elites",), ""),
    "survival_threshold": (("population.breeding_share",), ""),
    "conn_add_prob": (("mutation.add_connection",), "here it always finds a free pair"),
    "conn_delete_prob": (("mutation.delete_connection",), ""),
    "node_add_prob": (("mutation.add_node",), ""),
    "node_delete_prob": (("mutation.delete_node",), "here the connection it bridged comes back"),
    "weight_init_stdev": (("mutation.new_weight",), ""),
    "weight_mutate_power": (("mutation.weight_step",), ""),
    "weight_mutate_rate": (("mutation.perturb_weight",), ""),
    "weight_replace_rate": (("mutation.replace_weight",), ""),
    "bias_init_stdev": (("mutation.new_bias",), ""),
    "bias_mutate_power": (("mutation.bias_step",), ""),
    "bias_mutate_rate": (("mutation.perturb_bias",), ""),
    "bias_replace_rate": (("mutation.replace_bias",), ""),
    "activation_mutate_rate": (("mutation.change_activation",), ""),
    "compatibility_threshold": (
        ("speciation.threshold",),
        "distances here leave out node genes, so it is only the start of an adapting threshold",
    ),
    "compatibility_disjoint_coefficient": (("speciation.disjoint", "speciation.excess"), ""),
    "compatibility_weight_coefficient": (("speciation.weights",), "here it weighs no biases"),
    "max_stagnation": (("speciation.patience",), ""),
    "species_elitism": (("speciation.survivors",), ""),
}
_ACTIVATIONS = {"sin": "sine", "clamped": "tanh", "abs": "relu", "softplus": "relu", "hat": "gauss"}
# Keys without a counterpart, and the values at which they change nothing.
_NEUTRAL = {
    r"aggregation_(default|options)": ("sum",),
    r"(weight|bias)_init_mean|aggregation_mutate_rate|enabled_rate_to_\w+|num_hidden": ("0",),
    r"response_(init_stdev|mutate_rate|replace_rate|mutate_power)": ("0",),
    r"response_init_mean": ("1",),
    r"\w+_init_type": ("gaussian", "normal"),
    r"enabled_default": ("true", "1"),
    r"single_structural_mutation|reset_on_extinction": ("false", "0"),
    r"structural_mutation_surer": ("default", "false"),
    r"fitness_criterion|species_fitness_func": ("max",),
}
_REASONS = {
    "fitness_threshold": "the task's own threshold decides when it is solved",
    "num_hidden": "networks start with no hidden nodes, and grow them",
    "reset_on_extinction": "a population never dies out here",
}
_ALWAYS = {"speciation.lowest": 0.01, "speciation.highest": 100, "speciation.rule": "search"}


class Conversion(NamedTuple):
    experiment: Experiment
    notes: list[str]


def is_config(path: Path) -> bool:
    """neat-python's examples have names such as config-feedforward, with no extension."""
    suffix = path.suffix.lower()
    return suffix in SUFFIXES or (not suffix and "config" in path.name.lower() and path.is_file())


def read_config(path: Path) -> dict[str, tuple[str, int]]:
    """Each key's text and line. A section header may follow a value on its line."""
    text = read_text(path)
    parser = configparser.ConfigParser(
        inline_comment_prefixes=("#", ";"), strict=False, interpolation=None
    )
    lines = [re.sub(r"\[\w+\]\s*$", "", line) if "=" in line else line for line in text.split("\n")]
    try:
        parser.read_file((line.partition("#")[0].strip() for line in lines), path.name)
    except configparser.Error as error:
        raise FileError(f"{path} is not a neat-python config file. {error}") from None
    places = {re.split("[=:]", line)[0].strip().lower(): n for n, line in enumerate(lines, start=1)}
    found = {
        key: (value.strip("\"'").lower(), places[key])
        for section in parser.values()
        for key, value in section.items()
    }
    if "pop_size" not in found:
        raise FileError(f"{path} is not a neat-python config file: it has no pop_size.")
    return found


def converted(path: Path, base: Experiment, spec: Spec) -> Conversion:
    """`base` gives the task and its episodes; the config gives NEAT's settings."""
    blank, config = Experiment.of(base.task_name, "neat"), read_config(path)
    own = (base.task.section.name, "episodes", "run")
    kept = {key: value for key, value in base.settings.items() if key.partition(".")[0] in own}
    converter, problems = _Converter(blank, spec), []
    for key, (text, line) in config.items():
        try:
            converter.take(key, text)
        except ValueError as error:
            problems.append(f"\n  line {line}, {key}: {error}.")
    if problems:
        raise SettingsError(f"{path} cannot be converted:{''.join(problems)}")
    converter.reconcile()
    experiment = blank.changed(kept | _ALWAYS | converter.values)
    return Conversion(replace(experiment, title=path.stem, seed=converter.seed), converter.notes)


class _Converter:
    def __init__(self, blank: Experiment, spec: Spec) -> None:
        self.values: dict[str, Any] = {}
        self.notes: list[str] = []
        self.seed: int | None = None
        self._settings, self._spec = blank.settings, spec

    def take(self, key: str, text: str) -> None:
        special: Callable[[str], str] | None = getattr(self, f"_take_{key}", None)
        if key in _COUNTERPARTS:
            note = self._take_number(text, *_COUNTERPARTS[key])
        elif special:
            note = special(text)
        elif _is_neutral(key, text):
            note = ""
        else:
            note = "no counterpart" + (f"; {_REASONS[key]}" if key in _REASONS else "")
        if note:
            self.notes.append(f"{key} = {text}: {note}.")

    def reconcile(self) -> None:
        """Lower what neat-python accepts together but neatlab does not."""
        values = dict(self._settings) | self.values
        most = {
            "population.elites": values["population.size"] - 1,
            "mutation.replace_weight": round(1 - values["mutation.perturb_weight"], 9),
            "mutation.replace_bias": round(1 - values["mutation.perturb_bias"], 9),
        }
        for key, limit in most.items():
            if values[key] > limit:
                self.values[key] = limit
                self.notes.append(f"{key}: approximated by {spell(limit)}, the most that fits.")

    def _take_number(self, text: str, keys: tuple[str, ...], difference: str) -> str:
        declaration = self._settings.declared[keys[0]]
        value = _number(text)
        assert declaration.low is not None
        assert declaration.high is not None
        nearest = min(max(value, declaration.low), declaration.high)
        if nearest != value and keys == ("population.size",):
            declaration.parse(value)
        self.values |= dict.fromkeys(keys, declaration.parse(nearest))
        if nearest != value:
            return f"approximated by {spell(nearest)}, the nearest that {keys[0]} takes"
        return f"approximated; {difference}" if difference and value else ""

    def _take_num_inputs(self, text: str) -> str:
        return self._compare(_number(text), len(self._spec.inputs))

    def _take_num_outputs(self, text: str) -> str:
        return self._compare(_number(text), len(self._spec.outputs))

    def _compare(self, theirs: float, ours: int) -> str:
        return "" if theirs == ours else f"{self._spec.title} has {ours}, and that is used"

    def _take_seed(self, text: str) -> str:
        if text == "none":
            return ""
        self.seed = int(_number(text)) % (MAX_SEED + 1)
        return "kept, though it gives another run than in neat-python"

    def _take_feed_forward(self, text: str) -> str:
        self.values["network.recurrence"] = "none" if _truth(text) else "any"
        return "" if _truth(text) else "approximated; only recurrent connections lag by a step"

    def _take_no_fitness_termination(self, text: str) -> str:
        self.values["run.keep_going"] = _truth(text)
        return ""

    def _take_initial_connection(self, text: str) -> str:
        kind, _, share = text.partition(" ")
        if not re.match("unconnected|full|partial|fs_neat", kind):
            raise ValueError(f"expected unconnected, full, partial or fs_neat, but got {text}")
        shares = {"un": 0, "fu": 1, "fs": 1 / len(self._spec.inputs)}
        wiring = _number(share) if kind.startswith("partial") else shares[kind[:2]]
        self.values["network.wiring"] = self._settings.declared["network.wiring"].parse(wiring)
        return f"approximated by a random {wiring:.0%} of them" if kind.startswith("fs") else ""

    def _take_activation_default(self, text: str) -> str:
        name = self._activation(text)
        self.values |= {"network.hidden_activation": name, "network.output_activation": name}
        return _activation_note([text], [name])

    def _take_activation_options(self, text: str) -> str:
        names = [self._activation(name) for name in text.split()]
        self.values["mutation.activations"] = tuple(dict.fromkeys(names))
        return _activation_note(text.split(), names)

    def _activation(self, theirs: str) -> str:
        choices = self._settings.declared["network.hidden_activation"].choices
        return theirs if theirs in choices else _ACTIVATIONS.get(theirs, "sigmoid")


def _activation_note(theirs: list[str], ours: list[str]) -> str:
    """neat-python steepens most functions; only relu and identity are the very same."""
    changes = [
        f"{old} is less steep here" if old == new else f"{old} becomes {new}"
        for old, new in zip(theirs, ours, strict=True)
        if old not in ("relu", "identity")
    ]
    return f"approximated; {', '.join(changes)}" if changes else ""


def _is_neutral(key: str, text: str) -> bool:
    plain = re.sub(r"\.0*$", "", text)
    return any(re.fullmatch(keys, key) and plain in values for keys, values in _NEUTRAL.items())


def _number(text: str) -> float:
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", text.strip()):
        raise ValueError(f'expected a number with a decimal point, but got "{text}"')
    return float(text)


def _truth(text: str) -> bool:
    if text not in configparser.ConfigParser.BOOLEAN_STATES:
        raise ValueError(f'expected True or False, but got "{text}"')
    return configparser.ConfigParser.BOOLEAN_STATES[text]

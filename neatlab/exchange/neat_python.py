"""This module converts a neat-python config to neatlab's NEAT, and notes what is not exact."""

import configparser
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from neatlab.algorithms.neat_python.settings import ACTIVATION_NAMES
from neatlab.core.errors import SettingsError
from neatlab.core.files import stem_as_text
from neatlab.core.streams import MAX_SEED
from neatlab.engine.experiment import Experiment
from neatlab.exchange.neat_python_config import DEFAULTS, ConfigLine, read_config
from neatlab.network.activations import LARGEST_SUM
from neatlab.settings.declaration import spell
from neatlab.tasks.task import Spec

SUFFIXES = (".cfg", ".ini", ".conf", ".config", ".txt")
MEMBERS_PER_ELITE = 5

# Each neat-python key maps to the matching neatlab settings, and to a remark on any difference.
_COUNTERPARTS: dict[str, tuple[tuple[str, ...], str]] = {
    "pop_size": (("population.size",), ""),
    "num_hidden": (("network.first_hidden",), ""),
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
        "here it is only the start of a threshold that adapts",
    ),
    "compatibility_disjoint_coefficient": (("speciation.disjoint", "speciation.excess"), ""),
    "compatibility_excess_coefficient": (("speciation.excess",), ""),
    "compatibility_weight_coefficient": (
        ("speciation.weights",),
        "here it weighs the mean difference of matching weights, not their sum over N",
    ),
    "max_stagnation": (("speciation.patience",), ""),
    "species_elitism": (("speciation.survivors",), ""),
}
_TRUTHS = configparser.ConfigParser.BOOLEAN_STATES
# neatlab's settings offer these of neat-python's activations, some under other names.
_OFFERED = {name: ACTIVATION_NAMES[name] for name in ("sigmoid", "tanh", "sin", "gauss")}
_OFFERED |= {name: name for name in ("relu", "identity", "clamped", "abs")}
_NEAREST_ACTIVATIONS = dict.fromkeys(("softplus", "elu", "lelu", "selu"), "relu") | {"hat": "gauss"}
# These keys have no matching setting, but at the listed values they change nothing.
_NEUTRAL = {
    r"aggregation_(default|options)": ("sum",),
    r"(weight|bias)_init_mean|aggregation_mutate_rate|enabled_rate_to_\w+": ("0",),
    r"(response|time_constant)_(init_stdev|mutate_rate|replace_rate|mutate_power)": ("0",),
    r"enabled_mutate_rate": ("0",),
    r"(response|time_constant)_init_mean": ("1",),
    r"\w+_init_type": ("gaussian", "normal"),
    r"enabled_default": ("true", "1"),
    r"single_structural_mutation|reset_on_extinction": ("false", "0"),
    r"structural_mutation_surer": ("default", "false"),
    r"fitness_criterion|species_fitness_func": ("max",),
}
_REASONS = {
    "fitness_threshold": "the task's own threshold decides when it is solved",
    "reset_on_extinction": "a population never dies out here",
    "min_species_size": "a species that earns no children ends",
    "species_fitness_func": "a species' progress is that of its best",
    r"(weight|bias)_(min|max)_value": "weights and biases have no bounds",
    r"response_\w+": "a node's response is always 1",
    r"aggregation_\w+": "a node always sums its inputs",
}
# neat-python divides by the larger genome's gene count, and crosses two parents for each child.
_ALWAYS = {
    "speciation.normalise": "genes",
    "speciation.lowest": 0.01,
    "speciation.highest": 100,
    "speciation.rule": "search",
    "crossover.clones": 0,
}
# neat-python requires these keys too, besides those in _COUNTERPARTS.
_REQUIRED = {"feed_forward": "network.recurrence", "activation_options": "mutation.activations"}


class Conversion(NamedTuple):
    experiment: Experiment
    notes: list[str]


def is_config(path: Path) -> bool:
    """Return whether a file looks like a config, even if named like config-feedforward."""
    suffix = path.suffix.lower()
    return suffix in SUFFIXES or (not suffix and "config" in path.name.lower() and path.is_file())


def convert_config(path: Path, base: Experiment, spec: Spec) -> Conversion:
    """Return an experiment with the task of `base` and the config file's settings, with notes."""
    return convert_lines(read_config(path), path, base, spec)


def convert_lines(
    config: dict[str, ConfigLine],
    path: Path,
    base: Experiment,
    spec: Spec,
    settings: Mapping[str, Any] = {},
) -> Conversion:
    """Convert a config already read from `path`. `settings` add values that no config can give."""
    blank = Experiment.of(base.task_name, "neat")
    own = (base.task.section.name, "episodes", "run")
    kept = {key: value for key, value in base.settings.items() if key.partition(".")[0] in own}
    converter = _Converter(blank, spec, config)
    problems = []
    for key, line in config.items():
        try:
            converter.take_given(key, line)
        except ValueError as error:
            problems.append(f"\n  line {line.number}, {line.name}: {error}.")
    if problems:
        raise SettingsError(f"{path} cannot be converted:{''.join(problems)}")
    converter.take_omitted()
    converter.reconcile()
    experiment = blank.changed(kept | _ALWAYS | dict(settings) | converter.values)
    notes = converter.notes + _lasting_differences(experiment)
    return Conversion(replace(experiment, title=stem_as_text(path), seed=converter.seed), notes)


def _lasting_differences(experiment: Experiment) -> list[str]:
    """Return notes on the differences from neat-python that hold whatever the config says."""
    values = experiment.settings
    return [
        "Distance: here it leaves out node genes, and whether connections are enabled. "
        f"The threshold adapts to keep {values['speciation.fewest']} to "
        f"{values['speciation.most']} species; speciation.adapt = false fixes it.",
        f"Size: here a genome stops growing at {values['network.max_hidden']:,} hidden nodes "
        f"and {values['network.max_connections']:,} connections, and a node's sum is cut at "
        f"±{LARGEST_SUM:,.0f}.",
    ]


class _Converter:
    def __init__(self, blank: Experiment, spec: Spec, config: dict[str, ConfigLine]) -> None:
        self.values: dict[str, Any] = {}
        self.notes: list[str] = []
        self.seed: int | None = None
        self._settings = blank.settings
        self._spec = spec
        self._config = config

    def take_given(self, key: str, line: ConfigLine) -> None:
        repeat = f"it overrides {', '.join(line.overridden)} above" if line.overridden else ""
        self._note(f"{line.name} = {line.text}", self._take(key, line.text), repeat)

    def take_omitted(self) -> None:
        """Take neat-python's defaults, and list the keys for which it has none."""
        for key, text in DEFAULTS.items():
            if key not in self._config:
                subject = f"{key} is not given"
                self._note(subject, f"neat-python's default is {text}", self._take(key, text))
        required = {key: ours[0] for key, (ours, _) in _COUNTERPARTS.items()} | _REQUIRED
        del required["compatibility_excess_coefficient"]  # only old versions have it
        taken = [
            f"{key} ({spell(self._settings[ours])})"
            for key, ours in required.items()
            if key not in self._config and key not in DEFAULTS
        ]
        if taken:
            lead = "Not given, and with no default in neat-python, so neatlab's is used"
            self.notes.append(f"{lead}: {', '.join(taken)}.")

    def reconcile(self) -> None:
        """Settle the rates that depend on each other, and lower what does not fit together."""
        values = dict(self._settings) | self.values
        if self._is_old("weight_replace_rate"):  # it was a share of the weights that mutate
            mutating = values["mutation.perturb_weight"]
            share = values["mutation.replace_weight"]
            self.values["mutation.perturb_weight"] = round(mutating * (1 - share), 9)
            self.values["mutation.replace_weight"] = round(mutating * share, 9)
            values |= self.values
        most = {
            "population.elites": values["population.size"] - 1,
            "mutation.replace_weight": round(1 - values["mutation.perturb_weight"], 9),
            "mutation.replace_bias": round(1 - values["mutation.perturb_bias"], 9),
        }
        for key, limit in most.items():
            if values[key] > limit:
                self.values[key] = limit
                self.notes.append(f"{key}: approximated by {spell(limit)}, the most that fits.")
        # Each species keeps its elites, so too many species would leave no room for children.
        smallest = MEMBERS_PER_ELITE * max(values["population.elites"], 1)
        species = min(max(values["population.size"] // smallest, 1), values["speciation.most"])
        self.values |= {"speciation.most": species, "speciation.fewest": (species + 1) // 2}

    def _is_old(self, key: str) -> bool:
        return key in self._config and self._config[key].name != key

    def _text(self, key: str, otherwise: str) -> str:
        return self._config[key].text if key in self._config else otherwise

    def _note(self, subject: str, *remarks: str) -> None:
        if any(remarks):
            self.notes.append(f"{subject}: {'; '.join(filter(None, remarks))}.")

    def _take(self, key: str, text: str) -> str:
        """Set the neatlab settings that match a config key. Return a remark on any difference."""
        if key in _COUNTERPARTS:
            return self._take_number(text, *_COUNTERPARTS[key])
        if key in ("num_inputs", "num_outputs"):
            return self._compare(text, len(getattr(self._spec, key.removeprefix("num_"))))
        if key in _SPECIAL:
            return _SPECIAL[key](self, text)
        if _is_neutral(key, text):
            return ""
        reasons = (reason for keys, reason in _REASONS.items() if re.fullmatch(keys, key))
        return "; ".join(["no counterpart", *reasons])

    def _take_number(self, text: str, keys: tuple[str, ...], difference: str) -> str:
        if "compatibility_excess_coefficient" in self._config:
            keys = keys[:1]  # the disjoint coefficient then stands for itself alone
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

    def _compare(self, text: str, ours: int) -> str:
        return "" if _number(text) == ours else f"{self._spec.title} has {ours}, and that is used"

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
        # The oldest versions had only a switch, whose 0 wired one input to each output.
        text = {"1": "full", "0": "fs_neat"}.get(text, text)
        kind, share = [*text.split(maxsplit=1), "", ""][:2]
        if not re.match("unconnected|full|partial|fs_neat", kind):
            raise ValueError(f"expected unconnected, full, partial or fs_neat, but got {text}")
        shares = {"un": 0, "fu": 1, "fs": 1 / len(self._spec.inputs)}
        wiring = _number(share) if kind.startswith("partial") else shares[kind[:2]]
        self.values["network.wiring"] = self._settings.declared["network.wiring"].parse(wiring)
        self.values["network.direct"] = "_direct" in kind or kind.startswith("fs")
        remarks = []
        if 0 < wiring < 1:
            remarks.append(f"each connection is there with the chance {wiring:.3g}")
        is_recurrent = not _TRUTHS.get(self._text("feed_forward", "true"), True)
        if is_recurrent and wiring and not kind.startswith("fs"):
            remarks.append("nodes start with no loops to themselves")
        return f"approximated; {', and '.join(remarks)}" if remarks else ""

    def _take_activation_default(self, text: str) -> str:
        is_drawn = text in ("random", "none")
        options = self._text("activation_options", "").split() if is_drawn else [text]
        first = options[0] if options else "sigmoid"
        name = _activation(first)
        self.values |= {"network.hidden_activation": name, "network.output_activation": name}
        if is_drawn and len(set(options)) != 1:
            return f"approximated; every new node starts with {name}"
        return _activation_note([first], [name])

    def _take_activation_options(self, text: str) -> str:
        names = [_activation(name) for name in text.split()]
        self.values["mutation.activations"] = tuple(dict.fromkeys(names))
        return _activation_note(text.split(), names)


_SPECIAL: dict[str, Callable[[_Converter, str], str]] = {
    "seed": _Converter._take_seed,
    "feed_forward": _Converter._take_feed_forward,
    "no_fitness_termination": _Converter._take_no_fitness_termination,
    "initial_connection": _Converter._take_initial_connection,
    "activation_default": _Converter._take_activation_default,
    "activation_options": _Converter._take_activation_options,
}


def _activation(theirs: str) -> str:
    return _OFFERED.get(theirs) or _NEAREST_ACTIVATIONS.get(theirs, "sigmoid")


def _activation_note(theirs: list[str], ours: list[str]) -> str:
    pairs = zip(theirs, ours, strict=True)
    changes = [f"{old} becomes {new}" for old, new in pairs if old not in _OFFERED]
    return f"approximated; {', '.join(changes)}" if changes else ""


def _is_neutral(key: str, text: str) -> bool:
    plain = re.sub(r"\.0*$", "", text)
    return any(re.fullmatch(keys, key) and plain in values for keys, values in _NEUTRAL.items())


def _number(text: str) -> float:
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", text.strip()):
        raise ValueError(f'expected a number with a decimal point, but got "{text}"')
    return float(text)


def _truth(text: str) -> bool:
    if text not in _TRUTHS:
        raise ValueError(f'expected True or False, but got "{text}"')
    return _TRUTHS[text]

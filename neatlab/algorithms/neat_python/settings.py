"""The keys of a neat-python config are declared here as settings, under the same names."""

from typing import Any, Literal

from neatlab.algorithms.population import MAX_POPULATION
from neatlab.settings.declaration import Section, setting

LARGEST = 1e100  # stands for a config's "inf", since settings are finite
NetworkKind = Literal["feed_forward", "recurrent"]

# Each of neat-python's activations, with the name of the very same function here.
ACTIVATION_NAMES = {
    "sigmoid": "steep_sigmoid",
    "tanh": "steep_tanh",
    "sin": "steep_sine",
    "gauss": "steep_gauss",
    "clamped": "clamped",
    "identity": "uncut_identity",
    "relu": "uncut_relu",
    "abs": "uncut_abs",
} | {name: name for name in "elu lelu selu softplus inv log exp hat square cube".split()}  # noqa: SIM905


def _one_of(*choices: str) -> Any:
    return Literal[choices]


def _keys_of_number(name: str, mean: float, stdev: float, rate: float) -> dict[str, Any]:
    """Return the eight keys that say how a weight, a bias or a response begins and mutates."""
    return {
        f"{name}_init_mean": (float, mean, -LARGEST, LARGEST),
        f"{name}_init_stdev": (float, stdev, 0, LARGEST),
        f"{name}_init_type": (_one_of("gaussian", "normal", "uniform"), "gaussian"),
        f"{name}_min_value": (float, -30.0, -LARGEST, LARGEST),
        f"{name}_max_value": (float, 30.0, -LARGEST, LARGEST),
        f"{name}_mutate_rate": (float, rate, 0, LARGEST),
        f"{name}_mutate_power": (float, 0.5 * stdev, 0, LARGEST),
        f"{name}_replace_rate": (float, 0.1 * stdev, 0, LARGEST),
    }


_WIRINGS = (
    *("unconnected", "fs_neat", "fs_neat_nohidden", "fs_neat_hidden"),
    *("full", "full_nodirect", "full_direct", "partial", "partial_nodirect", "partial_direct"),
)
_OPTIONS: Any = tuple[_one_of(*ACTIVATION_NAMES), ...]  # type: ignore[misc]

# For each section of a config, its keys with their type, default and bounds. A default is
# neat-python's where that has one, and otherwise a usual value.
KEYS: dict[str, dict[str, tuple[Any, ...]]] = {
    "DefaultGenome": {
        "num_hidden": (int, 0, 0, 1000),
        "feed_forward": (bool, True),
        "initial_connection": (_one_of(*_WIRINGS), "unconnected"),
        "connection_fraction": (float, 1.0, 0, 1),
        "compatibility_disjoint_coefficient": (float, 1.0, 0, LARGEST),
        "compatibility_weight_coefficient": (float, 0.5, 0, LARGEST),
        "conn_add_prob": (float, 0.5, 0, LARGEST),
        "conn_delete_prob": (float, 0.5, 0, LARGEST),
        "node_add_prob": (float, 0.2, 0, LARGEST),
        "node_delete_prob": (float, 0.2, 0, LARGEST),
        # neat-python 2.0's default is the text "false", which it never parses, so it is true.
        "single_structural_mutation": (bool, True),
        "structural_mutation_surer": (_one_of("default", "true", "false"), "default"),
        "enabled_default": (_one_of("true", "false", "random"), "true"),
        "enabled_mutate_rate": (float, 0.01, 0, LARGEST),
        "enabled_rate_to_true_add": (float, 0.0, -LARGEST, LARGEST),
        "enabled_rate_to_false_add": (float, 0.0, -LARGEST, LARGEST),
        "activation_default": (_one_of("random", *ACTIVATION_NAMES), "random"),
        "activation_options": (_OPTIONS, ("sigmoid",)),
        "activation_mutate_rate": (float, 0.0, 0, LARGEST),
        **_keys_of_number("weight", 0.0, 1.0, 0.8),
        **_keys_of_number("bias", 0.0, 1.0, 0.7),
        **_keys_of_number("response", 1.0, 0.0, 0.0),
    },
    "DefaultSpeciesSet": {"compatibility_threshold": (float, 3.0, 0, LARGEST)},
    "DefaultStagnation": {
        "species_fitness_func": (_one_of("max", "min", "mean", "median", "median2"), "mean"),
        "max_stagnation": (int, 15, 0, 10**18),
        "species_elitism": (int, 0, 0, 10**18),
    },
    "DefaultReproduction": {
        "elitism": (int, 0, 0, MAX_POPULATION),
        "survival_threshold": (float, 0.2, 0, LARGEST),
        "min_species_size": (int, 1, 0, MAX_POPULATION),
    },
}


def _config_section() -> type[Section]:
    keys = {key: facts for section in KEYS.values() for key, facts in section.items()}
    fields = {
        key: setting(default, key, f"The config's {key}.", *bounds, hidden=True)
        for key, (_, default, *bounds) in keys.items()
    }
    fields["__annotations__"] = {key: kind for key, (kind, *_) in keys.items()}
    return type("ConfigSettings", (Section,), fields, name="config", title="Config")


ConfigSettings = _config_section()


# fmt: off
class ScriptPopulationSettings(Section, name="population", title="Population"):
    size: int = setting(150, "Size", "The config's pop_size.", 2, MAX_POPULATION, common=True)
    network: NetworkKind = setting(
        "feed_forward", "Network", "The kind of network that the script makes of a genome.",
        hidden=True)
# fmt: on

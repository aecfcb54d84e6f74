"""This module reads a neat-python config of any version, under the key names of version 2.0."""

import configparser
import re
from pathlib import Path
from typing import NamedTuple

from neatlab.core.errors import FileError
from neatlab.core.files import read_text

# neat-python 2.0 has these defaults, and some that change nothing here. Other keys are required.
DEFAULTS = {
    "initial_connection": "unconnected",
    "activation_default": "random",
    "elitism": "0",
    "survival_threshold": "0.2",
    "min_species_size": "1",
    "species_fitness_func": "mean",
    "max_stagnation": "15",
    "species_elitism": "0",
}
# These names were used before version 0.9. Early versions spelt them with fewer underscores.
_OLD_NAMES = {
    "input_nodes": "num_inputs",
    "output_nodes": "num_outputs",
    "hidden_nodes": "num_hidden",
    "feedforward": "feed_forward",
    "fully_connected": "initial_connection",
    "activation_functions": "activation_options",
    "nn_activation": "activation_default",
    "aggregation_functions": "aggregation_options",
    "max_weight": "weight_max_value",
    "min_weight": "weight_min_value",
    "weight_stdev": "weight_init_stdev",
    "max_fitness_threshold": "fitness_threshold",
    "prob_add_conn": "conn_add_prob",
    "prob_add_node": "node_add_prob",
    "prob_delete_conn": "conn_delete_prob",
    "prob_delete_node": "node_delete_prob",
    "prob_mutate_bias": "bias_mutate_rate",
    "bias_mutation_power": "bias_mutate_power",
    "prob_mutate_response": "response_mutate_rate",
    "response_mutation_power": "response_mutate_power",
    "prob_mutate_weight": "weight_mutate_rate",
    "prob_replace_weight": "weight_replace_rate",
    "weight_mutation_power": "weight_mutate_power",
    "prob_mutate_activation": "activation_mutate_rate",
    "prob_mutate_aggregation": "aggregation_mutate_rate",
    "prob_toggle_link": "enabled_mutate_rate",
    "excess_coefficient": "compatibility_excess_coefficient",
    "disjoint_coefficient": "compatibility_disjoint_coefficient",
    "weight_coefficient": "compatibility_weight_coefficient",
}
_NEW_NAMES = {old.replace("_", ""): new for old, new in _OLD_NAMES.items()}


class ConfigLine(NamedTuple):
    """This is one key of a config, as the file spells it. `overridden` has its earlier values."""

    name: str
    text: str
    number: int
    overridden: tuple[str, ...] = ()


def read_config(path: Path) -> dict[str, ConfigLine]:
    """Return a config's lines by key, ignoring section headers. The last of a repeated key wins."""
    config: dict[str, ConfigLine] = {}
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        bare = re.sub(r"#.*|(^|\s);.*", "", line)
        bare = re.sub(r"\[[\w ]+\]\s*$", "", bare).strip()  # a header may follow a value
        if not bare:
            continue
        option = configparser.ConfigParser.OPTCRE.match(bare.lower())
        if option is None or not option["option"]:
            raise FileError(
                f"{path} is not a neat-python config file. "
                f'Line {number} is neither "key = value" nor "[section]".'
            )
        name, text = option["option"], option["value"].strip("\"'")
        key = _NEW_NAMES.get(name.replace("_", ""), name)
        earlier = (*config[key].overridden, config[key].text) if key in config else ()
        config[key] = ConfigLine(name, text, number, tuple(old for old in earlier if old != text))
    if "pop_size" not in config:
        raise FileError(f"{path} is not a neat-python config file: it has no pop_size.")
    return config

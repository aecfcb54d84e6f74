"""NEAT uses these settings on a task that has no preset."""

from typing import Any

GENERAL: dict[str, Any] = {
    "population.breeding": "adaptive",
    "population.size": 19,
    "mutation.add_node": 0.08,
    "mutation.add_connection": 0.1,
    "speciation.rule": "search",
    "speciation.threshold": 0.3,
    "speciation.lowest": 0.001,
    "speciation.highest": 100.0,
    "speciation.fewest": 2,
    "speciation.most": 3,
    "speciation.patience": 40,
    "speciation.normalise": "none",
    "speciation.excess": 0.1,
    "speciation.disjoint": 0.1,
    "speciation.weights": 1.0,
    "network.hidden_activation": "tanh",
    "network.output_activation": "identity",
    "network.max_hidden": 30,
}
# A task with objectives of its own gets these on top. The elites are NSGA-II's surviving parents.
FOR_OBJECTIVES: dict[str, Any] = {
    "population.breeding": "classic",
    "population.size": 60,
    "population.elites": 20,
    "population.breeding_share": 0.5,
    "population.selection": "tournament",
    "population.tournament_size": 3,
    "speciation.enabled": False,
    "crossover.clones": 0.4,
    "mutation.add_node": 0.05,
    "mutation.perturb_weight": 0.3,
    "mutation.weight_step": 0.4,
    "mutation.replace_weight": 0.02,
    "mutation.perturb_bias": 0.3,
    "mutation.bias_step": 0.3,
    "mutation.replace_bias": 0.02,
}

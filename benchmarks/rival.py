"""These functions do the benchmarks' work in neat-python 2.0, for comparison."""

import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import neat

from neatlab.network.activations import ACTIVATIONS
from neatlab.network.compilation import unscaled
from neatlab.network.network import Network

GENE = {"init_mean": 0, "init_stdev": 1, "max_value": 30, "min_value": -30, "mutate_power": 0.5}
STEPS = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]


def population(size: int, inputs: int, outputs: int) -> neat.Population:
    """Return a population with the published XOR experiment's rates, which neatlab defaults to."""
    genome = {
        "num_inputs": inputs,
        "num_outputs": outputs,
        "num_hidden": 0,
        "feed_forward": True,
        "initial_connection": "full_direct",
        "compatibility_disjoint_coefficient": 1,
        "compatibility_weight_coefficient": 0.5,
        "conn_add_prob": 0.05,
        "node_add_prob": 0.03,
        "conn_delete_prob": 0,
        "node_delete_prob": 0,
        "enabled_default": True,
        "enabled_mutate_rate": 0,
    }
    for name, only in (("activation", "sigmoid"), ("aggregation", "sum")):
        genome |= {f"{name}_default": only, f"{name}_options": only, f"{name}_mutate_rate": 0}
    for name, rates in (("weight", (0.8, 0.1)), ("bias", (0.7, 0.1)), ("response", (0, 0))):
        genome |= {f"{name}_{key}": value for key, value in GENE.items()}
        genome |= {f"{name}_mutate_rate": rates[0], f"{name}_replace_rate": rates[1]}
    genome |= {"response_init_mean": 1, "response_init_stdev": 0}
    sections = {
        "NEAT": {
            "pop_size": size,
            "fitness_criterion": "max",
            "fitness_threshold": 0,
            "no_fitness_termination": True,
            "reset_on_extinction": False,
            "seed": 1,
        },
        "DefaultGenome": genome,
        "DefaultSpeciesSet": {"compatibility_threshold": 3.0},
        "DefaultStagnation": {"max_stagnation": 20, "species_elitism": 2},
        "DefaultReproduction": {"elitism": 2, "survival_threshold": 0.2},
    }
    lines = [
        line
        for name, values in sections.items()
        for line in (f"[{name}]", *(f"{key} = {value}" for key, value in values.items()))
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config").write_text("\n".join(lines))
        kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet
        return neat.Population(neat.Config(*kinds, neat.DefaultStagnation, f"{folder}/config"))


def network_like(network: Network) -> neat.nn.FeedForwardNetwork:
    """Convert a neatlab network, without memory or a bias input, to a neat-python network."""
    network = network.rescaled(unscaled(network.inputs))
    nodes = {key: (bias, ACTIVATIONS[kind]) for key, _, bias, kind in network.nodes.tolist()}
    links = network.connections[network.connections["enabled"]]
    functions = neat.activations.ActivationFunctionSet()
    evaluations = []
    for key in network.order():
        bias, activation = nodes[key]
        slope = {"tanh": 1 / 2.5, "sigmoid": 4.9 / 5}.get(activation, 1)  # ours over theirs
        feeding = links[links["target"] == key][["source", "weight"]].tolist()
        evaluations.append((key, functions.get(activation), sum, slope * bias, slope, feeding))
    outputs = list(range(network.inputs, network.inputs + network.outputs))
    return neat.nn.FeedForwardNetwork(list(range(network.inputs)), outputs, evaluations)


def _seconds(evolving: neat.Population, fitness: Callable[[Any], float], generations: int) -> float:
    def score(genomes: list[tuple[int, Any]], config: neat.Config) -> None:
        for _, genome in genomes:
            genome.fitness = fitness(genome)

    began = time.perf_counter()
    evolving.run(score, generations)
    return time.perf_counter() - began


def xor_genomes_per_second(generations: int) -> float:
    evolving = population(150, 2, 1)

    def fitness(genome: Any) -> float:
        network = neat.nn.FeedForwardNetwork.create(genome, evolving.config)
        cases = ((0, 0), (0, 1), (1, 0), (1, 1))
        return 4 - sum((network.activate((a, b))[0] - (a ^ b)) ** 2 for a, b in cases)

    return 150 * generations / _seconds(evolving, fitness, generations)


def breeding_seconds(generations: int) -> float:
    return _seconds(population(1000, 14, 7), lambda _: random.random(), generations) / generations


def play_snake(network: Any) -> int:
    """Play one game of Snake by its default rules in plain Python. Return the number of moves."""
    heading, row, column = random.randrange(8), random.randrange(4, 28), random.randrange(4, 28)
    body = [(row - STEPS[heading][0] * n, column - STEPS[heading][1] * n) for n in (3, 2, 1, 0)]
    taken, fruit, energy, moves = set(body), None, 100, 0
    while energy:
        row, column = body[-1]
        while fruit is None:
            cell = random.randrange(1, 31), random.randrange(1, 31)
            is_far = max(abs(cell[0] - row), abs(cell[1] - column)) >= 2
            fruit = cell if is_far and cell not in taken else None
        inputs = []
        for ray in range(heading - 3, heading + 4):
            (down, across), gap = STEPS[ray % 8], 0
            y, x = row + down, column + across
            while 0 < y < 31 and 0 < x < 31 and (y, x) not in taken and (y, x) != fruit:
                y, x, gap = y + down, x + across, gap + 1
            inputs += [1 / (1 + gap * gap), 0] if (y, x) == fruit else [0, 1 / (1 + gap * gap)]
        outputs = network.activate(inputs)
        heading = (heading + outputs.index(max(outputs)) - 3) % 8
        head = row + STEPS[heading][0], column + STEPS[heading][1]
        moves, energy = moves + 1, energy - 1
        if head in taken or not (0 < head[0] < 31 and 0 < head[1] < 31):
            break
        body.append(head)
        taken.add(head)
        if head == fruit:
            fruit, energy = None, 100 * (len(body) - 4)
        else:
            taken.remove(body.pop(0))
    return moves

"""These are the parts of a neat-python script, for neatlab's module and for neat-python's own."""

import re
import sys

from building import ROOT

from neatlab import neat

EXAMPLES = ROOT / "examples" / "neat_python"
CASES = {(0.0, 0.0): 0.0, (0.0, 1.0): 1.0, (1.0, 0.0): 1.0, (1.0, 1.0): 0.0}
# neat-python's other activations can overflow in a loop, or magnify a rounding error endlessly.
TAME_ACTIVATIONS = "sigmoid tanh sin gauss relu identity clamped abs elu lelu selu softplus hat"
RESTLESS_CONFIG = {
    "num_hidden": 3,
    "activation_options": TAME_ACTIVATIONS,
    "activation_mutate_rate": 0.5,
    "node_delete_prob": 0.05,
    "conn_delete_prob": 0.2,
}


def config_of(folder, module=neat, **changes):
    """Return the XOR example's config, with 30 genomes and a threshold that nothing reaches."""
    text = (EXAMPLES / "xor.cfg").read_text()
    for key, value in ({"pop_size": 30, "fitness_threshold": 99} | changes).items():
        text, count = re.subn(f"(?m)^{key} = .*", f"{key} = {value}", text)
        if not count:
            text = text.replace("[DefaultGenome]", f"[DefaultGenome]\n{key} = {value}")
    (folder / "xor.cfg").write_text(text)
    kinds = module.DefaultGenome, module.DefaultReproduction, module.DefaultSpeciesSet
    return module.Config(*kinds, module.DefaultStagnation, str(folder / "xor.cfg"))


def xor_fitness(genome, config, module=neat):
    net = module.nn.FeedForwardNetwork.create(genome, config)
    return 4 - sum((net.activate(inputs)[0] - wanted) ** 2 for inputs, wanted in CASES.items())


def recall_fitness(genome, config, module=neat):
    """Score a network that hears two bits and must repeat them. The best score is 8."""
    net, right = module.nn.RecurrentNetwork.create(genome, config), 0
    for bits in CASES:
        net.reset()
        for bit in bits:
            net.activate([bit, 0])
        right += sum(round(net.activate([0, 1])[0]) == bit for bit in bits)
    return right


def scoring(fitness, module=neat):
    """Turn a genome's fitness function into one that scores a whole generation."""

    def score(genomes, config):
        for _, genome in genomes:
            genome.fitness = fitness(genome, config, module)

    return score


def quitting(genome, config):
    """Exit the worker. This lives here since a spawned worker cannot import a test's file."""
    sys.exit()


def score_xor(genomes, config):
    for _, genome in genomes:
        genome.fitness = xor_fitness(genome, config)


def script_run(folder, generations=6, **changes):
    """Run the XOR script, and return its population."""
    population = neat.Population(config_of(folder, **changes), seed=1)
    population.run(score_xor, generations)
    return population

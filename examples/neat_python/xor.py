"""A neat-python script. Only its import differs: it was `import neat`."""

import pickle
from pathlib import Path

from neatlab import neat

CASES = {(0.0, 0.0): 0.0, (0.0, 1.0): 1.0, (1.0, 0.0): 1.0, (1.0, 1.0): 0.0}


def eval_genomes(genomes, config):
    for _, genome in genomes:
        net = neat.nn.FeedForwardNetwork.create(genome, config)
        genome.fitness = 4.0
        for inputs, wanted in CASES.items():
            genome.fitness -= (net.activate(inputs)[0] - wanted) ** 2


config = neat.Config(
    neat.DefaultGenome,
    neat.DefaultReproduction,
    neat.DefaultSpeciesSet,
    neat.DefaultStagnation,
    "xor.cfg",
)
population = neat.Population(config, seed=1)
population.add_reporter(neat.StdOutReporter(True))
population.add_reporter(neat.StatisticsReporter())
population.add_reporter(neat.Checkpointer(5))
winner = population.run(eval_genomes, 100)
Path("winner.pickle").write_bytes(pickle.dumps(winner))

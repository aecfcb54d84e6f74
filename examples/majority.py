"""Evolve a network for a fitness function: python examples/majority.py"""

from itertools import product

import neatlab


@neatlab.task(inputs=3, outputs=1, threshold=7.5)
def majority(network):
    cases = product((0, 1), repeat=3)
    return 8 - sum((network(case)[0] - (sum(case) >= 2)) ** 2 for case in cases)


if __name__ == "__main__":
    run = neatlab.evolve(majority, {"run.generations": 50}, seed=1)
    for generation in run:
        print(generation.generation, generation.statistics["best_fitness"])
    print("Majority of 1, 0, 1:", round(run.champion([1, 0, 1])[0]))

"""Let a small network wire a large one that mirrors a row of lamps: python examples/hyperneat.py"""

import numpy as np

import neatlab


def miss(network, lamps):
    """Light each lamp in turn. Return how far the most active output is from its mirror image."""
    row = np.linspace(-1, 1, lamps)
    large = neatlab.Substrate(network, [row, row])
    found = large(np.eye(lamps)).argmax(axis=1)
    return np.abs(row[found] + row).mean()


@neatlab.task(inputs=3, outputs=1, threshold=-0.01)
def mirror(network):
    return -miss(network, 20)


if __name__ == "__main__":
    settings = {"network.hidden_activation": "gauss", "network.first_hidden": 2}
    run = neatlab.evolve(mirror, settings, algorithm="neat", seed=1)
    for _ in run:
        pass
    print("With 20 lamps:", miss(run.champion, 20), "With 500:", miss(run.champion, 500))

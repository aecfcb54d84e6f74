"""These helpers give tests games, and networks to play them."""

import runpy
from functools import cache

import numpy as np
from building import ROOT, network_of

from neatlab.engine.agent import Agent, Origin
from neatlab.engine.experiment import Experiment
from neatlab.network.compilation import compile_networks
from neatlab.network.graphs import Graphs
from neatlab.storage.champion_file import load_champion, save_champion
from neatlab.tasks.games.kit.batch import play_batch
from neatlab.tasks.task import episodes_of, new_heartbeat


@cache
def example_game(name="Bounce"):
    return runpy.run_path(str(ROOT / "examples" / f"{name.lower()}.py"))[name]


def champion(name):
    return load_champion(ROOT / "resources" / "champions" / f"{name}.json")


def volley_file(folder, name, changes=()):
    """Save a hand-made player of Volley: a "chaser" of the ball, or one that only stands about."""
    task = Experiment.of("volley").changed(dict(changes)).task
    own_x, ball_x, forward, back, jump = 0, 4, 12, 13, 14
    nodes = [(forward, -0.6, "tanh"), (back, 0.4, "tanh"), (jump, -1, "tanh")]
    links = [(own_x, forward, 10), (ball_x, forward, -10), (own_x, back, -10), (ball_x, back, 10)]
    network = network_of(12, 3, nodes, links if name.startswith("chaser") else [])
    origin = Origin(run=name, algorithm="es", seed=0, generation=0, genome=0, born=0, parents=[])
    save_champion(Agent(task, task.describe(), network, origin), folder / f"{name}.json")
    return folder / f"{name}.json"


def random_players(game, count, seed=0):
    """Return random networks for a game. Every third has a recurrent node, to vary the topology."""
    rng, inputs, outputs = np.random.default_rng(seed), len(game.inputs), len(game.outputs)
    networks = []
    for index in range(count):
        keys = [*range(inputs, inputs + outputs), *([99] if index % 3 == 2 else [])]
        links = [(source, key, rng.normal()) for key in keys for source in range(inputs)]
        links += [(99, key, rng.normal(), True, True) for key in keys if 99 in keys]
        nodes = [(key, rng.normal(0, 0.2), "tanh") for key in keys]
        networks.append(network_of(inputs, outputs, nodes, links))
    return networks


def plans_of(networks):
    graphs = Graphs.of([(network.nodes, network.connections) for network in networks])
    return compile_networks(graphs, networks[0].scaling)


def outcomes_of(game, networks, seeds, limit):
    episodes = episodes_of(np.arange(len(networks)), np.array(seeds), limit)
    return play_batch(game, plans_of(networks), episodes, new_heartbeat())


def action_of(game, controller, inputs):
    controller.step(np.array(inputs, float))
    return 2 * controller.levels - 1 if game.is_continuous else int(controller.outputs.argmax())


def count_of(colour, pixels):
    """Return how many pixels have about this colour."""
    return int((abs(pixels - np.array(list(bytes.fromhex(colour[1:])))).max(axis=-1) < 12).sum())

import copy
import json
import pickle
import random
from contextlib import suppress

import neat as neat_python
import numpy as np
import pytest
from neat.export import export_network_json
from scripting import RESTLESS_CONFIG, config_of

import neatlab
from neatlab.core.errors import FileError, SettingsError

ROWS = np.random.default_rng(0).normal(size=(12, 2)) * np.geomspace(0.1, 30, 12)[:, None]


def their_networks(folder, is_recurrent):
    changes = {"feed_forward": not is_recurrent, "response_init_stdev": 0.5, "num_outputs": 2}
    changes |= {"initial_connection": "partial_direct 0.4"} | RESTLESS_CONFIG
    config = config_of(folder, neat_python, **changes)
    kind = neat_python.nn.RecurrentNetwork if is_recurrent else neat_python.nn.FeedForwardNetwork
    for genome in neat_python.Population(config, seed=1).population.values():
        for _ in range(8):
            genome.mutate(config.genome_config)
        yield kind.create(genome, config)


@pytest.fixture
def exported(tmp_path):
    return json.loads(export_network_json(next(their_networks(tmp_path, False))))


def opened(folder, document, task=None):
    (folder / "winner.json").write_text(json.dumps(document))
    return neatlab.load(folder / "winner.json", task)


@pytest.mark.parametrize("is_recurrent", [False, True])
def test_an_exported_network_gives_the_same_outputs_step_after_step(tmp_path, is_recurrent):
    for theirs in their_networks(tmp_path, is_recurrent):
        ours = opened(tmp_path, json.loads(export_network_json(theirs)))
        for row in ROWS.tolist():
            assert ours.activate(row) == pytest.approx(theirs.activate(row), abs=1e-9)


def test_an_exported_network_becomes_a_champion_only_of_a_task_that_it_fits(tmp_path, exported):
    with pytest.raises(SettingsError, match="2 inputs and 2 outputs, but XOR has 2 and 1"):
        opened(tmp_path, exported, "xor")
    exported["topology"]["input_keys"] += [-3, -4]
    champion = opened(tmp_path, exported, "cartpole")
    assert champion.act([1, 2, 0, 0]) == champion([1, 2, 0, 0]).argmax()
    champion.save(tmp_path / "ours.json")
    assert neatlab.load(tmp_path / "ours.json").agent.spec.title == "CartPole-v1"


def link(source, target):
    return {"from": source, "to": target, "weight": 1, "enabled": True}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda d: d.update(network_type="ctrnn"), "its type is 'ctrnn'"),
        (lambda d: d.update(format_version="2.0"), "its format is '2.0'"),
        (lambda d: d["nodes"][0]["activation"].update(name="sinc"), "activation 'sinc'"),
        (lambda d: d["nodes"][0]["activation"].update(custom=True), "only the built-in"),
        (lambda d: d["nodes"][0]["aggregation"].update(name="max"), "aggregation 'max'"),
        (lambda d: d["nodes"][0].update(bias=float("nan")), "nodes.0.bias"),
        (lambda d: d["nodes"].append(d["nodes"][0]), "same id"),
        (lambda d: d["connections"].append(link(999, 0)), "from 999 to 0"),
        (lambda d: d["connections"].append(link(0, -1)), "enters an input"),
        (lambda d: d["connections"].append(link(0, 0)), "cycle"),
        (lambda d: d["connections"].extend([link(0, 1)] * 20_000), "at most 20000"),
        (lambda d: d["topology"].update(input_keys=[*range(-1001, 0)]), "at most 1000"),
    ],
)
def test_a_network_that_would_differ_is_refused_with_the_reason(tmp_path, exported, spoil, message):
    spoil(exported)
    with pytest.raises(FileError, match=message):
        opened(tmp_path, exported)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_any_value_anywhere_gives_a_network_or_a_refusal(tmp_path, exported):
    rng, worked = random.Random(0), 0
    values = [None, True, -1, 0, 1, 10**30, 1e308, float("inf"), "", "recurrent", [], {}, [[]]]
    for _ in range(400):
        document = copy.deepcopy(exported)
        container, key = rng.choice(list(places(document)))
        container[key] = rng.choice(values)
        with suppress(FileError):
            champion = opened(tmp_path, document)
            worked += len(champion.activate([0.5] * champion.controller.inputs)) > 0
    assert 20 < worked < 380


def test_a_pickle_is_refused_with_the_way_to_export_it(tmp_path):
    for name in ("winner.pkl", "winner", "winner.json"):
        (tmp_path / name).write_bytes(pickle.dumps({}))
        with pytest.raises(FileError, match=r'export_network_json\(network, "winner.json"\)'):
            neatlab.load(tmp_path / name)

"""These tests hold for every algorithm, under every variant of its settings."""

import numpy as np
import pytest
from building import RESTLESS, Breeder, weight_sum

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.registry import ALGORITHMS
from neatlab.algorithms.species.neat import Neat
from neatlab.engine.experiment import Experiment
from neatlab.storage.checkpoints import pack_state, unpack_state
from neatlab.storage.layouts import fingerprint

FIXED = {"speciation.adapt": False}
ADAPTIVE = Neat.general | {"population.size": 30, "mutation.add_node": 0.4}
VARIANTS = {
    **{name: (name, {}) for name in ALGORITHMS},
    "ga elite": ("ga", {"population.elites": 1}),
    "adaptive": ("neat", ADAPTIVE | {"network.recurrence": "any", "speciation.patience": 2}),
    "adaptive apart": ("neat", ADAPTIVE | FIXED | {"speciation.threshold": 0.001, "population.size": 9}),
    "adaptive bare": ("neat", ADAPTIVE | {"network.wiring": 0, "network.bias": "input", "crossover.enabled": False}),
    "adaptive restarting": ("neat", ADAPTIVE | {"speciation.restart_after": 1}),
    "adaptive two": ("neat", ADAPTIVE | {"population.size": 2}),
    "adaptive adam": ("neat", ADAPTIVE | {"strategy.rule": "adam"}),
    "es adam": ("es", {"strategy.rule": "adam"}),
    "es two": ("es", {"population.size": 2}),
    "es wide": ("es", {"network.hidden": 12, "network.recurrence": "any"}),
    "published": ("neat", {"population.size": 31}),
    "restless": ("neat", RESTLESS | {"population.size": 30, "network.recurrence": "any"}),
    "remembering": ("neat", RESTLESS | {"population.size": 30, "mutation.innovations": "run"}),
    "unconnected": ("neat", RESTLESS | {"population.size": 30, "network.wiring": 0}),
    "bias input": ("neat", RESTLESS | {"population.size": 30, "network.bias": "input"}),
    "two": ("neat", {"population.size": 2, "population.elites": 1}),
    "three": ("neat", {"population.size": 3, "population.selection": "proportional"}),
    "all apart": ("neat", FIXED | {"population.size": 30, "speciation.threshold": 0.001}),
    "many elites": ("neat", FIXED | {"population.size": 21, "population.elites": 20, "speciation.threshold": 0.4}),
    "impatient": ("neat", FIXED | {"population.size": 30, "speciation.patience": 1, "speciation.threshold": 0.4}),
    "averaging": ("neat", {"population.size": 40, "crossover.parents": 5, "crossover.blend": "average", "speciation.rule": "search"}),
    "ga odd": ("ga", {"population.size": 7, "population.elites": 2, "population.selection": "rank"}),
    "ga two": ("ga", {"population.size": 2, "population.elites": 1, "population.selection": "tournament"}),
    "ga float": ("ga", {"network.encoding": "float", "mutation.step": 0.2, "network.biases": True, "population.elites": 1}),
    "ga gray": ("ga", {"network.encoding": "gray", "network.layers": [], "crossover.cuts": 200, "population.elites": 1}),
}  # fmt: skip
variants = pytest.mark.parametrize(("name", "changes"), VARIANTS.values(), ids=VARIANTS)


@variants
def test_every_generation_is_a_sound_population(name, changes):
    breeder, best, seen = Breeder(name, changes), -np.inf, {}
    experiment = breeder.experiment
    has_elites = experiment.settings.get("population.elites")
    has_elites = has_elites and "population.elites" not in experiment.unused
    for generation in range(15):
        population = breeder.population
        assert len(set(population.members["id"])) == breeder.experiment.settings["population.size"]
        for member, network in zip(population.members, breeder.networks(), strict=True):
            network.check()
            assert (np.diff(network.connections["innovation"]) > 0).all()
            genes = network.nodes.tobytes(), network.connections.tobytes()
            assert (member["id"] in seen) == (member["born"] < generation)
            assert seen.setdefault(member["id"], genes) == genes
        assert weight_sum(population).max() >= best or not has_elites
        best = weight_sum(population).max()
        breeder.step()


@variants
@pytest.mark.parametrize("level", [0.0, -5.0, 1e90])
def test_equal_fitness_is_no_error(name, changes, level):
    breeder = Breeder(name, changes)
    for _ in range(3):
        breeder.step(lambda population: np.full(len(population.members), level))
    assert len(breeder.population.members) == breeder.experiment.settings["population.size"]


@variants
def test_a_stored_state_goes_on_as_the_original_does(name, changes):
    ours, theirs = Breeder(name, changes), Breeder(name, changes)
    for _ in range(6):
        ours.step(), theirs.step()
        theirs.state = unpack_state(pack_state(theirs.state), theirs.algorithm.state_type)
    assert fingerprint(ours.population) == fingerprint(theirs.population)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_size_can_change_between_generations(name):
    breeder = Breeder(name, Experiment.general("xor", name).settings)
    for size in (77, 3, 31):
        breeder.step(changes={"population.size": size})
        assert len(breeder.population.members) == size


@pytest.mark.parametrize(
    ("name", "changes"),
    [VARIANTS[name] for name in ("restless", "ga gray", "adaptive", "es wide", "random")],
)
def test_a_founded_population_begins_with_its_founders_unchanged(name, changes):
    earlier = Breeder(name, changes)
    for _ in range(8):
        earlier.step()
    founders = earlier.networks()[-2:]
    breeder = Breeder(name, changes, founders=founders)
    networks = breeder.networks()
    assert len(networks) == breeder.experiment.settings["population.size"]
    breeder.step()
    for founder, member in zip(founders, networks, strict=False):
        member.check()
        controllers = founder.controller(), member.controller()
        for observation in np.random.default_rng(0).normal(size=(3, 3)):
            controllers[0].step(observation), controllers[1].step(observation)
            np.testing.assert_allclose(controllers[0].outputs, controllers[1].outputs)


@variants
def test_every_parent_is_a_genome_that_the_run_can_find(name, changes):
    breeder = Breeder(name, changes)
    featured = {-1}
    for generation in range(1, 8):
        ids = breeder.population.members["id"].tolist()
        featured |= {ids[each.member] for each in breeder.step().featured}
        before = {-1, *ids} | (featured if Feature.MAP in breeder.algorithm.features else set())
        members, parents, _ = breeder.population
        assert set(parents[members["born"] == generation].ravel().tolist()) <= before

from collections import defaultdict

import numpy as np
import pytest
from building import RESTLESS, Breeder, weight_sum

from neatlab.algorithms.species.offspring import offspring_shares
from neatlab.algorithms.species.settings import PopulationSettings
from neatlab.algorithms.species.speciation import MAX_SPECIES
from neatlab.storage.layouts import fingerprint

MANY_SPECIES = {"population.size": 60, "speciation.adapt": False, "speciation.threshold": 0.5}


def flat(population):
    return np.zeros(len(population.members))


def test_species_sizes_move_half_way_to_their_earned_shares():
    fitness, sizes = np.array([3.0, 1.0, 0.0]), np.array([20, 40, 40])
    # Earned 75, 25 and 2; half way there is 47.5, 32.5 and 21, scaled from 101 to 100.
    shares = offspring_shares(fitness, sizes, 0, PopulationSettings(size=100))
    assert shares.tolist() == [47, 32, 21]


def test_pressure_gives_the_leaders_more():
    settings = PopulationSettings(size=100, smoothing=0, pressure=2)
    assert offspring_shares(np.array([3.0, 1.0]), np.array([50, 50]), 0, settings).tolist() == [
        90,
        10,
    ]


@pytest.mark.parametrize("selection", ["uniform", "tournament", "proportional"])
def test_shifting_every_fitness_changes_nothing(selection):
    changes = MANY_SPECIES | {"population.selection": selection}
    ours, shifted = Breeder("neat", changes), Breeder("neat", changes)
    for _ in range(15):
        ours.step()
        shifted.step(lambda population: weight_sum(population) - 1024)
    assert fingerprint(ours.population) == fingerprint(shifted.population)


def test_when_every_species_stagnates_the_champions_line_survives():
    changes = MANY_SPECIES | {"speciation.patience": 2, "speciation.survivors": 1}
    breeder = Breeder(
        "neat",
        changes
        | {"population.elites": 20, "mutation.perturb_weight": 0, "mutation.replace_weight": 0},
    )
    species = breeder.population.members["species"]
    member = int(np.flatnonzero(species == 2)[0])

    def fitness(population):  # the first genome is the fittest, and the champion comes next
        return 2 * (population.members["id"] == 0) + (population.members["id"] == member)

    reports = [breeder.step(fitness, new_champion=member)] + [
        breeder.step(fitness) for _ in range(5)
    ]
    removed = {
        e.species
        for report in reports
        for e in report.events
        if getattr(e, "cause", "") == "stagnant"
    }
    assert len(removed) > 3
    assert not removed & {0, 2}
    assert {0, member} <= set(breeder.population.members["id"])
    assert max(featured.stale for featured in reports[-1].featured) == 5


def test_a_stalled_population_keeps_only_its_two_best_species():
    breeder = Breeder("neat", MANY_SPECIES | {"speciation.refocus_after": 2})
    for _ in range(4):
        before = breeder.population
        breeder.step(flat)
    home = dict(zip(before.members["id"], before.members["species"], strict=True))
    children = breeder.population.parents[breeder.population.members["born"] == 4]
    assert len(set(home.values())) > 2
    assert len({home[parent] for parent in children[:, 0]}) == 2


def test_the_threshold_steps_within_its_bounds():
    breeder = Breeder("neat", {"speciation.weights": 0.01})
    thresholds = [breeder.step().statistics["threshold"] for _ in range(7)]
    assert thresholds == [3.0, 2.7, 2.4, 2.1, 1.8, 1.5, 1.5]


def test_an_edit_sets_the_threshold():
    breeder = Breeder("neat", {"speciation.weights": 0.01})
    breeder.step()
    breeder.step(changes={"speciation.threshold": 3.0})
    assert breeder.step(changes={"speciation.adapt": False}).statistics["threshold"] == 3.0
    assert breeder.step().statistics["threshold"] == 3.0


def test_searching_reaches_the_wanted_species_where_stepping_overshoots():
    def counts(rule):
        changes = {"speciation.rule": rule, "speciation.lowest": 0.01, "speciation.threshold": 0.2}
        breeder = Breeder("neat", changes)
        return [breeder.step().statistics["species"] for _ in range(25)]

    assert max(counts("step")) > 30
    assert set(counts("search")) <= set(range(5, 11))


def test_the_off_switches_turn_their_operators_off():
    off = {"speciation.enabled": False, "crossover.enabled": False, "mutation.structural": False}
    breeder = Breeder("neat", MANY_SPECIES | RESTLESS | off)
    assert {breeder.step().statistics["species"] for _ in range(5)} == {1}
    assert (breeder.population.parents[:, 1] == -1).all()
    assert {(len(n.nodes), len(n.connections)) for n in breeder.networks()} == {(2, 6)}


@pytest.mark.parametrize("memory", ["generation", "run"])
def test_innovation_numbers_are_unique_for_as_long_as_they_are_remembered(memory):
    breeder = Breeder("neat", RESTLESS | {"population.size": 40, "mutation.innovations": memory})
    numbers, connections = defaultdict(set), defaultdict(set)
    for _ in range(12):
        breeder.step()
        genes = breeder.population.graphs.connections
        for number, *ends in genes[["innovation", "source", "target"]].tolist():
            numbers[tuple(ends)].add(number), connections[number].add(tuple(ends))
    assert max(map(len, connections.values())) == 1
    assert (max(map(len, numbers.values())) == 1) == (memory == "run")


def test_a_run_survives_extreme_settings():
    wild = {"mutation.add_node": 1, "mutation.add_connection": 1, "population.elites": 0}
    limits = {"network.max_hidden": 6, "network.max_connections": 30, "population.size": 400}
    breeder = Breeder(
        "neat", wild | limits | {"speciation.adapt": False, "speciation.threshold": 0.001}
    )
    assert max(breeder.step().statistics["species"] for _ in range(25)) == MAX_SPECIES
    assert max(network.hidden_nodes for network in breeder.networks()) == 6
    assert max(len(network.connections) for network in breeder.networks()) == 30
    breeder.step(changes={"speciation.adapt": True, "speciation.threshold": 4.5})
    assert breeder.step().statistics["species"] <= 10

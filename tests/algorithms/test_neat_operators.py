from collections import Counter

import numpy as np
import plain_versions
import pytest
from building import RESTLESS, Breeder, network_of

from neatlab.algorithms.genes.alignment import aligned
from neatlab.algorithms.genes.breeding import breed
from neatlab.algorithms.genes.innovation import Innovations
from neatlab.algorithms.genes.rates import rates_of
from neatlab.algorithms.species.distance import DistanceCoefficients, distance_terms
from neatlab.algorithms.species.offspring import MatingRules, choose_parents
from neatlab.algorithms.species.speciation import assign
from neatlab.engine.experiment import Experiment
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network

STILL = dict.fromkeys(
    [f"mutation.{verb}_{gene}" for verb in ("perturb", "replace") for gene in ("weight", "bias")]
    + ["mutation.add_node", "mutation.add_connection"],
    0,
)
SIMPLE = network_of(2, 1, [(2, 0.5, "sigmoid")], [(0, 2, 0.25), (1, 2, -3.0)])


def children_of(parents, changes, count, generation=1):
    settings = Experiment.of("xor").changed(STILL | changes).settings
    rates = rates_of(settings, parents[0].inputs, parents[0].outputs, generation)
    graphs = Graphs.of([(parent.nodes, parent.connections) for parent in parents])
    matings = np.tile(np.arange(len(parents)), (count, 1))
    innovations = Innovations.with_room(4 * count, 10_000, 10_000)
    bred = breed(
        graphs, matings, np.zeros(count, bool), rates, innovations, np.random.default_rng(0)
    )
    return [Network(parents[0].outputs, *bred.graph(n), parents[0].scaling) for n in range(count)]


def evolved(changes=(), seed=0):
    breeder = Breeder("neat", RESTLESS | {"population.size": 30} | dict(changes), seed=seed)
    for _ in range(8):
        breeder.step()
    return breeder


def ends(network):
    return set(network.connections[["source", "target", "recurrent"]].tolist())


@pytest.mark.parametrize(
    ("form", "n"), [("added", lambda g: g - 5), ("genes", lambda g: g), ("none", lambda g: 1)]
)
def test_speciation_matches_the_plain_version(form, n):
    breeder = evolved({"speciation.normalise": form, "speciation.excess": 2})
    coefficients = DistanceCoefficients.of(breeder.experiment.settings, 3, 2)
    graphs = breeder.population.graphs
    genomes = [network.connections for network in breeder.networks()]

    def apart(ours, theirs):
        terms = plain_versions.distance(ours, theirs, 2, 1, 0.5, n)
        assert distance_terms(ours, theirs, coefficients) == pytest.approx(terms)
        kinds = Counter(aligned(ours, theirs)["kind"].tolist())
        counts = plain_versions.distance(ours, theirs, 1, 1, 0, lambda g: 1)[:2]
        assert (kinds["excess"], kinds["disjoint"]) == counts
        return sum(terms)

    threshold = np.median([apart(genomes[0], other) for other in genomes]) + 1e-6
    sorting = assign(graphs, graphs.take(np.array([4, 9])), threshold, coefficients, graphs.size)
    expected = plain_versions.speciate(genomes, [genomes[4], genomes[9]], threshold, apart)
    assert sorting.groups.tolist() == expected
    assert sorting.species == len(set(expected)) > 2


@pytest.mark.parametrize("recurrence", ["none", "self", "any"])
@pytest.mark.parametrize("bias", ["node", "input"])
def test_adding_a_connection_reaches_exactly_the_legal_pairs(recurrence, bias):
    kind = {"network.recurrence": recurrence, "network.bias": bias}
    for parent in evolved(kind).networks()[::10]:
        children = children_of([parent], kind | {"mutation.add_connection": 1}, 1500)
        added = {frozenset(ends(child) - ends(parent)) for child in children}
        legal = plain_versions.addable(parent, recurrence, bias == "input")
        assert added == ({frozenset([end]) for end in legal} or {frozenset()})


def test_a_split_leaves_the_old_weight_on_the_outgoing_connection():
    children = children_of([SIMPLE], {"mutation.add_node": 1}, 40)
    assert len({child.connections.tobytes() for child in children}) == 2
    for child in children:
        (old,) = child.connections[~child.connections["enabled"]]
        into, out = child.connections[2:]
        key = child.nodes["key"][1]
        assert into[["source", "target", "weight"]].item() == (old["source"], key, 1.0)
        assert out[["source", "target", "weight"]].item() == (key, 2, old["weight"])


def test_no_connection_is_split_twice():
    (parent,) = children_of([SIMPLE], {"mutation.add_node": 1}, 1)
    parent.nodes["key"][1] = parent.connections["target"][2] = parent.connections["source"][3] = 7
    for child in children_of([parent], {"mutation.add_node": 1}, 60):
        assert (~child.connections["enabled"]).sum() == 2


def test_deleting_a_node_undoes_its_split():
    (parent,) = children_of([SIMPLE], {"mutation.add_node": 1}, 1)
    (undone,) = children_of([parent], {"mutation.delete_node": 1}, 1)
    assert undone.connections.tolist() == SIMPLE.connections.tolist()
    assert undone.nodes.tolist() == SIMPLE.nodes.tolist()


def test_deleting_a_connection_takes_any_one():
    children = children_of([SIMPLE], {"mutation.delete_connection": 1}, 30)
    assert {tuple(child.connections["weight"]) for child in children} == {(0.25,), (-3.0,)}


def test_values_mutate_at_their_set_rates():
    parent = network_of(1, 1, [(1, 100.0, "tanh")], [(0, 1, 100.0)])
    rates = {"mutation.perturb_weight": 0.6, "mutation.replace_weight": 0.3}
    rates |= {"mutation.perturb_bias": 0.2, "mutation.replace_bias": 0.5}
    children = children_of([parent], rates | {"mutation.change_activation": 0.3}, 6000)
    weights = np.array([child.connections["weight"][0] for child in children])
    nodes = np.concatenate([child.nodes for child in children])
    for values, replaced, left in ((weights, 0.3, 0.1), (nodes["bias"], 0.5, 0.3)):
        assert (values < 50).mean() == pytest.approx(replaced, abs=0.02)
        assert (values == 100).mean() == pytest.approx(left, abs=0.02)
        assert values[values < 50].std() == pytest.approx(1, abs=0.06)
        assert values[(values > 50) & (values != 100)].std() == pytest.approx(0.5, abs=0.04)
    shares = np.bincount(nodes["activation"]) / len(nodes)
    assert shares == pytest.approx([0.1, 0.8, 0.1], abs=0.02)


@pytest.mark.parametrize(
    ("changes", "age", "step"),
    [
        ({"mutation.half_life": 10}, 20, 0.125),
        ({"mutation.half_life": 10}, 900, 0.05),
        ({"mutation.relative_step": 0.5}, 1, 2.0),
    ],
)
def test_the_step_is_scaled_for_each_gene(changes, age, step):
    children = children_of([SIMPLE], changes | {"mutation.perturb_weight": 1}, 3000, age)
    weights = [child.connections["weight"][1] for child in children]
    assert np.std(weights) == pytest.approx(step, rel=0.06)


@pytest.mark.parametrize("blend", ["pick", "average"])
def test_a_child_mixes_its_parents_values_in_the_fitter_ones_structure(blend):
    parents = evolved().networks()[::11]
    children = children_of(parents, {"crossover.blend": blend}, 900)
    for table, id, value in (("connections", "innovation", "weight"), ("nodes", "key", "bias")):
        genes = np.array([getattr(child, table) for child in children])
        assert (genes[id] == getattr(parents[0], table)[id]).all()
        for column in genes.T:
            held = [g[value] for p in parents for g in getattr(p, table) if g[id] == column[id][0]]
            if blend == "average":
                assert column[value] == pytest.approx(np.mean(held))
            else:
                shares = {v: count / 900 for v, count in Counter(column[value]).items()}
                assert shares == pytest.approx(
                    {v: held.count(v) / len(held) for v in held}, abs=0.07
                )


def test_the_stay_disabled_rate_is_exact_whichever_parent_has_the_gene_off():
    def parent(*enabled):
        links = [(source, 4, 1.0, on, False) for source, on in enumerate(enabled)]
        return network_of(4, 1, [(4, 0.0, "tanh")], links)

    children = children_of(
        [parent(True, False, True, False), parent(True, True, False, False)], {}, 8000
    )
    disabled = np.mean([~child.connections["enabled"] for child in children], axis=0)
    assert disabled == pytest.approx([0, 0.75, 0.75, 0.75], abs=0.015)


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        (MatingRules(0, 0.3, 0.0, 2, 0, False), {(0, 1): 1 / 3, (0, 2): 1 / 3, (1, 2): 1 / 3}),
        (MatingRules(0, 0.01, 0.5, 2, 0, False), {(0, 1): 0.5, (0, -1): 0.25, (1, -1): 0.25}),
        (MatingRules(0, 0.4, 0.0, 2, 3, False), {(0, 1): 0.5, (0, 2): 0.25, (1, 2): 0.25}),
        (MatingRules(0, 0.3, 0.0, 2, 5, False), {(0, 1): 1 / 3, (0, 2): 1 / 3, (1, 2): 1 / 3}),
        (MatingRules(0, 0.3, 1.0, 2, 0, True), {(0, -1): 9 / 24, (1, -1): 8 / 24, (2, -1): 7 / 24}),
    ],
    ids=["uniform", "at least two", "tournament", "too few for one", "proportional"],
)
def test_parents_are_drawn_with_the_chances_that_the_method_gives(choice, expected):
    ranked, sizes, rng = np.arange(10), np.array([20_000]), np.random.default_rng(0)
    matings, _ = choose_parents(ranked, np.array([0, 10]), sizes, 9.0 - ranked, choice, rng)
    shares = {pair: count / 20_000 for pair, count in Counter(map(tuple, matings.tolist())).items()}
    assert shares == pytest.approx(expected, abs=0.012)

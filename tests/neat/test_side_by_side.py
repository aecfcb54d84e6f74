"""These tests run the same script on neatlab.neat and on neat-python, which is the reference."""

import math
import pickle
import random
from collections import Counter
from statistics import fmean, median, pstdev

import neat as neat_python
import numpy as np
import pytest
from scripting import RESTLESS_CONFIG, config_of, recall_fitness, scoring, xor_fitness

from neatlab import neat
from neatlab.algorithms.neat_python.speciation import Compatibility, speciate
from neatlab.neat.genome import location_of

ROWS = np.random.default_rng(0).normal(size=(6, 2)).tolist()
BOTH = neat, neat_python


def populations(folder, **keys):
    return [module.Population(config_of(folder, module, **keys), seed=1) for module in BOTH]


def at_random(genomes, config):
    for _, genome in genomes:
        genome.fitness = random.random()


@pytest.mark.parametrize("kind", ["FeedForwardNetwork", "RecurrentNetwork"])
@pytest.mark.parametrize("feed_forward", [True, False])
def test_the_same_genes_give_the_same_outputs(tmp_path, feed_forward, kind):
    keys = {"num_outputs": 2, "initial_connection": "partial_direct 0.5", "conn_add_prob": 1}
    keys |= {"feed_forward": feed_forward, "response_init_stdev": 0.5, "enabled_mutate_rate": 0.2}
    ours, theirs = populations(tmp_path, **RESTLESS_CONFIG | keys)
    ours.run(at_random, 6)
    outputs = []
    for genome in ours.population.values():
        reference = getattr(neat_python.nn, kind).create(genome, theirs.config)
        expected = [reference.activate(row) for row in ROWS]
        net = getattr(neat.nn, kind).create(genome, ours.config)
        pruned = type(net).create(genome.get_pruned_copy(ours.config.genome_config), ours.config)
        rebuilt = type(net)(net.input_nodes, net.output_nodes, net.node_evals)
        for each in (net, rebuilt, type(reference)([-1, -2], [0, 1], net.node_evals)):
            np.testing.assert_allclose([each.activate(row) for row in ROWS], expected, atol=1e-8)
        np.testing.assert_allclose(pruned(ROWS), expected, atol=1e-8)
        outputs += expected
    assert np.count_nonzero(outputs) > 50


@pytest.mark.parametrize("name", neat_python.activations.ActivationFunctionSet().functions)
def test_each_activation_is_the_same_at_any_size(tmp_path, name):
    keys = {"activation_default": name, "activation_options": name, "pop_size": 2}
    ours, theirs = populations(tmp_path, **keys)
    genome = ours.population[1]
    net = neat.nn.FeedForwardNetwork.create(genome, ours.config)
    reference = neat_python.nn.FeedForwardNetwork.create(genome, theirs.config)
    sizes = np.geomspace(1e-3, 1e12, 30)
    for size in [*sizes.tolist(), *(-sizes).tolist()]:
        assert net.activate([size, 0]) == pytest.approx(reference.activate([size, 0]), 1e-9, 1e-9)


def facts_of(population):
    """Return measures of a population's genomes, each as a list of numbers."""
    genomes = list(population.population.values())
    nodes = [node for genome in genomes for node in genome.nodes.values()]
    links = [link for genome in genomes for link in genome.connections.values()]
    return {
        "nodes": [len(genome.nodes) for genome in genomes],
        "connections": [len(genome.connections) for genome in genomes],
        "bias": [node.bias for node in nodes],
        "response": [node.response for node in nodes],
        "is relu": [node.activation == "relu" for node in nodes],
        "weight": [link.weight for link in links],
        "enabled": [link.enabled for link in links],
        "is a loop": [link.key[0] == link.key[1] for link in links],
        "is direct": [link.key[0] < 0 <= link.key[1] < 2 for link in links],
    }


def assert_alike(ours, theirs):
    """Assert that means agree within four standard errors, and spreads within a quarter."""
    expected = facts_of(theirs)
    for name, values in facts_of(ours).items():
        assert bool(values) == bool(expected[name]), name
        if values:
            spread = pstdev(values + expected[name])
            error = spread * math.sqrt(2 / len(values))
            assert fmean(values) == pytest.approx(fmean(expected[name]), abs=4 * error), name
            assert pstdev(values) == pytest.approx(pstdev(expected[name]), 0.25, 0.15), name


@pytest.mark.parametrize("feed_forward", [True, False])
@pytest.mark.parametrize("wiring", neat_python.genome.DefaultGenomeConfig.allowed_connectivity)
def test_first_genomes_are_wired_alike(tmp_path, wiring, feed_forward):
    keys = {"num_hidden": 2, "num_outputs": 2, "pop_size": 100, "feed_forward": feed_forward}
    wiring += " 0.4" * wiring.startswith("partial")
    assert_alike(*populations(tmp_path, initial_connection=wiring, **keys))


@pytest.mark.parametrize(
    "keys",
    [
        {"bias_init_mean": 3, "weight_init_mean": 2, "response_init_mean": -1},
        {"weight_min_value": 0, "bias_min_value": 0, "bias_max_value": 0},
        {"weight_init_type": "uniform", "weight_init_stdev": 8, "weight_max_value": 3},
        {"weight_mutate_power": 9, "weight_mutate_rate": 1, "weight_replace_rate": 0.5},
        {"response_mutate_rate": 0.8, "response_mutate_power": 2},
        {"enabled_default": False},
        {"enabled_default": "random", "enabled_rate_to_true_add": 0.8},
        {"enabled_mutate_rate": 0.6},
        {"activation_default": "random", "activation_options": "relu tanh cube"},
        {"activation_options": "sigmoid relu", "activation_mutate_rate": 0.5},
        {"single_structural_mutation": True, "node_add_prob": 1, "conn_add_prob": 1},
        {"single_structural_mutation": False, "node_add_prob": 1, "conn_add_prob": 1},
        {"structural_mutation_surer": True, "initial_connection": "unconnected"},
        {"feed_forward": False, "num_hidden": 2, "conn_add_prob": 1, "node_delete_prob": 0.6},
    ],
    ids=" ".join,
)
def test_a_key_shapes_the_genomes_alike(tmp_path, keys):
    breeding = {"pop_size": 400, "survival_threshold": 1, "compatibility_threshold": 1000}
    both = populations(tmp_path, num_outputs=2, **breeding | keys)
    assert_alike(*both)
    for population in both:
        population.run(at_random, 1)
    assert_alike(*both)


def test_the_same_genomes_form_the_same_species(tmp_path):
    keys = {"response_init_stdev": 0.5, "compatibility_threshold": 2.2, "pop_size": 60}
    ours, theirs = populations(tmp_path, **RESTLESS_CONFIG | keys | {"num_hidden": 0})
    ours.run(at_random, 1)
    twins = {}
    for key, genome in ours.population.items():
        twins[key] = twin = neat_python.DefaultGenome(key)
        for name, kind in (("nodes", "DefaultNodeGene"), ("connections", "DefaultConnectionGene")):
            for gene_key, gene in getattr(genome, name).items():
                getattr(twin, name)[gene_key] = copy = object.__new__(getattr(neat_python, kind))
                vars(copy).update(vars(gene))
    species = neat_python.DefaultSpeciesSet(theirs.config.species_set_config, theirs.reporters)
    species.speciate(theirs.config, twins, 0)
    genes = location_of(genome)[0].genes
    nobody = genes.take(np.zeros(0, np.int64))
    groups, *_ = speciate(genes, np.argsort(list(twins)), nobody, Compatibility(2.2, 1.0, 0.5))
    assert (groups + 1).tolist() == [species.get_species_id(key) for key in twins]
    assert 2 < len(species.species) < 30


class Listener:
    """This reporter logs each event, and whether any genome shown to it lacked a fitness."""

    def __init__(self):
        self.heard = []

    def __getattr__(self, event):
        def hear(*arguments):
            shown = [each for given in arguments if type(given) is dict for each in given.values()]
            numbers = [given for given in arguments if type(given) is int]
            if event != "info":
                self.heard.append((event, *numbers, any(each.fitness is None for each in shown)))

        return hear


def all_equal(genomes, config):
    for _, genome in genomes:
        genome.fitness = 1


@pytest.mark.parametrize(
    "ending",
    [{}, {"reset_on_extinction": True}, {"species_elitism": 1}, {"fitness_threshold": 1}],
    ids=["extinction", "reset", "survival", "solution"],
)
def test_reporters_hear_the_same_events_in_the_same_order(tmp_path, ending):
    keys = {"max_stagnation": 2, "species_elitism": 0, "compatibility_threshold": 1000}
    stories = []
    for module, population in zip(BOTH, populations(tmp_path, **keys | ending), strict=True):
        population.add_reporter(listener := Listener())
        try:
            population.run(all_equal, 2)
            population.run(all_equal, 3 * ("fitness_threshold" not in ending))
        except module.CompleteExtinctionException:
            listener.heard.append("raised")
        stories.append((listener.heard, population.generation * ("raised" not in listener.heard)))
    assert stories[0] == stories[1]


def test_a_fitness_that_a_reporter_sets_decides_who_breeds(tmp_path):
    class Favouring(Listener):
        def post_evaluate(self, config, population, species, best_genome):
            population[7].fitness = 50

    for population in populations(tmp_path, elitism=1, compatibility_threshold=1000):
        population.add_reporter(Favouring())
        population.run(at_random, 1)
        assert min(population.population) == 7


def test_every_species_gets_its_least_size(tmp_path):
    keys = {"pop_size": 100, "min_species_size": 5, "compatibility_threshold": 1.8}
    for population in populations(tmp_path, elitism=5, **keys):
        before = {key: len(each.members) for key, each in population.species.species.items()}
        homes = dict(population.species.genome_to_species)
        population.run(at_random, 1)
        elites = Counter(homes[key] for key in population.population if key in homes)
        assert elites == {key: min(size, 5) for key, size in before.items()}
        assert len(before) > 1


def test_a_recurrent_script_learns_as_fast(tmp_path):
    keys = {"feed_forward": False, "num_hidden": 1, "initial_connection": "partial_direct 0.5"}
    keys |= {"pop_size": 100, "fitness_threshold": 8, "conn_add_prob": 0.3, "conn_delete_prob": 0.2}
    needed = {module: [] for module in BOTH}
    for module in BOTH:
        for seed in range(7):
            population = module.Population(config_of(tmp_path, module, **keys), seed=seed)
            population.run(scoring(recall_fitness, module), 100)
            needed[module].append(population.generation)
    assert median(needed[neat]) <= 2 * median(needed[neat_python]) < 100


def test_a_saved_config_reads_the_same_there(tmp_path):
    config = config_of(tmp_path, initial_connection="partial_direct 0.3")
    config.pop_size, config.genome_config.connection_fraction = 12, 0.6
    config.genome_config.activation_options.append("relu")
    config.save("saved.cfg")
    kinds = "DefaultGenome", "DefaultReproduction", "DefaultSpeciesSet", "DefaultStagnation"
    theirs = neat_python.Config(*(getattr(neat_python, kind) for kind in kinds), "saved.cfg")
    assert (theirs.pop_size, theirs.genome_config.activation_options) == (12, ["sigmoid", "relu"])
    for key in ("initial_connection", "connection_fraction", "weight_mutate_rate", "input_keys"):
        assert getattr(theirs.genome_config, key) == getattr(config.genome_config, key)


def test_graphs_answers_alike():
    rng = random.Random(0)
    for _ in range(200):
        pairs = list({(rng.randrange(-2, 7), rng.randrange(7)) for _ in range(rng.randrange(12))})
        test = rng.randrange(7), rng.randrange(7)
        answers = [
            (
                module.graphs.creates_cycle(pairs, test),
                module.graphs.required_for_output([-1, -2], [0, 1], pairs),
                module.graphs.feed_forward_layers([-1, -2], [0, 1], pairs),
            )
            for module in BOTH
        ]
        assert answers[0] == answers[1]


def test_the_statistics_have_the_same_form(tmp_path):
    forms = []
    for module, population in zip(BOTH, populations(tmp_path), strict=True):
        stats, printer = module.StatisticsReporter(), module.StdOutReporter(False)
        population.add_reporter(stats)
        population.add_reporter(printer)
        population.run(scoring(xor_fitness, module), 12)
        stats = pickle.loads(pickle.dumps(stats))
        history = population.species.species[1].fitness_history
        sizes = [sum(row) for row in stats.get_species_sizes()]
        forms.append((len(printer.generation_times), len(history), sizes))
    assert forms[0] == forms[1]

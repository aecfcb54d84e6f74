import copy
import gc
import json
import math
import multiprocessing
import os
import pickle
import random

import neat as neat_python
import numpy as np
import pytest
from building import story
from scripting import config_of, quitting, recall_fitness, score_xor, script_run, xor_fitness

import neatlab
from neatlab import neat
from neatlab.algorithms.birth import Relative
from neatlab.core.errors import SettingsError, TaskError
from neatlab.exchange.exports import export
from neatlab.neat.coverage import say_once
from neatlab.neat.nn import FeedForwardNetwork, RecurrentNetwork
from neatlab.runs.births import trace_birth, trace_shares
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.library import list_runs
from neatlab.storage.run_file import RunFile

ROWS = np.random.default_rng(0).normal(size=(9, 2))


def stop_reason(population):
    return RunFile(population.path).meta()["stop_reason"]


def test_the_file_holds_what_each_call_gave(tmp_path):
    population = neat.Population(config_of(tmp_path), seed=1)
    first, given = list(population.population.values()), []

    def noisy(genomes, config):
        assert population.generation == len(given)
        assert given or [genome for _, genome in genomes] == first
        for _, genome in genomes:
            genome.fitness = np.array([xor_fitness(genome, config) + random.random()])
        given.append({key: genome.fitness.item() for key, genome in genomes})

    winner = population.run(noisy, 7)
    assert (len(given), population.generation, stop_reason(population)) == (7, 7, "generations")
    assert winner.fitness == max(max(fitness.values()) for fitness in given)
    file = RunFile(population.path)
    for generation, fitness in enumerate(given):
        rows = rebuild_generation(file, generation).genome_rows(1)
        assert dict(rows[["genome", "fitness"]].tolist()) == fitness
    assert file.champion().origin.genome == winner.key
    net = FeedForwardNetwork.create(winner, population.config)
    champion = neatlab.load(population.path)
    assert [champion.activate(row) for row in ROWS] == [net.activate(row) for row in ROWS]


def test_a_script_s_scores_are_called_training_scores_everywhere(tmp_path):
    population = script_run(tmp_path, fitness_threshold=2)
    best = population.best_genome.fitness
    (listed,) = list_runs()
    assert (listed.training, listed.validation, listed.test) == (best, None, None)
    assert stop_reason(population) == "solved"
    for name in ("a.json", "a.csv"):
        export(RunFile(population.path), tmp_path / name)
    saved = json.loads((tmp_path / "a.json").read_text())
    assert (saved["training"]["mean"], saved["validation"], saved["test"]) == (best, None, None)
    assert neatlab.load("a.json").training_score.mean == best
    assert ",champion_training_score," in (tmp_path / "a.csv").read_text()
    assert neatlab.read(population.path).history["champion_training_score"][-1] == best
    with pytest.raises(SettingsError, match="only that script can score it"):
        neatlab.resume(population.path)


@pytest.mark.parametrize(("criterion", "calls"), [("max", 2), ("mean", 4), ("min", 6)])
def test_the_criterion_decides_when_the_threshold_is_reached(tmp_path, criterion, calls):
    config = config_of(tmp_path, fitness_criterion=criterion, fitness_threshold=5)
    population = neat.Population(config)

    def climb(genomes, config):
        for place, (_, genome) in enumerate(genomes):
            genome.fitness = population.generation + 4 * (place % 2)

    population.run(climb)
    assert RunFile(population.path).generation_count() == calls


def test_a_seed_repeats_a_run_however_it_is_cut_into_calls(tmp_path):
    whole = script_run(tmp_path, 6)
    cut = neat.Population(config_of(tmp_path), seed=1)
    for count in (1, 2, 0, 3):
        cut.run(score_xor, count)
    path = cut.path
    assert story(path) == story(whole.path)
    del cut
    gc.collect()
    assert RunFile(path).meta()["stop_reason"] == "generations"


@pytest.mark.parametrize(
    ("error", "reason"),
    [(SystemExit, "stopped"), (KeyboardInterrupt, "stopped"), (ZeroDivisionError, "failed")],
)
def test_a_run_can_go_on_after_the_function_raised(tmp_path, error, reason):
    population = neat.Population(config_of(tmp_path), seed=1)

    def failing(genomes, config):
        if population.generation == 3:
            raise error
        score_xor(genomes, config)

    with pytest.raises(error):
        population.run(failing, 6)
    assert (RunFile(population.path).generation_count(), stop_reason(population)) == (3, reason)
    population.run(score_xor, 3)
    assert story(population.path) == story(script_run(tmp_path, 6).path)


def test_a_missing_fitness_is_an_error(tmp_path):
    population = neat.Population(config_of(tmp_path), seed=1)
    with pytest.raises(TaskError, match="no fitness for genome 30: 1 of the 30"):
        population.run(lambda genomes, config: score_xor(genomes[:-1], config), 1)


def test_only_new_genomes_need_a_fitness_even_if_it_is_nan(tmp_path):
    population, kept = neat.Population(config_of(tmp_path), seed=1), []

    def only_the_new(genomes, config):
        kept.extend(genome for _, genome in genomes if hasattr(genome, "seen"))
        for key, genome in genomes:
            if not hasattr(genome, "seen"):
                genome.seen = True
                genome.fitness = xor_fitness(genome, config) if key % 30 else math.nan

    assert math.isfinite(population.run(only_the_new, 3).fitness)
    assert len(kept) >= 4


@pytest.mark.parametrize(("size", "elites"), [(6, 2), (20, 2), (30, 3)])
def test_the_elites_of_a_small_population_leave_room_for_children(tmp_path, size, elites):
    population = script_run(tmp_path, 8, pop_size=size, elitism=elites, compatibility_threshold=0.1)
    born = rebuild_generation(RunFile(population.path), 7).population.members["born"]
    assert (born == 7).sum() >= size / 2


def test_too_many_species_raise_the_threshold_with_a_notice(tmp_path, caplog):
    say_once.cache_clear()
    population = script_run(tmp_path, 10, pop_size=100, num_hidden=2, initial_connection="full")
    counts = [record.statistics["species"] for record in RunFile(population.path).records()]
    assert max(counts) <= 10
    assert caplog.text.count("more species than pop_size has room for") == 1


def test_the_window_is_opened_once_on_the_file_of_the_run(tmp_path, monkeypatch):
    followed = []
    monkeypatch.setattr("neatlab.api.window.follow", lambda path: followed.append(RunFile(path)))
    population = neat.Population(config_of(tmp_path), out="mine.neatlab")
    for _ in range(2):
        population.run(score_xor, 1, window=True)
    assert [file.path for file in followed] == [tmp_path / "mine.neatlab"]


def test_a_key_that_the_script_sets_is_an_edit_of_the_run(tmp_path):
    config = config_of(tmp_path)
    config.genome_config.num_inputs = 3
    config.note = "the script's own"
    population = neat.Population(config)
    sizes = []

    def grow(genomes, config):
        sizes.append(len(genomes))
        for _, genome in genomes:
            genome.fitness = FeedForwardNetwork.create(genome, config).activate([1, 2, 3])[0]
        config.pop_size += 5

    population.run(grow, 3)
    assert (sizes, config.genome_config.input_keys) == ([30, 35, 40], [-1, -2, -3])
    assert RunFile(population.path).edits()[2][0][:3] == ("population.size", 35, 40)


def test_reporters_are_told_what_the_file_records(tmp_path, capsys):
    heard = []

    class Listener(neat.reporting.BaseReporter):
        def post_evaluate(self, config, population, species, best_genome):
            assert best_genome.key in species.get_species(best_genome.key).members
            assert best_genome.fitness == max(each.fitness for each in species.species.values())
            heard.append("scored")

        def species_stagnant(self, sid, species):
            assert species.key == sid
            heard.append("stagnant")

        def found_solution(self, config, generation, best):
            heard.append(generation)

    config = config_of(
        tmp_path, no_fitness_termination=True, max_stagnation=1, compatibility_threshold=1.5
    )
    population = neat.Population(config, seed=1)
    stats = neat.StatisticsReporter()
    for reporter in (Listener(), stats, neat.StdOutReporter(True)):
        population.add_reporter(reporter)
    winner = population.run(score_xor, 8)
    assert (heard.count("scored"), "stagnant" in heard, heard[-1]) == (8, True, 8)
    assert capsys.readouterr().out.count("Training fitness: best") == 8
    recorded = [record.statistics for record in RunFile(population.path).records()]
    assert stats.get_fitness_mean() == pytest.approx([each["mean_fitness"] for each in recorded])
    assert stats.get_fitness_stdev() == pytest.approx([each["fitness_sd"] for each in recorded])
    sizes = np.array(stats.get_species_sizes())
    assert (sizes > 0).sum(axis=1).tolist() == [each["species"] for each in recorded]
    assert set(sizes.sum(axis=1)) == {30}
    assert stats.best_genome().fitness == winner.fitness
    stats.save()
    assert np.loadtxt("fitness_history.csv")[:, 0].max() == winner.fitness


def test_a_pickled_network_goes_on_from_what_it_remembers(tmp_path):
    population = script_run(tmp_path, 1, feed_forward=False, conn_delete_prob=0)
    remembering = 0
    for genome in population.population.values():
        net = RecurrentNetwork.create(pickle.loads(pickle.dumps(genome)), population.config)
        first = net.activate(ROWS[0])
        twin = pickle.loads(pickle.dumps(net))
        later = [net.activate(row) for row in ROWS]
        np.testing.assert_allclose(twin(ROWS), later, atol=1e-12)
        remembering += later[0] != first
        net.reset()
        assert net.activate(ROWS[0]) == first
    assert remembering > 10


@pytest.mark.parametrize("settings", [{}, {"speciation.adapt": False}], ids=["theirs", "ours"])
@pytest.mark.parametrize("kind", [FeedForwardNetwork, RecurrentNetwork])
@pytest.mark.parametrize("feed_forward", [True, False])
def test_the_saved_champion_is_the_network_that_was_scored(tmp_path, feed_forward, kind, settings):
    keys = {"num_hidden": 2, "response_init_stdev": 0.5, "initial_connection": "partial_direct 0.7"}
    config = config_of(tmp_path, feed_forward=feed_forward, **keys)
    population = neat.Population(config, seed=1, settings=settings)
    calls = []

    def spread(genomes, config):
        calls.append(population.generation)
        for _, genome in genomes:
            genome.fitness = kind.create(genome, config)(ROWS).std()

    winner = population.run(spread, 5)
    assert calls == [0, 1, 2, 3, 4]
    assert neatlab.load(population.path)(ROWS).std() == pytest.approx(winner.fitness)
    assert winner.fitness > 0.1
    rebuild_generation(RunFile(population.path), 4)


def test_the_kind_of_network_is_noticed_in_the_script_s_own_processes(tmp_path):
    config = config_of(tmp_path, num_hidden=2, initial_connection="full_nodirect")
    population = neat.Population(config, seed=1)
    with multiprocessing.Pool(1) as pool:

        def score(genomes, config):
            for _, genome in genomes:
                genome.fitness = pool.apply(recall_fitness, (genome, config))

        winner = population.run(score, 2)
    expected = RecurrentNetwork.create(winner, config)(ROWS)
    np.testing.assert_allclose(neatlab.load(population.path)(ROWS), expected)


@pytest.mark.parametrize("name", ["place", "pool", "network", "path", "lines", "notes", "my_type"])
def test_any_name_is_the_script_s_own(tmp_path, name):
    config = config_of(tmp_path)
    population = neat.Population(config, seed=1)
    for owner in (config, config.genome_config, population):
        setattr(owner, name, "mine")

    def score(genomes, config):
        score_xor(genomes, config)
        for _, genome in genomes:
            setattr(genome, name, 0)

    winner = population.run(score, 4)
    assert xor_fitness(winner, config) == winner.fitness
    owners = winner, config, config.genome_config, population
    assert [getattr(owner, name) for owner in owners] == [0, "mine", "mine", "mine"]


def test_an_infinite_fitness_wins(tmp_path):
    population = neat.Population(config_of(tmp_path, fitness_threshold="inf"), seed=1)
    population.add_reporter(neat.StdOutReporter(True))
    perfect = []

    def score(genomes, config):
        score_xor(genomes, config)
        if population.generation == 2:
            perfect.append(genomes[-1][0])
            genomes[-1][1].fitness = math.inf

    winner = population.run(score, 5)
    assert ([winner.key], winner.fitness, population.generation) == (perfect, math.inf, 2)
    assert RunFile(population.path).champion().origin.genome == winner.key


def test_a_reporter_that_raises_loses_no_generation(tmp_path):
    class EarlyStop(neat.reporting.BaseReporter):
        def post_evaluate(self, *_):
            raise StopIteration

    population = neat.Population(config_of(tmp_path), seed=1)
    population.add_reporter(EarlyStop())
    with pytest.raises(StopIteration):
        population.run(score_xor, 5)
    assert RunFile(population.path).champion().origin.genome == population.best_genome.key


def test_a_genome_that_the_script_puts_in_is_scored(tmp_path):
    winner = pickle.loads(pickle.dumps(script_run(tmp_path, response_init_stdev=0.5).best_genome))
    population = neat.Population(config_of(tmp_path), seed=2)
    population.population[1] = winner
    stats = neat.StatisticsReporter()
    population.add_reporter(stats)
    population.run(score_xor, 1)
    (first,) = stats.generation_statistics
    scores = [each for members in first.values() for each in members.values()]
    assert (len(scores), scores[0]) == (30, pytest.approx(winner.fitness))


def test_what_cannot_be_honoured_is_said_once(tmp_path, caplog):
    keys = {"aggregation_options": "sum max", "aggregation_mutate_rate": 0.1, "colour": "red"}
    for _ in range(2):
        script_run(tmp_path, 2, **keys)
    said = [each for each in caplog.messages if "xor.cfg" in each]
    assert [each.rpartition(" ")[2] for each in said] == ["max.", "colour."]


def test_a_config_that_is_honoured_whole_gets_no_note(tmp_path):
    assert script_run(tmp_path, 1, weight_init_mean=2, response_mutate_rate=0.3).notes == []


def test_genomes_can_be_bred_by_hand(tmp_path):
    file = RunFile(script_run(tmp_path, 3, feed_forward=False, weight_mutate_rate=1).path)
    past = rebuild_generation(file, 2)
    operators = file.experiment_at(2).algorithm(file.spec).operators(past.search, 2)
    parents = [Relative.of(past.population, member) for member in (0, 1)]
    rng = np.random.default_rng(0)
    child = operators.cross(parents, rng).child
    weights = {weight for parent in parents for weight in parent.connections["weight"]}
    assert set(child.connections["weight"]) <= weights
    mutant = operators.mutate(child, operators.numbering, rng).child
    assert weights.isdisjoint(mutant.connections["weight"])


def test_each_birth_can_be_shown(tmp_path):
    file = RunFile(script_run(tmp_path, 3, feed_forward=False, response_init_stdev=1).path)
    members = rebuild_generation(file, 2).population.members
    births = [trace_birth(file, id, 2) for id in members["id"][members["born"] == 2].tolist()]
    assert {len(birth.parents) for birth in births} == {1, 2}
    assert trace_shares(file, 1).steps[-1].values.sum() == 30


def test_a_network_takes_exactly_one_number_for_each_input(tmp_path):
    net = FeedForwardNetwork.create(script_run(tmp_path, 1).best_genome, None)
    for inputs in ([True, 0], np.array([1, 0], np.uint8), np.array([[1.0], [0.0]])):
        assert net.activate(inputs) == net.activate((1.0, 0.0))
    for inputs in ([], [1], [1, 2, 3], [[1, 2]], [[1, 2], [3, 4]]):
        with pytest.raises(RuntimeError, match="Expected 2 inputs"):
            net.activate(inputs)
    with pytest.raises(TypeError, match="must be numbers"):
        net.activate([None, 1])
    with pytest.raises(ValueError, match="table of 2 columns"):
        net(np.zeros((4, 3)))


@pytest.mark.parametrize("evaluator", [neat.ThreadedEvaluator, neat.ParallelEvaluator])
def test_an_evaluator_gives_the_same_run(tmp_path, evaluator):
    population = neat.Population(config_of(tmp_path), seed=1)
    population.run(evaluator(2, xor_fitness).evaluate, 6)
    assert story(population.path) == story(script_run(tmp_path, 6).path)


def test_a_worker_that_quits_does_not_hang_the_run(tmp_path):
    population = neat.Population(config_of(tmp_path), seed=1)
    with neat.ParallelEvaluator(1, quitting) as evaluator, pytest.raises(TaskError, match="quit"):
        population.run(evaluator.evaluate, 1)


def crashing(genome, config):
    os._exit(3)


def test_a_worker_that_dies_does_not_hang_the_run(tmp_path):
    population = neat.Population(config_of(tmp_path), seed=1)
    with neat.ParallelEvaluator(1, crashing) as evaluator, pytest.raises(TaskError, match="died"):
        population.run(evaluator.evaluate, 1)


def test_what_is_not_covered_is_named(tmp_path):
    population = script_run(tmp_path, 1)
    config, genome = population.config, copy.deepcopy(population.best_genome)
    kinds = neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    uses = {
        "neat.ctrnn": lambda: neat.ctrnn,
        "The class Mine": lambda: neat.Config(type("Mine", (neat.DefaultGenome,), {}), *kinds, ""),
        "genome.mutate": lambda: genome.mutate(config.genome_config),
        "gene's bias": lambda: setattr(genome.nodes[0], "bias", 1),
        "a genome's genes": lambda: setattr(genome, "nodes", {}),
        "members during run": lambda: population.run(lambda *_: population.population.clear(), 1),
        "activation sinc": lambda: neat.Population(config_of(tmp_path, activation_default="sinc")),
        "aggregation max": lambda: neat.Population(config_of(tmp_path, aggregation_default="max")),
    }
    for name, use in uses.items():
        with pytest.raises(neat.NotCovered, match=f"{name} is not covered"):
            use()


def test_a_mixture_of_the_two_libraries_is_named(tmp_path):
    theirs = config_of(tmp_path, neat_python)
    kinds = neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    for use in (
        lambda: neat.Population(theirs),
        lambda: neat.Config(neat_python.DefaultGenome, *kinds, "xor.cfg"),
        lambda: RecurrentNetwork.create(neat_python.DefaultGenome(1), theirs),
    ):
        with pytest.raises(neat.NotCovered, match=r"mixes two libraries.*neatlab script"):
            use()

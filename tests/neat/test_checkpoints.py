import gzip
import os
import pickle
import random
import threading
import zlib

import neat as neat_python
import numpy as np
import pytest
from building import story
from scripting import CASES, config_of, score_xor, scoring, xor_fitness

from neatlab import neat
from neatlab.core.errors import FileError
from neatlab.storage.run_file import RunFile


def with_chance(genomes, config):
    for _, genome in genomes:
        genome.fitness = xor_fitness(genome, config) + random.random()


@pytest.fixture
def checkpointed(tmp_path):
    population = neat.Population(config_of(tmp_path), seed=1)
    population.add_reporter(neat.Checkpointer(3))
    population.run(with_chance, 7)
    return population


def test_a_checkpoint_goes_on_exactly_in_a_run_of_its_own(tmp_path, checkpointed):
    assert {path.name[-2:] for path in tmp_path.glob("neat-checkpoint*")} == {"-2", "-5"}
    original = story(checkpointed.path)
    restored = neat.checkpoint.Checkpointer.restore_checkpoint("neat-checkpoint-2")
    best = max(genome.fitness for genome in restored.population.values())
    assert (restored.generation, best) == (3, original[2][0]["best_fitness"])
    winner = restored.run(with_chance, 4)
    assert vars(winner) == vars(checkpointed.best_genome)
    assert restored.path != checkpointed.path
    assert story(restored.path) == original == story(checkpointed.path)


def test_a_checkpoint_takes_a_new_config(tmp_path, checkpointed):
    config = config_of(tmp_path, pop_size=40)
    larger = neat.Checkpointer.restore_checkpoint("neat-checkpoint-2", config)
    larger.run(with_chance, 1)
    assert len(larger.population) == 40


def test_a_checkpoint_whose_run_is_gone_begins_a_run_with_its_genomes(checkpointed):
    checkpointed.path.unlink()
    restored = neat.Checkpointer.restore_checkpoint("neat-checkpoint-5")
    before = sorted(xor_fitness(genome, None) for genome in restored.population.values())
    restored.add_reporter(neat.Checkpointer(1, filename_prefix="later-"))
    scored = []
    restored.run(lambda genomes, config: score_xor(scored.extend(genomes) or genomes, config), 1)
    assert sorted(genome.fitness for _, genome in scored) == pytest.approx(before)
    again = neat.Checkpointer.restore_checkpoint("later-6")
    again.run(score_xor, 2)
    assert (again.generation, RunFile(again.path).generation_count()) == (9, 3)


def test_a_checkpoint_that_is_missing_foreign_or_damaged_is_refused(tmp_path, checkpointed):
    restore = neat.Checkpointer.restore_checkpoint
    with pytest.raises(FileError, match="There are: neat-checkpoint-2, neat-checkpoint-5"):
        restore("neat-checkpoint-3")
    (tmp_path / "theirs").write_bytes(gzip.compress(pickle.dumps(CASES)))
    with pytest.raises(FileError, match="cannot be restored as a checkpoint"):
        restore("theirs")
    whole = (tmp_path / "neat-checkpoint-2").read_bytes()
    for spoilt in (b"", whole[:-9], whole[:50] + b"x" + whole[51:], zlib.compress(b"text")):
        (tmp_path / "spoilt").write_bytes(spoilt)
        with pytest.raises(FileError, match=r"not a checkpoint of neatlab\.neat, or is damaged"):
            restore("spoilt")


def test_a_script_s_own_attributes_survive_a_checkpoint(tmp_path):
    config = config_of(tmp_path)
    config.path, config.genome_config.table = {"level": 3}, np.arange(4)
    population = neat.Population(config, seed=1)
    population.add_reporter(neat.Checkpointer(3))
    ages = []

    def age(genomes, config):
        score_xor(genomes, config)
        for _, genome in genomes:
            genome.place = getattr(genome, "place", 0) + 1
            genome.network = neat.nn.FeedForwardNetwork.create(genome, config)
        ages.append([genome.place for _, genome in genomes])

    population.run(age, 4)
    restored = neat.Checkpointer.restore_checkpoint("neat-checkpoint-2")
    assert restored.best_genome.network.activate([0, 1])
    restored.run(age, 1)
    assert ages[-1] == ages[-2]
    assert max(ages[-1]) > 1
    assert restored.config.path == {"level": 3}
    assert restored.config.genome_config.table.tolist() == [0, 1, 2, 3]


def test_an_attribute_that_cannot_be_kept_is_named(tmp_path, caplog):
    config = config_of(tmp_path)
    config.lock, config.level = threading.Lock(), 3
    population = neat.Population(config, seed=1)
    population.add_reporter(neat.Checkpointer(1))
    population.run(score_xor, 2)
    assert caplog.text.count("leave out the attribute lock") == 1
    assert neat.Checkpointer.restore_checkpoint("neat-checkpoint-1").config.level == 3


def test_a_subclass_saves_with_that_generation_s_best_in_hand(tmp_path):
    saved = []

    class Remembering(neat.Checkpointer):
        def post_evaluate(self, *_):
            self.scored = self.current_generation

        def save_checkpoint(self, *arguments):
            super().save_checkpoint(*arguments)
            saved.append(self.scored)

    population = neat.Population(config_of(tmp_path), seed=1)
    population.add_reporter(Remembering(1))
    population.run(score_xor, 3)
    assert saved == [0, 1, 2]
    assert len(list(tmp_path.glob("neat-checkpoint-*"))) == 3


class Pickling(neat.Checkpointer):
    def save_checkpoint(self, config, population, species_set, generation):
        with gzip.open(f"pickled-{generation}", "w") as file:
            pickle.dump((generation, config, population, species_set, random.getstate()), file)


def restore_by_hand(name):
    with gzip.open(name) as file:
        generation, config, population, species_set, state = pickle.load(file)
    restored = neat.Population(config, (population, species_set, generation))
    random.setstate(state)
    return restored


@pytest.mark.parametrize("restore", [neat.Checkpointer.restore_checkpoint, restore_by_hand])
def test_the_usual_tuple_goes_on_exactly(tmp_path, restore):
    population = neat.Population(config_of(tmp_path), seed=1)
    population.add_reporter(Pickling(3))
    population.run(with_chance, 5)
    restored = restore("pickled-2")
    restored.run(with_chance, 2)
    assert (restored.generation, story(restored.path)) == (5, story(population.path))


def test_a_pickled_population_goes_on_exactly(tmp_path):
    population = neat.Population(config_of(tmp_path), seed=1)
    population.run(score_xor, 3)
    twin = pickle.loads(pickle.dumps(population))
    for each in (population, twin):
        each.run(score_xor, 2)
        each.run(score_xor, 1)
    assert (twin.generation, story(twin.path)) == (6, story(population.path))


def test_a_checkpoint_of_neat_python_s_goes_on_with_its_genomes(tmp_path):
    config = config_of(tmp_path, neat_python, response_init_stdev=0.5, weight_mutate_power=0.7)
    theirs = neat_python.Population(config, seed=1)
    theirs.add_reporter(neat_python.Checkpointer(4))
    theirs.run(scoring(xor_fitness, neat_python), 4)
    expected = [xor_fitness(genome, config, neat_python) for genome in theirs.population.values()]
    restored = neat.Checkpointer.restore_checkpoint("neat-checkpoint-4")
    scores = [xor_fitness(genome, restored.config) for genome in restored.population.values()]
    assert scores == pytest.approx(expected)
    assert restored.run(score_xor, 2).fitness >= max(scores)
    assert (restored.generation, restored.config.genome_config.weight_mutate_power) == (6, 0.7)


class MakesAFolder:
    def __reduce__(self):
        return os.mkdir, ("made",)


def test_restoring_calls_no_function_that_a_pickle_names(tmp_path):
    (tmp_path / "odd").write_bytes(gzip.compress(pickle.dumps((0, MakesAFolder(), {}, None, None))))
    with pytest.raises(FileError, match=r"mkdir, and loading that could run code"):
        neat.Checkpointer.restore_checkpoint("odd")
    assert not (tmp_path / "made").exists()

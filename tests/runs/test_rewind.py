"""A run resumes, rebuilds, forks and repeats, through edits, a schedule and a harvest."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from building import adaptive_snake, continued, played, small, story

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.core.errors import FileError, SettingsError
from neatlab.engine.experiment import Experiment, Scheduled
from neatlab.execution.executors import Executor
from neatlab.replay.replay import Replay
from neatlab.runs.ancestry import trace_ancestors
from neatlab.runs.forking import experiment_that_repeats, fork
from neatlab.runs.rewind import rebuild_generation, rebuild_span
from neatlab.runs.run import Run
from neatlab.storage import run_writer
from neatlab.storage.presets import load_preset, save_preset
from neatlab.storage.run_file import RunFile
from neatlab.storage.run_format import RUN

LENGTH = 30
SCHEDULE = (
    Scheduled({"snake.fruit_weight": 5.0}, generation=9),
    Scheduled({"snake.turn_weight": 2.0}, score=0.1),
    Scheduled({"snake.energy": 50}, score=10_000),
)
EDITS = {4: {"population.size": 31}, 13: {"snake.board": 12}, 22: {"population.elites": 2}}
HARVEST = {"harvest.keep": 3, "harvest.round_length": 6, "harvest.keep_above": 1.0}


@pytest.fixture(params=["neat", "ga", "adaptive", "es"])
def original(request, tmp_path, monkeypatch):
    monkeypatch.setattr(run_writer, "CHECKPOINT_EVERY", 8)
    if request.param == "neat":
        experiment = small("snake", {"mutation.add_node": 0.3})
        edits = EDITS | {17: {"speciation.threshold": 0.7}}
    elif request.param in ("adaptive", "es"):
        experiment = adaptive_snake({"mutation.add_node": 0.3, "episodes.limit": 20})
        if request.param == "es":
            experiment = experiment.with_algorithm("es")
        edits = EDITS | {17: {"strategy.step": 0.9}, 22: {"episodes.limit": 33}}
    else:
        experiment, edits = small("paper-snake-2", HARVEST | {"network.lowest": -1}), EDITS
    played(replace(experiment, schedule=SCHEDULE), LENGTH, tmp_path / "original", edits)
    return RunFile(tmp_path / "original"), edits


def test_a_run_resumed_after_every_generation_equals_the_uninterrupted_one(original, tmp_path):
    file, edits = original
    assert {edit.scheduled for made in file.edits().values() for edit in made} == {None, 0, 1}
    played(file.experiment, 0, tmp_path / "resumed")
    for generation in range(1, LENGTH + 1):
        run = Run.resume(RunFile(tmp_path / "resumed"), Executor())
        run.test_champion()  # a test made only to report changes nothing
        continued(run, generation, edits)
    assert story(tmp_path / "resumed") == story(file.path)


@pytest.mark.parametrize("at", [0, 12, 21])
def test_an_unchanged_fork_repeats_the_original_without_its_file(original, at, tmp_path):
    file, _ = original
    expected, forked = story(file.path), fork(file, at, tmp_path / "fork")
    champion_line = [genome.id for genome in file.ancestry(file.champion().origin.genome)]
    file.path.unlink()
    assert forked.meta()["parent"] == {"name": "original", "file": "original", "generation": at}
    continued(Run.resume(forked, Executor()), LENGTH)
    assert story(forked.path) == expected
    assert [genome.id for genome in forked.ancestry(champion_line[-1])] == champion_line


def test_further_validation_leaves_the_past_as_it_was(tmp_path):
    run = Run.start(adaptive_snake({"episodes.limit": 20}), Executor(), tmp_path / "run")
    live = [run.step().champion for _ in range(LENGTH)]
    run.close("stopped")
    assert any(record and record.scored > record.promoted for record in live)
    assert [record.champion for record in RunFile(tmp_path / "run").records()] == live


def test_a_changed_fork_shares_only_the_past(original, tmp_path):
    file, _ = original
    forked = fork(file, 10, tmp_path / "fork")
    continued(Run.resume(forked, Executor()), 12, {11: {"population.size": 20}})
    assert story(forked.path)[:11] == story(file.path)[:11]
    assert story(forked.path)[11][-1] != story(file.path)[11][-1]
    with pytest.raises(SettingsError, match="has generations 0 to 11"):
        fork(forked, 12, tmp_path / "never")
    assert not (tmp_path / "never").exists()


def test_an_exported_preset_gives_the_same_run(original, tmp_path):
    file, _ = original
    save_preset(experiment_that_repeats(file), tmp_path / "again.toml")
    run = Run.start(load_preset(tmp_path / "again.toml"), Executor(), tmp_path / "again")
    assert len(list(run.evolve())) == LENGTH
    run.close("generations")
    assert story(tmp_path / "again") == story(file.path)


def test_every_stored_or_rebuilt_genome_replays_its_recorded_score(original):
    file, _ = original
    agents = [file.agent_of_row(row) for record in file.records() for row in record.featured]
    agents += [file.champion(generation) for generation in range(LENGTH)]
    past = rebuild_generation(file, 19)
    agents += [file.agent_of_row(row, past.genome(row["genome"])) for row in past.genome_rows(7)]
    assert max(agent.episode.score for agent in agents) > 0
    for agent in agents:
        seed, limit, score = vars(agent.episode).values()
        assert Replay(agent.task, agent.network, seed, limit).trace.score == score


def test_champions_ancestors_are_stored(original):
    file, _ = original
    for generation in range(LENGTH):
        assert file.ancestry(file.champion(generation).origin.genome)[0].parents == []


def test_any_other_genomes_ancestors_are_rebuilt(original):
    file, _ = original
    for id in rebuild_generation(file, 19).population.members["id"][::7].tolist():
        line = [ancestor.genome for ancestor in trace_ancestors(file, id, 19)]
        assert [each.parents[:1] for each in line] == [[], *([each.id] for each in line[:-1])]
        assert line[-1].id == id


def test_when_the_hash_disagrees_only_checkpoints_are_offered(original, tmp_path):
    path = shutil.copy(original[0].path, tmp_path / "other versions")
    with RUN.writing(path) as tables:
        ((generation, _, *rest),) = tables.rows("outcomes", "generation = 10")
        tables.put("outcomes", [(generation, 1, *rest)])
    with pytest.raises(FileError, match="fork at generation 8"):
        rebuild_generation(RunFile(path), 12)
    assert np.array_equal(
        rebuild_generation(RunFile(path), 8).population.members,
        rebuild_generation(original[0], 8).population.members,
    )


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_stored_genomes_are_exact_however_their_chains_were_cut(algorithm, tmp_path, monkeypatch):
    monkeypatch.setattr("neatlab.storage.genome_rows.LONGEST_CHAIN", 6)
    monkeypatch.setattr(run_writer, "CHECKPOINT_EVERY", 9)
    general = Experiment.general("xor", algorithm)
    experiment = general.changed({"population.size": 24, "run.keep_going": True})
    file = RunFile(played(replace(experiment, seed=1), 7, tmp_path / "run").writer.path)
    for generations in (8, 15, 30):  # each new writer stores some genomes again
        run = Run.resume(file, Executor(), changes={"run.generations": generations})
        run.close(run.finish())
    stored = set()
    for past in rebuild_span(file, 0, 29):
        for id in past.population.members["id"].tolist():
            if genome := file.genome(id):
                stored.add(id)
                for read in (genome, file.ancestry(id)[-1]):
                    assert read.nodes.tobytes() == past.genome(id).nodes.tobytes()
                    assert read.connections.tobytes() == past.genome(id).connections.tobytes()
    assert stored >= {id for record in file.records() for id in record.featured["genome"].tolist()}


@pytest.fixture
def stored(tmp_path):
    path = played(small("snake"), 10, tmp_path / "run").writer.path
    with RUN.reading(path) as tables:
        return path, list(tables.rows("genomes"))


def test_a_child_takes_little_room_beside_its_parent(stored):
    _, rows = stored
    alone = np.mean([len(row[4]) for row in rows if not row[5]])
    assert np.mean([len(row[4]) for row in rows if row[5]]) < 0.6 * alone


def test_a_child_is_refused_without_its_parent(stored):
    path, rows = stored
    id, _, parents, *_ = next(row for row in rows if row[5])
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM genomes WHERE id = ?", json.loads(parents)[:1])
    with pytest.raises(FileError, match=f"damaged.*an ancestor of genome {id} is missing"):
        RunFile(path).genome(id)

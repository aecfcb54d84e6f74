"""Files from every release still open. Each folder has the make.sh that made them."""

import csv
import io
import json
import runpy
import shutil
import sqlite3
import sys
import threading
import typing
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from building import FIXTURES, ROOT, continued, played

from neatlab import neat
from neatlab.core.errors import FileError, SaveError
from neatlab.engine.evaluation.champion import ChampionRecord
from neatlab.engine.history.history import History
from neatlab.exchange.tables import history_csv
from neatlab.execution.discovery import load_code
from neatlab.execution.executors import Executor, executor_for
from neatlab.replay.replay import Replay
from neatlab.runs.forking import fork
from neatlab.runs.rewind import rebuild_generation, rebuild_span
from neatlab.runs.run import Run
from neatlab.storage import layouts
from neatlab.storage.champion_file import champion_from, champion_text, load_champion
from neatlab.storage.checkpoints import pack_arrays, pack_state, unpack_arrays, unpack_state
from neatlab.storage.migration import version_1
from neatlab.storage.migration.documents import upgraded_preset
from neatlab.storage.presets import load_preset
from neatlab.storage.run_file import RunFile
from neatlab.storage.study_file import StudyFile
from neatlab.storage.tables import checksum
from neatlab.studies.trials import StudyRunner
from neatlab.tasks.task import Spec

FIRST, SECOND, THIRD = (FIXTURES / f"version-{number}" for number in (1, 2, 3))
RUNS = sorted(path.relative_to(FIXTURES).as_posix() for path in FIXTURES.glob("*/*.neatlab"))
PLAYABLE = [name for name in RUNS if "script" not in name]
CHAMPIONS = sorted(path.relative_to(FIXTURES).as_posix() for path in FIXTURES.glob("*/*.json"))
CODE = {
    path.stem: path for path in (*(ROOT / "examples").glob("*.py"), *SECOND.glob("infinite*.py"))
}

# The fixtures were made on Linux, and another system's exp, sin and tanh have other last bits.
as_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It compares to the last bit")
ADAPTING = "version-2/adaptive.neatlab", "version-2/fork.neatlab"  # their steps pass through exp
REBUILT = [pytest.param(name, marks=[as_on_linux] * (name in ADAPTING)) for name in RUNS]


def copied(name, folder):
    return RunFile(Path(shutil.copy(FIXTURES / name, folder)))


def course(file):
    """Return what decides a run's future, and what the run has cost."""
    outcomes = file.outcomes(0, 10**9)
    return [
        (
            outcome.fingerprint,
            outcome.results.evaluations.tobytes(),
            outcome.results.new_champion,
            record.statistics["env_steps"],
        )
        for outcome, record in zip(outcomes, file.records(), strict=True)
    ]


def resumed(file, name):
    stem = Path(name).stem
    code = load_code([CODE[stem]]) if stem in CODE else None
    executor = executor_for(file.experiment.with_code(code).task, 1) if code else Executor()
    return Run.resume(file, executor, code)


def version_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("name", REBUILT)
def test_every_generation_rebuilds_from_the_start(name, monkeypatch):
    old = RunFile(FIXTURES / name)
    monkeypatch.setattr(old, "checkpoint_at", lambda generation: (-1, None))
    rebuilt = rebuild_span(old, 0, old.generation_count() - 1)
    for record, past in zip(old.records(), rebuilt, strict=True):
        id = int(record.featured[0]["genome"])
        assert past.genome(id).connections.tobytes() == old.genome(id).connections.tobytes()


@pytest.mark.parametrize("name", REBUILT)
def test_a_generation_rebuilds_from_its_checkpoint(name, thorough):
    old = RunFile(FIXTURES / name)
    for record in old.records()[:: -1 if thorough else -4]:
        ids = rebuild_generation(old, record.generation).population.members["id"]
        assert set(record.featured["genome"]) <= set(ids)


@pytest.mark.parametrize(
    "name", [name for name in PLAYABLE if Path(name).stem not in {*CODE, "pictures"}]
)
@as_on_linux
def test_stored_genomes_replay_their_scores(name):
    old = RunFile(FIXTURES / name)
    for record in old.records()[::3]:
        for agent in (old.champion(record.generation), old.agent_of_row(record.featured[0])):
            seed, limit, score = vars(agent.episode).values()
            assert Replay(agent.task, agent.network, seed, limit).trace.score == score


@pytest.mark.parametrize("name", ["version-1/options.neatlab", "version-2/adaptive.neatlab"])
def test_reading_leaves_the_file_as_it_was(name, tmp_path):
    old = copied(name, tmp_path)
    rebuild_generation(old, 7)
    assert old.champion().test
    assert old.path.read_bytes() == (FIXTURES / name).read_bytes()


# Release 0.2.0 ranked an infinite fitness last, and a fork does not repeat that mistake.
# A learner's last bits depend on the processor.
@pytest.mark.parametrize(
    "name", [name for name in PLAYABLE if "infinite" not in name and "learner" not in name]
)
@as_on_linux
def test_a_fork_repeats_the_original(name, tmp_path):
    old = RunFile(FIXTURES / name)
    forked = fork(old, 1, tmp_path / "forked")
    run = continued(resumed(forked, name), old.generation_count())
    assert run.history.task_changes == []
    assert course(forked) == course(old)


@pytest.mark.parametrize(
    ("name", "generation"), [("adaptive", 24), ("cartpole", 24), ("novelty", 6), ("map", 9)]
)
@as_on_linux
def test_a_late_fork_has_all_the_state_of_the_original(name, generation, tmp_path):
    old = RunFile(SECOND / f"{name}.neatlab")
    forked = fork(old, generation, tmp_path / "forked")
    continued(resumed(forked, name), old.generation_count())
    assert course(forked) == course(old)


@pytest.mark.parametrize(
    "name",
    [f"version-{run}.neatlab" for run in ("1/options", "1/harvest", "2/adaptive", "2/map", "2/es")],
)
def test_resuming_upgrades_the_file_without_loss(name, tmp_path):
    old = copied(name, tmp_path)
    count, before, champion = old.generation_count(), course(old), champion_text(old.champion())
    edits, experiment = old.edits(), old.experiment
    continued(Run.resume(old, Executor()), count + 2)
    assert (version_of(old.path), old.generation_count()) == (3, count + 2)
    assert (course(old)[:count], champion_text(old.champion(count - 1))) == (before, champion)
    assert (old.edits(), RunFile(old.path).experiment) == (edits, experiment)


def test_a_stored_learner_goes_on_with_its_critics(tmp_path):
    old = copied("version-3/learner.neatlab", tmp_path)
    _, stored = old.learner_at(4)
    run = Run.resume(old, Executor())
    run.edit({"learner.enabled": True})
    assert continued(run, 6).state.learner.networks.updates > stored.updates > 0


def test_an_upgrade_that_fails_leaves_the_older_version(tmp_path, monkeypatch):
    old = copied("version-1/xor.neatlab", tmp_path)
    before = old.path.read_bytes()
    monkeypatch.setitem(version_1.RUN.queries, "genomes", "SELECT 1")
    with pytest.raises(SaveError):
        old.annotate(notes="mine")
    assert old.path.read_bytes() == before


def test_a_migration_does_not_hide_damage(tmp_path):
    old = copied("version-2/es.neatlab", tmp_path)
    with closing(sqlite3.connect(old.path)) as database, database:
        database.execute("UPDATE outcomes SET crowned = 5 WHERE generation = 3")
    with pytest.raises(FileError, match="damaged"):
        old.outcomes(3, 3)


@pytest.mark.parametrize("stem", ["version-1/options", "version-2/adaptive", "version-3/grown"])
def test_exports_equal_those_of_the_release(stem):
    file = RunFile(FIXTURES / f"{stem}.neatlab")
    with (FIXTURES / f"{stem}.csv").open(newline="", encoding="utf-8") as released:
        ours = io.StringIO(history_csv(History(file.records())), newline="")
        assert list(csv.reader(ours)) == list(csv.reader(released))
    assert champion_text(file.champion()) == champion_text(load_champion(FIXTURES / f"{stem}.json"))


def holds(whole, part):
    """Return whether a JSON value has all that another has. It may have more fields."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("name", CHAMPIONS)
def test_a_champion_keeps_every_field(name):
    text = (FIXTURES / name).read_text("utf-8")
    text = text.replace('left leg", "contact: right leg', 'right leg", "contact: left leg')
    released = json.loads(text) | {"version": 3}
    released.pop("checksum", None)
    assert holds(json.loads(champion_text(load_champion(FIXTURES / name))), released)


@pytest.mark.parametrize(
    ("preset", "run"),
    [
        ("1/founders", "1/founders"),
        ("1/preset", "1/neat"),
        ("2/exported", "2/adaptive"),
        ("3/grown", "3/grown"),
    ],
)
@as_on_linux
def test_presets_give_the_runs_that_they_were_exported_from(preset, run, tmp_path):
    original = RunFile(FIXTURES / f"version-{run}.neatlab")
    experiment = load_preset(FIXTURES / f"version-{preset}.toml")
    played(experiment, original.generation_count(), tmp_path / "again")
    assert course(RunFile(tmp_path / "again")) == course(original)


def test_a_stored_lander_has_its_legs_named_rightly():
    legs = RunFile(SECOND / "lander.neatlab").spec.inputs[6:]
    assert legs == ["contact: right leg", "contact: left leg"]


def test_a_study_opens_whole():
    trials = StudyFile(FIRST / "study.neatstudy").trials_of(0)
    assert [trial.summary.seed for trial in trials] == [1, 2]


@pytest.mark.parametrize("folder", [FIRST, SECOND, THIRD], ids=["1", "2", "3"])
def test_a_study_goes_on_as_it_would_have(folder, tmp_path):
    whole, path = StudyFile(folder / "arms.neatstudy"), tmp_path / "study"
    shutil.copy(whole.path, path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM trials WHERE arm = 1 AND number = 1")
        if folder != FIRST:
            count = checksum("manifest", "trials", 3), 3
            database.execute(
                "UPDATE manifest SET checksum = ?, value = ? WHERE key = 'trials'", count
            )
    runner = StudyRunner(1, threading.Event())
    assert len(list(runner.play(runner.reopen(path)))) == 1
    assert version_of(path) == 3
    for ours, released in zip(StudyFile(path).trials_of(1), whole.trials_of(1), strict=True):
        assert ours.curves[:-1].tolist() == released.curves[:-1].tolist()
        assert (
            champion_from(ours.champion, "").origin == champion_from(released.champion, "").origin
        )


@pytest.mark.parametrize(
    ("folder", "name"), [(SECOND, "script"), (SECOND, "recurrent-script"), (THIRD, "script")]
)
@pytest.mark.parametrize("has_run", [True, False])
def test_a_scripts_checkpoint_goes_on(folder, name, has_run, tmp_path):
    # A checkpoint names its run by the full path, which is another here.
    arrays = unpack_arrays((folder / f"{name}-checkpoint-5").read_bytes())
    run = (folder if has_run else tmp_path) / f"{name}.neatlab"
    arrays["facts_json"] = json.dumps(json.loads(str(arrays["facts_json"])) | {"run": str(run)})
    (tmp_path / "checkpoint").write_bytes(pack_arrays(arrays))
    population = neat.Checkpointer.restore_checkpoint(tmp_path / "checkpoint")
    saved = RunFile(folder / f"{name}.neatlab").champion(5)
    assert population.best_genome.fitness == saved.training.mean
    eval_genomes = runpy.run_path(str(SECOND / "script.py"))["eval_genomes"]
    population.run(eval_genomes, 2)
    assert population.generation == 8


@pytest.mark.parametrize("name", RUNS)
def test_the_migration_writes_out_every_newer_setting(name):
    """A new setting needs its old value in NEWER_SETTINGS, or its default could never change."""
    file = RunFile(FIXTURES / name)
    document = upgraded_preset(file.meta()["experiment"])
    stored = {
        f"{section}.{field}"
        for section, fields in document.items()
        if isinstance(fields, dict)
        for field in fields
    }
    assert stored == set(file.experiment.settings)


def test_the_layouts_hold_all_that_the_engine_has():
    for layout in layouts.ARRAYS:
        assert layout.stored.names == layout.engine.names
    assert set(Spec.model_fields) == layouts.SPEC_FIELDS
    assert set(ChampionRecord.model_fields) == layouts.CHAMPION_RECORD_FIELDS


def test_a_column_or_a_field_that_the_engine_gains_reads_as_its_default(monkeypatch):
    file = RunFile(FIRST / "xor.neatlab")
    before, (_, state) = file.outcomes(3, 3)[0].results.evaluations, file.checkpoint_at(0)
    wider = np.dtype([("novelty", "f8"), *layouts.EVALUATIONS.engine.descr])
    monkeypatch.setattr(layouts, "EVALUATIONS", layouts.EVALUATIONS._replace(engine=wider))
    after = file.outcomes(3, 3)[0].results.evaluations
    assert (after["score"].tolist(), after["novelty"].any()) == (before["score"].tolist(), False)

    class Grown(typing.NamedTuple):
        next_id: int
        step: float = 0.5

    assert unpack_state(pack_state(state), Grown) == (state.next_id, 0.5)

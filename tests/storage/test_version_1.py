"""Files that release 0.1.0 made. fixtures/version-1/make.sh says how."""

import csv
import io
import json
import shutil
import sqlite3
import threading
import typing
from contextlib import closing

import numpy as np
import pytest
from building import FIXTURES, ROOT, continued, played

from neatlab.errors import SaveError
from neatlab.evaluation.champion import ChampionRecord
from neatlab.exchange.tables import history_csv
from neatlab.execution.discovery import load_code
from neatlab.execution.executors import Executor, executor_for
from neatlab.history.history import History
from neatlab.replay.replay import Replay
from neatlab.runs.rewind import fork, rebuild_generation
from neatlab.runs.run import Run
from neatlab.storage import layouts, migration
from neatlab.storage.champion_file import champion_from, champion_text, load_champion
from neatlab.storage.checkpoints import pack_state, unpack_state
from neatlab.storage.presets import load_preset
from neatlab.storage.run_file import RunFile
from neatlab.storage.study_file import StudyFile
from neatlab.studies.trials import StudyRunner
from neatlab.tasks.task import Spec

OLD = FIXTURES / "version-1"
RUNS = sorted(path.stem for path in OLD.glob("*.neatlab"))
OWN_TASKS = ("catch", "majority")


@pytest.fixture(params=RUNS)
def old(request, tmp_path):
    return RunFile(shutil.copy(OLD / f"{request.param}.neatlab", tmp_path / request.param))


def course(file):
    """What decides a run's future, and what it has cost."""
    outcomes = file.outcomes(0, 10**9)
    return [
        (
            outcome.fingerprint,
            outcome.evaluations.tobytes(),
            outcome.crowned,
            record.statistics["env_steps"],
        )
        for outcome, record in zip(outcomes, file.records(), strict=True)
    ]


def resumed(file, name):
    code = load_code([ROOT / "examples" / f"{name}.py"]) if name in OWN_TASKS else None
    executor = executor_for(file.experiment.with_code(code).task, 1) if code else Executor()
    return Run.resume(file, executor, code)


def version_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def test_every_generation_rebuilds_and_replays_and_the_file_stays_as_it_was(old):
    before = old.path.read_bytes()
    for record in old.records():
        past = rebuild_generation(old, record.generation)
        row = record.featured[0]
        assert past.genome(row["genome"]).connections.tobytes() == (
            old.genome(int(row["genome"])).connections.tobytes()
        )
        if old.path.name not in OWN_TASKS:
            for agent in (old.champion(record.generation), old.agent_of_row(row)):
                seed, limit, score = vars(agent.episode).values()
                assert Replay(agent.task, agent.network, seed, limit).trace.score == score
    assert old.champion().test or old.meta()["stop_reason"] == "stopped"
    assert old.path.read_bytes() == before


def test_a_fork_repeats_the_original(old, tmp_path):
    forked = fork(old, 1, tmp_path / "forked")
    run = continued(resumed(forked, old.path.name), old.generation_count())
    assert run.history.task_changes == []
    assert course(forked) == course(old)


@pytest.mark.parametrize("name", ["options", "harvest"])
def test_resuming_upgrades_the_file_and_keeps_all_of_it(name, tmp_path):
    old = RunFile(shutil.copy(OLD / f"{name}.neatlab", tmp_path / name))
    count, before, champion = old.generation_count(), course(old), champion_text(old.champion())
    edits, experiment = old.edits(), old.experiment
    continued(Run.resume(old, Executor()), count + 2)
    assert (version_of(old.path), old.generation_count()) == (2, count + 2)
    assert (course(old)[:count], champion_text(old.champion(count - 1))) == (before, champion)
    assert (old.edits(), RunFile(old.path).experiment) == (edits, experiment)


def test_an_upgrade_that_fails_leaves_version_1(tmp_path, monkeypatch):
    old = RunFile(shutil.copy(OLD / "xor.neatlab", tmp_path / "xor"))
    before = old.path.read_bytes()
    monkeypatch.setitem(migration.RUN_1.queries, "genomes", "SELECT 1")
    with pytest.raises(SaveError):
        old.annotate(notes="mine")
    assert old.path.read_bytes() == before


def test_exports_equal_those_of_the_release():
    file = RunFile(OLD / "options.neatlab")
    with (OLD / "options.csv").open(newline="", encoding="utf-8") as released:
        ours = io.StringIO(history_csv(History(file.records())), newline="")
        assert list(csv.reader(ours)) == list(csv.reader(released))
    ours, released = file.champion(), load_champion(OLD / "options.json")
    assert ours.network.connections.tobytes() == released.network.connections.tobytes()
    assert (ours.test, ours.episode, ours.origin) == (
        released.test,
        released.episode,
        released.origin,
    )


@pytest.mark.parametrize("name", ["champion.json", "options.json"])
def test_a_champion_keeps_every_field(name):
    released = json.loads((OLD / name).read_text("utf-8"))
    now = json.loads(champion_text(load_champion(OLD / name)))
    assert released.pop("spec").items() <= now.pop("spec").items()
    assert (released | {"version": 2}).items() <= now.items()


def test_presets_give_the_runs_that_they_were_exported_from(tmp_path):
    for preset, run in (("founders", "founders"), ("preset", "neat")):
        original = RunFile(OLD / f"{run}.neatlab")
        played(load_preset(OLD / f"{preset}.toml"), original.generation_count(), tmp_path / run)
        assert course(RunFile(tmp_path / run)) == course(original)


def test_a_study_opens_whole_and_goes_on(tmp_path):
    assert [trial.summary.seed for trial in StudyFile(OLD / "study.neatstudy").trials_of(0)] == [
        1,
        2,
    ]
    whole, path = StudyFile(OLD / "arms.neatstudy"), tmp_path / "study"
    shutil.copy(whole.path, path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM trials WHERE arm = 1 AND number = 1")
    runner = StudyRunner(1, threading.Event())
    assert len(list(runner.play(runner.reopen(path)))) == 1
    assert version_of(path) == 2
    for ours, released in zip(StudyFile(path).trials_of(1), whole.trials_of(1), strict=True):
        assert ours.curves[:-1].tolist() == released.curves[:-1].tolist()
        assert (
            champion_from(ours.champion, "").origin == champion_from(released.champion, "").origin
        )


@pytest.mark.parametrize("name", RUNS)
def test_the_migration_writes_out_every_newer_setting(name):
    """A new setting needs its old value in NEWER_SETTINGS, or its default could never change."""
    file = RunFile(OLD / f"{name}.neatlab")
    document = file.meta()["experiment"]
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
    file = RunFile(OLD / "xor.neatlab")
    before, (_, state) = file.outcomes(3, 3)[0].evaluations, file.checkpoint_at(0)
    wider = np.dtype([("novelty", "f8"), *layouts.EVALUATIONS.engine.descr])
    monkeypatch.setattr(layouts, "EVALUATIONS", layouts.EVALUATIONS._replace(engine=wider))
    after = file.outcomes(3, 3)[0].evaluations
    assert (after["score"].tolist(), after["novelty"].any()) == (before["score"].tolist(), False)

    class Grown(typing.NamedTuple):
        next_id: int
        step: float = 0.5

    assert unpack_state(pack_state(state), Grown) == (state.next_id, 0.5)

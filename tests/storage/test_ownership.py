"""A run writes to its own file only, stores what it accepts, and outwaits readers."""

import shutil
import sqlite3
import subprocess
import sys
import threading

import pytest
from building import continued, played, small, story

import neatlab
from neatlab.core.errors import FileBusy, FileLost
from neatlab.execution.executors import Executor
from neatlab.runs.forking import fork
from neatlab.runs.run import Run
from neatlab.storage import ownership
from neatlab.storage.run_file import RunFile
from neatlab.storage.study_file import FailedTrial, StudyFile
from neatlab.studies.arms import arms_of

BRIEF = {"run.generations": 5, "run.keep_going": True, "population.size": 20}


def test_a_change_of_folder_does_not_change_the_file(tmp_path, monkeypatch):
    (tmp_path / "other").mkdir()
    theirs = played(small("xor"), 2, tmp_path / "other" / "run").writer.path
    before = theirs.read_bytes()
    monkeypatch.chdir(tmp_path)
    run = neatlab.evolve("xor", BRIEF, out="run")
    monkeypatch.chdir(theirs.parent)
    run.finish()
    assert (theirs.read_bytes(), RunFile(tmp_path / "run").generation_count()) == (before, 5)


@pytest.mark.parametrize(
    ("fate", "said"), [("renamed", "renamed to away"), ("deleted", "moved, deleted or replaced")]
)
def test_a_run_never_writes_to_another_that_has_taken_its_name(fate, said, tmp_path):
    path, away = tmp_path / "run", tmp_path / "away"
    first = Run.start(small("xor"), Executor(), path)
    first.step()
    first.save()
    if fate == "renamed":
        path.rename(away)
    else:
        shutil.copy(path, away)
        path.unlink()
    second = Run.start(small("xor", seed=2), Executor(), path)
    second.save()
    before = path.read_bytes()
    with pytest.raises(FileLost, match=f"{said}.*left untouched"):
        continued(first, 4)
    assert path.read_bytes() == before
    assert ownership.is_being_written(path)
    second.close("stopped")
    away.replace(path)  # put back, it loses nothing
    continued(first, 6)
    assert story(path) == story(played(small("xor"), 6, tmp_path / "whole").writer.path)


def test_a_live_run_that_was_moved_does_not_lock_the_run_that_is_put_in_its_place(tmp_path):
    path = tmp_path / "run"
    first = Run.start(small("xor"), Executor(), path)
    path.rename(tmp_path / "away")
    played(small("xor", seed=2), 2, tmp_path / "other").writer.path.rename(path)
    assert not ownership.is_being_written(path)
    continued(Run.resume(RunFile(path), Executor()), 4)
    first.writer.abandon()
    assert RunFile(path).generation_count() == 4
    assert sorted(each.name for each in tmp_path.iterdir()) == ["away", "run"]


def test_an_older_copy_of_itself_is_not_a_runs_own_file(tmp_path):
    run = Run.start(small("xor"), Executor(), tmp_path / "run")
    run.save()
    shutil.copy(tmp_path / "run", tmp_path / "backup")
    run.step()
    run.save()
    shutil.copy(tmp_path / "backup", tmp_path / "run")
    with pytest.raises(FileLost):
        continued(run, 3)
    run.writer.abandon()
    assert RunFile(tmp_path / "run").generation_count() == 0


def test_a_reader_notices_that_its_run_was_replaced(tmp_path):
    file = RunFile(played(small("xor"), 2, tmp_path / "run").writer.path)
    played(small("xor", seed=2), 2, tmp_path / "other").writer.path.replace(file.path)
    with pytest.raises(FileLost, match="another run now"):
        Run.resume(file, Executor())


def test_a_study_notices_that_its_file_was_replaced(tmp_path):
    arms = arms_of([("xor", small("xor"))], {}, 1, seed=1)
    study = StudyFile.create(tmp_path / "study", arms)
    StudyFile.create(tmp_path / "second", arms).path.replace(study.path)
    with pytest.raises(FileLost):
        study.add(FailedTrial(0, 0, "no"))
    assert StudyFile(study.path).ended == 0


def test_an_accepted_edit_outlives_a_run_that_never_plays_it(tmp_path):
    played(small("xor"), 5, tmp_path / "whole", {3: {"population.size": 40}})
    parent = RunFile(played(small("xor"), 5, tmp_path / "parent").writer.path)
    fork(parent, 2, tmp_path / "forked", {"population.size": 40})
    run = Run.resume(fork(parent, 2, tmp_path / "edited"), Executor())
    run.edit({"population.size": 40})
    run.writer.abandon()  # as a kill would
    for name in ("forked", "edited"):
        continued(Run.resume(RunFile(tmp_path / name), Executor()), 5)
        assert story(tmp_path / name) == story(tmp_path / "whole")
        assert RunFile(tmp_path / name).pending_edits() == {}


def test_a_run_outwaits_a_reader(tmp_path, monkeypatch):
    monkeypatch.setattr(ownership, "NOTICE_SECONDS", 0.1)
    said, reader_gone = [], threading.Event()

    def notify(text):
        said.append(text)
        if not reader_gone.is_set():
            reader_gone.set()
            threading.Timer(0.6, reader.close).start()

    run = Run.start(small("xor"), Executor(), tmp_path / "run", notify)
    reader = sqlite3.connect(tmp_path / "run", check_same_thread=False)
    reader.execute("BEGIN").execute("SELECT * FROM meta").fetchone()
    continued(run, 4)
    assert "another program has a query" in said[0]
    assert RunFile(tmp_path / "run").generation_count() == 4


def test_a_cancelled_run_gives_up_on_a_reader(tmp_path, monkeypatch):
    monkeypatch.setattr(ownership, "LAST_WAIT_SECONDS", 0.1)
    run = Run.start(small("xor"), Executor(), tmp_path / "run")
    run.save()
    reader = sqlite3.connect(tmp_path / "run")
    reader.execute("BEGIN").execute("SELECT * FROM meta").fetchone()
    run.executor.cancel()
    with pytest.raises(FileBusy, match="another program has a query"):
        run.close("stopped")
    reader.close()
    run.close("stopped")


KILLED_WHILE_FORKING = """
import os, pathlib
from neatlab.runs.forking import fork
from neatlab.storage.run_file import RunFile
from neatlab.storage.tables import Tables

def put_or_die(tables, table, rows, put=Tables.put):
    if table == "genomes":
        os._exit(9)  # as after a kill, nothing is tidied
    put(tables, table, rows)

Tables.put = put_or_die
fork(RunFile(pathlib.Path("parent")), 1, pathlib.Path("child"))
"""


def test_a_file_appears_whole_or_not_at_all(tmp_path):
    parent = RunFile(played(small("xor"), 3, tmp_path / "parent").writer.path)
    done = subprocess.run([sys.executable, "-c", KILLED_WHILE_FORKING], cwd=tmp_path)
    assert done.returncode == 9
    assert not (tmp_path / "child").exists()
    assert fork(parent, 1, tmp_path / "child").generation_count() == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["child", "parent"]

"""The window on a run that another program writes."""

import os

import pytest
from building import played, small, spawn, story, wait_until

from neatlab.execution.executors import Executor
from neatlab.gui.models.open_run import Status
from neatlab.runs.run import Run
from neatlab.storage.run_file import RunFile


def advance(run, generations):
    for _ in range(generations):
        run.step()
    run.save()


@pytest.fixture
def followed(lab, tmp_path):
    path = tmp_path / "outside.neatlab"
    run = Run.start(small("snake"), Executor(), path)
    run.save()
    lab.window.commands.open(path)
    lab.until(lambda: lab.model.status is Status.FOLLOWING)
    run.edit({"population.size": 30})
    advance(run, 3)
    lab.until(lambda: len(lab.model.history) == 3 and lab.playback.frame)
    yield run
    run.writer.abandon()


def test_a_followed_run_shows_what_its_writer_does(lab, followed):
    assert f"(process {os.getpid()})" in lab.window.status.line.text()
    assert lab.model.champion.origin == followed.champion.origin
    assert lab.model.draft.value("population.size") == 30


def test_a_followed_run_is_read_only(lab, followed):
    path = followed.writer.path
    before = path.read_bytes()
    toolbar = lab.toolbar
    size = lab.setting("population.size")
    controls = toolbar.start, toolbar.stop, toolbar.pace, *size.editors
    assert not any(control.isEnabled() for control in controls)
    size.commit(50)
    assert f"(process {os.getpid()}). Fork it" in lab.answer()
    lab.models.library.annotate(path, name="mine")
    assert f"(process {os.getpid()}). Wait" in lab.answer()
    assert path.read_bytes() == before


def test_a_run_is_followed_again_when_it_is_resumed(lab, followed, tmp_path):
    path = followed.writer.path
    test = followed.test_champion()
    followed.close("generations")
    lab.until_ended()
    assert lab.model.champion.test == test
    assert lab.model.message == "The limit on generations is reached."
    assert all(each.isEnabled() for each in lab.setting("population.size").editors)
    run = Run.resume(RunFile(path), Executor())
    advance(run, 2)
    lab.until(lambda: lab.model.status is Status.FOLLOWING and len(lab.model.history) == 5)
    run.close("stopped")
    lab.until_ended()
    alone = played(small("snake"), 5, tmp_path / "alone", {0: {"population.size": 30}})
    assert story(path) == story(alone.writer.path)


def test_a_run_whose_writer_was_killed_is_continued(lab, tmp_path):
    path = tmp_path / "killed.neatlab"
    words = "run xor --seed 1 --generations 0 --keep-going --set population.size=24 --out"
    with spawn(*words.split(), path) as command:
        try:
            wait_until(path.exists)
            lab.window.commands.open(path)
            lab.until(lambda: lab.model.status is Status.FOLLOWING and lab.model.history)
            assert lab.model.writer == f"neatlab (process {command.pid})"
        finally:
            command.kill()
    lab.until_ended()
    saved = RunFile(path).generation_count()
    assert (len(lab.model.history), lab.model.message) == (saved, "The run was cut off.")
    assert lab.toolbar.start.text() == "Continue"
    lab.click(lab.toolbar.start)
    lab.until(lambda: len(lab.model.history) > saved)


def test_a_new_run_leaves_the_followed_one_alone(lab, tmp_path):
    run = Run.start(small("xor", {"run.generations": 2}), Executor(), tmp_path / "outside")
    advance(run, 1)
    lab.window.commands.open(run.writer.path)
    lab.until(lambda: lab.model.status is Status.FOLLOWING)
    lab.click(lab.toolbar.new_run)
    advance(run, 5)
    run.close("stopped")
    lab.until_ended()
    lab.idle(400)
    assert lab.model.file.path != run.writer.path
    assert len(lab.model.history) == 2

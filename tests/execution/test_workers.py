"""Real worker processes, and a task that misbehaves in them."""

import threading

import numpy as np
import pytest
from building import UNRULY, continued, own_workers, played, small, story, wait_until

from neatlab.errors import Cancelled, TaskError
from neatlab.execution.discovery import load_code
from neatlab.execution.executors import executor_for
from neatlab.execution.workers import Workers
from neatlab.runs.run import Run
from neatlab.storage.run_file import RunFile


@pytest.fixture
def switch(tmp_path):
    return tmp_path / "switch"


@pytest.fixture(scope="module")
def code():
    return load_code([UNRULY])


@pytest.fixture
def unruly(switch, code):
    options = {"environment.id": "Unruly", "environment.options": {"switch": str(switch)}}
    return small("gymnasium", options).with_code(code)


@pytest.mark.parametrize("preset", ["snake", "snake-ga", "lunar-lander"])
def test_one_seed_gives_one_history_with_any_number_of_workers(preset, tmp_path):
    experiment = small(preset, {"episodes.first_limit": 60, "episodes.validation": 2})
    played(experiment, 3, tmp_path / "here")
    played(experiment, 3, tmp_path / "two", executor=executor_for(experiment.task, 2))
    assert story(tmp_path / "here") == story(tmp_path / "two")
    assert own_workers() == []


def test_after_any_fault_the_run_goes_on_as_if_it_had_had_none(unruly, switch, tmp_path):
    played(unruly, 5, tmp_path / "sound")
    run = Run.start(unruly, executor_for(unruly.task, 1), tmp_path / "faulty")
    for fault, message in (
        (
            "raise",
            r'(?s)^The task raised.*call last\):\n  File "[^"]*unruly.py".*the wheel came off',
        ),
        ("crash", "A worker process died"),
        ("hang", "no progress for 1 s"),
    ):
        run.step()
        switch.write_text(fault)
        run.edit({"run.hang_seconds": 1 if fault == "hang" else 120})
        with pytest.raises(TaskError, match=message):
            run.step()
        switch.unlink()
    run.close("failed")
    assert own_workers() == []
    continued(
        Run.resume(RunFile(tmp_path / "faulty"), executor_for(unruly.task, 1), unruly.code), 5
    )
    assert story(tmp_path / "faulty") == story(tmp_path / "sound")


def test_cancelling_drops_the_generation_and_its_workers(unruly, switch):
    run = Run.start(unruly, executor_for(unruly.task, 1), None)
    switch.write_text("hang")
    threading.Timer(0.2, run.executor.cancel).start()
    with pytest.raises(Cancelled):
        run.step()
    assert (run.state.generation, own_workers()) == (0, [])


@pytest.mark.parametrize("fault", ["nan", "inf", "none"])
def test_scores_that_are_not_finite_are_counted_and_rank_last(unruly, switch, fault, tmp_path):
    switch.write_text(fault)
    history = played(unruly, 4, tmp_path / "run").history
    assert history.series("not_finite")[0] > 0
    assert np.isfinite(history.series("best_fitness")).all()
    assert RunFile(tmp_path / "run").champion().origin.genome == history.champion.genome


def test_cancelling_while_a_large_job_is_being_sent_leaves_no_thread():
    before = set(threading.enumerate())
    workers = Workers(1, stop := threading.Event())
    workers.open()
    stop.set()
    with pytest.raises(Cancelled):
        workers.call(len, bytes(10**7))
    wait_until(lambda: set(threading.enumerate()) <= before, seconds=10)

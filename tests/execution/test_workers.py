"""These tests run a task that misbehaves in real worker processes."""

import os
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from building import IS_WINDOWS, UNRULY, continued, own_workers, played, small, story, wait_until

from neatlab.core.errors import Cancelled, TaskError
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


def test_cancelling_leaves_nothing_of_the_generation(unruly, switch):
    run = Run.start(unruly, executor_for(unruly.task, 1), None)
    switch.write_text("hang")
    threading.Timer(0.2, run.executor.cancel).start()
    with pytest.raises(Cancelled):
        run.step()
    assert (run.state.generation, own_workers()) == (0, [])


@pytest.mark.parametrize("fault", ["nan", "none"])
def test_a_missing_score_ranks_last(unruly, switch, fault, tmp_path):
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


def test_a_worker_starts_pygames_display_on_a_driver_that_shows_nothing():
    def start_display():
        import pygame

        pygame.display.init()
        return pygame.display.get_driver()

    with closing(Workers(1, threading.Event())) as workers:
        assert workers.call(start_display) == ("offscreen" if sys.platform == "linux" else "dummy")


NEAR_THE_FILE_LIMIT = """
import os, resource, threading
from neatlab.execution.workers import Workers
resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
taken = [os.open(os.devnull, os.O_RDONLY) for _ in range(245)]  # as other pools would
print(*Workers(1, threading.Event()).attempt_each(len, [("abc",)]))
"""


@pytest.mark.skipif(IS_WINDOWS, reason="Windows has no such limit")
def test_workers_are_not_held_to_the_256_open_files_of_macos():
    assert subprocess.check_output([sys.executable, "-c", NEAR_THE_FILE_LIMIT]) == b"(0, 3)\n"


WITHOUT_A_CONSOLE = """
import pathlib, threading
from neatlab.execution.workers import Workers
answer = Workers(1, threading.Event()).call(eval, "print('unseen') or 3")
pathlib.Path("answer").write_text(str(answer))
"""


@pytest.mark.skipif(not IS_WINDOWS, reason="only Windows has pythonw")
def test_workers_start_without_a_console_as_under_idle(tmp_path):
    pythonw = Path(sys.executable).with_name("pythonw.exe")
    command = [pythonw, "-c", WITHOUT_A_CONSOLE]
    subprocess.run(command, cwd=tmp_path, creationflags=subprocess.DETACHED_PROCESS)
    assert (tmp_path / "answer").read_text() == "3"


def test_a_worker_that_holds_state_is_not_replaced_for_its_memory():
    grow = "import sys, time; sys.ballast = b'x' * 400_000_000; time.sleep(1.1)"
    with closing(Workers(1, threading.Event(), holds_state=True)) as worker:
        first = worker.call(os.getpid)
        worker.call(exec, grow, {})
        assert worker.call(os.getpid) == first

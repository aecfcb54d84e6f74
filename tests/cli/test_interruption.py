"""These tests interrupt or kill real processes."""

import random
import signal
import sys
import threading
import time

import psutil
import pytest
from building import (
    IS_WINDOWS,
    OWN_TERMINAL,
    UNRULY,
    living,
    own_workers,
    played,
    press_ctrl_c,
    spawn,
    story,
    thorough_only,
    wait_until,
)

from neatlab.core.errors import FileError
from neatlab.storage.run_file import RunFile

ENDLESS = "--seed", 1, "--set", "population.size=30", "--generations", 0, "--keep-going"


def saved(path):
    try:
        return RunFile(path).generation_count()
    except FileError:
        return 0


KILLED = {
    "neat": ["snake", "--set", "snake.board=10"],
    "novelty": ["maze", "--set", "novelty.weight=0.5"],
    "adaptive": ["flappy", "--algorithm", "neat", "--set", "population.breeding=adaptive"],
    "es": ["race", "--algorithm", "es"],
    "map": ["double-pole", "--algorithm", "map-elites", "--set", "episodes.limit=300"],
    "random": ["flappy", "--algorithm", "random"],
}


@pytest.mark.parametrize("kind", ["neat", *thorough_only(*list(KILLED)[1:])])
def test_a_killed_run_resumes_to_the_uninterrupted_history(tmp_path, thorough, kind):
    path, rng, count = tmp_path / "killed", random.Random(0), 0
    for kill in range(10 if thorough else 2):
        first = "run", *KILLED[kind], *ENDLESS, "--out", path
        process = spawn("resume", path) if kill else spawn(*first)
        wait_until(lambda count=count: saved(path) > count)
        time.sleep(rng.uniform(0, 1.1))
        process.kill()
        process.communicate()
        assert RunFile(path).generation_count() > count
        count = RunFile(path).generation_count()
    played(RunFile(path).experiment, count, tmp_path / "whole")
    assert story(path) == story(tmp_path / "whole")


@pytest.mark.parametrize("ending", ["ctrl+c", "kill"])
def test_no_worker_outlives_its_parent(ending, tmp_path):
    path = tmp_path / "my run"
    words = "run", "Unruly", "--import", UNRULY, *ENDLESS, "--workers", 2, "--out", path
    process, said = spawn(*words, **OWN_TERMINAL), []
    drain = threading.Thread(target=lambda: said.extend(process.stderr))
    drain.start()
    wait_until(lambda: saved(path) > 0)
    children = psutil.Process(process.pid).children(recursive=True)
    assert len(children) >= 2
    if ending == "kill":
        second = spawn("resume", path)
        assert "being written by another neatlab" in second.communicate()[1]
        process.kill()
    else:
        press_ctrl_c(process)
    process.wait()
    wait_until(lambda: not living(children), seconds=20)
    drain.join()
    if ending == "ctrl+c":
        assert process.returncode == 130
        quote = '"' if IS_WINDOWS else "'"
        assert f"Continue with: neatlab resume {quote}{path}{quote}" in "".join(said)
        assert "Traceback" not in "".join(said)
    else:
        assert "leaked" not in "".join(said)
        assert "Load the file that defines it" in spawn("resume", path).communicate()[1]


def importing_workers(process):
    return [
        worker
        for worker in own_workers(psutil.Process(process.pid))
        if any("numpy" in region.path for region in worker.memory_maps())
    ]


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no memory maps")
def test_ctrl_c_while_the_workers_start_prints_no_traceback():
    process = spawn("run", "bipedal-walker", "--workers", 2, **OWN_TERMINAL)
    wait_until(lambda: importing_workers(process))
    press_ctrl_c(process)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130


@pytest.mark.skipif(sys.platform != "linux", reason="reads memory maps, and signals one process")
def test_a_starting_worker_leaves_ctrl_c_to_its_parent():
    process = spawn("run", "CartPole-v0", "--workers", 2, "--generations", 1)
    wait_until(lambda: len(importing_workers(process)) == 2)
    for worker in importing_workers(process):
        worker.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 0


def test_ctrl_c_ends_a_long_episode_that_the_command_plays_itself(tmp_path):
    path = tmp_path / "run"
    process = spawn(
        "run", "half-cheetah", "--set", "environment.step_limit=100000", "--workers", 1,
        "--set", "episodes.adapt_limit=false", "--out", path, **OWN_TERMINAL,
    )  # fmt: skip
    wait_until(path.exists)
    time.sleep(0.5)
    assert not own_workers(psutil.Process(process.pid))
    press_ctrl_c(process)
    assert "Continue with" in process.communicate()[1]
    assert (process.returncode, saved(path)) == (130, 0)


def test_ctrl_c_ends_a_study_in_the_middle_of_a_trial(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import pathlib, time, neatlab\n"
        "@neatlab.task(inputs=1, outputs=1, together=True)\n"
        "def slow(networks):\n"
        "    if len(networks) == 7:\n"
        "        pathlib.Path('playing').touch(); time.sleep(600)\n"
        "    return [1] * len(networks)\n"
    )
    words = "study", "slow", "--import", "slow.py", "--set", "population.size=7", "--trials", 1
    process = spawn(*words, cwd=tmp_path, **OWN_TERMINAL)
    wait_until((tmp_path / "playing").exists)
    press_ctrl_c(process)
    assert "Continue with" in process.communicate(timeout=30)[1]
    assert process.returncode == 130


def test_a_neat_python_script_has_time_to_save_after_ctrl_c(tmp_path):
    (tmp_path / "saves.py").write_text(
        "import time\n"
        "try:\n"
        "    print('waiting', flush=True); time.sleep(600)\n"
        "except KeyboardInterrupt:\n"
        "    time.sleep(1); print('saved')\n"
    )
    process = spawn("script", "saves.py", **OWN_TERMINAL)
    assert process.stdout.readline() == "waiting\n"
    press_ctrl_c(process)
    assert (process.communicate(timeout=30)[0], process.returncode) == ("saved\n", 0)

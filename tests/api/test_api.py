import signal
import subprocess
import sys
import threading
from contextlib import closing

import numpy as np
import psutil
import pytest
from building import (
    FIXTURES,
    IS_WINDOWS,
    OWN_TERMINAL,
    ROOT,
    living,
    own_workers,
    press_ctrl_c,
    story,
    wait_until,
)

import neatlab
from neatlab.execution.workers import Workers
from neatlab.replay import drawing_process
from neatlab.replay.replay import Replay


def test_a_preset_evolves_a_champion_that_a_script_can_use(tmp_path):
    run = neatlab.evolve("xor", seed=1)
    generations = [generation.generation for generation in run]
    assert generations == list(range(run.finish().generations))
    run.champion.save(tmp_path / "xor.json")
    champion = neatlab.load(tmp_path / "xor.json")
    assert [champion.act(case) for case in ([0, 0], [0, 1], [1, 0], [1, 1])] == [0, 1, 1, 0]
    assert champion([0, 1]).tolist() == neatlab.load(run.path)([0, 1]).tolist()
    with pytest.raises(neatlab.NeatlabError, match="replace=True"):
        champion.save(tmp_path / "xor.json")


def test_a_function_defined_on_the_spot_works_like_a_built_in_task():
    target = 0.25

    @neatlab.task(inputs=1, outputs=1)
    def near(network):
        return -abs(network([np.random.random()])[0] - target)  # noqa: NPY002

    limits = {"population.size": 20, "run.generations": 4}
    with neatlab.evolve(near, limits, seed=1, workers=1) as whole:
        for generation in whole:
            if generation.generation == 1:
                whole.edit({"population.size": 25})
    with neatlab.evolve(near, limits, seed=1, workers=2) as part:
        next(iter(part)), next(iter(part))
    neatlab.resume(part.path, {"population.size": 25}, imports=[near], workers=1).finish()
    assert story(part.path) == story(whole.path)
    assert own_workers() == []
    agent = whole.champion.agent
    with closing(Workers(1, threading.Event(), agent.task.code)) as drawing:
        seed, limit, score = vars(agent.episode).values()
        trace = drawing.call(drawing_process.load, Replay, agent.task, agent.network, seed, limit)
    assert trace.score == score


def test_a_function_of_the_whole_population_runs_in_this_process():
    sizes = []

    @neatlab.task(inputs=["x"], outputs=1, together=True)
    def everyone(networks):
        sizes.append(len(networks))
        return [network([1])[0] for network in networks] if len(sizes) < 30 else None

    with pytest.raises(neatlab.NeatlabError, match="one fitness for each of the"):
        neatlab.evolve(everyone, {"population.size": 12}, seed=1).finish()
    assert sizes.count(12) > 10


@pytest.mark.parametrize(
    ("example", "ending"),
    [
        ("majority", "Majority of 1, 0, 1: 1"),
        ("flock", "Test score: 200.0"),
        ("analysis", "=false: a median of 3 cases right"),
    ],
)
def test_an_example_runs_without_qt(example, ending):
    path = str(ROOT / "examples" / f"{example}.py")
    script = f"import runpy, sys; runpy.run_path({path!r}, run_name='__main__')"
    script += "; assert 'PySide6' not in sys.modules"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.strip().endswith(ending)


def test_a_function_that_cannot_reach_a_worker_is_refused_cleanly():
    lock = threading.Lock()

    @neatlab.task(inputs=1, outputs=1)
    def guarded(network):
        with lock:
            return 0

    with pytest.raises(neatlab.NeatlabError, match="cannot be sent to a worker"):
        neatlab.evolve(guarded, workers=1)
    assert own_workers() == []


@pytest.mark.parametrize("score", [0.1, 0.7, 3.9])
def test_a_function_that_always_scores_its_threshold_is_solved(score):
    @neatlab.task(inputs=1, outputs=1, threshold=score, together=True)
    def steady(networks):
        return [score] * len(networks)

    run = neatlab.evolve(steady, {"run.generations": 2})
    assert run.finish().stop_reason == "solved"
    assert str(run.champion.test_score) == str(score)


def test_a_run_outlives_the_window_that_it_opened(home):
    @neatlab.task(inputs=1, outputs=1)
    def near(network):
        return -abs(network([1])[0] - 0.25)

    run = neatlab.evolve(near, {"run.generations": 2}, workers=1, window=True)
    (window,) = [each for each in psutil.Process().children() if "window" in each.cmdline()]
    preferences = home / "window.ini"  # it lists the files that the window has opened
    try:
        wait_until(lambda: preferences.exists() and run.path.name in preferences.read_text())
    finally:
        window.terminate()
    assert window.wait() == (signal.SIGTERM if IS_WINDOWS else 0)  # Windows has no polite kill
    assert run.finish().generations == 2


SHOWS_AND_WAITS = """
import neatlab, sys, time
print(neatlab.show(sys.argv[1]).pid, flush=True)
time.sleep(600)
"""


def test_ctrl_c_in_a_script_leaves_its_window_open(home):
    command = [sys.executable, "-P", "-c", SHOWS_AND_WAITS, FIXTURES / "snake-champion.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **OWN_TERMINAL) as script:
        window = psutil.Process(int(script.stdout.readline()))
        try:
            wait_until((home / "window.ini").exists)
            press_ctrl_c(script)
            script.wait(30)
            psutil.wait_procs([window], timeout=2)
            assert living([window])
        finally:
            window.kill()

"""A run notices when its task has changed, or cannot be trusted to repeat or to end."""

import json
import os
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from building import spawn, story, wait_until

import neatlab
from neatlab.engine.history.history import History
from neatlab.exchange.tables import history_csv
from neatlab.execution import workers
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.run_file import RunFile

SMALL = {"population.size": 12, "run.generations": 3}
TASK = """
import neatlab, pathlib
from goal import TARGET
BONUS = float(pathlib.Path(__file__).with_name("bonus.txt").read_text())

@neatlab.task(inputs=1, outputs=1)
def fit(network):
    return BONUS - abs(network([1.0])[0] - TARGET)
"""


def changes_in(path):
    return [(at, event.change) for at, event in History(RunFile(Path(path)).records()).task_changes]


def test_a_change_to_a_tasks_files_is_noticed_on_resuming(tmp_path):
    task, goal, bonus = (tmp_path / name for name in ("task.py", "goal.py", "bonus.txt"))
    task.write_text(TASK)
    goal.write_text("TARGET = 0.9")
    bonus.write_text("10")
    own = {"imports": [task], "workers": 1}
    first = neatlab.evolve("fit", SMALL, seed=1, **own)
    goal.write_text("TARGET = 0.1")  # the run under way keeps the code that it was given
    assert first.finish().champion.score > 9.9
    output = first.champion([1.0])[0]

    at_its_limit = neatlab.resume(first.path, **own).finish()
    assert (at_its_limit.generations, at_its_limit.best_fitness) == (3, None)
    assert at_its_limit.champion.score == 10 - abs(output - 0.1)
    assert neatlab.load(first.path).test_score.mean == at_its_limit.champion.score

    task.write_text(f"# A comment changes nothing.\n{TASK}")
    neatlab.resume(first.path, {"run.generations": 5}, **own).finish()
    bonus.write_text("1")
    last = neatlab.resume(first.path, {"run.generations": 7}, **own)
    summary = last.finish()
    assert summary.best_fitness <= summary.champion.score == 1 - abs(last.champion([1])[0] - 0.1)
    assert [(at, change.split(",")[0]) for at, change in changes_in(first.path)] == [
        (3, "its code is not the same"),
        (5, "it plays differently"),
    ]
    assert "task changed: its code" in history_csv(History(RunFile(first.path).records()))
    assert rebuild_generation(RunFile(first.path), 6).generation == 6


@pytest.mark.parametrize("together", [True, False])
def test_data_that_changes_during_a_run_is_noticed(together, tmp_path):
    bonus = tmp_path / "bonus.txt"
    bonus.write_text("10")

    def score(network):
        return float(bonus.read_text()) + network([1.0])[0]

    def scores(networks):
        return list(map(score, networks))

    task = neatlab.task(inputs=1, outputs=1, together=together)(scores if together else score)
    run = neatlab.evolve(task, SMALL | {"run.generations": 8}, workers=1)
    for generation in run:
        if generation.generation == 2:
            bonus.write_text("0")
    assert run.finish().champion.score == run.champion([1.0])[0]
    assert len(changes_in(run.path)) == 1


def test_only_an_edited_function_counts_as_a_changed_task():
    def make(source):
        scope = {}
        exec(f"def fit(networks): return [{source} for n in networks]", scope)
        return neatlab.task(inputs=1, outputs=1, together=True)(scope["fit"])

    whole = neatlab.evolve(make("n([1])[0]"), SMALL | {"run.generations": 5}, seed=1).finish().run
    part = neatlab.evolve(make("n([1])[0]"), SMALL, seed=1).finish().run
    neatlab.resume(part, {"run.generations": 5}, imports=[make("n([1])[0]")]).finish()
    assert story(part) == story(whole)
    neatlab.resume(part, {"run.generations": 6}, imports=[make("min(n([1])[0], 7)")]).finish()
    assert changes_in(part) == [(5, "its code is not the same")]


def test_a_generator_out_of_reach_is_reported_honestly(caplog):
    own = np.random.default_rng()

    @neatlab.task(inputs=1, outputs=1, threshold=0.9, together=True)
    def dice(networks):
        return own.random(len(networks))

    summary = neatlab.evolve(dice, SMALL).finish()
    assert not summary.solved
    assert summary.champion.score == pytest.approx(0.5, abs=0.15)
    assert caplog.text.count("will not repeat") == 1


def test_chance_at_import_is_seeded_or_else_named(tmp_path, caplog):
    source = (
        "import neatlab, random, numpy as np\nROWS = {}\n"
        "@neatlab.task(inputs=1, outputs=1)\n"
        "def fit(network): return -sum((network([x])[0] - x) ** 2 for x in ROWS)\n"
    )
    (tmp_path / "seeded.py").write_text(
        source.format("[np.random.random(), random.random(), hash('a') % 1000 / 1000]")
    )
    runs = [
        neatlab.evolve("fit", SMALL, seed=1, workers=count, imports=[tmp_path / "seeded.py"])
        for count in (1, 2)
    ]
    assert story(runs[0].finish().run) == story(runs[1].finish().run)
    assert not caplog.text
    (tmp_path / "own.py").write_text(source.format("np.random.default_rng().random(3)"))
    neatlab.evolve("fit", SMALL, workers=1, imports=[tmp_path / "own.py"]).stop()
    assert "will not repeat" in caplog.text


def lifetime(network, most=None):
    ticks = 0
    while network([1.0])[0] > 0.99 and ticks != most:
        ticks += 1
    return ticks


@pytest.mark.parametrize(
    ("together", "limit"),
    [
        (True, {"function.call_limit": 500}),
        (False, {"function.call_limit": 500}),
        (True, {"function.call_limit": 0, "run.max_seconds": 1}),
    ],
)
def test_a_run_ended_by_an_unbeaten_network_resumes_once_its_game_has_an_end(together, limit):
    def make(most):
        def game(given):
            return [lifetime(each, most) for each in given] if together else lifetime(given, most)

        return neatlab.task(inputs=1, outputs=1, threshold=100, together=together)(game)

    run = neatlab.evolve(make(None), {"population.size": 40} | limit, seed=1, workers=2)
    summary = run.finish()
    assert (summary.stop_reason, summary.solved, summary.champion.score) == ("endless", False, None)
    assert "Give the game an end" in summary.message
    assert neatlab.load(run.path)([1.0])[0] > 0.99
    cured = neatlab.resume(run.path, imports=[make(200)], workers=1).finish()
    assert (cured.stop_reason, cured.champion.score) == ("solved", 200)


def test_the_time_limit_holds_for_a_task_that_hangs(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "LEAST_SILENCE", 1)
    switch = tmp_path / "hang"

    @neatlab.task(inputs=1, outputs=1)
    def stuck(network):
        time.sleep(600 * switch.exists())
        return 1

    run = neatlab.evolve(stuck, {"population.size": 5, "run.max_seconds": 2.5}, workers=1)
    next(iter(run))
    switch.touch()
    assert run.finish().stop_reason == "max_seconds"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM that can be caught")
def test_a_signal_ends_a_hung_noisy_task_with_clean_json(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('nobody named this file')")
    (tmp_path / "loud.py").write_text(
        "import ctypes, os, subprocess, sys, time, neatlab\n"
        "os.write(1, b'at import')\n"
        "@neatlab.task(inputs=1, outputs=1, together=True)\n"
        "def loud(networks):\n"
        "    ctypes.CDLL(None).puts(b'from C'); subprocess.run(['echo', 'from a child'])\n"
        "    if len(networks) == 7:\n"
        "        open('hanging', 'w'); time.sleep(600)\n"
        "    return [1] * len(networks)\n"
    )
    words = "run", "loud", "--import", "loud.py", "--set", "population.size=7", "--json"
    process = spawn(*words, cwd=tmp_path)
    wait_until((tmp_path / "hanging").exists)
    process.send_signal(signal.SIGTERM)
    out, err = process.communicate(timeout=20)
    assert (process.returncode, json.loads(out)["stop_reason"]) == (130, "stopped")
    assert "from a child" in err

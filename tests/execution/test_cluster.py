"""These tests use a real Dask scheduler and two workers, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from building import IS_WINE, UNRULY, continued, played, small, story, thorough_only, wait_until

import neatlab
from neatlab.core.errors import Cancelled, SettingsError
from neatlab.execution import cluster
from neatlab.execution.discovery import load_code
from neatlab.execution.executors import executor_for, workers_at
from neatlab.runs.choosing import experiment_named
from neatlab.runs.run import Run
from neatlab.studies.arms import arms_of
from neatlab.studies.progress import StudyProgress
from neatlab.studies.trials import StudyRunner, play_trial

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(
    IS_WINE, reason="Dask waits for the coarse ticks of Windows' clock, which Wine's lacks"
)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    card, local = folder / "scheduler.json", ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", card]

    def start(*words):
        command = [sys.executable, "-m", "dask", *map(str, [*words, *local])]
        return subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    processes = [start("scheduler", "--port", 0)]
    processes += [start("worker", "--nthreads", 2, "--no-nanny") for _ in range(2)]
    try:
        wait_until(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_other_package_versions_are_refused(dask):
    address, _ = dask
    with distributed.Client(address) as client:
        client.run(exec, "import neatlab.execution.cluster as c; c.PACKAGES = c.PACKAGES[1:]", {})
        with pytest.raises(SettingsError, match=r"has neatlab None, and here it is \d"):
            workers_at(address, 1, threading.Event()).open()
        client.run(
            exec, f"import neatlab.execution.cluster as c; c.PACKAGES = {cluster.PACKAGES}", {}
        )


def test_a_study_on_a_cluster_equals_the_local_one(dask, tmp_path):
    arms = arms_of([("xor", small("xor", {"run.generations": 5}))], {}, 3, seed=7)
    runner = StudyRunner(1, threading.Event(), dask[0])
    trials = list(runner.play(runner.create(arms, tmp_path / "study", "")))
    assert len(trials) == 3
    assert all(t.champion == play_trial(arms[0].experiment, 0, t.number).champion for t in trials)


@pytest.mark.parametrize("algorithm", ["neat", "map-elites"])
def test_behaviours_on_a_cluster_give_the_local_history(dask, tmp_path, algorithm):
    experiment = small("maze").with_algorithm(algorithm)
    played(experiment, 4, tmp_path / "local")
    played(experiment, 4, tmp_path / "cluster", executor=executor_for(experiment.task, 1, dask[0]))
    assert story(tmp_path / "cluster") == story(tmp_path / "local")


def test_a_learner_on_a_cluster_gives_the_local_history(dask, tmp_path):
    experiment = small(experiment_named("Pendulum-v1"), {"environment.step_limit": 40})
    played(experiment, 4, tmp_path / "local")
    played(experiment, 4, tmp_path / "cluster", executor=executor_for(experiment.task, 1, dask[0]))
    assert story(tmp_path / "cluster") == story(tmp_path / "local")


@pytest.mark.parametrize("game", ["volley", *thorough_only("classic/tictactoe-v3")])
def test_self_play_on_a_cluster_gives_the_local_history(game, dask, tmp_path):
    changes = {"episodes.validation_share": 1, "self_play.games": 4}
    experiment = small(experiment_named(game), changes)
    played(experiment, 6, tmp_path / "local")
    played(experiment, 6, tmp_path / "cluster", executor=executor_for(experiment.task, 1, dask[0]))
    assert story(tmp_path / "cluster") == story(tmp_path / "local")


def test_stopping_frees_the_cluster(dask, tmp_path):
    endless = small("xor", {"run.generations": 10**8, "run.keep_going": True})
    runner = StudyRunner(1, threading.Event(), dask[0])
    study = runner.create(arms_of([("xor", endless)], {}, 1, seed=1), tmp_path / "study", "")
    with distributed.Client(dask[0]) as client, ThreadPoolExecutor() as pool:

        def busy():
            return sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

        progress = StudyProgress(study)
        running = pool.submit(list, runner.play(study, progress))
        wait_until(progress.under_way)
        wait_until(busy)
        runner.stop.set()
        assert isinstance(running.exception(), Cancelled)
        wait_until(lambda: not busy(), seconds=20)


def test_each_run_gets_its_own_code_with_its_helpers(dask, tmp_path):
    task = tmp_path / "mine" / "task.py"
    task.parent.mkdir()
    task.write_text(
        "import neatlab\n"
        "@neatlab.task(inputs=1, outputs=1, together=True)\n"  # one job, and so one process
        "def fit(networks):\n"
        "    import pay\n"
        "    return [pay.VALUE] * len(networks)\n"
    )
    runs = []
    for value in (1, 2, 1):
        task.with_name("pay.py").write_text(f"VALUE = {value}")
        brief = {"run.generations": 2, "population.size": 4}
        runs.append(neatlab.evolve("fit", brief, imports=[task], cluster=dask[0]))
    shutil.rmtree(task.parent)  # as on another machine
    assert [run.finish().champion.score for run in runs] == [1, 2, 1]


def test_a_users_task_gives_the_local_history_though_a_worker_is_killed(dask, tmp_path):
    address, workers = dask
    experiment = small("gymnasium", {"environment.id": "Unruly", "population.size": 100})
    experiment = experiment.with_code(load_code([UNRULY]))
    played(experiment, 6, tmp_path / "local")
    run = Run.start(experiment, executor_for(experiment.task, 1, address), tmp_path / "cluster")
    run.step()
    assert not [c for c in psutil.Process(os.getpid()).net_connections() if c.status == "LISTEN"]
    threading.Timer(0.05, workers[0].kill).start()
    continued(run, 6)
    assert workers[0].poll() is not None
    assert story(tmp_path / "cluster") == story(tmp_path / "local")


def test_an_unreachable_address_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(SettingsError, match=f"Cannot use the cluster at {address}"):
            workers_at(address, 1, threading.Event()).open()


def test_an_address_without_a_port_is_refused():
    with pytest.raises(SettingsError, match="missing port"):
        workers_at("127.0.0.1", 1, threading.Event()).open()

"""Small work starts no workers, and time spent compiling is not counted."""

import importlib
import sys
import time
from contextlib import closing

import numba
import psutil
import pytest
from building import own_workers, played, small, story, wait_until

from neatlab.execution import stock
from neatlab.execution.executors import Executor, ProcessExecutor
from neatlab.execution.stock import StockExecutor, executor_for_command, executor_for_script
from neatlab.runs.run import Run
from neatlab.tasks.xor import Xor


def test_workers_take_over_a_run_once_they_are_worth_it(tmp_path, monkeypatch):
    experiment = small("lunar-lander")
    played(experiment, 4, tmp_path / "alone")
    monkeypatch.setattr(stock, "WORTH_WORKERS", 1000)
    with closing(executor_for_command(experiment.task, 2)) as executor:
        run = Run.start(experiment, executor, tmp_path / "handed over")
        run.step()
        assert not own_workers(psutil.Process())
        monkeypatch.setattr(stock, "WORTH_WORKERS", 0)
        run.step()
        wait_until(lambda: not executor._plays_here(experiment.task))
        assert len(own_workers(psutil.Process())) == 2
        monkeypatch.setattr(type(experiment.task), "play", None)  # in this process only
        run.step()
        run.step()
        run.close("stopped")
    assert story(tmp_path / "handed over") == story(tmp_path / "alone")


@pytest.mark.parametrize(
    "change", [{"environment.options": {"gravity": -5.0}}, {"environment.id": "CartPole-v0"}]
)
def test_only_an_environment_that_is_known_plays_in_the_command_s_process(change):
    stock = small("lunar-lander")
    assert type(executor_for_command(stock.task, 1)) is StockExecutor
    assert type(executor_for_command(stock.changed(change).task, 1)) is ProcessExecutor


def test_a_script_plays_in_its_own_process_only_what_it_cannot_have_altered(monkeypatch):
    task, module = small("cartpole").task, "gymnasium.envs.classic_control.cartpole"
    importlib.import_module(module)
    assert type(executor_for_script(task, 1, None)) is ProcessExecutor
    monkeypatch.delitem(sys.modules, module)
    assert type(executor_for_script(task, 1, None)) is StockExecutor


def test_a_generation_is_not_timed_for_compiling(monkeypatch):
    compiling = []

    def play(*arguments, play=Xor.play):
        began = time.perf_counter()
        numba.njit(lambda x: x**0.5)(2.0)
        compiling.append(time.perf_counter() - began)
        return play(*arguments)

    run = Run.start(small("xor"), Executor(), None)
    monkeypatch.setattr(Xor, "play", play)
    began = time.perf_counter()
    counted = run.step().statistics["seconds"]
    assert 0 < counted < time.perf_counter() - began - 0.8 * sum(compiling)

"""A fresh process starts with little work once the cache is warm."""

import subprocess
import sys

from building import spawn

FROM_THE_CACHE = """
import sys
from dataclasses import replace
from numba.core import event
from neatlab.algorithms.registry import ALGORITHMS
from neatlab.execution.executors import Executor
from neatlab.engine.experiment import Experiment
from neatlab.runs.run import Run

with event.install_recorder("numba:compile") as compiled:
    for algorithm in ALGORITHMS:
        for make in (Experiment.of, Experiment.general):
            experiment = make("snake", algorithm).changed({"population.size": 12})
            run = Run.start(replace(experiment, seed=1), Executor(), None)
            for _ in range(3):
                run.step()
print([each.data["dispatcher"] for _, each in compiled.buffer], "scipy.linalg" in sys.modules)
"""
LISTING = """
import sys
from neatlab.__main__ import main
try:
    main()
finally:
    print(sorted({"numba", "pydantic", "loky"} & set(sys.modules)), file=sys.stderr)
"""


def test_every_algorithm_runs_from_the_cache_without_what_the_compiler_imports():
    assert (
        subprocess.check_output([sys.executable, "-c", FROM_THE_CACHE], text=True) == "[] False\n"
    )


def test_kernels_that_are_imported_later_leave_the_cache_warm():
    program = "from neatlab.runs.warmup import is_warm; import neatlab.games; print(is_warm())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True\n"


def test_commands_that_only_list_import_none_of_the_engine():
    for word, listed in (("--help", "resume"), ("presets", "cartpole")):
        done = subprocess.run([sys.executable, "-c", LISTING, word], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "[]\n")
        assert listed in done.stdout


def test_a_command_says_that_it_compiles(move_cache):
    assert "Compiling" not in spawn("run", "xor", "--generations", 1).communicate()[1]
    move_cache()
    with spawn("run", "xor") as cold:
        said = [cold.stderr.readline(), cold.stderr.readline()]
        cold.kill()
    assert any(line.startswith("Compiling") for line in said)

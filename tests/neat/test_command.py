"""These tests run `neatlab script` on scripts that say `import neat`."""

import pickle
import subprocess
import sys

import neat as neat_python
import pytest
from scripting import config_of

START = """
import neat
kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
config = neat.config.Config(*kinds, "xor.cfg")
"""
HELPER = """
import neat.nn
from neat.nn.feed_forward import FeedForwardNetwork

def play(genome, config):
    assert neat.__name__ == "neatlab.neat"
    return FeedForwardNetwork.create(genome, config).activate([0, 1])[0]
"""
PARALLEL = """
import multiprocessing, signal, sys
from neat.reporting import BaseReporter
from helper import play
signal.signal(signal.SIGTERM, signal.SIG_IGN)  # as under pygame
if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    evaluator = neat.ParallelEvaluator(2, play)
    neat.Population(config).run(evaluator.evaluate, 2)
    print(sys.argv[2:])
    sys.exit(7)
"""


def run(folder, source, *arguments, command=("-m", "neatlab", "script")):
    config_of(folder)
    (folder / "main.py").write_text(source)
    words = [sys.executable, *command, "main.py", *arguments]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("method", ["spawn"] if sys.platform == "win32" else ["fork", "spawn"])
def test_a_script_with_workers_runs_unchanged(tmp_path, method):
    (tmp_path / "helper.py").write_text(HELPER)
    done = run(tmp_path, START + PARALLEL, method, "--help", "a b")
    assert (done.returncode, done.stdout) == (7, "['--help', 'a b']\n"), done.stderr
    assert "neat-python" not in done.stderr


def test_a_copy_of_neat_python_beside_the_script_is_passed_over(tmp_path):
    (tmp_path / "neat").mkdir()
    (tmp_path / "neat" / "__init__.py").touch()
    (tmp_path / "helper.py").write_text(HELPER)
    assert run(tmp_path, "import helper; print(helper.neat.__name__)").stdout == "neatlab.neat\n"


def test_what_neat_python_pickled_gives_the_same_outputs(tmp_path):
    config = config_of(tmp_path, neat_python, num_hidden=2, response_init_stdev=0.5)
    genome = neat_python.Population(config, seed=1).population[1]
    net = neat_python.nn.FeedForwardNetwork.create(genome, config)
    (tmp_path / "winner").write_bytes(pickle.dumps((genome, net)))
    source = """
import pickle
genome, net = pickle.load(open("winner", "rb"))
print(*net.activate([0.1, 0.2]), *net.create(genome, config).activate([0.1, 0.2]))
"""
    done = run(tmp_path, START + source)
    outputs = [float(word) for word in done.stdout.split()]
    assert outputs == pytest.approx(net.activate([0.1, 0.2]) * 2), done.stderr


@pytest.mark.parametrize("order", [1, -1])
def test_importing_both_libraries_is_named(tmp_path, order):
    source = "\n".join(["from neatlab import neat", "import neat.nn"][::order])
    assert run(tmp_path, source, command=()).stderr.count("neatlab script FILE.py") == 1

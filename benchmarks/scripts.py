"""Time a neat-python script as a whole process, before and after its import is changed.

Usage: python benchmarks/scripts.py [xor] [table] [large_table]
It needs Unix and the `benchmarks` extra. In large_table, neat-python takes several minutes.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from reporting import main

EXAMPLES = Path(__file__).resolve().parent.parent / "examples" / "neat_python"
OURS, THEIRS = "from neatlab import neat", "import neat"
GENERATIONS = 100
REPEATS = 3  # timed runs of neatlab, after one that fills the cache of kernels

# Both sides score the same table. `{error}` is the summed squared error of `net` on it.
TABLE_SCRIPT = """
import time
import numpy as np
{import_line}

ROWS = np.random.default_rng(0).normal(size=(1000, 4))
WANTED = (ROWS[:, 0] * ROWS[:, 1] + ROWS[:, 2] > 0).astype(float)
PAIRS = list(zip(ROWS.tolist(), WANTED.tolist()))
scoring = 0.0

def eval_genomes(genomes, config):
    global scoring
    began = time.process_time()
    for _, genome in genomes:
        net = neat.nn.FeedForwardNetwork.create(genome, config)
        genome.fitness = -({error})
    scoring += time.process_time() - began

kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
neat.Population(neat.Config(*kinds, "xor.cfg"), seed=1).run(eval_genomes, {generations})
print(scoring)
"""
IN_ONE_CALL = "(misses := net(ROWS)[:, 0] - WANTED) @ misses"
IN_A_LOOP = "sum((net.activate(row)[0] - wanted) ** 2 for row, wanted in PAIRS)"


class Process(NamedTuple):
    seconds: float  # on the clock
    cpu_seconds: float
    output: str


def run_script(source: str, **changes: object) -> Process:
    """Run a script with the example's config, changed so that no fitness ends the run."""
    config = (EXAMPLES / "xor.cfg").read_text("utf-8")
    for key, value in (changes | {"no_fitness_termination": True}).items():
        config = re.sub(f"(?m)^{key} = .*", f"{key} = {value}", config)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "xor.cfg").write_text(config, "utf-8")
        Path(folder, "script.py").write_text(source, "utf-8")
        command = [sys.executable, "script.py"]
        began = os.times()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
        ended = os.times()
    cpu = ended.children_user + ended.children_system - began.children_user - began.children_system
    return Process(ended.elapsed - began.elapsed, cpu, done.stdout)


def run_repeatedly(source: str, **changes: object) -> list[Process]:
    return [run_script(source, **changes) for _ in range(1 + REPEATS)][1:]


def compare(what: str, ours: list[float], theirs: float) -> None:
    median = statistics.median(ours)
    print(
        f"{what}: {median:.2f} s ({min(ours):.2f} to {max(ours):.2f}), "
        f"neat-python {theirs:.1f} s: {theirs / median:.1f} times",
        flush=True,
    )


def compare_processes(what: str, ours: list[Process], theirs: Process) -> None:
    compare(f"{what}, on the clock", [each.seconds for each in ours], theirs.seconds)
    compare("  in processor time", [each.cpu_seconds for each in ours], theirs.cpu_seconds)


def xor() -> None:
    source = (EXAMPLES / "xor.py").read_text("utf-8")
    ours = run_repeatedly(source, pop_size=1000)
    theirs = run_script(source.replace(OURS, THEIRS), pop_size=1000)
    compare_processes("XOR, population 1,000", ours, theirs)


def table(size: int = 150) -> None:
    def source(import_line: str, error: str) -> str:
        return TABLE_SCRIPT.format(import_line=import_line, error=error, generations=GENERATIONS)

    ours = run_repeatedly(source(OURS, IN_ONE_CALL), pop_size=size, num_inputs=4)
    theirs = run_script(source(THEIRS, IN_A_LOOP), pop_size=size, num_inputs=4)
    compare_processes(f"Table, population {size:,}", ours, theirs)
    scoring = [float(each.output) for each in ours]
    compare("  in that of its scoring alone", scoring, float(theirs.output))


def large_table() -> None:
    table(1000)


if __name__ == "__main__":
    main(xor, table, large_table)

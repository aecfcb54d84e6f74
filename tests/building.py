"""These helpers build small networks, experiments and runs for tests."""

import ctypes
import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from neatlab.algorithms.results import EVALUATION, Results
from neatlab.api.script_code import ScriptCode
from neatlab.engine.evaluation.settings import GENERAL_EPISODES
from neatlab.engine.experiment import Experiment
from neatlab.execution.executors import Executor, executor_for
from neatlab.network.activations import ACTIVATIONS, UNCUT_IDENTITY
from neatlab.network.compilation import unscaled
from neatlab.network.graphs import CONNECTION, NODE
from neatlab.network.network import Network
from neatlab.runs.run import Run
from neatlab.storage.presets import load_preset
from neatlab.storage.run_file import RunFile

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
UNRULY = FIXTURES / "unruly.py"
NEATLAB = [sys.executable, "-P", "-m", "neatlab"]
IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")
# Options for `subprocess.Popen` that give a program a terminal of its own, for `press_ctrl_c`.
OWN_TERMINAL = (
    {"creationflags": subprocess.CREATE_NO_WINDOW} if IS_WINDOWS else {"start_new_session": True}
)
CTRL_C_ON_WINDOWS = """
import ctypes, sys
kernel = ctypes.WinDLL("kernel32")
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""
SMALL = {"population.size": 24, "episodes.validation": 6, "run.watch_first": 0}
SMALL["pictures.clicks"] = [[0], [1, 2], [3]]  # in place of a person
RESTLESS = {
    "mutation.add_node": 0.4,
    "mutation.add_connection": 0.7,
    "mutation.delete_node": 0.1,
    "mutation.delete_connection": 0.2,
    "mutation.change_activation": 0.1,
}


def thorough_only(*cases):
    """Mark cases of a sweep that run only with --thorough, since a quicker one stands for them."""
    return [pytest.param(case, marks=pytest.mark.thorough) for case in cases]


def network_of(inputs, outputs, nodes, links):
    """Build a network of (key, bias, activation), (from, to, weight[, enabled, recurrent])."""
    genes = [(key, 0, bias, ACTIVATIONS.index(name)) for key, bias, name in sorted(nodes)]
    rows = [
        (n, *link[:2], 0, link[2], *(link[3:] or (True, False))) for n, link in enumerate(links)
    ]
    return Network(outputs, np.array(genes, NODE), np.array(rows, CONNECTION), unscaled(inputs))


def random_network(rng, inputs=3, outputs=2):
    """Return a scaled network with unordered hidden nodes, and every kind of connection."""
    keys = [*range(inputs, inputs + outputs), *rng.choice(range(40, 90), rng.integers(6), False)]
    order = rng.permutation(keys).tolist()
    ends = [(source, target, False) for source in range(-1, inputs) for target in order]
    ends += [(a, b, False) for place, a in enumerate(order) for b in order[place + 1 :]]
    ends += [(a, b, True) for a in order for b in order]
    links = [
        (source, target, rng.normal(), rng.random() < 0.8, recurrent)
        for source, target, recurrent in rng.permutation(np.array(ends, object))
        if rng.random() < (0.1 if recurrent else 0.4)
    ]
    nodes = [(key, rng.normal(), rng.choice(ACTIVATIONS[:UNCUT_IDENTITY])) for key in keys]
    network = network_of(inputs, outputs, nodes, links)
    network.scaling["offset"] = rng.normal(size=inputs)
    network.scaling["spread"] = rng.uniform(0.5, 2)
    network.scaling["squashed"][-1] = True
    return network


def experiment_of(what):
    """Return the experiment for a game, environment or function that a test defines."""
    code = ScriptCode([])
    experiment = code.experiment(what)
    return experiment.with_code(code.code_for(experiment))


def small(preset, changes=(), seed=1):
    """Shrink a preset. "snake" gets classic breeding, which most tests are about."""
    preset = load_preset(FIXTURES / "classic-snake.toml") if preset == "snake" else preset
    experiment = load_preset(preset) if isinstance(preset, str) else preset
    sizes = {key: value for key, value in SMALL.items() if key in experiment.settings}
    return replace(experiment.changed(sizes | dict(changes)), seed=seed)


def adaptive_snake(changes):
    """Return Snake with memory, and with episodes that adapt as they do on any other task."""
    general = Experiment.general("snake").changed(GENERAL_EPISODES)
    return small(general, {"network.recurrence": "any"} | changes)


def played(experiment, generations, path=None, edits=None, executor=None):
    """Play and close a run. `edits` maps a generation to the changes made before it."""
    executor = executor or (executor_for(experiment.task, 1) if experiment.code else Executor())
    run = Run.start(experiment, executor, path)
    return continued(run, generations, edits)


def continued(run, generations, edits=None):
    try:
        while run.state.generation < generations:
            run.edit((edits or {}).get(run.state.generation, {}))
            run.step()
    finally:
        run.close("stopped")
    return run


def story(path):
    """Return all of a run's history except its clock readings."""
    file = RunFile(Path(path))
    return [
        (
            {name: value for name, value in record.statistics.items() if name != "seconds"},
            record.featured.tobytes(),
            [edit[:3] for edit in record.edits],
            (record.events, record.champion, record.solved, record.ending),
            (outcome.fingerprint, outcome.inputs.tobytes(), outcome.schedule, outcome.giving_up),
            [array.tobytes() for array in (*outcome.results[:4], outcome.results.lesson)],
        )
        for record, outcome in zip(file.records(), file.outcomes(0, 10**9), strict=True)
    ]


class Breeder:
    """A breeder drives an algorithm without a task, with fitness from a function."""

    def __init__(self, name="neat", changes=(), inputs=3, outputs=2, seed=0, founders=()):
        self.experiment = Experiment.of("xor", name).changed(dict(changes))
        self.shape, self.rng, self.generation = (inputs, outputs), np.random.default_rng(seed), 0
        self.state = self.algorithm.begin(founders, self.rng)

    @property
    def algorithm(self):
        measures = {"first weight": (-2, 2), "last weight": None}
        return self.experiment.algorithm_type(self.experiment.settings, *self.shape, measures)

    @property
    def population(self):
        return self.algorithm.population(self.state)

    def networks(self):
        graphs, (inputs, outputs) = self.population.graphs, self.shape
        return [Network(outputs, *graphs.graph(i), unscaled(inputs)) for i in range(graphs.size)]

    def step(self, fitness=None, changes=(), new_champion=-1, lengths=None):
        """Score the population and breed the next. Return the report on the scored one."""
        selection_fitness = (fitness or weight_sum)(self.population).astype(float)
        genes = [network.connections["weight"] for network in self.networks()]
        behaviours = np.array([(weights[:1].sum(), weights[-1:].sum()) for weights in genes])
        evaluations = np.ones(len(genes), EVALUATION)
        evaluations["fitness"] = evaluations["score"] = selection_fitness
        evaluations["steps"] = 1 if lengths is None else lengths
        results = Results(evaluations, behaviours, selection_fitness, unscaled(0), new_champion)
        self.state, report = self.algorithm.tell(self.state, self.generation, results)
        self.experiment = self.experiment.changed(dict(changes))
        self.generation += 1
        self.state = self.algorithm.ask(self.state, self.generation, set(changes), self.rng)
        return report


def weight_sum(population):
    graphs = population.graphs
    return np.array([np.sin(graphs.graph(i)[1]["weight"]).sum() for i in range(graphs.size)])


def spawn(*words, **options):
    command = [*NEATLAB, *map(str, words)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options
    )


def press_ctrl_c(process):
    """Interrupt every program that shares the terminal of one started with `OWN_TERMINAL`."""
    if IS_WINDOWS:
        subprocess.run([sys.executable, "-c", CTRL_C_ON_WINDOWS, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)


def wait_until(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def living(processes):
    found = []
    for process in processes:
        try:
            if process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
        except psutil.NoSuchProcess:
            pass
    return found


def own_workers(parent=None):
    """Return a process's children, except multiprocessing's trackers and Windows's helpers."""
    found = []
    for child in living((parent or psutil.Process()).children(recursive=True)):
        try:
            if not re.search(r"resource_tracker|(conhost|explorer)\.exe", str(child.cmdline())):
                found.append(child)
        except (psutil.NoSuchProcess, OSError):  # Wine cannot read one that is starting or ending
            pass
    return found

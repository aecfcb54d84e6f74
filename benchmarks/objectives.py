"""Measure how soon runs with several objectives reach their goals: objectives.py GOAL SEED...

The goal `treasure` is the whole known front of MO-Gymnasium's deep-sea-treasure-v0. The goal
`lander` is a lander of `lander-small` that has passed its test with at most 12 connections.
"""

import sys
import time
from dataclasses import replace

import mo_gymnasium
import numpy as np

from neatlab.engine.history.front import Front
from neatlab.execution.executors import Executor
from neatlab.runs.choosing import experiment_named
from neatlab.runs.run import Run

SEA = "deep-sea-treasure-v0"
MOST_CONNECTIONS = 12


def all_treasures(front: Front) -> str:
    known = np.array(mo_gymnasium.make(SEA).unwrapped.pareto_front(gamma=1.0))
    found = front.means[::-1]
    return "all ten points" * (found.shape == known.shape and np.allclose(found, known))


def small_lander(front: Front) -> str:
    for point in front.points:
        if point.is_solved and point.means[1] <= MOST_CONNECTIONS:
            return f"{point.estimates[0]} with {point.means[1]:g} connections"
    return ""


def main(goal: str, *seeds: str) -> None:
    goals = {"treasure": (SEA, all_treasures), "lander": ("lander-small", small_lander)}
    name, reached = goals[goal]
    for seed in map(int, seeds):
        run = Run.start(replace(experiment_named(name), seed=seed), Executor(), None)
        began = time.process_time()
        found = next(filter(None, (reached(run.state.front.front) for _ in run.evolve())), "missed")
        print(
            f"seed {seed}: {found}, after {run.state.generation} generations, "
            f"{run.state.total('env_steps'):,} steps and {time.process_time() - began:.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])

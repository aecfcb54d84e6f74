"""Compare MAP-Elites on the lander with pyribs, set up as in its LunarLander tutorial.

python benchmarks/diversity.py [--folder FOLDER] [--only neatlab|pyribs] [SEED...]

A seed plays about 5 million steps with neatlab, and 9 million with pyribs. With a folder the
results are kept, and a second call plays only what is missing.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np
from reporting import cached, run_summary

from neatlab.tasks.gym.meters import TOUCHDOWN, TouchdownMeter

TERRAIN = 52
EMITTERS, BATCH, ITERATIONS = 5, 30, 300

Result = dict[str, float]


def with_neatlab(seed: int, stem: Path) -> Result:
    summary = run_summary(stem.with_suffix(".neatlab"), "lander-map", "--seed", seed)
    return summary["map"] | {"episodes": summary["evaluations"], "steps": summary["env_steps"]}


def with_pyribs(seed: int, stem: Path) -> Result:
    """Run pyribs' CMA-ME on a linear policy."""
    from ribs.archives import GridArchive
    from ribs.emitters import EvolutionStrategyEmitter
    from ribs.schedulers import Scheduler

    environment = gymnasium.make("LunarLander-v3")
    steps = 0

    def fly(weights: np.ndarray) -> tuple[float, ...]:
        nonlocal steps
        policy = weights.reshape(4, 8)
        meter = TouchdownMeter()
        observation, info = environment.reset(seed=TERRAIN)
        score = 0.0
        is_over = False
        while not is_over:
            observation, reward, *ends, info = environment.step((policy @ observation).argmax())
            meter.see(observation)
            score += float(reward)
            steps += 1
            is_over = any(ends)
        return score, *meter.behaviour(observation, info)

    ranges = list(TOUCHDOWN.values())
    archive = GridArchive(
        solution_dim=32, dims=[50, 50], ranges=ranges, qd_score_offset=-600, seed=seed
    )
    emitters = [
        EvolutionStrategyEmitter(
            archive, x0=np.zeros(32), sigma0=1.0, ranker="2imp", batch_size=BATCH, seed=own
        )
        for own in range(seed * EMITTERS, (seed + 1) * EMITTERS)
    ]
    scheduler = Scheduler(archive, emitters)
    result: Result = {}
    for iteration in range(1, ITERATIONS + 1):
        flights = np.array([fly(weights) for weights in scheduler.ask()])
        scheduler.tell(flights[:, 0], flights[:, 1:])
        if iteration == ITERATIONS // 2:
            result = {"half_cells": len(archive), "half_qd_score": float(archive.stats.qd_score)}
    final = {"cells": len(archive), "qd_score": float(archive.stats.qd_score)}
    return result | final | {"episodes": EMITTERS * BATCH * ITERATIONS, "steps": steps}


SEARCHES: dict[str, Callable[[int, Path], Result]] = {
    "neatlab": with_neatlab,
    "pyribs": with_pyribs,
}


def described(result: Result) -> str:
    text = (
        f"{result['cells']:,} cells and a QD score of {result['qd_score']:,.0f} after "
        f"{result['episodes']:,} episodes and {result['steps']:,} steps"
    )
    if "half_cells" in result:
        text += f" (halfway: {result['half_cells']:,} and {result['half_qd_score']:,.0f})"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=[1, 2, 3], metavar="SEED")
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--only", choices=SEARCHES)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        for search in [arguments.only] if arguments.only else SEARCHES:
            for seed in arguments.seeds:
                result = cached(folder / f"{search}-{seed}.json", SEARCHES[search], seed)
                print(f"{search}, seed {seed}: {described(result)}", flush=True)


if __name__ == "__main__":
    main()

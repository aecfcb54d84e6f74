"""Measure how well the general settings learn nine environments, beside pycma on a linear policy.

python benchmarks/learning.py [--folder FOLDER] [--only neatlab|pycma] [ID...]

Each line gives the median of five seeds, and their range. All of it takes an hour and a half of
one core. With a folder the results are kept, and a second call plays only what is missing.
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np
from reporting import cached, run_summary

from neatlab.tasks.gym.mujoco_setup import route_warnings

STEPS = {
    "Pendulum-v1": 1_000_000,
    "MountainCarContinuous-v0": 500_000,
    "LunarLanderContinuous-v3": 500_000,
    "InvertedDoublePendulum-v5": 300_000,
    "Swimmer-v5": 500_000,
    "Reacher-v5": 500_000,
    "Hopper-v5": 500_000,
    "HalfCheetah-v5": 2_000_000,
    "BipedalWalker-v3": 1_000_000,
}
SEEDS = 1, 2, 3, 4, 5
PYCMA_STEP = 0.3
PYCMA_TEST_EPISODES = 20

Result = dict[str, float]


def with_neatlab(name: str, seed: int, stem: Path) -> Result:
    options = "--max-steps", STEPS[name], "--seed", seed
    summary = run_summary(stem.with_suffix(".neatlab"), name, *options)
    return {
        "score": summary["champion"]["score"],
        "steps": summary["env_steps"],
        "solved": summary["solved"],
    }


def with_pycma(name: str, seed: int, stem: Path) -> Result:
    """Run stock CMA-ES with standardised inputs, and one shared episode seed per generation.

    Its final mean is scored, so it spends no steps on validation.
    """
    import cma

    route_warnings()
    environment = gymnasium.make(name)
    actions = environment.action_space
    assert isinstance(actions, gymnasium.spaces.Box)
    inputs = gymnasium.spaces.flatdim(environment.observation_space)
    offset = np.zeros(inputs)
    spread = np.ones(inputs)

    def play(numbers: np.ndarray, start: int, seen: list[np.ndarray]) -> float:
        table = np.reshape(numbers, (-1, inputs + 1))
        weights = table[:, :-1] / spread * actions.high[:, None]
        biases = table[:, -1] * actions.high - weights @ offset
        observation, _ = environment.reset(seed=start)
        total = 0.0
        is_over = False
        while not is_over:
            seen.append(observation)
            action = (weights @ observation + biases).clip(actions.low, actions.high)
            observation, reward, terminated, truncated, _ = environment.step(action)
            total += float(reward)
            is_over = terminated or truncated
        return total

    size = (inputs + 1) * actions.shape[0]
    search = cma.CMAEvolutionStrategy(np.zeros(size), PYCMA_STEP, {"seed": seed, "verbose": -9})
    rng = np.random.default_rng(seed)
    sums = np.zeros((2, inputs))
    steps = 0
    while steps < STEPS[name]:
        seen: list[np.ndarray] = []
        start = int(rng.integers(PYCMA_TEST_EPISODES, 2**31))
        candidates = search.ask()
        search.tell(candidates, [-play(each, start, seen) for each in candidates])
        observations = np.array(seen, float)
        sums += observations.sum(axis=0), (observations**2).sum(axis=0)
        steps += len(seen)
        offset = sums[0] / steps
        spread = np.sqrt(np.maximum(sums[1] / steps - offset**2, 0))
        spread[spread < 1e-6] = 1
    scores = [play(search.mean, start, []) for start in range(PYCMA_TEST_EPISODES)]
    return {"score": statistics.mean(scores), "steps": steps}


SEARCHES: dict[str, Callable[[str, int, Path], Result]] = {
    "neatlab": with_neatlab,
    "pycma": with_pycma,
}


def result_of(search: str, name: str, seed: int, folder: Path) -> Result:
    return cached(folder / f"{search}-{name}-{seed}.json", SEARCHES[search], name, seed)


def described(results: list[Result]) -> str:
    scores = [result["score"] for result in results]
    text = f"{statistics.median(scores):,.1f} ({min(scores):,.1f} to {max(scores):,.1f})"
    if solved := sum(result.get("solved", 0) for result in results):
        text += f", {solved} solved"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(STEPS), metavar="ID")
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--only", choices=SEARCHES)
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(STEPS):
        parser.error(f"{', '.join(unknown)}: choose from {', '.join(STEPS)}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        for name in arguments.names:
            columns = [
                f"{search} {described([result_of(search, name, seed, folder) for seed in SEEDS])}"
                for search in ([arguments.only] if arguments.only else SEARCHES)
            ]
            print(f"{name}, {STEPS[name]:,} steps: {'; '.join(columns)}", flush=True)


if __name__ == "__main__":
    main()

"""Measure how well a task with no preset is learned, beside Stable-Baselines3's PPO.

python benchmarks/learning.py [--folder FOLDER] [--only neatlab|ppo] [--seeds N] [ID...]

Each line gives the median score of the seeds, their range, and a run's median processor time.
With a folder the results are kept, and a second call plays only what is missing.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from reporting import cached, run_summary

from neatlab.tasks.gym.mujoco_setup import route_warnings

STEPS = {
    "Pendulum-v1": 60_000,
    "InvertedDoublePendulum-v5": 150_000,
    "Reacher-v5": 300_000,
    "Hopper-v5": 400_000,
    "HalfCheetah-v5": 400_000,
    "MountainCarContinuous-v0": 150_000,
    "LunarLander-v3": 300_000,
    "Swimmer-v5": 500_000,
    "LunarLanderContinuous-v3": 500_000,
    "BipedalWalker-v3": 1_000_000,
}
PPO_TEST_EPISODES = 20

Result = dict[str, float]


def with_neatlab(name: str, seed: int, stem: Path) -> Result:
    options = "--max-steps", STEPS[name], "--seed", seed
    started = os.times().children_user
    summary = run_summary(stem.with_suffix(".neatlab"), name, *options)
    return {
        "score": summary["champion"]["score"],
        "steps": summary["env_steps"],
        "solved": summary["solved"],
        "seconds": os.times().children_user - started,
    }


def with_ppo(name: str, seed: int, stem: Path) -> Result:
    """Run Stable-Baselines3's stock PPO on one thread, with standardised inputs and rewards.

    Its final policy is scored without noise, so it spends no steps on validation.
    """
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.evaluation import evaluate_policy
    from stable_baselines3.common.vec_env import VecNormalize

    route_warnings()
    torch.set_num_threads(1)
    started = time.process_time()
    environment = VecNormalize(make_vec_env(name, seed=seed))
    model = PPO("MlpPolicy", environment, seed=seed).learn(STEPS[name])
    environment.training = False
    score, _ = evaluate_policy(model, environment, PPO_TEST_EPISODES)
    return {"score": float(score), "seconds": time.process_time() - started}


SEARCHES: dict[str, Callable[[str, int, Path], Result]] = {
    "neatlab": with_neatlab,
    "ppo": with_ppo,
}


def result_of(search: str, name: str, seed: int, folder: Path) -> Result:
    return cached(folder / f"{search}-{name}-{seed}.json", SEARCHES[search], name, seed)


def described(results: list[Result]) -> str:
    scores = [result["score"] for result in results]
    text = f"{statistics.median(scores):,.1f} ({min(scores):,.1f} to {max(scores):,.1f})"
    if solved := sum(result.get("solved", 0) for result in results):
        text += f", {solved} solved"
    return f"{text}, {statistics.median(result['seconds'] for result in results):.0f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(STEPS), metavar="ID")
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--only", choices=SEARCHES)
    parser.add_argument("--seeds", type=int, default=5, help="how many, counted from 1")
    arguments = parser.parse_args()
    seeds = range(1, arguments.seeds + 1)
    if unknown := set(arguments.names) - set(STEPS):
        parser.error(f"{', '.join(unknown)}: choose from {', '.join(STEPS)}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        for name in arguments.names:
            columns = [
                f"{search} {described([result_of(search, name, seed, folder) for seed in seeds])}"
                for search in ([arguments.only] if arguments.only else SEARCHES)
            ]
            print(f"{name}, {STEPS[name]:,} steps: {'; '.join(columns)}", flush=True)


if __name__ == "__main__":
    main()

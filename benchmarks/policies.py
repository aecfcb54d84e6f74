"""Export each champion of a study, and score it in stock Gymnasium on the seeds 0 to 99.

python benchmarks/policies.py STUDY.neatstudy
"""

import sys
from pathlib import Path
from typing import Any

import gymnasium

from neatlab.exchange.policy import policy_source
from neatlab.storage.champion_file import champion_from
from neatlab.storage.study_file import StudyFile


def main() -> None:
    for trial in StudyFile(Path(sys.argv[1])).trials_of(0):
        agent, exported, total = champion_from(trial.champion, "a trial"), dict[str, Any](), 0.0
        exec(policy_source(agent), exported)
        environment, policy = gymnasium.make(agent.spec.title), exported["Policy"]()
        for seed in range(100):
            (observation, _), is_over = environment.reset(seed=seed), False
            policy.reset()
            while not is_over:
                observation, reward, *ends, _ = environment.step(policy.act(observation))
                total, is_over = total + float(reward), any(ends)
        print(f"seed {trial.summary.seed}: {total / 100:.1f} (test score {agent.test})")


if __name__ == "__main__":
    main()

import numpy as np
import pytest

from neatlab.engine.evaluation.ablation import Comparison, Verdict, episodes_needed


@pytest.mark.parametrize(
    ("mean", "spread", "episodes", "verdict"),
    [
        (117, 25, 400, Verdict.HOLDS),
        (102, 25, 400, Verdict.WORSE),
        (117, 25, 10, Verdict.UNSURE),
        (117, 0, 1, Verdict.HOLDS),
        (116.9, 0, 1, Verdict.WORSE),
        (np.nan, 25, 400, Verdict.UNSURE),
    ],
)
def test_a_change_holds_only_if_a_loss_is_ruled_out(mean, spread, episodes, verdict):
    noise = np.random.default_rng(1).normal(0, spread, (2, episodes))
    noise -= noise.mean(axis=1, keepdims=True)
    assert Comparison(117 + noise[0], mean + noise[1]).verdict is verdict


@pytest.mark.parametrize(
    ("scores", "episodes"),
    [([70, 130], 1800), ([-90, -110], 200), ([5, 5], 100), ([0, 0], 100), ([-1, 1], 2000)],
)
def test_a_wider_spread_needs_more_episodes(scores, episodes):
    assert episodes_needed(np.array(scores, float)) == episodes

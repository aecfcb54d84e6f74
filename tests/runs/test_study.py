import threading
from contextlib import closing

import numpy as np
import pytest
from building import played, small
from scipy import stats

from neatlab.errors import SettingsError
from neatlab.evaluation.workers import Workers
from neatlab.runs.study import Study, arms_of, play_trial, varied_values
from neatlab.runs.study_curves import score_band, solved_band
from neatlab.runs.study_report import Interval, mean_difference, rate_difference, report_of


def test_a_stopped_study_goes_on_and_its_trials_equal_single_runs(tmp_path):
    base = small("snake", {"run.generations": 4})
    arms = arms_of([("snake", base)], {"crossover.enabled": [True, False]}, trials=3, seed=10)
    with closing(Workers(1, threading.Event())) as workers:
        next(Study.create(tmp_path / "study", arms).run(workers))
        assert len(list(Study(tmp_path / "study").run(workers))) == 5
    study = Study(tmp_path / "study")
    report, alone = (
        report_of(study),
        played(small("snake", {"crossover.enabled": False}, seed=12), 4),
    )
    assert [arm.name for arm in report.arms] == [
        "snake crossover.enabled=true",
        "snake crossover.enabled=false",
    ]
    assert report.arms[1].trials[2].champion.score == alone.test().mean
    scores = [[trial.champion.score for trial in arm.trials] for arm in report.arms]
    assert report.arms[1].difference["score"].value == pytest.approx(
        np.mean(scores[1]) - np.mean(scores[0])
    )
    curves = [trial.curve("champion_score") for trial in study.trials_of(0)]
    assert (
        score_band(study.trials_of(0), "generation").middle.tolist()
        == np.median(curves, axis=0).tolist()
    )


def test_intervals_match_their_references():
    ours, theirs = np.random.default_rng(0).normal(size=7), np.arange(4.0)
    interval = mean_difference(ours, theirs)
    assert (interval.low, interval.high) == pytest.approx(
        stats.ttest_ind(ours, theirs, equal_var=False).confidence_interval()
    )
    # Half-widths of 0.3 and 0.4 add up to 0.5.
    both = rate_difference(
        Interval(value=0.8, low=0.5, high=0.8), Interval(value=0.2, low=0.2, high=0.6)
    )
    assert (both.low, both.high) == pytest.approx((0.1, 0.6))


@pytest.mark.parametrize(
    ("text", "values"),
    [("0.1, 2", [0.1, 2]), ("self,any", ["self", "any"]), ("[8],[4,4]", [[8], [4, 4]])],
)
def test_varied_values_are_read_as_listed(text, values):
    assert varied_values(text) == values


def test_a_study_that_might_never_end_is_refused():
    endless = small("snake", {"run.generations": 0})
    with pytest.raises(SettingsError, match="might never end"):
        arms_of([("snake", endless)], {}, 2, 0)


def test_the_share_solved_rises_where_a_solved_trial_ends():
    def trial(generations):
        return play_trial(
            small("xor", {"population.size": 150, "run.generations": generations}), 0, 0
        )

    solved, cut_short = trial(200), trial(1)
    at, band = solved.summary.generations - 1, solved_band([solved, cut_short], "generation", 500)
    assert list(zip(band.x, band.middle, strict=True)) == [(0, 0), (at, 0), (at, 50), (500, 50)]

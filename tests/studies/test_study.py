import threading
from contextlib import closing

import numpy as np
import pytest
from building import played, small
from scipy import stats

from neatlab.core.errors import SettingsError
from neatlab.engine.evaluation.scores import figure
from neatlab.execution import workers
from neatlab.storage.study_file import StudyFile
from neatlab.studies.arms import arms_of, short_name, varied_values
from neatlab.studies.curves import score_band, solved_band
from neatlab.studies.progress import StudyProgress
from neatlab.studies.report import (
    Interval,
    mean_difference,
    rate_difference,
    report_of,
    success_rate,
)
from neatlab.studies.trials import StudyRunner, play_trial


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Return a study that was stopped after its first trial, and then continued."""
    path = tmp_path_factory.mktemp("study") / "study"
    base = small("snake", {"run.generations": 4})
    arms = arms_of([("snake", base)], {"crossover.enabled": [True, False]}, trials=3, seed=10)
    runner = StudyRunner(1, threading.Event())
    with closing(runner.play(runner.create(arms, path, ""))) as trials:
        next(trials)
    assert len(list(runner.play(runner.reopen(path)))) == 5
    return StudyFile(path)


def test_an_arm_is_named_after_its_varied_value(study):
    assert [arm.name for arm in study.arms] == [
        "snake crossover.enabled=true",
        "snake crossover.enabled=false",
    ]


def test_a_trial_of_a_continued_study_equals_a_single_run(study):
    alone = played(small("snake", {"crossover.enabled": False}, seed=12), 4)
    assert study.trials_of(1)[2].summary.champion.score == alone.test_champion().mean


def test_a_short_study_starts_no_worker_and_gives_the_same_trials(study, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "HEAD_START_SECONDS", 1000)
    monkeypatch.setattr(workers, "new_pool", None)
    runner = StudyRunner(2, threading.Event())
    here = runner.create(study.arms, tmp_path / "study", "")
    runner.finish(here, StudyProgress(here))
    for arm in (0, 1):
        ours, theirs = ([each.champion for each in s.trials_of(arm)] for s in (here, study))
        assert ours == theirs


@pytest.mark.parametrize(("solved", "trials"), [(0, 1), (1, 1), (3, 10), (0, 7), (99, 100)])
def test_a_success_rate_has_wilsons_interval(solved, trials):
    ours = success_rate(solved, trials)
    theirs = stats.binomtest(solved, trials).proportion_ci(0.95, "wilson")
    assert (ours.low, ours.high) == pytest.approx(theirs)


def test_a_difference_of_unequal_arms_has_welchs_interval():
    first, second = np.array([1.0, 9, 4, 20]), np.array([2.0, 2.5, 3, 1, 2, 4, 3])
    ours = mean_difference(first, second)
    theirs = stats.ttest_ind(first, second, equal_var=False).confidence_interval(0.95)
    assert (ours.low, ours.high) == pytest.approx(theirs)


def test_arms_differ_by_the_difference_of_their_means(study):
    arms = report_of(study).arms
    first, second = (np.mean([trial.champion.score for trial in arm.trials]) for arm in arms)
    assert arms[1].difference["score"].value == pytest.approx(second - first)


def test_a_band_follows_the_median_trial(study):
    curves = [trial.curve("champion_score") for trial in study.trials_of(0)]
    band = score_band(study.trials_of(0), "generation")
    assert band.middle.tolist() == np.median(curves, axis=0).tolist()


def test_intervals_match_their_references():
    # Two arms of three with variance 1: t has 4 degrees of freedom, and its 97.5% point is 2.776.
    interval = mean_difference(np.array([4.0, 5, 6]), np.array([1.0, 2, 3]))
    reach = 2.776 * (2 / 3) ** 0.5
    assert (interval.low, interval.high) == pytest.approx((3 - reach, 3 + reach), abs=1e-3)
    assert mean_difference(np.ones(3), np.zeros(3)) == Interval(value=1, low=1, high=1)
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


@pytest.mark.parametrize(
    ("typed", "name"),
    [("birds:Bird-v0", "Bird-v0"), ("birds.envs:Bird-v0", "Bird-v0"), ("mine/fast.toml", "fast")],
)
def test_an_arm_is_named_after_its_task_alone(typed, name):
    assert short_name(typed) == name


@pytest.mark.parametrize(
    ("value", "text"), [(12345.6, "12,346"), (4, "4.00"), (-0.001834, "-0.00183"), (0, "0.00")]
)
def test_a_figure_has_three_significant_digits_at_any_size(value, text):
    assert figure(value) == text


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

from dataclasses import replace

import pytest
from building import small

from neatlab.storage.study_file import StudyFile
from neatlab.studies.arms import arms_of
from neatlab.studies.progress import StudyProgress, TrialProgress
from neatlab.studies.trials import play_trial


def test_the_time_left_is_estimated_from_what_is_known_so_far(tmp_path):
    """Two workers play six trials. Each may take 100 s, and is solved after 20."""
    experiment = small("xor", {"run.generations": 1})
    study = StudyFile.create(tmp_path / "study", arms_of([("xor", experiment)], {}, 6, 1))
    now = 0
    progress = StudyProgress(study, clock=lambda: now)

    def tell(numbers, elapsed):
        for each in numbers:
            progress.receive(TrialProgress(0, each, elapsed, 0, elapsed, 0, elapsed / 100).packed())

    tell((0, 1), 0)
    assert progress.line() == "0 of 6 trials, 2 under way"
    now = 5
    tell((0, 1), 5)
    now = 10
    tell((0, 1), 10)
    assert progress.seconds_left() == pytest.approx(290, rel=0.35)
    assert progress.line().startswith("0 of 6 trials, 2 under way, up to ")

    now = 20
    played = play_trial(experiment, 0, 0)
    for number in (0, 1):
        trial = replace(played, number=number, summary=played.summary.with_changes(seconds=20))
        study.add(trial)
        progress.note_end(trial)
    tell((1,), 19)  # a message that came late
    now = 25
    tell((2, 3), 5)
    assert [updates[-1].number for updates in progress.under_way()] == [2, 3]
    assert progress.seconds_left() == pytest.approx(35, rel=0.15)

import csv
import statistics
import subprocess

import pytest
from building import FIXTURES, NEATLAB

import neatlab
from neatlab.core.errors import FileError

STUDY = FIXTURES / "version-2" / "arms.neatstudy"  # two trials each of NEAT and ES, from seed 7


@pytest.fixture
def arms(tmp_path):
    neatlab.read(STUDY).save(tmp_path / "arms.csv", "statistics")
    return list(csv.DictReader((tmp_path / "arms.csv").read_text("utf-8").splitlines()))


def test_each_arm_has_the_statistics_of_its_trials(arms):
    results = neatlab.read(STUDY).results
    scores = [results["score"][results["algorithm"] == name].tolist() for name in ("neat", "es")]
    for arm, own in zip(arms, scores, strict=True):
        assert float(arm["score_mean"]) == pytest.approx(statistics.mean(own))
        assert float(arm["score_sd"]) == pytest.approx(statistics.stdev(own))
    difference = statistics.mean(scores[1]) - statistics.mean(scores[0])
    assert arms[0]["score_difference"] == ""
    assert float(arms[1]["score_difference"]) == pytest.approx(difference)


def test_each_arm_has_the_settings_in_effect(arms):
    keys = "algorithm", "first_seed", "population.size", "snake.board"
    assert [[arm[key] for key in keys] for arm in arms] == [
        ["neat", "7", "12", "10"],
        ["es", "7", "12", "10"],
    ]
    assert [bool(arm["mutation.add_node"]) for arm in arms] == [True, False]


def test_the_command_writes_the_same_table(arms, tmp_path):
    subprocess.run([*NEATLAB, "export", STUDY, tmp_path / "own.csv", "--statistics"], check=True)
    assert (tmp_path / "own.csv").read_bytes() == (tmp_path / "arms.csv").read_bytes()


def test_an_unknown_table_is_refused(tmp_path):
    with pytest.raises(FileError, match="It has trials, curves, statistics"):
        neatlab.read(STUDY).save(tmp_path / "arms.csv", "stats")

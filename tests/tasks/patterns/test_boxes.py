"""The boxes task: its cases, its score, its picture, and its runs."""

import numpy as np
import pytest
from building import continued, network_of, played, small, story

from neatlab.core.errors import SettingsError
from neatlab.engine.experiment import Experiment
from neatlab.execution.executors import Executor, executor_for
from neatlab.replay.replay import Replay
from neatlab.runs.forking import fork
from neatlab.runs.run import Run
from neatlab.storage.run_file import RunFile
from neatlab.tasks.patterns.boxes import cases_at
from neatlab.tasks.scenes import Canvas

# Each pixel excites those near it, so the sums peak in the middle of the larger box.
BLUR = network_of(
    6,
    1,
    [(6, -0.5, "identity"), (7, 0, "gauss"), (8, 0, "gauss")],
    [(4, 7, 3), (5, 8, 3), (7, 6, 0.6), (8, 6, 0.6)],
)
UNWIRED = network_of(6, 1, [(6, 0, "identity")], [])


def replay(network, side=11):
    return Replay(Experiment.of("boxes").changed({"boxes.side": side}).task, network, 0, 75)


@pytest.mark.parametrize("zoom", [1, 3, 5])
def test_each_of_75_different_cases_has_a_whole_large_box_and_a_small_one(zoom):
    side, reach = 11 * zoom, 3 * zoom // 2
    _, pictures, centres = cases_at(side)
    assert len(np.unique(pictures, axis=0)) == 75
    for picture, (row, column) in zip(pictures.reshape(75, side, side), centres, strict=True):
        large = picture[row - reach : row + reach + 1, column - reach : column + reach + 1]
        assert (large.sum(), picture.sum()) == (9 * zoom**2, 10 * zoom**2)


@pytest.mark.parametrize("side", [11, 33])
def test_a_blur_finds_every_centre(side):
    assert replay(BLUR, side).trace.score == 0


def test_the_score_is_minus_the_mean_distance_in_cells():
    from_corner = np.hypot(*cases_at(11).centres.T)  # with no activity, the first pixel wins
    assert replay(UNWIRED).trace.score == pytest.approx(-from_corner.mean())


@pytest.mark.parametrize("pointer", [(0.05, 0.75), (0.28, 0.1)])
def test_the_weights_on_show_are_those_of_the_pixel_under_the_pointer(pointer):
    picture = replay(BLUR).frame(0, Canvas(620, 400, True, pointer=pointer)).picture.astype(int)
    height, width, _ = picture.shape
    weights = picture[:210, -200:]
    rows, columns = np.nonzero(weights[..., 2] - weights[..., 0] > 40)  # the blue ones
    assert (columns.mean(), rows.mean()) == pytest.approx(
        (pointer[0] * width, pointer[1] * height), abs=20
    )


def test_a_side_between_the_three_is_refused():
    with pytest.raises(SettingsError, match="11, 33 or 55, but got 22"):
        Experiment.of("boxes").changed({"boxes.side": 22})


def test_a_run_is_the_same_when_resumed_forked_or_played_on_threads(tmp_path):
    boxes = small("boxes", {"population.size": 8})
    played(boxes, 4, tmp_path / "whole")
    played(boxes, 2, tmp_path / "resumed", executor=executor_for(boxes.task, 2))
    fork(RunFile(tmp_path / "whole"), 1, tmp_path / "forked")
    for name in ("resumed", "forked"):
        continued(Run.resume(RunFile(tmp_path / name), Executor()), 4)
        assert story(tmp_path / name) == story(tmp_path / "whole")

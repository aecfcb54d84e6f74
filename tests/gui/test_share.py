"""The Share button, and the films that it makes."""

import av
import numpy as np
import pytest
from building import small, thorough_only

from neatlab.exchange.film.layout import CURVE, GAME, NETWORK

SHORT = {"race": {"race.seconds": 5}, "snake": {"snake.board": 10, "episodes.validation": 3}}


def part(frame, box):
    return frame[box.top : box.top + box.height, box.left : box.left + box.width].astype(int)


def changed(before, after):
    return (np.abs(before - after).max(axis=2) > 40).sum()


def test_there_is_nothing_to_share_before_a_run(lab):
    lab.choose(small("race"))
    assert not lab.toolbar.share.isEnabled()


def test_share_films_the_episode_of_an_opened_champion(lab):
    lab.watch("Race")
    lab.click(lab.toolbar.share)
    dialog = lab.dialog()
    (name,) = dialog.selectedFiles()
    dialog.reject()
    assert name.endswith("episode.mp4")


def test_a_film_is_not_offered_beside_another_run(lab, tmp_path):
    lab.models.film.finished.emit(tmp_path / "film.mp4")
    assert lab.window.status.film.play.isVisible()
    lab.choose(small("xor"))
    assert not lab.window.status.film.play.isVisible()


def test_share_says_that_it_films_the_learning(lab):
    lab.run(small("xor"), 1)
    lab.click(lab.toolbar.share)
    dialog = lab.dialog()
    title, (name,) = dialog.windowTitle(), dialog.selectedFiles()
    dialog.reject()
    assert "how this run has learned" in title
    assert name.endswith("-learning.mp4")


@pytest.mark.parametrize("game", ["race", *thorough_only("snake")])
def test_share_makes_a_film_of_the_game_its_network_and_its_curve(lab, game, tmp_path):
    lab.run(small(game, SHORT[game]), 2)
    bar, shares = lab.window.status.film, []
    lab.models.film.job.progressed.connect(shares.append)
    lab.click(lab.toolbar.share)
    lab.answer(tmp_path / "film")
    assert bar.progress.isVisible()
    lab.until(bar.play.isVisible)
    assert 0 < max(shares) <= 1

    with av.open(tmp_path / "film.mp4") as film:
        count = film.streams.video[0].frames
        wanted = 70, 100, count - 100  # two of generation 0, and the champion's last
        frames = enumerate(film.decode(video=0))
        first, later, last = (
            each.to_ndarray(format="rgb24") for at, each in frames if at in wanted
        )

    def count_of(pixels, colour):
        return (
            np.abs(pixels - lab.models.theme.colour(colour).getRgb()[:3]).sum(axis=2) < 70
        ).sum()

    assert changed(part(first, GAME), part(later, GAME)) > 100
    assert (np.ptp(part(last, NETWORK), axis=2) > 40).sum() > 200  # its coloured connections
    assert count_of(part(last, CURVE), "green") > 200 + count_of(part(first, CURVE), "green")
    assert count_of(last[40:95, 900:].astype(int), "green") > 100  # the score
    assert changed(first[45:95, :400].astype(int), last[45:95, :400]) > 1000  # the headline


def test_a_film_can_be_cancelled_beside_a_live_run(lab, tmp_path):
    lab.start(small("race", {"run.pace": 2}))
    lab.until(lab.toolbar.share.isEnabled)
    (folder := tmp_path / "films").mkdir()
    lab.click(lab.toolbar.share)
    lab.answer(folder / "film")
    bar = lab.window.status.film
    lab.until(lambda: bar.progress.bar.value() > 0)
    assert not lab.toolbar.share.isEnabled()
    lab.click(bar.progress.cancel)
    lab.until(lambda: not list(folder.iterdir()))
    assert lab.toolbar.share.isEnabled()
    assert not bar.play.isVisible()

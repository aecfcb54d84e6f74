import os
import subprocess
import threading
from dataclasses import replace
from itertools import islice

import av
import numpy as np
import pytest
from building import FIXTURES, NEATLAB, ROOT, own_workers, played, small
from PIL import Image
from playing import count_of

import neatlab
from neatlab.core.errors import Cancelled, FileError, NeatlabError
from neatlab.engine.evaluation.champion import ChampionRecord
from neatlab.exchange.exports import export
from neatlab.exchange.film.captions import closing_card, headline_of
from neatlab.exchange.film.directing import frames_of
from neatlab.exchange.film.lettering import Style, write
from neatlab.exchange.film.saving import save_film
from neatlab.exchange.film.story import moments_of, story_of
from neatlab.exchange.film.take import timing_of
from neatlab.runs.forking import fork
from neatlab.storage.run_file import RunFile

STORED = FIXTURES / "version-2"
BOUNCE = ROOT / "examples" / "bounce.py"


def champions(scores):
    """One new champion for each generation that `scores` names."""
    return [
        ChampionRecord(genome=at, promoted=at, scored=at, seeds=[0], scores=[score], fitness=0)
        for at, score in scores.items()
    ]


def shown(scores, rule_changes=()):
    return [each.scored for each in moments_of(champions(scores), rule_changes)]


def test_thousands_of_gains_give_six_scenes_that_span_the_scores():
    scenes = shown({at: at / 10 for at in range(5000)})
    assert (len(scenes), scenes[0], scenes[-1]) == (6, 0, 4999)
    assert 0 < min(np.diff(scenes)) <= max(np.diff(scenes)) < 2500


def test_ratings_choose_the_scenes_while_the_coach_wins_every_game():
    moments = moments_of(champions({0: -5, 1: -5, 2: -5, 3: -5}), (), np.array([0, 1, 500, 1000]))
    assert [each.scored for each in moments] == [0, 2, 3]


def test_a_film_of_a_game_for_two_opens_on_a_rating(tmp_path):
    played(small("volley"), 1, tmp_path / "run")
    file = RunFile(tmp_path / "run")
    story = story_of(file)
    assert headline_of(story, 0, file.champion(0))[2:4] == ("1,000", "rating")
    assert headline_of(story, 1, file.champion(0)).unit == "points against the coach"
    scene = np.asarray(next(islice(frames_of(file, None, False, lambda share: None), 75, None)))
    assert count_of("#ecdcb0", scene) > 10_000  # the sand


def test_a_trifling_gain_gets_no_scene():
    assert shown({0: -500, 1: 0, 3: 0.2, 10: 570, 16: 1200}) == [0, 1, 10, 16]


def test_a_fall_under_new_rules_gets_a_scene():
    assert shown({0: 1, 5: 9, 8: 2, 20: 7}, rule_changes=[8]) == [0, 5, 8, 20]


def test_scores_that_are_not_finite_still_give_a_story():
    assert shown({0: np.nan, 1: 2, 2: 5, 3: 8, 4: np.inf}) == [0, 2, 4]


def test_an_episode_that_fits_plays_whole_at_its_own_speed():
    assert timing_of(90, 30, 4, may_hurry=True) == (list(range(91)), 1, None)


def test_a_long_episode_shows_its_start_and_its_end():
    steps, speed, cut = timing_of(1000, 30, 4, may_hurry=False)
    assert (steps, speed, cut) == ([*range(60), *range(941, 1001)], 1, 60)


def test_a_brief_episode_is_slowed_down():
    assert timing_of(2, 30, 4, may_hurry=True).steps == [0, 0, 0, 0, 1, 1, 1, 1, 2]


def test_the_headlines_tell_of_an_edited_track():
    file = RunFile(STORED / "track.neatlab")
    story = story_of(file)
    remarks = [
        headline_of(story, place, file.champion(moment.scored)).remark
        for place, moment in enumerate(story.moments)
    ]
    assert story.rule_changes == [3]
    assert sum("rules" in remark for remark in remarks) == 1


def test_the_closing_card_counts_the_generations_up_to_the_champion():
    file = RunFile(STORED / "track.neatlab")
    story = story_of(file)._replace(moments=champions({0: 5, 2: 21}), rule_changes=[])
    assert closing_card(story, file.champion(2)).line == "from 5, in 2 generations"


def test_a_film_bears_the_name_of_its_track(tmp_path):
    played(replace(small("race", {"race.seconds": 5}), title="Cat Ears"), 1, tmp_path / "run")
    assert story_of(RunFile(tmp_path / "run")).title == "Race: Cat Ears"


def test_a_long_name_of_several_lines_stays_in_its_room():
    image = Image.new("RGB", (400, 100))
    write(image, "<b>Жук</b>\n" * 500, (10, 50), Style(20, "#ffffff"), room=200)
    left, top, right, bottom = image.getbbox()
    assert 9 <= left < 150 < right <= 211
    assert bottom - top < 30


def test_a_remark_with_no_room_left_becomes_an_ellipsis():
    image, style = Image.new("RGB", (100, 40)), Style(20, "white")
    widths = {write(image, "A new champion", (0, 30), style, room=room) for room in range(-40, 0)}
    assert widths == {write(image, "…", (0, 30), style)}


def test_a_fitness_function_is_filmed_without_its_code():
    frames = frames_of(RunFile(STORED / "majority.neatlab"), None, False, lambda share: None)
    scene = np.asarray(next(islice(frames, 90, None)))
    assert (scene[110:690, 30:720] != 255).any(axis=2).sum() > 2000  # the network, on its card


def test_the_command_makes_a_film_for_browsers_without_qt(tmp_path):
    command = [*NEATLAB, "export", STORED / "script.neatlab", tmp_path / "film.mp4"]
    watched = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1", "DISPLAY": ""}
    done = subprocess.run(command, env=watched, capture_output=True, check=True)
    assert b"av.video" in done.stderr
    assert b"PySide6" not in done.stderr
    data = (tmp_path / "film.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")  # it plays before it has all arrived
    with av.open(tmp_path / "film.mp4") as film:
        video = film.streams.video[0].codec_context
        assert (video.name, video.pix_fmt) == ("h264", "yuv420p")
        assert (video.width, video.height) == (1280, 720)


def test_a_users_game_is_filmed_with_its_code(tmp_path):
    first_generation = fork(RunFile(STORED / "bounce.neatlab"), 0, tmp_path / "run")
    neatlab.read(first_generation.path).save(tmp_path / "film.mp4", imports=[BOUNCE])
    with av.open(tmp_path / "film.mp4") as film:
        first, later = islice(film.decode(video=0), 72, 103, 30)
    moved = np.abs(first.to_ndarray(format="gray").astype(int) - later.to_ndarray(format="gray"))
    assert (moved[112:650, 32:850] > 60).sum() > 50


def test_a_users_game_without_its_code_is_refused(tmp_path):
    with pytest.raises(NeatlabError, match="--import"):
        export(RunFile(STORED / "bounce.neatlab"), tmp_path / "film.mp4")


def test_a_cancelled_film_leaves_only_the_old_file(tmp_path):
    played(small("race"), 1, tmp_path / "race.neatlab")
    path = tmp_path / "films" / "film.mp4"
    path.parent.mkdir()
    path.write_text("old")
    stop = threading.Event()
    with pytest.raises(Cancelled):
        save_film(RunFile(tmp_path / "race.neatlab"), path, None, stop, lambda share: stop.set())
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]
    assert own_workers() == []


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"Cannot write .*film\.mp4"):
        export(RunFile(STORED / "track.neatlab"), tmp_path / "missing" / "film.mp4")


def test_a_champion_alone_has_no_film(tmp_path):
    with pytest.raises(FileError, match=r"only a run to .*\.mp4"):
        neatlab.load(STORED / "track.json").save(tmp_path / "film.mp4")

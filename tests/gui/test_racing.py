"""Several champions share one world, with their names and a table of results."""

from itertools import islice

import av
import numpy as np
import pytest
from building import ROOT, played, small, thorough_only
from driver import FULL_SPEED, LEFT, cells
from PIL import Image, ImageColor

from neatlab.exchange.palette import SPECIES_COLOURS
from neatlab.gui.models import contest_model
from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.champion_file import save_champion
from neatlab.storage.presets import load_preset


def race_to(lab, step):
    contest, view = lab.stage.contest, lab.pane(panes.GamePane).contest
    lab.until(lambda: contest.steps)
    contest.play(False)
    contest.seek(step)
    lab.until(lambda: contest.step == min(step, contest.steps))
    return view


def fall_behind(lab):
    """Hold a race of generation 0's champion, while the run goes on to a better one."""
    lab.choose(small("race", FULL_SPEED | {"run.pace": 10, "run.keep_going": True}))
    game = lab.pane(panes.GamePane)
    lab.click(game.switch.buttons["Race it"])
    lab.model.step()
    race_to(lab, 600)
    lab.model.start()
    lab.until(lambda: game.live.text() == "Skip to newest")
    return game


def novices(tmp_path, preset, names, changes=()):
    for seed, name in enumerate(names):
        champion = played(small(preset, changes, seed), 1).champion
        save_champion(champion, tmp_path / f"{name}.json")
    return [tmp_path / f"{name}.json" for name in names]


@pytest.mark.parametrize("game", ["race", *thorough_only("flappy")])
def test_a_novice_loses_to_the_example(lab, game):
    lab.run(small(game, {"race.seconds": 20} if game == "race" else {"flappy.pipes": 8}), 1)
    lab.click(lab.pane(panes.GamePane).switch.buttons["Race it"])
    view = race_to(lab, 20)
    assert all(lab.count(view.picture, colour) > 300 for colour in SPECIES_COLOURS[:2])  # the tags
    race_to(lab, 10**6)
    assert view.picture.banner == "Example wins this race"
    assert [row[:2] for row in cells(view.table)] == [["1", "Example"], ["2", "Yours"]]


def test_a_class_is_ranked_by_its_means_though_not_all_fit_the_picture(lab, tmp_path):
    (first,) = novices(tmp_path, "snake", ["Ada"], {"snake.board": 8})
    for number in range(load_preset("snake").task.largest_crowd):
        (tmp_path / f"pupil {number}.json").write_bytes(first.read_bytes())
    (tmp_path / "Zoe.json").write_bytes((ROOT / "resources/champions/snake.json").read_bytes())
    lab.menu("Race champions…", " ".join(f'"{path}"' for path in sorted(tmp_path.glob("*.json"))))
    lab.until(lambda: lab.stage.contest.means)
    view = race_to(lab, 5)
    (winner, *pupils) = cells(view.table)
    assert winner[:2] == ["1", "Zoe"]
    assert [row[1] for row in cells(view.table) if row[2] == "–"] == ["pupil 6", "pupil 7"]
    assert {(row[0], row[3]) for row in pupils} == {("2", str(lab.stage.contest.means[0]))}
    assert lab.pane(panes.GamePane).view.caption == "In the world of Ada"


def test_files_that_cannot_race_hold_up_no_others(lab, tmp_path):
    files = novices(tmp_path, "race", ["Ada", "Bo"], {"race.track": "oval"})
    (tmp_path / "cut.json").write_text("{")
    lab.window.commands.racing.race(
        [*files, tmp_path / "cut.json", ROOT / "resources" / "champions" / "snake.json"]
    )
    said = lab.answer()
    assert ("cut.json is not" in said, "snake.json plays Snake, and not Race" in said) == (
        True,
    ) * 2
    view = race_to(lab, 5)
    assert {row[1] for row in cells(view.table)} == {"Ada", "Bo"}
    assert {agent.task.settings.track for _, agent in lab.stage.contest.entrants} == {"oval"}
    lab.click(view.clear)
    assert {row[1] for row in cells(race_to(lab, 5).table)} == {"Ada", "Example"}


def test_a_class_races_alone_in_the_world_that_most_of_it_shares(lab, tmp_path):
    files = novices(tmp_path, "race", ["Aaron"], {"race.track": "oval"})
    files += novices(tmp_path, "race", ["Bo", "Cy"], {"race.track": "hairpins"})
    lab.run(small("race"), 1)
    lab.window.commands.racing.race(files)
    table = race_to(lab, 60).table
    assert {row[1] for row in cells(table)} == {"Aaron", "Bo", "Cy"}
    assert {agent.task.settings.track for _, agent in lab.stage.contest.entrants} == {"hairpins"}
    assert lab.window.panes.workspace is panes.WATCH
    assert lab.pane(panes.GamePane).contest.about.text().startswith("Aaron evolved under other")
    assert table.columnWidth(2) >= table.sizeHintForColumn(2)


def test_champions_of_a_task_without_a_race_are_told_so(lab, tmp_path):
    lab.window.commands.racing.race(novices(tmp_path, "xor", ["Ada", "Bo"]))
    assert "XOR has no race" in lab.answer()


def test_a_race_turns_to_a_newer_champion_once_yours_has_crashed(lab, monkeypatch):
    monkeypatch.setattr(contest_model, "LEAST_SECONDS", 0)
    fall_behind(lab)
    lab.stage.contest.play(True)
    lab.until(lambda: lab.stage.contest.host.agent.origin.generation > 0)
    assert lab.model.is_advancing


@pytest.mark.parametrize("command", ["Pause", "Stop"])
def test_a_race_takes_the_newest_champion_when_the_run_halts(lab, command):
    game = fall_behind(lab)
    lab.menu(command)
    lab.until(lambda: lab.stage.contest.host.agent.network is lab.model.champion.network)
    lab.until(lambda: game.live.text() == "Newest")


def short_race(lab):
    lab.run(small("race", {"race.seconds": 5}), 1)
    lab.click(lab.pane(panes.GamePane).switch.buttons["Race it"])
    return race_to(lab, 0)


def test_a_race_explains_itself(lab):
    view = short_race(lab)
    lab.until(lambda: view.controls.clock.text() == "0:00 / 0:05")
    assert view.about.text().startswith("Example is a trained champion")


@pytest.mark.parametrize("is_playing", [False, True])
def test_a_click_on_the_timeline_jumps_there(lab, is_playing):
    scrubber, contest = short_race(lab).controls.scrubber, lab.stage.contest
    contest.play(is_playing)
    lab.qtbot.mouseClick(scrubber, LEFT)  # in the middle of 150 steps
    assert (contest.position, contest.is_playing) == (pytest.approx(75, abs=2), is_playing)


def test_export_episode_saves_the_race_on_show(lab, tmp_path):
    short_race(lab)
    lab.menu("Export episode…")
    assert lab.dialog().windowTitle() == "Export the race on show"
    lab.answer(tmp_path / "race")
    lab.until((tmp_path / "race.gif").exists)
    with Image.open(tmp_path / "race.gif") as gif:
        gif.seek(40)
        below_key = np.asarray(gif.convert("RGB"), int)[60:]
    for colour in SPECIES_COLOURS[:2]:
        assert (np.abs(below_key - ImageColor.getrgb(colour)).sum(axis=2) < 60).any()


def test_share_films_the_race_on_show(lab, tmp_path):
    short_race(lab)
    lab.click(lab.toolbar.share)
    lab.answer(tmp_path / "race")
    lab.until(lab.window.status.film.play.isVisible)
    with av.open(tmp_path / "race.mp4") as film:
        assert film.duration / av.time_base == pytest.approx(5 + 1.5, abs=0.1)
        frame = next(islice(film.decode(video=0), 40, None)).to_ndarray(format="rgb24")
    for colour in SPECIES_COLOURS[:2]:  # of the two cars, below the key
        assert (np.abs(frame[120:] - np.array(ImageColor.getrgb(colour))).sum(axis=2) < 60).any()


@pytest.mark.parametrize("preset", ["half-cheetah", *thorough_only("hopper")])
def test_a_mujoco_generation_is_a_herd(lab, preset):
    lab.model.workers = 1
    short = {"population.size": 12, "episodes.validation": 1, "environment.step_limit": 40}
    lab.choose(small(preset, short))
    game = lab.pane(panes.GamePane)
    lab.click(game.switch.buttons["Population"])
    lab.model.step()
    lab.until(lambda: lab.stage.crowd.step > 10)
    assert "of 12 alive" in game.population.living.text()
    assert lab.count(game.population.picture, "#e4d5b4") > 10_000  # the ground
    assert lab.count(game.population.picture, lab.stage.crowd.colours[0]) > 500


def test_there_is_grass_beside_a_track_that_fills_its_field(lab):
    edge = [(6, 20), (6, 50), (6, 80), (25, 92), (80, 92), (135, 92), (154, 80), (154, 50)]
    points = [*edge, (154, 20), (135, 8), (80, 8), (25, 8)]
    lab.run(small("race", {"race.seconds": 5, "race.points": points}), 1)
    lab.click(lab.pane(panes.GamePane).switch.buttons["Race it"])
    picture = race_to(lab, 0).picture.image
    beside = picture.pixelColor(picture.width() - 7, picture.height() // 2)
    assert beside.green() > max(beside.red(), beside.blue())

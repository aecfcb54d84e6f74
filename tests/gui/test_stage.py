"""The game pane: the population, progress in the champion's picture, play, and editing."""

import threading
import time

import numpy as np
import pytest
from building import played, small, story
from driver import pixels
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt

from neatlab.execution.workers import Workers
from neatlab.gui.models import animation, crowd_model, playback
from neatlab.gui.models.animation import FastForward
from neatlab.gui.models.stage import View
from neatlab.gui.panes.game.exporting import export_image
from neatlab.gui.workspaces import catalogue as panes
from neatlab.replay.replay import Replay
from neatlab.runs import warmup
from neatlab.storage.presets import load_preset

RACE = small("race", {"race.seconds": 6, "run.watch_each": True})


def crowd_at(lab, step):
    crowd = lab.stage.crowd
    lab.until(lambda: crowd.steps)
    crowd.play(False)
    crowd.seek(step)
    lab.until(lambda: crowd.step == min(step, crowd.steps))
    return crowd


def test_watch_each_shows_every_generation_of_an_unchanged_history(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(crowd_model, "FOLLOWING", FastForward(0.3, 0.1))
    monkeypatch.setattr(animation, "END_PAUSE_SECONDS", 0.1)
    crowd, seen = lab.stage.crowd, []
    crowd.moved.connect(lambda: seen.append((crowd.shown.generation, len(lab.model.history))))
    lab.start(RACE.changed({"run.generations": 4}))
    assert (lab.toolbar.pace.currentText(), lab.stage.view) == ("Watch each", View.POPULATION)
    crowd_at(lab, 5)
    lab.idle(1200)
    assert len(lab.model.history) == 1  # a paused picture holds the run
    crowd.play(True)
    lab.until(lambda: crowd.shown.generation == 3 and crowd.step)
    assert {(0, 1), (1, 2), (2, 3), (3, 4)} <= set(seen)
    played(RACE, 4, tmp_path / "plain")
    assert story(lab.model.file.path) == story(tmp_path / "plain")


@pytest.mark.parametrize("view", ["Population", "Champion", "Race it"])
def test_an_episode_gives_way_once_the_run_is_far_ahead(lab, view, monkeypatch):
    monkeypatch.setattr(animation, "OUTDATED_SECONDS", 0)
    monkeypatch.setattr(crowd_model, "FOLLOWING", FastForward(np.inf, np.inf))
    monkeypatch.setattr(playback, "FOLLOW_SECONDS", np.inf)
    lab.choose(small("race", {"run.pace": 20, "run.keep_going": True, "run.generations": 10**5}))
    game = lab.pane(panes.GamePane)
    lab.click(game.switch.buttons[view])
    monkeypatch.setattr(game.view.model, "speed", 1e-6)  # so that no episode ever ends
    lab.model.step()
    lab.until(lambda: game.view.model.steps)
    lab.model.start()
    lab.until(lambda: lab.playback.agent.origin.generation > 0)
    assert (lab.model.is_advancing, len(lab.model.history) > 10) == (True, True)


@pytest.mark.parametrize("view", ["Population", "Champion", "Race it"])
def test_the_stage_says_why_a_run_that_compiles_has_not_begun(lab, view, monkeypatch):
    monkeypatch.setattr(warmup, "is_warm_for", lambda _: False)
    monkeypatch.setattr(lab.models.compiler.ready, "wait", lambda seconds: time.sleep(seconds))
    lab.choose(RACE)
    game = lab.pane(panes.GamePane)
    lab.click(game.switch.buttons[view])
    lab.click(lab.toolbar.start)
    lab.until(lambda: game.view.picture.message.startswith("Preparing Race…"))


@pytest.mark.parametrize("shown", ["an example", "Play it", "the editor"])
def test_the_stage_says_why_a_game_that_compiles_has_no_picture(lab, shown, monkeypatch):
    lab.choose(RACE)
    game, compiled = lab.pane(panes.GamePane), threading.Event()
    monkeypatch.setattr(Workers, "serve", lambda *_: compiled.wait(60))
    if shown == "an example":
        lab.menu("Race")
    else:
        lab.click(game.edit if shown == "the editor" else game.switch.buttons[shown])
    lab.until(lambda: game.view.picture.message.startswith("Preparing Race…"))
    compiled.set()
    lab.until(lambda: game.view.picture.image)
    assert "Preparing" not in game.view.picture.banner


def test_a_hidden_game_draws_nothing(lab):
    lab.run(RACE, 2)
    lab.stage.show(View.POPULATION)
    crowd = crowd_at(lab, 5)
    lab.menu("Go to Compare")
    lab.idle(200)
    assert (crowd.group, lab.playback.canvas) == (None, None)


@pytest.fixture
def game(lab):
    lab.run(RACE, 6)
    game = lab.pane(panes.GamePane)
    lab.click(game.switch.buttons["Population"])
    lab.click_plot(lab.window.panes.pane(panes.FitnessPane), 2)
    lab.until(lambda: game.caption.text() == "Generation 2")
    crowd_at(lab, 90)
    return game


def test_a_past_generation_plays_with_its_dead_counted(lab, game):
    crowd, screen = lab.stage.crowd, game.view.picture
    alive = crowd.frame.alive
    assert 0 < alive.sum() < 24
    assert game.view.living.text() == f"{alive.sum()} of 24 alive"
    assert lab.count(screen, crowd.colours[0]) > 30


def test_a_click_selects_a_member_of_the_population(lab, game):
    crowd, screen = lab.stage.crowd, game.view.picture
    picture = crowd.frame.picture
    middles = (picture.places[:, :2] + picture.places[:, 2:]) / 2
    player = next(n for n in range(23, 0, -1) if picture.player_at(middles[n]) == n)
    lab.click(screen, (screen.image_area.topLeft() + QPointF(*middles[player])).toPoint())
    lab.until_playing("Genome")
    assert lab.selection.agent is crowd.group.agents[player]
    assert lab.window.panes.pane(panes.NetworkPane).view.network is lab.selection.agent.network
    assert lab.playback.trace.score == lab.selection.agent.episode.score
    assert (crowd.step, crowd.is_playing) == (90, False)


def test_the_population_exports_as_a_picture(lab, game, tmp_path):
    picture = lab.stage.crowd.frame.picture
    export_image(game.view)
    lab.until(lambda: lab.stage.renderer.is_idle)
    lab.answer(tmp_path / "still")
    with Image.open(tmp_path / "still.png") as still:
        assert max(still.size) == 1920
        shrunk = np.array(still.resize(picture.pixels.shape[1::-1]), int)
    assert abs(shrunk - picture.pixels).mean() < 3


def test_the_population_exports_as_a_gif(lab, game, tmp_path):
    game.view.parent().customContextMenuRequested.emit(QPoint())
    lab.menu("Export as a GIF or a film…", tmp_path / "crowd")
    lab.until(lambda: not lab.models.film.job.is_busy)
    with Image.open(tmp_path / "crowd.gif") as gif:
        assert gif.n_frames > 50


def test_the_champions_so_far_play_together(lab, game):
    crowd = lab.stage.crowd
    lab.qtbot.keyClick(game.view.players, Qt.Key.Key_End)
    lab.until(lambda: game.caption.text() == "Champions" and crowd.steps)
    assert [a.origin.generation for a in crowd.group.agents] == lab.model.history.champion_changes[
        ::-1
    ]


def test_following_a_long_snake_shows_how_long_it_gets(lab, monkeypatch):
    monkeypatch.setattr(playback, "FOLLOWING", FastForward(2, 0.4))
    lab.watch("Snake")
    screen = lab.pane(panes.GamePane).view.picture
    lab.until(lambda: screen.image and lab.playback.step > 3)
    short = lab.count(screen, "#00a070")
    assert lab.playback.step < 500  # a champion from a file is not hurried
    lab.selection.show_live(lab.selection.agent, "Champion")
    lab.selection.is_live, lab.model.champion = True, lab.selection.agent
    lab.until(lambda: lab.playback.step > 0.9 * lab.playback.steps)
    assert lab.playback.watched < 5 < lab.playback.steps / 30 / 10
    assert lab.count(screen, "#00a070") > 5 * short


def test_the_user_races_a_champion_on_a_track_of_their_own(lab):
    lab.watch("Race")
    game, saved = lab.pane(panes.GamePane), lab.selection.agent
    lab.click(game.edit)
    screen = game.view.picture
    lab.until(lambda: screen.image)
    point = saved.task.settings.points[16]
    lab.drag(screen, screen.position_of(point), screen.position_of((point[0], point[1] + 4)))
    lab.click(game.editor.done)
    lab.until_playing("race, in a changed world")
    assert lab.selection.agent.task.settings.points[16] == pytest.approx(
        np.add(point, (0, 4)), abs=0.3
    )
    assert (lab.selection.agent.test, lab.model.draft.experiment.task_name) == (None, "snake")
    lab.click(game.switch.buttons["Play it"])
    match, view = lab.stage.match, game.match
    lab.until(lambda: "to begin" in view.picture.banner)
    assert [cap.text() for cap, _ in view.caps.values() if cap.isVisible()] == ["←", "→", "↑", "↓"]
    assert lab.count(view.picture, "blue") > 30
    match.speed = 8
    lab.qtbot.keyPress(view, Qt.Key.Key_Up)
    lab.until(lambda: match.frame.ending)
    assert "You lose" in view.picture.banner
    assert 0.1 < match.frame.scores[0] < 0.3
    lab.until(lambda: lab.playback.step == match.step)  # the network is lit in step
    assert (lab.playback.seed, lab.playback.trace.score) == (match.seed, match.frame.scores[1])
    assert lab.count(view.picture, "green") > 30
    lab.qtbot.keyRelease(view, Qt.Key.Key_Up)
    lab.qtbot.keyClick(view, Qt.Key.Key_Return)
    lab.until(lambda: match.frame and match.frame.step == 0)


def test_a_paused_run_s_champion_is_raced_on_the_track_that_was_just_drawn(lab):
    lab.choose(RACE)
    lab.model.step()
    lab.until_playing()
    game = lab.pane(panes.GamePane)
    lab.click(game.edit)
    screen = game.view.picture
    lab.until(lambda: screen.image)
    points = lab.model.champion.task.settings.points
    lab.drag(screen, screen.position_of(points[16]), screen.position_of(np.add(points[16], (0, 4))))
    lab.click(game.editor.done)
    lab.until(lambda: "next generation" in game.view.picture.banner)
    lab.click(game.switch.buttons["Play it"])
    lab.until(lambda: lab.stage.match.opponent)
    assert (
        lab.stage.match.opponent.task.settings.points
        == lab.model.draft.value("race.points")
        != points
    )
    assert game.view.is_newest


def test_a_saved_champion_is_tried_in_the_world_of_the_settings(lab):
    lab.choose(load_preset("race"))
    lab.menu("Race")
    lab.until_playing("race")
    origin, own_score = lab.pane(panes.ChampionPane), lab.playback.trace.score
    assert not origin.try_world.isVisible()
    lab.model.draft.edit({"race.track": "hairpins"})
    lab.until(origin.try_world.isVisible)
    lab.click(origin.try_world)
    lab.until_playing("race, in a changed world")
    hairpins = Replay(lab.model.draft.experiment.task, lab.selection.agent.network, 0, 10**4)
    assert lab.playback.trace.score == hairpins.trace.score != own_score
    assert origin.score.text() == "–"


def test_walls_are_edited_during_a_run(lab):
    experiment = small("maze-fitness", {"run.pace": 10})
    walls = load_preset("maze-fitness").settings["maze.walls"]
    lab.choose(experiment)
    game = lab.pane(panes.GamePane)
    lab.click(game.edit)
    screen = game.view.picture
    lab.until(lambda: screen.image)  # before there is any champion
    lab.click(lab.toolbar.start)
    lab.until(lambda: lab.model.history)
    assert game.view is game.champion
    lab.click(game.edit)
    lab.until(lambda: screen.image and lab.stage.editing.preview.step)
    spot = screen.position_of((30, 40)).toPoint()

    def is_wall():
        return np.ptp(pixels(screen)[spot.y(), spot.x() - 12 : spot.x() + 12, 0]) > 60

    assert not is_wall()
    lab.drag(screen, screen.position_of((30, 20)), screen.position_of((30, 60)))
    lab.until(lambda: is_wall() and lab.model.history.edits)
    ((_, edit),) = lab.model.history.edits
    assert (edit.key, edit.new) == ("maze.walls", (*walls, (30, 20, 30, 60)))
    lab.drag(screen, screen.position_of((105, 100)), screen.position_of((105, 160)))
    assert "the robot would start inside a wall" in game.editor.hint.text()
    lab.click(game.editor.undo)  # the wall was drawn as far as it could be
    lab.qtbot.mouseClick(screen, Qt.MouseButton.RightButton, pos=spot)
    lab.until(lambda: not is_wall())
    lab.click(game.editor.undo)
    lab.until(is_wall)
    lab.window.activateWindow()
    lab.until(lab.window.isActiveWindow)
    lab.qtbot.keyClick(lab.window, "z", Qt.KeyboardModifier.ControlModifier)
    lab.until(lambda: not is_wall())
    assert (lab.model.draft.value("maze.walls"), game.editor.undo.isEnabled()) == (walls, False)

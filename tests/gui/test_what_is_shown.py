"""What the window labels is what it shows, tests and saves."""

from dataclasses import replace

import numpy as np
import pytest
from building import RESTLESS, small
from driver import pixels
from PySide6.QtWidgets import QLabel

from neatlab.engine.evaluation import ablation
from neatlab.engine.evaluation.testing import fresh_seeds, play_test
from neatlab.execution.executors import Executor
from neatlab.gui.models.open_run import Status
from neatlab.gui.models.stage import View
from neatlab.gui.workspaces import catalogue as panes
from neatlab.network.pruning import pruned
from neatlab.storage.champion_file import load_champion
from neatlab.storage.presets import load_preset

GENES = "weight", "bias"
SNAKE = small("snake", RESTLESS | {"population.size": 60, "run.pace": 10})


def fall_behind(lab):
    """Run until the champion on show is no longer the newest."""
    lab.choose(SNAKE)
    lab.playback.speed = 0.01
    lab.click(lab.toolbar.start)
    game = lab.pane(panes.GamePane)
    lab.until(lambda: lab.selection.agent and lab.selection.is_behind)
    lab.until(lambda: game.live.text() == "Skip to newest")
    assert lab.selection.agent is not lab.model.champion
    return game


def examined(lab):
    pane = lab.pane(panes.ChampionPane)
    lab.window.commands.test_shown()
    lab.until(lambda: pane.tested)
    return pane


def saved(lab, command, path):
    lab.menu(command)
    lab.answer(path)
    return load_champion(path)


def test_a_paused_or_stopped_run_catches_up_with_its_newest_champion(lab, tmp_path):
    game = fall_behind(lab)
    lab.click(lab.toolbar.start)
    assert lab.model.status is Status.PAUSED
    lab.until(lambda: lab.playback.agent is lab.model.champion)
    assert lab.playback.watched < 10
    lab.model.stop()
    lab.until_ended()
    champion = lab.model.champion
    assert game.live.text() == "Newest"
    assert game.caption.text() == f"Champion of generation {champion.origin.generation}"
    assert lab.playback.agent is lab.models.what_if.original is champion
    assert examined(lab).tested[0] is champion
    shown = saved(lab, "Save the genome on show…", tmp_path / "shown.json")
    assert shown.origin == champion.origin


def test_the_champion_on_show_gains_its_test_score_without_losing_its_place(lab, tmp_path):
    # With no change to any genome, no later one takes the title.
    still = {f"mutation.{how}_{gene}": 0 for how in ("perturb", "replace") for gene in GENES}
    still |= {"mutation.structural": False, "mutation.change_activation": 0}
    lab.choose(small("xor", still | {"crossover.enabled": False, "run.generations": 2}))
    lab.model.step()
    lab.until_playing("Champion")
    lab.seek(2)
    lab.model.start()
    lab.until_ended()
    assert (lab.playback.step, lab.playback.is_playing) == (2, False)
    game = lab.pane(panes.GamePane)
    lab.until(lambda: game.live.text() == "Newest")
    assert saved(lab, "Save the genome on show…", tmp_path / "shown.json").test is not None


def test_a_paused_picture_stays_selected(lab, tmp_path):
    game = fall_behind(lab)
    lab.playback.play(False)
    older, caption = lab.selection.agent, game.caption.text()
    lab.model.stop()
    lab.until_ended()
    assert lab.playback.agent is lab.models.what_if.original is older
    assert (game.live.text(), game.caption.text()) == ("Skip to newest", caption)
    assert examined(lab).tested.agent is older
    assert saved(lab, "Save the genome on show…", tmp_path / "shown.json").origin == older.origin
    lab.window.commands.saving.export_episode()
    assert lab.dialog().windowTitle().endswith(caption)
    lab.dialog().reject()


def test_saving_the_champion_skips_to_it(lab, tmp_path):
    game = fall_behind(lab)
    lab.playback.play(False)
    older = lab.selection.agent
    lab.model.stop()
    lab.until_ended()
    best = saved(lab, "Save champion…", tmp_path / "best.json")
    assert best.origin == lab.playback.agent.origin == lab.model.champion.origin != older.origin
    assert game.live.text() == "Newest"


def test_a_simpler_network_that_fails_its_check_is_not_offered(lab, monkeypatch):
    def careless(network, *_):
        strongest = np.abs(network.connections["weight"]).argsort()[-40:]
        return pruned(ablation.with_connections(network, strongest, enabled=False))

    monkeypatch.setattr(ablation, "simplify", careless)
    lab.watch("Snake")
    champion, pane = lab.selection.agent, lab.pane(panes.WhatIfPane)
    lab.click(pane.simplify)
    lab.until(pane.finding.isVisible)
    assert pane.finding.text().startswith("Not simplified.")
    assert pane.finding.text().endswith("which is worse.")
    assert lab.selection.agent is lab.models.what_if.copy is champion
    assert not pane.save.isEnabled()


def test_a_simplified_network_holds_on_yet_other_seeds(lab):
    lab.run(SNAKE, 15)
    champion, pane = lab.model.champion, lab.pane(panes.WhatIfPane)
    lab.click(pane.simplify)
    lab.until(pane.finding.isVisible)
    simple = lab.selection.agent
    removed = champion.network.enabled_connections - simple.network.enabled_connections
    assert pane.finding.text().startswith(f"Removed {removed} connections: ")
    assert pane.scores[2].text() in pane.finding.text()
    seeds = fresh_seeds(99, count=2000)
    before, after = (
        play_test(Executor(), agent.task, agent.spec, agent.network, seeds).estimate.mean
        for agent in (champion, simple)
    )
    assert after > 0.95 * before


def test_a_test_s_histogram_leaves_with_its_genome(lab):
    lab.watch("Flappy")
    pane = examined(lab)
    assert lab.count(pane, "blue") > 500
    lab.watch("Race")
    assert (pane.plot.isVisible(), lab.count(pane, "blue") < 200) == (False, True)
    assert str(lab.selection.agent.test).startswith(pane.score.text())


def test_a_test_gives_the_toolbar_the_same_score_as_the_card(lab):
    lab.watch("Flappy")
    lab.selection.show(replace(lab.selection.agent, test=None, validation=None), "unscored")
    pane = examined(lab)
    assert float(lab.toolbar.score.text()) == pytest.approx(pane.tested.scores.mean(), abs=0.06)
    assert lab.toolbar.score.text() == pane.score.text()


@pytest.mark.parametrize("has_ended_run", [False, True])
def test_the_toolbar_names_an_opened_champion_s_task(lab, has_ended_run):
    if has_ended_run:
        lab.run(small("xor"), 1)
    lab.watch("Race")
    assert (lab.toolbar.task.text().strip(), lab.toolbar.start.text()) == ("Race", "Start")
    assert lab.toolbar.score.text() == lab.pane(panes.ChampionPane).score.text()
    lab.click(lab.toolbar.start)
    lab.until(lambda: lab.model.file and lab.model.is_active)
    assert (lab.model.file.spec.title, lab.model.file.experiment.founders) == ("Race", ())


def test_evolve_shows_no_champion_of_another_task_beside_its_plots(lab):
    lab.run(small("xor"), 2)
    lab.watch("Race")
    lab.menu("Go to Evolve")
    assert (lab.selection.agent, lab.toolbar.task.text().strip()) == (lab.model.champion, "XOR")


@pytest.mark.parametrize(
    ("limit", "axes"), [(0, ("laps", "")), (179, ("laps", "")), (30, ("fitness", "laps"))]
)
def test_fitness_from_much_shorter_episodes_has_an_axis_of_its_own(lab, limit, axes):
    lab.run(small("race", {"episodes.limit": limit, "race.seconds": 6}), 2)
    plot = lab.pane(panes.FitnessPane).plot
    assert (plot.axes["left"].labelText, plot.axes["right"].labelText) == axes


def test_the_caption_describes_the_bird_that_the_picture_follows(lab):
    lab.run(small("flappy", {"population.size": 60}), 3)
    lab.stage.show(View.POPULATION)
    crowd, view = lab.stage.crowd, lab.pane(panes.GamePane).population
    lab.until(lambda: crowd.steps)
    crowd.play(False)
    crowd.seek(crowd.steps - 2)
    lab.until(lambda: crowd.step == crowd.steps - 2)
    frame = crowd.frame
    crowd.select(int(np.flatnonzero(~frame.alive)[-1]))
    lab.idle(200)
    assert f" · {round(frame.scores.max(), 2):g} pipe" in view.in_focus.text()
    assert view.in_focus.text().endswith(" so far")
    assert frame.scores.max() > frame.scores[crowd.focus]


@pytest.mark.parametrize("theme", ["Light", "Dark"])
def test_a_lander_has_one_picture_in_both_views(lab, theme):
    lab.menu(theme)
    lab.model.workers = 1
    lab.run(small("lunar-lander", {"population.size": 8, "environment.step_limit": 20}), 1)
    game, corners = lab.pane(panes.GamePane), []
    for view in (View.CHAMPION, View.POPULATION):
        lab.stage.show(view)
        screen = game.view.picture
        lab.until(lambda: game.view.model.step)
        lab.until(lambda s=screen: s.image and abs(s.image.width() - s.width()) <= 1)  # not scaled
        corners.append(pixels(screen)[[3, -10], 20].tolist())
    assert corners[0] == corners[1]
    card = lab.models.theme.colour("card").getRgb()[:3]
    assert np.abs(np.subtract(corners[0][1], card)).sum() > 80  # the ground


def test_a_map_s_best_cell_plays_beside_it(lab):
    lab.run(small("maze").with_algorithm("map-elites"), 8)
    pane = lab.window.panes.pane(panes.MapPane)
    best = max(pane.map.columns(lab.model.history.featured)["score"])
    lab.until(lambda: lab.playback.trace and lab.playback.trace.score == pytest.approx(best))
    assert lab.selection.caption.startswith("Best cell")
    assert pane.plot.left.width() > 450
    assert pane.width() > lab.window.panes.pane(panes.GamePane).width()


def test_testing_a_cell_scores_it_beside_the_map(lab):
    lab.run(small("maze").with_algorithm("map-elites"), 2)
    lab.until_playing("Best cell")
    card = examined(lab)
    assert {"Map", "Champion"} <= lab.shown()
    assert float(card.score.text()) == pytest.approx(lab.playback.trace.score, abs=0.06)


@pytest.mark.parametrize("view", ["champion", "population"])
def test_no_caption_is_cut_short_on_a_small_screen(lab, view):
    lab.run(small("race", {"race.seconds": 5}), 2)
    for name in ("Evolve", "Watch", "Explain"):
        lab.menu(f"Go to {name}")
        lab.stage.show(View(view.capitalize()))
        game = lab.pane(panes.GamePane)
        lab.until(lambda game=game: game.view.caption)
        text = game.view.caption
        labels = lab.window.panes.docks[panes.GamePane].findChildren(QLabel)
        (caption,) = [each for each in labels if each.text() == text and each.isVisible()]
        assert caption.fontMetrics().horizontalAdvance(text) <= caption.width()


def paused_crowd(lab, step):
    lab.stage.show(View.POPULATION)
    crowd = lab.stage.crowd
    lab.until(lambda: crowd.steps)
    crowd.play(False)
    crowd.seek(step)
    lab.until(lambda: crowd.step == step)
    return crowd, pixels(lab.pane(panes.GamePane).view.picture).astype(int)


def test_the_snakes_of_a_population_stand_out_from_their_boards(lab):
    lab.menu("Light")
    lab.run(small("snake"), 1)
    crowd, picture = paused_crowd(lab, 1)
    dark_pixels = (picture.sum(axis=2) < 400).sum()
    assert dark_pixels > 40 * len(crowd.frame.alive)


def test_a_dark_car_stands_out_from_the_dark_road(lab):
    lab.menu("Dark")
    lab.run(small("race", {"race.seconds": 5}), 1)
    crowd, _ = paused_crowd(lab, 40)
    crowd.colours = ["#202050"] * len(crowd.colours)
    lab.idle(300)
    left, top, right, bottom = crowd.frame.picture.places[crowd.frame.focus].astype(int)
    assert (crowd.frame.picture.pixels[top:bottom, left:right].min(axis=2) > 110).sum() > 10


def test_xor_s_picture_has_axes(lab):
    lab.menu("Light")
    lab.watch("XOR")
    lab.until(lambda: lab.playback.frame.picture is not None)
    is_ink = lab.playback.frame.picture.astype(int).sum(axis=2) < 150
    assert min(is_ink.mean(axis=0).max(), is_ink.mean(axis=1).max()) > 0.8


def test_an_exact_score_offers_no_test(lab):
    lab.watch("XOR")
    assert not lab.pane(panes.ChampionPane).test.isVisible()
    lab.watch("Snake")
    assert lab.pane(panes.ChampionPane).test.isVisible()


def test_the_toolbar_names_the_run_that_its_button_would_pause(lab):
    lab.start(SNAKE)
    lab.until(lambda: lab.model.history)
    lab.watch("XOR")
    assert lab.toolbar.task.text().strip() == SNAKE.label


def test_only_the_last_task_that_was_chosen_asks_to_stop_the_run(lab, monkeypatch):
    commands, slow_checks = lab.window.commands, []
    monkeypatch.setattr(commands.tasks, "describe", lambda _, then: slow_checks.append(then))
    lab.start(SNAKE)
    lab.until(lambda: lab.model.history)
    for name in ("cartpole", "xor"):
        commands.choose_preset(load_preset(name))
    slow_checks.pop()()
    lab.answer("Stop the run")
    assert lab.dialog(wait=False) is None
    assert lab.model.draft.experiment.task_name == "xor"


def test_a_match_that_waits_for_a_key_gets_a_newer_champion(lab):
    lab.run(small("flappy", RESTLESS), 1)
    lab.stage.show(View.PLAY)
    lab.until(lambda: lab.stage.match.frame)
    lab.set("run.generations", 60)
    lab.click(lab.toolbar.start)
    lab.until(lambda: lab.stage.match.opponent.origin.generation > 10)
    assert not lab.stage.match.is_playing


def test_recent_shows_where_a_run_ended_while_the_gallery_was_open(lab):
    lab.start(SNAKE)
    lab.until(lambda: lab.model.history)
    lab.window.panes.enter(None)
    recent = lab.window.gallery.recent
    lab.until(lambda: recent.count() and len(lab.model.history) > 12)
    lab.model.close()
    lab.until(lambda: f"{len(lab.model.history)} gen." in recent.item(0).text())
    assert lab.window.gallery.isVisible()

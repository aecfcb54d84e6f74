"""What the window labels is what it shows, tests and saves."""

import numpy as np
from building import RESTLESS, small

from neatlab.engine.evaluation import ablation
from neatlab.engine.evaluation.testing import fresh_seeds, play_test
from neatlab.execution.executors import Executor
from neatlab.gui.models.lab import Status
from neatlab.gui.workspaces import catalogue as panes
from neatlab.network.pruning import pruned
from neatlab.storage.champion_file import load_champion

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
    assert game.live.text() == "● Live"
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
    lab.until(lambda: game.live.text() == "● Live")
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
    assert game.live.text() == "● Live"


def test_a_simpler_network_that_fails_its_check_is_not_offered(lab, monkeypatch):
    def careless(network, *_):
        weakest = np.abs(network.connections["weight"]).argsort()[:80]
        return pruned(ablation.with_connections(network, weakest, enabled=False))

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

"""The gallery, the four workspaces, the main button, and a champion from a file."""

import numpy as np
import pytest
from building import ROOT, small
from driver import LEFT, pixels
from PySide6.QtCore import Qt

from neatlab.gui.gallery.entries import ENTRIES
from neatlab.gui.models.open_run import Status
from neatlab.gui.workspaces import catalogue as panes
from neatlab.storage.champion_file import load_champion
from neatlab.storage.creations import list_creations
from neatlab.storage.presets import load_preset
from neatlab.tasks.user.code import missing

EVOLVE = {"Settings", "Game", "Network", "Fitness", "Species share", "Threshold"}


def test_the_gallery_comes_first_with_a_picture_on_every_card(lab):
    gallery = lab.window.gallery
    assert (gallery.isVisible(), lab.shown()) == (True, set())
    assert [name for name, card in gallery.cards.items() if card.is_chosen] == ["snake"]
    for theme in ("Light", "Dark"):
        lab.menu(theme)
        for card in gallery.cards.values():
            picture = pixels(card)[12:-80, 12:-12]
            assert len(np.unique(picture.reshape(-1, 3), axis=0)) > 100, card.text()


def test_the_gallery_gives_a_task_the_chosen_method(lab, fresh_launch):
    gallery = lab.window.gallery
    for button, algorithm in zip(
        gallery.methods.buttons.values(), ("neat", "auto", "es", "ga", "map-elites"), strict=True
    ):
        button.click()
        for entry in ENTRIES:
            gallery.cards[entry.preset].click()
            experiment = lab.model.draft.experiment
            if entry.preset == "pictures":  # the user is its only method, and it has no example
                assert (experiment.algorithm_name, button.isEnabled()) == ("interactive", False)
            else:
                assert experiment.algorithm_name == algorithm
                assert experiment.task.title == load_champion(entry.champion_path).task.title
            assert [card.text() for card in gallery.cards.values() if card.is_chosen] == [
                entry.title
            ]


def test_more_games_has_every_task_that_the_first_screen_lacks(lab):
    gallery = lab.window.gallery
    first = {name for name, card in gallery.cards.items() if card.isVisible()}
    lab.click(gallery.more)
    further = {name for name, card in gallery.cards.items() if card.isVisible()}
    assert (len(first), further) == (8, set(gallery.cards) - first)
    titles = [gallery.presets.item(row).text() for row in range(gallery.presets.count())]
    lab.click_row(gallery.presets, titles.index("FrozenLake"))
    assert lab.model.draft.experiment.label == "FrozenLake"
    assert lab.window.size().toTuple() == (1366, 768)


@pytest.mark.parametrize("preset", ["race", "pictures"])
def test_a_card_plays_while_it_is_pointed_at(lab, preset):
    gallery = lab.window.gallery
    card = gallery.cards[preset]
    card.hovered.emit(True)
    lab.until(lambda: card.preview)
    first = pixels(card)
    lab.until(lambda: not np.array_equal(pixels(card), first))
    lab.click(lab.toolbar.start)
    assert (gallery.isVisible(), gallery.hover.replay.agent, card.preview) == (False, None, None)


def test_every_card_has_something_to_play():
    assert [
        e.title for e in ENTRIES if not (e.champion_path.exists() or e.film_path.exists())
    ] == []


def test_another_method_keeps_an_environment_that_only_resembles_a_card_s(lab):
    lab.menu("Gymnasium environment…", "LunarLanderContinuous-v3")
    lab.click(lab.window.gallery.methods.buttons["Evolution strategy"])
    assert lab.model.draft.experiment.task.title == "LunarLanderContinuous-v3"


def test_the_gallery_lists_the_last_run(lab):
    gallery = lab.window.gallery
    lab.run(small("xor"), 2)
    lab.click(lab.toolbar.task)
    lab.until(gallery.recent.isVisible)
    assert gallery.recent.item(0).text().startswith(lab.model.file.path.stem)


def test_no_way_through_the_workspaces_changes_the_window_s_size(lab):
    lab.window.resize(1366, 768)
    rng = np.random.default_rng(1)
    for workspace in rng.choice([None, *panes.WORKSPACES], 30):
        lab.choose(load_preset(rng.choice(["paper-xor", "lander-map"])))
        lab.window.panes.enter(panes.WORKSPACES.get(workspace))
        lab.idle(1)
        assert lab.window.size().toTuple() == (1366, 768)


def test_each_workspace_opens_with_its_first_panes(lab):
    layout = lab.window.panes
    assert lab.window.minimumSizeHint().width() <= 1366
    for name, button in lab.toolbar.workspaces.buttons.items():
        lab.click(button)
        stacks = panes.stacks_of(panes.WORKSPACES[name].arrange(layout.is_offered))
        assert lab.shown() == {next(filter(layout.is_offered, each.panes)).title for each in stacks}
    lab.qtbot.keyClick(lab.window, "1", Qt.KeyboardModifier.ControlModifier)
    lab.idle()
    assert lab.shown() == EVOLVE


def test_the_panes_keep_their_proportions_in_any_window(lab):
    lab.menu("Go to Evolve")
    game = lab.window.panes.docks[panes.GamePane]
    for size in ((1920, 1080), (1366, 768)):
        lab.window.resize(*size)
        lab.idle()
        assert game.width() / size[0] == pytest.approx(0.57, abs=0.02)


def test_a_double_click_maximises_a_pane(lab):
    lab.menu("Go to Evolve")
    header = lab.window.panes.docks[panes.GamePane].titleBarWidget()
    for expected in ({"Game"}, EVOLVE):
        lab.qtbot.mouseDClick(header, LEFT)
        lab.idle()
        assert lab.shown() == expected


def test_a_layout_is_remembered_until_it_is_reset(lab, fresh_launch):
    layout = lab.window.panes
    lab.menu("Go to Evolve")
    settings = layout.docks[panes.SettingsPane]
    lab.window.resizeDocks([settings], [520], Qt.Orientation.Horizontal)
    lab.idle(200)
    widened = settings.width() / lab.window.width()
    lab.more("Log")
    lab.menu("Study…")
    assert layout.workspace is panes.COMPARE
    lab.relaunch()
    lab.window.resize(1366, 768)  # the screen of these tests is smaller
    lab.menu("Go to Evolve")
    assert lab.shown() == EVOLVE - {"Network"} | {"Log"}
    lab.window.resize(1920, 1080)
    lab.idle()
    assert lab.window.panes.docks[panes.SettingsPane].width() / 1920 == pytest.approx(
        widened, abs=0.02
    )
    assert widened > 0.25
    lab.menu("Reset this workspace")
    assert lab.shown() == EVOLVE
    lab.menu("Go to Compare")
    assert "Study" in lab.shown()


@pytest.fixture
def fork(lab):
    lab.run(small("xor"), 4)
    lab.window.commands.fork(1)
    lab.until(lambda: len(lab.model.history) == 2)
    return lab.model.file.path


def test_the_main_button_continues_a_fork(lab, fork):
    lab.click(lab.toolbar.start)
    lab.until(lambda: len(lab.model.history) == 4 and lab.model.can_continue)
    assert lab.model.file.path == fork


def test_a_new_run_is_apart_from_a_fork(lab, fork):
    lab.click(lab.toolbar.new_run)
    lab.until_ended()
    assert lab.model.file.meta()["parent"] is None


@pytest.fixture
def saved(lab):
    path = ROOT / "resources" / "champions" / "flappy.json"
    lab.window.commands.open(path)
    lab.until_playing("flappy")
    return load_champion(path)


def test_a_saved_champion_opens_large_with_its_score(lab, saved):
    game, origin = (lab.window.panes.pane(kind) for kind in (panes.GamePane, panes.ChampionPane))
    lab.until(lambda: game.view.picture.image)
    assert lab.shown() == {"Game", "Champion", "Network"}
    assert game.view.picture.image.height() > 500
    assert str(saved.test).startswith(origin.score.text())
    assert f"generation {saved.origin.generation} of {saved.origin.run}" in origin.origin.text()


def test_a_saved_champion_evolves_further(lab, saved):
    lab.click(lab.pane(panes.ChampionPane).evolve)
    lab.until(lambda: lab.model.champion)
    assert lab.window.panes.workspace is panes.EVOLVE
    assert lab.model.champion.validation.mean > 0.8 * saved.test.mean


def test_an_environment_that_cannot_run_is_refused_before_the_run_is_stopped(lab):
    lab.start(small("snake", {"run.pace": 5}))
    lab.menu("Gymnasium environment…", "CarRacing-v3")
    assert "past the limit" in lab.answer()
    assert lab.model.status is Status.RUNNING


def test_an_id_can_be_typed_after_its_module(lab, fresh_launch, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    lab.menu("Gymnasium environment…", "catch:Catch")
    lab.until(lambda: lab.model.draft.experiment.code)
    assert lab.model.draft.experiment.code.import_options == ["--import", "catch"]


def test_a_run_of_ones_own_task_offers_to_load_its_file(lab, fresh_launch):
    source = ROOT / "examples" / "majority.py"
    lab.model.workers = 1
    lab.window.commands.tasks.load([str(source)])
    lab.until(lambda: lab.model.draft.experiment.code)
    lab.run(lab.model.draft.experiment.changed({"population.size": 6}), 1)
    path = lab.model.file.path
    lab.relaunch()
    lab.window.commands.open(path)
    assert lab.dialog()
    assert not lab.model.code.offers
    assert f"Load it from {source.resolve()}?" in lab.answer("Load")
    lab.until_playing("Champion")


def test_an_unknown_environment_is_refused_when_it_is_typed(lab):
    lab.menu("Gymnasium environment…", "FlappyBird-v0")
    assert "module:FlappyBird-v0" in lab.answer()
    assert lab.model.draft.experiment.task_name == "snake"


def test_a_run_in_a_package_s_environment_offers_to_import_it(lab):
    lab.models.failed.emit(str(missing('the code of "four-room-v0"', ["mo_gymnasium"])))
    assert lab.answer("Import").endswith("Import mo_gymnasium?")
    lab.until(lambda: "four-room-v0" in lab.model.code.offers)
    lab.answer("four-room-v0")
    assert [each.imports for each in list_creations()] == [["mo_gymnasium"]]

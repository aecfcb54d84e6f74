"""A game for two has its own plots, seats that the user fills, and a tournament."""

import pytest
from building import ROOT, played, small
from driver import cells, rows_of
from playing import volley_file
from PySide6.QtCore import Qt

from neatlab.gui.models.stage import View
from neatlab.gui.workspaces import catalogue as panes
from neatlab.replay.replay import Replay
from neatlab.storage.champion_file import load_champion
from neatlab.storage.run_file import RunFile

QUICK = {"episodes.validation_share": 1.0, "self_play.games": 8, "self_play.hall": 2}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("volley").resolve() / "volley.neatlab"
    played(small("volley", QUICK), 24, path)
    return RunFile(path)


@pytest.fixture
def game(lab, file):
    lab.open(file.path)
    lab.until_playing()
    return lab.pane(panes.GamePane)


@pytest.fixture(autouse=True)
def _fixed_starts(monkeypatch):
    for module in ("match_model", "playback", "seats"):
        monkeypatch.setattr(f"neatlab.gui.models.{module}.fresh_seed", lambda: 1000)


def seat(lab, game, side, choice, reply=None):
    menu = game.view.seats.buttons[side].menu()
    menu.aboutToShow.emit()
    (action,) = [action for action in menu.actions() if action.text() == choice]
    assert action.isEnabled()
    action.trigger()
    lab.idle()
    return lab.answer(reply) if reply else None


def until_seated(lab, game, *names):
    lab.until(lambda: hasattr(game.view, "seats") and game.view.seats.names == list(names))
    lab.until(lambda: game.view.model.steps)


def test_evolve_shows_the_plots_of_an_arms_race(lab, game):
    plots = {"Rating", "Rally length", "Who beats whom"}
    assert lab.shown() == {"Settings", "Game", "Network"} | plots
    assert lab.count(lab.pane(panes.RatingPane).plot, "green") > 100
    assert lab.count(lab.pane(panes.RallyPane).plot, "blue") > 30


def test_the_headline_is_the_rating(lab, game, file):
    rating = file.records()[-1].statistics["champion_rating"]
    assert lab.toolbar.score.text() == f"{round(rating):,}"
    assert "points against the coach" in lab.toolbar.score.toolTip()


def test_a_click_on_the_grid_plays_that_match(lab, game, file):
    grid = lab.pane(panes.WhoBeatsWhomPane)
    lab.until(lambda: grid.generations and not grid.notice)
    first, *_, last = grid.generations
    assert (first, last) == (0, file.champion().origin.generation)
    lab.click_plot(grid, 0, len(grid.generations) - 1)
    until_seated(lab, game, f"Champion of generation {last}", "Champion of generation 0")
    left, right = file.champion(last), file.champion(0)
    expected = Replay(left.task.against(right.network), left.network, lab.playback.seed, 3000).trace
    assert lab.playback.trace.rewards.tolist() == expected.rewards.tolist()
    lab.seek(3000)
    assert game.view.picture.banner.endswith(" against the champion of generation 0")


def test_the_grid_exports_each_match_from_both_players_sides(lab, game, tmp_path):
    grid = lab.pane(panes.WhoBeatsWhomPane)
    lab.until(lambda: grid.generations and not grid.notice)
    grid.export(tmp_path / "grid.csv")
    grid.export(tmp_path / "grid.svg")
    rows = {(row["generation"], row["opponent"]): row for row in rows_of(tmp_path / "grid.csv")}
    assert len(rows) == len(grid.generations) * (len(grid.generations) - 1)
    assert all(row["wins"] == rows[pair[::-1]]["losses"] for pair, row in rows.items())
    assert "Who beats whom" in (tmp_path / "grid.svg").read_text("utf-8")


def test_the_coach_can_take_the_seat_of_the_selected_genome(lab, game, tmp_path):
    own = lab.models.seats.own_seat
    seat(lab, game, 1 - own, "A champion from a file…", volley_file(tmp_path, "me against you"))
    lab.until(lambda: "me against you" in game.view.seats.names)
    seat(lab, game, own, "The coach")
    until_seated(lab, game, *["The coach", "me against you"][:: -1 if own else 1])
    assert lab.playback.agent.spec.unit == "points against the coach"
    assert lab.playback.agent.origin.run == "me against you"


def test_a_file_of_another_game_gets_no_seat(lab, game):
    seat(lab, game, 0, "A champion from a file…", ROOT / "resources" / "champions" / "xor.json")
    assert lab.answer() == "xor plays XOR, and not Volley."


def test_a_person_who_stands_still_loses_to_the_coach(lab, game):
    lab.click(game.switch.buttons["Play it"])
    lab.until(lambda: lab.stage.match.frame)
    seat(lab, game, 1, "The coach")
    seat(lab, game, 1, "Change sides")
    until_seated(lab, game, "The coach", "You")
    lab.stage.match.speed = 100
    lab.qtbot.keyPress(game.view, Qt.Key.Key_D)  # into the corner
    lab.until(lambda: "You lose" in game.view.picture.banner)
    lab.qtbot.keyRelease(game.view, Qt.Key.Key_D)
    assert (
        f"The coach: {-lab.stage.match.frame.scores[0]:.0f} points ahead" in game.view.scores.text()
    )


def test_two_people_get_a_set_of_keys_each(lab):
    lab.choose(small("volley"))
    game = lab.pane(panes.GamePane)
    lab.click(game.switch.buttons["Play it"])
    until_seated(lab, game, "You", "The coach")
    seat(lab, game, 1, "A second person")
    until_seated(lab, game, "Left player", "Right player")
    for key in (Qt.Key.Key_W, Qt.Key.Key_Left):
        lab.qtbot.keyPress(game.view, key)
    assert lab.stage.match.held == {"w", "left"}
    lab.stage.match.pause()
    lab.until(lambda: game.view.caps["w"][0].isVisible())
    assert [cap.text() for cap, _ in game.view.caps.values() if cap.isVisible()] == [*"ADW←→↑"]


def test_population_is_a_wall_of_matches_that_names_the_opponent(lab, game):
    lab.click(game.switch.buttons["Population"])
    lab.until(lambda: "against the champion of generation" in game.view.in_focus.text())
    assert len(lab.stage.crowd.frame.picture.places) == 9


def test_files_that_are_opened_together_hold_a_tournament(lab, tmp_path):
    paths = [volley_file(tmp_path, name) for name in ("idler", "chaser", "twin")]
    paths.append(volley_file(tmp_path, "moon", {"volley.gravity": 20}))
    lab.menu("Open…", " ".join(f'"{path}"' for path in paths))
    assert "moon.json was evolved under other rules" in lab.answer()
    view = lab.pane(panes.GamePane).tournament
    lab.until(lambda: lab.stage.view is View.TOURNAMENT and cells(view.table))
    assert [row[:2] for row in cells(view.table)] == [
        ["1", "chaser"],
        ["2", "idler"],
        ["2", "twin"],
    ]
    lab.click_row(view.table, 2)
    assert lab.stage.tournament.names == ["twin against chaser"]
    lab.until(lambda: lab.stage.tournament.steps)
    lab.stage.tournament.seek(3000)
    lab.until(lambda: view.picture.banner == "chaser wins this game")


def test_training_against_a_saved_champion_asks_for_its_file(lab, tmp_path):
    lab.choose(small("volley"))
    path = volley_file(tmp_path, "chaser")
    lab.setting("self_play.opponents").commit("saved champion")
    lab.answer(path)
    settings = lab.model.draft.experiment.settings.sections["self_play"]
    assert settings.opponents == "saved champion"
    saved = settings.saved_network().connections
    assert saved.tolist() == load_champion(path).network.connections.tolist()

"""What a user has made is kept in the data folder."""

import pytest

from neatlab.storage.creations import Creation, list_creations, save_creation, write_new_game
from neatlab.storage.presets import load_preset

OVAL = load_preset("race").changed({"race.track": "oval", "race.width": 12}).task


def test_a_kept_track_comes_back_whole():
    save_creation(Creation(name="../Monza <b>", task="race").with_world(OVAL))
    (creation,) = list_creations()
    experiment = creation.experiment()
    assert (experiment.label, experiment.task.settings.width) == ("../Monza <b>", 12)
    assert experiment.task.settings.points == OVAL.settings.chosen_points
    assert [creation.holds(task) for task in (OVAL, load_preset("race").task)] == [True, False]


def test_a_damaged_file_is_passed_over(home):
    save_creation(Creation(name="Monza", task="race").with_world(OVAL))
    (home / "yours" / "cut.json").write_text('{"name": "Sp')
    assert [creation.name for creation in list_creations()] == ["Monza"]
    assert (home / "yours" / "cut.json").exists()


@pytest.mark.parametrize(
    ("stem", "name"), [("space-race", "SpaceRace"), ("2048", "My2048"), ("game", "MyGame")]
)
def test_a_new_game_is_named_after_its_file(stem, name, tmp_path):
    write_new_game(tmp_path / f"{stem}.py")
    assert f"\nclass {name}(Game):" in (tmp_path / f"{stem}.py").read_text()

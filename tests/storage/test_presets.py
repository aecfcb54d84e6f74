from dataclasses import replace

import pytest
from building import played, small

from neatlab.core.errors import NeatlabError
from neatlab.engine.experiment import Scheduled
from neatlab.replay.replay import Replay
from neatlab.storage.preset_folders import built_in_presets
from neatlab.storage.presets import load_preset, save_preset

CLEAN = (
    'title = "Käärme"\ntask = "snake"\n[mutation]\nadd_node = 0.25\n[snake]\nsignal = "linear"\n'
)


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return load_preset(tmp_path / "mine.toml")

    return load


@pytest.mark.parametrize("name", built_in_presets())
def test_every_preset_saves_whole(name, tmp_path):
    preset = load_preset(name)
    assert preset.title
    assert preset.description
    assert built_in_presets()[name].read_text("utf-8").startswith("# ")
    save_preset(preset, tmp_path / "saved.toml")
    assert load_preset(tmp_path / "saved.toml") == preset


@pytest.mark.parametrize("name", [name for name in built_in_presets() if name != "pictures"])
def test_every_presets_champion_replays_its_score(name):
    brief, settings = {"environment.step_limit": 15, "harvest.keep": 2}, load_preset(name).settings
    champion = played(small(name, {k: v for k, v in brief.items() if k in settings}), 2).champion
    seed, limit, score = vars(champion.episode).values()
    assert Replay(champion.task, champion.network, seed, limit).trace.score == score


def test_unusual_values_survive_saving(tmp_path):
    options = {"environment.options": {"enable_wind": True, "odd key": {"deep": [1, "é"]}}}
    schedule = (Scheduled(options, score=5.5), Scheduled({"population.size": 9}, generation=0))
    preset = replace(small("lunar-lander", options, seed=0), title='"]\n[x', schedule=schedule)
    save_preset(preset, tmp_path / "saved.toml", ["a note\nseed = 5"])
    assert load_preset(tmp_path / "saved.toml") == preset


def test_all_mistakes_are_reported_together(load):
    with pytest.raises(NeatlabError) as caught:
        load(
            'task = "snake"\nseed = -1\n[mutation]\nadd_nod = 0.1\n'
            "patience = 5\n[population]\nsize = 0\n"
        )
    assert str(caught.value).splitlines()[1:] == [
        "  line 4, mutation.add_nod: no such setting. Did you mean mutation.add_node?",
        "  line 5, mutation.patience: no such setting. Did you mean speciation.patience?",
        "  line 7, population.size: expected a whole number from 2 to 10000, but got 0.",
        "  line 2, seed: expected a whole number from 0 to 2147483647, but got -1.",
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("\n", "  # so\n"), "utf-8"),
        (
            CLEAN.replace("0.25", '"0.25"')
            .replace('"linear', '"Linear')
            .replace('"snake', '"SNAKE'),
            "utf-8",
        ),
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(load, text, encoding):
    assert load(text, encoding) == load(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("0.25", "0,25"), "line 4: add_node = 0,25"),
        (CLEAN.replace("0.25", '"0,25"'), "line 4, mutation.add_node: expected"),
        (CLEAN.replace("add_node", "Add_Node"), "line 4, mutation.Add_Node: .* mutation.add_node"),
        (CLEAN.replace("task", "Task"), "line 2, Task: .*task"),
        (CLEAN.replace('"snake"', '"snek"'), "line 2, task: .*Did you mean snake"),
        (CLEAN + "seed = 3", "line 7, snake.seed: .*above the first"),
        ("version = 99\n" + CLEAN, "Update neatlab"),
        (CLEAN + "[[schedule]]\ngeneration = 3", "line 7, schedule: each"),
        (
            CLEAN + '[[schedule]]\nscore = 3\nset = {"network.wiring" = 0}',
            "line 9, network.wiring: it cannot",
        ),
        (
            CLEAN + '[[schedule]]\ngeneration = 3\nset = {"population.size" = 2}',
            "no room for children",
        ),
        ("a = " + "[" * 5000, "not a valid TOML"),
    ],
)
def test_anything_else_gets_a_message_that_names_the_line(load, text, message):
    with pytest.raises(NeatlabError, match=message):
        load(text)

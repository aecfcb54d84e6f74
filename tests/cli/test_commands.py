import csv
import json
import os
import sys
from pathlib import Path

import pytest
from building import FIXTURES, ROOT, UNRULY, spawn, story
from PIL import Image
from playing import volley_file

from neatlab.cli.main import main
from neatlab.engine.evaluation.testing import fresh_seeds
from neatlab.exchange.figures import network_size
from neatlab.replay.replay import Replay
from neatlab.storage.champion_file import load_champion
from neatlab.storage.preset_folders import built_in_presets

SNAKE = FIXTURES / "snake-champion.json"


@pytest.fixture
def neatlab(monkeypatch, capfd):
    """Run a command line, and return its exit status, output and messages."""

    def neatlab(line, *more):
        monkeypatch.setattr(sys, "argv", ["neatlab", *line.split(), *map(str, more)])
        with pytest.raises(SystemExit) as exit:
            main()
        out, err = capfd.readouterr()
        return exit.value.code, json.loads(out) if "--json" in line and out else out, err

    return neatlab


def test_a_run_prints_its_summary_as_json(neatlab, home, tmp_path):
    status, result, _ = neatlab("run xor --seed 3 --json")
    assert (status, result["stop_reason"], result["solved"]) == (0, "solved", True)
    assert result["env_steps"] == 4 * result["evaluations"] > result["generations"] > 0
    assert result["champion"]["score"] == 4
    assert result["champion"]["hidden_nodes"] > 0
    assert result["run"] == str(home / "runs" / "xor-1.neatlab")


def test_an_exported_champion_can_be_scored(neatlab):
    neatlab("run xor --seed 3 --out run")
    assert neatlab("export run xor.json")[0] == 0
    assert neatlab("eval xor.json")[1] == "XOR: 4 cases right. Solved.\n"


def test_an_export_replaces_a_file_only_by_force(neatlab):
    Path("mine.json").touch()
    assert "exists already" in neatlab("export", SNAKE, "mine.json")[2]
    assert neatlab("export --force", SNAKE, "mine.json")[0] == 0


def test_a_continued_run_takes_its_limits_as_totals(neatlab, tmp_path):
    start = "run snake --seed 1 --set population.size=20 --json"
    whole = neatlab(f"{start} --generations 6 --out whole")[1]
    neatlab(f"{start} --max-steps 1 --out part --workers 1")
    assert "raise --max-steps" in neatlab("resume part")[2]
    resumed = neatlab("resume part --generations 6 --json")[1]
    forked = neatlab("fork whole --at 2 --out fork --json")[1]
    assert story(tmp_path / "part") == story(tmp_path / "fork") == story(tmp_path / "whole")
    assert resumed["champion"] == forked["champion"] == whole["champion"]


def test_several_champions_get_the_scores_that_each_gets_alone(neatlab):
    example = ROOT / "resources" / "champions" / "snake.json"
    neatlab("run snake --seed 1 --generations 1 --set population.size=10 --out novice")
    alone = [neatlab("eval --episodes 3 --json", file)[1] for file in ("novice", example)]
    table = neatlab("eval --episodes 3 --json novice", example, example)[1]["champions"]
    assert [row["place"] for row in table] == [1, 1, 3]
    assert table[2] == {"place": 3, "name": "novice", "file": "novice"} | alone[0]
    assert table[0].items() > alone[1].items()


def test_several_champions_all_play_in_the_first_one_s_world(neatlab):
    example = ROOT / "resources" / "champions" / "race.json"
    neatlab("run race --seed 1 --generations 1 --set race.seconds=5 --out race")
    lines = neatlab("eval race", example)[1].splitlines()
    place, name, laps = lines[2].split()[:3]
    assert (place, name) == ("1", "champions/race")
    assert 0.1 < float(laps) < 0.3  # it drives two laps in its own 45 seconds


def test_eval_names_the_rules_in_which_a_rival_s_own_world_differs(neatlab):
    oval = "race.points = [[30, 30], [80, 20], [130, 30], [130, 70], [80, 80], [30, 70]]"
    changes = {"Ada": "population.size=9", "Ben": "race.engine=25", "Cy": oval}
    for name, change in changes.items():
        neatlab(f"run race --seed 1 --generations 1 --out {name} --set", change)
    lines = neatlab("eval", ROOT / "resources" / "champions" / "race.json", *changes)[2]
    assert [line for line in lines.splitlines() if "other rules" in line] == [
        "Ben was evolved under other rules than race: race.engine is 25, and not 14.",
        "Cy was evolved under other rules than race: race.points is different.",
    ]


def test_one_of_a_thing_is_not_in_the_plural(neatlab):
    assert " 1 generation, " in neatlab("run xor --seed 1 --generations 1")[1]
    assert "1 trial from seed 1" in neatlab("study xor --seed 1 --generations 1 --trials 1")[2]
    assert " over 1 episode (" in neatlab("eval --episodes 1", SNAKE)[1]
    race = load_champion(ROOT / "resources" / "champions" / "race.json")
    assert network_size(race.network) == "1 hidden node, 22 connections"


def test_a_champion_of_another_game_is_refused_by_name(neatlab):
    status, _, message = neatlab("eval", SNAKE, ROOT / "resources" / "champions" / "xor.json")
    assert (status, "xor plays XOR, and not Snake" in message) == (2, True)


def test_the_seed_of_an_eval_picks_its_episodes(neatlab):
    scores = [neatlab(f"eval --episodes 3 --seed {seed} --json", SNAKE)[1] for seed in (1, 1, 2)]
    assert scores[0] == scores[1] != scores[2]
    assert scores[0]["episodes"] == 3


def test_a_run_can_start_from_the_champion_of_another(neatlab):
    brief = "run snake --generations 1 --set population.size=9"
    neatlab(f"{brief} --out first")
    assert neatlab(f"{brief} --from first")[0] == 0


def test_a_study_reports_its_arms(neatlab):
    line = "study xor --vary speciation.enabled=true,false --trials 3 --seed 5 --generations 3"
    status, result, _ = neatlab(f"{line} --workers 1 --out it --json")
    assert status == 0
    assert [[trial["seed"] for trial in arm["trials"]] for arm in result["arms"]] == [[5, 6, 7]] * 2
    assert set(result["arms"][1]["difference"]["best_fitness"]) == {"value", "low", "high"}
    assert "Difference from the first" in neatlab("study it.neatstudy")[1]
    neatlab("export it.neatstudy trials.csv")
    neatlab("export it.neatstudy curves.csv --curves")
    trials, curves = (
        list(csv.DictReader(Path(name).read_text().splitlines()))
        for name in ("trials.csv", "curves.csv")
    )
    assert [(row["speciation.enabled"], row["seed"]) for row in trials] == [
        (value, seed) for value in ("true", "false") for seed in "567"
    ]
    assert [row["generation"] for row in curves] == [*"012"] * 6
    assert [row["champion_score"] for row in curves[2::3]] == [
        row["validation_score"] for row in trials
    ]


def test_every_preset_is_listed(neatlab):
    assert [p["name"] for p in neatlab("presets --json")[1]["presets"]] == list(built_in_presets())


def test_the_settings_in_use_are_listed(neatlab):
    assert "snake.board = 32" in neatlab("settings snake")[1]
    own = neatlab("settings Bounce --import", ROOT / "examples" / "bounce.py")[1]
    assert "game.width = 0.12" in own
    listed = neatlab("settings Hopper-v5")[1]
    assert "strategy.step = 0.6" in listed
    assert "mutation.weight_step = " not in listed


def test_a_config_converts_to_a_preset_that_runs(neatlab):
    notes = neatlab("convert --task snake", FIXTURES / "config-feedforward", "mine.toml")[1]
    assert "num_inputs = 5: Snake has 14" in notes
    assert neatlab("run mine.toml --generations 2 --json")[1]["evaluations"] == 60


def test_a_harvest_is_reported_as_a_table(neatlab):
    brief = "--set harvest.keep=2 --set harvest.round_length=2 --set harvest.keep_above=0"
    assert "Generation in round" in neatlab(f"run paper-snake-3 --seed 1 {brief}")[1]


def test_a_users_task_that_failed_resumes_once_it_is_fixed(neatlab, tmp_path):
    own = f"--import {UNRULY} --workers 1 --json"
    start = 'run Unruly --set environment.options={switch="switch"} --out run --generations 2'
    assert neatlab(f"{start} {own}")[1]["generations"] == 2
    (tmp_path / "switch").write_text("raise")
    status, _, message = neatlab(f"resume run --generations 3 {own}")
    assert status == 1
    assert 'raise RuntimeError("the wheel came off")' in message
    assert f"neatlab resume {tmp_path / 'run'} --import {UNRULY}" in message
    (tmp_path / "switch").unlink()
    assert neatlab(f"resume run {own}")[1]["generations"] == 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run snak", "Did you mean snake?"),
        ("rnu snake", "Did you mean run?"),
        ("run snake --set population.sise=3", "Did you mean population.size?"),
        ("run snake --set population.size", "write KEY=VALUE"),
        ("run snake --set mutation.add_node=2", "a number from 0 to 1"),
        ("run snake --generations -1", "run.generations: expected"),
        ("run xor --algorithm ppo", "Choose one of neat, auto, ga, es, map-elites, random"),
        ("run pictures --algorithm ga", "cannot use the algorithm ga"),
        ("study pictures --vary algorithm=neat,es", "cannot use the algorithm neat"),
        ("run snake --workers 0", "--workers"),
        ("run snake --import nothing_here", "no file or module nothing_here"),
        ("run xor --out taken", "exists already"),
        ("run xor --out taken/below", "Cannot make"),
        ("run taken.py", "--import taken.py"),
        (f"run {FIXTURES}/version-1/neat.neatlab", "neatlab resume"),
        (f"run {FIXTURES}/version-1/champion.json", "run PRESET --from"),
        (f"run {FIXTURES}/config-feedforward", "neatlab convert"),
        ("run LunarLander-v2 --workers 1", "LunarLander-v3"),
        ("run xor --out best.json", "should end in .neatlab"),
        ("run xor --max-steps 2.5", "a whole number"),
        ("resume taken", "not a neatlab run"),
        (f"resume {FIXTURES}/version-1/arms.neatstudy", "Go on with it by `neatlab study`"),
        (f"fork {FIXTURES}/version-1/champion.json --at 1", "is a champion, not a run"),
        ("resume snake", "is a preset, not a run"),
        ("run flappy-bird:Flappy-v0", "Did you mean flappy_bird?"),
        ("run not_installed:Flappy-v0", "that its package is installed"),
        ("eval snake", "is a preset"),
        ("eval missing.json", "No such file"),
        (f"export {FIXTURES}/version-1/champion.json a.txt", "exports to .json, .py"),
        (f"fork {FIXTURES}/version-1/ga.neatlab --at 1 --set network.bits=2", "cannot change"),
        (f"run Catch --import {ROOT}/examples/flock.py", "The loaded code defines: flock"),
        ("study xor --vary population.size=", "List the values"),
        ("missing.neatlab", "There is no file"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(neatlab, line, message, tmp_path, home):
    (tmp_path / "taken").write_text("mine")
    status, out, err = neatlab(line)
    assert (status, out) == (2, "")
    assert message in err
    assert "Traceback" not in err
    assert (tmp_path / "taken").read_text() == "mine"
    assert not list(home.rglob("*.neatlab"))


def test_any_letter_reaches_a_pipe_whatever_the_systems_code_page(tmp_path):
    path, legacy = tmp_path / "Žaba č #1 100%.neatlab", os.environ | {"PYTHONIOENCODING": "cp1252"}
    process = spawn("run", "xor", "--json", "--out", path, env=legacy)
    assert json.loads(process.communicate()[0])["run"] == str(path)
    assert story(path)


def test_a_fork_whose_task_is_not_loaded_leaves_no_file(tmp_path):
    run, fork = tmp_path / "run", tmp_path / "fork"
    spawn("run", "Unruly", "--import", UNRULY, "--max-steps", "1e2", "--out", run).communicate()
    assert "--import" in spawn("fork", run, "--at", 0, "--out", fork).communicate()[1]
    assert not fork.exists()


@pytest.mark.parametrize(
    ("command", "line"), [("run xor", "generation 0"), ("study xor --trials 2", " of 2 trials")]
)
def test_progress_is_logged_where_there_is_no_terminal(neatlab, monkeypatch, command, line):
    monkeypatch.setattr("neatlab.cli.progress_bar.LOG_SECONDS", 0)
    assert line in neatlab(f"{command} --seed 1 --generations 2 --workers 1")[2]


def test_a_study_keeps_every_value_to_vary_in_an_arm_of_its_own(neatlab):
    vary = "--vary population.size=10,20 --vary population.size=10"
    arms = neatlab(f"study xor {vary} --trials 1 --generations 1 --workers 1 --json")[1]["arms"]
    assert [arm["trials"][0]["evaluations"] for arm in arms] == [10, 20, 10]
    assert len({arm["name"] for arm in arms}) == 3


def test_a_preset_runs_with_another_algorithm(neatlab):
    status, result, notes = neatlab("run xor --algorithm es --seed 1 --json")
    assert (status, result["solved"], result["champion"]["hidden_nodes"]) == (0, True, 4)
    assert "XOR (evolution strategy)" in notes


def test_a_study_can_vary_the_algorithm(neatlab):
    line = "study xor --vary algorithm=es,random --set population.size=9 --generations 2 --trials 1"
    arms = neatlab(f"{line} --workers 1 --json")[1]["arms"]
    assert [arm["name"] for arm in arms] == ["xor algorithm=es", "xor algorithm=random"]
    assert [arm["statistics"]["evaluations"]["mean"] for arm in arms] == [18, 18]


def test_a_setting_without_effect_is_named(neatlab):
    notes = neatlab("run xor --set strategy.step=2 --generations 1")[2]
    assert "strategy.step has no effect" in notes


def test_a_bred_picture_is_exported_at_any_size(neatlab):
    assert (
        neatlab("run pictures --set pictures.clicks=[[2]] --generations 1 --seed 1 --out r")[0] == 0
    )
    assert neatlab("export r picture.png --size 77")[0] == 0
    assert Image.open("picture.png").size == (77, 77)


def test_only_a_bred_picture_has_a_size(neatlab):
    status, _, message = neatlab("export --size 77", SNAKE, "snake.png")
    assert (status != 0, "--size is for" in message) == (True, True)


def test_a_tournament_counts_the_games_as_their_replays_end(neatlab, tmp_path):
    paths = [volley_file(tmp_path, name) for name in ("idler", "chaser")]
    _, result, _ = neatlab("tournament --json --games 3 --seed 7", *paths)
    idler, chaser = map(load_champion, paths)
    task = idler.task.against(chaser.network)
    seeds = [seed & ~4 | seat for seed in fresh_seeds(7, count=3).tolist() for seat in (0, 4)]
    scores = [Replay(task, idler.network, seed, 3000).trace.score for seed in seeds]
    (match,) = result["matches"]
    assert (match["champion"], match["opponent"]) == ("idler", "chaser")
    assert match["score"] == pytest.approx(sum(scores) / 6)
    assert match["losses"] == sum(score < 0 for score in scores) == result["champions"][0]["wins"]


def test_a_tournament_admits_a_champion_that_was_trained_with_other_rewards(neatlab, tmp_path):
    plain = volley_file(tmp_path, "idler", {"volley.return_reward": 0})
    assert neatlab("tournament", plain, volley_file(tmp_path, "chaser"))[0] == 0


def test_a_tournament_gives_twins_one_place_below_a_better_player(neatlab, tmp_path):
    paths = [volley_file(tmp_path, name) for name in ("idler", "[twin]", "chaser")]
    status, out, _ = neatlab("tournament", *paths)
    rows = [line.split() for line in out.splitlines()[2:5]]
    assert status == 0
    assert [row[:2] for row in rows] == [["1", "chaser"], ["2", "idler"], ["2", "[twin]"]]
    assert sum(int(row[2].replace(",", "")) for row in rows) == pytest.approx(3000, abs=2)
    assert all(row[3] == "±" and int(row[4]) > 0 for row in rows)


@pytest.mark.parametrize(
    ("others", "message"),
    [
        ([], "needs at least two champions"),
        (["chaser.json"], "chaser.json is given more than once"),
        ([SNAKE], "plays Snake, which is not a game for two"),
        (["moon.json"], "moon was evolved under other rules than chaser: volley.gravity is 20"),
        (["cut.json"], "cut.json is"),
        (["missing.json"], "Cannot read missing.json"),
    ],
)
def test_a_tournament_says_why_it_refuses_a_file(neatlab, others, message):
    chaser = volley_file(Path(), "chaser")
    volley_file(Path(), "moon", {"volley.gravity": 20})
    Path("cut.json").write_bytes(chaser.read_bytes()[:200])
    status, out, err = neatlab("tournament", chaser, *others)
    assert (status, out) == (2, "")
    assert message in err

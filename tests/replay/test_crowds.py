"""These tests watch crowds and matches, in a game, in LunarLander and on a wall of boards."""

import numpy as np
import pygame
import pytest
from building import network_of, played, small
from playing import champion

from neatlab.core.errors import SettingsError
from neatlab.engine.experiment import Experiment
from neatlab.execution.executors import Executor
from neatlab.replay.crowd_replay import CrowdReplay
from neatlab.replay.match import Match
from neatlab.replay.replay import Replay
from neatlab.runs.groups import generation_group
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.run_file import RunFile
from neatlab.tasks.registry import task_from
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.seats import PERSON

CANVAS = Canvas(500, 300, dark=True)
MARK = "#ff00ff"


def marked(pixels, colour=(255, 0, 255)):
    return np.argwhere((abs(pixels - np.array(colour)) < 30).all(axis=2))


@pytest.mark.parametrize("preset", ["race", "snake", "lunar-lander", "hopper", "cartpole", "xor"])
def test_a_crowd_shows_each_member_as_in_its_own_replay(preset, tmp_path):
    changes = {"population.size": 30} | ({"learner.enabled": False} if preset == "hopper" else {})
    played(small(preset, changes), 2, tmp_path / "run", executor=Executor())
    file = RunFile(tmp_path / "run")
    group = generation_group(file, 1)
    task = group.agents[0].task
    networks = [agent.network for agent in group.agents]
    assert (len(networks), group.size) == (min(30, task.largest_crowd), 30)
    crowd = CrowdReplay(task, networks, group.seed, group.limit)
    traces = [Replay(task, network, group.seed, group.limit).trace for network in networks]
    colours = [MARK] + ["#777777"] * (len(networks) - 1)
    for step in (group.limit, 40, 2, 0):
        frame = crowd.frame(step, Canvas(1400, 800, dark=True), colours, 0)
        assert frame.scores == pytest.approx([each.rewards[:step].sum() for each in traces])
    assert frame.steps == max(trace.steps for trace in traces)
    assert traces[0].score == group.agents[0].episode.score
    assert {
        frame.picture.player_at((x + 0.5, y + 0.5)) for y, x in marked(frame.picture.pixels)
    } == {0}
    crowd.close()


@pytest.mark.parametrize("id", ["HalfCheetah-v5", "Ant-v5", "Swimmer-v5", "Reacher-v5"])
def test_a_mujoco_body_is_drawn_whole_and_in_motion(id):
    task = task_from("gymnasium", {"id": id})
    inputs, outputs = len(task.describe().inputs), len(task.describe().outputs)
    pulling = network_of(inputs, outputs, [(inputs + n, 1, "tanh") for n in range(outputs)], [])
    crowd = CrowdReplay(task, [pulling], 0, 20)
    first, last = (marked(crowd.frame(step, CANVAS, [MARK], 0).picture.pixels) for step in (0, 20))
    crowd.close()
    assert first.tolist() != last.tolist()
    assert 40 < np.ptp(first, axis=0).max() < 200
    assert (abs(first - (150, 250)) < (145, 245)).all()


def test_text_is_drawn_after_another_environment_has_quit_pygame():
    agent = champion("half-cheetah")
    pictures = []
    for _ in range(3):
        crowd = CrowdReplay(agent.task, [agent.network], 0, 2)
        pictures.append(crowd.frame(0, CANVAS, [MARK], 0).picture.pixels.tobytes())
        crowd.close()
        pygame.quit()
    assert len(set(pictures)) == 1


def test_a_genome_that_is_wanted_joins_a_sample(tmp_path):
    played(small("snake", {"population.size": 60}), 1, tmp_path / "run")
    file = RunFile(tmp_path / "run")
    sample = [agent.origin.genome for agent in generation_group(file, 0).agents]
    wanted = min(set(rebuild_generation(file, 0).population.members["id"].tolist()) - set(sample))
    again = [agent.origin.genome for agent in generation_group(file, 0, wanted).agents]
    assert again == [*sample[:-1], wanted]


@pytest.mark.parametrize("name", ["snake", "race", "flappy", "lunar-lander"])
def test_a_match_pits_the_keys_against_the_networks_own_episode(name):
    agent, pictures = champion(name), []
    key = "space" if name == "flappy" else "up"
    for held in ({"down"}, {key}):
        match = Match(agent.task, agent.network, 5)
        pictures.append(marked(match.frame(12, CANVAS, (MARK, "#777777"), held).picture))
        last = match.frame(10**6, CANVAS, (MARK, "#777777"), held)
        match.close()
    assert key in last.keys
    assert pictures[0].tolist() != pictures[1].tolist()
    assert last.ending
    alone = Replay(agent.task, agent.network, 5, 10**6).trace.score
    assert last.scores[0] < last.scores[1] == alone


def test_the_landers_keys_push_it_the_way_that_they_point():
    agent, places = champion("lunar-lander"), []
    for key in ("left", "right"):
        frame = Match(agent.task, agent.network, 5).frame(25, CANVAS, (MARK, "#777777"), {key})
        places.append(marked(frame.picture)[:, 1].mean())
    assert places[0] < places[1]


@pytest.mark.parametrize("seed", [0, 4])
@pytest.mark.parametrize(
    ("held", "moves"), [({"a"}, [-1, 0]), ({"left"}, [0, -1]), ({"d", "right"}, [1, 1])]
)
def test_two_people_each_move_their_own_player(seed, held, moves):
    def places(frame):
        return [marked(frame.picture, colour)[:, 1].mean() for colour in sides]

    sides = [(255, 0, 255), (232, 130, 90)][:: -1 if seed else 1]
    match = Match(Experiment.of("volley").task, PERSON, seed)
    before, after = (places(match.frame(step, CANVAS, (MARK,), held)) for step in (0, 10))
    assert np.sign(np.round(np.subtract(after, before) / 20)).tolist() == moves


def test_a_task_without_keys_says_so():
    agent = champion("xor")
    with pytest.raises(SettingsError, match="XOR has no keys"):
        Match(agent.task, agent.network, 0)

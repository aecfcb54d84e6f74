import csv
import math
import runpy
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest
from building import RESTLESS, played, random_network, small
from PIL import Image

from neatlab.core.errors import FileError
from neatlab.exchange.diagram import diagram_of
from neatlab.exchange.exports import export
from neatlab.exchange.opening import example_champions
from neatlab.exchange.tables import csv_text
from neatlab.execution.workers import Workers
from neatlab.replay import drawing_process
from neatlab.replay.replay import Replay
from neatlab.storage.champion_file import load_champion
from neatlab.storage.run_file import RunFile
from neatlab.tasks.registry import task_from
from neatlab.tasks.scenes import Canvas

NASTY = '"""\nraise SystemExit #<b>&amp;\\'


def example(name):
    return load_champion(next(path for path in example_champions() if path.stem == name))


def policy_of(agent, tmp_path):
    export(agent, tmp_path / "policy.py")
    return runpy.run_path(str(tmp_path / "policy.py"))["Policy"]()


@pytest.mark.parametrize(
    ("preset", "id"),
    [
        ("snake", "neatlab/Snake-v0"),
        ("paper-snake-2", "neatlab/Snake-v0"),
        ("lunar-lander", "LunarLander-v3"),
        ("cartpole-memory", "CartPole-v1"),
        ("half-cheetah", "HalfCheetah-v5"),
        ("gymnasium", "Blackjack-v1"),
    ],
)
def test_an_exported_policy_scores_exactly_the_same_in_stock_gymnasium(preset, id, tmp_path):
    experiment = small(preset, {"harvest.keep": 2} if "paper" in preset else RESTLESS)
    if "environment.id" in experiment.settings:
        experiment = experiment.changed({"environment.id": id, "environment.step_limit": 20})
    agent = played(experiment, 4).champion
    policy, env = policy_of(agent, tmp_path), gymnasium.make(id, max_episode_steps=150)
    for seed in range(4):
        (observation, _), total, is_over = env.reset(seed=seed), 0.0, False
        policy.reset()
        while not is_over:
            observation, reward, *ends, _ = env.step(policy.act(observation))
            total, is_over = total + float(reward), any(ends)
        assert total == Replay(agent.task, agent.network, seed, 150).trace.score


def test_any_network_exports_exactly(tmp_path):
    rng, agent = np.random.default_rng(0), played(small("snake"), 1).champion
    spaces = {
        "observation_space": {"kind": "values", "shape": [3]},
        "action_space": {"kind": "values", "shape": [2]},
    }
    for _ in range(20):
        network = random_network(rng)
        policy = policy_of(
            replace(agent, network=network, spec=agent.spec.model_copy(update=spaces)), tmp_path
        )
        controller = network.controller()
        for observation in rng.normal(size=(3, 3)):
            controller.step(observation)
            assert policy.act(observation).tolist() == controller.outputs.tolist()


def test_the_xor_policy_needs_only_numpy(tmp_path):
    run = played(small("xor", {"population.size": 150, "network.recurrence": "self"}), 80)
    export(run.champion, tmp_path / "policy.py")
    script = (
        "import sys, policy; p = policy.Policy(); "
        "print([p.act(case) for case in ([0, 0], [0, 1], [1, 0], [1, 1])], "
        "{'neatlab', 'gymnasium'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == "[0, 1, 1, 0] set()"


def test_users_text_stays_text(tmp_path):
    agent = played(small("cartpole"), 1).champion
    agent = replace(
        agent,
        origin=agent.origin.model_copy(update={"run": NASTY}),
        spec=agent.spec.model_copy(update={"outputs": ["<script>", NASTY], "title": NASTY}),
        task=small("cartpole", {"environment.options": {NASTY: NASTY}}).task,
    )
    assert policy_of(agent, tmp_path).act(np.zeros(4)) in (0, 1)
    export(agent, tmp_path / "network.svg")
    svg = ElementTree.parse(tmp_path / "network.svg")
    assert "<script>" in [text.text for text in svg.iterfind("{*}text")]
    assert len(svg.findall("{*}path")) == agent.network.enabled_connections
    assert csv_text(["=1+1"], [["@a,b", -2.0, float("nan")]]) == "'=1+1\r\n\"'@a,b\",-2,\r\n"


def test_hidden_nodes_lie_in_layers_from_left_to_right():
    rng, spec = np.random.default_rng(0), played(small("xor"), 1).champion.spec
    spec = spec.model_copy(update={"inputs": ["a: x", "a: y", "b"], "outputs": ["c", "d"]})
    for _ in range(30):
        network = random_network(rng)
        places = diagram_of(network, spec).places
        assert len({place[:2] for place in places.values()}) == len(places)
        links = network.connections[["source", "target", "recurrent"]]
        for source, target, recurrent in links.tolist():
            assert recurrent or source in (3, 4) or places[source].x < places[target].x


def test_the_csv_has_a_row_per_generation(tmp_path):
    history = played(small("snake"), 5, tmp_path / "run", {2: {"population.size": 30}}).history
    export(RunFile(tmp_path / "run"), tmp_path / "history.CSV")
    rows = list(csv.DictReader((tmp_path / "history.CSV").read_text().splitlines()))
    assert [float(row["best_fitness"]) for row in rows] == history.series("best_fitness").tolist()
    assert [row["edits"] for row in rows] == ["", "", "population.size = 30", "", ""]
    with pytest.raises(FileError, match=r"only a run to \.csv"):
        export(RunFile(tmp_path / "run").champion(), tmp_path / "champion.csv")


def test_a_gif_is_made_with_no_display(tmp_path):
    agent = example("snake")
    export(replace(agent, spec=agent.spec.model_copy(update={"step_limit": 6})), tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 7
        assert len(gif.convert("RGB").getcolors()) > 10


def test_a_gif_shows_the_median_of_five_episodes(tmp_path):
    agent = example("flappy")
    agent = replace(agent, task=task_from("flappy", {"gap": 14.5}))
    traces = [Replay(agent.task, agent.network, seed, 10**4).trace for seed in range(5)]
    median = sorted(traces, key=lambda trace: trace.score)[2]
    export(agent, tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == math.ceil(median.steps / 2) + 1
    assert len({trace.steps for trace in traces}) > 2


def test_the_scene_follows_a_running_cheetah():
    agent = example("half-cheetah")
    with closing(Workers(1, threading.Event())) as drawing:
        episode = agent.task, agent.network, agent.episode.seed, 1000
        trace = drawing.call(drawing_process.load, Replay, *episode)
        frame = drawing.call(drawing_process.frame, 990, Canvas(100, 100, True))
    red, _, blue = frame.picture.astype(int).T
    assert trace.score > 1000
    assert (red - blue > 40).mean() > 0.005  # its body
    assert (blue[:, 60:] > 120).mean() > 0.15  # the floor's light squares

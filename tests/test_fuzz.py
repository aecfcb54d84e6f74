"""Each of our readers gets mangled input, and must return something that works or refuse."""

import json
import random
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from building import FIXTURES, ROOT, played
from playing import champion

from neatlab.core.errors import NeatlabError
from neatlab.exchange.exports import export
from neatlab.exchange.neat_python import convert_config
from neatlab.replay.replay import Replay
from neatlab.storage.champion_file import load_champion
from neatlab.storage.presets import load_preset, save_preset
from neatlab.tasks import probes
from neatlab.tasks.registry import task_from
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.task import episodes_of, new_heartbeat

ODD_TEXT = [
    *("0", "1", "-1", "2", "0.5", "1e308", "-1e-320", "nan", "inf", "9" * 30, "true", "None", ""),
    *('""', '"auto"', '"é\\u0000"', "[]", "[1]", "[[1, 2]]", "[[[]]]", "{}", "{a = 1}"),
    "2020-01-01",
]
ODD_VALUES = [None, True, 0, 1, -1, 2**31, 10**30, 1e308, -1e-320, 0.5, "", "é\0", [], [[]], {}]


@pytest.fixture
def tries(thorough):
    return 1500 if thorough else 120


def mangled_text(text, rng):
    """Return the text with a value replaced, which still parses, or at times a broken line."""
    lines = text.splitlines()
    for _ in range(rng.choice((1, 1, 2))):
        at = rng.randrange(len(lines))
        cut = rng.randrange(len(lines[at]) + 1)
        lines[at : at + 1] = rng.choice(
            [[re.sub(r"=.*", lambda _: f"= {rng.choice(ODD_TEXT)}", lines[at])]] * 8
            + [[], [lines[at]] * 2, [lines[at][:cut]], [rng.choice(lines)]]
        )
    return "\n".join(lines)


def mangled_tree(tree, rng):
    places = list(tree) if isinstance(tree, dict) else range(len(tree))
    place = rng.choice(
        [*places, *(["network", "settings", "spec"] * 4 if "spec" in places else [])]
    )
    if isinstance(tree[place], dict | list) and tree[place] and rng.random() < 0.9:
        mangled_tree(tree[place], rng)
    elif rng.random() < 0.15:
        del tree[place]
    else:
        tree[place] = rng.choice(ODD_VALUES)
    return tree


def count_working(tries, attempt):
    """Make seeded attempts, and assert that some work and some are refused."""
    worked = 0
    for seed in range(tries):
        print("seed", seed)
        with suppress(NeatlabError):
            attempt(random.Random(seed))
            worked += 1
    assert 0 < worked < tries


def play_briefly(experiment):
    brief = {"population.size": 5, "episodes.validation": 2, "episodes.limit": 20}
    brief = {key: value for key, value in brief.items() if key in experiment.settings}
    played(replace(experiment.changed(brief), seed=1), 2)


def test_presets(tmp_path, tries):
    path = tmp_path / "preset.toml"
    texts = []
    for name in ("xor", "maze"):
        for algorithm in ("neat", "ga", "es", "map-elites"):
            save_preset(load_preset(name).with_algorithm(algorithm), path)
            texts.append(path.read_text("utf-8"))
    texts.append(texts[0] + '[[schedule]]\ngeneration = 1\nset = {"mutation.add_node" = 1}\n')

    def attempt(rng):
        path.write_text(mangled_text(rng.choice(texts), rng), "utf-8")
        play_briefly(load_preset(path))

    count_working(tries, attempt)


def test_champions(tmp_path, tries):
    path = tmp_path / "champion.json"
    folder = ROOT / "resources" / "champions"
    texts = [(folder / f"{name}.json").read_text("utf-8") for name in ("xor", "maze", "race")]

    def attempt(rng):
        document = json.loads(rng.choice(texts))
        document.pop("checksum", None)
        path.write_text(json.dumps(mangled_tree(document, rng)))
        agent = load_champion(path)
        Replay(agent.task, agent.network, 0, 5)
        for suffix in (".json", ".py", ".svg"):
            export(agent, tmp_path / f"exported{suffix}")

    count_working(tries, attempt)


def test_neat_python_configs(tmp_path, tries):
    path = tmp_path / "config"
    text = (FIXTURES / "config-feedforward").read_text("utf-8")

    def attempt(rng):
        path.write_text(mangled_text(text, rng), "utf-8")
        base = load_preset("xor")
        play_briefly(convert_config(path, base, base.task.describe()).experiment)

    count_working(tries, attempt)


def odd_points(rng, count, size):
    """Return random points on a coarse grid, so that some coincide or lie in a line."""
    grid = rng.choice((2, 5, 50))
    return [[rng.randint(0, grid) * side / grid for side in size] for _ in range(count)]


def odd_track(rng):
    turns = np.sort([rng.uniform(0, 2 * np.pi) for _ in range(rng.choice((0, 2, 3, 5, 8, 61)))])
    ring = (100, 60) + rng.choice((0.01, 20, 50)) * np.column_stack([np.cos(turns), np.sin(turns)])
    points = rng.choice((ring.tolist(), ring.tolist(), odd_points(rng, len(turns), (200, 120))))
    return task_from("race", {"track": "own", "points": points, "width": rng.choice((8, 10, 14))})


def odd_maze(rng):
    size = [rng.choice((1, 60, 300))] * 2
    start, goal = odd_points(rng, 2, size)
    walls = odd_points(rng, rng.choice((0, 1, 4, 20, 201)), size * 2)
    return task_from("maze", {"start": start, "goal": goal, "walls": walls})


@pytest.mark.parametrize("make", [odd_track, odd_maze])
def test_worlds(tries, make):
    def attempt(rng):
        task = make(rng)
        spec = task.describe()
        assert all(low < high for low, high in spec.measures.values())
        networks = probes.networks(len(spec.inputs), len(spec.outputs))
        rollouts = task.play(networks, episodes_of(np.arange(2), np.arange(1), 50), new_heartbeat())
        assert np.isfinite([rollouts.results["score"], *rollouts.behaviours.T]).all()
        scene = task.scene()
        scene.begin(champion(task.name).network, 0)
        assert scene.draw(Canvas(120, 90, dark=True)).size

    count_working(tries, attempt)

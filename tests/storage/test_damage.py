"""One flipped bit gives the same result, or a message that the file is damaged."""

import json
import math
import random
import runpy
import threading
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from building import FIXTURES, network_of, played, small, story

from neatlab.core.errors import FileError
from neatlab.engine.experiment import Scheduled
from neatlab.exchange.exports import export
from neatlab.execution.executors import Executor
from neatlab.runs.forking import experiment_that_repeats
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.champion_file import champion_text, load_champion, save_champion
from neatlab.storage.presets import load_preset, save_preset
from neatlab.storage.run_file import RunFile
from neatlab.storage.study_file import StudyFile
from neatlab.studies.arms import arms_of
from neatlab.studies.trials import StudyRunner
from neatlab.tasks.registry import task_from


def flips(path, count):
    """Yield a copy of the file again and again, each time with one other bit flipped."""
    whole, rng, spoilt = path.read_bytes(), random.Random(0), path.with_name(f"x{path.name}")
    header = [rng.randrange(min(2048, len(whole))) for _ in range(count // 4)]
    for place in header + [rng.randrange(len(whole)) for _ in range(count)]:
        data = bytearray(whole)
        data[place] ^= 1 << rng.randrange(8)
        spoilt.write_bytes(data)
        yield spoilt


def all_of_a_run(path):
    file = RunFile(path)
    population = rebuild_generation(file, 5).population
    return (
        repr(story(path)),
        champion_text(file.champion()),
        experiment_that_repeats(file),
        file.meta(),
        (population.graphs.connections.tobytes()),
    )


def all_of_a_study(path):
    study = StudyFile(path)
    return study.arms, [(t.summary, t.curves.tobytes(), t.champion) for t in study.trials]


def outcomes_of_flips(path, read, count):
    expected, messages = read(path), []
    for spoilt in flips(path, count):
        try:
            assert read(spoilt) == expected
        except FileError as error:
            messages.append(str(error))
    return messages


def test_a_flipped_bit_never_alters_a_run_unnoticed(tmp_path, thorough):
    run = played(small("snake"), 0, tmp_path / "run")
    file = RunFile(run.writer.path)
    run = type(run).resume(file, Executor(), changes={"run.generations": 8, "snake.board": 12})
    run.close(run.finish())
    messages = outcomes_of_flips(file.path, all_of_a_run, 4000 if thorough else 160)
    assert len(messages) > 20
    assert all("damaged" in message for message in messages)


def test_a_flipped_bit_never_alters_a_study_unnoticed(tmp_path, thorough):
    runner = StudyRunner(1, threading.Event())
    arms = arms_of([("xor", small("xor", {"run.generations": 3}))], {}, 3, seed=1)
    list(runner.play(runner.create(arms, tmp_path / "study", "")))
    messages = outcomes_of_flips(tmp_path / "study", all_of_a_study, 4000 if thorough else 300)
    assert len(messages) > 20
    assert all("damaged" in message for message in messages)


def test_a_flipped_bit_never_alters_a_champion_unnoticed(tmp_path):
    path = tmp_path / "xor.json"
    save_champion(played(small("xor"), 3).champion, path)
    messages = outcomes_of_flips(path, lambda each: champion_text(load_champion(each)), 400)
    assert len(messages) > 300


def test_a_run_of_version_1_never_gives_a_traceback(tmp_path):
    (tmp_path / "old").write_bytes((FIXTURES / "version-1" / "xor.neatlab").read_bytes())
    opened = 0
    for spoilt in flips(tmp_path / "old", 40):
        with suppress(FileError):
            opened += bool(all_of_a_run(spoilt))
    assert 0 < opened < 50


def test_an_edited_champion_opens_once_its_checksum_is_deleted_but_without_its_scores(tmp_path):
    document = json.loads(champion_text(played(small("xor"), 3).champion))
    (tmp_path / "a.json").write_text(json.dumps(document, sort_keys=True).replace(".0,", ","))
    assert load_champion(tmp_path / "a.json").test is not None
    document["network"]["connections"][0]["weight"] = 7
    (tmp_path / "a.json").write_text(json.dumps(document))
    with pytest.raises(FileError, match="delete its checksum line"):
        load_champion(tmp_path / "a.json")
    del document["checksum"]
    (tmp_path / "a.json").write_text(json.dumps(document))
    edited = load_champion(tmp_path / "a.json")
    assert (edited.network.connections["weight"][0], edited.test) == (7, None)


def test_options_that_toml_or_json_lack_read_back_the_same(tmp_path):
    options = {"a": math.inf, "b": None, "c": [-math.inf, {"d": None}], "e": "inf"}
    values = {"environment.options": options}
    preset = replace(small("cartpole", values), schedule=(Scheduled(values, generation=3),))
    save_preset(preset, tmp_path / "preset.toml")
    assert load_preset(tmp_path / "preset.toml") == preset
    champion = played(small("cartpole"), 1).champion
    assert RunFile.create(tmp_path / "run", preset, champion.spec).experiment == preset
    champion = replace(champion, task=task_from("gymnasium", {"options": options}))
    for name in ("champion.json", "policy.py"):
        export(champion, tmp_path / name)
    assert load_champion(tmp_path / "champion.json").task.settings.options == options
    assert runpy.run_path(str(tmp_path / "policy.py"))["Policy"]().act([0, 0, 0, 0]) in (0, 1)


def test_a_preset_holds_large_founders_or_is_not_written(tmp_path):
    weights = np.random.default_rng(0).normal(size=20_000).tolist()
    links = [(n // 20, 1000 + n % 20, weight) for n, weight in enumerate(weights)]
    large = network_of(1000, 20, [(1000 + n, 0, "tanh") for n in range(20)], links)
    save_preset(replace(small("xor"), founders=(large,) * 4), tmp_path / "four.toml")
    founders = load_preset(tmp_path / "four.toml").founders
    assert [each.connections.tobytes() for each in founders] == [large.connections.tobytes()] * 4
    with pytest.raises(FileError, match=r"was not written.*limit of 8 MB"):
        save_preset(replace(small("xor", {}), description="x" * 8_000_000), tmp_path / "no.toml")
    assert not (tmp_path / "no.toml").exists()

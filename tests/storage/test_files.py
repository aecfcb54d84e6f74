"""Run and champion files open if they are sound, and are refused clearly if they are not."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from building import FIXTURES, continued, played, small, story, wait_until

from neatlab.core.errors import FileError, SaveError
from neatlab.exchange.opening import example_champions
from neatlab.execution.executors import Executor
from neatlab.runs.run import Run
from neatlab.storage import library
from neatlab.storage.champion_file import champion_text, load_champion, save_champion
from neatlab.storage.run_file import RunFile
from neatlab.tasks.task import episodes_of

CHAMPION = FIXTURES / "version-1/champion.json"


@pytest.mark.parametrize("path", example_champions(), ids=lambda path: path.stem)
def test_example_champions_are_good(path):
    agent = load_champion(path)
    episodes = episodes_of(np.arange(1), np.arange(3), agent.spec.step_limit)
    scores = Executor().play(agent.task, agent.network.compiled, episodes).results["score"]
    assert scores.max() > agent.test.mean - 0.3 * abs(agent.test.mean)
    assert agent.test.mean >= (
        agent.spec.threshold or {"creature": 20, "volley": 1}.get(path.stem, 100)
    )


def spoil(path, how):
    match how:
        case "empty":
            path.write_bytes(b"")
        case "text":
            path.write_text("generation,score\n" * 100)
        case "truncated":
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
        case "missing":
            path.unlink()
        case _:
            with closing(sqlite3.connect(path)) as database, database:
                database.execute(how)


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("empty", "is not a neatlab run"),
        ("text", "is not a neatlab run"),
        ("missing", "There is no file"),
        ("truncated", "damaged or cut short"),
        ("PRAGMA application_id = 7", "is not a neatlab run"),
        ("PRAGMA user_version = 99", "from a newer neatlab"),
        ("UPDATE genomes SET genes = x'00'", "damaged"),
        ("DELETE FROM meta", "damaged"),
    ],
)
def test_a_bad_run_file_is_refused_untouched(how, message, tmp_path):
    path = shutil.copy(FIXTURES / "version-1/neat.neatlab", tmp_path / "run")
    spoil(path, how)
    before = path.exists() and path.read_bytes()
    with pytest.raises(FileError, match=message):
        Run.resume(RunFile(path), Executor())
    assert (path.exists() and path.read_bytes()) == before
    assert not list(tmp_path.glob("*.lock"))


def link(document, source, target):
    links = document["network"]["connections"]
    links.append(links[0] | {"source": source, "target": target, "enabled": False})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d.update(version=99, novelty=1), "from a newer neatlab"),
        (lambda d: d.pop("format"), "not a neatlab champion"),
        (lambda d: d.update(task="os:system"), "is not known"),
        (lambda d: d["settings"].update(board=9000), "snake.board: expected"),
        (lambda d: d["network"]["nodes"][0].update(bias=float("nan")), "bias: .*finite"),
        (lambda d: d["network"]["nodes"][0].update(activation="eval"), "activation"),
        (lambda d: d["network"]["nodes"].pop(0), "must be the outputs 14 to 20"),
        (lambda d: d["network"]["inputs"][0].update(spread=0), "spread above zero"),
        (lambda d: link(d, 0, 999_999), "does not exist"),
        (lambda d: (link(d, 14, 15), link(d, 15, 14)), "form the cycle"),
        (lambda d: d["network"]["connections"].extend([{}] * 20_000), "at most 20000"),
        (lambda d: d["spec"]["outputs"].pop(), "inputs and outputs that its task names"),
        (lambda d: d["spec"]["action_space"].clear(), "spaces are not described"),
        (
            lambda d: d["spec"]["observation_space"].update(kind="discrete", n=10**11, start=0),
            "inputs and outputs",
        ),
    ],
)
def test_a_champion_is_validated_whole(change, message, tmp_path):
    document = json.loads(CHAMPION.read_text("utf-8"))
    change(document)
    (tmp_path / "bad.json").write_text(json.dumps(document))
    with pytest.raises(FileError, match=message):
        load_champion(tmp_path / "bad.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a neatlab champion"),
        (b'{"a":' * 10**5, "recursion limit"),
        (b" " * 9 * 10**6, "limit of 8 MB"),
        (b"\xff\xfe{", "not UTF-8"),
    ],
    ids=["empty", "nested", "large", "binary"],
)
def test_a_file_past_the_limits_is_refused(content, message, tmp_path):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(FileError, match=message):
        load_champion(tmp_path / "bad.json")


def test_a_champion_saved_on_windows_in_an_accented_folder_reads_the_same(tmp_path):
    text, path = CHAMPION.read_text("utf-8"), tmp_path / "Käärme č 100%" / "é.json"
    path.parent.mkdir()
    path.write_bytes(text.replace("\n", "  \r\n").encode("utf-8-sig"))
    save_champion(load_champion(path), path)
    assert path.read_text("utf-8") == champion_text(load_champion(CHAMPION))
    run = path.with_name("what #1.neatlab" if os.name == "nt" else "what? #1.neatlab")
    played(small("xor"), 2, run)
    assert RunFile(run).generation_count() == 2


def test_an_open_runs_file_belongs_to_its_writer(home):
    path = library.new_path("XOR")
    run = Run.start(small("xor"), Executor(), path)
    run.step()
    wait_until(lambda: RunFile(path).generation_count() == 1)
    with pytest.raises(FileError, match="being written by another neatlab"):
        Run.resume(RunFile(path), Executor())
    with pytest.raises(FileError, match="exists already"):
        Run.start(small("xor"), Executor(), path)
    assert library.find_last_crashed() is None
    run.writer.abandon()
    assert library.find_last_crashed().path == path
    assert library.new_path("XOR") != path


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file size")
def test_a_full_disk_loses_no_generation(tmp_path):
    import resource

    played(small("snake"), 9, tmp_path / "whole")
    run, limits = (
        Run.start(small("snake"), Executor(), tmp_path / "full"),
        resource.getrlimit(resource.RLIMIT_FSIZE),
    )
    run.step()
    run.writer.save()
    resource.setrlimit(resource.RLIMIT_FSIZE, ((tmp_path / "full").stat().st_size, limits[1]))
    try:
        with pytest.raises(SaveError, match="Free some space"):
            continued(run, 7)
        assert 1 <= RunFile(tmp_path / "full").generation_count() < 7
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    continued(run, 9)
    assert story(tmp_path / "full") == story(tmp_path / "whole")


READ_ONLY = """
import os, pathlib
from neatlab.core.errors import FileError
from neatlab.execution.executors import Executor
from neatlab.runs.run import Run
from neatlab.storage.run_file import RunFile
file = RunFile(pathlib.Path("run"))
file.champion()
if os.geteuid() == 0:  # root may write anywhere
    os.seteuid(65534)
print(file.generation_count())
for attempt in (
    lambda: Run.resume(file, Executor()),
    lambda: RunFile.create(pathlib.Path("new"), file.experiment, file.spec),
):
    try:
        attempt()
    except FileError as error:
        print(error)
"""


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_run_in_a_read_only_folder_can_only_be_read():
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(FIXTURES / "version-1/neat.neatlab", f"{folder}/run")
        Path(folder).chmod(0o555)
        done = subprocess.run(
            [sys.executable, "-c", READ_ONLY], cwd=folder, capture_output=True, text=True
        )
    count, resumed, created = done.stdout.splitlines()
    assert count == "12"
    assert "Cannot write beside" in resumed
    assert "run: Permission denied" in resumed
    assert "new: Permission denied" in created


def test_two_programs_that_pick_one_name_both_get_a_file():
    def create(path):
        if path.stem == "xor-1":  # the other one is quicker
            played(small("xor"), 1, path)
        return played(small("xor"), 2, path)

    assert library.create_file(create, None, "XOR").writer.path.stem == "xor-2"

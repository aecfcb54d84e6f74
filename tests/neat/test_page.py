"""These tests follow docs/neat-python.md from top to bottom."""

import re
import shutil
import sys

import pytest
from building import ROOT
from scripting import CASES, EXAMPLES

import neatlab
from neatlab.cli.main import main
from neatlab.storage.presets import load_preset

PAGE = (ROOT / "docs" / "neat-python.md").read_text("utf-8")


def test_the_page_shows_the_example_as_it_is():
    assert (EXAMPLES / "xor.py").read_text("utf-8").split("\n", 2)[2] in PAGE


def test_the_page_s_examples_run(tmp_path, monkeypatch):
    shutil.copy(EXAMPLES / "xor.cfg", tmp_path)
    first, *others = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    script = {}
    exec(first, script)
    winner = neatlab.load(script["population"].path)
    assert [round(winner(inputs)[0]) for inputs in CASES] == list(CASES.values())
    for example in others:
        exec(example, script)
    for command in re.findall(r"(?m)^neatlab (?:convert|eval|run) .*", PAGE):
        monkeypatch.setattr(sys, "argv", command.split())
        with pytest.raises(SystemExit) as exit:
            main()
        assert exit.value.code == 0, command
    assert (tmp_path / "xor.onnx").exists()
    assert neatlab.load("champion.json").agent.spec.title == "XOR"
    assert load_preset(tmp_path / "mine.toml").settings["mutation.add_connection"] == 0.5

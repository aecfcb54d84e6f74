import pytest
from building import FIXTURES, played

from neatlab.errors import NeatlabError
from neatlab.exchange.neat_python import converted
from neatlab.runs.presets import load_preset

CONFIG = (FIXTURES / "config-feedforward").read_text()


@pytest.fixture
def convert(tmp_path):
    def convert(text, encoding="utf-8"):
        (tmp_path / "config").write_bytes(text.encode(encoding))
        base = load_preset("xor")
        return converted(tmp_path / "config", base, base.task.describe())

    return convert


def test_a_config_converts_runs_and_lists_all_that_is_not_exact(convert):
    experiment, notes = convert(CONFIG)
    expected = {
        "population.size": 30,
        "population.elites": 3,
        "population.breeding_share": 0.3,
        "mutation.add_node": 0.2,
        "mutation.weight_step": 3,
        "mutation.replace_weight": 0.05,
        "mutation.activations": ("relu", "tanh"),
        "network.recurrence": "any",
        "network.wiring": 0.5,
        "network.output_activation": "relu",
    }
    assert {key: experiment.settings[key] for key in expected} == expected
    assert [note.split()[0] for note in notes] == [
        "fitness_threshold",
        "num_inputs",
        "feed_forward",
        "activation_options",
        "weight_mutate_power",
        "response_mutate_rate",
        "mutation.replace_weight:",
    ]
    assert notes[1] == "num_inputs = 5: XOR has 2, and that is used."
    assert played(experiment, 3).state.total("evaluations") == 90


def test_a_config_saved_on_windows_reads_the_same(convert):
    assert convert(CONFIG.replace("\n", " \r\n").upper(), "utf-8-sig") == convert(CONFIG)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONFIG.replace("0.95", "0,95"), "line 16, weight_mutate_rate: expected a number"),
        (CONFIG.replace("False", "nope"), "line 10, feed_forward"),
        (CONFIG.replace("= 30", "= 1.000"), "line 24, pop_size"),
        (CONFIG.replace("= 30", "= 99999"), "from 2 to 10000"),
        ("just text", "not a neat-python config"),
    ],
)
def test_an_ambiguous_config_gets_a_message(convert, text, message):
    with pytest.raises(NeatlabError, match=message):
        convert(text)

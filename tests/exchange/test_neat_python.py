import pytest
from building import FIXTURES, played

from neatlab.core.errors import NeatlabError
from neatlab.exchange.neat_python import convert_config
from neatlab.storage.presets import load_preset

CONFIG = (FIXTURES / "config-feedforward").read_text()


@pytest.fixture
def convert(tmp_path):
    def convert(text, encoding="utf-8"):
        (tmp_path / "config").write_bytes(text.encode(encoding))
        base = load_preset("xor")
        return convert_config(tmp_path / "config", base, base.task.describe())

    return convert


def test_a_config_converts_to_a_working_experiment(convert):
    experiment, _ = convert(CONFIG)
    expected = {
        "population.size": 30,
        "population.elites": 3,
        "population.breeding_share": 0.3,
        "mutation.add_node": 0.2,
        "mutation.weight_step": 3,
        "mutation.replace_weight": 0.05,
        "mutation.activations": ("relu", "clamped"),
        "network.recurrence": "any",
        "network.wiring": 0.5,
        "network.output_activation": "relu",
    }
    assert {key: experiment.settings[key] for key in expected} == expected
    assert played(experiment, 3).state.total("evaluations") == 90


def test_a_conversion_lists_all_that_is_not_exact(convert):
    _, notes = convert(CONFIG)
    assert " ".join(note.split()[0] for note in notes) == (
        "fitness_threshold pop_size num_inputs feed_forward initial_connection weight_mutate_power "
        "response_mutate_rate min_species_size species_fitness_func max_stagnation species_elitism "
        "Not mutation.replace_weight: Distance: Size:"
    )
    assert notes[1] == "pop_size = 30: it overrides 40 above."
    assert notes[2] == "num_inputs = 5: XOR has 2, and that is used."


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


def test_omitted_keys_take_neat_python_s_defaults_with_a_note(convert):
    experiment, notes = convert("[NEAT]\npop_size = 12\n[DefaultGenome]\nactivation_options = relu")
    expected = {
        "network.wiring": 0,
        "network.output_activation": "relu",
        "population.elites": 0,
        "speciation.patience": 15,
        "speciation.survivors": 1,
        "speciation.normalise": "genes",
        "crossover.clones": 0,
    }
    assert {key: experiment.settings[key] for key in expected} == expected
    assert notes[0] == "initial_connection is not given: neat-python's default is unconnected."
    assert "node_add_prob (0.03)" in next(note for note in notes if note.startswith("Not given"))
    assert played(experiment, 2).state.total("evaluations") == 24


OLD_CONFIG = """
[phenotype]
input_nodes = 3
feedforward = 0
initial_connection = fully_connected
activation_functions = relu identity
weight_stdev = 2
[genetic]
pop_size = 12
prob_addconn = 0.6
prob_add_node = 0.3
prob_mutate_weight = 0.5
prob_replace_weight = 0.2
prob_toggle_link = 0.1
[genotype compatibility]
excess_coefficient = 2
disjoint_coefficient = 3
"""


def test_the_keys_of_old_versions_keep_their_meaning(convert):
    experiment, notes = convert(OLD_CONFIG)
    expected = {
        "network.recurrence": "any",
        "network.wiring": 1,
        "network.hidden_activation": "relu",
        "mutation.new_weight": 2,
        "mutation.add_connection": 0.6,
        "mutation.add_node": 0.3,
        "mutation.perturb_weight": 0.4,
        "mutation.replace_weight": 0.1,
        "speciation.excess": 2,
        "speciation.disjoint": 3,
    }
    assert {key: experiment.settings[key] for key in expected} == expected
    assert "input_nodes = 3: XOR has 2, and that is used." in notes
    assert "prob_toggle_link = 0.1: no counterpart." in notes

import pytest

from neatlab.engine.experiment import Experiment
from neatlab.settings.values import InvalidSettings, typed_value

SETTINGS = Experiment.of("snake").settings


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("population.size", "200", 200),
        ("population.size", '"200"', 200),
        ("run.max_steps", "3e6", 3_000_000),
        ("mutation.add_node", ".5", 0.5),
        ("mutation.add_node", "1", 1.0),
        ("speciation.adapt", "False", False),
        ("population.selection", " Tournament ", "tournament"),
        ("mutation.activations", '["ReLU", "tanh"]', ("relu", "tanh")),
        ("mutation.activations", "relu", ("relu",)),
    ],
)
def test_values_read_as_people_type_them(key, typed, value):
    read = SETTINGS.changed({key: typed_value(typed)})[key]
    assert (read, type(read)) == (value, type(value))


def test_a_table_may_be_spelled_as_in_python():
    typed = """{on=True, off = [False], limit=None, a="True \\" None", b='False', Trueness=1}"""
    settings = Experiment.general("gymnasium", "auto").settings
    read = settings.changed({"environment.options": typed_value(typed)})["environment.options"]
    words = {"a": 'True " None', "b": "False", "Trueness": 1}
    assert read == {"on": True, "off": [False], "limit": None, **words}


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("mutation.add_node", "0,5"),
        ("mutation.add_node", "nan"),
        ("mutation.add_node", "true"),
        ("mutation.add_node", "1.01"),
        ("population.size", "1,000"),
        ("population.size", "20.5"),
        ("population.size", "10001"),
        ("population.size", "[3]"),
        ("population.selection", "best"),
        ("run.max_seconds", "inf"),
    ],
)
def test_a_bad_value_is_refused_with_what_was_expected(key, typed):
    with pytest.raises(InvalidSettings, match=f"{key}: expected"):
        SETTINGS.changed({key: typed_value(typed)})


@pytest.mark.parametrize(
    ("algorithm", "changes", "reason"),
    [
        ("neat", {"population.size": 2}, "no room for children"),
        ("ga", {"population.elites": 30}, "no room for children"),
        ("neat", {"mutation.replace_weight": 0.5}, "add up to 1"),
        ("neat", {"speciation.fewest": 11}, "above speciation.most"),
        ("neat", {"population.selection": "tournament", "crossover.parents": 6}, "cannot give 6"),
        ("ga", {"harvest.enabled": True, "harvest.keep": 31}, "do not fit"),
        ("ga", {"mutation.step": 0.1}, "only network.encoding"),
        ("ga", {"network.lowest": 1}, "below network.highest"),
    ],
)
def test_settings_that_cannot_work_together_are_refused(algorithm, changes, reason):
    with pytest.raises(InvalidSettings, match=reason):
        Experiment.of("xor", algorithm).changed(changes)


@pytest.mark.parametrize("task", ["snake", "gymnasium", "function"])
@pytest.mark.parametrize("algorithm", ["neat", "ga"])
def test_every_declaration_is_complete(task, algorithm):
    for declaration in Experiment.of(task, algorithm).settings.declared.values():
        assert declaration.parse(declaration.default) == declaration.default
        assert (declaration.low is not None) == (declaration.item_type in (int, float, float | str))
        assert declaration.help.endswith(".")

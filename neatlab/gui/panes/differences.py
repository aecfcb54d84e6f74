"""The settings in which several runs differ, as the columns of a table."""

from typing import Any

from neatlab.engine.experiment import Experiment
from neatlab.engine.limits import LIMIT_KEYS
from neatlab.gui import wording
from neatlab.gui.widgets.table import Column


def difference_columns(runs: list[tuple[str, Experiment]]) -> list[Column]:
    """Return a column of the settings' names, and one of values for each named run."""
    values = [_values(experiment) for _, experiment in runs]
    keys = dict.fromkeys(key for each in values for key in each)
    differing = [key for key in keys if any(each.get(key) != values[0].get(key) for each in values)]
    names = {
        key: wording.setting_name(key, experiment.settings)
        for _, experiment in runs
        for key in experiment.settings
    }
    rows = [_texts([each.get(key, "–") for each in values]) for key in differing]
    titles = [names.get(key, key.capitalize()) for key in differing]
    return [
        Column("Setting", titles, "Each run's last value is shown"),
        *(Column(name, [row[place] for row in rows]) for place, (name, _) in enumerate(runs)),
    ]


def _texts(values: list[Any]) -> list[str]:
    """Return the values as text. Long ones, such as tracks, are numbered as versions."""
    distinct = list(dict.fromkeys(map(wording.value_text, values)))
    return [
        f"version {distinct.index(text) + 1}" if wording.is_long(text) else text
        for text in map(wording.value_text, values)
    ]


def _values(experiment: Experiment) -> dict[str, Any]:
    """Return an experiment's settings, without the limits, which do not shape a run."""
    head = {"task": experiment.task_name, "method": experiment.algorithm_name}
    settings = {key: value for key, value in experiment.settings.items() if key not in LIMIT_KEYS}
    return head | {"seed": experiment.seed} | settings

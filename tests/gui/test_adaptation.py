"""What a run adapts is plotted, shown in its field, and can be overridden there."""

import pytest
from building import adaptive_snake, small

from neatlab.gui.panes.settings import SettingsPane
from neatlab.gui.panes.statistics import AdaptationPane

ADAPTED = {
    "strategy.step": ("step", "strategy.adapt", 1.25),
    "episodes.limit": ("training_limit", "episodes.adapt_limit", 77),
    "episodes.training": ("training_episodes", "episodes.adapt_training", 2),
}


@pytest.fixture
def adapted(lab):
    lab.run(adaptive_snake({"episodes.limit": 5}), 4)
    return lab.pane(SettingsPane)


def test_an_adapted_value_shows_in_its_field(lab, adapted):
    history = lab.model.history
    assert history.value("training_limit", 3) > 5
    for key, (statistic, _, _) in ADAPTED.items():
        assert lab.model.draft.value(key) == history.value(statistic, 3)


def test_an_adapted_value_can_be_overridden(lab, adapted):
    for key, (_, switch, value) in ADAPTED.items():
        lab.set(key, value)
        lab.click(lab.row_of(switch).editors[0])
    lab.click(lab.toolbar.start)
    lab.until(lambda: len(lab.model.history) == 8 and lab.model.can_continue)
    for statistic, _, value in ADAPTED.values():
        assert lab.model.history.series(statistic)[4:].tolist() == [value] * 4


def test_only_the_adapted_values_that_move_are_plotted(lab, adapted):
    assert len(set(lab.model.history.series("training_episodes"))) == 1
    plot = lab.pane(AdaptationPane).plot
    assert [lab.count(plot, colour) > 60 for colour in ("blue", "pink", "green")] == [
        True,
        True,
        False,
    ]


def test_settings_without_effect_are_hidden(lab, adapted):
    assert not lab.row_of("mutation.weight_step").isVisible()
    lab.choose(small("snake"))
    assert lab.row_of("mutation.weight_step").isVisible()
    assert [box.name for box in adapted.sections if not box.isVisible()] == ["strategy"]

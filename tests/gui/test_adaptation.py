"""What a run adapts is plotted, shown in its field, and can be overridden there."""

from building import adaptive_snake, small

from neatlab.gui.panes.settings import SettingsPane
from neatlab.gui.panes.statistics import AdaptationPane

ADAPTED = {
    "strategy.step": ("step", "strategy.adapt", 1.25),
    "episodes.limit": ("training_limit", "episodes.adapt_limit", 77),
    "episodes.training": ("training_episodes", "episodes.adapt_training", 2),
}


def test_adapted_values_are_plotted_and_overridden_and_unused_settings_hidden(lab):
    lab.run(adaptive_snake({"episodes.limit": 5}), 4)
    settings = lab.pane(SettingsPane)
    history = lab.model.history
    assert history.value("training_limit", 3) > 5
    for key, (statistic, switch, value) in ADAPTED.items():
        assert lab.model.draft.value(key) == history.value(statistic, 3)
        lab.set(key, value)
        lab.click(settings.row_of(switch).editors[0])
    lab.click(lab.toolbar.continue_run)
    lab.until(lambda: len(lab.model.history) == 8 and lab.model.can_continue)
    for statistic, _, value in ADAPTED.values():
        assert lab.model.history.series(statistic)[4:].tolist() == [value] * 4
    plot = lab.pane(AdaptationPane).plot
    assert min(lab.count(plot, colour) for colour in ("blue", "green", "pink")) > 60
    assert not settings.row_of("mutation.weight_step").isVisible()
    assert not settings.row_of("strategy.highest").isVisible()

    lab.choose(small("snake"))
    assert settings.row_of("mutation.weight_step").isVisible()
    assert [fold.name for fold in settings.sections if not fold.isVisible()] == ["strategy"]

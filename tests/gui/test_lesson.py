"""The steps that docs/lesson.md gives a teacher."""

import re

from building import ROOT, small


def test_a_locked_seed_outlasts_the_choice_of_another_game(lab):
    lab.run(small("xor", seed=1), 2)
    lab.click(lab.seed_row().lock)
    lab.click(lab.toolbar.task)
    lab.click(lab.window.gallery.cards["race"])
    assert (lab.model.draft.experiment.task_name, lab.model.seed.value) == ("race", 1)


def test_the_lesson_s_limits_can_be_typed_as_they_are_written(lab):
    lesson = " ".join((ROOT / "docs" / "lesson.md").read_text("utf-8").split())
    limits = re.findall(r"Most generations\** to ([\d,]*\d)", lesson)
    assert limits
    lab.run(small("xor", seed=1), 2)
    for limit in limits:
        lab.set("run.generations", limit)
        assert lab.model.draft.value("run.generations") == int(limit.replace(",", ""))

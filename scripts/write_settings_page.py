"""Write docs/settings.md from the settings' declarations. A test checks that it is up to date."""

from pathlib import Path

from neatlab.algorithms.interactive.interactive import Interactive
from neatlab.algorithms.registry import ALGORITHMS
from neatlab.engine.evaluation.novelty import NoveltySettings
from neatlab.engine.evaluation.objectives import ObjectiveSettings
from neatlab.engine.evaluation.settings import EpisodeSettings
from neatlab.engine.limits import RunSettings
from neatlab.engine.self_play.settings import SelfPlaySettings
from neatlab.settings.declaration import Effect, Section, spell
from neatlab.tasks.registry import TASKS

PAGE = Path(__file__).parent.parent / "docs" / "settings.md"
HEAD = """# Settings

<!-- Written by scripts/write_settings_page.py. -->

A key is the same in a preset (`[mutation]`, then `add_node = 0.1`), after `--set`
(`mutation.add_node=0.1`) and in Python. The defaults are the published methods; the presets
change many of them, and `neatlab settings PRESET` lists a preset's own values. It and the window
leave out a setting that has no effect with the others, such as those of the other kind of breeding.

| Edit | During a run it |
|---|---|
"""


def table(section: type[Section]) -> list[str]:
    rows = [
        f"| `{each.key}` | `{spell(each.default)}` | {each.expects} | "
        f"{_short(each.effect)} | {each.help} |"
        for each in section.declared.values()
    ]
    head = ["", f"### {section.title}", "", "| Key | Default | Takes | Edit | Meaning |"]
    return [*head, "|---|---|---|---|---|", *rows] if rows else []


def page() -> str:
    groups = {f"Algorithm `{name}`": each.sections for name, each in ALGORITHMS.items()}
    groups["The algorithm of Pictures"] = Interactive.sections
    groups["Tasks"] = tuple(dict.fromkeys(task.section for task in TASKS.values()))
    groups["Tasks for two players"] = (SelfPlaySettings,)
    groups["Every run"] = EpisodeSettings, NoveltySettings, ObjectiveSettings, RunSettings
    lines = [f"| {_short(effect)} | {effect.value} |" for effect in Effect]
    for title, sections in groups.items():
        lines += ["", f"## {title}", *(line for section in sections for line in table(section))]
    return HEAD + "\n".join(lines) + "\n"


def _short(effect: Effect) -> str:
    return effect.name.lower().replace("_", " ")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

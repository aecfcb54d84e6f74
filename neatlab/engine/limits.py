"""Limits say when a run ends. They are checked between generations, and never change history."""

from typing import Any

from neatlab.execution.workers import HANG_SECONDS
from neatlab.settings.declaration import Effect, Section, setting


def budget_changes(
    generations: int | None, max_steps: float | None, max_seconds: float | None, keep_going: bool
) -> dict[str, Any]:
    """Return the settings for a budget. Giving any one of the three limits clears the others."""
    limits = {"generations": generations, "max_steps": max_steps, "max_seconds": max_seconds}
    changes: dict[str, Any] = {"run.keep_going": True} if keep_going else {}
    if any(limit is not None for limit in limits.values()):
        changes |= {f"run.{name}": limit or 0 for name, limit in limits.items()}
    return changes


# fmt: off


class RunSettings(Section, name="run", title="Run"):
    generations: int = setting(
        0, "Most generations", "End after this many generations in all. 0 sets no limit.", 0, 10**8,
        effect=Effect.LIMIT)
    max_steps: int = setting(
        0, "Most steps",
        "End with the generation that passes this many steps in all. The test that shows a task "
        "to be solved counts too. 0 sets no limit.",
        0, 10**15, effect=Effect.LIMIT)
    max_seconds: float = setting(
        0.0, "Most seconds", "End after evolving for this long in all. 0 sets no limit.", 0, 10**8,
        effect=Effect.LIMIT)
    keep_going: bool = setting(
        False, "Keep going", "Go on after the task is solved, or the method is complete.",
        effect=Effect.LIMIT)
    pace: float = setting(
        0.0, "Pace", "The most generations a second in the window. 0 is as fast as possible.",
        0, 1000, effect=Effect.LIMIT)
    watch_each: bool = setting(
        False, "Watch each",
        "In the window, each generation plays on screen before the next is bred.",
        effect=Effect.LIMIT)
    watch_first: int = setting(
        0, "Slow start",
        "In the window, so many of the first generations each play on screen before the next is "
        "bred.", 0, 1000, effect=Effect.LIMIT)
    hang_seconds: float = setting(
        HANG_SECONDS, "Give up after", "A task that hangs for this many seconds ends the run.",
        1, 10**6, effect=Effect.LIMIT)

# fmt: on


LIMIT_KEYS = frozenset(declaration.key for declaration in RunSettings.declared.values())

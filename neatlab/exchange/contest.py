"""A contest brings several champions into one world, so that their scores can be compared."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.core.files import stem_as_text
from neatlab.engine.agent import Agent
from neatlab.engine.evaluation.scores import comparable
from neatlab.exchange.opening import example_champions, open_champion
from neatlab.settings.declaration import Declaration, Effect, spell

EXAMPLE = "Example"


class Entrant(NamedTuple):
    name: str
    agent: Agent

    def beside(self, host: Agent) -> "Entrant":
        """Return this entrant in the host's world, under its rules, or say why it cannot play."""
        own = self.agent.spec
        if own.title != host.spec.title:
            raise SettingsError(f"{self.name} plays {own.title}, and not {host.spec.title}.")
        editor = host.task.editor()
        is_unfit = editor and not editor.fits(self.agent.task.settings)
        if is_unfit or (own.inputs, own.outputs) != (host.spec.inputs, host.spec.outputs):
            raise SettingsError(
                f"{self.name} was evolved with other inputs or outputs than {own.title} has here."
            )
        return Entrant(self.name, self.agent.moved_to(host.task, host.spec))


def rule_differences(agent: Agent, host: Agent) -> list[str]:
    """Describe each rule in which an agent's own world differs from the host's."""
    ours, theirs = vars(agent.task.settings), vars(host.task.settings)
    return [
        f"{each.key} is different"
        if each.has_rows
        else f"{each.key} is {spell(ours[name])}, and not {spell(theirs[name])}"
        for name, each in agent.task.settings.declared.items()
        if name in theirs and ours[name] != theirs[name] and _is_rule(each)
    ]


def _is_rule(setting: Declaration) -> bool:
    """Return whether a setting changes the game itself, and not only what training rewards."""
    return setting.effect is not Effect.FITNESS and (setting.has_rows or not setting.hidden)


def other_rules(entrant: Entrant, host: Entrant, differences: list[str]) -> str:
    """Return the sentence that tells of an entrant's differences from the host's world."""
    return (
        f"{entrant.name} was evolved under other rules than {host.name}: {'; '.join(differences)}."
    )


def names_for(paths: Sequence[Path]) -> list[str]:
    """Name each champion after its file, and after its folder too where files share a name."""
    stems = Counter(path.stem for path in paths)
    return [
        f"{stem_as_text(path.resolve().parent)}/" * (stems[path.stem] > 1) + stem_as_text(path)
        for path in paths
    ]


def example_beside(host: Agent) -> Entrant | None:
    """Return the first example champion, other than the host, that can play in its world."""
    for agent in map(open_champion, example_champions()):
        if agent.origin != host.origin:
            with suppress(SettingsError):
                return Entrant(EXAMPLE, agent).beside(host)
    return None


def places_of(scores: Sequence[float] | np.ndarray) -> np.ndarray:
    """Return each score's place, from 1 for the highest. Equal scores share the better place."""
    values = comparable(np.array(scores, float))
    return 1 + (values[:, None] < values).sum(axis=1)

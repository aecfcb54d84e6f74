"""Moves a genome into another track, maze or body than the one that it evolved in."""

from dataclasses import replace
from typing import Any

from neatlab.engine.agent import Agent, Origin
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.selection import Selection
from neatlab.tasks.seats import idle_network
from neatlab.tasks.task import Task

CHANGED_WORLD = ", in a changed world"


class WorldMover:
    def __init__(self, lab: Lab, selection: Selection) -> None:
        self._draft = lab.draft
        self._selection = selection

    @property
    def settings_task(self) -> Task[Any]:
        return replace(self._draft.experiment, settings=self._draft.shown_settings()).task

    @property
    def offer(self) -> str:
        """The text of the offer to `try_settings`, or "" if the selected genome has that world."""
        agent, world = self._selection.agent, self.settings_task
        editor = moved(agent, world) is not agent and world.editor()
        return f"Try it with your {editor.noun}" if editor else ""

    def try_settings(self) -> None:
        self.move_selected_to(self.settings_task)

    def move_selected_to(self, world: Task[Any]) -> None:
        selection = self._selection
        selection.catch_up()
        if (agent := moved(selection.agent, world)) and agent is not selection.agent:
            selection.show(agent, selection.caption.removesuffix(CHANGED_WORLD) + CHANGED_WORLD)


def moved(agent: Agent | None, world: Task[Any]) -> Agent | None:
    """Return the agent in `world`, or unchanged if that is its own world or does not fit."""
    editor = world.editor()
    if agent is None or agent.task.name != world.name or editor is None:
        return agent
    stays = not editor.fits(agent.task.settings) or vars(agent.task.settings) == vars(
        world.settings
    )
    return agent if stays else agent.in_world_of(world, world.describe())


def idle_agent(world: Task[Any]) -> Agent:
    """Return an agent with no connections, which stands at the start until a champion exists."""
    spec = world.describe()
    origin = Origin(run="", algorithm="", seed=0, generation=0, genome=0, born=0, parents=[])
    return Agent(world, spec, idle_network(spec), origin)

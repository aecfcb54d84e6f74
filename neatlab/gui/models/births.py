"""The birth of the selected genome, and the children that the user breeds from it by hand."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from neatlab.algorithms.birth import Birth, Operators, Relative
from neatlab.algorithms.population import NOBODY
from neatlab.core.errors import NeatlabError
from neatlab.core.streams import fresh_seed
from neatlab.engine.agent import Agent, Origin
from neatlab.engine.evaluation.testing import fresh_seeds
from neatlab.gui.models.job import Job, JobContext
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.selection import Selection, stored_or_rebuilt
from neatlab.runs.births import trace_birth
from neatlab.runs.hand_breeding import HandBreeder, operators_at
from neatlab.storage.run_file import RunFile

Recipe = Callable[[HandBreeder, Operators], tuple[Birth, str]]  # gives a birth and its caption


@dataclass(frozen=True)
class ShownBirth:
    """A birth, with an agent that plays its child. `recipe` repeats a birth made by hand."""

    birth: Birth
    agent: Agent
    caption: str
    can_breed: bool
    recipe: Recipe | None = None
    previous: "ShownBirth | None" = None

    def is_of(self, other: "ShownBirth") -> bool:
        """Return whether both births have the same child."""
        return self is other or self.birth.child.id == other.birth.child.id != NOBODY


class Births(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, lab: Lab, selection: Selection, job: Job) -> None:
        super().__init__(parent)
        self._lab = lab
        self._selection = selection
        self._background = lab.background
        self.job = job  # breeds a child by hand, and measures its fitness
        self.shown: ShownBirth | None = None
        self.mate: ShownBirth | None = None
        self.problem = ""
        self._wanted: Origin | None = None  # the genome whose birth is shown or being traced
        self._breeder = HandBreeder(np.random.default_rng(fresh_seed()))
        lab.replaced.connect(self._forget)
        lab.advanced.connect(self._drop_outdated_mate)

    @property
    def is_loading(self) -> bool:
        return self._wanted is not None and not self.problem and self.shown is None

    def follow_selection(self) -> None:
        """Trace the birth of the selected genome, unless that is done or under way."""
        selection = self._selection
        agent = selection.agent
        if agent and agent.origin is self._wanted:
            return
        self._cancel()
        self._wanted = origin = selection.origin
        self.problem = ""
        if agent is None or origin is None:
            self.shown = None
            return
        saved = self._lab.file_when_saved()
        caption = selection.caption

        def work() -> ShownBirth:
            file = saved()
            birth = trace_birth(file, origin.genome, origin.born)
            return ShownBirth(birth, agent, caption, operators_at(file, 0) is not None)

        self._background.submit(work, self._take, self, self._cannot_trace)

    def select_parent(self, parent: Relative) -> None:
        def read(file: RunFile) -> Agent:
            return file.agent(stored_or_rebuilt(file, parent.id, parent.born), parent.born)

        caption = f"Genome {parent.id} of generation {parent.born}"
        self._selection.show_read(read, caption, parent.born)

    def pin_mate(self, is_pinned: bool) -> None:
        self.mate = self.shown if is_pinned else None
        self.changed.emit()

    def cross(self) -> None:
        if self.shown and self.mate:
            parents = self.shown.birth.child, self.mate.birth.child

            def recipe(breeder: HandBreeder, operators: Operators) -> tuple[Birth, str]:
                return breeder.cross(operators, *parents), "Crossed by hand"

            self._make(recipe, self.shown)

    def mutate(self, until: str) -> None:
        if self.shown:
            parent = self.shown.birth.child

            def recipe(breeder: HandBreeder, operators: Operators) -> tuple[Birth, str]:
                birth, draws = breeder.mutate(operators, parent, until)
                return birth, "Mutated by hand" + f", at draw {draws}" * (draws > 1)

            self._make(recipe, self.shown)

    def draw_again(self) -> None:
        """Breed another child from the same parents, in the same way."""
        if self.shown and self.shown.recipe and self.shown.previous:
            self._make(self.shown.recipe, self.shown.previous)

    def go_back(self) -> None:
        if self.shown and self.shown.previous:
            self._cancel()
            self._play(self.shown.previous)

    def _cancel(self) -> None:
        self._background.drop(self)
        if self.job.is_busy:
            self.job.cancel()

    def _make(self, recipe: Recipe, source: ShownBirth) -> None:
        saved = self._lab.file_when_saved()
        breeder = self._breeder
        # The child plays as many training episodes as its parent's generation, and as long ones.
        count, limit = (
            self._lab.history.value(name, source.agent.origin.generation)
            for name in ("training_episodes", "training_limit")
        )
        seeds = fresh_seeds(0, count=int(count) if count >= 1 else 1)
        limit = int(limit) if limit >= 1 else source.agent.spec.step_limit

        def work(context: JobContext) -> ShownBirth:
            file = saved()
            operators = operators_at(file, source.agent.origin.generation)
            assert operators is not None
            breeder.follow(file)
            birth, caption = recipe(breeder, operators)
            agent = _child_agent(source.agent, birth)
            if agent.task.can_play:
                child = birth.child._replace(fitness=context.fitness(agent, seeds, limit))
                birth = birth._replace(child=child)
            return ShownBirth(birth, agent, caption, True, recipe, source)

        # Following the run stops, so that a new champion does not take the child's place.
        if self.shown and (self._selection.is_live or self._wanted is not self.shown.agent.origin):
            self._play(self.shown)
        self._background.drop(self)
        self.job.start(work, self._play)

    def _play(self, shown: ShownBirth) -> None:
        self._wanted = shown.agent.origin
        self._take(shown)
        if shown.recipe:
            self._selection.show(shown.agent, shown.caption)
        else:
            self._selection.show_own(shown.agent, shown.caption, shown.agent.origin.generation)

    def _take(self, shown: ShownBirth) -> None:
        self.shown = shown
        self.changed.emit()

    def _cannot_trace(self, error: NeatlabError) -> None:
        self.shown = None
        self.problem = str(error)
        self.changed.emit()

    def _drop_outdated_mate(self) -> None:
        """Unpin a hand-bred mate, since the run may now reuse its new innovation numbers."""
        if self.mate and self.mate.recipe:
            self.pin_mate(False)

    def _forget(self) -> None:
        self._background.drop(self)
        self.job.cancel()
        self.shown = self.mate = None
        self.problem = ""
        self._wanted = None
        self._breeder = HandBreeder(np.random.default_rng(fresh_seed()))
        self.changed.emit()


def _child_agent(source: Agent, birth: Birth) -> Agent:
    """Return an agent for the child, with the task and the input scaling of `source`."""
    network = replace(source.network, nodes=birth.child.nodes, connections=birth.child.connections)
    parents = [parent.id for parent in birth.parents if parent.id != NOBODY]
    made = {"genome": NOBODY, "born": source.origin.generation, "parents": parents}
    return Agent(source.task, source.spec, network, source.origin.model_copy(update=made))

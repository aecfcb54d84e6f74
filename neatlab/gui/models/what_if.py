"""An editable copy of the selected genome, with its scores before and after the edits."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from neatlab.engine.agent import Agent
from neatlab.engine.evaluation import ablation
from neatlab.engine.evaluation.ablation import Comparison, Verdict
from neatlab.engine.evaluation.testing import fresh_seeds
from neatlab.gui.models.job import Job, JobContext
from neatlab.gui.models.part import Part
from neatlab.gui.models.selection import Selection
from neatlab.network.network import Network

EPISODES = 30
# Simplifying chooses on seeds of its own, so that no displayed score is tuned on.
SHOWN_SEED, CHOOSING_SEED, CONFIRMING_SEED, CHECKING_SEED = 1, 2, 3, 4


class Simplification(NamedTuple):
    """A simplified network, the connections that it lost, and a check on unused seeds."""

    network: Network
    removed: int
    check: Comparison


class WhatIf(QObject):
    changed = Signal()
    wanted = Signal()  # the user has picked a part to alter

    def __init__(self, parent: QObject, selection: Selection, job: Job) -> None:
        super().__init__(parent)
        self._selection = selection
        self.job = job
        self.is_open = False  # whether a click in the network picks a part
        self.original: Agent | None = None
        self.copy: Agent | None = None
        self.part = Part()
        self.before: np.ndarray | None = None
        self.after: np.ndarray | None = None
        self.simplification: Simplification | None = None  # until the copy next changes
        self._caption = ""
        selection.changed.connect(self._follow_selection)

    @property
    def connections(self) -> np.ndarray:
        """The indices of the picked connection, or of those that carry the picked node."""
        if self.part.node is not None and self.copy:
            return ablation.carriers(self.copy.network, self.part.node)
        return np.array([self.part.connection] if self.part.connection is not None else [], int)

    @property
    def is_on(self) -> bool:
        return bool(self.copy and self.copy.network.connections["enabled"][self.connections].any())

    def pick(self, part: Part) -> None:
        """Pick a node or a connection, and keep newer champions from replacing its network."""
        self._selection.hold()
        self.part = part
        self.changed.emit()
        self.wanted.emit()

    def switch(self, is_on: bool) -> None:
        if self.copy is None or self.original is None:
            return
        which = self.connections
        network = self.copy.network
        if is_on and self.part.node is not None:  # what evolution had disabled stays so
            had = self.original.network.connections
            had = had["innovation"][had["enabled"]]
            which = which[np.isin(network.connections["innovation"][which], had)]
        self._take(ablation.with_connections(network, which, enabled=is_on))

    def set_weight(self, weight: float) -> None:
        if self.copy and self.part.connection is not None:
            self._take(
                ablation.with_connections(self.copy.network, self.part.connection, weight=weight)
            )

    def simplify(self) -> None:
        original, copy = self.original, self.copy
        if original is None or copy is None:
            return
        self.pick(Part())

        def work(context: JobContext) -> tuple[Simplification, np.ndarray]:
            def scorer(seed: int, count: int) -> ablation.Scorer:
                seeds = fresh_seeds(seed, count=count)
                return lambda network: context.scores(replace(copy, network=network), seeds, None)

            choosing = scorer(CHOOSING_SEED, EPISODES)
            sample = scorer(CONFIRMING_SEED, ablation.FEWEST_EPISODES)(copy.network)
            episodes = ablation.episodes_needed(sample)
            confirming = scorer(CONFIRMING_SEED, episodes)
            checking = scorer(CHECKING_SEED, episodes)
            network = ablation.simplify(copy.network, choosing, confirming, context.report)
            check = Comparison(checking(copy.network), checking(network))
            removed = copy.network.enabled_connections - network.enabled_connections
            original_scores = check.before if copy is original else checking(original.network)
            return Simplification(network, removed, check), original_scores

        self.job.start(work, lambda result: self._offer(*result))

    def undo(self) -> None:
        if self.original:
            self.job.cancel()
            self.part = Part()
            self.copy = self.original
            self.after = self.simplification = None
            self._selection.show(self.original, self._caption)
            self.changed.emit()

    def _offer(self, simplification: Simplification, original_scores: np.ndarray) -> None:
        """Show the result of Simplify. It replaces the copy only if it passed its check."""
        check = simplification.check
        self.before = original_scores
        self.after = None if self.copy is self.original else check.before
        if simplification.removed and check.verdict is Verdict.HOLDS:
            self.part = Part()  # one picked meanwhile may be gone
            self._show(simplification.network)
            self.after = check.after
        self.simplification = simplification
        self.changed.emit()

    def _show(self, network: Network) -> Agent:
        assert self.original is not None
        copy = Agent(self.original.task, self.original.spec, network, self.original.origin)
        self.copy = copy
        self.after = self.simplification = None
        self._selection.show(copy, f"{self._caption}, altered")
        return copy

    def _take(self, network: Network) -> None:
        original = self.original
        copy = self._show(network)
        assert original is not None
        seeds = fresh_seeds(SHOWN_SEED, count=EPISODES)
        if self.before is not None and len(self.before) not in (1, len(seeds)):
            self.before = None  # those scores came from Simplify's check, on other seeds
        before = self.before

        def work(context: JobContext) -> tuple[np.ndarray, np.ndarray]:
            old = context.scores(original, seeds, (0, 0.5)) if before is None else before
            return old, context.scores(copy, seeds, (0.5 * (before is None), 1))

        self.job.start(work, self._scored)
        self.changed.emit()

    def _scored(self, scores: tuple[np.ndarray, np.ndarray]) -> None:
        self.before, self.after = scores
        self.changed.emit()

    def _follow_selection(self) -> None:
        selection = self._selection
        if selection.agent is not self.copy:
            if self.job.is_busy:
                self.job.cancel()
            self.original = self.copy = selection.agent
            self.part = Part()
            self.before = self.after = self.simplification = None
            self._caption = selection.caption
            self.changed.emit()

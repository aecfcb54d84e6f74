"""This module chooses the moments of a run that its film shows."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from neatlab.engine.evaluation.champion import ChampionRecord
from neatlab.engine.history.history import History
from neatlab.runs.rewind import setup_of
from neatlab.storage.run_file import RunFile
from neatlab.tasks.task import Task
from neatlab.tasks.user.function import FunctionTask

RATING = "champion_rating"
MOST_GAINS = 4
LEAST_GAIN = 0.02  # as a share of the range of all scores


class Story(NamedTuple):
    """The story of a run. Its `moments` are the first champion, the chosen gains and the last."""

    history: History
    moments: list[ChampionRecord]
    rule_changes: list[int]  # generations
    title: str
    began_at_random: bool

    @property
    def is_rated(self) -> bool:
        """Return whether to show ratings, since a strong coach can hide all gains in score."""
        return RATING in self.history.names

    @property
    def progress(self) -> np.ndarray:
        """Return the champion's rating in each generation if it has one, or else its score."""
        return self.history.series(RATING if self.is_rated else "champion_score")

    def rule_change_before(self, place: int) -> int | None:
        """Return the last generation that changed the rules since the moment before this one."""
        since, until = self.moments[max(place - 1, 0)].scored, self.moments[place].scored
        return max((at for at in self.rule_changes if since < at <= until), default=None)


def may_have_picture(task: Task[Any]) -> bool:
    """Return False for the kinds of task that never draw. Only playing tells for the others."""
    return task.can_play and not isinstance(task, FunctionTask)


def story_of(file: RunFile) -> Story:
    records = file.records()
    rule_changes = [
        record.generation
        for record in records[1:]
        if setup_of(record, file.experiment, file.spec).changes_rules
    ]
    champions = [record.champion for record in records if record.champion]
    history = History(records)
    ratings = history.series(RATING)[history.champion_changes] if file.spec.coach else None
    moments = moments_of(champions, rule_changes, ratings)
    began_at_random = not file.experiment.founders
    return Story(history, moments, rule_changes, _title_of(file), began_at_random)


def _title_of(file: RunFile) -> str:
    """Return the task's title. A run in a world that can be drawn bears that world's name too."""
    task = re.sub(r"-v\d+$", "", file.spec.title)  # Gymnasium's version means nothing to a viewer
    name = file.experiment.title
    if not name or file.experiment.task.editor() is None:
        return task
    return name if name.startswith(task) else f"{task}: {name}"


def moments_of(
    champions: Sequence[ChampionRecord],
    rule_changes: Sequence[int],
    ratings: np.ndarray | None = None,
) -> list[ChampionRecord]:
    """Return the first champion, the gains that differ most from each other, and the last.

    A gain is a new champion well above the moment before it, or any champion under new rules. Any
    `ratings` of the champions take the place of their scores.
    """
    scores = np.array([each.score for each in champions]) if ratings is None else ratings
    finite = scores[np.isfinite(scores)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0, 0)
    heights = (np.nan_to_num(scores, nan=low).clip(low, high) - low) / (high - low or 1)
    generations = np.array([each.scored for each in champions])
    rules = np.searchsorted(rule_changes, generations, "right")
    last = len(champions) - 1
    is_candidate = np.array(
        [
            (each.promoted == each.scored or each.scored in rule_changes)
            and (each.genome, rules[place]) != (champions[last].genome, rules[last])
            for place, each in enumerate(champions)
        ]
    )
    # Distance is mostly in score. Generations count on a log scale, as learning slows down.
    ages = np.log1p(generations) / np.log1p(max(generations[last], 1))
    points = np.column_stack([heights, ages / 2])

    def alike(place: int) -> np.ndarray:
        return (abs(heights - heights[place]) < LEAST_GAIN) & (rules == rules[place])

    picked = [0, last]
    is_candidate &= ~alike(0) & ~alike(last)
    while is_candidate.any() and len(picked) < MOST_GAINS + 2:
        distances = np.linalg.norm(points[:, None] - points[picked], axis=2).min(axis=1)
        farthest = int(np.where(is_candidate, distances, -1).argmax())
        picked.append(int((is_candidate & alike(farthest)).argmax()))  # the first to come so far
        is_candidate &= ~alike(picked[-1])
    shown = [0]
    for place in sorted(picked[2:]):  # further validation may have lowered a score
        if heights[place] > heights[shown[-1]] or rules[place] != rules[shown[-1]]:
            shown.append(place)
    return [champions[place] for place in (*shown, last)]

"""Explains why a run that seems to have reached its goal has not solved its task."""

from neatlab.engine.evaluation.champion import ChampionRecord
from neatlab.engine.evaluation.scores import Estimate
from neatlab.exchange.figures import number


def near_miss(
    goal: float, champion: ChampionRecord, last_test: Estimate | None, was_lucky: bool
) -> str:
    """Return why the task is not solved, or "" if the champion is plainly short of the goal.

    `last_test` is the test made as the run ended. `was_lucky` says whether any genome's training
    score has reached the goal.
    """
    test = last_test or champion.test
    if test and test.reaches(goal):
        return (
            f"The last test, {test}, passes {number(goal)}, but the champion's validation did not."
        )
    if test and test.mean >= goal:
        needed = number(goal + 2 * test.error)
        return f"Not solved: the test's {test} may be luck. It takes about {needed} to be sure."
    if champion.test:
        return (
            f"Not solved: the champion passed {number(goal)} in validation, but tested at {test}."
        )
    if test and test.mean + 2 * test.error >= goal:
        return f"Not solved, but close: the test's {test} is within chance of {number(goal)}."
    if was_lucky:
        return (
            f"Not solved: a genome passed {number(goal)} in training, but the champion averages "
            f"{number(champion.score)} over {len(champion.scores)} episodes."
        )
    return ""

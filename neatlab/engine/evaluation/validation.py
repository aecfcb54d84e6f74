"""Validation compares a challenger with the champion. A test decides if the task is solved."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.population import NOBODY
from neatlab.core.errors import EndlessEpisode
from neatlab.core.streams import Purpose, episode_seeds
from neatlab.engine.evaluation.champion import RunChampion, is_constant, same_scores
from neatlab.engine.evaluation.evaluator import Evaluator, RandomnessDetected
from neatlab.engine.evaluation.scores import Estimate, comparable, mean_score
from neatlab.engine.evaluation.testing import fresh_seeds
from neatlab.network.network import Network

FIRST_ROUND = 4  # episodes
TEST_ROUND = 10


class Challenge(NamedTuple):
    winning_scores: np.ndarray | None  # the challenger's on the champion's seeds, if it has won
    champion_repeated: bool  # the champion's scores were those on record, if it played at all


def first_seeds(evaluator: Evaluator) -> np.ndarray:
    """Return the validation seeds of a run's first champion."""
    if evaluator.spec.is_exact:
        return np.zeros(1, np.int64)
    count = evaluator.settings.validation
    if evaluator.settings.validation_share < 1:
        count = min(count, FIRST_ROUND)
    return episode_seeds(evaluator.seed, 0, Purpose.VALIDATION, count)


def improved_first(ranked: np.ndarray, members: np.ndarray, generation: int) -> np.ndarray:
    """Move the best member of each species that has improved to the front of a ranking.

    A species has improved if a genome born in this generation has displaced its elite.
    """
    _, best = np.unique(members["species"][ranked], return_index=True)
    improved = np.sort(best[members["born"][ranked[best]] == generation])
    return np.concatenate([ranked[improved], np.delete(ranked, improved)])


def rounds_of(evaluator: Evaluator, episodes: int) -> Iterator[slice]:
    """Split validation episodes into rounds that double, so that a loser can be dropped early."""
    done = 0
    while done < episodes:
        end = max(FIRST_ROUND, 2 * done) if evaluator.settings.drop_early else episodes
        yield slice(done, min(end, episodes))
        done = end


def play_challenge(evaluator: Evaluator, challenger: Network, champion: RunChampion) -> Challenge:
    """Play a challenger on the champion's seeds, until it falls behind.

    In a multi-agent game the two meet in each episode. Otherwise the champion's stored scores
    count.
    """
    seeds, recorded = np.array(champion.record.seeds), np.array(champion.record.scores)
    ours = np.zeros(len(seeds))
    theirs = recorded.copy()
    is_behind = False
    for this_round in rounds_of(evaluator, len(seeds)):
        if evaluator.task.plays_together:
            both = evaluator.scores_together(challenger, champion.network, seeds[this_round])
            ours[this_round], theirs[this_round] = both
        else:
            ours[this_round] = evaluator.scores(challenger, seeds[this_round])
        if is_behind := _is_behind(ours[: this_round.stop], theirs[: this_round.stop]):
            break
    interact = evaluator.spec.interaction != "irrelevant"
    has_repeated = interact or same_scores(theirs, recorded)
    if is_behind or _mean(ours) <= _mean(theirs):
        return Challenge(None, has_repeated)
    if interact or not has_repeated:
        ours = evaluator.scores(challenger, seeds)  # a champion's scores are from playing alone
    return Challenge(ours, has_repeated)


def affordable_episodes(evaluator: Evaluator, played: int, evaluations: float) -> int:
    """Return twice the validation episodes `played` if the run can afford that, or else as many.

    Their number follows the square root of validation's share of the evaluations, so that a long
    run has both more challenges and closer ones.
    """
    settings = evaluator.settings
    wanted = min(2 * played, settings.validation)
    affordable = math.sqrt(settings.validation_share * evaluations)
    return wanted if played < wanted <= affordable and not evaluator.spec.is_exact else played


def validate_further(
    evaluator: Evaluator, champion: RunChampion, evaluations: float, generation: int
) -> RunChampion:
    """Let the champion play as many more validation episodes as the run has grown to afford."""
    record = champion.record
    played = len(record.seeds)
    if (wanted := affordable_episodes(evaluator, played, evaluations)) == played:
        return champion
    seeds = episode_seeds(evaluator.seed, 0, Purpose.VALIDATION, wanted)[played:]
    with endless_episode_of(NOBODY):
        scores = evaluator.scores(champion.network, seeds).tolist()
    return champion.amended(
        seeds=record.seeds + seeds.tolist(), scores=record.scores + scores, scored=generation
    )


def score_again(evaluator: Evaluator, champion: RunChampion, generation: int) -> RunChampion:
    """Play the champion's validation episodes again, after the task's rules have changed."""
    seeds = first_seeds(evaluator)
    with endless_episode_of(NOBODY):
        scores = evaluator.scores(champion.network, seeds).tolist()
    return champion.amended(seeds=seeds.tolist(), scores=scores, scored=generation, test=None)


def test_if_promising(
    evaluator: Evaluator, champion: RunChampion, was_solved: bool
) -> tuple[RunChampion, bool]:
    """Test a champion that may solve the task. Return the champion, and whether it passed.

    The test's episodes then become the validation episodes. Otherwise a champion that had been
    lucky on the first few would fail its test, and yet be hard to beat. If the run was solved
    already and this test passes, the validation seeds stay and its steps are not counted. Of a test
    that ended early, only the round in which it failed is kept.
    """
    record = champion.record
    threshold = evaluator.spec.threshold
    if evaluator.spec.is_exact:
        return _test_exact(replace(evaluator), champion)
    if threshold is None or not threshold <= record.score:
        return champion, False
    if evaluator.settings.solved_by == "validation":
        return champion, True
    seeds = fresh_seeds(evaluator.seed, record.scored)
    uncounted = replace(evaluator)
    scores = try_test(uncounted, champion.network, seeds)
    if len(scores) < len(seeds):
        evaluator.steps = uncounted.steps
        failed = slice(len(scores) - TEST_ROUND, len(scores))
        champion = champion.amended(seeds=seeds[failed].tolist(), scores=scores[failed].tolist())
        return champion, False
    test = Estimate.of(scores)
    if was_solved and test.reaches(threshold):
        return champion.amended(test=test), True
    evaluator.steps = uncounted.steps
    champion = champion.amended(test=test, seeds=seeds.tolist(), scores=scores.tolist())
    return champion, test.reaches(threshold)


@contextmanager
def endless_episode_of(member: int) -> Iterator[None]:
    """Make an EndlessEpisode from a match name the genome by its index in the population.

    Player 0 is `member`. Player 1 is the champion, which is not in the population, and so NOBODY.
    """
    try:
        yield
    except EndlessEpisode as endless:
        endless.network = member if endless.network == 0 else NOBODY
        raise


def _test_exact(evaluator: Evaluator, champion: RunChampion) -> tuple[RunChampion, bool]:
    """Take the champion's one score on a deterministic task as its test score.

    If only a short check found the task deterministic, fresh seeds must confirm a solution.
    """
    record = champion.record
    exact = Estimate.of(np.array(record.scores), is_exact=True)
    is_solved = exact.reaches(evaluator.spec.threshold)
    if evaluator.spec.probe_digest:
        if not is_solved:
            return champion, False
        scores = evaluator.scores(champion.network, fresh_seeds(evaluator.seed, record.scored))
        if not is_constant(np.append(scores, record.score)):
            raise RandomnessDetected
    return champion.amended(test=exact), is_solved


def try_test(evaluator: Evaluator, network: Network, seeds: np.ndarray) -> np.ndarray:
    """Return a test's scores. If validation has a budget, stop once the test is set to fail."""
    threshold = evaluator.spec.threshold
    if evaluator.settings.validation_share == 1 or threshold is None:
        return evaluator.scores(network, seeds)
    scores = np.zeros(0)
    for batch in seeds.reshape(-1, TEST_ROUND):
        scores = np.concatenate([scores, evaluator.scores(network, batch)])
        so_far = Estimate.of(scores)
        error_at_end = so_far.error * math.sqrt(len(scores) / len(seeds))
        if not so_far.mean - 2 * error_at_end >= threshold:
            break
    return scores


def _mean(scores: np.ndarray) -> float:
    return mean_score(comparable(scores).tolist())


def _is_behind(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Return whether the challenger trails by more than one standard error."""
    ours, theirs = comparable(ours), comparable(theirs)
    if not np.isfinite(ours).all():
        return True
    lead = Estimate.of(ours - np.where(np.isfinite(theirs), theirs, math.nan))
    return lead.mean + lead.error < 0

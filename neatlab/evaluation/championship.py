"""Validation episodes choose the champion: it and its challengers play the same seeds."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.algorithm import NOBODY, Population
from neatlab.errors import EndlessEpisode
from neatlab.evaluation.champion import ChampionRecord, Incumbent, is_constant, rank_of, same_scores
from neatlab.evaluation.evaluator import Evaluator, RandomnessDetected
from neatlab.evaluation.scores import Estimate, comparable, mean_score
from neatlab.evaluation.testing import fresh_seeds
from neatlab.evaluation.training import selection_fitness_of
from neatlab.network.network import Network
from neatlab.streams import Purpose, episode_seeds

FIRST_ROUND = 4
TEST_ROUND = 10


@dataclass(frozen=True)
class Candidates:
    """A generation that has been evaluated, from which the champion's challengers come."""

    generation: int
    population: Population
    outputs: int
    scaling: np.ndarray
    evaluations: np.ndarray  # an EVALUATION row for each member
    behaviours: np.ndarray  # and a row of measures
    founders: int = 0  # so many of the first members challenge whatever their fitness

    @property
    def ids(self) -> np.ndarray:
        return self.population.members["id"]

    @property
    def selection_fitness(self) -> np.ndarray:
        return selection_fitness_of(self.evaluations)

    def network(self, member: int) -> Network:
        nodes, connections = self.population.graphs.graph(member)
        return Network(self.outputs, nodes.copy(), connections.copy(), self.scaling)

    def crown(self, member: int, seeds: list[int], scores: list[float]) -> Incumbent:
        record = ChampionRecord(
            genome=int(self.ids[member]),
            crowned=self.generation,
            scored=self.generation,
            seeds=seeds,
            scores=scores,
            fitness=self.evaluations["fitness"][member],
        )
        return Incumbent(record, self.network(member))


class ChampionChoice(NamedTuple):
    champion: Incumbent
    crowned: int = NOBODY  # the member that has just become the champion
    is_solved: bool = False
    mismatched: Incumbent | None = None  # a champion that did not repeat its recorded scores


class Spending(NamedTuple):
    """A run's totals before this generation."""

    evaluations: int = 0
    steps: int = 0
    validation_steps: int = 0  # tests included


class _Match(NamedTuple):
    winning_scores: np.ndarray | None
    champion_repeated: bool = True


def choose_champion(
    evaluator: Evaluator,
    champion: Incumbent | None,
    candidates: Candidates,
    ranked: np.ndarray,
    spent: Spending,
) -> ChampionChoice:
    """Let the generation's best challenge the champion, in the order of `ranked`.

    An EndlessEpisode names a member, or NOBODY for the champion.
    """
    if not evaluator.task.can_play:
        return _best_in_training(champion, candidates)
    is_uncut = candidates.evaluations["first_limit"][0] == evaluator.spec.step_limit
    if evaluator.spec.is_exact and is_uncut and not evaluator.task.plays_together:
        return _best_in_training(champion, candidates)
    share = evaluator.settings.validation_share
    if champion and share < 1:
        if spent.validation_steps > share * (spent.steps + evaluator.steps):
            return ChampionChoice(champion)
        champion = _validate_further(evaluator, champion, spent.evaluations, candidates.generation)
    if evaluator.spec.is_exact:  # no member was only lucky
        ranked = (-candidates.selection_fitness).argsort(kind="stable")
    best_first = ranked[: evaluator.settings.challengers]
    choice = ChampionChoice(champion) if champion else None
    for member in dict.fromkeys([*range(candidates.founders), *best_first.tolist()]):
        if choice is None or candidates.ids[member] != choice.champion.record.genome:
            with attribute_endless_episode(member):
                choice = _challenge(evaluator, choice, candidates, member)
    assert choice is not None
    return choice


def score_again(evaluator: Evaluator, champion: Incumbent, generation: int) -> Incumbent:
    """Measure the champion's validation scores anew, after the rules have changed."""
    seeds = _first_seeds(evaluator)
    with attribute_endless_episode(NOBODY):
        scores = evaluator.scores(champion.network, seeds).tolist()
    return champion.amended(seeds=seeds.tolist(), scores=scores, scored=generation, test=None)


def run_solve_test(
    evaluator: Evaluator, champion: Incumbent, was_solved: bool
) -> tuple[Incumbent, bool]:
    """Whether a newly scored champion solves the task; it is tested only if it may.

    The test's episodes then become the validation episodes. Otherwise a champion that had been
    lucky on the first few would fail its test, and yet be hard to beat. If the run was solved
    already and this test passes, the validation seeds stay and its steps are not counted. Of a test
    that ended early, only the round in which it failed is kept.
    """
    record = champion.record
    threshold = evaluator.spec.threshold
    if evaluator.spec.is_exact:
        exact = Estimate.of(np.array(record.scores), is_exact=True)
        is_solved = exact.reaches(threshold)
        if evaluator.spec.probe_digest and not is_solved:
            return champion, False  # a test must still confirm what the check has found
        if evaluator.spec.probe_digest:
            _confirm_exact(replace(evaluator), champion)
        return champion.amended(test=exact), is_solved
    if threshold is None or not threshold <= record.score:
        return champion, False
    if evaluator.settings.solved_by == "validation":
        return champion, True
    seeds = fresh_seeds(evaluator.seed, record.scored)
    scratch = replace(evaluator)
    scores = _play_test(scratch, champion.network, seeds, threshold)
    if len(scores) < len(seeds):
        evaluator.steps = scratch.steps
        failed = slice(len(scores) - TEST_ROUND, len(scores))
        champion = champion.amended(seeds=seeds[failed].tolist(), scores=scores[failed].tolist())
        return champion, False
    test = Estimate.of(scores)
    if was_solved and test.reaches(threshold):
        return champion.amended(test=test), True
    evaluator.steps = scratch.steps
    champion = champion.amended(test=test, seeds=seeds.tolist(), scores=scores.tolist())
    return champion, test.reaches(threshold)


@contextmanager
def attribute_endless_episode(member: int) -> Iterator[None]:
    """Turn an EndlessEpisode's place in a match into the member that played it.

    Place 0 is `member`. Place 1 is the standing champion, which is no member, and so NOBODY.
    """
    try:
        yield
    except EndlessEpisode as endless:
        endless.network = member if endless.network == 0 else NOBODY
        raise


def _confirm_exact(evaluator: Evaluator, champion: Incumbent) -> None:
    """Raise RandomnessDetected unless the champion gets its one score on every test seed."""
    scores = evaluator.scores(champion.network, fresh_seeds(evaluator.seed, champion.record.scored))
    if not is_constant(np.append(scores, champion.record.score)):
        raise RandomnessDetected


def _first_seeds(evaluator: Evaluator) -> np.ndarray:
    if evaluator.spec.is_exact:
        return np.zeros(1, np.int64)
    count = evaluator.settings.validation
    if evaluator.settings.validation_share < 1:
        count = min(count, FIRST_ROUND)
    return episode_seeds(evaluator.seed, 0, Purpose.VALIDATION, count)


def _validate_further(
    evaluator: Evaluator, champion: Incumbent, evaluations: int, generation: int
) -> Incumbent:
    """Double the champion's validation episodes, if the run has grown to afford that.

    Their number follows the square root of validation's share of the evaluations, so that a long
    run has both more challenges and closer ones.
    """
    settings = evaluator.settings
    record = champion.record
    played = len(record.seeds)
    wanted = min(2 * played, settings.validation)
    affordable = math.sqrt(settings.validation_share * evaluations)
    if evaluator.spec.is_exact or not played < wanted <= affordable:
        return champion
    seeds = episode_seeds(evaluator.seed, 0, Purpose.VALIDATION, wanted)[played:]
    with attribute_endless_episode(NOBODY):
        scores = evaluator.scores(champion.network, seeds).tolist()
    return champion.amended(
        seeds=record.seeds + seeds.tolist(), scores=record.scores + scores, scored=generation
    )


def _play_test(
    evaluator: Evaluator, network: Network, seeds: np.ndarray, threshold: float
) -> np.ndarray:
    """Where validation has only a share of the steps, a test ends once it is on course to fail."""
    if evaluator.settings.validation_share == 1:
        return evaluator.scores(network, seeds)
    scores = np.zeros(0)
    for batch in seeds.reshape(-1, TEST_ROUND):
        scores = np.concatenate([scores, evaluator.scores(network, batch)])
        so_far = Estimate.of(scores)
        error_at_end = so_far.error * math.sqrt(len(scores) / len(seeds))
        if not so_far.mean - 2 * error_at_end >= threshold:
            break
    return scores


def _best_in_training(champion: Incumbent | None, candidates: Candidates) -> ChampionChoice:
    scores, fitness = candidates.evaluations["score"], candidates.evaluations["fitness"]
    worst_last = -comparable(scores)
    member = int(np.lexsort((-candidates.selection_fitness, worst_last))[0])
    if champion is not None:
        standing = rank_of(champion.record.score), rank_of(champion.record.fitness)
        if (rank_of(scores[member]), rank_of(fitness[member])) <= standing:
            return ChampionChoice(champion)
    return ChampionChoice(candidates.crown(member, [0], [scores[member]]), member)


def _challenge(
    evaluator: Evaluator, so_far: ChampionChoice | None, candidates: Candidates, member: int
) -> ChampionChoice:
    challenger = candidates.network(member)
    if so_far is None:
        seeds = _first_seeds(evaluator)
        scores = evaluator.scores(challenger, seeds)
        return ChampionChoice(candidates.crown(member, seeds.tolist(), scores.tolist()), member)
    record = so_far.champion.record
    winning, has_repeated = _play_match(evaluator, challenger, so_far.champion)
    mismatched = so_far.mismatched if has_repeated else so_far.champion
    if winning is None:
        return so_far._replace(mismatched=mismatched)
    if evaluator.spec.company != "irrelevant" or not has_repeated:
        winning = evaluator.scores(challenger, np.array(record.seeds))  # as it plays alone
    champion = candidates.crown(member, record.seeds, winning.tolist())
    return ChampionChoice(champion, member, mismatched=mismatched)


def _play_match(evaluator: Evaluator, challenger: Network, champion: Incumbent) -> _Match:
    """In rounds that double. Networks that play together meet in each episode; otherwise the
    champion's recorded scores stand."""
    seeds, recorded = np.array(champion.record.seeds), np.array(champion.record.scores)
    ours = np.zeros(len(seeds))
    theirs = recorded.copy()
    done = 0
    is_behind = False
    while done < len(seeds) and not is_behind:
        end = max(FIRST_ROUND, 2 * done) if evaluator.settings.drop_early else len(seeds)
        this_round = slice(done, end)
        if evaluator.task.plays_together:
            both = evaluator.scores_together(challenger, champion.network, seeds[this_round])
            ours[this_round], theirs[this_round] = both
        else:
            ours[this_round] = evaluator.scores(challenger, seeds[this_round])
        is_behind = _is_behind(ours[:end], theirs[:end])
        done = end
    wins = not is_behind and _mean(ours) > _mean(theirs)
    has_repeated = evaluator.spec.company != "irrelevant" or same_scores(theirs, recorded)
    return _Match(ours if wins else None, has_repeated)


def _mean(scores: np.ndarray) -> float:
    return mean_score(comparable(scores).tolist())


def _is_behind(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """By more than one standard error."""
    ours, theirs = comparable(ours), comparable(theirs)
    if not np.isfinite(ours).all():
        return True
    lead = Estimate.of(ours - np.where(np.isfinite(theirs), theirs, math.nan))
    return lead.mean + lead.error < 0

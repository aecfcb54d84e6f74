"""Training, validation and test episodes, on a task whose scores each test writes out."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pytest
from building import network_of

from neatlab.algorithms.algorithm import Population, newborn, orphans
from neatlab.evaluation import championship
from neatlab.evaluation.championship import Spending
from neatlab.evaluation.effort import REVIEW_EVERY, effort_statistics, next_effort
from neatlab.evaluation.evaluator import Evaluator
from neatlab.evaluation.scaling import (
    INPUT_STATISTICS,
    Observations,
    scaling_of,
    updated_statistics,
)
from neatlab.evaluation.scores import Estimate
from neatlab.evaluation.settings import EpisodeSettings
from neatlab.evaluation.training import EVALUATION, selection_fitness_of, train
from neatlab.execution.executors import Executor
from neatlab.network.compilation import compile_networks, unscaled
from neatlab.network.graphs import Graphs
from neatlab.streams import Purpose
from neatlab.tasks.observed import SUMS, observe
from neatlab.tasks.task import RESULT, Rollouts
from neatlab.tasks.xor import Xor, XorSettings


@dataclass(frozen=True)
class Scripted(Xor):
    """A network's bias is its name, and `script` scores it on a seed."""

    script: Any = None
    log: list = field(default_factory=list)

    def play(self, compiled, episodes, heartbeat):
        played = [(compiled.units["bias"][n], seed, limit) for n, seed, limit in episodes.tolist()]
        self.log.extend(played)
        scores = [self.script(name, seed) for name, seed, _ in played]
        return Rollouts(np.array([(score, score, 1) for score in scores], RESULT))


def evaluator_of(script, **settings):
    task = Scripted(XorSettings(), script)
    spec = task.describe().model_copy(
        update={"threshold": 200, "step_limit": 500, "is_exact": False}
    )
    return Evaluator(task, spec, EpisodeSettings(**settings), Executor(), seed=1)


def generation_of(evaluator, names, generation=0, effort=None):
    networks = [network_of(2, 1, [(2, name, "identity")], []) for name in names]
    graphs = Graphs.of([(network.nodes, network.connections) for network in networks])
    effort = effort or next_effort(evaluator, generation, {}, (), 0)
    results = train(evaluator, compile_networks(graphs, unscaled(2)), generation, effort)
    members = newborn(0, len(names), generation)
    members["id"] = names
    population = Population(members, orphans(len(names)), graphs)
    return championship.Candidates(generation, population, 1, unscaled(2), *results)


def choose(evaluator, champion, candidates, spent=()):
    ranked = (-candidates.selection_fitness).argsort(kind="stable")
    return championship.choose_champion(evaluator, champion, candidates, ranked, Spending(*spent))


def is_training(seed):
    return seed % len(Purpose) == Purpose.TRAINING


@pytest.mark.parametrize(
    ("starts", "in_one", "in_both"), [("shared", 1, 2), ("fixed", 1, 1), ("own", 3, 6)]
)
def test_the_three_seed_policies(starts, in_one, in_both):
    evaluator = evaluator_of(lambda name, seed: 0, starts=starts)
    first, second = (
        set(generation_of(evaluator, [1, 2, 3], g).evaluations["first_seed"]) for g in (0, 1)
    )
    assert (len(first), len(first | second)) == (in_one, in_both)


def test_a_genome_dropped_early_never_outranks_one_that_went_on():
    def script(name, seed):  # those that go on then do very badly
        return name if seed == evaluator.task.log[0][1] else -100 * name

    evaluator = evaluator_of(script, heats=2, advancing=0.5, first_limit=50, limit_growth=10)
    contest = generation_of(evaluator, list(range(1, 9)), generation=3)
    assert contest.evaluations["episodes"].tolist() == [1, 1, 1, 1, 7, 7, 3, 3]
    assert (-contest.selection_fitness).argsort().tolist() == [4, 5, 6, 7, 3, 2, 1, 0]
    assert evaluator.steps == contest.evaluations["episodes"].sum()
    assert {limit for *_, limit in evaluator.task.log} == {80}


def test_infinity_ranks_first_and_nan_last():
    evaluations = np.zeros(5, EVALUATION)
    evaluations["fitness"], evaluations["episodes"] = [np.inf, -1e300, np.nan, 2, -np.inf], 1
    infinite, tiny, nan, two, minus_infinite = selection_fitness_of(evaluations)
    assert np.inf > infinite > two > tiny > nan == minus_infinite > -np.inf


def test_a_lucky_episode_neither_crowns_a_poor_genome_nor_solves_the_task():
    evaluator = evaluator_of(
        lambda name, seed: 1000 if name == 2 and is_training(seed) else 100 / name
    )
    champion = choose(evaluator, None, generation_of(evaluator, [1])).champion
    contest, before = generation_of(evaluator, [1, 2], 1), evaluator.steps
    assert contest.selection_fitness.argmax() == 1
    assert choose(evaluator, champion, contest)[:2] == (champion, -1)
    assert evaluator.steps - before == championship.FIRST_ROUND
    assert championship.run_solve_test(evaluator, champion, False) == (champion, False)


def test_champion_and_challenger_play_the_same_full_length_seeds():
    evaluator = evaluator_of(lambda name, seed: name + seed % 97, first_limit=10)
    champion = choose(evaluator, None, generation_of(evaluator, [1])).champion
    champion, member, *_ = choose(evaluator, champion, generation_of(evaluator, [1, 2], 1))
    validated = [
        [e[1:] for e in evaluator.task.log if e[0] == name and not is_training(e[1])]
        for name in (1, 2)
    ]
    assert (champion.record.genome, member) == (2, 1)
    assert validated[0] == validated[1]
    assert (len(validated[0]), validated[0][0][1]) == (20, 500)


@pytest.mark.parametrize(
    ("spread", "rule", "solved", "tests"),
    [(10, "test", True, 100), (900, "test", False, 100), (900, "validation", True, 0)],
)
def test_solved_needs_the_test_mean_less_two_standard_errors(spread, rule, solved, tests):
    signs = iter([1, -1] * 50)

    def script(name, seed):
        return 210 + spread * next(signs) if seed % len(Purpose) == Purpose.TEST else 250

    evaluator = evaluator_of(script, solved_by=rule)
    champion = choose(evaluator, None, generation_of(evaluator, [1])).champion
    champion, is_solved = championship.run_solve_test(evaluator, champion, False)
    assert (is_solved, evaluator.steps) == (solved, 1 + 20 + tests)
    assert len({seed for _, seed, _ in evaluator.task.log}) == evaluator.steps
    if tests:
        assert (champion.record.score, len(champion.record.seeds)) == (210, 100)
        assert champion.record.test == Estimate(
            mean=210, error=champion.record.test.error, episodes=100
        )
        assert champion.record.test.error == pytest.approx(spread / 99**0.5)


def test_scaling_follows_what_was_observed():
    seen, sums = np.array([[1.0, 5, np.nan], [-3, 5, 2], [5, 5, 4]]), np.zeros(3, SUMS)
    for observation in seen:
        observe(observation, sums)
    observed = Observations.none(3).with_episodes(sums[None])

    def scaling(method):
        statistics = updated_statistics(np.zeros(3, INPUT_STATISTICS), observed, method)
        return scaling_of(statistics, method)[["offset", "spread"]].tolist()

    assert scaling("none") == [(0, 1)] * 3
    assert scaling("size") == [(0, 3), (0, 5), (0, 3)]
    assert scaling("standard") == [(1, pytest.approx(seen[:, 0].std())), (5, 1), (3, 1)]
    assert scaling("robust") == scaling("standard")


@pytest.mark.parametrize(
    ("mean", "error", "text"),
    [(4847.84, 124.6, "4,847.8 ± 124.6"), (0.74, 0.0441, "0.740 ± 0.044"), (4, 0, "4")],
)
def test_a_score_is_written_with_enough_decimals_for_its_error(mean, error, text):
    assert str(Estimate(mean=mean, error=error, episodes=100)) == text


def test_challengers_wait_for_their_share_and_validation_grows_with_the_run():
    evaluator = evaluator_of(lambda name, seed: name, validation_share=0.1, validation=12)
    champion = choose(evaluator, None, generation_of(evaluator, [1])).champion
    better = generation_of(evaluator, [1, 2], 1)
    before = evaluator.steps
    assert choose(evaluator, champion, better, (50, 1000, 200)).champion is champion
    assert evaluator.steps == before
    counts = []
    for evaluations in (600, 700, 700, 10**6, 10**6):
        champion = choose(evaluator, champion, better, (evaluations, 1000, 50)).champion
        counts.append(len(set(champion.record.seeds)))
    assert (champion.record.genome, counts) == (2, [4, 8, 8, 12, 12])


@pytest.mark.parametrize(("falls", "played", "solved"), [((), 100, True), ((23,), 30, False)])
def test_under_a_share_a_test_ends_once_it_is_failing(falls, played, solved):
    places = iter(range(100))

    def script(name, seed):
        return -1000 if seed % len(Purpose) == Purpose.TEST and next(places) in falls else 210

    evaluator = evaluator_of(script, validation_share=0.1)
    champion = choose(evaluator, None, generation_of(evaluator, [1])).champion
    before = evaluator.steps
    champion, is_solved = championship.run_solve_test(evaluator, champion, False)
    assert (evaluator.steps - before, is_solved) == (played, solved)
    assert (champion.record.test is not None) == solved
    assert (-1000 in champion.record.scores) != solved


def efforts_after(evaluator, generation, last, champion_age=0):
    """The effort of the generation after one that is played under `last`."""
    effort = next_effort(evaluator, generation, last, (), champion_age)
    contest = generation_of(evaluator, list(range(1, 21)), generation, effort)
    found = effort_statistics(evaluator, effort, contest.evaluations, contest.selection_fitness)
    return next_effort(evaluator, generation + 1, found, (), champion_age)


@pytest.mark.parametrize(
    ("is_tied", "limit", "adapts", "following"),
    [(False, 1, True, 2), (True, 1, True, 2), (True, 50, True, 50), (False, 1, False, 1)],
)
def test_episodes_lengthen_only_while_the_best_reach_their_end(is_tied, limit, adapts, following):
    """A scripted episode lasts one step."""
    script = (lambda name, seed: 0) if is_tied else (lambda name, seed: name)
    evaluator = evaluator_of(script, limit=limit, adapt_limit=adapts)
    assert efforts_after(evaluator, 0, {}).limit == following


def test_a_tie_doubles_the_length_and_an_edit_overrides_it():
    evaluator = evaluator_of(None, limit=70, adapt_limit=True, lengthening=0.1, training=3)
    last = {"training_limit": 200, "training_episodes": 9, "best_reach_limit": 1}
    assert next_effort(evaluator, 5, last | {"best_are_tied": 0}, (), 0)[:2] == (9, 220)
    last["best_are_tied"] = 1
    assert next_effort(evaluator, 5, last, (), 0).limit == 400
    assert next_effort(evaluator, 5, last | {"training_limit": 400}, (), 0).limit == 500
    edited = {"episodes.limit", "episodes.training"}
    assert next_effort(evaluator, 5, last, edited, 0)[:2] == (3, 70)


@pytest.mark.parametrize(
    ("noise", "champion_age", "following"), [(1000, 99, 6), (1000, 3, 4), (0.1, 99, 3)]
)
def test_episodes_multiply_when_chance_has_stalled_the_search(noise, champion_age, following):
    rng = np.random.default_rng(0)
    evaluator = evaluator_of(lambda name, seed: name + noise * rng.normal(), adapt_training=True)
    last = {"training_episodes": 4, "training_limit": 500}
    assert efforts_after(evaluator, REVIEW_EVERY - 1, last, champion_age).episodes == following
    assert efforts_after(evaluator, REVIEW_EVERY, last, champion_age).episodes == 4

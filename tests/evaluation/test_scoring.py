"""Training, validation and test episodes, on a task whose scores each test writes out."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pytest
from building import network_of

from neatlab.algorithms.algorithm import Population, newborn, orphans
from neatlab.evaluation import championship
from neatlab.evaluation.evaluator import Evaluator
from neatlab.evaluation.scaling import scaling_of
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


def generation_of(evaluator, names, generation=0):
    networks = [network_of(2, 1, [(2, name, "identity")], []) for name in names]
    graphs = Graphs.of([(network.nodes, network.connections) for network in networks])
    evaluations = train(evaluator, compile_networks(graphs, unscaled(2)), generation)
    members = newborn(0, len(names), generation)
    members["id"] = names
    population = Population(members, orphans(len(names)), graphs)
    return championship.Candidates(generation, population, 1, unscaled(2), evaluations)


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


def test_fitness_that_is_not_finite_ranks_last():
    evaluations = np.zeros(5, EVALUATION)
    evaluations["fitness"], evaluations["episodes"] = [np.inf, -1e300, np.nan, 2, -np.inf], 1
    selection_fitness = selection_fitness_of(evaluations)
    assert np.isfinite(selection_fitness).all()
    assert (
        selection_fitness[3]
        > selection_fitness[1]
        > selection_fitness[0]
        == selection_fitness[2]
        == selection_fitness[4]
    )


def test_a_lucky_episode_neither_crowns_a_poor_genome_nor_solves_the_task():
    evaluator = evaluator_of(
        lambda name, seed: 1000 if name == 2 and is_training(seed) else 100 / name
    )
    champion = championship.choose_champion(evaluator, None, generation_of(evaluator, [1])).champion
    contest, before = generation_of(evaluator, [1, 2], 1), evaluator.steps
    assert contest.selection_fitness.argmax() == 1
    assert championship.choose_champion(evaluator, champion, contest)[:2] == (champion, -1)
    assert evaluator.steps - before == championship.FIRST_ROUND
    assert championship.run_solve_test(evaluator, champion, False) == (champion, False)


def test_champion_and_challenger_play_the_same_full_length_seeds():
    evaluator = evaluator_of(lambda name, seed: name + seed % 97, first_limit=10)
    champion = championship.choose_champion(evaluator, None, generation_of(evaluator, [1])).champion
    champion, member, *_ = championship.choose_champion(
        evaluator, champion, generation_of(evaluator, [1, 2], 1)
    )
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
    champion = championship.choose_champion(evaluator, None, generation_of(evaluator, [1])).champion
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
    assert scaling_of(sums, "none").tolist() == [(0, 1)] * 3
    assert scaling_of(sums, "size").tolist() == [(0, 3), (0, 5), (0, 3)]
    assert scaling_of(sums, "standard").tolist() == [
        (1, pytest.approx(seen[:, 0].std())),
        (5, 1),
        (3, 1),
    ]


@pytest.mark.parametrize(
    ("mean", "error", "text"),
    [(4847.84, 124.6, "4,847.8 ± 124.6"), (0.74, 0.0441, "0.740 ± 0.044"), (4, 0, "4")],
)
def test_a_score_is_written_with_enough_decimals_for_its_error(mean, error, text):
    assert str(Estimate(mean=mean, error=error, episodes=100)) == text

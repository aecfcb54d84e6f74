"""These tests run the schedule, the scorer and the keeper on scores that they write out."""

from dataclasses import replace

import numpy as np
import pytest
from building import network_of

from neatlab.algorithms.population import NOBODY, Population, newborn, orphans
from neatlab.core.streams import Purpose
from neatlab.engine.evaluation.validation import FIRST_ROUND, improved_first
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.records import Edit, GenerationRecord
from neatlab.engine.score_source import TaskEpisodes
from neatlab.engine.setup import Setup
from neatlab.engine.stages.schedule import MEASURE_CHANCE_EVERY, EpisodeSchedule, ScheduleState
from neatlab.engine.state import RunState
from neatlab.execution.executors import Executor
from neatlab.network.graphs import Graphs
from neatlab.tasks.task import RESULT, Rollouts

NO_EXPLORERS = np.zeros(0, int)


class Bench(Executor):
    """A network's bias is its name, and `script` scores it on a seed. An episode takes one step."""

    def __init__(self, script, **settings):
        super().__init__()
        self.script, self.log, self.source = script, [], TaskEpisodes(self)
        changes = {f"episodes.{name}": value for name, value in settings.items()}
        experiment = replace(Experiment.of("snake").changed(changes), seed=1)
        spec = experiment.task.describe().with_changes(
            inputs=["x"], outputs=["y"], threshold=200, step_limit=500, measures={}
        )
        self.state = RunState.first(experiment, spec)

    def play(self, task, compiled, episodes):
        played = [(compiled.units["bias"][n], seed, limit) for n, seed, limit in episodes.tolist()]
        self.log.extend(played)
        scores = [self.script(name, seed) for name, seed, _ in played]
        return Rollouts(np.array([(score, score, 1) for score in scores], RESULT))

    def schedule(self, generation=0, last=None, champion_age=0, edited=()):
        edits = tuple(Edit(key, None, None) for key in edited)
        setup = Setup(self.state.experiment, self.state.spec, generation, edits)
        return EpisodeSchedule(setup, last or ScheduleState(), champion_age)

    def train(self, names, generation=0, schedule=None):
        schedule = schedule or self.schedule(generation)
        population = population_of(names)
        scorer = self.source.scorer(schedule.setup, self.state)
        results = scorer.play(population, schedule.plan(population, NO_EXPLORERS))
        schedule.review(results)
        return results

    def keep(self, names, generation=0, evaluations=0, env_steps=0, validation_steps=0):
        """Train these genomes, let the fittest challenge the champion, and return the keeper."""
        results = self.train(names, generation)
        totals = {"evaluations": evaluations, "env_steps": env_steps}
        totals["validation_steps"] = validation_steps
        state = replace(self.state, last=GenerationRecord(generation - 1, totals, np.zeros(0)))
        keeper = self.source.keeper(self.schedule(generation).setup, state)
        self.results = keeper.update(population_of(names), results, results.fittest_first)
        self.state = replace(self.state, champion=keeper.champion)
        return keeper

    def plan_after(self, generation, last=None, champion_age=0):
        """Play a generation after `last`, and return the plan of the one after that."""
        schedule = self.schedule(generation, last, champion_age)
        self.train(range(1, 21), schedule=schedule)
        return self.schedule(generation + 1, schedule.state, champion_age).plan(
            population_of([1]), NO_EXPLORERS
        )


def population_of(names):
    networks = [network_of(1, 1, [(1, name, "identity")], []) for name in names]
    members = newborn(0, len(names), 0)
    members["id"] = names
    graphs = Graphs.of([(network.nodes, network.connections) for network in networks])
    return Population(members, orphans(len(names)), graphs)


def purpose_of(seed):
    return Purpose(seed % len(Purpose))


@pytest.mark.parametrize(
    ("starts", "in_one", "in_both"), [("shared", 1, 2), ("fixed", 1, 1), ("own", 3, 6)]
)
def test_the_three_seed_policies(starts, in_one, in_both):
    bench = Bench(lambda name, seed: 0, starts=starts)
    first, second = (set(bench.train([1, 2, 3], g).evaluations["first_seed"]) for g in (0, 1))
    assert (len(first), len(first | second)) == (in_one, in_both)


def test_a_genome_dropped_early_never_outranks_one_that_went_on():
    def script(name, seed):  # those that go on then do very badly
        return name if seed == bench.log[0][1] else -100 * name

    bench = Bench(script, heats=2, advancing=0.5)
    results = bench.train(range(1, 9))
    assert results.evaluations["episodes"].tolist() == [1, 1, 1, 1, 7, 7, 3, 3]
    assert results.fittest_first.tolist() == [4, 5, 6, 7, 3, 2, 1, 0]
    assert results.steps == len(bench.log) == 24


def test_episodes_grow_steadily_from_the_first_limit():
    bench = Bench(lambda name, seed: 0, first_limit=50, limit_growth=10)
    bench.train([1, 2], generation=3)
    assert {limit for *_, limit in bench.log} == {80}


def test_a_lucky_episode_does_not_make_a_champion():
    def script(name, seed):
        return 1000 if name == 2 and purpose_of(seed) is Purpose.TRAINING else 100 / name

    bench = Bench(script)
    champion = bench.keep([1]).champion
    keeper = bench.keep([1, 2], 1)
    assert bench.results.fittest_first[0] == 1
    assert (keeper.champion, bench.results.new_champion) == (champion, NOBODY)
    assert (keeper.steps, keeper.is_solved) == (FIRST_ROUND, False)


def test_the_best_of_improved_species_come_first():
    members = newborn(0, 6, generation=7)
    members["species"] = 9, 9, 4, 4, 2, 5
    members["born"][[0, 5]] = 3  # these elites still lead their species
    assert improved_first(np.array([0, 1, 3, 5, 2, 4]), members, 7).tolist() == [3, 4, 0, 1, 5, 2]


@pytest.mark.parametrize(("is_on", "champion"), [(False, 2), (True, 1)])
def test_an_improved_species_challenges_in_place_of_a_fitter_elite(is_on, champion):
    bench = Bench(lambda name, seed: name, improved_first=is_on)
    population, results = population_of([1, 2]), bench.train([1, 2], 5)
    population.members[["species", "born"]] = [(0, 5), (1, 4)]
    keeper = bench.source.keeper(bench.schedule(5).setup, bench.state)
    keeper.update(population, results, results.fittest_first)
    assert keeper.champion.record.genome == champion


def test_a_challenger_plays_the_champions_seeds_in_full():
    bench = Bench(lambda name, seed: name + seed % 97, first_limit=10)
    bench.keep([1])
    assert bench.keep([1, 2], 1).champion.record.genome == 2
    validation = [each for each in bench.log if purpose_of(each[1]) is Purpose.VALIDATION]
    first, second = ([each[1:] for each in validation if each[0] == name] for name in (1, 2))
    assert first == second
    assert (len(first), first[0][1]) == (20, 500)


@pytest.mark.parametrize(
    ("spread", "rule", "solved", "tests"),
    [(10, "test", True, 100), (900, "test", False, 100), (900, "validation", True, 0)],
)
def test_solved_needs_the_test_mean_less_two_standard_errors(spread, rule, solved, tests):
    signs = iter([1, -1] * 50)

    def script(name, seed):
        return 210 + spread * next(signs) if purpose_of(seed) is Purpose.TEST else 250

    bench = Bench(script, solved_by=rule)
    keeper = bench.keep([1])
    assert (keeper.is_solved, keeper.steps) == (solved, 20 + tests)
    assert len({seed for _, seed, _ in bench.log}) == 1 + keeper.steps
    if tests:
        record = keeper.champion.record
        assert (record.score, len(record.seeds)) == (210, 100)
        assert (record.test.mean, record.test.error) == (210, pytest.approx(spread / 99**0.5))


def test_challengers_wait_while_validation_is_past_its_share():
    bench = Bench(lambda name, seed: name, validation_share=0.1)
    champion = bench.keep([1]).champion
    keeper = bench.keep([1, 2], 1, 50, env_steps=1000, validation_steps=200)
    assert (keeper.champion, keeper.steps) == (champion, 0)


def test_validation_grows_with_the_run():
    bench = Bench(lambda name, seed: name, validation_share=0.1, validation=12)
    bench.keep([1])
    totals = 600, 700, 700, 10**6, 10**6
    champions = [bench.keep([1, 2], 1, evaluations, 1000, 50).champion for evaluations in totals]
    assert [len(set(each.record.seeds)) for each in champions] == [4, 8, 8, 12, 12]


@pytest.mark.parametrize(("falls", "played", "solved"), [((), 100, True), ((23,), 30, False)])
def test_under_a_share_a_test_ends_once_it_is_failing(falls, played, solved):
    places = iter(range(100))

    def script(name, seed):
        return -1000 if purpose_of(seed) is Purpose.TEST and next(places) in falls else 210

    keeper = Bench(script, validation_share=0.1).keep([1])
    assert (keeper.steps - FIRST_ROUND, keeper.is_solved) == (played, solved)
    assert (keeper.champion.record.test is not None) == solved
    assert (-1000 in keeper.champion.record.scores) != solved


@pytest.mark.parametrize(
    ("is_tied", "limit", "adapts", "following"),
    [(False, 1, True, 2), (True, 1, True, 2), (True, 50, True, 50), (False, 1, False, 1)],
)
def test_episodes_lengthen_only_while_the_best_reach_their_end(is_tied, limit, adapts, following):
    script = (lambda name, seed: 0) if is_tied else (lambda name, seed: name)
    bench = Bench(script, limit=limit, adapt_limit=adapts, audit_share=0)
    assert bench.plan_after(0).limit == following


@pytest.mark.parametrize(
    ("last", "following"),
    [
        (ScheduleState(9, 200, best_reach_limit=True), 220),
        (ScheduleState(9, 200, best_reach_limit=True, best_are_tied=True), 400),
        (ScheduleState(9, 400, best_reach_limit=True, best_are_tied=True), 500),
        (ScheduleState(9, 200, audit_failed=True), 400),
    ],
)
def test_the_length_follows_the_last_generation(last, following):
    bench = Bench(None, limit=70, adapt_limit=True, lengthening=0.1, training=3)
    plan = bench.schedule(5, last).plan(population_of([1]), NO_EXPLORERS)
    assert (plan.rounds, plan.limit) == ([9], following)


def test_an_edit_overrides_what_has_adapted():
    bench = Bench(None, limit=70, adapt_limit=True, training=3)
    edited = "episodes.limit", "episodes.training"
    plan = bench.schedule(5, ScheduleState(9, 200), edited=edited).plan(
        population_of([1]), NO_EXPLORERS
    )
    assert (plan.rounds, plan.limit) == ([3], 70)


@pytest.mark.parametrize(
    ("noise", "champion_age", "following"), [(1000, 99, 6), (1000, 3, 4), (0.1, 99, 3)]
)
def test_episodes_multiply_when_chance_has_stalled_the_search(noise, champion_age, following):
    rng = np.random.default_rng(0)
    bench = Bench(lambda name, seed: name + noise * rng.normal(), adapt_training=True)
    last = ScheduleState(4, 500)
    assert bench.plan_after(MEASURE_CHANCE_EVERY - 1, last, champion_age).rounds == [following]
    assert bench.plan_after(MEASURE_CHANCE_EVERY, last, champion_age).rounds == [4]

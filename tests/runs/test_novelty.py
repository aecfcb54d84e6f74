"""Tasks report behaviours, and parents can be selected by novelty or by chance."""

import math
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from building import continued, played, small, story

import neatlab
from neatlab.algorithms.registry import ALGORITHMS
from neatlab.algorithms.results import EVALUATION, Results
from neatlab.core.errors import SettingsError, TaskError
from neatlab.engine.evaluation.novelty import novelty_of
from neatlab.engine.experiment import Experiment
from neatlab.engine.setup import Setup
from neatlab.engine.stages.rankers import RankerState, ranker_for
from neatlab.execution.executors import Executor, executor_for
from neatlab.runs.forking import fork
from neatlab.runs.reached import read_reached
from neatlab.runs.rewind import rebuild_generation
from neatlab.runs.run import Run
from neatlab.storage.run_file import RunFile
from neatlab.tasks import spaces

UNITS = {"x": (0, 1), "y": (0, 10)}


def outcomes_of(experiment, generations, path):
    played(experiment, generations, path)
    return RunFile(path).outcomes(0, generations)


def test_novelty_is_the_mean_distance_to_the_nearest_others():
    rng = np.random.default_rng(0)
    for size, kept, neighbours in ((30, 50, 15), (4, 0, 15), (9, 3, 1)):
        behaviours, archive = rng.integers(5, size=(size, 2)) / 4, rng.random((kept, 2))
        everyone = [(x, y / 10) for x, y in (*behaviours, *archive)]
        plain = [
            np.mean(sorted(math.dist(own, other) for other in everyone)[1 : neighbours + 1])
            for own in everyone[:size]
        ]
        assert novelty_of(behaviours, archive, UNITS, neighbours) == pytest.approx(plain)


@pytest.mark.parametrize(("weight", "best"), [(0.01, 0), (0.5, 2), (1.0, 3)])
def test_the_weight_blends_the_ranks(weight, best):
    evaluations = np.zeros(5, EVALUATION)
    evaluations["fitness"], evaluations["episodes"] = [9e9, 2, 3, 1, math.nan], 1
    behaviours = np.array([[0, 0], [0, 0], [0.3, 0], [1, 0], [math.nan, 0]])
    experiment = Experiment.of("maze").changed({"novelty.weight": weight, "novelty.neighbours": 1})
    setup = Setup(experiment, experiment.task.describe().with_changes(measures=UNITS), 0)
    results = Results.of(evaluations, behaviours, np.zeros(0))
    selection = ranker_for(setup, RankerState()).rank(None, results).selection_fitness
    assert (selection.argmax(), selection.argmin()) == (best, 4)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_run_repeats_exactly_through_edits_of_novelty(tmp_path, algorithm):
    changes = {"population.size": 16, "novelty.archive": 10, "maze.steps": 60}
    experiment = small("maze").with_algorithm(algorithm).changed(changes)
    edits = {
        2: {"novelty.weight": 0.4},
        4: {"novelty.random": True},
        5: {"novelty.random": False, "maze.layout": "easy"},
        8: {"novelty.weight": 0.0},
        9: {"novelty.weight": 1.0},
    }
    whole = played(experiment, 12, tmp_path / "whole.neatlab", edits)
    assert len(whole.state.ranker.archive) == 10 or not experiment.algorithm_type.selects_by_fitness
    expected = story(tmp_path / "whole.neatlab")
    played(experiment, 1, tmp_path / "pieces.neatlab", edits)
    for end in (4, 6, 7, 12):
        continued(Run.resume(RunFile(tmp_path / "pieces.neatlab"), Executor()), end, edits)
    assert story(tmp_path / "pieces.neatlab") == expected
    forked = fork(RunFile(tmp_path / "whole.neatlab"), 6, tmp_path / "fork.neatlab")
    continued(Run.resume(forked, executor_for(experiment.task, 2)), 12)
    assert story(forked.path) == expected
    assert rebuild_generation(forked, 10).generation == 10


@pytest.mark.parametrize("algorithm", ["neat", "ga", "es"])
def test_the_champion_has_the_best_score_whatever_parents_are_chosen_by(algorithm):
    experiment = small("maze").with_algorithm(algorithm).changed({"episodes.limit": 0})
    ways = {"novelty.weight": 0.0}, {"novelty.weight": 1.0}, {"novelty.random": True}
    runs = [played(experiment.changed(way), 6) for way in ways]
    assert len({run.history.value("mean_fitness", 5) for run in runs}) == 3
    for run in runs:
        assert run.state.champion.record.score == run.history.series("best_fitness").max()
        assert all(run.history.best_at(at)["rank"] == 0 for at in range(6))


def test_novelty_reaches_more_of_the_maze_than_fitness(tmp_path):
    reached = {}
    for weight in (0.0, 1.0):
        path = tmp_path / f"{weight}.neatlab"
        played(small("maze", {"population.size": 60, "novelty.weight": weight}), 25, path)
        file = RunFile(path)
        reached[weight] = read_reached(file, 0, 24, read_reached(file, 0, 9)).counts
        assert reached[weight].sum() == 60 * 25
        assert (reached[weight] == read_reached(file, 0, 24).counts).all()
    assert (reached[1.0] > 0).sum() > 1.5 * (reached[0.0] > 0).sum()


def test_the_lander_reports_its_touchdown_on_the_fixed_start(tmp_path):
    path = tmp_path / "run.neatlab"
    (outcome,) = outcomes_of(small("lander-map"), 1, path)
    file = RunFile(path)
    past = rebuild_generation(file, 0)
    act = spaces.actor(file.spec.action_space)
    kinds = set()
    for id, behaviour in enumerate(outcome.results.behaviours):
        controller = file.agent(past.genome(id), 0).network.controller()
        environment = gymnasium.make("LunarLander-v3")
        seen, is_over = [environment.reset(seed=52)[0]], False
        while not is_over:
            controller.step(seen[-1].astype(float))
            observation, _, *ends, _ = environment.step(act(controller.outputs, controller.levels))
            seen, is_over = [*seen, observation], any(ends)
        touching = [each for each in seen if each[6] or each[7]]
        kinds.add(bool(touching))
        fastest_fall = min(each[3] for each in seen[1:])
        plain = touching[0][[0, 3]].tolist() if touching else [seen[-1][0], fastest_fall]
        assert behaviour.tolist() == plain
    assert kinds == {True, False}


def test_any_environment_can_be_measured_by_its_observations(tmp_path):
    chosen = {"environment.measures": [0, 3], "environment.hide": [3], "episodes.training": 1}
    cart = small("cartpole", chosen | {"novelty.weight": 1.0})
    last = outcomes_of(cart, 4, tmp_path / "last.neatlab")
    mean = outcomes_of(cart.changed({"environment.measured": "mean"}), 1, tmp_path / "m.neatlab")
    file = RunFile(tmp_path / "last.neatlab")
    position, spin = file.spec.measures.items()
    assert position == ("last cart: position", pytest.approx((-4.8, 4.8)))
    assert spin == ("last pole: spin", None)
    assert (
        np.abs(last[0].results.behaviours[:, 1]).mean()
        > 1.5 * np.abs(mean[0].results.behaviours[:, 1]).mean()
    )
    reached = read_reached(file, 0, 3, read_reached(file, 0, 0))
    assert reached.counts.sum() == 4 * 24
    assert reached.counts[[0, -1]].sum() == 0  # the open measure was never cut off
    with pytest.raises(SettingsError, match="inputs are 0 to 3"):
        played(cart.changed({"environment.measures": [4]}), 1)


def test_a_task_without_a_behaviour_says_what_to_add():
    cart = replace(Experiment.general("gymnasium"), seed=1)
    for needy in (cart.changed({"novelty.weight": 0.5}), cart.with_algorithm("map-elites")):
        with pytest.raises(SettingsError, match=r"no behaviour.*environment\.measures"):
            played(needy, 1)
    run = played(cart.changed({"novelty.random": True}), 1)
    with pytest.raises(SettingsError, match="no behaviour"):
        run.edit({"novelty.random": False, "novelty.weight": 1})


def function_returning(make, **marks):
    @neatlab.task(inputs=1, outputs=2, together=True, **marks)
    def flock(networks):
        return [make(*network([1.0])) for network in networks]

    return flock


def evolved(task, algorithm="neat", **options):
    settings = {"run.generations": 3, "novelty.weight": 1.0}
    with neatlab.evolve(task, settings, algorithm=algorithm, seed=1, **options) as run:
        run.finish()
    return RunFile(run.path)


@pytest.mark.parametrize("make", [lambda a, b: (a, (a, b)), lambda a, b: [a, {"b": b, "a": a}]])
def test_a_function_returns_its_own_behaviour(make):
    file = evolved(function_returning(make, measures={"a": (0, 1), "b": None}), "map-elites")
    for outcome in file.outcomes(0, 2):
        assert outcome.results.behaviours[:, 0] == pytest.approx(
            outcome.results.evaluations["fitness"]
        )


@pytest.mark.parametrize(
    ("make", "measures", "words"),
    [
        (lambda a, b: (a, (a, b, a)), ["a", "b"], r"each of the 2 measures \(a, b\)"),
        (lambda a, b: (a, "far"), ["a"], "each of the 1 measures"),
        (lambda a, b: (a, None), ["a"], "each of the 1 measures"),
        (lambda a, b: (a, (a, math.nan)), ["a", "b"], '"b" was not a finite number'),
        (lambda a, b: (a, (1e300, b)), ["a", "b"], '"a" was not a finite number'),
        (lambda a, b: a, ["a", "b"], r"needs \(fitness, behaviour\)"),
        (lambda a, b: a, [], r"no behaviour.*measures=\["),
        (lambda a, b: a, ["a", "a"], "different names"),
        (lambda a, b: a, {"a": (1, 0)}, "with their ranges"),
        (lambda a, b: a, list("abcdefghijklmnopq"), "limit of 16"),
    ],
)
def test_a_faulty_behaviour_is_named(make, measures, words):
    with pytest.raises((TaskError, SettingsError), match=words):
        evolved(function_returning(make, measures=measures))


def test_an_environment_reports_its_own_behaviour_from_a_worker():
    class Walk(gymnasium.Env):
        metadata = {"measures": {"place": (-5, 5)}}
        observation_space = gymnasium.spaces.Box(-5, 5, (1,))
        action_space = gymnasium.spaces.Box(-1, 1, (1,))

        def reset(self, *, seed=None, options=None):
            self.place, self.steps = np.zeros(1, np.float32), 0
            return self.place, {}

        def step(self, action):
            self.place, self.steps = self.place + action, self.steps + 1
            return self.place, action[0], self.steps == 5, False, {"behaviour": self.place}

    for outcome in evolved(Walk, workers=1).outcomes(0, 2):
        assert outcome.results.behaviours[:, 0] == pytest.approx(
            outcome.results.evaluations["score"], abs=1e-5
        )
        assert not outcome.results.is_ranked_by_fitness

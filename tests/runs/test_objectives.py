"""A run with several objectives keeps a front, whose scores are validated."""

import math
import random
from dataclasses import replace

import gymnasium
import mo_gymnasium
import numpy as np
import pytest
from building import continued, experiment_of, played, small, story
from driver import rows_of

import neatlab
from neatlab.cli.inspecting import export
from neatlab.core.errors import FileError, SettingsError, TaskError
from neatlab.engine.evaluation.testing import play_test
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.front import front_at
from neatlab.engine.stages import front as keeper
from neatlab.execution.executors import Executor
from neatlab.runs.births import trace_birth
from neatlab.runs.choosing import experiment_named
from neatlab.runs.forking import experiment_that_repeats, fork
from neatlab.runs.run import Run
from neatlab.storage.run_file import RunFile

SIZE = {"objectives.size": True}


def run_here(what, generations, changes=(), path=None):
    """Evolve a function or an environment in this process."""
    experiment = replace(experiment_of(what).changed(dict(changes)), seed=1)
    return played(experiment, generations, path, executor=Executor())


def front_of(run):
    return run.state.front.front


def function_returning(objectives_of, **details):
    @neatlab.task(inputs=1, outputs=1, **details)
    def aims(network):
        return objectives_of(float(network([1.0])[0]))

    return aims


def environment_paying(reward_at):
    class Paying(gymnasium.Env):
        observation_space = gymnasium.spaces.Box(0, 1, (1,))
        action_space = gymnasium.spaces.Discrete(2)

        def reset(self, seed=None, options=None):
            self.steps = 0
            return np.ones(1, np.float32), {}

        def step(self, action):
            self.steps += 1
            return np.ones(1, np.float32), reward_at(self.steps, action), self.steps == 3, False, {}

    return Paying


@pytest.mark.filterwarnings("ignore:.*precision lowered")
def test_all_ten_treasures_of_the_deep_sea_are_found():
    known = mo_gymnasium.make("deep-sea-treasure-v0").unwrapped.pareto_front(gamma=1.0)
    experiment = replace(experiment_named("deep-sea-treasure-v0"), seed=1)
    run = Run.start(experiment, Executor(), None)
    for _ in range(300):
        run.step()
        found = front_of(run).means[::-1]
        if found.shape == (10, 2) and np.allclose(found, known):
            break
    assert found == pytest.approx(np.array(known))


@pytest.mark.parametrize(
    ("returned", "details", "names"),
    [
        (lambda x: (x, 1 - x * x), {}, ["objective 1", "objective 2"]),
        (lambda x: np.array([x, 1 - x * x]), {}, ["objective 1", "objective 2"]),
        (lambda x: {"reach": x, "rest": 1 - x * x}, {}, ["reach", "rest"]),
        (lambda x: ([x, 1 - x * x], [7]), {"measures": ["m"]}, ["objective 1", "objective 2"]),
    ],
)
def test_a_function_may_return_several_objectives(returned, details, names):
    front = front_of(run_here(function_returning(returned, **details), 3))
    first, second = front.means.T
    assert (front.names, len(first) > 20) == (names, True)
    assert second == pytest.approx(1 - first**2)


def test_an_environment_s_rewards_add_up_by_name():
    paying = environment_paying(lambda step, action: {"gold": action * step, "rest": -action})
    front = front_of(run_here(paying, 1))
    assert (front.names, front.means.tolist()) == (["gold", "rest"], [[6, -3], [0, 0]])


def test_the_self_tuning_search_keeps_the_user_s_settings_as_it_becomes_neat():
    run = run_here(function_returning(lambda x: (x, -x)), 1, {"population.size": 12})
    assert (run.state.experiment.algorithm_name, run.state.total("evaluations")) == ("neat", 12)


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (function_returning(lambda x: (x, math.nan)), '"objective 2" was nan in an episode'),
        (function_returning(lambda x: {"a": math.inf, "b": x}), '"a" was inf in an episode'),
        (function_returning(lambda x: [x] * (2 + (x > 0.8))), "3 objectives .* before that 2"),
        (function_returning(lambda x: x if x > 0.8 else (x, x)), "one number, but before that 2"),
        (function_returning(lambda x: (x, x) if x > 0.8 else x), "2 obj.* before that one number"),
        (function_returning(lambda x: [x] * 17), "a list or dict of up to 16 objectives"),
        (function_returning(lambda x: (x, (x, x))), "give neatlab.task its measures"),
        (environment_paying(lambda step, _: [1] * (step + 1)), "3 objectives .* before that 2"),
        (environment_paying(lambda _, action: [1, -math.inf]), '"objective 2" was -inf'),
        (environment_paying(lambda *_: "much"), "A reward must be one number, or a list"),
    ],
)
def test_bad_objectives_get_a_clear_message(task, message):
    with pytest.raises(TaskError, match=message):
        run_here(task, 3)


def test_an_unknown_behaviour_is_refused_with_the_known_ones():
    with pytest.raises(SettingsError, match=r'does not measure "z"\. Choose one of: x, y'):
        played(small("maze", {"objectives.behaviour": "z"}), 1)


@pytest.mark.parametrize(("prefer", "count"), [("less", 10), ("more", 1)])
def test_the_score_is_traded_against_a_behaviour(prefer, count, monkeypatch):
    monkeypatch.setattr(keeper, "MOST_POINTS", 10)
    task = function_returning(lambda x: (x, [2 * x]), measures=["effort"])
    changes = {"objectives.behaviour": "effort", "objectives.prefer": prefer}
    scores, efforts = front_of(run_here(task, 2, changes)).means.T
    assert (len(scores), efforts.tolist()) == (count, (2 * scores).tolist())


def test_luck_in_training_wins_no_place_on_the_front():
    lucky = function_returning(lambda x: (random.gauss(0, 1), -round(x)))
    front = front_of(run_here(lucky, 10, {"episodes.validation_share": 1.0}))
    assert {point.estimates[0].episodes for point in front.points} == {100}
    assert np.abs(front.means[:, 0]).max() < 0.5


def test_only_a_test_says_that_a_point_solves_the_task():
    def returned(x):
        return round(2 * x) + random.gauss(0, 0.5), -round(2 * x)

    front = front_of(run_here(function_returning(returned, threshold=0.5), 30))
    found = [(point.means[1], point.is_tested, point.is_solved) for point in front.points]
    assert found[-2:] == [(-1, True, True), (0, False, False)]


@pytest.mark.parametrize("breeding", ["classic", "adaptive"])
def test_networks_are_pruned_only_while_size_is_an_objective(breeding, tmp_path):
    changes = {"population.breeding": breeding, "mutation.add_node": 0.0}
    general = small(Experiment.general("race"), changes)
    sizes = [
        played(general.changed({"objectives.size": is_on}), 25, tmp_path / f"{is_on}.neatlab")
        .history.series("connections")[[0, -1]]
        .round()
        for is_on in (False, True)
    ]
    assert sizes[0][1] >= sizes[0][0] > sizes[1][1]
    file = RunFile(tmp_path / "True.neatlab")
    for genome, born in file.records(24)[0].featured[["genome", "born"]][:2].tolist():
        assert trace_birth(file, genome, born).child.id == genome


def test_size_has_no_effect_where_every_genome_has_the_same():
    experiment = small(Experiment.general("xor", "es"), SIZE)
    assert "objectives.size" in experiment.unused
    assert front_of(played(experiment, 1)).points == ()


def test_a_solved_run_goes_on_to_improve_its_front():
    run = run_here(function_returning(lambda x: (x, -x), threshold=0.1), 1)
    assert (run.state.is_solved, run.stop_reason()) == (True, None)


EDITS = {3: SIZE, 8: {"snake.board": 9}, 11: {"objectives.size": False}, 13: SIZE}


@pytest.fixture(params=["classic", "adaptive"])
def edited(request, tmp_path):
    """A run with chance in it, whose objectives and rules change on the way."""
    general = Experiment.general("snake").changed({"episodes.validation_share": 0.5})
    experiment = small(general, {"population.breeding": request.param, "episodes.validation": 16})
    run = played(experiment, 16, tmp_path / "whole.neatlab", EDITS)
    return experiment, run, RunFile(tmp_path / "whole.neatlab")


def test_a_front_resumes_forks_and_repeats_exactly(edited, tmp_path):
    experiment, _, whole = edited
    played(experiment, 6, tmp_path / "resumed.neatlab", EDITS)
    continued(Run.resume(RunFile(tmp_path / "resumed.neatlab"), Executor()), 16, EDITS)
    continued(Run.resume(fork(whole, 9, tmp_path / "forked.neatlab"), Executor()), 16)
    played(experiment_that_repeats(whole), 16, tmp_path / "repeated.neatlab")
    for name in ("resumed", "forked", "repeated"):
        assert story(tmp_path / f"{name}.neatlab") == story(whole.path), name


def test_a_stored_point_plays_as_it_was_scored_under_the_rules_of_its_time(edited):
    _, run, file = edited
    for generation, size in (
        (7, file.experiment.settings["snake.board"]),
        (8, 9),
        (15, 9),
    ):
        for point in front_at(run.history.events, generation).points:
            agent = file.front_agent(point)
            seeds = np.array([agent.episode.seed])
            scores = play_test(Executor(), agent.task, agent.spec, agent.network, seeds).scores
            assert (agent.task.settings.board, scores.tolist()) == (
                size,
                [agent.episode.score],
            )
            assert agent.network.enabled_connections == point.means[1]


@pytest.fixture
def saved(tmp_path):
    named = function_returning(lambda x: {"genome": round(x, 1), "=rest": -round(x, 1)})
    run_here(named, 2, path=tmp_path / "run.neatlab")
    return tmp_path / "run.neatlab"


def test_a_script_reads_the_front_as_networks(saved):
    front = neatlab.read(saved).front
    assert len(front) > 5
    for each in front:
        level = round(float(each([1.0])[0]), 1)
        assert each.objectives == {"genome": level, "=rest": -level}


def test_the_front_exports_as_a_table_of_genomes_that_export_too(saved, tmp_path):
    export(saved, tmp_path / "front.csv", front=True)
    last = rows_of(tmp_path / "front.csv")[-1]
    export(saved, tmp_path / "last.json", genome=int(last["genome"]))
    level = round(float(neatlab.load(tmp_path / "last.json")([1.0])[0]), 1)
    assert (float(last["objective genome"]), float(last["'=rest"])) == (level, -level)
    with pytest.raises(FileError, match="Genome 99999 is not on the front"):
        export(saved, tmp_path / "other.json", genome=99999)


def test_a_run_with_one_objective_has_no_front(tmp_path):
    played(small("xor"), 1, tmp_path / "run.neatlab")
    assert neatlab.read(tmp_path / "run.neatlab").front is None
    with pytest.raises(FileError, match="Only a run with several objectives"):
        export(tmp_path / "run.neatlab", tmp_path / "front.csv", front=True)


@pytest.mark.parametrize("task", ["xor", "flappy", "gymnasium", "volley", "boxes"])
def test_any_kind_of_task_can_be_traded_against_size(task):
    run = played(small(Experiment.general(task), SIZE), 2)
    front, networks = run.state.front
    sizes = [networks[point.genome].enabled_connections for point in front.points]
    assert sizes
    assert front.means[:, 1].tolist() == sizes == sorted(set(sizes), reverse=True)

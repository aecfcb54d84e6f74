"""Self-play works with any algorithm, and repeats, resumes and forks like any other run."""

from dataclasses import replace

import numpy as np
import pytest
from building import continued, played, story
from playing import random_players

import neatlab
from neatlab.algorithms.registry import ALGORITHMS
from neatlab.core.errors import SettingsError
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.events import ChampionRated
from neatlab.engine.self_play.matches import play_match
from neatlab.engine.self_play.settings import training_against
from neatlab.execution.executors import Executor, ProcessExecutor, ThreadExecutor
from neatlab.replay.replay import Replay
from neatlab.runs.forking import fork
from neatlab.runs.groups import generation_agents
from neatlab.runs.run import Run
from neatlab.storage.champion_file import champion_from, champion_text
from neatlab.storage.run_file import RunFile
from neatlab.tasks.seats import COACH, idle_network

GENERATIONS = 24
QUICK = {
    "population.size": 33,
    "episodes.training": 8,
    "episodes.challengers": 3,
    "episodes.validation": 4,
    "episodes.validation_share": 1.0,
    "self_play.games": 8,
    "self_play.hall": 2,
}
TASK = Experiment.of("volley").task
SPEC = TASK.describe()


def volley(algorithm="es", changes=()):
    """Return Volley with settings under which the champion changes often."""
    changes = ({"strategy.rate": 0.6} if algorithm == "es" else {}) | dict(changes)
    return replace(Experiment.general("volley", algorithm).changed(QUICK | changes), seed=1)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("volley") / "whole.neatlab"
    played(volley(), GENERATIONS, path)
    return RunFile(path)


def ratings_in(file):
    events = ((record.generation, event) for record in file.records() for event in record.events)
    return {at: event for at, event in events if isinstance(event, ChampionRated)}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_gets_a_rated_champion(algorithm):
    run = played(volley(algorithm), 3)
    assert run.history.series("champion_rating")[0] == 1000
    assert run.state.hall.members[-1].genome == run.champion.origin.genome
    assert run.history.series("rally_length").min() > 20  # a serve is in the air for that long


def test_a_new_champion_is_rated_against_a_bounded_hall(file):
    rated = ratings_in(file)
    assert len(rated) > 4
    for place, (generation, event) in enumerate(rated.items()):
        assert len(event.matches) == min(place, 3)
        assert all(other in rated and other < generation for other, *_ in event.matches)
        assert all(sum(tally) == 16 for _, *tally in event.matches)


def test_an_edit_of_the_rules_rates_the_hall_again(file, tmp_path):
    before = file.outcomes(17, 17)[0].hall
    run = Run.resume(fork(file, 17, tmp_path / "fork.neatlab"), Executor())
    continued(run, 19, {18: {"volley.gravity": 10, "self_play.hall": 8}})
    after = run.state.hall.members[: len(before)]
    assert [each.genome for each in after] == [each.genome for each in before]
    assert after[0].rating == before[0].rating
    assert [each.rating for each in after[1:]] != [each.rating for each in before[1:]]
    revision = next(event for event in run.state.last.events if isinstance(event, ChampionRated))
    assert (revision.is_revision, revision.rating) == (True, after[-1].rating)


def test_a_resumed_run_is_the_same_run(file, tmp_path):
    played(volley(), 15, tmp_path / "cut.neatlab")
    continued(Run.resume(RunFile(tmp_path / "cut.neatlab"), Executor()), GENERATIONS)
    assert story(tmp_path / "cut.neatlab") == story(file.path)


def test_a_fork_goes_on_as_its_original_did(file, tmp_path):
    forked = fork(file, 17, tmp_path / "fork.neatlab")
    continued(Run.resume(forked, Executor()), GENERATIONS)
    assert story(forked.path) == story(file.path)


@pytest.mark.parametrize(
    "make", [lambda: ThreadExecutor(3), lambda: ProcessExecutor(2, None, None)]
)
def test_workers_give_the_same_run(file, tmp_path, make):
    played(volley(), 12, tmp_path / "run.neatlab", executor=make())
    assert story(tmp_path / "run.neatlab") == story(file.path)[:12]


@pytest.mark.parametrize("generation", [0, GENERATIONS - 1])
def test_a_training_episode_replays_against_its_own_opponent(file, generation):
    for agent, row, _ in generation_agents(file, generation)[::4]:
        episode = agent.episode
        assert (
            Replay(agent.task, agent.network, episode.seed, episode.limit).trace.score
            == (row["first_score"])
        )
        assert agent.task.opponents != (COACH,)
        assert ("champion of generation" if generation else "idle player") in agent.spec.unit


def test_a_champions_score_says_that_it_is_against_the_coach(file):
    assert file.champion().spec.unit == "points against the coach"


def test_a_saved_genome_drops_a_score_against_an_opponent_that_the_file_lacks(file):
    agent = file.agent_of_row(file.records()[-1].featured[0])
    saved = champion_from(champion_text(agent), "text")
    assert (saved.episode, saved.spec.unit) == (None, "points against the coach")


def test_a_match_is_the_same_from_either_players_side():
    first, second = random_players(TASK.game, 3)[1:]  # the second has a memory
    ours = play_match(Executor(), TASK, SPEC, first, second, np.arange(4) * 8)
    theirs = play_match(Executor(), TASK, SPEC, second, first, np.arange(4) * 8)
    assert ours.scores.any()
    assert ours.scores.tolist() == (-theirs.scores[:, ::-1]).tolist()


def test_the_coach_beats_an_idle_player_from_both_seats():
    match = play_match(Executor(), TASK, SPEC, COACH, idle_network(SPEC), np.arange(4) * 8)
    assert match.tally == (8, 0, 0)


def test_training_against_a_saved_champion_meets_nobody_else(file, tmp_path):
    saved = file.champion().network
    played(volley(changes=training_against(saved)), 3, tmp_path / "run.neatlab")
    (opponent,) = RunFile(tmp_path / "run.neatlab").training_opponents(2)
    assert opponent.player.connections.tobytes() == saved.connections.tobytes()
    assert story(tmp_path / "run.neatlab")[0] != story(file.path)[0]


def test_a_saved_champion_of_another_task_is_refused():
    other = idle_network(Experiment.of("flappy").task.describe())
    with pytest.raises(SettingsError, match="it has 4 inputs and 2 outputs, but Volley has 12"):
        played(volley(changes=training_against(other)), 1)


@pytest.mark.parametrize("change", [{"opponents": "saved champion"}, {"saved": "nonsense"}])
def test_a_missing_or_damaged_saved_champion_is_refused(change):
    with pytest.raises(SettingsError, match="--against"):
        volley(changes={f"self_play.{key}": value for key, value in change.items()})


def test_a_script_trains_against_a_champions_file(file, tmp_path):
    (tmp_path / "champion.json").write_text(champion_text(file.champion()), "utf-8")
    brief = QUICK | {"run.generations": 1}
    run = neatlab.evolve("volley", brief, seed=1, against=tmp_path / "champion.json")
    run.finish()
    assert RunFile(run.path).training_opponents(0)[0].name == "the saved champion"


def test_a_task_for_one_has_no_opponent_to_choose():
    with pytest.raises(SettingsError, match="XOR is a task for one player"):
        neatlab.evolve("xor", seed=1, against="coach")


def test_a_summary_says_whom_its_scores_are_against():
    assert played(volley(), 1).summary("stopped").model_dump()["against"] == "the coach"

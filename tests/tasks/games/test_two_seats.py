"""These tests write games for two as users do."""

import numpy as np
import pytest
from building import experiment_of, network_of

from neatlab.core.errors import NeatlabError
from neatlab.engine.self_play.matches import play_match
from neatlab.execution.executors import Executor
from neatlab.games import State, TwoPlayerGame
from neatlab.tasks.seats import COACH
from neatlab.tasks.task import new_heartbeat


class Tug(TwoPlayerGame):
    """Each seat pulls once, and seat 0 has a head start of a quarter."""

    inputs, outputs, is_continuous = ["seat"], ["pull"], True

    def start(state, rules):
        pass

    def observe(state, rules, seat, inputs):
        inputs[0] = seat

    def step(state, rules, actions):
        state.ending = 1
        return 0.25 + actions[0, 0] - actions[1, 0]

    def coach(state, rules, seat):
        return (0.5,)


def puller(bias, weight):
    return network_of(1, 1, [(1, bias, "identity")], [(0, 1, weight)])


def test_each_seat_sees_and_scores_its_own():
    task = experiment_of(Tug).task
    spec = task.check(new_heartbeat())
    assert spec.unit == "points against the coach"
    ours = puller(0.125, 0.5)  # it pulls 0.125 from seat 0, and 0.625 from seat 1
    for opponent, scores in ((COACH, [-0.125, -0.125]), (puller(0, -1), [1.375, 0.375])):
        match = play_match(Executor(), task, spec, ours, opponent, np.arange(1))
        assert match.scores.tolist() == [scores]


def test_a_rule_that_reads_one_seats_score_is_refused():
    class Peeking(Tug):
        def observe(state, rules, seat, inputs):
            inputs[0] = state.score

    with pytest.raises(NeatlabError, match=r"observe reads state\.score"):
        experiment_of(Peeking).task.describe()


def test_a_rule_without_its_seat_is_shown_how_to_take_it():
    class Seatless(Tug):
        def observe(state, rules, inputs):
            pass

    with pytest.raises(NeatlabError, match=r"observe\(state, rules, seat, inputs\)"):
        experiment_of(Seatless).task.check(new_heartbeat())


def test_a_field_of_the_kits_is_refused():
    class Crowded(State):
        own_seat: int

    class Clashing(Tug):
        state = Crowded

    with pytest.raises(NeatlabError, match="has `own_seat`"):
        experiment_of(Clashing).task.describe()

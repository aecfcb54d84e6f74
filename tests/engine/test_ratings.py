"""Ratings follow Elo's scale. The expected values are worked out by hand."""

import math

import numpy as np
import pytest

from neatlab.engine.self_play.hall import Hall, HallMember
from neatlab.engine.self_play.matches import Tally
from neatlab.engine.self_play.ratings import fit_ratings


def test_odds_of_ten_to_one_are_400_points():
    ratings = fit_ratings([("a", "b", Tally(99, 1, 9))])  # with the prior's draw, 100 to 10
    assert [each.points for each in ratings.values()] == pytest.approx([1200, 800])


def test_a_known_rating_is_held():
    ratings = fit_ratings([("a", "b", Tally(9, 1, 99))], known={"b": 2000})
    binomial_error = 400 / math.log(10) / math.sqrt(110 * (10 / 11) * (1 / 11))
    assert ratings == {"a": pytest.approx((1600, binomial_error))}


def test_leads_add_up_along_a_chain():
    ratings = fit_ratings([(1, 0, Tally(99, 1, 9)), (2, 1, Tally(99, 1, 9))], known={0: 0})
    assert ratings[2].points == pytest.approx(800)


def test_a_circle_of_wins_gives_equal_ratings():
    ratings = fit_ratings([(a, b, Tally(10, 0, 0)) for a, b in ("ab", "bc", "ca")])
    assert [each.points for each in ratings.values()] == pytest.approx([1000] * 3)


def test_a_clean_sweep_of_far_apart_opponents_is_finite():
    matches = [("new", other, Tally(16, 0, 0)) for other in "ab"]
    rating = fit_ratings(matches, known={"a": 0, "b": 6000})["new"]
    assert rating.points == pytest.approx(6000 + 400 * math.log10(16), abs=0.01)


def test_a_tally_counts_signs():
    assert Tally.of(np.array([3, 0.5, 0, -1])) == (2, 1, 1)


def test_a_full_hall_covers_the_later_half_of_a_run():
    hall = Hall()
    for generation in range(1001):
        hall = hall.with_champion(HallMember(generation, 0, 0, Tally(0, 1, 0)), None, 8)
        assert len(hall.members) == len(hall.networks) == min(generation + 1, 9)
    generations = [each.generation for each in hall.members]
    assert generations[-1] == 1000
    assert 450 < generations[0] < 700
    assert np.diff(generations).max() < 200

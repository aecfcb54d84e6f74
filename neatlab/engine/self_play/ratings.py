"""Ratings are a Bradley-Terry fit to the results of matches, on Elo's scale.

A lead of 400 points gives odds of ten to one, and a draw counts as half a win for each player.
"""

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from neatlab.engine.self_play.matches import Tally

Name = TypeVar("Name", bound=Hashable)

USUAL_RATING = 1000.0
POINTS_PER_LOGIT = 400 / math.log(10)
PRIOR_DRAWS = 1  # each match counts so many more, or a clean sweep would be an infinite lead
LONGEST_STEP = 1.0  # in logits; a full step of Newton's method can overshoot
MOST_STEPS = 200


class Rating(NamedTuple):
    points: float
    error: float  # the standard error


def fit_ratings(
    matches: Iterable[tuple[Name, Name, Tally]], known: Mapping[Name, float] | None = None
) -> dict[Name, Rating]:
    """Return the likeliest ratings after matches of (player, opponent, the player's tally).

    The ratings in `known` are held as they are, and are not returned. If there are none, the mean
    rating is USUAL_RATING, and each error is that of the distance from the mean.
    """
    matches, known = list(matches), known or {}
    names = list(dict.fromkeys(name for first, second, _ in matches for name in (first, second)))
    sides = np.zeros((len(matches), len(names)))  # 1 for a match's player, and -1 for its opponent
    for row, (first, second, _) in zip(sides, matches, strict=True):
        row[names.index(first)], row[names.index(second)] = 1, -1
    games = np.array([tally.games + PRIOR_DRAWS for *_, tally in matches])
    won = np.array([tally.wins + (tally.draws + PRIOR_DRAWS) / 2 for *_, tally in matches])
    is_free = np.array([name not in known for name in names])
    centre = sum(known.values()) / len(known) if known else USUAL_RATING
    logits = np.array([known.get(name, centre) - centre for name in names]) / POINTS_PER_LOGIT
    free = sides[:, is_free]
    for _ in range(MOST_STEPS):
        chance = (1 + np.tanh(np.einsum("mp,p->m", sides, logits) / 2)) / 2
        information = np.einsum("mp,m,mq->pq", free, games * chance * (1 - chance), free)
        covariance = np.linalg.pinv(information, 1e-10, hermitian=True)  # this keeps the mean
        step = np.einsum("pq,mq,m->p", covariance, free, won - games * chance)
        longest = np.abs(step).max()
        logits[is_free] += step / max(longest / LONGEST_STEP, 1)
        if longest < 1e-9:
            break
    points = centre + POINTS_PER_LOGIT * logits[is_free]
    errors = POINTS_PER_LOGIT * np.sqrt(covariance.diagonal())
    ratings = map(Rating, points.tolist(), errors.tolist())
    return dict(zip((name for name in names if name not in known), ratings, strict=True))

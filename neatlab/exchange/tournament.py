"""In a tournament, champions of a game for two play all against all, and each gets a rating."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.engine.agent import Agent
from neatlab.engine.self_play.matches import MatchResult, Tally, play_match
from neatlab.engine.self_play.ratings import Rating, fit_ratings
from neatlab.exchange.contest import Entrant, other_rules, places_of, rule_differences
from neatlab.execution.executors import Executor

STARTS = 50  # each pair plays each of them from both seats


class Standing(NamedTuple):
    entrant: int  # its index among the entrants
    place: int
    rating: Rating
    tally: Tally  # of all its games

    @property
    def rating_text(self) -> str:
        return f"{self.rating.points:,.0f} ± {self.rating.error:,.0f}"


class Tournament(NamedTuple):
    """A played tournament. `matches` has each pair of entrants' indices, in both orders."""

    seeds: np.ndarray
    matches: dict[tuple[int, int], MatchResult]
    standings: list[Standing]  # the best first


def admit(entrant: Entrant, host: Entrant) -> Entrant:
    """Return an entrant in the host's world. Refuse one that learned another game or other rules.

    Two players meet in one world, so other rules would favour the one that was evolved under them.
    """
    own, hosts = entrant.agent, host.agent
    if own.task.seats != 2:
        raise SettingsError(
            f"{entrant.name} plays {own.spec.title}, which is not a game for two. "
            "To compare such champions, use `neatlab eval`."
        )
    admitted = entrant.beside(hosts)
    differences = rule_differences(own, hosts)
    # An edited comment changes only the code's digest, and another machine only that of the probe.
    digests = "code_digest", "probe_digest"
    if not differences and all(getattr(own.spec, d) != getattr(hosts.spec, d) for d in digests):
        differences = [f"its version of {own.spec.title} plays differently"]
    if differences:
        raise SettingsError(other_rules(entrant, host, differences))
    return admitted


def play_tournament(
    executor: Executor,
    host: Agent,
    entrants: Sequence[Entrant],
    seeds: np.ndarray,
    report: Callable[[float], None],
) -> Tournament:
    """Let each pair play every seed from both seats, in the host's world."""
    pairs = list(combinations(range(len(entrants)), 2))
    matches = {}
    for done, (first, second) in enumerate(pairs):
        report(done / len(pairs))
        players = entrants[first].agent.network, entrants[second].agent.network
        match = play_match(executor, host.task, host.spec, *players, seeds)
        matches[first, second], matches[second, first] = match, match.reversed()
    fitted = fit_ratings((*pair, matches[pair].tally) for pair in pairs)
    places = places_of([round(fitted[each].points, 3) for each in range(len(entrants))])
    standings = []
    for each in places.argsort(kind="stable").tolist():
        scores = [match.scores for (first, _), match in matches.items() if first == each]
        standings.append(
            Standing(each, int(places[each]), fitted[each], Tally.of(np.ravel(scores)))
        )
    return Tournament(seeds, matches, standings)

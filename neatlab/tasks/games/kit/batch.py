"""This module plays a batch of a game's episodes in compiled code."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from neatlab.network.bundle import new_bundle
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.lanes import LANES
from neatlab.tasks.games.kit.game import Game, Generalisation
from neatlab.tasks.games.kit.kernels import kernels_of
from neatlab.tasks.games.kit.rollout import EpisodeArrays, Rival, Scratch
from neatlab.tasks.observed import SUMS
from neatlab.tasks.seats import COACH, Player, idle_network, opponents_met
from neatlab.tasks.task import EPISODE, RESULT


def play_batch(
    game: Game[Any],
    compiled: CompiledNetworks,
    episodes: np.ndarray,
    heartbeat: np.ndarray,
    opponents: Sequence[Player] = (COACH,),
) -> EpisodeArrays:
    """Play each episode. Its result depends only on its network, seed, step limit and opponent."""
    arrays = _blank_arrays(game, len(episodes))
    play = kernels_of(game).play
    for rules, scratch, rows in _groups(game, episodes["seed"], opponents):
        part = _blank_arrays(game, len(rows))
        play(compiled, episodes[rows], rules, scratch, part, heartbeat)
        for whole, own in zip(arrays, part, strict=True):
            whole[rows] = own
    if game.generalisation:
        results = arrays.results
        for row in np.flatnonzero(results["steps"] >= game.step_limit):
            points, steps = generalise(
                game.generalisation, compiled, episodes["network"][row], heartbeat
            )
            results["score"][row] += points
            results["steps"][row] += steps
    return arrays


def generalise(
    test: Generalisation, compiled: CompiledNetworks, network: int, heartbeat: np.ndarray
) -> tuple[int, int]:
    """Play a generalisation test. Return the number of episodes survived, and the total steps."""
    episodes = np.array([(network, seed, test.limit) for seed in test.seeds], EPISODE)
    steps = play_batch(test.game, compiled, episodes, heartbeat).results["steps"]
    return int((steps >= test.limit).sum()), int(steps.sum())


def new_scratch(game: Game[Any], opponent: Player = COACH) -> Scratch:
    return Scratch(
        states=np.zeros(LANES + 1, game.state_type),
        episode_in=np.zeros(LANES, np.uint64),
        lanes=np.arange(LANES, dtype=np.uint64),
        choices=np.zeros((1, LANES)),
        amounts=np.zeros(len(game.outputs)),
        sampled_every=game.sampled_every,
        rival=_rival(game, opponent) if game.seats == 2 else None,
    )


def _rival(game: Game[Any], opponent: Player) -> Rival:
    # The coach gets an idle network, so that one compiled loop serves both kinds of opponent.
    compiled = (opponent or idle_network(game)).compiled
    return Rival(opponent is not COACH, compiled, new_bundle(compiled, 0))


def _groups(
    game: Game[Any], seeds: np.ndarray, opponents: Sequence[Player]
) -> Iterator[tuple[Any, Scratch, np.ndarray]]:
    """Yield the rules, the work arrays and the rows of episodes with one opponent and one world."""
    met = opponents_met(seeds, opponents)
    for place in np.unique(met).tolist():
        rows, scratch = np.flatnonzero(met == place), new_scratch(game, opponents[place])
        for rules, own in _by_rules(game, seeds[rows]):
            yield rules, scratch, rows[own]


def _blank_arrays(game: Game[Any], count: int) -> EpisodeArrays:
    return EpisodeArrays(
        results=np.zeros(count, RESULT),
        observed=np.zeros((count, len(game.inputs)), SUMS),
        behaviours=np.zeros((count, len(game.measures))),
    )


def _by_rules(game: Game[Any], seeds: np.ndarray) -> list[tuple[Any, np.ndarray]]:
    """Group episodes by their world. Return each world's `rules` with the rows of its seeds."""
    if not game.has_many_worlds:
        return [(game.rules, np.arange(len(seeds)))]
    return [(game.rules_for(seed), np.flatnonzero(seeds == seed)) for seed in set(seeds.tolist())]

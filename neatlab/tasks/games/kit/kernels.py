"""Compiles the rollout's templates for one game, when that game is first played."""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

from neatlab.compiled import kernel, lean_kernel
from neatlab.tasks.games.kit import rollout
from neatlab.tasks.games.kit.game import Game


class Kernels(NamedTuple):
    """See `rollout` and `Game` for what each does."""

    play: Callable[..., None]
    play_until: Callable[..., None]
    begin: Callable[..., None]
    observe: Callable[..., None]
    act_and_observe: Callable[..., float]
    measure: Callable[..., None]


@cache
def kernels_of(game: type[Game[Any]]) -> Kernels:
    names = vars(rollout) | {
        "start": game.start,
        "observe": game.observe,
        "step": game.step,
        "fitness": game.fitness or rollout.score_as_fitness,
        "measure": game.measure or game.observe,
        "read_action": rollout.read_amounts if game.is_continuous else rollout.read_choice,
    }
    for name in ("begin", "act", "act_and_observe", "play_until", "play_bundle", "play"):
        copy = FunctionType(names[name].__code__, names)
        copy.__qualname__ = f"{game.__name__}.{name}"  # names its files in the cache
        names[name] = kernel(copy) if name == "play" else lean_kernel(copy)
    return Kernels(*(names[name] for name in Kernels._fields))

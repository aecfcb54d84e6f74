"""This module lets a human play against a network, in any game that has keys."""

from collections.abc import Sequence, Set
from typing import Any

from neatlab.network.forward import Controller
from neatlab.network.network import Network
from neatlab.tasks.games.kit.crowd import GameCrowd
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.picture import Figure, Picture
from neatlab.tasks.games.kit.playthrough import Playthrough
from neatlab.tasks.scenes import LEFT_KEYS, Canvas, MatchScene
from neatlab.tasks.seats import COACH, PERSON, Rival


class KeyboardMatch(MatchScene):
    """A match in which a human plays an episode of a game with its keys."""

    def __init__(self, human: Playthrough) -> None:
        game = human.game
        self.frames_per_second = game.human_steps_per_second or game.steps_per_second
        self.keys = {key: what for key, (what, _) in game.keys.items()}
        self._human = human

    def _note_ending(self) -> None:
        if self._human.is_over:
            self.ending = self._human.ending or "out of time"


class GameMatch(KeyboardMatch):
    """In a game for one, the human and the network each play the seed on their own."""

    def __init__(self, game: Game[Any], network: Network, seed: int) -> None:
        super().__init__(Playthrough(game, seed))
        self._rival = GameCrowd(game, [network], seed, game.step_limit)

    def advance(self, held: Set[str]) -> None:
        human = self._human
        human.press(held)
        self._rival.seek(int(human.state["steps"]))
        self.scores = float(human.state["score"]), float(self._rival.scores[0])
        self._note_ending()

    def draw(self, canvas: Canvas, colours: Sequence[str]) -> Picture:
        rivals = [Figure(self._rival.states[0], colour) for colour in colours[1:]]
        return self._human.draw(canvas, *rivals, colour=colours[0])


class HeadToHead(KeyboardMatch):
    """In a game for two, the human takes the seat that the seed tells, and the rival the other."""

    def __init__(self, game: Game[Any], rival: Rival, seed: int) -> None:
        super().__init__(Playthrough(game, seed, COACH if rival is PERSON else rival))
        self._is_shared = rival is PERSON
        if self._is_shared:
            self.keys = {**{LEFT_KEYS[key]: what for key, what in self.keys.items()}, **self.keys}

    @property
    def rivals_controller(self) -> Controller | None:
        return self._human.rival

    def advance(self, held: Set[str]) -> None:
        human = self._human
        if self._is_shared:
            by_seat = {key for key, own in LEFT_KEYS.items() if own in held}, held
            states = human.state, human.rivals_state()
            human.act(*(human.game.action_for(by_seat[each.own_seat], each) for each in states))
        else:
            human.press(held)
        self.scores = float(human.state["score"]), 0.0 - float(human.state["score"])
        self._note_ending()

    def draw(self, canvas: Canvas, colours: Sequence[str]) -> Picture:
        return self._human.draw(canvas, colour=colours[0])

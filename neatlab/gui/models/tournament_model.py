"""Holds the contest of a game for two: all play all in the background, and one game is on show."""

from collections.abc import Sequence

from neatlab.engine.agent import Agent
from neatlab.engine.evaluation.testing import fresh_seeds
from neatlab.exchange.contest import Entrant
from neatlab.exchange.tournament import STARTS, Tournament, play_tournament
from neatlab.gui.models.contest_model import ContestModel
from neatlab.gui.models.job import JobContext
from neatlab.runs.groups import AgentGroup
from neatlab.tasks.seats import from_seat

SEEDS = fresh_seeds(
    0, count=STARTS
)  # those of `neatlab tournament`, so that both give the same table


class TournamentModel(ContestModel):
    """Plays a tournament between the entrants, and animates the games of one pair."""

    noun = "game"

    played: Tournament | None = None
    pair = 0, 1  # the indices of the entrants on the left and on the right
    _players: Sequence[Agent] = ()  # each of the pair, facing the other

    @property
    def group(self) -> AgentGroup | None:
        left = list(self._players[:1])
        return AgentGroup(left, [0], self._seed, self._limit, 1) if left else None

    @property
    def names(self) -> list[str]:
        pair = self.pair if self._players else ()
        return [" against ".join(self.entrants[each].name for each in pair)]

    @property
    def is_decided(self) -> bool:
        return self.played is not None and self.is_playing and self.has_finished

    def as_player(self, agent: Agent) -> Agent:
        return next((each for each in self._players if each.network is agent.network), agent)

    def episode_of(self, agent: Agent) -> tuple[int, int] | None:
        if agent not in self._players:
            return None
        return from_seat(self._seed, self._players.index(agent)), self._limit

    def load(self, host: Entrant | None) -> None:
        self.played, self.pair, self._players = None, (0, 1), []
        super().load(host and host._replace(agent=host.agent.facing_coach()))

    def challenge(self, entrant: int) -> None:
        """Put an entrant on the left, against the one that was there."""
        if entrant != self.pair[0]:
            self.pair, self._round = (entrant, self.pair[0]), 0
            self._play_pair()

    def race_again(self) -> None:
        if self._players:
            self._round += 1
            self._play_pair()

    @property
    def _seed(self) -> int:
        """Return the seed of the game on show. The first is typical of the pair's match."""
        first = self.played.matches[self.pair].typical_start if self.played else 0
        return from_seat(int(SEEDS[(first + self._round) % len(SEEDS)]), 0)

    def _race(self, entrants: list[Entrant]) -> None:
        def play(context: JobContext) -> Tournament:
            host, executor = context.prepare(entrants[0].agent)
            return play_tournament(executor, host, entrants, SEEDS, context.report)

        self.entrants = entrants
        if len(entrants) > 1:
            self.job.start(play, self._show_final)
        self.changed.emit()

    def _show_final(self, played: Tournament) -> None:
        self.job.cancel()  # which ends its workers
        self.played = played
        self.pair = played.standings[0].entrant, played.standings[1].entrant
        self._play_pair()

    def _play_pair(self) -> None:
        pair = [self.entrants[each] for each in self.pair]
        self._players = left, _ = [
            own.agent.facing(other.name, other.agent.network) for own, other in (pair, pair[::-1])
        ]
        self._play_group([left], self._seed, left.spec.step_limit)
        self.changed.emit()

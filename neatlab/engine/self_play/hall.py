"""The hall of fame holds a run's champion and a bounded number of the champions before it."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from neatlab.engine.self_play.matches import Tally
from neatlab.engine.self_play.ratings import fit_ratings
from neatlab.engine.self_play.settings import SelfPlaySettings
from neatlab.network.network import Network
from neatlab.tasks.seats import COACH, Player, idle_network
from neatlab.tasks.task import Spec


class HallMember(NamedTuple):
    """A champion in the hall of fame. It goes by the generation in which it became the champion."""

    generation: int
    genome: int
    rating: float
    against_coach: Tally


class Opponent(NamedTuple):
    name: str  # as it follows the word "against"
    player: Player


class Hall(NamedTuple):
    """The hall lists its members from the oldest to the run's champion, with their networks."""

    members: tuple[HallMember, ...] = ()
    networks: Mapping[int, Network] = {}  # by generation, in the same order

    def with_champion(self, champion: HallMember, network: Network, size: int) -> Self:
        """Return the hall with a new champion, and with at most `size` earlier ones."""
        members = [*self.members, champion]
        while len(members) > size + 1:
            del members[_least_needed([each.generation for each in members])]
        networks = {**self.networks, champion.generation: network}
        kept = {each.generation: networks[each.generation] for each in members}
        return type(self)(tuple(members), kept)

    @property
    def ratings(self) -> dict[int, float]:
        return {each.generation: each.rating for each in self.members}

    def coachs_rating(self) -> float:
        """Return the rating that best explains the members' games against the coach."""
        matches = [(each.generation, -1, each.against_coach) for each in self.members]
        return fit_ratings(matches, self.ratings)[-1].points

    def training_opponents(self, settings: SelfPlaySettings, spec: Spec) -> list[Opponent]:
        """Return the opponents of the next generation. Each episode's seed tells one of them."""
        if settings.opponents == "coach":
            return [Opponent(spec.coach, COACH)]
        if settings.opponents == "saved champion":
            return [Opponent("the saved champion", settings.saved_network())]
        if not self.members:
            return [Opponent("an idle player", idle_network(spec))]
        *earlier, champion = (
            Opponent(f"the champion of generation {generation}", network)
            for generation, network in self.networks.items()
        )
        return [*earlier, *[champion] * max(len(earlier), 1)]


def _least_needed(generations: list[int]) -> int:
    """Return the place of the member to drop, so that the rest spread over the run's later half."""
    if generations[0] < generations[-1] // 2:
        return 0
    inner = range(1, len(generations) - 1)
    return min(inner, key=lambda place: generations[place + 1] - generations[place - 1])

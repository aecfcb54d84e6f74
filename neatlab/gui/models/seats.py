"""Says who has each seat of a game for two, and seats whomever the user chooses.

The seats keep little state of their own. A network in a seat is the selected genome or its
opponent, and a person in a seat means that the game's view is Play it.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject

from neatlab.core.errors import SettingsError
from neatlab.core.files import stem_as_text
from neatlab.core.streams import fresh_seed
from neatlab.engine.agent import Agent
from neatlab.engine.self_play.settings import training_against
from neatlab.exchange.contest import Entrant
from neatlab.exchange.opening import open_champion
from neatlab.gui import wording
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.playback import Playback
from neatlab.gui.models.selection import Selection
from neatlab.gui.models.stage import StageModel, View
from neatlab.tasks.seats import COACH, PERSON, Rival, from_seat, seat_of
from neatlab.tasks.task import THE_COACH


class Occupant(NamedTuple):
    name: str  # as it follows the word "against"
    player: Rival
    agent: Agent | None = None  # a network that can be selected has one
    generation: int | None = None  # in the open run


A_PERSON = Occupant("a person", PERSON)


def champion_of(agent: Agent) -> Occupant:
    """Return one of the open run's champions as an occupant."""
    generation = agent.origin.generation
    return Occupant(f"the champion of generation {generation}", agent.network, agent, generation)


class Seats(QObject):
    def __init__(
        self, parent: QObject, lab: Lab, selection: Selection, playback: Playback, stage: StageModel
    ) -> None:
        super().__init__(parent)
        self._lab = lab
        self._selection = selection
        self._playback = playback
        self._stage = stage
        self._chosen: dict[Rival, Occupant] = {}  # the last pair that the user has seated

    @property
    def own_seat(self) -> int:
        """The seat of the person in Play it, or else that of the selected genome."""
        return seat_of(self._stage.match.seed if self._is_playing else self._playback.seed)

    @property
    def taken(self) -> list[Occupant]:
        """The occupants of the left and the right seat, or none unless a game for two is on."""
        pair = self._playing() if self._is_playing else self._watched()
        return pair[::-1] if self.own_seat else pair

    @property
    def coach(self) -> Occupant:
        agent = self._selection.agent
        return Occupant(agent.spec.coach if agent else THE_COACH, COACH)

    def can_seat_coach(self, seat: int) -> bool:
        """Return whether the coach may sit here, which takes a genome or a person opposite."""
        other = self.taken[1 - seat]
        return other.agent is not None or other.player is PERSON

    def sit(self, seat: int, occupant: Occupant) -> None:
        if pair := self.taken:
            pair[seat] = occupant
            self._seat(pair, self.own_seat, fresh_seed())

    def change_sides(self) -> None:
        self._seat(self.taken[::-1], 1 - self.own_seat, self._playback.seed)

    def watch(self, left: Occupant, right: Occupant, seed: int) -> None:
        self._seat([left, right], 0, seed)

    def sit_champion(self, seat: int, generation: int) -> None:
        """Seat the network that was the champion in a generation, once it has been read."""
        saved, newest = self._lab.file_when_saved(), self._lab.champion
        assert newest is not None

        def read() -> Occupant:
            return champion_of(saved().champion(generation).in_world_of(newest.task, newest.spec))

        self._lab.background.submit(read, lambda occupant: self.sit(seat, occupant), self)

    def sit_file(self, seat: int, path: Path) -> None:
        def sit(entrant: Entrant) -> None:
            self.sit(seat, Occupant(entrant.name, entrant.agent.network, entrant.agent))

        title = (self._selection.agent or self._lab.draft.experiment).task.title
        self._read(path, title, self._selection.agent, sit)

    def train_against(self, path: Path) -> None:
        """Make a saved champion the opponent in the run's training."""
        draft = self._lab.draft

        def edit(entrant: Entrant) -> None:
            draft.edit(training_against(entrant.agent.network))

        self._read(path, draft.experiment.task.title, self._lab.champion, edit)

    def _read(
        self, path: Path, title: str, host: Agent | None, then: Callable[[Entrant], None]
    ) -> None:
        """Read a champion of the game with this title, and move it to the world of any host."""

        def read() -> Entrant:
            name, agent = entrant = Entrant(stem_as_text(path), open_champion(path))
            if agent.task.title != title:
                raise SettingsError(f"{name} plays {agent.spec.title}, and not {title}.")
            return entrant.beside(host.facing_coach()) if host else entrant

        self._lab.background.submit(read, then, self)

    @property
    def _is_playing(self) -> bool:
        return self._stage.view is View.PLAY

    def _playing(self) -> list[Occupant]:
        match = self._stage.match
        if match.task is None or match.task.seats != 2:
            return []
        if match.opponent:
            return [A_PERSON, self._as_occupant(match.opponent)]
        if match.stand_in is None:
            return [A_PERSON, self.coach]
        return [A_PERSON, Occupant(*match.stand_in)]

    def _watched(self) -> list[Occupant]:
        agent = self._playback.agent
        if agent is None or agent.task.seats != 2:
            return []
        opponent = agent.task.opponent_on(self._playback.seed)
        other = self._chosen.get(opponent) if opponent else None
        return [self._as_occupant(agent), other or Occupant(agent.spec.opponent, opponent)]

    def _as_occupant(self, selected: Agent) -> Occupant:
        if selected.network in self._chosen:
            return self._chosen[selected.network]
        name, origin = self._selection.caption, self._selection.origin
        if origin is None:
            return Occupant(name, selected.network, selected)
        name = ("" if name.startswith("Genome") else "the ") + name[:1].lower() + name[1:]
        return Occupant(name, selected.network, selected, origin.generation)

    def _seat(self, pair: list[Occupant], own: int, seed: int) -> None:
        """Show a game between these two, seen from the seat `own` unless the coach has that."""
        self._chosen = {each.player: each for each in pair}
        seats = own, 1 - own
        if people := [seat for seat in seats if pair[seat].player is PERSON]:
            self._play(people[0], pair[1 - people[0]])
        elif networks := [seat for seat in seats if pair[seat].agent]:
            self._stage.show(View.CHAMPION)
            self._select(pair[networks[0]], pair[1 - networks[0]])
            self._playback.show_seed(from_seat(seed, networks[0]))

    def _play(self, seat: int, other: Occupant) -> None:
        if other.agent:
            self._select(other, self.coach)
        task = (self._selection.current or self._lab.draft.experiment).task
        self._stage.match.take_seat(task, seat, None if other.agent else (other.name, other.player))
        self._stage.show(View.PLAY)
        self._stage.play_again()

    def _select(self, own: Occupant, other: Occupant) -> None:
        assert own.agent is not None
        assert other.player is not PERSON
        selection = self._selection
        is_coach = other.player is COACH
        agent = own.agent.facing_coach() if is_coach else own.agent.facing(other.name, other.player)
        if agent is selection.leader:
            selection.follow_live()
        elif own.generation is None:
            selection.show(agent, own.name)
        else:
            selection.show_own(agent, title_of(own), own.generation)


def title_of(occupant: Occupant) -> str:
    """Return an occupant's name as a heading. That of a file stays as its owner wrote it."""
    is_file = occupant.agent is not None and occupant.generation is None
    name = occupant.name.replace("the champion", "champion").replace("the best", "best")
    return occupant.name if is_file else wording.capitalised(name)

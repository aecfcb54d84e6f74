"""Which species a breeding founded and ended, for the generation's events."""

import numpy as np

from neatlab.algorithms.event import Event, SpeciesEnded, SpeciesFounded
from neatlab.algorithms.population import NOBODY
from neatlab.algorithms.species.state import NeatState


def with_turnover(
    scored: NeatState, bred: NeatState, homes: np.ndarray, generation: int, patience: int
) -> NeatState:
    """`bred`, with where its new species came from and why the removed ones went.

    `homes` names the species that bred each member.
    """
    founded = splits(bred, homes, scored.next_species)
    if not len(bred.stagnated):
        return bred._replace(founded=founded, outranked=bred.stagnated)
    is_early = generation - 1 - scored.species["improved"] <= patience
    early = set(scored.species["id"][is_early].tolist())
    is_outranked = np.array([each in early for each in bred.stagnated.tolist()], bool)
    return bred._replace(
        founded=founded,
        stagnated=bred.stagnated[~is_outranked],
        outranked=bred.stagnated[is_outranked],
    )


def splits(state: NeatState, homes: np.ndarray, first_new: int) -> np.ndarray:
    """A row for each new species: its id, and that of the species that bred its founder."""
    joined = state.population.members["species"]
    new = [species for species in state.species["id"].tolist() if species >= first_new]
    origins = [int(homes[(joined == species).argmax()]) for species in new]
    rows = [(own, NOBODY if home == own else home) for own, home in zip(new, origins, strict=True)]
    return np.array(rows, np.int64).reshape(-1, 2)


def species_events(state: NeatState) -> list[Event]:
    causes = {"stagnant": state.stagnated, "outranked": state.outranked, "empty": state.emptied}
    ended = [
        SpeciesEnded(species=species, cause=cause)
        for cause, gone in causes.items()
        for species in gone.tolist()
    ]
    founded = [SpeciesFounded(species=own, parent=home) for own, home in state.founded.tolist()]
    return [*ended, *founded]

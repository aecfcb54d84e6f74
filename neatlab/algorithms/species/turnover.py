"""These functions report on a generation's species: new ones, ended ones and their best genomes."""

import numpy as np

from neatlab.algorithms.algorithm import Featured, Report
from neatlab.algorithms.event import Event, SpeciesEnded, SpeciesFounded
from neatlab.algorithms.population import NOBODY
from neatlab.algorithms.species.state import NeatState


def with_turnover(
    scored: NeatState, bred: NeatState, homes: np.ndarray, generation: int, patience: int
) -> NeatState:
    """Return the `bred` state, noting the origin of new species and why the removed ones went.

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
    """Return a row for each new species: its id, and that of the species that bred its founder."""
    joined = state.population.members["species"]
    new = [species for species in state.species["id"].tolist() if species >= first_new]
    origins = [int(homes[(joined == species).argmax()]) for species in new]
    rows = [(own, NOBODY if home == own else home) for own, home in zip(new, origins, strict=True)]
    return np.array(rows, np.int64).reshape(-1, 2)


def species_report(
    state: NeatState, generation: int, ranked: np.ndarray, start: np.ndarray, terms: list[float]
) -> Report:
    """Report each species' best genome, the species that began or ended, and their statistics.

    `ranked` and `start` come from `ranking`. `terms` are the excess, disjoint and weight terms.
    """
    stale = generation - state.species["improved"]
    featured = np.transpose([ranked[start[:-1]], np.diff(start), stale]).tolist()
    statistics = {
        "threshold": state.threshold,
        "species": len(state.species),
        "species_size": len(ranked) / len(state.species),
        "distance_excess": terms[0],
        "distance_disjoint": terms[1],
        "distance_weights": terms[2],
    }
    return Report(statistics, [Featured(*each) for each in featured], _events(state))


def _events(state: NeatState) -> list[Event]:
    causes = {"stagnant": state.stagnated, "outranked": state.outranked, "empty": state.emptied}
    ended = [
        SpeciesEnded(species=species, cause=cause)
        for cause, gone in causes.items()
        for species in gone.tolist()
    ]
    founded = [SpeciesFounded(species=own, parent=home) for own, home in state.founded.tolist()]
    return [*ended, *founded]

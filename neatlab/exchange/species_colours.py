"""Gives each species of a run a colour that no other living species has."""

from collections import Counter

import numpy as np

from neatlab.engine.history.history import History
from neatlab.exchange.palette import SPECIES_COLOURS, SPECIES_COLOURS_FOR_ALL_EYES


class SpeciesColours:
    """A colour depends only on the generations up to the species' birth, so it never changes."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._colours: dict[int, str] = {}
        self._last_given = dict.fromkeys(SPECIES_COLOURS, -1)  # to which species
        self._rows_read = 0

    def of(self, species: int) -> str:
        """The colour as #rrggbb. What is no species of the run has the first colour."""
        if species not in self._colours:
            self._read_new_rows()
        return self._colours.get(species, SPECIES_COLOURS[0])

    def _read_new_rows(self) -> None:
        rows = self.history.featured[self._rows_read :]
        self._rows_read += len(rows)
        _, firsts = np.unique(rows["species"], return_index=True)
        for generation in np.unique(rows["generation"][firsts]).tolist():
            self._colour_newborn(generation)

    def _colour_newborn(self, generation: int) -> None:
        living = self._species_at(generation)
        before = self._species_at(max(generation - 1, 0))
        wearers = Counter(self._colours[each] for each in living if each in self._colours)
        # The colour of a species that has just ended would make the two look like one.
        just_worn = {self._colours[each] for each in before if each in self._colours}

        def drawbacks(colour: str) -> tuple[int, bool, bool, int]:
            is_spare = colour not in SPECIES_COLOURS_FOR_ALL_EYES
            return wearers[colour], colour in just_worn, is_spare, self._last_given[colour]

        for species in living:
            if species not in self._colours:
                colour = min(SPECIES_COLOURS, key=drawbacks)
                self._colours[species] = colour
                self._last_given[colour] = species
                wearers[colour] += 1

    def _species_at(self, generation: int) -> list[int]:
        return sorted(set(self.history.featured_at(generation)["species"].tolist()))

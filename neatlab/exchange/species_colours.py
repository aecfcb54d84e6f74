"""Each species of a run gets a colour that no other living species has."""

from collections import Counter

import numpy as np

from neatlab.engine.history.history import History
from neatlab.exchange.palette import COLOUR_BLIND_SAFE, SPECIES_COLOURS


class SpeciesColours:
    """This assigns colours to species. A species gets its colour at birth, and keeps it."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._colours: dict[int, str] = {}
        self._last_given = dict.fromkeys(SPECIES_COLOURS, -1)  # each colour's newest species
        self._rows_read = 0

    def of(self, species: int) -> str:
        """Return a species' colour as #rrggbb. An unknown species gets the first colour."""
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
        uses = Counter(self._colours[each] for each in living if each in self._colours)
        # The colour of a species that has just ended would make the two look like one.
        just_used = {self._colours[each] for each in before if each in self._colours}

        def drawbacks(colour: str) -> tuple[int, bool, bool, int]:
            is_spare = colour not in COLOUR_BLIND_SAFE
            return uses[colour], colour in just_used, is_spare, self._last_given[colour]

        for species in living:
            if species not in self._colours:
                colour = min(SPECIES_COLOURS, key=drawbacks)
                self._colours[species] = colour
                self._last_given[colour] = species
                uses[colour] += 1

    def _species_at(self, generation: int) -> list[int]:
        return sorted(set(self.history.featured_at(generation)["species"].tolist()))

import numpy as np
import pytest

from neatlab.engine.history.history import History
from neatlab.engine.history.records import GENOME_ROW, GenerationRecord
from neatlab.exchange.palette import SPECIES_COLOURS
from neatlab.exchange.species_colours import SpeciesColours


def comings_and_goings(rng, most):
    living, born = [], 0
    for generation in range(150):
        living = [species for species in living if rng.random() < 0.9]
        while not living or (len(living) < most and rng.random() < 0.75):
            living.append(born)
            born += 1
        rows = np.zeros(len(living), GENOME_ROW)
        rows["generation"], rows["species"] = generation, living
        yield GenerationRecord(generation, {}, rows)


@pytest.mark.parametrize("most", [3, 20, len(SPECIES_COLOURS), 60])
def test_a_species_keeps_its_colour_when_the_run_is_reopened(most):
    records = list(comings_and_goings(np.random.default_rng(most), most))
    live, seen = SpeciesColours(History()), {}
    for record in records:
        live.history.add(record)
        for species in record.featured["species"].tolist():
            assert seen.setdefault(species, live.of(species)) == live.of(species)
    reopened = SpeciesColours(History(records))
    assert {species: reopened.of(species) for species in reversed(seen)} == seen


@pytest.mark.parametrize("most", [3, 20, len(SPECIES_COLOURS)])
def test_living_species_differ_in_colour(most):
    records = list(comings_and_goings(np.random.default_rng(most), most))
    colours = SpeciesColours(History(records))
    for record in records:
        living = record.featured["species"].tolist()
        assert len(set(map(colours.of, living))) == len(living)


def test_an_unknown_species_has_the_first_colour():
    assert SpeciesColours(History()).of(-1) == SPECIES_COLOURS[0]

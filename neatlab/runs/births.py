"""Breeds a past generation again under a trace, to learn how its genomes and shares came about."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from neatlab.algorithms.algorithm import Algorithm
from neatlab.algorithms.birth import Birth, Relative
from neatlab.algorithms.event import SpeciesFounded
from neatlab.algorithms.trace import BreedingTrace, OffspringShares
from neatlab.runs.editing import Changes
from neatlab.runs.generation import breed_generation
from neatlab.runs.rewind import check_rebuilt, rebuild_generation, rebuild_span
from neatlab.storage.run_file import RunFile

FOUNDER = "It is a saved champion that the run started from, and has no parents here."


def trace_birth(file: RunFile, id: int, born: int) -> Birth:
    """How a genome was made, in the generation of its birth."""
    trace, algorithm, search = _breed_again(file, born)
    population = algorithm.population(search)
    (outcome,) = file.outcomes(born, born)
    check_rebuilt(file, born, population, outcome)
    member = population.members["id"].tolist().index(id)
    child = Relative.of(population, member, outcome.standings().selection_fitness)
    if born == 0 and member < len(file.experiment.founders):
        return Birth(child, FOUNDER)
    birth = trace.birth(population, member)
    assert np.array_equal(birth.child.connections, child.connections), "the trace bred another"
    return birth._replace(child=child)


def trace_shares(file: RunFile, generation: int) -> OffspringShares | None:
    """How a generation's species shared the next one or, if it is the last, how they will."""
    trace, _, _ = _breed_again(file, generation + 1)
    return trace.shares


def rebuild_splits(
    file: RunFile, first: int, last: int, report: Callable[[float], None]
) -> Iterator[SpeciesFounded]:
    """The species that these generations founded, for a run that did not record them."""
    for past in rebuild_span(file, first - 1, last):
        report(max(past.generation - first, 0) / (last - first + 1))
        yield from (event for event in past.events if isinstance(event, SpeciesFounded))


def _breed_again(file: RunFile, generation: int) -> tuple[BreedingTrace, Algorithm[Any], Any]:
    """The trace, and the algorithm with its state once it has bred the generation."""
    search = rebuild_generation(file, generation - 1).search if generation else None
    records = file.records(generation, generation)
    changes = Changes(records[0].edits, records[0].events) if records else Changes()
    experiment = file.experiment_at(generation)
    trace = BreedingTrace()
    search = breed_generation(experiment, file.spec, search, generation, changes, trace)
    return trace, experiment.algorithm(file.spec), search

"""Breeds a past generation again under a trace, to learn how its genomes and shares came about."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from neatlab.algorithms.algorithm import Population
from neatlab.algorithms.birth import Birth, Relative
from neatlab.algorithms.event import SpeciesFounded
from neatlab.algorithms.trace import BreedingTrace, OffspringShares
from neatlab.runs.editing import Changes
from neatlab.runs.generation import breed_generation
from neatlab.runs.rewind import PastGeneration, check_rebuilt, rebuild_generation, rebuild_span
from neatlab.storage.run_file import RunFile

FOUNDER = "It is a saved champion that the run started from, and has no parents here."


def trace_birth(file: RunFile, id: int, born: int) -> Birth:
    """How a genome was made, in the generation of its birth."""
    last = rebuild_generation(file, born - 1) if born else None
    trace, population = _breed_again(file, last)
    (outcome,) = file.outcomes(born, born)
    check_rebuilt(file, born, population, outcome)
    member = population.members["id"].tolist().index(id)
    fitness = float(outcome.evaluations["fitness"][member])
    child = Relative.of(population, member)._replace(fitness=fitness)
    if born == 0 and member < len(file.experiment.founders):
        return Birth(child, FOUNDER)
    birth = trace.birth(population, member)
    assert np.array_equal(birth.child.connections, child.connections), "the trace bred another"
    parents = [each._replace(fitness=_fitness(file, each, last)) for each in birth.parents]
    stand_in = _stand_in(file, last) if last and parents else ""
    method = birth.method + f" Parents were chosen by {stand_in}." * bool(stand_in)
    return birth._replace(child=child, method=method, parents=parents)


def trace_shares(file: RunFile, generation: int) -> OffspringShares | None:
    """How a generation's species shared the next one or, if it is the last, how they will."""
    scored = rebuild_generation(file, generation)
    shares = _breed_again(file, scored)[0].shares
    if shares and (stand_in := _stand_in(file, scored)):
        return shares._replace(rule=f"In place of fitness stands {stand_in}. {shares.rule}")
    return shares


def rebuild_splits(
    file: RunFile, first: int, last: int, report: Callable[[float], None]
) -> Iterator[SpeciesFounded]:
    """The species that these generations founded, for a run that did not record them."""
    for past in rebuild_span(file, first - 1, last):
        report(max(past.generation - first, 0) / (last - first + 1))
        yield from (event for event in past.events if isinstance(event, SpeciesFounded))


def _breed_again(file: RunFile, last: PastGeneration | None) -> tuple[BreedingTrace, Population]:
    """The generation after `last`, or the first."""
    generation = last.generation + 1 if last else 0
    records = file.records(generation, generation)
    changes = Changes(records[0].edits, records[0].events) if records else Changes()
    experiment = file.experiment_at(generation)
    spec = file.spec_at(generation)
    trace = BreedingTrace()
    search = breed_generation(experiment, spec, last and last.search, generation, changes, trace)
    return trace, experiment.algorithm(spec).population(search)


def _fitness(file: RunFile, parent: Relative, last: PastGeneration | None) -> float:
    """In the generation before its child. One from an archive has that of its birth, if stored."""
    if last is None:
        return math.nan
    found = last.outcome.evaluations["fitness"][last.population.members["id"] == parent.id]
    if not len(found):
        featured = file.records(parent.born, parent.born)[0].featured
        found = featured["fitness"][featured["genome"] == parent.id]
    return float(found[0]) if len(found) else math.nan


def _stand_in(file: RunFile, scored: PastGeneration) -> str:
    """What selection went by, if that was not fitness."""
    if not len(scored.outcome.selection):
        return ""
    novelty = file.experiment_at(scored.generation).novelty
    if novelty.random:
        return "a random number"
    return "a rank in novelty" if novelty.weight == 1 else "a rank in novelty and fitness"

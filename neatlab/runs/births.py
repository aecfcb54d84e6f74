"""A past generation is bred again under a trace, to show how each of its genomes was made."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from neatlab.algorithms.birth import Birth, Relative
from neatlab.algorithms.event import SpeciesFounded
from neatlab.algorithms.population import Population
from neatlab.algorithms.trace import BreedingTrace, OffspringShares
from neatlab.engine.setup import Setup
from neatlab.engine.stages.rankers import FitnessRanker, RankerState, ranker_for
from neatlab.engine.stages.search import Search
from neatlab.runs.rewind import (
    PastGeneration,
    check_rebuilt,
    rebuild_generation,
    rebuild_span,
    setup_of,
)
from neatlab.storage.run_file import RunFile

FOUNDER = "It is a saved champion that the run started from, and has no parents here."


def trace_birth(file: RunFile, id: int, born: int) -> Birth:
    """Return how a genome was made: its parents, its crossover and its mutations."""
    last = rebuild_generation(file, born - 1) if born else None
    trace, population = _breed_again(file, last)
    (outcome,) = file.outcomes(born, born)
    check_rebuilt(population, file, born, outcome)
    member = population.members["id"].tolist().index(id)
    fitness = float(outcome.results.evaluations["fitness"][member])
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
    """Return how many offspring each species of a generation got, or will get, and why."""
    scored = rebuild_generation(file, generation)
    shares = _breed_again(file, scored)[0].shares
    if shares and (stand_in := _stand_in(file, scored)):
        return shares._replace(rule=f"In place of fitness stands {stand_in}. {shares.rule}")
    return shares


def rebuild_splits(
    file: RunFile, first: int, last: int, report: Callable[[float], None]
) -> Iterator[SpeciesFounded]:
    """Yield the species that these generations founded, for a run that did not record them."""
    for past in rebuild_span(file, first - 1, last):
        report(max(past.generation - first, 0) / (last - first + 1))
        yield from (event for event in past.events if isinstance(event, SpeciesFounded))


def _breed_again(file: RunFile, last: PastGeneration | None) -> tuple[BreedingTrace, Population]:
    """Breed the generation after `last`, or the first. Return the trace and the population."""
    generation = last.generation + 1 if last else 0
    trace = BreedingTrace()
    return trace, Search(_setup_at(file, generation), last and last.search, trace).ask()


def _setup_at(file: RunFile, generation: int) -> Setup:
    """Return a generation's setup. The one after the file's last has no edits yet."""
    experiment, spec = file.experiment_at(generation), file.spec_at(generation)
    records = file.records(generation, generation)
    return (
        setup_of(records[0], experiment, spec) if records else Setup(experiment, spec, generation)
    )


def _fitness(file: RunFile, parent: Relative, last: PastGeneration | None) -> float:
    """Return a parent's fitness before it bred or, for an archived one, at its birth. Else NaN."""
    if last is None:
        return math.nan
    found = last.outcome.results.evaluations["fitness"][last.population.members["id"] == parent.id]
    if not len(found):
        featured = file.records(parent.born, parent.born)[0].featured
        found = featured["fitness"][featured["genome"] == parent.id]
    return float(found[0]) if len(found) else math.nan


def _stand_in(file: RunFile, scored: PastGeneration) -> str:
    """Return the name of the measure that chose the parents, or "" if that was fitness."""
    if scored.outcome.results.is_ranked_by_fitness:
        return ""
    state = RankerState(giving_up=scored.outcome.giving_up)
    ranker = ranker_for(_setup_at(file, scored.generation), state)
    return "" if type(ranker) is FitnessRanker else ranker.basis

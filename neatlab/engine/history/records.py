"""Each finished generation leaves a record, which plots, tables and the log show."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from neatlab.algorithms.algorithm import Featured
from neatlab.algorithms.event import Event
from neatlab.algorithms.population import Population
from neatlab.algorithms.results import EVALUATION, LARGEST, has_fitness, selection_fitness_of
from neatlab.engine.evaluation.champion import ChampionRecord
from neatlab.network.graphs import enabled_counts

# One member of one generation, as tables show it. For the best of a species, `size` is that
# species' size and `stale` its generations without progress; for any other member they are 0.
GENOME_ROW = np.dtype(
    [
        ("generation", "<i4"),
        ("genome", "<i8"),
        ("born", "<i4"),
        ("species", "<i4"),
        ("size", "<i4"),
        ("stale", "<i4"),
        ("rank", "<i4"),  # 0 is the best of its generation
        ("hidden_nodes", "<i4"),
        ("connections", "<i4"),
        *EVALUATION.descr,
    ]
)


class Edit(NamedTuple):
    """A change to one setting. `scheduled` is its index in the schedule, if it has one."""

    key: str
    old: Any
    new: Any
    scheduled: int | None = None


@dataclass(frozen=True)
class GenerationRecord:
    """A record holds what plots, tables and the log show of a generation. Any thread may read it.

    `champion` is given only when it, or its score, is new. The statistics `evaluations`,
    `env_steps` and `seconds` are totals for the run so far.
    """

    generation: int
    statistics: dict[str, float]
    featured: np.ndarray
    edits: tuple[Edit, ...] = ()
    events: tuple[Event, ...] = ()
    champion: ChampionRecord | None = None
    solved: bool = False  # by the champion as it stands
    ending: str | None = None


def genome_rows(
    population: Population, evaluations: np.ndarray, generation: int, outputs: int
) -> np.ndarray:
    """Return a GENOME_ROW for each member of the population."""
    rows = np.zeros(len(evaluations), GENOME_ROW)
    rows["generation"] = generation
    rows["genome"] = population.members["id"]
    rows["born"], rows["species"] = population.members["born"], population.members["species"]
    genes = np.diff(population.graphs.connection_start)
    rows["rank"][np.lexsort((genes, -selection_fitness_of(evaluations)))] = np.arange(len(rows))
    rows["hidden_nodes"] = np.diff(population.graphs.node_start) - outputs
    rows["connections"] = enabled_counts(population.graphs)
    for field in EVALUATION.names or ():
        rows[field] = evaluations[field]
    return rows


def featured_rows(rows: np.ndarray, featured: list[Featured], kept: list[int]) -> np.ndarray:
    """Return the rows of the genomes to store: the algorithm's, those `kept`, and the fittest."""
    picked = {each.member for each in featured}
    featured = featured + [Featured(member, 0) for member in kept if member not in picked]
    fittest = int(rows["rank"].argmin())
    if all(each.member != fittest for each in featured):
        featured = [Featured(fittest, 0), *featured]
    members, sizes, stale = zip(*featured, strict=True)
    chosen = rows.take(members)
    chosen["size"], chosen["stale"] = sizes, stale
    return chosen


def population_statistics(rows: np.ndarray) -> dict[str, float]:
    """Return a generation's statistics of size and fitness. The mean uses finite fitness only."""
    size = len(rows)
    best = rows[rows["rank"].argmin()]
    fitness = rows["fitness"][np.isfinite(rows["fitness"])].clip(-LARGEST, LARGEST)
    statistics = {
        "population": size,
        "not_finite": size - int(has_fitness(rows).sum()),
        "hidden_nodes": int(rows["hidden_nodes"].sum()) / size,
        "connections": int(rows["connections"].sum()) / size,
    }
    if has_fitness(best):
        statistics["best_fitness"] = float(best["fitness"])
    if len(fitness):
        mean = float(fitness.sum()) / len(fitness)
        statistics |= {
            "mean_fitness": mean,
            "fitness_sd": math.sqrt(float(((fitness - mean) ** 2).sum()) / len(fitness)),
        }
    return statistics

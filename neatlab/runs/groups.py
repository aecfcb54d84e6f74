"""These functions choose a group of a stored run's genomes, to be shown playing together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from neatlab.engine.agent import Agent, Episode
from neatlab.engine.history.genome import Genome
from neatlab.runs.rewind import PastGeneration, rebuild_generation
from neatlab.storage.run_file import RunFile
from neatlab.tasks.seats import opponent_of


class AgentGroup(NamedTuple):
    """A group of agents that play one seed of one task together. The first agent is the best."""

    agents: list[Agent]
    species: list[int]
    seed: int
    limit: int
    size: int  # how many genomes the agents were chosen from

    def place_of(self, agent: Agent | None) -> int | None:
        origin = agent.origin if agent else None
        return next((at for at, each in enumerate(self.agents) if each.origin == origin), None)


def generation_group(
    file: RunFile, generation: int, wanted: int | None = None, only_featured: bool = False
) -> AgentGroup:
    """Return a generation's genomes, set to play the best genome's first training episode.

    If the task cannot show them all, take them at even steps of rank, and include the one `wanted`.
    """
    past = rebuild_generation(file, generation)
    outputs = len(file.spec.outputs)
    rows = past.genome_rows(outputs)
    ranked = rows["rank"].argsort()
    if only_featured:
        (record,) = file.records(generation, generation)
        ranked = ranked[np.isin(rows["genome"][ranked], record.featured["genome"])]
    best = file.agent_of_row(rows[ranked[0]], Genome.of(past.population, ranked[0]))
    assert best.episode is not None
    seed, limit = best.episode.seed, best.episode.limit
    members = ranked[_evenly(len(ranked), best.task.largest_crowd)]
    if wanted in rows["genome"] and wanted not in rows["genome"][members]:
        others = members[: best.task.largest_crowd - 1]
        members = np.append(others, rows["genome"].tolist().index(wanted))
    agents = [_member_agent(best, past, member, rows[member]) for member in members]
    for place, row in enumerate(rows[members]):
        if (row["first_seed"], row["first_limit"]) != (seed, limit):  # its score is from another
            agents[place] = replace(agents[place], episode=None)
    return AgentGroup(agents, rows["species"][members].tolist(), seed, limit, len(ranked))


def generation_agents(file: RunFile, generation: int) -> list[tuple[Agent, np.void, np.ndarray]]:
    """Return each genome of a generation as (agent, GENOME_ROW, behaviour), the best first."""
    past = rebuild_generation(file, generation)
    rows = past.genome_rows(len(file.spec.outputs))
    first = file.agent(Genome.of(past.population, 0), generation)
    behaviours = past.outcome.results.behaviours
    opponents = file.training_opponents(generation) if first.task.seats == 2 else []
    others = [first.facing(*opponent) for opponent in opponents] or [first]
    met = opponent_of(rows["first_seed"], len(others))
    return [
        (
            _member_agent(others[met[member]], past, member, rows[member]),
            rows[member],
            behaviours[member],
        )
        for member in rows["rank"].argsort()
    ]


def champion_group(file: RunFile, generations: Sequence[int], most: int) -> AgentGroup:
    """Return champions from across the run, set to play the newest's first validation episode."""
    newest = file.champion(generations[-1])
    assert newest.episode is not None
    places = _evenly(len(generations), min(most, newest.task.largest_crowd))
    champions = [file.champion(generations[-1 - place]) for place in places]
    agents = [agent.in_world_of(newest.task, newest.spec) for agent in champions]
    episode = newest.episode
    return AgentGroup(
        agents, list(range(len(agents))), episode.seed, episode.limit, len(generations)
    )


def _member_agent(other: Agent, past: PastGeneration, member: int, row: np.void) -> Agent:
    """Return a genome as an agent, with the task and scaling of `other`, of the same generation."""
    genome = Genome.of(past.population, member)
    seed, limit, score = row[["first_seed", "first_limit", "first_score"]].item()
    return replace(
        other,
        network=replace(other.network, nodes=genome.nodes, connections=genome.connections),
        origin=other.origin.with_changes(
            genome=genome.id, born=genome.born, parents=genome.parents
        ),
        episode=Episode(seed=seed, limit=limit, score=score),
    )


def _evenly(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)

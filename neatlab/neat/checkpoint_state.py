"""These functions turn a scored generation into a checkpoint, and back."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from neatlab.algorithms.population import newborn
from neatlab.neat.checkpoint_file import Checkpoint, CheckpointFacts
from neatlab.neat.config import Config, file_of
from neatlab.neat.generation import ScriptGeneration
from neatlab.neat.genome import DefaultGenome, location_of
from neatlab.neat.own_attributes import OwnAttributes, pack_attributes
from neatlab.network.graphs import Graphs
from neatlab.storage.run_file import RunFile


def checkpoint_of(
    scored: ScriptGeneration,
    newest: Sequence[DefaultGenome],
    best: DefaultGenome,
    file: RunFile,
    config: Config,
    settings: dict[str, Any],
) -> Checkpoint:
    """Pack a scored generation, the best genome so far, and the script's attributes on `newest`."""
    best_pool, place = location_of(best, config)
    facts = CheckpointFacts(
        run=str(file.path),
        run_id=file.id,
        run_generation=scored.number_in_run,
        generation=scored.number,
        inputs=scored.pool.inputs,
        outputs=scored.pool.outputs,
        config_path=str(file_of(config).path),
        config=file_of(config).lines,
        settings=settings,
        created=scored.species.created,
        improved=scored.species.improved,
        random_state=random.getstate(),
    )
    return Checkpoint(
        facts.model_dump_json(),
        np.concatenate([scored.members, newborn(best.key, 1, 0)]),
        np.array([*scored.fitness, best.fitness], np.float64),
        Graphs.joined([scored.pool.genes, best_pool.genes.take(np.array([place]))]),
        pack_attributes(config, [*scored.genomes, *newest], best),
    )


def restore_into(
    scored: ScriptGeneration, checkpoint: Checkpoint, attributes: OwnAttributes
) -> DefaultGenome:
    """Give a generation the checkpoint's fitnesses and species. Return the best genome so far."""
    facts, members, fitness = checkpoint.facts, checkpoint.members, checkpoint.fitness.tolist()
    scored.pool.inputs, scored.pool.outputs = facts.inputs, facts.outputs
    scored.number_in_run = facts.run_generation
    scored.fitness = fitness[:-1]
    scored.species.created.update(facts.created)
    scored.species.improved.update(facts.improved)
    best = DefaultGenome(int(members[-1]["id"]), (scored.pool, len(members) - 1))
    for genome, value in zip([*scored.genomes, best], fitness, strict=True):
        owner = "best_genome" if genome is best else genome.key
        vars(genome).update(attributes.get(owner, {}), fitness=value)
    return best

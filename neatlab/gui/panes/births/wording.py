"""How a birth reads in the window."""

import math
from string import ascii_uppercase

import numpy as np

from neatlab.algorithms.algorithm import NOBODY
from neatlab.algorithms.birth import Birth, Relative
from neatlab.gui import wording
from neatlab.runs.ancestry import Genes, connection_name, node_name
from neatlab.runs.mutation import Mutation
from neatlab.tasks.task import Spec


def letter(parent: int) -> str:
    """A, B and so on, and then A2, B2."""
    lap, place = divmod(parent, len(ascii_uppercase))
    return ascii_uppercase[place] + (str(lap + 1) if lap else "")


def identity(genome: Relative) -> str:
    return "made by hand" if genome.id == NOBODY else f"genome {genome.id}"


def standing(genome: Relative) -> str:
    """Its role, its fitness and its share of a mean, as far as it has them."""
    fitness = (
        f"fitness {wording.number(round(genome.fitness, 4) or 0)}"
        if math.isfinite(genome.fitness)
        else ""
    )
    share = f"share {genome.share:.0%}" if math.isfinite(genome.share) else ""
    return ", ".join(filter(None, [genome.role or fitness, share]))


def headline(child: Relative, generation: int) -> str:
    """For a genome of the run that is on show in this generation."""
    born = f"Genome {child.id}, born in generation {child.born}"
    return born + f", and passed on unchanged to {generation}" * (generation > child.born)


def mutation_text(birth: Birth, spec: Spec) -> str:
    """What mutation did, as a sentence. It is empty if nothing changed."""
    mutation = Mutation.of(birth)
    if birth.inherited is None or mutation.is_empty:
        return ""
    links = birth.child.connections
    alone = links[np.isin(links["innovation"], mutation.new_alone)]
    changes = [f"added {node_name(key, spec)}" for key in mutation.new.nodes]
    changes += [f"added {connection_name(link, spec)}" for link in alone]
    changes += [f"removed {node_name(key, spec)}" for key in mutation.lost.nodes]
    changes += [
        f"{'enabled' if link['enabled'] else 'disabled'} {connection_name(link, spec)}"
        for link in links[np.isin(links["innovation"], mutation.switched.connections)]
    ]
    for verb, genes, nouns in (
        ("removed", Genes((), mutation.lost.connections), ("", "connection")),
        ("changed", Genes(mutation.switched.nodes), ("activation", "")),
        ("changed", mutation.changed, ("bias", "weight")),
    ):
        counts = [_counted(len(own), noun) for own, noun in zip(genes, nouns, strict=True) if own]
        changes += [f"{verb} {' and '.join(reversed(counts))}"] * bool(counts)
    listed = ", ".join(changes[:-1]) + ", and " * (len(changes) > 1) + changes[-1]
    return f"Mutation {listed}."


def _counted(count: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{plural * (count != 1)}"

"""The captions and sentences that describe a birth."""

import math
from collections import Counter
from string import ascii_uppercase

import numpy as np

from neatlab.algorithms.birth import BLEND, Birth, Relative
from neatlab.algorithms.genes.alignment import aligned
from neatlab.algorithms.population import NOBODY
from neatlab.algorithms.species.distance import DistanceCoefficients, distance_terms
from neatlab.gui import wording
from neatlab.network.network import Network
from neatlab.runs.ancestry import Genes, connection_name, node_name
from neatlab.runs.mutation import Mutation
from neatlab.settings.values import Settings
from neatlab.tasks.task import Spec

MOST_LISTED = 3


def letter(parent: int) -> str:
    """Return a parent's letter: A, B and so on, and after Z then A2, B2."""
    lap, place = divmod(parent, len(ascii_uppercase))
    return ascii_uppercase[place] + (str(lap + 1) if lap else "")


def identity(genome: Relative) -> str:
    return "made by hand" if genome.id == NOBODY else f"genome {genome.id}"


def standing(genome: Relative) -> str:
    """Return a genome's role or fitness, and its share of a weighted mean if it has one."""
    fitness = (
        f"fitness {wording.number(round(genome.fitness, 4) or 0)}"
        if math.isfinite(genome.fitness)
        else ""
    )
    share = f"share {genome.share:.0%}" if math.isfinite(genome.share) else ""
    return ", ".join(filter(None, [genome.role or fitness, share]))


def headline(child: Relative, generation: int) -> str:
    """Return the heading for a genome of the run that was selected in `generation`."""
    born = f"Genome {child.id}, born in generation {child.born}"
    return born + f", and passed on unchanged to {generation}" * (generation > child.born)


def disabled_text(birth: Birth) -> str:
    """Explain any genes that are enabled in the parent that gave them, yet arrive disabled."""
    if birth.inherited is None:
        return ""
    links = birth.inherited.connections
    off = [each.connections["innovation"][~each.connections["enabled"]] for each in birth.parents]
    reasons = [
        f"gene {number}, disabled in {letter(carrier)}"
        for (number, is_on), donor in zip(
            links[["innovation", "enabled"]].tolist(),
            birth.inherited.connection_donors,
            strict=True,
        )
        if not is_on and (donor == BLEND or number not in off[donor])
        for carrier in [place for place, numbers in enumerate(off) if number in numbers][:1]
    ]
    listed = "; ".join(reasons[:MOST_LISTED]) + "; and others" * (len(reasons) > MOST_LISTED)
    rule = "A gene that either parent has disabled usually stays so"
    return f"{rule}: here {listed}." if reasons else ""


def mutation_text(birth: Birth, spec: Spec) -> str:
    """Return a sentence on what mutation did, or "" if it changed nothing."""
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
        counts = [
            wording.counted(len(own), noun) for own, noun in zip(genes, nouns, strict=True) if own
        ]
        changes += [f"{verb} {' and '.join(reversed(counts))}"] * bool(counts)
    listed = ", ".join(changes[:-1]) + ", and " * (len(changes) > 1) + changes[-1]
    return f"Mutation {listed}."


def distance_text(one: Network, mate: Network, settings: Settings) -> str:
    """Add up the compatibility distance between two genomes, term by term."""
    coefficients = DistanceCoefficients.of(settings, one.inputs, one.outputs)
    terms = distance_terms(one.connections.copy(), mate.connections.copy(), coefficients)
    excess, disjoint, weights = terms
    threshold = settings["speciation.threshold"]
    counts = Counter(aligned(one.connections, mate.connections)["kind"].tolist())
    return (
        f"Distance to the mate: {sum(terms):.3f} = {excess:.3f} for {counts['excess']} excess "
        f"genes + {disjoint:.3f} for {counts['disjoint']} disjoint + {weights:.3f} for the weights "
        f"of {counts['matching']} matching. The threshold is {threshold:.3f}."
    )

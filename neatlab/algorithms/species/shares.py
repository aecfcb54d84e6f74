"""These functions explain, step by step, how each of NEAT's species earned its children."""

import numpy as np

from neatlab.algorithms.species.niches import FEWEST_CHILDREN, child_claims, child_counts
from neatlab.algorithms.species.offspring import earned_shares
from neatlab.algorithms.species.settings import PopulationSettings
from neatlab.algorithms.species.state import NeatState
from neatlab.algorithms.trace import OffspringShares, ShareStep

_SIZE = "How many genomes it had"


def classic_shares(
    scored: NeatState,
    adjusted: np.ndarray,
    alive: np.ndarray,
    children: np.ndarray,
    settings: PopulationSettings,
) -> OffspringShares:
    """Explain how classic breeding shared the offspring. The arrays have an entry per species."""
    species, sizes = np.unique(scored.population.members["species"], return_counts=True)
    lowest = scored.selection_fitness.min()
    shares = np.full(len(species), np.nan)
    shares[alive] = earned_shares(adjusted[alive], settings)
    power = f" to the power {settings.pressure:g}" if settings.pressure != 1 else ""
    rule = f"Adjusted is the mean fitness less the lowest of all, {round(lowest, 4) or 0:.4g}. "
    rule += f"The {settings.size} children are shared in proportion to it{power}"
    if settings.smoothing:
        rule += f", and sizes move {1 - settings.smoothing:.0%} of the way there"
    steps = [
        ShareStep("Size", sizes, _SIZE),
        ShareStep("Mean", adjusted + lowest, "The mean fitness of its genomes"),
        ShareStep("Adjusted", adjusted, "Its mean, less the lowest fitness in the population"),
        ShareStep("Share", shares, f"Its part of the sum of adjusted fitness{power}", True),
        ShareStep(
            "Children",
            children,
            f"Its share of {settings.size}, raised to {settings.elites} for its elites, mixed "
            f"with {settings.smoothing:.0%} of its old size, and rounded to fill the population",
        ),
    ]
    return OffspringShares(species, steps, rule + ".")


def adaptive_shares(state: NeatState, settings: PopulationSettings) -> OffspringShares:
    """Explain how adaptive breeding shares the offspring among the species about to breed."""
    species, sizes = np.unique(state.population.members["species"], return_counts=True)
    breeding = [niche.species for niche in state.niches]

    def by_species(values: np.ndarray | list[float], removed: float = np.nan) -> np.ndarray:
        known = dict(zip(breeding, values, strict=True))
        return np.array([known.get(each, removed) for each in species.tolist()])

    claims = child_claims(len(breeding), settings)
    steps = [
        ShareStep("Size", sizes, _SIZE),
        ShareStep(
            "Standing",
            by_species([niche.standing for niche in state.niches]),
            "A moving average of the part of the population that its centre beats",
            True,
        ),
        ShareStep("Place", by_species(np.arange(len(breeding)) + 1), "By standing"),
        ShareStep("Share", by_species(claims / claims.sum()), "What its place claims", True),
        ShareStep(
            "Children",
            by_species(child_counts(len(breeding), settings), 0),
            "Its share of the places that the centres leave free",
        ),
    ]
    first, second = child_claims(2, settings)
    rule = (
        f"Standing gives the place, and each place claims {second / first:.2g} times as much as "
        f"the one ahead. A species that would get under {FEWEST_CHILDREN} children keeps only "
        "its centre."
    )
    return OffspringShares(species, steps, rule)

"""A harvest reports the genomes that it kept: as events, in the run's summary and as a table."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from neatlab.algorithms.event import Event
from neatlab.core.documents import Score, Scored


class GenomeKept(Event, kind="kept"):
    index: int
    round: int
    round_generation: int
    generation: int
    genome: int
    score: float
    fitness: float

    def text(self, unit: str) -> str:
        return f"Round {self.round} kept {self.score:.4g} {unit}"


class FinalRunBegan(Event, kind="final"):
    def text(self, unit: str) -> str:
        return "The final run begins"


class KeptSummary(Scored):
    """A genome that a harvest kept, with its score and fitness in training."""

    index: int
    round: int
    round_generation: int
    generation: int
    genome: int
    score: Score
    fitness: Score


class HarvestSummary(Scored):
    kept: list[KeptSummary]
    final_best_score: Score | None = None  # in training, during the final run
    final_best_generation: int | None = None

    @classmethod
    def of(cls, events: Sequence[tuple[int, Event]], featured: np.ndarray) -> Self:
        kept = [KeptSummary(**vars(event)) for _, event in events if isinstance(event, GenomeKept)]
        began = next((at for at, event in events if isinstance(event, FinalRunBegan)), None)
        if began is None:
            return cls(kept=kept)
        final = featured[featured["generation"] >= began]
        best = final[np.nan_to_num(final["score"], nan=-np.inf).argmax()]
        generation = int(best["generation"]) - began
        return cls(kept=kept, final_best_score=best["score"], final_best_generation=generation)

    def columns(self, unit: str) -> dict[str, list[float]]:
        """Return a table of the kept genomes, by the titles of its columns."""
        titles = {
            "index": "Kept",
            "round": "Round",
            "round_generation": "Generation in round",
            "score": f"Training {unit}",
            "fitness": "Fitness",
        }
        return {
            title: [getattr(kept, name) for kept in self.kept] for name, title in titles.items()
        }

    def note(self, wanted: int, unit: str) -> str:
        note = f"{len(self.kept)} of {wanted} kept."
        if self.final_best_score is not None:
            note += (
                f" Best of the final run, in training: {self.final_best_score:g} {unit}, in its "
                f"generation {self.final_best_generation}."
            )
        return note

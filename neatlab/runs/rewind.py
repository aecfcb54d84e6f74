"""Rebuilds any past generation from a checkpoint and the stored outcomes, playing no episode."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from neatlab.algorithms.algorithm import Population
from neatlab.algorithms.event import Event
from neatlab.errors import FileError, SettingsError
from neatlab.evaluation.champion import Incumbent
from neatlab.evaluation.novelty import NO_BEHAVIOURS, with_admissions
from neatlab.evaluation.scaling import INPUT_STATISTICS
from neatlab.experiments.experiment import LIMIT_KEYS, Experiment, Scheduled
from neatlab.history import records
from neatlab.history.events import EditSkipped
from neatlab.history.genome import Genome
from neatlab.history.records import GenerationRecord, Outcome
from neatlab.runs.editing import Changes
from neatlab.runs.generation import breed_generation
from neatlab.runs.state import RunState
from neatlab.settings.declaration import Effect
from neatlab.storage.layouts import fingerprint
from neatlab.storage.lineage import Lineage
from neatlab.storage.run_file import RunFile


class PastGeneration(NamedTuple):
    generation: int
    search: Any  # the algorithm's state after it
    population: Population
    outcome: Outcome
    events: Sequence[Event] = ()  # as the algorithm reports them today; none at a checkpoint

    def genome_rows(self, outputs: int) -> np.ndarray:
        evaluations = self.outcome.evaluations
        return records.genome_rows(self.population, evaluations, self.generation, outputs)

    def genome(self, id: int) -> Genome:
        return Genome.of(self.population, self.population.members["id"].tolist().index(id))


def rebuild_generation(file: RunFile, generation: int) -> PastGeneration:
    for last in rebuild_span(file, generation, generation):  # noqa: B007 - only it is kept
        pass
    return last


def restore_state(file: RunFile, lineage: Lineage) -> RunState:
    """The state after the file's last generation. `lineage` follows from the last checkpoint."""
    experiment, spec = file.experiment_at(), file.spec_at()
    if (found := file.champion_record()) is None:
        return RunState(experiment, spec, np.zeros(len(spec.inputs), INPUT_STATISTICS))
    champion = Incumbent(found[0], file.champion().network)
    history = file.records()
    for last in rebuild_span(file, len(history) - 1, len(history) - 1):
        lineage.follow(last.generation, last.population)
    fired = {edit.scheduled for record in history for edit in record.edits}
    events = (event for record in history for event in record.events)
    fired |= {event.scheduled for event in events if isinstance(event, EditSkipped)}
    return RunState(
        experiment,
        spec,
        last.outcome.observed,
        last.search,
        champion,
        champion.has_solved(spec, experiment.episodes),
        history[-1],
        frozenset(place for place in fired if place is not None),
        file.meta()["task_change"],
        _novelty_archive(file, experiment, history),
    )


def fork(
    file: RunFile,
    generation: int,
    path: Path,
    changes: Mapping[str, Any] | None = None,
    repeats_edits: bool = True,
) -> RunFile:
    """A run of its own with the generations up to this one, and `changes` to go on with.

    With `repeats_edits`, the original's later edits join its schedule.
    """
    rebuild_generation(file, generation)
    by_hand = {
        at: {edit.key: edit.new for edit in edits if edit.scheduled is None}
        for at, edits in file.edits().items()
    }
    by_hand[file.generation_count()] = file.pending_edits()
    later = [Scheduled(made, generation=at) for at, made in by_hand.items() if at > generation]
    repeated = [entry for entry in later if entry.changes and repeats_edits]
    schedule = (*file.experiment.schedule, *repeated)
    meta = {
        "parent": {"name": file.meta()["name"], "file": file.path.name, "generation": generation},
        **edits_as_meta(file, file.experiment_at(generation), changes or {}),
    }
    return file.copy_until(generation, path, replace(file.experiment, schedule=schedule), meta)


def edits_as_meta(
    file: RunFile, experiment: Experiment, changes: Mapping[str, Any]
) -> dict[str, Any]:
    """How a file holds edits for a run to go on with. Any that cannot be made is refused."""
    parsed = experiment.live_changes(changes)
    edited = experiment.changed(parsed)
    edited.check_fit(file.spec)
    pending = {key: value for key, value in parsed.items() if key not in LIMIT_KEYS}
    return {"pending_edits": pending, "limits": vars(edited.limits)}


def experiment_that_repeats(file: RunFile) -> Experiment:
    """An experiment that gives the same run again, with the logged edits as its schedule."""
    edits, count = file.edits(), file.generation_count()
    fired = {edit.scheduled for made in edits.values() for edit in made}
    schedule = [
        Scheduled({edit.key: edit.new for edit in made}, generation=at)
        for at, made in edits.items()
    ]
    schedule += [
        entry
        for place, entry in enumerate(file.experiment.schedule)
        if place not in fired and (entry.generation is None or entry.generation >= count)
    ]
    went_on = any(record.solved or record.ending for record in file.records(last=count - 2))
    limits = {"generations": count, "max_steps": 0, "max_seconds": 0, "keep_going": went_on}
    experiment = file.experiment.changed({f"run.{name}": value for name, value in limits.items()})
    return replace(experiment, schedule=tuple(schedule))


def _novelty_archive(
    file: RunFile, experiment: Experiment, history: list[GenerationRecord]
) -> np.ndarray:
    """From the stored behaviours, as far back as any can still be in it."""
    settings = experiment.novelty
    admitted: list[np.ndarray] = []
    count = 0
    for record, outcome in zip(reversed(history), file.outcomes_backwards(), strict=True):
        entering = with_admissions(NO_BEHAVIOURS, outcome.behaviours, record.generation, settings)
        if not entering.shape[1] or count >= settings.archive:
            break
        admitted.append(entering)
        count += len(entering)
        if Effect.RULES in Changes(record.edits, record.events).effects(experiment):
            break
    return np.concatenate(admitted[::-1])[-settings.archive :] if admitted else NO_BEHAVIOURS


def rebuild_span(file: RunFile, since: int, last: int) -> Iterator[PastGeneration]:
    """Each generation up to `last`, from the nearest checkpoint at or before `since`."""
    if not 0 <= last < (count := file.generation_count()):
        span = f"generations 0 to {count - 1}" if count else "no finished generation"
        raise SettingsError(f"There is no generation {last}: {file.path} has {span}.")
    checkpoint, search = file.checkpoint_at(since)
    experiment = file.experiment_at(checkpoint)
    first = max(checkpoint, 0)
    spec = file.spec_at(first)
    for record, outcome in zip(file.records(first, last), file.outcomes(first, last), strict=True):
        generation = record.generation
        if generation > checkpoint:
            if record.edits:
                experiment = experiment.changed({edit.key: edit.new for edit in record.edits})
            changes = Changes(record.edits, record.events)
            if Effect.RULES in changes.effects(experiment):
                spec = file.spec_at(generation)
            search = breed_generation(experiment, spec, search, generation, changes)
        algorithm = experiment.algorithm(spec)
        population = algorithm.population(search)
        check_rebuilt(file, generation, population, outcome)
        events: Sequence[Event] = ()
        if generation > checkpoint:
            search, report = algorithm.tell(search, generation, outcome.standings())
            events = report.events
        yield PastGeneration(generation, search, population, outcome, events)


def check_rebuilt(file: RunFile, generation: int, population: Population, outcome: Outcome) -> None:
    """Refuse a population that is not the one that earned the stored outcome."""
    if fingerprint(population) != outcome.fingerprint:
        checkpoint = max(file.checkpoint_at(generation)[0], 0)
        raise FileError(
            f"Generation {generation} of {file.path} comes out differently with the package "
            f"versions installed now. Its checkpoints still work: fork at generation {checkpoint}."
        )

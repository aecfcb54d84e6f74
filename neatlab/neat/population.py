"""A script evolves its genomes by calling `Population.run`."""

import random
import sys
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import partial
from itertools import count, islice
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np

from neatlab.algorithms.neat_python.expression import has_responses
from neatlab.algorithms.neat_python.search import ExpressedPopulation
from neatlab.algorithms.population import Population as Bred
from neatlab.core.errors import SettingsError
from neatlab.core.files import stem_as_text
from neatlab.core.streams import SHORT_SEEDS
from neatlab.engine.evaluation.champion import rank_of
from neatlab.neat import own_attributes
from neatlab.neat.checkpoint_file import Checkpoint
from neatlab.neat.checkpoint_state import checkpoint_of, restore_into
from neatlab.neat.config import Config, ConfigFile, config_from, file_of
from neatlab.neat.coverage import NotCovered, say_once
from neatlab.neat.gene_pool import GenePool
from neatlab.neat.generation import ScriptGeneration
from neatlab.neat.genome import DefaultGenome, founder_of, location_of
from neatlab.neat.mixture import refuse_original
from neatlab.neat.reporting import ReporterSet
from neatlab.neat.script_run import ScriptRun
from neatlab.neat.species import DefaultSpeciesSet
from neatlab.neat.translation import translate
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.graphs import Graphs

EvalGenomes = Callable[[list[tuple[int, DefaultGenome]], Config], object]
InitialState = tuple[Mapping[int, DefaultGenome], Any, int]  # population, species and generation
_CROWDED = (
    "The config's compatibility_threshold gives more species than pop_size has room for, so "
    "neatlab raises it for as long as that lasts."
)


class CompleteExtinctionException(Exception):
    """Every species has stagnated, and the config does not ask for `reset_on_extinction`."""


class _OtherNetworks(Exception):
    """The script has scored another kind of network than the run was about to save."""


class ScriptPopulation:
    """This is `neat.Population`. `out` names the run's file, and `settings` override the config."""

    def __init__(
        self,
        config: Config,
        initial_state: InitialState | None = None,
        seed: int | None = None,
        *,
        out: str | PathLike[str] | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        refuse_original(config)
        self.config = config
        self.reporters = ReporterSet()
        self.best_genome: DefaultGenome | None = None
        self.generation = 0  # the generation being scored, or else the next
        if (seed := config.seed if seed is None else seed) is not None:
            random.seed(seed)
        # The seed comes from `random`, so that seeding that module repeats a run as in neat-python.
        self._run = ScriptRun(random.randrange(SHORT_SEEDS), Path(out).absolute() if out else None)
        self._settings = dict(settings or {})
        self._has_own_genes = (
            False  # True if neatlab's own NEAT bred the genomes, and so must go on
        )
        self._translated: object = None  # the inputs from which `_translation` was made
        self._newest: ScriptGeneration | None = None
        self._scored: ScriptGeneration | None = None
        self._founders: Sequence[DefaultGenome] = ()  # the genomes that the script has put in
        self._attributes: own_attributes.OwnAttributes = {}  # for the genomes that are bred next
        self._is_ending = False  # True while the reporters' `end_generation` is still due
        self._reporters_error: BaseException | None = None
        self._calls = 0
        self._has_window = False
        if initial_state is not None:
            self._take_state(*initial_state)
        self._follow_config()

    @classmethod
    def restored(cls, checkpoint: Checkpoint, config: Config | None) -> Self:
        facts = checkpoint.facts
        if config is None:
            config = config_from(ConfigFile(Path(facts.config_path), dict(facts.config)))
            attributes = own_attributes.unpack_attributes(checkpoint.attributes)
            own_attributes.restore_config_attributes(config, attributes)
        population = cls(config)
        population._restore(checkpoint)
        random.setstate(facts.random_state)
        return population

    @property
    def population(self) -> dict[int, DefaultGenome]:
        """Return the newest genomes by key. After `run`, these are the next to be scored."""
        return self._current().by_key

    @population.setter
    def population(self, genomes: dict[int, DefaultGenome]) -> None:
        self._current().by_key = genomes

    @property
    def species(self) -> DefaultSpeciesSet:
        return self._current().species

    def __getattr__(self, name: str) -> Any:
        """Return the run's `path` or the config's `notes`, unless the script has set its own."""
        if name == "path":
            return self._run.file.path if self._run.file else None
        if name == "notes":
            return self._translation.notes
        raise NotCovered.of(f"population.{name}")

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("species", "reproduction"):
            raise NotCovered.of(f"Setting population.{name}")
        super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.population, self.species, self.generation
        own = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return type(self), (self.config, state), own

    def add_reporter(self, reporter: Any) -> None:
        self.reporters.add(reporter)

    def remove_reporter(self, reporter: Any) -> None:
        self.reporters.remove(reporter)

    def run(
        self, fitness_function: EvalGenomes, n: int | None = None, *, window: bool = False
    ) -> DefaultGenome | None:
        """Evolve for `n` more generations, or until the fitness threshold is reached.

        Return the genome with the best training fitness so far. `window` shows the run live.
        """
        if n is None and self.config.no_fitness_termination:
            raise SettingsError("With no_fitness_termination, run needs a number of generations.")
        if n is not None and n < 1:
            return self.best_genome
        self._open(window)
        try:
            with TemporaryDirectory(prefix="neatlab-") as self._kinds_folder:
                is_solved = self._evolve(fitness_function, n)
        except KeyboardInterrupt:
            self._run.abandon()
            raise
        except BaseException as error:
            is_stop = isinstance(error, SystemExit | CompleteExtinctionException)
            self._run.close("stopped" if is_stop else "failed")
            raise
        self._calls += 1
        if is_solved or self._calls == 1:
            self._run.close("solved" if is_solved else "generations")
        else:  # a script that runs a few generations at a time would spend its time on reopening
            self._run.save()
        if self.config.no_fitness_termination:
            self.reporters.tell("found_solution", self.config, self.generation, self.best_genome)
        return self.best_genome

    def _open(self, wants_window: bool) -> None:
        if self._newest and self._newest.is_changed:
            self._begin_with(list(self._newest.by_key.values()))
        if self._newest is self._scored:  # the next generation is not bred yet
            self._follow_config()
        if not self._run.fork_checkpoint(self._translation.experiment.label):
            self._begin_with(self._current().genomes)
        self._run.open(self._translation)
        self._say_notes()
        if wants_window and not self._has_window:
            from neatlab.api.window import follow  # the whole API is slow to import

            assert self._run.file is not None
            follow(self._run.file.path)
            self._has_window = True

    def _follow_config(self) -> bool:
        """Translate the config again if the script has changed it. Return whether it changed."""
        file = file_of(self.config)
        sources = dict(file.lines), dict(self._settings), self._has_own_genes
        if sources == self._translated:
            return False
        name = stem_as_text(Path(getattr(sys.modules["__main__"], "__file__", file.path)))
        self._translation = translate(file, name, self._settings, self._has_own_genes)
        self._translated = sources
        return True

    def _say_notes(self) -> None:
        for note in self._translation.notes:
            say_once(f"{file_of(self.config).path}: {note}")

    def _evolve(self, function: EvalGenomes, generations: int | None) -> bool:
        """Run generations up to the limit. Return whether the fitness threshold was reached."""
        for _ in islice(count(), generations):
            scored = self._play(function)
            if self._follow_config():
                self._run.follow(self._translation)
                self._say_notes()
            if self._translation.is_solved_by(scored.fitness):
                self.reporters.tell("found_solution", self.config, self.generation, scored.best)
                return True
            self._is_ending = True
        self._wrap(self._run.preview(self._translation))
        return False

    def _play(self, function: EvalGenomes) -> ScriptGeneration:
        """Breed a generation, let the script score it, and record it."""
        try:
            record = self._run.step(partial(self._score, function))
        except _OtherNetworks:
            self._follow_config()
            self._run.follow(self._translation)
            record = self._run.step(partial(self._score, function))
        scored = self._current()
        scored.note_progress(record.featured)
        wanted = self._translation.experiment.settings.get("config.compatibility_threshold", np.inf)
        if record.statistics["threshold"] > wanted:
            say_once(_CROWDED)
        if (best := self._best_so_far(scored)) is not self.best_genome:
            self.best_genome = copy(best)  # an elite's fitness is set again
        if error := self._reporters_error:
            self._reporters_error = None
            raise error
        return scored

    def _score(self, function: EvalGenomes, bred: Bred, compiled: CompiledNetworks) -> list[float]:
        """Have the script score a generation. Reporters run here, so that their changes count."""
        newest = self._wrap(bred)
        # The genes of neatlab's own NEAT run as they are in a RecurrentNetwork.
        kind = self._translation.experiment.settings.get("population.network", "recurrent")
        newest.pool.compiled[kind] = compiled
        if not newest.fitness:
            newest.number = self.generation  # a script may count its generations anew
            self.reporters.tell("start_generation", self.generation)
            self._call(function, newest)
            self._check_kind_of_networks()
        self._scored = newest
        newest.number_in_run = self._run.stepping
        try:
            self.reporters.tell(
                "post_evaluate", self.config, newest.by_key, newest.species, newest.best
            )
            newest.collect_fitness()
        except BaseException as error:  # such as an early stop; it is raised after recording
            self._reporters_error = error
        return newest.fitness

    def _call(self, function: EvalGenomes, newest: ScriptGeneration) -> None:
        newest.pool.kinds_folder = self._kinds_folder
        try:
            function(list(newest.by_key.items()), self.config)
        finally:
            newest.pool.kinds_folder = ""
        if newest.is_changed:
            raise NotCovered.of("Changing a population's members during run", "Do it before.")
        newest.collect_fitness()

    def _check_kind_of_networks(self) -> None:
        """Make the run save the kind of network (feed-forward or not) that the script scored."""
        kinds = [file.name for file in Path(self._kinds_folder).iterdir()]
        settings = self._translation.experiment.settings
        if len(kinds) > 1:
            say_once("The script scores both kinds of network. Its run saves only one of them.")
        elif kinds and self._translation.is_neat_python:
            if kinds != [settings["population.network"]]:
                self._settings["population.network"] = kinds[0]
                raise _OtherNetworks
        elif kinds == ["feed_forward"] and settings["network.recurrence"] != "none":
            self._settings["network.recurrence"] = "none"
            raise _OtherNetworks

    def _current(self) -> ScriptGeneration:
        """Return the newest generation. Before any `run`, breed the first one as `run` would."""
        if self._newest is None:
            self._follow_config()
            return self._wrap(self._run.preview(self._translation))
        return self._newest

    def _wrap(self, bred: Bred) -> ScriptGeneration:
        """Wrap a newly bred generation as script genomes, and report the end of the one before."""
        genes = bred.genes if isinstance(bred, ExpressedPopulation) else bred.graphs
        scored = self._scored
        if (
            self._newest
            and self._newest is not scored
            and self._newest.matches(bred.members, genes)
        ):
            return self._newest
        number = self.generation + (scored is not None and scored.number == self.generation)
        newest = self._newest = self._generation_of(number, bred.members, genes, scored)
        if not scored:
            for genome, founder in zip(newest.genomes, self._founders, strict=False):
                vars(genome).update(vars(founder), key=genome.key)
        for key in self._attributes.keys() & newest.by_key.keys():
            vars(newest.by_key[int(key)]).update(self._attributes[key])
        self._attributes = {}
        try:
            if scored and self._is_ending:
                self._end_generation(scored, newest)
        finally:
            self._is_ending = False
            self.generation = number
        return newest

    def _end_generation(self, scored: ScriptGeneration, bred: ScriptGeneration) -> None:
        ended = sorted(scored.species.created.keys() - bred.species.created.keys())
        for id in ended:
            if scored.number - scored.species.improved[id] >= self.config.max_stagnation:
                self.reporters.tell("species_stagnant", id, scored.species.species[id])
        if self._translation.is_neat_python and len(ended) == len(scored.species.created):
            self.reporters.tell("complete_extinction")
            if not self.config.reset_on_extinction:
                raise CompleteExtinctionException(
                    "Every species has stagnated. Set species_elitism to 1 or more to keep the "
                    "best, or reset_on_extinction to begin anew."
                )
        self.reporters.tell("end_generation", self.config, bred.by_key, bred.species)

    def _generation_of(
        self, number: int, members: np.ndarray, genes: Graphs, before: ScriptGeneration | None
    ) -> ScriptGeneration:
        spec = self._translation.spec
        pool = GenePool(genes, len(spec.inputs), len(spec.outputs))
        measure = self._translation.experiment.settings.get("config.species_fitness_func", "max")
        return ScriptGeneration(number, members, pool, before, measure, self._checkpoint)

    def _best_so_far(self, scored: ScriptGeneration) -> DefaultGenome:
        best, record = scored.best, self.best_genome
        return best if record is None or _rank(best) > _rank(record) else record

    def _begin_with(self, genomes: Sequence[DefaultGenome]) -> None:
        """Start a new run file from these genomes, or from the best if they exceed `pop_size`."""
        if len(genomes) > self.config.pop_size:
            by_fitness = sorted(genomes, key=_rank, reverse=True)
            genomes = by_fitness[: self.config.pop_size]
        founders = tuple(founder_of(genome, self.config) for genome in genomes)
        self._has_own_genes = not all(has_responses(location_of(each)[0].genes) for each in genomes)
        self._run = self._run.successor(founders)
        self._founders = genomes
        self._newest = self._scored = None
        self._attributes = {}
        self._has_window = False
        self._follow_config()

    def _take_state(self, genomes: Mapping[int, DefaultGenome], species: Any, number: int) -> None:
        is_whole = isinstance(species, DefaultSpeciesSet) and [*genomes.values()] == species.genomes
        self.generation = number
        if not (is_whole and (checkpoint := species.make_checkpoint())):
            self._begin_with(list(genomes.values()))
            return
        self._restore(checkpoint)
        self._attributes = {key: own_attributes.attributes_of(genomes[key]) for key in genomes}
        if number != checkpoint.facts.generation:  # else a Checkpointer gave the scored one's
            self.generation = number

    def _checkpoint(self) -> Checkpoint | None:
        """Save the run's file, and return a checkpoint of the last scored generation."""
        scored, file = self._scored, self._run.file
        if scored is None or file is None:
            return self._run.checkpoint
        self._run.save()
        best, newest = self._best_so_far(scored), self._current().genomes
        return checkpoint_of(scored, newest, best, file, self.config, self._settings)

    def _restore(self, checkpoint: Checkpoint) -> None:
        facts = checkpoint.facts
        _, members, _, genes, packed = checkpoint
        self._settings = facts.settings | self._settings
        self._has_own_genes = not has_responses(genes)
        self._follow_config()
        scored = self._generation_of(facts.generation, members[:-1], genes, None)
        self._attributes = own_attributes.unpack_attributes(packed)
        self.best_genome = restore_into(scored, checkpoint, self._attributes)
        self._newest = self._scored = scored
        self.generation = facts.generation + 1
        self._run.checkpoint = checkpoint


Population = ScriptPopulation


def _rank(genome: DefaultGenome) -> float:
    return -np.inf if genome.fitness is None else rank_of(genome.fitness)

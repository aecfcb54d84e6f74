"""The population that a script runs."""

import random
import sys
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn, Self

import numpy as np

from neatlab.algorithms import algorithm
from neatlab.algorithms.event import SpeciesEnded
from neatlab.errors import SettingsError
from neatlab.evaluation.champion import rank_of
from neatlab.neat.checkpoint_file import Checkpoint, CheckpointFacts
from neatlab.neat.config import Config
from neatlab.neat.coverage import NotCovered, PartlyCovered
from neatlab.neat.generation import ScriptGeneration
from neatlab.neat.genome import DefaultGenome, GenePool
from neatlab.neat.reporting import ReporterSet
from neatlab.neat.script_run import ScriptRun
from neatlab.neat.species import DefaultSpeciesSet
from neatlab.neat.translation import translate
from neatlab.network.compilation import CompiledNetworks, compile_networks, unscaled
from neatlab.network.graphs import Graphs
from neatlab.runs.editing import Changes
from neatlab.runs.generation import breed_generation
from neatlab.runs.run import log_notice
from neatlab.storage.layouts import fingerprint
from neatlab.streams import SHORT_SEEDS

EvalGenomes = Callable[[list[tuple[int, DefaultGenome]], Config], object]


class CompleteExtinctionException(Exception):
    """Never raised, since the best species always survives. A script may still catch it."""


class ScriptPopulation(PartlyCovered):
    """`out` names its run's file. `settings` are neatlab's own, and override the config."""

    known_as = "population"

    def __init__(
        self,
        config: Config,
        initial_state: object = None,
        seed: int | None = None,
        *,
        out: str | PathLike[str] | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        if initial_state is not None:
            raise NotCovered.of("Population's initial_state", "Restore a checkpoint instead.")
        self.config = config
        self.reporters = ReporterSet()
        self.best_genome: DefaultGenome | None = None
        self._name = _script_name(config)
        self._settings = dict(settings or {})
        self._lines: Mapping[str, object] = {}
        self._follow_config()
        if (seed := config.seed if seed is None else seed) is not None:
            random.seed(seed)
        # Drawn from `random`, so that a script that seeds it repeats, as in neat-python.
        self._run = ScriptRun(random.randrange(SHORT_SEEDS), Path(out).absolute() if out else None)
        self._generation = 0
        self._offset = 0  # the generations before those of the run's file
        self._calls = 0
        self._has_window = False
        self._newest: ScriptGeneration | None = None
        self._scored: ScriptGeneration | None = None
        self._previewed: int | None = None  # the fingerprint of a first generation read early

    @classmethod
    def restored(cls, checkpoint: Checkpoint, config: Config | None) -> Self:
        facts = checkpoint.facts
        config = config or Config.of_lines(dict(facts.config), Path(facts.config_path))
        population = cls(config, settings=facts.settings)
        population._restore(checkpoint)
        return population

    @property
    def generation(self) -> int:
        """The one being scored, or else the next."""
        return self._generation

    @property
    def population(self) -> Mapping[int, DefaultGenome]:
        """The newest genomes by their keys. After `run`, they are those that it scored last."""
        return self._current().by_key

    @property
    def species(self) -> DefaultSpeciesSet:
        return self._current().species

    @property
    def path(self) -> Path | None:
        """The run's file, once `run` has been called."""
        return self._run.file.path if self._run.file else None

    @property
    def notes(self) -> list[str]:
        """All of the config that does not carry over exactly."""
        return self._translation.notes

    def add_reporter(self, reporter: Any) -> None:
        self.reporters.add(reporter)

    def remove_reporter(self, reporter: Any) -> None:
        self.reporters.remove(reporter)

    def run(
        self, fitness_function: EvalGenomes, n: int | None = None, *, window: bool = False
    ) -> DefaultGenome | None:
        """Call the function once a generation, for `n` more of them or up to the threshold.

        Returns the genome with the best training fitness so far. `window` shows the run live.
        """
        if n is None and self.config.no_fitness_termination:
            raise SettingsError("With no_fitness_termination, run needs a number of generations.")
        if n is not None and n < 1:
            return self.best_genome
        self._open(window)
        try:
            is_solved = self._evolve(fitness_function, n)
        except KeyboardInterrupt:
            self._run.abandon()
            raise
        except BaseException as error:
            self._run.close("stopped" if isinstance(error, SystemExit) else "failed")
            raise
        self._calls += 1
        if is_solved or self._calls == 1:
            self._run.close("solved" if is_solved else "generations")
        else:  # a script that runs a few generations at a time would spend its time on reopening
            self._run.save()
        if self.config.no_fitness_termination:
            self.reporters.tell("found_solution", self.config, self.generation, self.best_genome)
        return self.best_genome

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("generation", "population", "species", "reproduction"):
            raise NotCovered.of(f"Setting population.{name}")
        super().__setattr__(name, value)

    def __reduce__(self) -> NoReturn:
        raise NotCovered.of("Pickling a population", "A Checkpointer saves one.")

    def _open(self, wants_window: bool) -> None:
        is_new = self.path is None
        self._follow_config()
        self._run.open(self._translation)
        self._run.follow(self._translation)
        assert self._run.file is not None
        if is_new:
            log_notice(f"neatlab saves this run as {self.path}")
            if self._run.file.experiment.founders and not self._run.played:
                self._offset = self._generation
                self._scored = None  # the new run gives its genomes other keys
        if wants_window and not self._has_window:
            from neatlab.api.window import follow  # the whole API is slow to import

            follow(self._run.file.path)
            self._has_window = True

    def _follow_config(self) -> bool:
        """Translate the config again if the script has changed it, and say whether it had."""
        has_changed = self.config.lines != self._lines
        if has_changed:
            self._translation = translate(self.config, self._name, self._settings)
            self._lines = dict(self.config.lines)
        return has_changed

    def _evolve(self, function: EvalGenomes, generations: int | None) -> bool:
        """Returns whether the threshold was reached."""
        for played in count():
            self._generation = self._offset + self._run.played
            if generations is not None and played >= generations:
                break
            self.reporters.tell("start_generation", self.generation)
            if self._follow_config():
                self._run.follow(self._translation)
            scored, best = self._play(function)
            self.reporters.tell("post_evaluate", self.config, scored.by_key, scored.species, best)
            if self._translation.is_solved_by(scored.fitness):
                self.reporters.tell("found_solution", self.config, self.generation, best)
                return True
            self.reporters.tell("end_generation", self.config, scored.by_key, scored.species)
        return False

    def _play(self, function: EvalGenomes) -> tuple[ScriptGeneration, DefaultGenome]:
        """One generation, and its best genome."""
        before = self._scored
        record = self._run.step(partial(self._score, function))
        scored = self._scored = self._current()
        scored.note_progress(record.featured)
        for event in record.events:
            if isinstance(event, SpeciesEnded) and event.cause == "stagnant" and before:
                ended = before.species.species[event.species]
                self.reporters.tell("species_stagnant", event.species, ended)
        ranks = [rank_of(fitness) for fitness in scored.fitness]
        best = scored.genomes[ranks.index(max(ranks))]
        if self.best_genome is None or max(ranks) > rank_of(self.best_genome.fitness):
            self.best_genome = copy(best)  # an elite's fitness is set again
        return scored, best

    def _score(
        self, function: EvalGenomes, bred: algorithm.Population, compiled: CompiledNetworks
    ) -> list[float]:
        if self._previewed is None or self._previewed != fingerprint(bred):
            self._newest = self._generation_of(bred.members, bred.graphs, compiled)
        self._previewed = None
        newest = self._current()
        function(list(newest.by_key.items()), self.config)
        newest.collect_fitness()
        return newest.fitness

    def _current(self) -> ScriptGeneration:
        """Before the first `run`, the first generation is bred here, as it will be there."""
        if self._newest is None:
            self._follow_config()
            spec = self._translation.spec
            experiment = replace(self._translation.experiment, seed=self._run.seed)
            search = breed_generation(experiment, spec, None, 0, Changes())
            bred = experiment.algorithm(spec).population(search)
            compiled = compile_networks(bred.graphs, unscaled(len(spec.inputs)))
            self._newest = self._generation_of(bred.members, bred.graphs, compiled)
            self._previewed = fingerprint(bred)
        return self._newest

    def _generation_of(
        self, members: np.ndarray, graphs: Graphs, compiled: CompiledNetworks
    ) -> ScriptGeneration:
        pool = GenePool(graphs, compiled, len(self._translation.spec.outputs))
        return ScriptGeneration(self.generation, members, pool, self._scored, self._checkpoint)

    def _checkpoint(self) -> Checkpoint:
        """Of the last scored generation. The run's file is brought up to it."""
        scored, best, file = self._scored, self.best_genome, self._run.file
        if scored is None or best is None or file is None:
            raise SettingsError("There is nothing to checkpoint until run has scored a generation.")
        self._run.save()
        network = best.network
        facts = CheckpointFacts(
            run=str(file.path),
            run_id=file.id,
            run_generation=scored.number - self._offset,
            generation=scored.number,
            inputs=network.inputs,
            outputs=network.outputs,
            config_path=str(self.config.path),
            config=self.config.lines,
            settings=self._settings,
            created=scored.species.created,
            improved=scored.species.improved,
            random_state=random.getstate(),
        )
        return Checkpoint(
            facts.model_dump_json(),
            np.concatenate([scored.members, algorithm.newborn(best.key, 1, 0)]),
            np.array([*scored.fitness, best.fitness], np.float64),
            Graphs.joined([scored.pool.graphs, Graphs.of([(network.nodes, network.connections)])]),
        )

    def _restore(self, checkpoint: Checkpoint) -> None:
        facts = checkpoint.facts
        _, members, fitness, graphs = checkpoint
        pool = GenePool(graphs, compile_networks(graphs, unscaled(facts.inputs)), facts.outputs)
        scored = ScriptGeneration(facts.generation, members[:-1], pool, None, self._checkpoint)
        scored.species.created.update(facts.created)
        scored.species.improved.update(facts.improved)
        self.best_genome = DefaultGenome(int(members[-1]["id"]), pool, len(members) - 1)
        genomes = [*scored.genomes, self.best_genome]
        for genome, value in zip(genomes, fitness.tolist(), strict=True):
            genome.fitness = value
        self._newest = self._scored = scored
        self._generation = facts.generation + 1
        self._offset = facts.generation - facts.run_generation
        self._run = ScriptRun(self._run.seed, None, checkpoint)
        random.setstate(facts.random_state)


Population = ScriptPopulation


def _script_name(config: Config) -> str:
    """A notebook has no file, and goes by its config's name."""
    return Path(getattr(sys.modules["__main__"], "__file__", config.path)).stem

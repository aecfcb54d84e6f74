"""Commands that bring in a task from outside: an id, a file of code, or a neat-python config."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import gymnasium
from PySide6.QtWidgets import QMessageBox, QWidget

from neatlab.core.errors import SettingsError
from neatlab.engine.agent import Agent
from neatlab.engine.experiment import Experiment
from neatlab.exchange.neat_python import Conversion, convert_config
from neatlab.execution.discovery import load_code
from neatlab.execution.workers import Workers
from neatlab.gui.models.job import JobContext
from neatlab.gui.models.models import Models
from neatlab.gui.widgets import dialogs
from neatlab.runs.choosing import NO_TASK, experiment_for
from neatlab.storage.preset_folders import built_in_presets
from neatlab.storage.presets import load_preset
from neatlab.tasks import gym_ids
from neatlab.tasks.task import Spec
from neatlab.tasks.user.code import UserCode
from neatlab.tasks.user.loading import Offer


class TaskCommands:
    """Loads and chooses tasks. Users' code runs only in workers, to protect the window."""

    def __init__(
        self, window: QWidget, models: Models, choose: Callable[[Experiment], None]
    ) -> None:
        self._window = window
        self._models = models
        self._choose = choose
        self._code = models.lab.code

    def choose_environment(self) -> None:
        ids = [*self._code.offers, *sorted(gymnasium.registry)]
        prompt = "Choose a Gymnasium id. For an environment of another package, type module:id."
        dialogs.ask_choice(self._window, prompt, ids, self._choose_named)

    def choose_code(self) -> None:
        dialogs.choose_files(
            self._window, "Load task", "Python (*.py)", lambda f: self.load([str(f[0])])
        )

    def load(self, names: list[str], then: Callable[[], object] | None = None) -> None:
        def loaded(code: UserCode | None) -> None:
            assert code is not None
            self._code.add(code)
            self._models.code_watcher.add_files(
                [source.path for each in code.imports for source in each.sources]
            )
            self._models.code_loaded.emit()
            if then:
                then()
            else:
                self.use(code)

        if self._models.lab.is_active:
            self._models.failed.emit(
                "Stop the run first, so that its task does not change under it."
            )
        else:
            self._models.code_watcher.watch(names)
            self._models.job.start(lambda context: load_code(names, context.stop), loaded)

    def reload(self) -> None:
        """Load the last code again. A game whose parameters have changed gets new sliders."""

        def refresh() -> None:
            code, stage = self._code.newest, self._models.stage
            experiment = self._models.lab.draft.experiment
            offer = code.offer(experiment.task.title)
            if offer and offer.parameters != experiment.settings.get("game.parameters", {}):
                view = stage.view
                anew = experiment_for(offer, code).with_algorithm(experiment.algorithm_name)
                self._choose(replace(anew, title=experiment.title))
                stage.show(view)
            else:
                self.use(code)

        self.load(self._models.code_watcher.imports, refresh)

    def describe(self, experiment: Experiment, then: Callable[[Spec], object]) -> None:
        """Build the task in a worker, and later call `then` with its spec.

        A task that cannot be built fails here as it would in a run.
        """
        bound = experiment.with_code(experiment.code or self._code.for_task(experiment.task))
        self._models.job.start(partial(_describe, bound), then)

    def convert(self, config: Path) -> None:
        def convert_for(name: str) -> None:
            def work(context: JobContext) -> Conversion:
                base = self._named(name)
                return convert_config(config, base, _describe(base, context))

            self._models.job.start(work, show)

        def show(conversion: Conversion) -> None:
            notes = "\n".join(f"• {note}" for note in conversion.notes)
            text = f"{config.name} is converted. These did not carry over exactly:\n\n{notes}"
            if notes:
                dialogs.tell(self._window, text, QMessageBox.Icon.NoIcon)
            self._choose(conversion.experiment)

        self._ask_for_task("A neat-python config names no task", convert_for)

    def choose_task_for(self, agent: Agent, then: Callable[[Agent], object]) -> None:
        def move_to(name: str) -> None:
            def work(context: JobContext) -> Agent:
                experiment = self._named(name)
                return agent.moved_to(experiment.task, _describe(experiment, context))

            self._models.job.start(work, then)

        sizes = f"inputs: {agent.network.inputs}, outputs: {agent.network.outputs}"
        self._ask_for_task(f"This neat-python network ({sizes}) names no task", move_to)

    def _ask_for_task(self, reason: str, then: Callable[[str], None]) -> None:
        tasks = [*self._code.offers, *(name for name in built_in_presets() if "paper" not in name)]
        question = f"{reason}. Choose one, or type a Gymnasium id:"
        dialogs.ask_choice(self._window, question, tasks, partial(self._after_its_module, then))

    def _named(self, name: str) -> Experiment:
        if name in built_in_presets():
            return load_preset(name)
        name = name.strip()
        code = self._code.defining(name)
        offer = code and code.offer(name)
        stock = Offer("gymnasium", gym_ids.newest(name, gymnasium.registry))
        if not offer and stock.name not in gymnasium.registry:
            hint = f"If another package has it, type that package's module first: module:{name}"
            raise SettingsError(f"Gymnasium has no environment {name}. {hint}")
        return experiment_for(offer or stock, code)

    def _choose_named(self, name: str) -> None:
        self._after_its_module(
            lambda id: self._models.background.submit(lambda: self._named(id), self._choose), name
        )

    def _after_its_module(self, then: Callable[[str], object], name: str) -> None:
        """Load the module of an id that is typed as module:Env-v1, and go on with the plain id."""
        module, id = gym_ids.split(name.strip())
        if module:
            self.load([module], partial(then, id))
        else:
            then(id)

    def use(self, code: UserCode) -> None:
        """Choose a task from newly loaded code, unless it defines the open run's task."""
        models = self._models
        names = [offer.name for offer in code.offers]
        own = [offer.name for offer in code.offers if not offer.is_incidental] or names
        shown = models.playback.agent
        if not names:
            models.failed.emit(NO_TASK)
        elif models.lab.draft.experiment.with_code(code).code or (
            shown and shown.task.with_code(code).code
        ):
            models.lab.draft.bind(code)
            models.yours.keep_code(models.lab.draft.experiment)
            models.noted.emit(f"Loaded {', '.join(own)}")
        elif len(own) == 1:
            self._choose_named(own[0])
        else:
            dialogs.ask_choice(self._window, "Which of its tasks?", own, self._choose_named)


def _describe(experiment: Experiment, context: JobContext) -> Spec:
    with closing(Workers(1, context.stop, experiment.code)) as worker:
        return worker.call(experiment.task.describe)

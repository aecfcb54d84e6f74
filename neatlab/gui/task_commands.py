"""Commands that bring in a task from outside: an id, a file of code, or a neat-python config."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import gymnasium
from PySide6.QtWidgets import QMessageBox, QWidget

from neatlab.evaluation.workers import Workers
from neatlab.exchange.neat_python import Conversion, converted
from neatlab.gui.models.job import Shift
from neatlab.gui.models.models import Models
from neatlab.gui.widgets import dialogs
from neatlab.runs.experiment import Experiment
from neatlab.runs.own_tasks import experiment_for
from neatlab.runs.presets import built_in_presets, load_preset
from neatlab.tasks import user_code
from neatlab.tasks.user_code import Code, Offer


class TaskCommands:
    """Users' code runs in a worker first, so that a fault in it cannot take the window down."""

    def __init__(
        self, window: QWidget, models: Models, choose: Callable[[Experiment], None]
    ) -> None:
        self._window, self._models, self._choose = window, models, choose
        self._offers: dict[str, Offer] = {}

    def choose_environment(self) -> None:
        ids = [*self._offers, *sorted(gymnasium.registry)]
        dialogs.ask_choice(self._window, "Gymnasium id:", ids, self._choose_named)

    def choose_code(self) -> None:
        dialogs.choose_files(
            self._window, "Load task", "Python (*.py)", lambda f: self.load_file(f[0])
        )

    def load_file(self, path: Path) -> None:
        self._models.chores.do(lambda: user_code.code_named(path), lambda code: self.load([code]))

    def load(self, codes: list[Code], then: Callable[[], None] | None = None) -> None:
        def work(shift: Shift) -> list[Offer]:
            with closing(Workers(1, shift.stop)) as worker:
                return worker.call(user_code.install, codes)

        def loaded(offers: list[Offer]) -> None:
            for code in codes:
                user_code.adopt(code)
            self._offers |= {offer.name: offer for offer in offers}
            self._models.code_loaded.emit()
            if then:
                then()
            else:
                self._use(offers)

        if self._models.lab.is_active:
            self._models.failed.emit(
                "Stop the run first, so that its task does not change under it."
            )
        else:
            self._models.job.start(work, loaded)

    def convert(self, config: Path) -> None:
        def convert_for(name: str) -> None:
            def work(shift: Shift) -> Conversion:
                base = self._named(name)
                with closing(Workers(1, shift.stop)) as worker:
                    return converted(config, base, worker.call(base.task.describe))

            self._models.job.start(work, show)

        def show(conversion: Conversion) -> None:
            notes = "\n".join(f"• {note}" for note in conversion.notes)
            text = f"{config.name} is converted. These did not carry over exactly:\n\n{notes}"
            if notes:
                dialogs.tell(self._window, text, QMessageBox.Icon.NoIcon)
            self._choose(conversion.experiment)

        tasks = [*self._offers, *(name for name in built_in_presets() if "paper" not in name)]
        question = "A neat-python config names no task. Choose one, or type a Gymnasium id:"
        dialogs.ask_choice(self._window, question, tasks, convert_for)

    def _named(self, name: str) -> Experiment:
        if name in built_in_presets():
            return load_preset(name)
        return experiment_for(self._offers.get(name, Offer("gymnasium", name.strip())))

    def _choose_named(self, name: str) -> None:
        self._models.chores.do(lambda: self._named(name), self._choose)

    def _use(self, offers: list[Offer]) -> None:
        """Loading again for the task on show keeps its run, so that Continue can go on with it."""
        models, names = self._models, [offer.name for offer in offers]
        shown = models.playback.player
        if not names:
            models.failed.emit(
                "This code defines no task. It needs a gymnasium.Env class, or a function marked "
                "with @neatlab.task."
            )
        elif models.lab.draft.experiment.task.title in names or (
            shown and shown.task.title in names
        ):
            models.noted.emit(f"Loaded {', '.join(names)}")
        elif len(names) == 1:
            self._choose_named(names[0])
        else:
            dialogs.ask_choice(self._window, "Which of its tasks?", names, self._choose_named)

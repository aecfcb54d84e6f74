"""The open study, and the job that plays its trials."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from neatlab.core.errors import Cancelled
from neatlab.engine.agent import Agent
from neatlab.engine.experiment import Experiment
from neatlab.gui import wording
from neatlab.gui.models.job import Job, JobContext
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.recent import Recent
from neatlab.storage.study_file import Arm, StudyFile, Trial
from neatlab.studies.plan import StudyPlan
from neatlab.studies.progress import StudyProgress
from neatlab.studies.trials import StudyRunner

TICK_MILLISECONDS = 500


class StudyModel(QObject):
    """Runs and holds a study. A trial's key is its arm's index and its own number."""

    changed = Signal()
    completed = Signal()  # its last trial has ended
    watching = Signal(Agent, str)  # a trial's champion, and its caption
    replaying = Signal(Experiment)  # a trial, to be played as a run

    def __init__(self, parent: QObject, lab: Lab, job: Job, recent: Recent) -> None:
        super().__init__(parent)
        self.job = job
        self.file: StudyFile | None = None
        self.progress: StudyProgress | None = None
        self.arm_labels: list[str] = []
        self.notices: list[str] = []
        self.chosen: tuple[int, int] | None = None
        self._lab = lab
        self._recent = recent
        self._ticks = QTimer(self, interval=TICK_MILLISECONDS)
        self._ticks.timeout.connect(self._tick)
        job.changed.connect(self._follow_job)

    @property
    def can_continue(self) -> bool:
        file = self.file
        return file is not None and file.ended < file.planned and not self.job.is_busy

    @property
    def chosen_trial(self) -> Trial | None:
        """The chosen trial, or None unless it has ended."""
        trials = self.file.trials if self.file else ()
        return next((each for each in trials if (each.arm, each.number) == self.chosen), None)

    def show(self, file: StudyFile) -> None:
        self.job.cancel()
        self.notices = []
        self._take(file)

    def choose(self, trial: tuple[int, int] | None) -> None:
        self.chosen = trial
        self.changed.emit()

    def begin(self, plan: StudyPlan, workers: int) -> None:
        """Start a study. Raise SettingsError if the plan is invalid."""
        notices: list[str] = []
        arms = plan.arms(notices.append)
        self.notices = notices
        label = arms[0].experiment.label
        self._play_after(lambda runner: runner.create(arms, None, label), arms[0], workers)

    def continue_run(self, workers: int) -> None:
        if file := self.file:
            self.notices = []
            self._play_after(lambda runner: runner.reopen(file.path), file.arms[0], workers)

    def watch_chosen(self) -> None:
        if self.file and (trial := self.chosen_trial):
            caption = f"{self.arm_labels[trial.arm]}, seed {trial.summary.seed}"
            self.watching.emit(self.file.champion(trial), caption)

    def replay_chosen(self) -> None:
        """Repeat the chosen trial as a run. A time limit becomes the generations it reached."""
        if self.file is None or self.chosen is None:
            return
        place, number = self.chosen
        arm = self.file.arms[place]
        changes = {"run.pace": 0, "run.watch_each": False, "run.watch_first": 0}
        if (trial := self.chosen_trial) and arm.experiment.limits.max_seconds:
            changes |= {"run.generations": trial.summary.generations, "run.max_seconds": 0}
        experiment = replace(arm.experiment.changed(changes), seed=arm.seed_of(number))
        self.replaying.emit(experiment)

    def _play_after(
        self, prepare: Callable[[StudyRunner], StudyFile], first: Arm, workers: int
    ) -> None:
        code = self._lab.code.for_task(first.experiment.task, first.spec)

        def runner(context: JobContext) -> StudyRunner:
            return StudyRunner(workers, context.stop, self._lab.cluster, code, self._note)

        def play(file: StudyFile) -> None:
            progress = StudyProgress(file)

            def work(context: JobContext) -> None:
                with closing(runner(context).play(file, progress)) as trials:
                    for _ in trials:
                        if context.stop.is_set():
                            raise Cancelled

            self.job.start(work, lambda _: self.completed.emit())
            self.progress = progress
            self._recent.add(file.path)
            self._take(file)

        self.job.start(lambda context: prepare(runner(context)), play)

    def _note(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def _take(self, file: StudyFile) -> None:
        if self.file is None or self.file.path != file.path:
            self.chosen = None
        self.file = file
        self.arm_labels = wording.arm_labels(file.arms)
        self.changed.emit()

    def _follow_job(self) -> None:
        self.progress = None
        if self.job.is_busy:
            self._ticks.start()
        else:
            self._ticks.stop()
        self.changed.emit()

    def _tick(self) -> None:
        if self.progress:
            self.job.progressed.emit(self.progress.share())
            self.changed.emit()

"""A study plays one trial on each core. Of a trial it keeps the curves and the champion."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from neatlab.core.errors import NeatlabError, TaskError
from neatlab.engine.experiment import Experiment
from neatlab.engine.task_review import notices_of
from neatlab.execution.executors import Executor, workers_at
from neatlab.execution.worker_process import post_progress, task_errors, worker_heartbeat
from neatlab.execution.workers import Timeouts
from neatlab.runs.run import Notify, Run, log_notice
from neatlab.runs.warmup import warm_up_for
from neatlab.storage.champion_file import champion_text
from neatlab.storage.library import create_file
from neatlab.storage.ownership import outwait_readers
from neatlab.storage.study_file import CURVES, SUFFIX, Arm, FailedTrial, StudyFile, Trial
from neatlab.studies.arms import check_arms
from neatlab.studies.progress import StudyProgress, TrialProgress
from neatlab.tasks.task import Backend
from neatlab.tasks.user.code import UserCode

Post = Callable[[bytes], None]  # passes on a packed TrialProgress


class StudyRunner(NamedTuple):
    """A runner creates or reopens a study, and plays its trials on local workers or a cluster."""

    workers: int
    stop: threading.Event
    cluster: str | None = None
    code: UserCode | None = None
    notify: Notify = log_notice

    def create(self, arms: Sequence[Arm], out: Path | None, label: str) -> StudyFile:
        checked = self._check(arms)
        return create_file(lambda path: StudyFile.create(path, checked), out, label, SUFFIX)

    def reopen(self, path: Path) -> StudyFile:
        """Open a saved study. If trials remain, check that their tasks have not changed."""
        study = StudyFile(path)
        if study.ended < study.planned:
            self._check(study.arms)
        return study

    def play(
        self, study: StudyFile, progress: StudyProgress | None = None, joins_in: bool = False
    ) -> Generator[Trial | FailedTrial, None, None]:
        """Play the missing trials, with the arms taking turns, and yield each as it ends.

        With `joins_in`, this process plays trials too, if all their tasks are neatlab's own.
        """
        progress = progress or StudyProgress(study)
        experiments = [arm.experiment.with_code(self.code) for arm in study.arms]
        ended = {(trial.arm, trial.number) for trial in study.trials}
        ended |= {(failure.arm, failure.number) for failure in study.failures}
        jobs = [
            (experiments[place], place, number)
            for number in range(max(arm.trials for arm in study.arms))
            for place, arm in enumerate(study.arms)
            if number < arm.trials and (place, number) not in ended
        ]
        if not jobs:
            return
        code = self.code if any(experiment.code for experiment in experiments) else None
        count = min(self.workers, len(jobs))
        are_own = all(each.task.backend is not Backend.PROCESSES for each in experiments)
        here = partial(_play_here, progress.receive) if joins_in and are_own else None
        with closing(workers_at(self.cluster, count, self.stop, code)) as workers:
            workers.timeouts = Timeouts(max(each.limits.hang_seconds for each in experiments))
            workers.listen = progress.receive
            for index, answer in workers.attempt_each(play_trial, jobs, here):
                _, place, number = jobs[index]
                trial = (
                    answer if isinstance(answer, Trial) else FailedTrial(place, number, str(answer))
                )
                outwait_readers(partial(study.add, trial), self.stop, self.notify)
                progress.note_end(trial)
                yield trial

    def finish(self, study: StudyFile, progress: StudyProgress) -> None:
        """Play all missing trials. Kernels are compiled first, so that no worker has to."""
        for arm in study.arms:
            warm_up_for(arm.experiment, self.stop)
        with closing(self.play(study, progress, joins_in=True)) as trials:
            for _ in trials:
                pass

    def _check(self, arms: Sequence[Arm]) -> list[Arm]:
        bound = [arm._replace(experiment=arm.experiment.with_code(self.code)) for arm in arms]
        checked = check_arms(bound, self.cluster, self.stop)
        notices = (notice for arm in checked if arm.spec for notice in notices_of(arm.spec))
        for notice in dict.fromkeys(notices):
            self.notify(notice)
        return checked


def play_trial(experiment: Experiment, arm: int, number: int) -> Trial:
    """Play one trial in a worker process."""
    return _play(Executor(worker_heartbeat()), post_progress, experiment, arm, number)


def _play_here(post: Post, heartbeat: np.ndarray, stop: threading.Event, *trial: Any) -> Trial:
    with task_errors():
        return _play(Executor(heartbeat, stop), post, *trial)


def _play(executor: Executor, post: Post, experiment: Experiment, arm: int, number: int) -> Trial:
    seeded = replace(experiment, seed=(experiment.seed or 0) + number)
    try:
        run = Run.start(seeded, executor, None, notify=lambda _: None)
        reason = run.finish(lambda: post(TrialProgress.of(run, arm, number).packed()))
    except NeatlabError as error:
        raise TaskError(str(error)) from None
    assert run.champion is not None
    curves = np.array([run.history.series(name) for name in CURVES])
    return Trial(arm, number, run.summary(reason), curves, champion_text(run.champion))

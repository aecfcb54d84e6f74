"""This module tracks the progress of a study's trials, and estimates the time left."""

import json
import math
import statistics
import threading
import time
from collections.abc import Callable
from typing import NamedTuple, Self

from neatlab.runs.progress import share_done
from neatlab.runs.run import Run
from neatlab.storage.study_file import FailedTrial, StudyFile, Trial

MOST_POINTS = 400  # updates kept for each running trial
UPDATE_SECONDS = 0.2
LEAST_TIMED_SECONDS = 1.5  # the study's speed is not estimated before this


class TrialProgress(NamedTuple):
    """A worker sends this update on its trial. `share` (0 to 1) is of the nearest run limit."""

    arm: int
    number: int
    generations: int
    env_steps: int
    seconds: float
    champion_score: float
    share: float | None

    @classmethod
    def of(cls, run: Run, arm: int, number: int) -> Self:
        state = run.state
        score = state.champion.record.score if state.champion else math.nan
        totals = int(state.total("env_steps")), state.total("seconds")
        return cls(arm, number, state.generation, *totals, score, share_done(run))

    def packed(self) -> bytes:
        return json.dumps(self).encode()


class StudyProgress:
    """This thread-safe tracker of trials calls `on_change`, at most a few times a second."""

    def __init__(
        self,
        study: StudyFile,
        on_change: Callable[[], object] = lambda: None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.study = study
        self._on_change = on_change
        self._last_notified = -math.inf
        self._clock = clock
        self._lock = threading.Lock()
        self._under_way: dict[tuple[int, int], list[TrialProgress]] = {}
        self._ended: set[tuple[int, int]] = set()
        self._ended_seconds = 0.0
        self._first_update: tuple[float, float] | None = None  # its time, and the seconds evolved

    def receive(self, message: bytes) -> None:
        progress = TrialProgress(*json.loads(message))
        key = progress.arm, progress.number
        with self._lock:
            if key in self._ended:  # the trial's result arrived before this update
                return
            earlier = [
                p for p in self._under_way.get(key, ()) if p.generations < progress.generations
            ]
            self._under_way[key] = [*earlier[:: 1 + len(earlier) // MOST_POINTS], progress]
        self._note_change()

    def note_end(self, trial: Trial | FailedTrial) -> None:
        with self._lock:
            self._ended.add((trial.arm, trial.number))
            self._under_way.pop((trial.arm, trial.number), None)
            self._ended_seconds += trial.summary.seconds if isinstance(trial, Trial) else 0
        self._note_change()

    def under_way(self) -> list[list[TrialProgress]]:
        """Return the updates received from each running trial, the newest last."""
        with self._lock:
            return [updates for _, updates in sorted(self._under_way.items())]

    def share(self) -> float:
        begun = sum(updates[-1].share or 0 for updates in self.under_way())
        return min((self.study.ended + begun) / self.study.planned, 1)

    def trial_seconds_left(self, trial: TrialProgress) -> float | None:
        """Estimate a trial's time left from the longer trials of its arm, capped by its limit."""
        longer = [each for each in self._durations(trial.arm) if each > trial.seconds]
        guesses = [statistics.fmean(longer)] if longer else []
        if trial.share:
            guesses.append(trial.seconds / trial.share)
        return min(guesses) - trial.seconds if guesses else None

    def seconds_left(self) -> float | None:
        """Estimate the study's time left from its wall-clock speed so far, overheads included."""
        if self._first_update is None:
            return None
        began, evolved_before = self._first_update
        timed = self._clock() - began
        evolved = self._seconds_evolved() - evolved_before
        running = [updates[-1] for updates in self.under_way()]
        lengths = [self._usual_seconds(arm, running) for arm in range(len(self.study.arms))]
        known = [length for length in lengths if length is not None]
        if timed < LEAST_TIMED_SECONDS or evolved <= 0 or not known:
            return None
        usual = [statistics.fmean(known) if length is None else length for length in lengths]
        left = [self.trial_seconds_left(trial) for trial in running]
        rest = [usual[t.arm] if s is None else s for t, s in zip(running, left, strict=True)]
        for place, arm in enumerate(self.study.arms):
            begun = len(self.study.trials_of(place)) + len(self.study.failures_of(place))
            begun += sum(trial.arm == place for trial in running)
            rest += [usual[place]] * (arm.trials - begun)
        return max([sum(rest) * timed / evolved, *rest])

    def line(self) -> str:
        parts = [f"{self.study.ended:,} of {self.study.planned:,} trials"]
        if count := len(self.under_way()):
            parts.append(f"{count} under way")
        if (left := self.seconds_left()) is not None and self.study.ended < self.study.planned:
            # Until a trial has ended, only the limits tell how long a trial takes.
            parts.append(f"{'about' if self.study.trials else 'up to'} {duration(left)} left")
        return ", ".join(parts)

    def _note_change(self) -> None:
        now = self._clock()
        if self._first_update is None and (evolved := self._seconds_evolved()):  # past the start-up
            self._first_update = now, evolved
        if now > self._last_notified + UPDATE_SECONDS:
            self._last_notified = now
            self._on_change()

    def _seconds_evolved(self) -> float:
        with self._lock:
            running = sum(updates[-1].seconds for updates in self._under_way.values())
            return self._ended_seconds + running

    def _durations(self, arm: int) -> list[float]:
        return [trial.summary.seconds for trial in self.study.trials if trial.arm == arm]

    def _usual_seconds(self, arm: int, running: list[TrialProgress]) -> float | None:
        lengths = self._durations(arm)
        for trial in running:
            if trial.arm == arm and (left := self.trial_seconds_left(trial)) is not None:
                lengths.append(trial.seconds + left)
        return statistics.fmean(lengths) if lengths else None


def duration(seconds: float) -> str:
    """Format an estimated time, rounded to whole seconds, whole minutes or tenths of an hour."""
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"

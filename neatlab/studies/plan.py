"""The command, the API and the window all describe a new study as a `StudyPlan`."""

from collections.abc import Mapping, Sequence
from itertools import product
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

from neatlab.core.errors import SettingsError
from neatlab.core.streams import fresh_seed
from neatlab.engine.experiment import Experiment
from neatlab.runs.choosing import with_asked_algorithm
from neatlab.runs.run import Notify
from neatlab.storage.study_file import SUFFIX, Arm
from neatlab.studies.arms import ALGORITHM, arms_of

DEFAULT_TRIALS = 10
SAVED_TAKES_NO_PLAN = "A saved study goes on as planned, with the same trials and settings."


class StudyPlan(NamedTuple):
    """A plan holds what the user asked of a study. `changes` and `algorithm` apply to every arm."""

    presets: Sequence[tuple[str, Experiment]]  # each with its name
    changes: Mapping[str, Any]
    variations: Mapping[str, Sequence[Any]]
    trials: int
    seed: int | None  # None means the first preset's seed, or else a fresh one
    algorithm: str | None

    def arms(self, notify: Notify) -> list[Arm]:
        """Return the study's arms, and call `notify` for each setting that would have no effect."""
        self._check()
        variations = dict(self.variations)
        algorithms = variations.pop(ALGORITHM, None)
        named = []
        for (name, preset), algorithm in product(self.presets, algorithms or [self.algorithm]):
            label = f"{name} {ALGORITHM}={algorithm}" if algorithms else name
            named.append((label, with_asked_algorithm(preset, algorithm).changed(self.changes)))
        keys = [*self.changes, *variations]
        for note in dict.fromkeys(n for _, each in named for n in each.notes_on_unused(keys)):
            notify(note)
        seeds = self.seed, named[0][1].seed, fresh_seed()
        first_seed = next(seed for seed in seeds if seed is not None)
        return arms_of(named, variations, int(self.trials), first_seed)

    def _check(self) -> None:
        if not self.presets:
            raise SettingsError("A study needs at least one preset.")
        if not isinstance(self.trials, Integral) or self.trials < 1:
            raise SettingsError(f"Trials: expected a whole number above 0, but got {self.trials}.")
        for key, values in self.variations.items():
            if not values:
                raise SettingsError(f"List the values to vary for {key}.")


def study_path(out: str | Path | None) -> Path | None:
    """Return `out` with the study extension, without which the file would not open as a study."""
    if out is None:
        return None
    path = Path(out)
    return path if path.suffix.lower() == SUFFIX else path.with_name(path.name + SUFFIX)

"""The Python API. It drives the same loop as the window, and imports no Qt."""

import subprocess
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from neatlab.errors import NeatlabError
from neatlab.evaluation.executors import Executor, executor_for
from neatlab.evaluation.scores import Estimate
from neatlab.evaluation.workers import MAX_WORKERS, all_cores
from neatlab.exchange.exports import export
from neatlab.files import refuse_existing
from neatlab.runs import own_tasks
from neatlab.runs.library import created
from neatlab.runs.opening import champion_at, opened
from neatlab.runs.player import Player
from neatlab.runs.preset_document import check_schedule, parsed_seed
from neatlab.runs.records import Record
from neatlab.runs.run import Run
from neatlab.runs.run_file import RunFile
from neatlab.runs.summary import Summary
from neatlab.tasks import spaces, user_code
from neatlab.tasks.function import Brain
from neatlab.tasks.user_code import Fitness
from neatlab.tasks.user_code import task as task


class Champion(Brain):
    """Call it with a network's inputs to get its outputs, or let it `act` in an environment."""

    def __init__(self, player: Player) -> None:
        super().__init__(player.network.mind())
        self._player = player
        self._read = spaces.reader(player.spec.observation_space)
        self._act = spaces.actor(player.spec.action_space)

    @property
    def test_score(self) -> Estimate | None:
        return self._player.test

    def act(self, observation: Any) -> Any:
        """What `env.step` takes. Call `reset` before each episode."""
        if not self._player.task.has_episodes:
            self.reset()
        return self._act(self(self._read(observation)), self._mind.levels)

    def save(self, path: str | Path, replace: bool = False) -> None:
        """By its extension: .json, .py, .svg or .gif."""
        if not replace:
            refuse_existing(Path(path), "pass replace=True")
        export(self._player, Path(path))


class Evolution:
    """A run under way. Iterate over it for its generations, or call `finish`."""

    def __init__(self, run: Run) -> None:
        assert run.recorder is not None
        self.path: Path = run.recorder.path
        self._run = run
        self._summary: Summary | None = None
        self._closer = weakref.finalize(self, run.close, "stopped")

    def __iter__(self) -> Iterator[Record]:
        """Leaving the loop early keeps the run open; its end closes it."""
        try:
            while self._summary is None and (reason := self._run.stop_reason()) is None:
                yield self._run.step()
            if self._summary is None:
                self._run.test()
                self._end(reason or "stopped")
        except NeatlabError:
            self._end("failed")
            raise
        except KeyboardInterrupt:  # it may have come halfway, so the file is the only truth
            self._closer.detach()
            self._run.abandon()
            self._summary = self._run.summary("stopped")
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def champion(self) -> Champion:
        if self._run.champion is None:
            raise NeatlabError("There is no champion before the first generation.")
        return Champion(self._run.champion)

    def edit(self, settings: Mapping[str, Any]) -> None:
        """Change settings, by their dotted keys, from the next generation on."""
        self._run.edit(settings)

    def finish(self) -> Summary:
        """Run to the end, test the champion, and close the file."""
        for _ in self:
            pass
        return self.stop()

    def stop(self) -> Summary:
        """Close the run where it stands. `resume` can go on with it."""
        return self._summary or self._end("stopped")

    def _end(self, reason: str) -> Summary:
        self._run.close(reason)
        self._closer.detach()
        self._summary = self._run.summary(reason)
        return self._summary


def evolve(
    what: str | Path | Fitness,
    settings: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    imports: Iterable[str | Path] = (),
) -> Evolution:
    """Begin a run of a preset, a Gymnasium id, or a function marked with `neatlab.task`."""
    functions = _loaded([*imports, what] if isinstance(what, Fitness) else imports)
    if isinstance(what, Fitness):
        experiment = own_tasks.experiment_for(what.install()[0])
    elif callable(what):
        raise NeatlabError("Mark the function first: @neatlab.task(inputs=..., outputs=...)")
    else:
        experiment = own_tasks.experiment_named(what)
    experiment = experiment.changed(settings or {})
    check_schedule(experiment)
    if seed is not None:
        experiment = replace(experiment, seed=parsed_seed(seed))
    executor = executor_for(experiment.task, _checked(workers), cluster)
    start, path = partial(Run.start, experiment, executor), Path(out) if out else None
    return _begun(executor, functions, lambda: created(start, path, experiment.label))


def resume(
    path: str | Path,
    settings: Mapping[str, Any] | None = None,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    imports: Iterable[str | Path | Fitness] = (),
) -> Evolution:
    """Go on with a run. One of your own task needs that task in `imports`."""
    functions = _loaded(imports)
    file = RunFile(Path(path))
    executor = executor_for(file.experiment.task, _checked(workers), cluster)
    evolution = _begun(executor, functions, lambda: Run.resume(file, executor))
    try:
        evolution.edit(settings or {})
    except NeatlabError:
        evolution.stop()
        raise
    return evolution


def load(path: str | Path) -> Champion:
    """The champion in a .json file, or that of a run."""
    return Champion(champion_at(Path(path)))


def show(path: str | Path) -> subprocess.Popen[bytes]:
    """Open a run, champion or preset in the window, which is a process of its own."""
    opened(Path(path))
    options = user_code.import_options()
    return subprocess.Popen([sys.executable, "-m", "neatlab", "window", *options, "--", str(path)])


def _loaded(imports: Iterable[str | Path | Fitness]) -> list[Fitness]:
    """Load the files and modules, and return the functions."""
    functions = []
    for each in imports:
        if isinstance(each, Fitness):
            functions.append(each)
        else:
            own_tasks.load_here(user_code.code_named(each))
    return functions


def _checked(workers: int | None) -> int:
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise NeatlabError(f"workers: expected 1 to {MAX_WORKERS}, but got {workers}.")
    return workers or all_cores()


def _begun(executor: Executor, functions: list[Fitness], begin: Callable[[], Run]) -> Evolution:
    with user_code.lent(functions), ExitStack() as on_failure:
        on_failure.callback(executor.close)
        evolution = Evolution(begin())
        on_failure.pop_all()
    return evolution

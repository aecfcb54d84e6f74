"""These functions start, resume or fork a run from a script."""

import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any, Self

from neatlab.api.champion import Champion
from neatlab.api.front import ParetoFront
from neatlab.api.notebook import LiveOutput, curve_html, progress_html
from neatlab.api.script_code import ScriptCode
from neatlab.api.window import follow, remember_code
from neatlab.core.errors import NeatlabError, SaveError, SettingsError
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.records import GenerationRecord
from neatlab.engine.history.summary import Summary
from neatlab.exchange.columns import Columns, history_columns
from neatlab.exchange.opening import changes_against, open_run
from neatlab.execution.compiling import announce_compiling
from neatlab.execution.executors import Executor
from neatlab.execution.stock import executor_for_script
from neatlab.execution.workers import MAX_WORKERS, all_cores
from neatlab.runs.choosing import with_asked_algorithm
from neatlab.runs.forking import create_fork
from neatlab.runs.progress import progress_line, share_done
from neatlab.runs.run import Run, log_notice
from neatlab.storage.library import create_file
from neatlab.storage.preset_document import parsed_seed
from neatlab.storage.run_file import RunFile


class Evolution:
    """An evolution is a live run. Iterate over it to evolve each generation, or call `finish`."""

    def __init__(self, run: Run) -> None:
        assert run.writer is not None
        self.path: Path = run.writer.path
        self._run = run
        self._champion: Champion | None = None
        self._summary: Summary | None = None
        self._output = LiveOutput(self._repr_html_)
        self._closer = weakref.finalize(self, _close_forgotten, run)

    def __iter__(self) -> Iterator[GenerationRecord]:
        """Evolve and yield each generation. The run stays open after `break` or a failed save."""
        if self._summary is not None:
            return
        try:
            self._output.redraw()
            for record in self._run.evolve():
                self._output.redraw_if_due()
                yield record
                if self._summary is not None:
                    return
            self._end(self._run.stop_reason() or "stopped")
        except SaveError:
            raise
        except NeatlabError:
            self._end("failed")
            raise
        except KeyboardInterrupt:  # it may come mid-generation, so only the file is reliable
            self._closer.detach()
            self._summary = self._run.summary("stopped")
            with suppress(SaveError):
                self._run.abandon()
            self._output.redraw()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def champion(self) -> Champion:
        """Return the champion so far.

        The same object, with its recurrent state, is returned until another genome wins.
        """
        if (agent := self._run.champion) is None:
            raise NeatlabError("There is no champion before the first generation.")
        if self._champion is None or self._champion.agent.origin != agent.origin:
            self._champion = Champion(agent)
        self._champion.agent = agent  # it may have been scored again since
        return self._champion

    @property
    def front(self) -> ParetoFront | None:
        """Return the Pareto front so far, or None unless the run has had several objectives."""
        self._run.save()
        return ParetoFront.of(RunFile(self.path), self._run.history)

    @property
    def history(self) -> Columns:
        """Return the run's statistics as named columns, with a row for each generation so far."""
        return history_columns(self._run.history)

    def edit(self, settings: Mapping[str, Any]) -> None:
        """Change settings, by their dotted keys, from the next generation on."""
        if self._summary is not None:
            raise NeatlabError("This run is closed. Give the settings to neatlab.resume instead.")
        self._run.edit(settings)
        self._run.save()

    def finish(self) -> Summary:
        """Run to the end, test the champion, and close the file."""
        for _ in self:
            pass
        return self.stop()

    def stop(self) -> Summary:
        """Close the run at its current generation. `neatlab.resume` can continue it later."""
        return self._summary or self._end("stopped")

    def _repr_html_(self) -> str:
        run = self._run
        line = progress_line(run) if run.history else "No generation yet"
        share = share_done(run)
        if summary := self._summary:
            line += f". {summary.message}"
            share = (share or 0) if summary.stop_reason in ("stopped", "failed") else 1
        curve = curve_html(run.history.series("champion_score"), "champion's score")
        return progress_html(run.name, share, line) + curve

    def _end(self, reason: str) -> Summary:
        self._run.close(reason)
        self._closer.detach()
        self._summary = self._run.summary(reason)
        self._output.redraw()
        return self._summary


def evolve(
    what: Any,
    settings: Mapping[str, Any] | None = None,
    *,
    algorithm: str | None = None,
    seed: int | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    imports: Any = (),
    against: Champion | str | Path | None = None,
    window: bool = False,
) -> Evolution:
    """Start a run and return it. Iterate over the result, or call its `finish`, to evolve.

    `what` is a preset, a function marked with `neatlab.task`, or a Gymnasium environment: its id,
    its class, an instance, or a function that makes one. `window=True` shows the run live. In a
    game for two, `against` replaces self-play with one opponent: "coach", a champion or its file.
    """
    opponent = against.agent if isinstance(against, Champion) else against
    settings = {**(settings or {}), **changes_against(opponent)}
    script = ScriptCode(imports)
    experiment = with_asked_algorithm(script.experiment(what), algorithm).changed(settings)
    for note in experiment.notes_on_unused(settings):
        log_notice(note)
    experiment = experiment.with_code(script.code_for(experiment))
    experiment.check_schedule()
    if seed is not None:
        experiment = replace(experiment, seed=parsed_seed(seed))
    path = Path(out).absolute() if out else None

    def begin(executor: Executor) -> Run:
        return create_file(partial(Run.start, experiment, executor), path, experiment.label)

    return _begin(experiment, begin, workers, cluster, window)


def resume(
    path: str | Path,
    settings: Mapping[str, Any] | None = None,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    imports: Any = (),
    window: bool = False,
) -> Evolution:
    """Continue a saved run. If the task is your own, pass the task or its file in `imports`."""
    file = open_run(Path(path))
    code = ScriptCode(imports).code_for(file.experiment)
    begin = partial(Run.resume, file, code=code, changes=settings)
    return _begin(file.experiment.with_code(code), begin, workers, cluster, window)


def fork(
    path: str | Path,
    at: int,
    settings: Mapping[str, Any] | None = None,
    *,
    out: str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    imports: Any = (),
    window: bool = False,
) -> Evolution:
    """Branch a new run off generation `at`. With no `settings`, the fork repeats the original."""
    if not isinstance(at, Integral):
        raise SettingsError(f"at: expected the number of a generation, but got {at!r}.")
    file = open_run(Path(path))
    code = ScriptCode(imports).code_for(file.experiment)
    target = Path(out).absolute() if out else None

    def begin(executor: Executor) -> Run:
        forked = create_fork(file, int(at), settings or {}, target, code, executor)
        return Run.resume(forked, executor, code)

    return _begin(file.experiment.with_code(code), begin, workers, cluster, window)


def worker_count(workers: int | None) -> int:
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise NeatlabError(f"workers: expected 1 to {MAX_WORKERS}, but got {workers}.")
    return workers or all_cores()


def _begin(
    experiment: Experiment,
    begin: Callable[[Executor], Run],
    workers: int | None,
    cluster: str | None,
    window: bool,
) -> Evolution:
    announce_compiling(log_notice)
    executor = executor_for_script(experiment.task, worker_count(workers), cluster)
    with ExitStack() as on_failure:
        on_failure.callback(executor.close)
        evolution = Evolution(begin(executor))
        on_failure.pop_all()
    remember_code(evolution.path, experiment.task)
    if window:
        follow(evolution.path)
    return evolution


def _close_forgotten(run: Run) -> None:
    """Close a run that the script left open. A failed save is logged, as nobody could catch it."""
    run.executor.cancel()
    try:
        run.close("stopped")
    except SaveError as error:
        log_notice(str(error))
        assert run.writer is not None
        run.writer.abandon()

"""`ParallelEvaluator` scores genomes in several processes."""

import gc
import multiprocessing
import multiprocessing.pool
import multiprocessing.util
import os
import random
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Self

from numba.core.compiler_lock import global_compiler_lock

from neatlab.core.errors import TaskError
from neatlab.execution.workers import POLL_SECONDS
from neatlab.neat.config import Config
from neatlab.neat.genome import DefaultGenome

GenomeFunction = Callable[[DefaultGenome, Config], Any]
CHUNKS_EACH = 8  # per worker and generation: few enough to send cheaply, enough to balance load
BEFORE_THE_POOL_ENDS = 20  # an exit priority; a pool terminates its workers at 15

if sys.platform != "win32":
    # A forked process has only one of its parent's threads, so a lock that another held stays held.
    # It must not wait for numba's, nor collect its parent's garbage, such as a run that is open.
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )
    os.register_at_fork(after_in_child=gc.freeze)


class _Worker(multiprocessing.Process):
    def __init__(self, target: Callable[..., None], args: tuple[Any, ...]) -> None:
        super().__init__(target=target, args=args)
        self._result_lock = args[1]._wlock  # the result queue's lock, which Windows lacks

    def terminate(self) -> None:
        """Kill the worker, since pygame catches the usual signal.

        Hold the result queue's lock until the worker is gone. A worker killed while sending a
        result would keep that lock, and hang the pool.
        """
        is_held = self._result_lock and self._result_lock.acquire(timeout=1)
        self.kill()
        self.join()
        if is_held:
            self._result_lock.release()


class _Pool(multiprocessing.pool.Pool):
    """A pool that notices a dead worker. Python's own waits for that worker's answer for ever."""

    def __init__(self, *arguments: Any) -> None:
        self._started = started = list[_Worker]()

        def new_worker(ctx: object, **given: Any) -> _Worker:
            worker = _Worker(**given)
            started[:] = [*(each for each in started if each.exitcode != 0), worker]
            return worker

        self.Process = new_worker  # type: ignore[method-assign]
        super().__init__(*arguments)

    def next_of(self, answers: Any, timeout: float | None) -> list[Any]:
        """Return the next of the answers that `imap` has promised."""
        began = time.monotonic()
        while not any(worker.exitcode for worker in self._started):
            try:
                return answers.next(POLL_SECONDS)
            except multiprocessing.TimeoutError:
                if timeout is not None and time.monotonic() - began > timeout:
                    raise
        raise TaskError(
            "A ParallelEvaluator's worker died: it crashed, or was killed or ran out of memory."
        )


class ParallelEvaluator:
    """This scores genomes in a multiprocessing pool, so workers see globals as in neat-python."""

    def __init__(
        self,
        num_workers: int | None,
        eval_function: GenomeFunction,
        timeout: float | None = None,
        initializer: Callable[..., object] | None = None,
        initargs: Iterable[Any] = (),
        maxtasksperchild: int | None = None,
        seed: int | None = None,
    ) -> None:
        self.num_workers = num_workers or multiprocessing.cpu_count()
        self.eval_function = eval_function
        self.timeout = timeout
        self.seed = seed
        self.pool = _Pool(num_workers, initializer, initargs, maxtasksperchild)
        self._finalizer = multiprocessing.util.Finalize(
            self, _let_workers_end, (self.pool,), exitpriority=BEFORE_THE_POOL_ENDS
        )
        self._counts_genomes = timeout is not None or maxtasksperchild is not None

    def evaluate(self, genomes: Sequence[tuple[int, DefaultGenome]], config: Config) -> None:
        """Set each genome's fitness to what the function returns for it."""
        members = [genome for _, genome in genomes]
        usual = len(members) // (CHUNKS_EACH * self.num_workers) + 1
        size = 1 if self._counts_genomes else usual
        chunks = [members[first : first + size] for first in range(0, len(members), size)]
        answers = self.pool.imap(partial(_score, self.eval_function, config, self.seed), chunks)
        try:
            for chunk in chunks:
                scores = self.pool.next_of(answers, self.timeout)
                for genome, fitness in zip(chunk, scores, strict=True):
                    genome.fitness = fitness
        except BaseException:
            self._finalizer.cancel()  # workers may still be busy, so nothing waits for them
            raise

    def close(self) -> None:
        self._finalizer()
        self.pool.terminate()
        self.pool.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _let_workers_end(pool: multiprocessing.pool.Pool) -> None:
    """Let idle workers exit by themselves, so that what they have printed is not lost."""
    pool.close()
    pool.join()


def _score(
    function: GenomeFunction, config: Config, seed: int | None, genomes: list[DefaultGenome]
) -> list[Any]:
    scores = []
    for genome in genomes:
        if seed is not None:
            random.seed(seed + genome.key)
        try:
            scores.append(function(genome, config))
        except SystemExit:  # the pool would wait for this worker's answer for ever
            raise TaskError("The function called quit() in a ParallelEvaluator's worker.") from None
    return scores

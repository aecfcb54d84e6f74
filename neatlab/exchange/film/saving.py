"""A worker process makes and saves a run's film, so the caller stays free and can cancel it."""

import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from neatlab.core.files import replacing
from neatlab.engine.evaluation.testing import require_code
from neatlab.exchange.film.story import may_have_picture
from neatlab.execution.worker_process import post_progress
from neatlab.execution.workers import Workers
from neatlab.storage.run_file import RunFile
from neatlab.tasks.user.code import UserCode


def save_film(
    file: RunFile,
    path: Path,
    code: UserCode | None = None,
    stop: threading.Event | None = None,
    report: Callable[[float], None] = lambda share: None,
    is_dark: bool = True,
) -> None:
    """Write an MP4 file, and `report` the share that is done. Setting `stop` raises Cancelled."""
    champion = file.champion().with_code(code)
    code = None
    if may_have_picture(champion.task):
        require_code(champion.task, champion.spec)
        code = champion.task.code
    worker = Workers(1, stop or threading.Event(), code)
    worker.listen = lambda message: report(float(message))
    with replacing(path) as draft, closing(worker):
        draft.touch()  # a folder that cannot be written is refused before the work
        worker.call(_make_film, file, draft.absolute(), code, is_dark)


def _make_film(file: RunFile, path: Path, code: UserCode | None, is_dark: bool) -> None:
    # Only the worker pays for importing the encoder and the fonts.
    from neatlab.exchange.film.ancestry import ancestry_frames
    from neatlab.exchange.film.directing import frames_of
    from neatlab.exchange.film.encoding import encoding

    def report(share: float) -> None:
        post_progress(b"%f" % share)

    if file.experiment.task.is_scored_by_person:
        frames = ancestry_frames(file, is_dark, report)
    else:
        frames = frames_of(file, code, is_dark, report)
    with encoding(path) as add:
        for frame in frames:
            add(frame)

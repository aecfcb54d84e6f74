"""The first code that a worker process runs."""

import gc
from typing import Any


def start_worker(lifeline: Any, code: bytes | None) -> None:
    """Import the engine with the collector off, which would otherwise take a fifth of the time."""
    gc.disable()
    from neatlab.execution.worker_process import become_worker

    gc.freeze()
    gc.enable()
    become_worker(lifeline, code)

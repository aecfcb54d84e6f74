"""This module makes large imports quicker."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause Python's collector, which would spend a fifth of an import searching it for cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            gc.freeze()  # these two calls mark every object as old, without a search
            gc.unfreeze()
        if was_enabled:
            gc.enable()

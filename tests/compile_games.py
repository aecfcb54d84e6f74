"""Compile the kernels that the tests need and the warm-up leaves out.

scripts/test.py runs this on the core that would be idle while pytest warms up.
"""

import gc
import io
import os
from contextlib import redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory

from scripting import script_run

from neatlab.__main__ import COLLECT_EVERY
from neatlab.engine.experiment import Experiment
from neatlab.execution.executors import rehearse
from neatlab.runs.warmup import FIRST_PRESET
from neatlab.tasks.registry import TASKS
from neatlab.tasks.task import Backend

gc.set_threshold(COLLECT_EVERY)
with TemporaryDirectory(ignore_cleanup_errors=True) as folder, redirect_stderr(io.StringIO()):
    os.environ["NEATLAB_HOME"] = folder
    script_run(Path(folder), generations=2)
for name, kind in TASKS.items():
    if kind.backend is Backend.THREADS and name != FIRST_PRESET:
        rehearse(Experiment.of(name).task)

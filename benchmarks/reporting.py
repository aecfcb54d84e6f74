"""The benchmarks share these functions to run, to cache results and to print them."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from neatlab.engine.evaluation.scores import figure
from neatlab.runs import warmup


def report(what: str, value: float, against: str = "", baseline: float = 0) -> None:
    ratio = f"  ({against} {figure(baseline)}: {value / baseline:.3g} times)" if against else ""
    print(f"{what}: {figure(value)}{ratio}", flush=True)


def run_summary(path: Path, *words: object) -> Any:
    """Call `neatlab run` on one worker, into a new file at `path`, and return its summary."""
    path.unlink(missing_ok=True)
    options = map(str, (*words, "--workers", 1, "--json", "--out", path))
    return json.loads(subprocess.check_output([sys.executable, "-m", "neatlab", "run", *options]))


def cached(path: Path, measure: Callable[..., object], *arguments: object) -> Any:
    """Return the JSON result at `path`. If there is none, call `measure(*arguments, path)`."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(measure(*arguments, path)))
    return json.loads(path.read_text())


def main(*benchmarks: Callable[[], None], **named: Callable[[], None]) -> None:
    """Run the benchmarks that the command line names, or all of them."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    if not warmup.is_warm():
        warmup.warm_up()
    with tempfile.TemporaryDirectory() as home:
        os.environ["NEATLAB_HOME"] = home
        for name, benchmark in ({each.__name__: each for each in benchmarks} | named).items():
            if name in sys.argv[1:] or not sys.argv[1:]:
                benchmark()

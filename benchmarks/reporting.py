"""Runs the benchmarks that the command line names, or all, and prints their lines."""

import os
import sys
import tempfile
from collections.abc import Callable

from neatlab.engine.evaluation.scores import figure
from neatlab.runs import warmup


def report(what: str, value: float, against: str = "", baseline: float = 0) -> None:
    ratio = f"  ({against} {figure(baseline)}: {value / baseline:.3g} times)" if against else ""
    print(f"{what}: {figure(value)}{ratio}", flush=True)


def main(*benchmarks: Callable[[], None]) -> None:
    if not warmup.is_warm():
        warmup.warm_up()
    with tempfile.TemporaryDirectory() as home:
        os.environ["NEATLAB_HOME"] = home
        for benchmark in benchmarks:
            if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
                benchmark()

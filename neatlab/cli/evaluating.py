"""This module holds `neatlab eval`, which scores a saved champion."""

import json
from contextlib import closing
from typing import Annotated

from typer import Option

from neatlab.cli import options as o
from neatlab.cli.console import Json, interrupts_call, messages, results
from neatlab.cli.progress_bar import progress_bar
from neatlab.core.documents import json_score
from neatlab.core.streams import MAX_SEED
from neatlab.engine.evaluation.testing import (
    MAX_EPISODES,
    TEST_EPISODES,
    check_saved_task,
    fresh_seeds,
    play_test,
)
from neatlab.engine.task_review import notices_of
from neatlab.exchange.opening import open_champion
from neatlab.execution.compiling import announce_compiling
from neatlab.execution.stock import executor_for_command


def evaluate(
    source: o.Source,
    episodes: Annotated[int, Option(min=1, max=MAX_EPISODES, metavar="N")] = TEST_EPISODES,
    seed: Annotated[int, Option(min=0, max=MAX_SEED, metavar="N", help="Picks the episodes.")] = 0,
    workers: o.Workers = None,
    imports: o.Imports = None,
    as_json: Json = False,
) -> None:
    """Score a champion on fresh, full-length episodes."""
    announce_compiling(messages.print)
    agent = open_champion(source).with_code(o.load(imports))
    task, network = agent.task, agent.network
    seeds = fresh_seeds(seed, count=episodes)
    executor = executor_for_command(task, workers)
    with closing(executor), interrupts_call(executor.cancel), progress_bar() as bar:
        job = bar.add_task("Playing", total=1)
        spec = check_saved_task(executor, task, agent.spec, network)
        _, scores, score = play_test(
            executor, task, spec, network, seeds, lambda share: bar.update(job, completed=share)
        )
    for notice in notices_of(spec):
        messages.print(notice)
    solved = score.reaches(spec.threshold)
    if as_json:
        figures = {"score": score.mean, "score_error": score.error}
        figures |= {"lowest": scores.min(), "highest": scores.max()}
        finite = {name: json_score(value) for name, value in figures.items()}
        print(json.dumps(finite | {"episodes": len(scores), "seed": seed, "solved": solved}))
    else:
        line = f"{spec.title}: {score} {spec.unit}"
        if len(scores) > 1 or not spec.is_exact:
            line += f" over {len(scores):,} episodes ({scores.min():,.1f} to {scores.max():,.1f})"
        results.print(f"{line}. Solved." if solved else f"{line}.", soft_wrap=True)

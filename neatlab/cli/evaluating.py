"""This module holds `neatlab eval`, which scores a saved champion."""

import json
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

from rich.table import Table
from typer import Argument, Option

from neatlab.cli import options as o
from neatlab.cli.console import Json, interrupts_call, messages, results
from neatlab.cli.progress_bar import progress_bar
from neatlab.core.documents import json_score
from neatlab.core.streams import MAX_SEED
from neatlab.engine.evaluation.testing import (
    MAX_EPISODES,
    TEST_EPISODES,
    TestResult,
    check_saved_task,
    fresh_seeds,
    play_test,
)
from neatlab.engine.task_review import notices_of
from neatlab.exchange.contest import Entrant, names_for, other_rules, places_of, rule_differences
from neatlab.exchange.figures import counted
from neatlab.exchange.opening import open_champion
from neatlab.execution.compiling import announce_compiling
from neatlab.execution.stock import executor_for_command
from neatlab.tasks.task import Spec

Sources = Annotated[
    list[Path],
    Argument(
        metavar="RUN_OR_CHAMPION...",
        help="A .neatlab or .json file. Several all play in the first one's world.",
    ),
]


def evaluate(
    sources: Sources,
    episodes: Annotated[int, Option(min=1, max=MAX_EPISODES, metavar="N")] = TEST_EPISODES,
    seed: Annotated[int, Option(min=0, max=MAX_SEED, metavar="N", help="Picks the episodes.")] = 0,
    workers: o.Workers = None,
    imports: o.Imports = None,
    as_json: Json = False,
) -> None:
    """Score champions on the same fresh, full-length episodes."""
    announce_compiling(messages.print)
    agents = [open_champion(source) for source in sources]
    host = agents[0].with_code(o.load(imports))
    names = names_for(sources)
    opened = list(map(Entrant, names, agents))
    entrants = [entrant.beside(host) for entrant in opened]
    for entrant in opened[1:]:
        if differences := rule_differences(entrant.agent, opened[0].agent):
            messages.print(other_rules(entrant, opened[0], differences))
    seeds = fresh_seeds(seed, count=episodes)
    executor = executor_for_command(host.task, workers)
    with closing(executor), interrupts_call(executor.cancel), progress_bar() as bar:
        job = bar.add_task("Playing", total=len(entrants))
        spec = check_saved_task(executor, host.task, host.spec, host.network)
        tests: list[TestResult] = []

        def report(share: float) -> None:
            bar.update(job, completed=len(tests) + share)

        for _, agent in entrants:
            tests.append(play_test(executor, host.task, spec, agent.network, seeds, report))
    for notice in notices_of(spec):
        messages.print(notice)
    if len(tests) > 1:
        _print_standings(sources, names, tests, spec, seed, as_json)
    elif as_json:
        print(json.dumps(_figures(tests[0], spec, seed)))
    else:
        results.print(_sentence(tests[0], spec), soft_wrap=True)


def _figures(test: TestResult, spec: Spec, seed: int) -> dict[str, Any]:
    _, scores, score = test
    figures = {"score": score.mean, "score_error": score.error}
    figures |= {"lowest": scores.min(), "highest": scores.max()}
    finite = {name: json_score(value) for name, value in figures.items()}
    test_of = {"episodes": len(scores), "seed": seed, "solved": score.reaches(spec.threshold)}
    return finite | test_of | ({"against": spec.coach} if spec.coach else {})


def _sentence(test: TestResult, spec: Spec) -> str:
    _, scores, score = test
    line = f"{spec.title}: {score} {spec.unit}"
    if len(scores) > 1 or not spec.is_exact:
        episodes = counted(len(scores), "episode")
        line += f" over {episodes} ({scores.min():,.1f} to {scores.max():,.1f})"
    return f"{line}. Solved." if score.reaches(spec.threshold) else f"{line}."


def _print_standings(
    paths: list[Path],
    names: list[str],
    tests: list[TestResult],
    spec: Spec,
    seed: int,
    as_json: bool,
) -> None:
    places = places_of([test.estimate.mean for test in tests]).tolist()
    rows = sorted(zip(places, names, paths, tests, strict=True), key=lambda row: row[0])
    if as_json:
        champions = [
            {"place": place, "name": name, "file": str(path)} | _figures(test, spec, seed)
            for place, name, path, test in rows
        ]
        print(json.dumps({"world": names[0], "champions": champions}))
        return
    count = max(len(test.scores) for test in tests)
    episodes = f", on the same {count:,} episodes" if count > 1 else ""
    results.print(f"{spec.title}, in the world of {names[0]}{episodes}", soft_wrap=True)
    table = Table("Place", "Champion", spec.unit.capitalize(), "", box=None)
    for place, name, _, (_, _, score) in rows:
        table.add_row(str(place), name, str(score), "solved" * score.reaches(spec.threshold))
    results.print(table)

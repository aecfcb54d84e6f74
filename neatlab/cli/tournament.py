"""This module holds `neatlab tournament`, in which saved champions play each other."""

import json
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from rich.table import Column, Table
from typer import Argument, Option

from neatlab.cli import options as o
from neatlab.cli.console import Json, interrupts_call, messages, results
from neatlab.cli.progress_bar import progress_bar
from neatlab.core.errors import SettingsError
from neatlab.core.streams import MAX_SEED
from neatlab.engine.evaluation.testing import MAX_EPISODES, check_saved_task, fresh_seeds
from neatlab.engine.task_review import notices_of
from neatlab.exchange.contest import Entrant, names_for
from neatlab.exchange.opening import open_champion
from neatlab.exchange.tournament import STARTS, Tournament, admit, play_tournament
from neatlab.execution.compiling import announce_compiling
from neatlab.execution.stock import executor_for_command

Sources = Annotated[
    list[Path],
    Argument(metavar="RUN_OR_CHAMPION...", help="Two or more .neatlab or .json files."),
]
Games = Annotated[
    int,
    Option(min=1, max=MAX_EPISODES, metavar="N", help="How often each pair plays from each seat."),
]


def tournament(
    sources: Sources,
    games: Games = STARTS,
    seed: Annotated[int, Option(min=0, max=MAX_SEED, metavar="N", help="Picks the starts.")] = 0,
    workers: o.Workers = None,
    imports: o.Imports = None,
    as_json: Json = False,
) -> None:
    """Let champions of a game for two play all against all, and print their ratings."""
    announce_compiling(messages.print)
    entrants = _entrants(sources)
    host = entrants[0].agent.with_code(o.load(imports))
    executor = executor_for_command(host.task, workers)
    with closing(executor), interrupts_call(executor.cancel), progress_bar() as bar:
        job = bar.add_task("Playing", total=1)
        host = replace(host, spec=check_saved_task(executor, host.task, host.spec, host.network))
        seeds = fresh_seeds(seed, count=games)
        played = play_tournament(
            executor, host, entrants, seeds, lambda share: bar.update(job, completed=share)
        )
    for notice in notices_of(host.spec):
        messages.print(notice)
    names = [name for name, _ in entrants]
    if as_json:
        print(
            json.dumps({"game": host.spec.title, "seed": seed} | _figures(played, names, sources))
        )
    else:
        _print_standings(played, names, host.spec.title)


def _entrants(paths: list[Path]) -> list[Entrant]:
    opened = list(map(Entrant, names_for(paths), map(open_champion, paths)))
    entrants = [admit(entrant, opened[0]) for entrant in opened]
    if len(entrants) < 2:
        raise SettingsError(
            "A tournament needs at least two champions. To score one, use `neatlab eval`."
        )
    ((path, count),) = Counter(path.resolve() for path in paths).most_common(1)
    if count > 1:
        raise SettingsError(f"{path} is given more than once.")
    return entrants


def _figures(played: Tournament, names: list[str], paths: list[Path]) -> dict[str, Any]:
    champions = [
        {"place": place, "name": names[entrant], "file": str(paths[entrant])}
        | {"rating": round(rating.points, 1), "rating_error": round(rating.error, 1)}
        | tally._asdict()
        for entrant, place, rating, tally in played.standings
    ]
    matches = [
        {"champion": names[first], "opponent": names[second]}
        | {"score": match.estimate.mean, "score_error": match.estimate.error}
        | match.tally._asdict()
        for (first, second), match in played.matches.items()
        if first < second
    ]
    return {"games": len(played.seeds), "champions": champions, "matches": matches}


def _print_standings(played: Tournament, names: list[str], title: str) -> None:
    games = 2 * len(played.seeds)
    results.print(f"{title}: each pair played {games:,} games, half from each seat", soft_wrap=True)
    figures = (Column(each, justify="right") for each in ("Rating", "Won", "Drawn", "Lost"))
    table = Table("Place", Column("Champion", overflow="fold"), *figures, box=None)
    for each in played.standings:
        counts = (f"{count:,}" for count in each.tally)
        table.add_row(str(each.place), names[each.entrant], each.rating_text, *counts)
    results.print(table)
    results.print(
        "The mean rating is 1,000, and a lead of 400 gives odds of ten to one.", soft_wrap=True
    )

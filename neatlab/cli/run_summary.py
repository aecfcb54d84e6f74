"""These functions print how a run has ended, with its champion and any front or harvest."""

import math

from rich.table import Table

from neatlab.algorithms.ga.harvest_report import HarvestSummary
from neatlab.cli.console import results
from neatlab.engine.evaluation.scores import figure
from neatlab.engine.history.front import Front
from neatlab.engine.history.summary import Summary
from neatlab.exchange.figures import counted
from neatlab.runs.run import Run


def print_summary(summary: Summary, run: Run) -> None:
    experiment = run.state.experiment
    unit = run.state.spec.unit
    extras = summary.model_extra or {}
    if harvest := extras["harvest"]:
        _print_harvest(harvest, experiment.settings["harvest.keep"], unit)
    if run.state.front.front.points:
        _print_front(run.state.front.front)
    results.print(
        f"{summary.message} {counted(summary.generations, 'generation')}, "
        f"{summary.evaluations:,} evaluations, {summary.env_steps:,} steps, "
        f"{summary.seconds:,.1f} s.",
        soft_wrap=True,
    )
    if extras["map"]:
        results.print(f"The map has {extras['map']}, from scores in training.")
    if champion := summary.champion:
        score = f"validation score {figure(champion.validation_score)} {unit}"
        if run.champion and run.champion.test:
            score = f"test score {run.champion.test} {unit}"
        elif math.isnan(champion.validation_score):
            score = "no score"
        results.print(
            f"Champion of generation {champion.generation}: {score}; "
            f"hidden nodes {champion.hidden_nodes}, connections {champion.connections}.",
            soft_wrap=True,
        )


def _print_front(front: Front) -> None:
    table = Table("genome", *front.names, "", box=None)
    for point in front.points:
        note = "solved" if point.is_solved else ""
        table.add_row(str(point.genome), *map(str, point.estimates), note)
    results.print("The front, with validated scores:", table)


def _print_harvest(harvest: HarvestSummary, wanted: int, unit: str) -> None:
    columns = harvest.columns(unit)
    table = Table(*columns, box=None)
    for row in zip(*columns.values(), strict=True):
        table.add_row(*(f"{value:g}" for value in row))
    if harvest.kept:
        results.print(table)
    results.print(harvest.note(wanted, unit), soft_wrap=True)

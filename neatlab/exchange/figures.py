"""This module formats scores and counts as the window and the film show them."""

import math
import re

from neatlab.engine.agent import Agent
from neatlab.network.network import Network


def number(value: float) -> str:
    if not math.isfinite(value):
        return "–"
    if abs(value) >= 1e12:
        return f"{value:.3g}"
    if value == int(value) or abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 10 else f"{value:.3g}"


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as "1 connection" or "1,500 generations"."""
    ending = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending * (count != 1)}"


def network_size(network: Network) -> str:
    nodes = counted(network.hidden_nodes, "hidden node")
    return f"{nodes}, {counted(network.enabled_connections, 'connection')}"


def score_parts(agent: Agent) -> tuple[str, str]:
    """Return an agent's best-measured score, and the text after it: any error, and the unit."""
    if agent.test and agent.test.error > 0:
        mean, _, error = str(agent.test).partition(" ± ")
        return mean, f"± {error} {unit_name(agent.spec.unit)}"
    estimate = agent.test or agent.validation or agent.training
    return number(estimate.mean if estimate else math.nan), unit_name(agent.spec.unit)


def unit_name(unit: str) -> str:
    """Return a score's unit as the window says it. Gymnasium's "return" puzzles newcomers."""
    return "points" if unit == "return" else unit


def score_text(score: float, unit: str) -> str:
    """Return a score with its unit, such as "2.5 laps" or "-1 point"."""
    figure, name = number(score), unit_name(unit)
    if figure in ("1", "-1"):
        name = re.sub(r"^(point|lap|pipe|step|case|cell)s\b", r"\1", name)
    return f"{figure} {name}"

"""These functions word a film's titles and captions."""

import math
from typing import NamedTuple

from neatlab.engine.agent import Agent
from neatlab.exchange.figures import number, score_parts, unit_name
from neatlab.exchange.film.story import Story
from neatlab.exchange.film.take import Take
from neatlab.tasks.task import Spec


class Headline(NamedTuple):
    title: str
    remark: str
    score: str
    unit: str
    measured: str  # what the score is
    network_size: str


class TitleCard(NamedTuple):
    title: str
    line: str
    foot: str = ""


def opening_card(story: Story) -> TitleCard:
    return TitleCard(story.title, f"{_counted(len(story.history), 'generation')} of evolution")


def closing_card(story: Story, champion: Agent) -> TitleCard:
    first, last = story.moments[0].score, story.moments[-1].score
    needed = story.moments[-1].promoted
    title = f"{score_parts(champion)[0]} {unit_name(champion.spec.unit)}"
    if story.is_rated:
        first, last = story.progress[[0, -1]].round().tolist()
        title, needed = f"Rated {number(last)}", len(story.history)
    return TitleCard(
        title,
        f"from {number(first)}, in {_counted(needed, 'generation')}"
        if first < last and needed and not story.rule_changes
        else f"after {_counted(len(story.history), 'generation')}",
        f"{story.title}, evolved in neatlab",
    )


def headline_of(story: Story, place: int, agent: Agent) -> Headline:
    """Return the words above the scene of a moment, whose champion is `agent`."""
    moment, network = story.moments[place], agent.network
    title, measured = f"Generation {moment.scored:,}", "Champion so far"
    score, unit = number(moment.score), unit_name(agent.spec.unit)
    if story.is_rated:
        score, unit = number(round(story.progress[moment.scored])), "rating"
    change = story.rule_change_before(place)
    if place == len(story.moments) - 1:
        title, remark = "The champion", f"From generation {moment.promoted:,}"
        remark += "" if change is None else ", under new rules"
        score, unit = score_parts(agent)
        episodes = agent.test.episodes if agent.test else 0
        measured = f"On {episodes:,} fresh episodes" if episodes > 1 else "Champion"
    elif place == 0:
        remark = "Nothing but random networks" if story.began_at_random else "Where the run began"
    elif change is not None:
        remark = "The rules change" if change == moment.scored else "Under new rules"
    elif story.is_rated:
        remark = f"Against the champion of generation {story.moments[place - 1].scored:,}"
    else:
        gain = moment.score - story.moments[place - 1].score
        remark = f"Better by {number(gain)} {unit}" if math.isfinite(gain) else "A new champion"
    hidden = _counted(network.hidden_nodes, "hidden node")
    size = f"{hidden}, {_counted(network.enabled_connections, 'connection')}"
    return Headline(title, remark, score, unit, measured, size)


def episode_notes(take: Take, step: int, alive: int, speed: float, spec: Spec) -> tuple[str, str]:
    """Return the words on each side of the strip below the game."""
    trace = take.trace
    is_counted = (trace.rewards == trace.rewards.round()).all()
    decimals = 0 if is_counted or abs(trace.score) >= 20 else 2
    score = f"{trace.rewards[:step].sum():z,.{decimals}f} {unit_name(spec.unit)}"
    score = score if spec.coach else f"This episode: {score}"  # an opponent's name needs the room
    notes = [f"{alive} left of {take.players} shown"] if take.players > 1 else []
    if step == trace.steps and take.is_whole:
        notes.append(trace.ending)
    elif speed != 1:
        notes.append(f"{speed:g}× speed")
    return score, "  ·  ".join(notes)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"

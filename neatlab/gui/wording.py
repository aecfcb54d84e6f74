"""Formats figures, edits and events as the window's text."""

import html
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from neatlab.core.errors import NeatlabError
from neatlab.engine.agent import Agent
from neatlab.engine.experiment import Experiment, Scheduled
from neatlab.engine.history.records import Edit, GenerationRecord
from neatlab.engine.self_play.matches import Tally
from neatlab.exchange.figures import counted as counted
from neatlab.exchange.figures import number as number
from neatlab.exchange.figures import score_parts as score_parts
from neatlab.exchange.figures import score_text as score_text
from neatlab.exchange.figures import unit_name as unit_name
from neatlab.settings.declaration import Declaration, Section, spell
from neatlab.settings.values import InvalidSettings, Settings
from neatlab.storage.library import RunListing
from neatlab.storage.preset_folders import built_in_presets
from neatlab.storage.presets import load_preset
from neatlab.storage.study_file import Arm
from neatlab.studies.arms import ALGORITHM, varied_keys

LONGEST_VALUE = 24  # characters
FATES = {"stagnant": "stagnated", "outranked": "outranked", "empty": "died out"}  # of a species
ONLY_IN_SCRIPT = (
    "This network comes from a neat-python script, and plays only there.\n"
    "Any score that it has is a training score: nothing has tested it."
)
RATING = (
    "The rating comes from games against the run's earlier champions. The first has 1,000, and a "
    "lead of 400 gives odds of ten to one."
)
ONLY_BY_EYE = "A picture plays no episodes, and has no score. Only your eye judges it."


def preparing(game: str) -> str:
    return f"Preparing {game}… The first time, this can take half a minute."


def size_text(agent: Agent) -> str:
    network = agent.network
    return f"{network.hidden_nodes} hidden, {counted(network.enabled_connections, 'connection')}"


def how_it_was_scored(agent: Agent) -> str:
    if agent.task.is_scored_by_person:
        return ONLY_BY_EYE
    if agent.spec.is_exact and (agent.test or agent.validation):
        return "Exact score: nothing in this task is left to chance."
    if agent.test:
        return f"Test score: the mean of {agent.test.episodes:,} fresh episodes."
    if agent.validation:
        episodes = agent.validation.episodes
        if agent.spec.coach:
            return f"The mean of {episodes:,} games against {agent.spec.coach}."
        chosen = f"the mean of the {episodes:,} episodes on which it was chosen"
        return f"Validation score: {chosen}. A test on fresh ones may give less."
    if agent.training:
        return "Training score: what its script gave it. Nothing tested it, so it may be luck."
    if not agent.task.can_play:
        return "It has no score here, since only its script can give it one."
    return "No score is stored with it. Test measures one."


def tally_text(tally: Tally) -> str:
    return f"{tally.wins:,} won, {tally.draws:,} drawn, {tally.losses:,} lost"


def listed_score(run: RunListing) -> str:
    """Return the best-measured score of a saved run's champion with its unit, or "" for none."""
    scores = run.test and run.test.mean, run.validation, run.training
    known = (score for score in scores if isinstance(score, float | int))
    return next((score_text(score, run.unit) for score in known), "")


def run_summary(run: RunListing) -> str:
    return " · ".join(filter(None, [listed_score(run), f"{run.generations:,} gen."]))


def has_code(text: str) -> bool:
    """Return whether a message quotes code, as the indented lines of a traceback do."""
    return "\n  " in text


def legend_markup(colours: Mapping[str, str]) -> str:
    """Return rich text with each name after a dot of its colour."""
    dots = (
        f"<span style='color: {html.escape(colour)}'>●</span>&nbsp;{html.escape(name)}"
        for name, colour in colours.items()
    )
    return "&nbsp;&nbsp; ".join(dots)


def compact(value: float) -> str:
    for size, prefix in ((1e9, " G"), (1e6, " M"), (1e3, " k")):
        if abs(value) >= size:
            return f"{value / size:.3g}{prefix}" if abs(value) < size * 999 else f"{value:.2g}"
    return f"{value:.3g}"


def value_text(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:.{4 if abs(value) >= 1 else 3}g}" if abs(value) < 1000 else spell(value)
    return value if isinstance(value, str) else spell(value)


def capitalised(text: str) -> str:
    """Capitalise the first letter, and leave the others as they are."""
    return text[:1].upper() + text[1:]


def is_long(value: Any) -> bool:
    """Return whether a value is too long for a label, as a track's points are."""
    return len(value_text(value)) > LONGEST_VALUE


def label_in_section(declaration: Declaration, section: Section) -> str:
    """Return a setting's label. A switch in another's row becomes, say, "Adapt threshold"."""
    if not declaration.beside:
        return declaration.label
    neighbours = list(section.declared.values())
    return f"{declaration.label} {neighbours[neighbours.index(declaration) - 1].label.lower()}"


def setting_name(key: str, settings: Settings) -> str:
    """Return a name that is clear without its section's heading, such as "Population size"."""
    declaration = settings.declared[key]
    section = settings.sections[key.partition(".")[0]]
    heading = section.title
    label = label_in_section(declaration, section)
    if " " in label or label == heading or declaration.has_rows:
        return label
    return f"{heading} {label.lower()}"


def explained(error: NeatlabError, *settings: Settings) -> str:
    """Return an error's message, with settings under the names that the window uses."""
    if not isinstance(error, InvalidSettings):
        return str(error)
    names = {key: setting_name(key, each) for each in settings for key in each}
    return "\n".join(f"{names.get(key, key)}: {reason}" for key, reason in error.problems)


def arm_labels(arms: Sequence[Arm]) -> list[str]:
    """Return a distinct label for each arm of a study, from what differs between them."""
    keys = varied_keys(arms)
    presets = [_preset_title(arm, keys) for arm in arms]
    telling = [key for key in keys if len({_varied_text(key, a.experiment) for a in arms}) > 1]
    labels: list[str] = []
    for place, (arm, preset) in enumerate(zip(arms, presets, strict=True), start=1):
        parts = [preset] if len(set(presets)) > 1 or not telling else []
        parts += [_varied_text(key, arm.experiment) for key in telling]
        text = capitalised(", ".join(parts))
        labels.append(f"{text} (arm {place})" if text in labels else text)
    return labels


def _preset_title(arm: Arm, varied: list[str]) -> str:
    name = arm.name.partition(f" {varied[0]}=")[0] if varied else arm.name
    is_built_in = name in built_in_presets()
    return (arm.experiment.title or load_preset(name).label) if is_built_in else name


def _varied_text(key: str, experiment: Experiment) -> str:
    if key == ALGORITHM:
        return experiment.algorithm_type.title
    value = experiment.settings[key]
    text = spell(value) if isinstance(value, float) else value_text(value)
    return f"{setting_name(key, experiment.settings)} {text}"


class EditWords(NamedTuple):
    subject: str
    text: str


def edit_words(edit: Edit, settings: Settings) -> EditWords:
    name = setting_name(edit.key, settings)
    if settings.declared[edit.key].has_rows or is_long(edit.old) or is_long(edit.new):
        return EditWords(name, f"{name} changed")
    return EditWords(name, f"{name} {value_text(edit.old)} → {value_text(edit.new)}")


def edit_summaries(edits: list[EditWords]) -> list[str]:
    """Return summaries of one generation's edits, from the longest to the shortest."""
    subjects, texts = zip(*edits, strict=True)
    count = [f"{len(edits)} edits"] if len(edits) > 1 else []
    return [", ".join(texts), ", ".join(subjects), *count]


def scheduled_text(entry: Scheduled, settings: Settings) -> str:
    when = f"generation {entry.generation}" if entry.score is None else f"score {entry.score:g}"
    changes = (
        setting_name(key, settings) + (" changes" if is_long(value) else f" {value_text(value)}")
        for key, value in entry.changes.items()
    )
    return f"At {when}: {', '.join(changes)}"


def log_lines(record: GenerationRecord, settings: Settings, unit: str) -> list[str]:
    lines = [
        ("Edit: " if edit.scheduled is None else "Scheduled edit: ")
        + edit_words(edit, settings).text
        for edit in record.edits
    ]
    lines += filter(None, (event.text(unit) for event in record.events))
    if not_finite := record.statistics["not_finite"]:
        lines.append(
            f"{not_finite:g} genomes rank last, since their fitness is not a finite number"
        )
    if champion := record.champion:
        what = "New champion" if champion.promoted == champion.scored else "Champion scored again"
        tested = f"; test {champion.test}" if champion.test and champion.test.episodes > 1 else ""
        lines.append(f"{what}: {number(champion.score)} {unit}{tested}")
    return [f"{record.generation}\t{line}" for line in lines]

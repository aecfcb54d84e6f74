"""The extension of the target file chooses the format of an export."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from neatlab.core.errors import FileError
from neatlab.core.files import replacing, write_text
from neatlab.engine.agent import Agent
from neatlab.engine.history.front import Front, front_at
from neatlab.engine.history.history import History
from neatlab.exchange.columns import (
    front_columns,
    study_curve_columns,
    study_statistics_columns,
    study_trial_columns,
)
from neatlab.exchange.network_svg import network_svg
from neatlab.exchange.policy import policy_source
from neatlab.exchange.tables import columns_csv, history_csv
from neatlab.runs.forking import experiment_that_repeats
from neatlab.storage.champion_file import save_champion
from neatlab.storage.presets import save_preset
from neatlab.storage.run_file import RunFile
from neatlab.storage.study_file import StudyFile
from neatlab.tasks.patterns.pictures import Pictures
from neatlab.tasks.user.code import UserCode


def _save_onnx(agent: Agent, path: Path) -> None:
    if find_spec("onnx") is None:
        raise FileError(
            "An ONNX model needs neatlab's extra `onnx`. Install it with "
            "`python3 scripts/install.py onnx`, or with `pip install onnx`."
        )
    from neatlab.exchange.onnx_model import onnx_model

    with replacing(path) as draft:
        draft.write_bytes(onnx_model(agent).SerializeToString())


def _save_gif(agent: Agent, path: Path) -> None:
    from neatlab.exchange.animation import save_episode  # every script would wait for Pillow

    save_episode(agent, path)


def _save_history(file: RunFile, path: Path) -> None:
    write_text(path, history_csv(History(file.records()), file.experiment.task.can_play))


OF_AGENT: dict[str, Callable[[Agent, Path], None]] = {
    ".json": save_champion,
    ".py": lambda agent, path: write_text(path, policy_source(agent)),
    ".onnx": _save_onnx,
    ".svg": lambda agent, path: write_text(path, network_svg(agent)),
    ".gif": _save_gif,
}
OF_RUN: dict[str, Callable[[RunFile, Path], None]] = {
    ".csv": _save_history,
    ".toml": lambda file, path: save_preset(experiment_that_repeats(file), path),
}
FILM = ".mp4"
STUDY_TABLES = {
    "trials": study_trial_columns,
    "curves": study_curve_columns,
    "statistics": study_statistics_columns,
}


def export_study(study: StudyFile, path: Path, table: str) -> None:
    """Write one of a study's STUDY_TABLES as CSV."""
    if table not in STUDY_TABLES:
        raise FileError(f"A study has no table {table!r}. It has {', '.join(STUDY_TABLES)}.")
    if path.suffix.lower() != ".csv":
        raise FileError(f"Cannot export {path.name}: a study exports to .csv.")
    write_text(path, columns_csv(STUDY_TABLES[table](study)))


def front_of(source: object) -> Front:
    """Return a run's newest front, and refuse anything that has none."""
    history = History(source.records() if isinstance(source, RunFile) else ())
    if (front := front_at(history.events, len(history))) is None:
        raise FileError("Only a run with several objectives has a front.")
    return front


def front_agent(source: object, genome: int) -> Agent:
    """Return the genome with this id on a run's front."""
    points = {point.genome: point for point in front_of(source).points}
    if genome not in points:
        raise FileError(f"Genome {genome} is not on the front, which has {list(points)}.")
    assert isinstance(source, RunFile)
    return source.front_agent(points[genome])


def export_front(front: Front, path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise FileError(f"Cannot export {path.name}: a front exports to .csv.")
    write_text(path, columns_csv(front_columns(front)))


def agent_of(source: RunFile | Agent) -> Agent:
    """Return a run's champion, or `source` itself if it already is a single network."""
    return source.champion() if isinstance(source, RunFile) else source


def is_picture_export(source: RunFile | Agent, path: Path) -> bool:
    """Return whether `path` asks for the picture that a network of the task Pictures paints."""
    task = source.experiment.task if isinstance(source, RunFile) else source.task
    return isinstance(task, Pictures) and path.suffix.lower() == ".png"


def export(
    source: RunFile | Agent, path: Path, code: UserCode | None = None, has_numbers: bool = False
) -> None:
    """Write a run or a network. A GIF or a film may need `code`; `has_numbers` labels an SVG."""
    suffix = path.suffix.lower()
    if has_numbers and suffix != ".svg":
        raise FileError(f"Cannot export {path.name} with numbers: only a network shows them.")
    if has_numbers:
        write_text(path, network_svg(agent_of(source), has_numbers=True))
    elif is_picture_export(source, path):
        from neatlab.exchange.picture_file import save_picture

        save_picture(agent_of(source).network, path)
    elif suffix in OF_AGENT:
        agent = agent_of(source)
        OF_AGENT[suffix](agent.with_code(code) if code else agent, path)
    elif suffix in OF_RUN and isinstance(source, RunFile):
        OF_RUN[suffix](source, path)
    elif suffix == FILM and isinstance(source, RunFile):
        from neatlab.exchange.film.saving import save_film

        save_film(source, path, code)
    else:
        raise FileError(
            f"Cannot export {path.name}: a champion or a run exports to {', '.join(OF_AGENT)}, "
            f"and only a run to {', '.join([*OF_RUN, FILM])}. "
            "`neatlab export` also draws a .png."
        )

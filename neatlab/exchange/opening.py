"""These functions open a preset, a champion, a run or a study from its path."""

from importlib import resources
from pathlib import Path

from neatlab.core.errors import FileError
from neatlab.core.files import read_text
from neatlab.engine.agent import Agent
from neatlab.engine.experiment import Experiment
from neatlab.engine.self_play.settings import training_against
from neatlab.exchange.neat_python_network import imported_agent, is_exported_network
from neatlab.storage import study_file
from neatlab.storage.champion_file import champion_from
from neatlab.storage.preset_folders import built_in_presets
from neatlab.storage.presets import load_preset
from neatlab.storage.run_file import RunFile
from neatlab.storage.study_file import StudyFile


def open_file(path: Path) -> Experiment | Agent | RunFile | StudyFile:
    """Open a file by its extension. An unknown extension means a run, as `--out` takes any name."""
    suffix = path.suffix.lower()
    if suffix == ".toml" or (str(path) in built_in_presets() and not path.is_file()):
        return load_preset(path)
    if suffix == ".json":
        text = read_text(path)
        return (imported_agent if is_exported_network(text) else champion_from)(text, path)
    return StudyFile(path) if suffix == study_file.SUFFIX else RunFile(path)


def open_run_or_champion(path: Path) -> Agent | RunFile:
    found = open_file(path)
    if isinstance(found, Agent | RunFile):
        return found
    kind = "preset" if isinstance(found, Experiment) else "study"
    raise FileError(f"{path} is a {kind}. Choose a run (.neatlab) or a champion (.json).")


def open_run(path: Path) -> RunFile:
    """Open a run that is to go on. For any other of neatlab's files, say what goes on from it."""
    found = open_file(path)
    if isinstance(found, RunFile):
        return found
    if isinstance(found, StudyFile):
        raise FileError(f"{path} is a study, not a run. Go on with it by `neatlab study`.")
    if isinstance(found, Agent):
        raise FileError(f"{path} is a champion, not a run. Start from it with `run --from`.")
    raise FileError(f"{path} is a preset, not a run. Start it with `neatlab run`.")


def open_champion(path: Path) -> Agent:
    found = open_run_or_champion(path)
    return found.champion() if isinstance(found, RunFile) else found


def example_champions() -> list[Path]:
    return sorted(Path(str(resources.files("neatlab.resources") / "champions")).glob("*.json"))


def changes_against(opponent: Agent | str | Path | None) -> dict[str, str]:
    """Return the changes to settings for training against "coach", or a champion or its file."""
    if opponent is None:
        return {}
    if opponent == "coach":
        return {"self_play.opponents": "coach"}
    agent = opponent if isinstance(opponent, Agent) else open_champion(Path(opponent))
    return training_against(agent.network)

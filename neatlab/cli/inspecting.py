"""This module holds the commands that evolve nothing: `settings`, `export` and `convert`."""

import sys
import threading
from contextlib import closing
from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Argument, Option

from neatlab.cli import options as o
from neatlab.cli.console import interrupts_call, messages, results
from neatlab.cli.progress_bar import progress_bar
from neatlab.core.errors import FileError
from neatlab.core.files import refuse_existing
from neatlab.exchange import exports
from neatlab.exchange.film.saving import save_film
from neatlab.exchange.neat_python import convert_config
from neatlab.exchange.network_svg import network_svg
from neatlab.exchange.opening import open_champion, open_run_or_champion
from neatlab.exchange.picture_file import USUAL_SIDE, save_picture
from neatlab.execution.compiling import announce_compiling
from neatlab.execution.executors import executor_for
from neatlab.gui.desktop import missing_packages
from neatlab.runs.choosing import experiment_named
from neatlab.settings.declaration import spell
from neatlab.storage import study_file
from neatlab.storage.presets import save_preset
from neatlab.storage.run_file import RunFile
from neatlab.tasks.user.code import UserCode


def settings(
    preset: o.Preset, algorithm: o.AlgorithmName = None, imports: o.Imports = None
) -> None:
    """List a preset's settings, with their values and ranges."""
    experiment = o.experiment_of(preset, algorithm, {}, None, o.load(imports, preset))
    values = experiment.settings
    unused = experiment.unused
    for key, declaration in values.declared.items():
        if key in unused:
            continue
        results.print(Text(f"{key} = {spell(values[key])}", "bold"), soft_wrap=True)
        results.print(f"    {declaration.help} Takes {declaration.expects}.", soft_wrap=True)
    if keys := [key for key in values if key in unused]:
        results.print(f"\nWith those, these have no effect: {', '.join(keys)}", soft_wrap=True)


def export(
    source: Annotated[Path, Argument(metavar="SOURCE", help="A run, a champion or a study.")],
    file: Annotated[Path, Argument(metavar="FILE", help="Its extension chooses the format.")],
    numbers: Annotated[
        bool, Option("--numbers", help="Show a network's weights and node numbers.")
    ] = False,
    curves: Annotated[
        bool, Option("--curves", help="Of a study, a row for each generation of each trial.")
    ] = False,
    statistics: Annotated[
        bool, Option("--statistics", help="Of a study, each arm's statistics and settings.")
    ] = False,
    size: Annotated[
        int | None,
        Option(metavar="PIXELS", help="The width of a bred picture's .png, up to 4,096."),
    ] = None,
    front: Annotated[
        bool, Option("--front", help="Of a run with several objectives, its front as a table.")
    ] = False,
    genome: Annotated[
        int | None, Option(metavar="ID", help="A genome of the front, in place of the champion.")
    ] = None,
    force: o.Force = False,
    imports: o.Imports = None,
) -> None:
    """Write a champion (.json), a policy (.py, .onnx), its network (.svg, .png) or an episode
    (.gif); of a run, also a film of its learning (.mp4), its history (.csv) or a preset that
    repeats it (.toml); of a study, its trials, their curves or its statistics (.csv)."""
    announce_compiling(messages.print)
    is_study = source.suffix.lower() == study_file.SUFFIX
    found = study_file.StudyFile(source) if is_study else open_run_or_champion(source)
    table = "curves" if curves else "statistics" if statistics else "trials"
    if curves and statistics:
        raise FileError("A file holds one table. Choose --curves or --statistics.")
    if (curves or statistics) and not is_study:
        raise FileError(f"--{table} is for a study. A run's .csv has a row for each generation.")
    is_picture = not (isinstance(found, study_file.StudyFile) or numbers) and (
        exports.is_picture_export(found, file)
    )
    if size is not None and not is_picture:
        raise FileError("--size is for the .png of a picture that was bred in Pictures.")
    if not force:
        refuse_existing(file, "add --force")
    if front and genome is not None:
        raise FileError("Choose --front for the table, or --genome for one network.")
    if genome is not None:
        found = exports.front_agent(found, genome)
    if front:
        exports.export_front(exports.front_of(found), file)
    elif isinstance(found, study_file.StudyFile):
        exports.export_study(found, file, table)
    elif is_picture:
        save_picture(exports.agent_of(found).network, file, USUAL_SIDE if size is None else size)
    elif file.suffix.lower() == ".png":
        _draw_png(network_svg(exports.agent_of(found), has_numbers=numbers), file)
    elif file.suffix.lower() == exports.FILM and isinstance(found, RunFile) and not numbers:
        _make_film(found, file, o.load(imports))
    else:
        exports.export(found, file, o.load(imports), numbers)
    messages.print(f"Wrote {file}")


def _make_film(run: RunFile, file: Path, code: UserCode | None) -> None:
    stop = threading.Event()
    with interrupts_call(stop.set), progress_bar() as bar:
        job = bar.add_task("Making the film", total=1)
        save_film(run, file, code, stop, lambda share: bar.update(job, completed=share))


def _draw_png(svg: str, file: Path) -> None:
    if sys.platform == "linux" and (missing := missing_packages(with_x11=False)):
        raise FileError(f"A PNG needs the system packages {', '.join(missing)}. An SVG needs none.")
    from neatlab.gui.widgets.picture_export import save_svg_as_png  # Qt is slow to import

    save_svg_as_png(svg, file)


def convert(
    source: Annotated[
        Path, Argument(metavar="FILE", help="A neat-python config, or a network (.json, .neatlab).")
    ],
    target: Annotated[
        Path, Argument(metavar="NEW_FILE", help="The preset (.toml) or champion (.json) to write.")
    ],
    task: Annotated[
        str, Option("--task", metavar="TASK", help="A preset, a Gymnasium id or a loaded task.")
    ] = "xor",
    force: o.Force = False,
    imports: o.Imports = None,
) -> None:
    """Turn a neat-python config into a preset, and list what is not exact; or make a network
    from neat-python a champion of a task."""
    if not force:
        refuse_existing(target, "add --force")
    base = experiment_named(task, o.load(imports, task))
    with closing(executor_for(base.task, 1)) as executor:
        spec = executor.describe(base.task)
    if source.suffix.lower() in (".json", ".neatlab"):
        exports.export(open_champion(source).moved_to(base.task, spec), target, base.code)
    else:
        experiment, notes = convert_config(source, base, spec)
        save_preset(experiment, target, [f"Converted from {source.name}. Not exact:", *notes])
        for note in notes:
            results.print(note, soft_wrap=True)
    messages.print(f"Wrote {target}, for {base.task.title}")

"""This module holds `neatlab script`, which runs a neat-python script on neatlab."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from neatlab.cli.console import interrupts_call
from neatlab.core.errors import FileError

# Python finds `neat` in this folder first, and so does every process that the script starts.
ALIAS_FOLDER = Path(__file__).parent.parent / "neat" / "alias"


def script(
    file: Annotated[Path, typer.Argument(help="A Python file that imports neat.")],
    arguments: Annotated[list[str] | None, typer.Argument(help="Passed on to it.")] = None,
) -> None:
    """Run a neat-python script as `python FILE` would, but on neatlab's own `neat` package."""
    if not file.is_file():
        raise FileError(f"There is no file {file}. Check the path.")
    folder = file.resolve().parent
    # Python looks beside the script before all else, unless -P tells it not to.
    has_own_neat = (folder / "neat" / "__init__.py").exists() or (folder / "neat.py").exists()
    first = [ALIAS_FOLDER, folder] if has_own_neat else [ALIAS_FOLDER]
    paths = os.pathsep.join(filter(None, [*map(str, first), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": paths}
    command = [sys.executable, *["-P"] * has_own_neat, str(file), *(arguments or ())]
    if sys.platform == "win32":  # Windows cannot replace a running process
        with interrupts_call(lambda: None):  # the script handles Ctrl+C itself
            sys.exit(subprocess.call(command, env=environment))
    os.execve(sys.executable, command, environment)

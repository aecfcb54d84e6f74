"""The `neatlab` command."""

import difflib
import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from neatlab import __version__
from neatlab.cli import inspecting, options, running, studying
from neatlab.cli.console import INTERRUPTED, messages
from neatlab.errors import Cancelled, NeatlabError, SettingsError, TaskError
from neatlab.exchange.neat_python import is_config, read_config
from neatlab.exchange.opening import open_file
from neatlab.gui.desktop import obstacle
from neatlab.tasks.user.sources import read_import

USER_MISTAKE, TASK_FAILURE = 2, 1


def window(
    file: Annotated[
        Path | None, typer.Argument(help="A preset, run, champion, study or config.")
    ] = None,
    imports: options.Imports = None,
    piped_code: Annotated[bool, typer.Option("--piped-code", hidden=True)] = False,
) -> None:
    """Open the window. This is what `neatlab [FILE]` does."""
    names = [read_import(name).name for name in imports or ()]
    if file:
        read = read_config if is_config(file) else open_file
        read(file)  # refuse a bad one right here
    if reason := obstacle():
        raise NeatlabError(reason)
    from neatlab.gui.launch import launch  # only this command needs Qt

    launch(file, names, sys.stdin.buffer.read() if piped_code else None)


COMMANDS: dict[str, Callable[..., None]] = {
    "window": window,
    "presets": inspecting.presets,
    "settings": inspecting.settings,
    "run": running.run,
    "resume": running.resume,
    "fork": running.fork,
    "study": studying.study,
    "eval": inspecting.evaluate,
    "export": inspecting.export,
    "convert": inspecting.convert,
}

app = typer.Typer(
    help="A desktop lab for neuroevolution. With no command, `neatlab [FILE]` opens the window.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name, command in COMMANDS.items():
    app.command(name)(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would lack most letters
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.argv[1:] == ["--version"]:
        print(f"neatlab {__version__}")
        return
    try:
        app(_with_command(sys.argv[1:]), prog_name="neatlab")
    except NeatlabError as error:
        messages.print("\n".join([f"neatlab: {error}", *getattr(error, "__notes__", ())]))
        sys.exit(TASK_FAILURE if isinstance(error, TaskError) else USER_MISTAKE)
    except Cancelled:
        sys.exit(INTERRUPTED)


def _with_command(words: list[str]) -> list[str]:
    if words and words[0] in (*COMMANDS, "-h", "--help"):
        return words
    close = difflib.get_close_matches(words[0], COMMANDS, n=1, cutoff=0.6) if words else []
    if close and not Path(words[0]).exists():
        raise SettingsError(f'There is no command or file "{words[0]}". Did you mean {close[0]}?')
    return ["window", *words]

"""The `neatlab` program starts here. It imports only the subcommand that the user asks for."""

import difflib
import io
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path

import typer

from neatlab import __version__
from neatlab.cli.console import INTERRUPTED, messages
from neatlab.core.errors import Cancelled, NeatlabError, SettingsError, TaskError
from neatlab.core.importing import collector_paused

USER_MISTAKE, TASK_FAILURE = 2, 1

# Each command has its function in this package, and its line in `neatlab --help`.
COMMANDS = {
    "window": ("launching:window", "Open the window."),
    "presets": ("listing:presets", "List the built-in presets."),
    "settings": ("inspecting:settings", "List a preset's settings."),
    "run": ("running:run", "Evolve a preset without a window."),
    "resume": ("running:resume", "Go on with a run."),
    "fork": ("running:fork", "Go on from a past generation, in a new run."),
    "study": ("studying:study", "Compare presets or values over many seeds."),
    "eval": ("evaluating:evaluate", "Score champions on fresh episodes."),
    "tournament": ("tournament:tournament", "Rate champions of a game for two, all against all."),
    "export": ("inspecting:export", "Write a champion, a policy, a picture, a film or a table."),
    "script": ("scripting:script", "Run a neat-python script on neatlab, unchanged."),
    "convert": ("inspecting:convert", "Bring in a file of neat-python's."),
}


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows, a pipe is not UTF-8 by default
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.argv[1:] == ["--version"]:
        print(f"neatlab {__version__}")
        return
    try:
        words = _with_command(sys.argv[1:])
        if words == ["presets"]:  # to parse even no options, typer would import pydantic
            _import_command(COMMANDS["presets"][0])()
            sys.exit(0)
        _app_for(words[0])(words, prog_name="neatlab")
    except NeatlabError as error:
        messages.print("\n".join([f"neatlab: {error}", *getattr(error, "__notes__", ())]))
        sys.exit(TASK_FAILURE if isinstance(error, TaskError) else USER_MISTAKE)
    except Cancelled:
        sys.exit(INTERRUPTED)


def _app_for(chosen: str) -> typer.Typer:
    """Build the Typer app. Only the `chosen` command is imported; the rest are placeholders."""
    app = typer.Typer(
        help="A desktop lab for neuroevolution. "
        "With no command, `neatlab [FILE]` opens the window.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, (place, summary) in COMMANDS.items():
        function = _import_command(place) if name == chosen else lambda: None
        # All arguments after a script's name go to the script, even those that look like options.
        parsing = {"allow_interspersed_args": name != "script"}
        app.command(name, short_help=summary, context_settings=parsing)(function)
    return app


def _import_command(place: str) -> Callable[..., None]:
    with collector_paused():
        return pkgutil.resolve_name(f"neatlab.cli.{place}")


def _with_command(words: list[str]) -> list[str]:
    """Return the arguments, with "window" put in front if they name no command."""
    if words and words[0] in (*COMMANDS, "-h", "--help"):
        return words
    close = difflib.get_close_matches(words[0], COMMANDS, n=1, cutoff=0.6) if words else []
    if close and not Path(words[0]).exists():
        raise SettingsError(f'There is no command or file "{words[0]}". Did you mean {close[0]}?')
    return ["window", *words]

"""These functions load and save preset files, both the built-in ones and the user's own."""

import difflib
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from neatlab.core.errors import FileError, SettingsError
from neatlab.core.files import read_text, write_readable_text
from neatlab.engine.experiment import Experiment
from neatlab.settings import portable
from neatlab.settings.values import InvalidSettings
from neatlab.storage.preset_document import document_of, experiment_from
from neatlab.storage.preset_folders import built_in_presets


def load_preset(name_or_path: str | Path) -> Experiment:
    built_in = built_in_presets()
    path = built_in.get(str(name_or_path).lower(), Path(name_or_path))
    if not path.suffix and not path.is_file():
        close = difflib.get_close_matches(str(name_or_path), list(built_in), n=1)
        remedy = f"Did you mean {close[0]}?" if close else "`neatlab presets` lists them."
        raise SettingsError(f'There is no preset or file named "{name_or_path}". {remedy}')
    text = read_text(path)
    try:
        experiment = experiment_from(tomllib.loads(text))
        experiment.check_schedule()
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FileError(_syntax_message(path, text, error)) from None
    except InvalidSettings as error:
        lines = _lines_of_keys(text)
        report = "".join(
            f"\n  {f'line {lines[key]}, ' if key in lines else ''}{key}: {reason}"
            for key, reason in error.problems
        )
        raise SettingsError(f"{path} cannot be used:{report}") from None
    return experiment


def save_preset(experiment: Experiment, path: Path, notes: Sequence[str] = ()) -> None:
    """Write every setting as TOML, with its label as a comment, and with `notes` at the top."""
    import tomlkit  # only saving needs it

    document = tomlkit.document()
    for note in notes:
        document.add(tomlkit.comment(re.sub(r"[\x00-\x1f\x7f]", " ", note)))
    document.update(document_of(experiment))
    for key, declaration in experiment.settings.declared.items():
        section, _, field = key.partition(".")
        table = tomlkit.item(document[section])
        value = portable.encoded(experiment.settings[key])
        if isinstance(value, dict):
            del table[field]  # a nested table would swallow the keys after it
            table[field] = tomlkit.inline_table()
            table[field].update(value)
        table.value.item(field).comment(declaration.label)
    write_readable_text(path, tomlkit.dumps(document))


def _syntax_message(path: Path, text: str, error: Exception) -> str:
    if "pop_size" in text:
        return f"{path} is a neat-python config. Make a preset of it with `neatlab convert`."
    message = f"{path} is not a valid TOML preset: {error}."
    if place := re.search(r"at line (\d+)", str(error)):
        line = text.split("\n")[int(place[1]) - 1].strip()[:120]
        message += (
            f"\n  line {place[1]}: {line}\nWrite key = value, with a point in decimals, "
            "quotes around words, and true or false in lower case."
        )
    return message


def _lines_of_keys(text: str) -> dict[str, int]:
    """Return the line on which each dotted key is first set, since TOML parsers do not say."""
    lines: dict[str, int] = {}
    table = ""
    for number, line in enumerate(text.split("\n"), start=1):
        if header := re.match(r"\s*\[+\s*([\w.-]+)\s*\]", line):
            table = "" if header[1].startswith("schedule") else f"{header[1]}."
            lines.setdefault(header[1], number)
        for key in re.findall(r"([\w.-]+)[\"']?\s*=", line.partition("#")[0]):
            lines.setdefault(table + key, number)
    return lines

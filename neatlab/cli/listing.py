"""`neatlab presets` reads the presets as plain TOML, so that it need not import the engine."""

import json
import tomllib

from rich.table import Table

from neatlab.cli.console import Json, results
from neatlab.core.files import read_text
from neatlab.storage.preset_folders import built_in_presets


def presets(as_json: Json = False) -> None:
    """List the built-in presets."""
    found = {name: tomllib.loads(read_text(path)) for name, path in built_in_presets().items()}
    if as_json:
        rows = [
            {"name": name, "title": preset["title"], "description": preset["description"]}
            for name, preset in found.items()
        ]
        print(json.dumps({"presets": rows}))
        return
    table = Table(box=None, show_header=False)
    table.add_column(no_wrap=True, style="bold")
    for name, preset in found.items():
        table.add_row(name, preset["description"])
    results.print(table)

"""These functions list preset files, without the cost of importing the engine."""

from importlib import resources
from pathlib import Path

from neatlab.core.files import home

_FIRST = ("snake", "snake-ga", "race", "flappy", "lunar-lander", "half-cheetah", "xor", "cartpole")


def built_in_presets() -> dict[str, Path]:
    """Return the built-in presets by name: the main ones first, and those from papers last."""
    paths = {
        path.stem: path for path in Path(str(resources.files("neatlab.presets"))).glob("*.toml")
    }
    rest = sorted(paths, key=lambda name: (name.startswith("paper-"), name))
    return {name: paths[name] for name in (*_FIRST, *rest)}


def saved_presets() -> list[Path]:
    return sorted((home() / "presets").glob("*.toml"))

"""A bred picture has no resolution of its own, so it is painted anew at the size of its file."""

from collections.abc import Callable
from pathlib import Path

from PIL import Image

from neatlab.core.errors import FileError
from neatlab.core.files import replacing
from neatlab.network.network import Network
from neatlab.tasks.patterns.painting import paint

USUAL_SIDE, LARGEST_SIDE = 2048, 4096  # pixels


def checked_side(side: int | str) -> int:
    """Return a picture's width in pixels, which may be typed, or refuse it."""
    text = str(side).strip().replace(",", "")
    if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= LARGEST_SIDE):
        raise FileError(f'A picture can be 1 to {LARGEST_SIDE:,} pixels wide, but not "{side}".')
    return int(text)


def save_picture(
    network: Network,
    path: Path,
    side: int = USUAL_SIDE,
    report: Callable[[float], None] = lambda share: None,
) -> None:
    """Write a network's picture as a square PNG file, and `report` the share that is painted."""
    if path.suffix.lower() != ".png":
        raise FileError(f"Cannot export {path.name}: a picture exports to .png.")
    with replacing(path) as draft:
        draft.touch()  # a folder that cannot be written is refused before the work
        Image.fromarray(paint(network, checked_side(side), report)).save(draft, compress_level=3)

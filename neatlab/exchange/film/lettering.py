"""This module writes text on a film's frames, in the window's typeface."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from fontpkg.pil import truetype
from PIL import Image, ImageDraw, ImageFont

FINENESS = 3  # pictures are drawn at this multiple of their size, and shrunk for smooth edges
LONGEST_TEXT = 200  # letters; no more could fit on a frame


class Style(NamedTuple):
    size: int
    colour: str
    weight: int = 400


def write(
    image: Image.Image,
    text: str,
    place: tuple[float, float],
    style: Style,
    anchor: str = "ls",
    room: float = 1200,
) -> float:
    """Write one line, shortened to `room` pixels, and return its width. `anchor` is Pillow's."""
    mask, (left, top), width = _line(text, style.size, style.weight, anchor, room)
    image.paste(style.colour, (round(place[0]) + left, round(place[1]) + top), mask)
    return width


def width_of(text: str, style: Style) -> float:
    return _font(style.size, style.weight).getlength(_printable(text)) / FINENESS


@lru_cache(512)
def _line(
    text: str, size: int, weight: int, anchor: str, room: float
) -> tuple[Image.Image, tuple[int, int], float]:
    """Return a line's mask, the offset of its corner from the anchor, and its width."""
    font = _font(size, weight)
    text = _printable(text)
    while len(text) > 1 and font.getlength(text) > room * FINENESS:
        fitting = int(len(text) * max(room, 0) * FINENESS / font.getlength(text))
        text = text[: min(fitting, len(text) - 2)].rstrip() + "…"
    left, top, right, bottom = (int(edge // FINENESS) for edge in font.getbbox(text, anchor=anchor))
    mask = Image.new("L", ((right - left + 1) * FINENESS, (bottom - top + 1) * FINENESS))
    ImageDraw.Draw(mask).text((-left * FINENESS, -top * FINENESS), text, 255, font, anchor)
    return mask.reduce(FINENESS), (left, top), font.getlength(text) / FINENESS


def _printable(text: str) -> str:
    """Return the text as one line, with a true minus sign before a negative number."""
    text = re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", text[:LONGEST_TEXT])
    return re.sub(r"(?<!\S)-(?=\d)", "−", text)


@cache
def _font(size: int, weight: int) -> ImageFont.FreeTypeFont:
    return truetype("Inter", size * FINENESS, weight)

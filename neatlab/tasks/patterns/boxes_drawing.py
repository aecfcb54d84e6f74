"""This module draws a case of Boxes: the picture, the answer, and one pixel's weights."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from fontpkg.pil import truetype
from PIL import Image, ImageColor, ImageDraw

from neatlab.tasks.games.kit.colours import GREY, INK, PAGE, PLAYER, themed
from neatlab.tasks.scenes import Canvas

Pixel = tuple[int, ...]  # its row and its column
POINTED = "#e0559d"
HEAT = "#0d0b22", "#4a1576", "#b5367a", "#fb8761", "#fcf6bd"  # from the least active to the most
TITLES = "Picture", "Answer", "Weights from the pink pixel"
GAP, TITLE = 0.05, 0.14  # the room around panels and for their titles, as shares of a panel's side
FINENESS = 2  # it is drawn at this multiple of its size, and shrunk for smooth edges
BLANK = "#e9ecf1", "#101318"
NEAREST = Image.Resampling.NEAREST
_font = cache(truetype)


class BoxPanels(NamedTuple):
    """The layout of the three square panels, in pixels."""

    side: int
    gap: int
    titles: int  # the height of their row

    @classmethod
    def within(cls, canvas: Canvas) -> "BoxPanels":
        side = max(int(min(canvas.width / (3 + 2 * GAP), canvas.height / (1 + GAP + TITLE))), 8)
        return cls(side, int(GAP * side), int(TITLE * side))

    @property
    def size(self) -> tuple[int, int]:
        return 3 * self.side + 2 * self.gap, self.gap + self.side + self.titles

    def times(self, factor: int) -> "BoxPanels":
        return BoxPanels(*(factor * length for length in self))

    def left_of(self, panel: int) -> int:
        return panel * (self.side + self.gap)


def pixel_under(canvas: Canvas, pixels: int) -> Pixel | None:
    """Return the pixel under the canvas's pointer, in any of the panels."""
    if canvas.pointer is None:
        return None
    panels = BoxPanels.within(canvas)
    x, y = np.multiply(canvas.pointer, panels.size)
    place = np.array([y - panels.gap, x % panels.left_of(1)]) / panels.side
    return tuple(int(share * pixels) for share in place) if all(0 <= s < 1 for s in place) else None


def draw(
    canvas: Canvas,
    picture: np.ndarray,
    activity: np.ndarray,
    weights: np.ndarray,
    centre: Pixel,
    pointed: Pixel,
    legend: Mapping[str, str],
) -> np.ndarray:
    """Return the panels as an RGB array. The arrays are square, and `weights` run from -1 to 1."""
    panels, pixels = BoxPanels.within(canvas).times(FINENESS), len(picture)
    page, floor, ink, green = (themed(each, canvas.dark) for each in (PAGE, BLANK, INK, PLAYER))
    image = Image.new("RGB", panels.size, page)
    pen = ImageDraw.Draw(image)
    heat = (activity - activity.min()) / (np.ptp(activity) or 1)
    signed = legend["negative"], floor, legend["positive"]
    shades = (picture, (floor, ink)), (heat, HEAT), ((weights + 1) / 2, signed)
    font = _font("Inter", max(round(0.42 * panels.titles), 1), 500)
    for panel, (title, (values, colours)) in enumerate(zip(TITLES, shades, strict=True)):
        left, side = panels.left_of(panel), panels.side
        image.paste(_shaded(values, colours).resize((side, side), NEAREST), (left, panels.gap))
        pen.text((left + side / 2, panels.size[1] - panels.titles / 2), title, ink, font, "mm")

    def mark(panel: int, pixel: Pixel, colour: str, is_round: bool) -> None:
        cell = panels.side / pixels
        x = panels.left_of(panel) + (pixel[1] + 0.5) * cell
        y = panels.gap + (pixel[0] + 0.5) * cell
        reach = panels.side / 13 if is_round else max(cell / 2, panels.side / 45)
        shape = pen.ellipse if is_round else pen.rectangle
        shape((x - reach, y - reach, x + reach, y + reach), None, colour, panels.side // 110 + 1)

    found = np.unravel_index(activity.argmax(), activity.shape)
    for panel in (0, 1):  # a ring goes round the answer, and is green if that is near enough
        is_near = np.abs(np.subtract(found, centre)).max() <= pixels // 22
        mark(panel, tuple(map(int, found)), green if is_near else GREY, is_round=True)
    for panel in (0, 2):
        mark(panel, pointed, POINTED, is_round=False)
    return np.asarray(image.reduce(FINENESS))


def _shaded(values: np.ndarray, colours: tuple[str, ...]) -> Image.Image:
    """Colour values from 0 to 1 along a scale of evenly spaced colours."""
    stops = np.array([ImageColor.getrgb(colour) for colour in colours])
    channels = [np.interp(values, np.linspace(0, 1, len(stops)), channel) for channel in stops.T]
    return Image.fromarray(np.dstack(channels).astype(np.uint8))

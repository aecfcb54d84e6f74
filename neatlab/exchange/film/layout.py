"""This module puts the parts of a film's frame in their places."""

from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from neatlab.exchange.film.captions import Headline, TitleCard
from neatlab.exchange.film.encoding import HEIGHT, WIDTH
from neatlab.exchange.film.lettering import FINENESS, Style, width_of, write
from neatlab.exchange.palette import Palette

RADIUS, PADDING = 12, 16
HEADING = 40  # the height of a card's heading
STRIP = 44  # the height of the strip below the game


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def below_heading(self) -> "Box":
        left, top, width, height = self
        return Box(left + PADDING, top + HEADING, width - 2 * PADDING, height - HEADING - 10)


STAGE = Box(24, 104, 832, 592)
GAME = Box(STAGE.left + 8, STAGE.top + 8, STAGE.width - 16, STAGE.height - STRIP - 8)
NETWORK, CURVE = Box(868, 104, 388, 392), Box(868, 508, 388, 188)
NETWORK_ALONE, CURVE_ALONE = Box(24, 104, 700, 592), Box(736, 104, 520, 592)


class FrameLayout:
    """The layout of a frame. With no game to show, the network and the curve share it all."""

    def __init__(self, overline: str, plotted: str, has_game: bool, palette: Palette) -> None:
        self._palette = palette
        network, curve = (NETWORK, CURVE) if has_game else (NETWORK_ALONE, CURVE_ALONE)
        self.network, self.curve = network.below_heading, curve.below_heading
        self._blank = blank = Image.new("RGB", (WIDTH, HEIGHT), palette.window)
        for card in [network, curve, *[STAGE] * has_game]:
            blank.paste(palette.card, card[:2], _rounded(card.size, RADIUS))
        for card, heading in (network, "Network"), (curve, f"Champion's {plotted}"):
            write(
                blank, heading, (card.left + PADDING, card.top + 27), Style(15, palette.text, 600)
            )
        write(blank, overline, (STAGE.left + 4, 38), Style(17, palette.muted, 500), room=800)
        self._network_card = network

    def backdrop(self, headline: Headline, curve: Image.Image) -> Image.Image:
        """Return a frame with all that stays still during a scene."""
        palette, frame = self._palette, self._blank.copy()
        left, right = STAGE.left + 4, WIDTH - 28
        left += round(write(frame, headline.title, (left, 84), Style(40, palette.text, 700))) + 18
        write(frame, headline.measured, (right, 38), Style(17, palette.muted, 500), "rs")
        unit = write(frame, headline.unit, (right, 84), Style(20, palette.muted), "rs", 360)
        right -= round(unit) + 10
        right -= round(
            write(frame, headline.score, (right, 84), Style(40, palette.green, 700), "rs")
        )
        write(frame, headline.remark, (left, 84), Style(20, palette.muted), room=right - 24 - left)
        card = self._network_card
        corner = card.left + card.width - PADDING, card.top + 27
        write(frame, headline.network_size, corner, Style(13, palette.muted), "rs")
        frame.paste(curve, self.curve[:2])
        return frame

    def add_game(
        self, frame: Image.Image, picture: Image.Image, share: float, notes: tuple[str, str]
    ) -> None:
        """Add the game, a bar for the `share` of its episode that is over, and a note each side."""
        palette = self._palette
        left = GAME.left + (GAME.width - picture.width) // 2
        top = GAME.top + (GAME.height - picture.height) // 2
        frame.paste(picture, (left, top), _rounded(picture.size, RADIUS - 5))
        left, right = STAGE.left + PADDING, STAGE.left + STAGE.width - PADDING
        middle = GAME.top + GAME.height + STRIP // 2
        write(frame, notes[0], (left, middle), Style(16, palette.text, 500), "lm", 290)
        write(frame, notes[1], (right, middle), Style(16, palette.muted), "rm", 280)
        bar = (left + right) // 2 - 100, middle - 2
        frame.paste(palette.line, bar, _rounded((200, 4), 2))
        frame.paste(palette.green, bar, _rounded((4 + round(196 * share), 4), 2))

    def title_card(
        self, picture: Image.Image | None, words: TitleCard, is_high: bool
    ) -> Image.Image:
        """Return a card of large words over any picture. `is_high` lifts them above a runner."""
        palette, (title, line, foot) = self._palette, words
        card = Image.new("RGB", (WIDTH, HEIGHT), palette.window)
        if picture:
            behind = ImageOps.fit(picture, card.size).filter(ImageFilter.GaussianBlur(3))
            # A bright game is dimmed more, so that it does not drown the words.
            contrast = abs(np.asarray(behind).mean() - np.asarray(card).mean())
            card = Image.blend(card, behind, min(0.6, 30 / max(contrast, 1)))
        large = Style(104, palette.text, 700)
        large = large if width_of(title, large) < 1100 else large._replace(size=56)
        top, bottom = (140, 252) if picture and is_high else (350, HEIGHT - 56)
        write(card, title, (WIDTH / 2, top), large, "ms", 1160)
        write(card, line, (WIDTH / 2, top + 68), Style(36, palette.green, 600), "ms", 1160)
        write(card, foot, (WIDTH / 2, bottom), Style(22, palette.text, 600), "ms", 1160)
        return card


@cache
def _rounded(size: tuple[int, int], radius: int) -> Image.Image:
    """Return the mask of a box with smooth round corners."""
    mask = Image.new("L", (size[0] * FINENESS, size[1] * FINENESS))
    whole = 0, 0, mask.width - 1, mask.height - 1
    ImageDraw.Draw(mask).rounded_rectangle(whole, radius * FINENESS, 255)
    return mask.reduce(FINENESS)

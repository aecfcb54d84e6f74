"""This module smooths edges by drawing at a multiple of the picture's size, and shrinking that.

Shrinking is slow. So the backdrop is shrunk once, and after that only the patches drawn on.
"""

from collections.abc import Iterator

import numpy as np
import pygame
from pygame import Rect, Surface

from neatlab.tasks.games.kit.colours import Colour, themed

PATCH = 16  # pixels of the picture


class Sheet:
    """A sheet is an oversized surface to draw on. `painted` collects the rectangles drawn on."""

    def __init__(self, size: tuple[int, int], colour: Colour, is_dark: bool) -> None:
        width, height = self._size = size
        self.oversampling = 3 if width * height < 400_000 else 2
        self.surface = Surface((width * self.oversampling, height * self.oversampling), depth=32)
        self.surface.fill(themed(colour, is_dark))
        self.painted: list[Rect] = []

    def keep_as_backdrop(self) -> None:
        """Keep what has been drawn so far as the background of every later picture."""
        self._backdrop = self.surface.copy()
        self._shrunk_backdrop = pygame.transform.smoothscale(self.surface, self._size)
        self.painted.clear()

    def extent(self, mark: int) -> tuple[float, ...] | None:
        """Return the (left, top, right, bottom) in pixels of all that was painted since `mark`."""
        rects = [rect for rect in self.painted[mark:] if rect]
        if not rects:
            return None
        whole = rects[0].unionall(rects[1:])
        return tuple(edge / self.oversampling for edge in (*whole.topleft, *whole.bottomright))

    def develop(self) -> np.ndarray:
        """Return the picture as RGB rows, and wipe the surface back to the backdrop."""
        picture = self._shrunk_backdrop.copy()
        self.surface.set_clip(None)
        for patch in self._patches():
            patch = patch.clip(picture.get_rect())
            fine = Rect([edge * self.oversampling for edge in patch])
            drawn = self.surface.subsurface(fine)
            picture.blit(pygame.transform.smoothscale(drawn, patch.size), patch)
            self.surface.blit(self._backdrop, fine, fine)
        self.painted.clear()
        pixels = np.frombuffer(pygame.image.tobytes(picture, "RGB"), np.uint8)
        return pixels.reshape(*self._size[::-1], 3)

    def _patches(self) -> Iterator[Rect]:
        """Yield strips of the picture that together cover all that was painted."""
        side = PATCH * self.oversampling
        is_painted = np.zeros((self._size[1] // PATCH + 1, self._size[0] // PATCH + 1), bool)
        for left, top, width, height in filter(None, self.painted):
            rows = slice(top // side, (top + height - 1) // side + 1)
            is_painted[rows, left // side : (left + width - 1) // side + 1] = True
        edges = np.argwhere(np.diff(is_painted, prepend=False, append=False))
        for (row, first), (_, end) in edges.reshape(-1, 2, 2).tolist():
            yield Rect(first * PATCH, row * PATCH, (end - first) * PATCH, PATCH)

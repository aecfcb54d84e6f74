"""This module shows many networks on a 2-D task whose players cannot share one picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from neatlab.network.network import Network
from neatlab.replay.replay import Replay
from neatlab.tasks.games.kit.colours import PAGE, themed
from neatlab.tasks.games.kit.picture import Picture
from neatlab.tasks.games.kit.viewport import Area, Viewport, tile
from neatlab.tasks.scenes import Canvas, CrowdScene
from neatlab.tasks.task import Task

FADING = 0.72
FRAME, FRAME_IN_FOCUS = 2, 4  # pixels


class BoardWall(CrowdScene):
    """A grid with a board for each player. Players that end before the last one count as dead."""

    steps: int

    def __init__(self, task: Task[Any], networks: Sequence[Network], seed: int, limit: int) -> None:
        self._replays = [Replay(task, network, seed, limit) for network in networks]
        self._lifetimes = np.array([replay.trace.steps for replay in self._replays])
        self._boards: dict[int, tuple[object, Image.Image | None]] = {}
        self.frames_per_second = self._replays[0].trace.frames_per_second
        self.steps = int(self._lifetimes.max())
        self.step = 0

    @property
    def alive(self) -> np.ndarray:
        return (self._lifetimes > self.step) | (self._lifetimes == self.steps)

    @property
    def scores(self) -> np.ndarray:
        return np.array([replay.trace.rewards[: self.step].sum() for replay in self._replays])

    def seek(self, step: int) -> None:
        self.step = min(step, self.steps)

    def draw(self, canvas: Canvas, colours: Sequence[str], focus: int) -> Picture | None:
        count = len(self._replays)
        side = round((canvas.width * canvas.height / count) ** 0.5)
        boards = [self._board(each, Canvas(side, side, canvas.dark)) for each in range(count)]
        if boards[0] is None:
            return None
        area = Area(0, 0, *boards[0].size)
        whole, shifts = tile(area, count, max(canvas.width, 1) / max(canvas.height, 1))
        viewport = Viewport.fitting(whole, canvas.width, canvas.height)
        page = themed(PAGE, canvas.dark)
        wall = Image.new("RGB", viewport.size, page)
        width, height = Viewport(area, viewport.scale).size
        places = []
        for player, board in enumerate(boards):
            frame = FRAME_IN_FOCUS if player == focus else FRAME
            inner = max(width - 2 * frame, 1), max(height - 2 * frame, 1)
            shown = (board or boards[0]).resize(inner, Image.Resampling.BILINEAR, reducing_gap=1.5)
            shown = ImageOps.expand(shown, frame, colours[player])
            if not self.alive[player]:
                shown = Image.blend(shown, Image.new("RGB", shown.size, page), FADING)
            left, top = map(round, viewport.to_pixel(shifts[player]))
            wall.paste(shown, (left, top))
            places.append((left, top, left + width, top + height))
        return Picture(np.asarray(wall), viewport, np.array(places, float), np.arange(count))

    def close(self) -> None:
        for replay in self._replays:
            replay.close()

    def _board(self, player: int, canvas: Canvas) -> Image.Image | None:
        """Return a player's picture. It is cached, so a finished episode is drawn only once."""
        wanted = min(self.step, self._lifetimes[player]), canvas
        if player not in self._boards or self._boards[player][0] != wanted:
            pixels = self._replays[player].frame(*wanted).picture
            self._boards[player] = wanted, None if pixels is None else Image.fromarray(pixels)
        return self._boards[player][1]

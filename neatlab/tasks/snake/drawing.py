"""Draws a game of Snake with pygame, with each ray in the colour of what it sees."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Color, Surface, Vector2

from neatlab.tasks.snake.colours import RAY_COLOURS
from neatlab.tasks.snake.game import (
    BODY,
    FIRST_LENGTH,
    FRUIT,
    PLAYING,
    RAY_COUNT,
    WALL,
    WON,
    Game,
    Rules,
    cast,
)
from neatlab.tasks.task import Canvas

SMALLEST_WITH_RAYS = 140  # pixels; on a smaller board they would hide the snake
_SEEN = {FRUIT: RAY_COLOURS["fruit"], BODY: RAY_COLOURS["body"], WALL: RAY_COLOURS["wall"]}


class _Look(NamedTuple):
    wall: str
    floor: str
    head: str
    tail: str


_DARK = _Look("#2c323d", "#101318", "#3df0b4", "#14705a")
_LIGHT = _Look("#d3d8e0", "#fafbfc", "#00875f", "#8fdcc0")


def draw(game: Game, rules: Rules, canvas: Canvas) -> np.ndarray:
    look = _DARK if canvas.dark else _LIGHT
    pixels = min(canvas.width, canvas.height)
    side = pixels * (2 if pixels <= 700 else 1)  # drawn large, then shrunk for smooth edges
    surface = Surface((side, side), depth=32)
    cell = side / rules.side
    surface.fill(look.wall)
    surface.fill(look.floor, (cell, cell, side - 2 * cell, side - 2 * cell))

    def centre(index: int) -> Vector2:
        return Vector2(index % rules.side + 0.5, index // rules.side + 0.5) * cell

    state = game.state[0]
    places = state["head"] - np.arange(FIRST_LENGTH + state["fruit"])
    body = [centre(index) for index in game.body[places].tolist()]
    for index in np.flatnonzero(game.board == FRUIT).tolist():
        pygame.draw.circle(surface, _SEEN[FRUIT], centre(index), max(cell * 0.5, 4))
    _draw_body(surface, body, cell, look)
    if state["ending"] == PLAYING and pixels >= SMALLEST_WITH_RAYS:
        for ray in range(RAY_COUNT):
            _, stop = cast(game, rules, ray)
            if canvas.input is not None and ray == canvas.input // 2:
                glow = Color(look.floor).lerp("#56b4e9", 0.6)
                _draw_bar(surface, glow, body[0], centre(stop), cell * 0.4)
            _draw_ray(surface, body[0], centre(stop), game.board[stop], side / 280)
    heading = Vector2(0, -1).rotate(45 * int(state["heading"]))
    colour = look.head if state["ending"] in (PLAYING, WON) else _SEEN[BODY]
    pygame.draw.circle(surface, colour, body[0], cell * 0.6)
    for turn in (-50, 50):
        eye = body[0] + heading.rotate(turn) * cell * 0.3
        pygame.draw.circle(surface, look.floor, eye, cell * 0.13)
    shrunk = pygame.transform.smoothscale(surface, (pixels, pixels))
    return np.frombuffer(pygame.image.tobytes(shrunk, "RGB"), np.uint8).reshape(pixels, pixels, 3)


def _draw_body(surface: Surface, body: list[Vector2], cell: float, look: _Look) -> None:
    """From the tail up, so that where the snake crosses itself the newer part lies on top."""
    for place, (behind, ahead) in enumerate(pairwise(reversed(body)), start=1):
        nearness = place / len(body)
        colour = Color(look.tail).lerp(look.head, 0.85 * nearness)
        radius = max(cell * (0.26 + 0.14 * nearness), 2.5)
        pygame.draw.circle(surface, colour, behind, radius)
        _draw_bar(surface, colour, behind, ahead, radius)


def _draw_ray(surface: Surface, head: Vector2, stop: Vector2, seen: int, unit: float) -> None:
    if seen == FRUIT:
        _draw_bar(surface, Color(_SEEN[seen]), head, stop, unit * 0.8)
        return
    dots = max(int(head.distance_to(stop) / (unit * 4)), 1)
    for dot in range(1, dots):
        pygame.draw.circle(surface, _SEEN[seen], head.lerp(stop, dot / dots), max(unit * 0.75, 1))
    pygame.draw.circle(surface, _SEEN[seen], stop, unit * 2.4)


def _draw_bar(surface: Surface, colour: Color, start: Vector2, end: Vector2, radius: float) -> None:
    across = (end - start).normalize().rotate(90) * max(radius - 0.5, 0.1)
    corners = [start + across, end + across, end - across, start - across]
    pygame.draw.polygon(surface, colour, corners)

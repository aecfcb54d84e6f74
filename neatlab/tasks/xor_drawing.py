"""This module draws the four XOR cases on a network's output surface."""

from collections.abc import Callable

import numpy as np
import pygame

from neatlab.tasks.scenes import Canvas

SAMPLES = 96
AXIS_INSET = 0.065  # of the picture's side
MARGIN = 0.25  # of the inputs' range, around the four corners


def draw(
    answer: Callable[[np.ndarray], float],
    cases: list[tuple[np.ndarray, int]],
    current: int,
    colours: tuple[str, str],
    canvas: Canvas,
) -> np.ndarray:
    """Return an RGB picture of the network's output, with input a to the right and b upwards.

    Each of the four cases is a disc in the colour of its right answer.
    """
    side = min(canvas.width, canvas.height)
    middle, ink = ("#14171c", "#f2f4f7") if canvas.dark else ("#ffffff", "#1b1f27")
    axis = np.linspace(-MARGIN, 1 + MARGIN, SAMPLES)
    outputs = np.array([[answer(np.array([a, b])) for b in axis[::-1]] for a in axis])
    stops = np.array([pygame.Color(colour)[:3] for colour in (colours[0], middle, colours[1])])
    stops = stops * 0.7 + stops[1] * 0.3
    shades = np.dstack([np.interp(outputs, (0, 0.5, 1), channel) for channel in stops.T])
    surface = pygame.Surface((SAMPLES, SAMPLES), depth=32)
    pygame.surfarray.blit_array(surface, shades.astype(np.uint8))
    surface = pygame.transform.smoothscale(surface, (side, side))
    pygame.font.init()
    font = pygame.font.Font(None, max(side // 4, 8))  # drawn large, then shrunk for smooth edges

    def write(text: str, colour: str, centre: tuple[float, float]) -> None:
        label = pygame.transform.smoothscale_by(font.render(text, True, colour), 0.25)
        surface.blit(label, label.get_rect(center=centre))

    near, far = (side * (value + MARGIN) / (1 + 2 * MARGIN) for value in (0, 1))
    edge = side * AXIS_INSET
    corners = (edge, edge), (edge, side - edge), (side - edge, side - edge)
    pygame.draw.lines(surface, ink, False, corners, max(side // 300, 1))
    for text, along in (("0", near), ("a", side / 2), ("1", far)):
        write(text, ink, (along, side - edge / 2))
        write(text.replace("a", "b"), ink, (edge / 2, side - along))
    for index, (case, wanted) in enumerate(cases):
        x, y = (np.array([case[0], 1 - case[1]]) + MARGIN) / (1 + 2 * MARGIN) * side
        radius = side / 20
        if index == current:
            pygame.draw.aacircle(surface, ink, (x, y), radius * 1.45, max(side // 150, 1))
        pygame.draw.aacircle(surface, ink, (x, y), radius * 1.12)
        pygame.draw.aacircle(surface, colours[wanted], (x, y), radius)
        verdict = "right" if (answer(case) > 0.5) == wanted else "wrong"
        write(str(wanted), "#14171c", (x, y))
        write(verdict, ink, (x + radius * 3.3 * (1 - 2 * case[0]), y))
    return pygame.surfarray.array3d(surface).swapaxes(0, 1)

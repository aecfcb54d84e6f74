"""These functions paint the picture that a network computes from coordinates, at any size."""

import math
from collections.abc import Callable

import numpy as np

from neatlab.network.network import Network
from neatlab.network.table import forward_rows

INPUTS = "x", "y", "distance"  # x and y run from -1 to 1, and the distance is from the centre
OUTPUTS = "hue", "saturation", "brightness"
PIXELS_AT_ONCE = 2**14  # so few stay in the processor's cache
# These two are from Björn Ottosson's Oklab, a space in which equal steps look equal. They lead
# from (L, a, b) to the cube roots of the cones' responses, and from those responses to linear RGB.
_TO_CONES = np.array(
    [[1, 0.396338, 0.215804], [1, -0.105561, -0.063854], [1, -0.089484, -1.291486]],
    np.float32,
)
_TO_LIGHT = np.array(
    [[4.07674, -3.30771, 0.23097], [-1.26844, 2.60976, -0.34132], [-0.0042, -0.70342, 1.70762]],
    np.float32,
)
GAMMA = 2.2
HUE_RATE, BRIGHTNESS_RATE = 0.9, 1.3  # radians for each unit of an output
DARKEST, LIGHTEST, MOST_CHROMA = 0.23, 0.97, 0.21
WARMTH = 0.12  # light colours lean to yellow and dark ones to blue, as a painter's do
NODE_COLOURS = (240, 164, 50), (19, 22, 27), (86, 180, 233)  # for negative, zero and positive


def paint(
    network: Network, side: int, report: Callable[[float], None] = lambda share: None
) -> np.ndarray:
    """Return the network's picture as a (side, side, 3) RGB array, and `report` the progress."""
    pixels = np.empty((side, side, 3), np.uint8)
    for rows in _bands(side):
        report(rows.start / side)
        outputs = _node_values(network, _coordinates(side, rows), len(OUTPUTS))
        pixels[rows] = colours_of(outputs).reshape(-1, side, 3)
    return pixels


def paint_node(network: Network, key: int, side: int) -> np.ndarray:
    """Return what one input or node computes. Its largest value is full blue, or full orange."""
    slot, values = network.keys.index(key), np.empty((side, side))
    for rows in _bands(side):
        inputs = _coordinates(side, rows)
        nodes = _node_values(network, inputs, max(slot - network.inputs, 1))
        column = [*inputs.T, np.ones(len(inputs)), *nodes.T][slot]
        values[rows] = column.reshape(-1, side)
    values /= np.abs(values).max() or 1
    shades = [np.interp(values, (-1, 0, 1), channel) for channel in np.transpose(NODE_COLOURS)]
    return np.dstack(shades).round().astype(np.uint8)


def colours_of(outputs: np.ndarray) -> np.ndarray:
    """Turn (pixels, 3) OUTPUTS into RGB bytes.

    Hue and brightness repeat as their outputs grow, so that no picture fades into one flat colour.
    Where brightness crosses zero, there is a line of light.
    """
    hue, saturation, brightness = np.array(outputs.T, np.float32, order="C")
    lightness = (
        LIGHTEST - (LIGHTEST - DARKEST) * np.abs(np.sin(BRIGHTNESS_RATE * brightness)) ** 0.9
    )
    chroma = MOST_CHROMA * (0.75 + 0.25 * np.tanh(saturation)) * np.sin(math.pi * lightness) ** 0.7
    angle = HUE_RATE * hue
    a, b = chroma * np.cos(angle), chroma * np.sin(angle) + WARMTH * (lightness - 0.5)
    roots = np.einsum("ij,jp->ip", _TO_CONES, np.stack([lightness, a, b]))
    light = np.einsum("ij,jp->ip", _TO_LIGHT, roots * roots * roots).clip(1e-6, 1)
    return (255 * light ** (1 / GAMMA) + 0.5).astype(np.uint8).T


def _bands(side: int) -> list[slice]:
    height = max(PIXELS_AT_ONCE // side, 1)
    return [slice(top, top + height) for top in range(0, side, height)]


def _coordinates(side: int, rows: slice) -> np.ndarray:
    """Return the INPUTS of each pixel in these rows of a picture, from the top left."""
    axis = (2 * np.arange(side) + 1 - side) / side
    x, y = np.meshgrid(axis, -axis[rows])
    return np.dstack([x, y, np.sqrt(x * x + y * y)]).reshape(-1, len(INPUTS))


def _node_values(network: Network, inputs: np.ndarray, count: int) -> np.ndarray:
    """Return the values of the network's first `count` nodes, with a row for each of `inputs`."""
    controller = network.controller()
    return forward_rows(*controller.wiring, inputs, controller.slots, count)

"""This module draws a network for a film, and lights it up with the decisions of an episode."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from neatlab.engine.agent import Agent
from neatlab.exchange.diagram import Diagram, Place, Point, curve, diagram_of, points_on, strengths
from neatlab.exchange.film.lettering import FINENESS, Style, width_of, write
from neatlab.exchange.palette import Palette
from neatlab.replay.replay import Trace, decision

MOST_CONNECTIONS = 100  # the strongest are shown
SMALLEST_LABEL = 10  # pixels
GAP = 8  # between a node and its label
AFTERGLOW = 0.6  # the share of its light that a shape keeps for the next frame, against flicker
_ALONG = np.linspace(0, 1, 25)


class Shape(NamedTuple):
    """The pixels that a node or a connection covers, as flat indices, and how much of each."""

    pixels: np.ndarray
    coverage: np.ndarray


class NetworkPicture:
    """A network's picture. As in the window, positive values are blue, and negative ones orange."""

    def __init__(self, agent: Agent, size: tuple[int, int], palette: Palette) -> None:
        self._network = network = agent.network
        self._is_choice = agent.spec.action_space["kind"] == "discrete"
        self._size, self._palette = size, palette
        diagram = diagram_of(network, agent.spec)
        self._radius = min(max(size[1] / diagram.rows * 0.3, 1.5), 8)
        backdrop = Image.new("RGB", size, palette.card)
        self._points = self._lay_out(diagram, agent.spec.inputs, backdrop)
        sizes = strengths(network) * network.connections["enabled"] * diagram.is_drawn
        self._links = sizes.argsort()[-MOST_CONNECTIONS:]
        self._links = self._links[sizes[self._links] > 0]
        self._strengths = sizes[self._links]
        self._signs = np.sign(network.connections["weight"][self._links])
        self._keep_shapes(backdrop)
        self._light = np.zeros(len(self._links) + len(self._points))

    def at_rest(self) -> Image.Image:
        """Draw the weights alone."""
        links = self._signs * (0.2 + 0.7 * self._strengths)
        return self._draw(np.r_[links, np.zeros(len(self._points))])

    def deciding(self, trace: Trace, step: int) -> Image.Image:
        """Draw the decision after so many steps. Call this for one frame after another."""
        network = self._network
        values, signals = decision(network, trace, step)
        if self._is_choice:
            chosen = trace.choices[min(step, trace.steps - 1)]
            values |= {network.inputs + each: each == chosen for each in range(network.outputs)}
        carried = np.abs(signals[self._links])
        carried /= max(carried.max(initial=0), 1e-9)
        links = self._signs * (0.12 + 0.2 * self._strengths + 0.68 * carried)
        nodes = np.nan_to_num([values.get(key, 0.0) for key in self._points]).clip(-1, 1)
        light = np.r_[links, np.sign(nodes) * np.abs(nodes) ** 0.5]
        self._light = light + AFTERGLOW * (self._light - light) * self._light.any()
        return self._draw(self._light)

    def _lay_out(
        self, diagram: Diagram, names: list[str], backdrop: Image.Image
    ) -> dict[int, Point]:
        """Write the labels that there is room for, and return each node's place in pixels.

        A group of inputs has only its heading, which leaves the width to the connections.
        """
        width, height = self._size
        edge = self._radius * 1.25 + 2
        style = Style(14 if width < 500 else 17, self._palette.muted)
        grouped = {key for key, name in enumerate(names) if ": " in name}
        places = [place for key, place in diagram.places.items() if key not in grouped]

        def down(y: float) -> float:
            return edge + y * (height - 2 * edge)

        def label(column: list[Place], x: float, anchor: str) -> float:
            row = np.diff(sorted(down(each.y) for each in column)).min(initial=height)
            fitted = style._replace(size=min(style.size, int(row)))
            if not column or fitted.size < SMALLEST_LABEL:
                return 0
            room = min(max(width_of(each.label, fitted) for each in column) + 1, width * 0.3)
            x += room if anchor == "rm" else -room
            for each in column:
                write(backdrop, each.label, (x, down(each.y)), fitted, anchor, room)
            return room + GAP

        left = edge + label([*diagram.groups, *(each for each in places if each.x == 0)], 0, "rm")
        right = width - edge - label([each for each in places if each.x == 1], width, "lm")
        return {
            key: (left + place.x * (right - left), down(place.y))
            for key, place in diagram.places.items()
        }

    def _keep_shapes(self, backdrop: Image.Image) -> None:
        """Work out once which pixels each shape covers, so that a frame only has to mix colours."""
        links = self._network.connections[self._links]
        shapes = [self._link(*pair) for pair in zip(links, self._strengths, strict=True)]
        pixels = np.array(backdrop, np.float32).reshape(-1, 3)
        clear = np.ones(len(pixels))  # connections pass behind the nodes
        for key, point in self._points.items():
            radius = self._radius * (1 if key < self._network.inputs else 1.25)
            rim, inside = self._disc(point, radius), self._disc(point, max(radius - 1.2, 1))
            for disc, colour in (rim, self._palette.muted), (inside, self._palette.card):
                change = ImageColor.getrgb(colour) - pixels[disc.pixels]
                pixels[disc.pixels] += change * disc.coverage[:, None]
            clear[rim.pixels] *= 1 - rim.coverage
            shapes.append(inside)
        self._owners = np.repeat(np.arange(len(shapes)), [len(each.pixels) for each in shapes])
        covered, coverage = map(np.concatenate, zip(*shapes, strict=True))
        self._coverage = coverage * np.where(self._owners < len(links), clear[covered], 1)
        self._touched, self._slots = np.unique(covered, return_inverse=True)
        self._backdrop, self._beneath = pixels.astype(np.uint8), pixels[self._touched]

    def _draw(self, light: np.ndarray) -> Image.Image:
        """Draw each shape with the opacity in `light`: blue if positive, and orange if negative."""
        mixed = self._beneath
        for sign, colour in (-1, self._palette.orange), (1, self._palette.blue):
            shares = self._coverage * (sign * light).clip(0)[self._owners]
            opacity = np.bincount(self._slots, shares, len(mixed)).clip(max=1).astype(np.float32)
            mixed = (
                mixed + (np.array(ImageColor.getrgb(colour), np.float32) - mixed) * opacity[:, None]
            )
        pixels = self._backdrop.copy()
        pixels[self._touched] = mixed
        return Image.fromarray(pixels.reshape(*self._size[::-1], 3))

    def _link(self, link: np.void, strength: float) -> Shape:
        start, end = self._points[link["source"]], self._points[link["target"]]
        path = points_on([start, *curve(start, end, link["recurrent"]), end], _ALONG)
        corner = np.floor(path.min(axis=0)) - 3
        extent = np.ceil(path.max(axis=0) + 3 - corner).astype(int)
        mask = Image.new("L", (extent * FINENESS).tolist())
        width = round((0.8 + 1.4 * strength) * FINENESS)
        ImageDraw.Draw(mask).line(((path - corner) * FINENESS).ravel().tolist(), 255, width)
        return self._shape(mask, corner)

    def _disc(self, centre: Point, radius: float) -> Shape:
        corner = np.floor(np.array(centre) - radius) - 1
        mask = Image.new("L", [(int(2 * radius) + 4) * FINENESS] * 2)
        ImageDraw.Draw(mask).circle(((centre - corner) * FINENESS).tolist(), radius * FINENESS, 255)
        return self._shape(mask, corner)

    def _shape(self, mask: Image.Image, corner: np.ndarray) -> Shape:
        coverage = np.asarray(mask.reduce(FINENESS))
        rows, columns = coverage.nonzero()
        x, y = columns + int(corner[0]), rows + int(corner[1])
        width, height = self._size
        is_inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        return Shape((y * width + x)[is_inside], coverage[rows, columns][is_inside] / 255)

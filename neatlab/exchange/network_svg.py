"""This module draws a network as SVG, without a display."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from neatlab.engine.agent import Agent
from neatlab.exchange.diagram import (
    Point,
    curve,
    diagram_of,
    points_on,
    strengths,
    strong_connections,
)
from neatlab.exchange.palette import LIGHT
from neatlab.network.graphs import BIAS_INPUT

SPAN, ROW, TOP, BOTTOM = 620, 26, 64, 44
LETTER = 7.5  # the rough width of a letter, in pixels
RADIUS, NUMBERED_RADIUS = 7, 13
WEIGHT_WIDTH, WEIGHT_HEIGHT = 38, 14  # of a weight's label
MOST_STRETCH = 6
MOST_AVOIDED = 1000  # a label avoids only this many others, to keep a huge network quick


def network_svg(agent: Agent, weakest: float = 0, has_numbers: bool = False) -> str:
    """Draw the network as SVG text, without its connections below a strength of `weakest`.

    With `has_numbers`, each connection shows its weight and each node its key.
    """
    network = agent.network
    diagram = diagram_of(network, agent.spec)
    places = diagram.places
    # Many weights need more room for their labels.
    stretch = min(1.2 + network.enabled_connections**0.5 / 20, MOST_STRETCH) if has_numbers else 1
    span = SPAN * stretch
    height = max(diagram.rows * ROW, 260) * stretch
    radius = NUMBERED_RADIUS if has_numbers else RADIUS
    inputs = _label_width([place.label for place in places.values() if place.x == 0])
    left = inputs + _label_width([group.label for group in diagram.groups]) + 9 + radius
    right = _label_width([place.label for place in places.values() if place.x == 1]) + 9 + radius
    size = f"{left + span + right:.0f}", f"{TOP + height + BOTTOM:.0f}"
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", width=size[0], height=size[1])
    svg.attrib |= {"viewBox": "0 0 {} {}".format(*size), "font-family": "sans-serif"}
    SubElement(svg, "rect", width=size[0], height=size[1], fill=LIGHT.card)
    points = {k: (left + p.x * span, TOP + p.y * height) for k, p in places.items()}

    weighted = []
    drawn = diagram.is_drawn & strong_connections(network, weakest)
    ranked = zip(strengths(network)[drawn].tolist(), network.connections[drawn], strict=True)
    for strength, link in sorted(ranked, key=lambda pair: pair[0]):
        start, end = points[link["source"]], points[link["target"]]
        corners = (start, *curve(start, end, link["recurrent"]), end)
        path = SubElement(svg, "path", fill="none", opacity=f"{0.2 + 0.8 * strength:.2f}")
        path.attrib |= {
            "d": "M{} C{} {} {}".format(*(f"{x:.1f},{y:.1f}" for x, y in corners)),
            "stroke": LIGHT.blue if link["weight"] >= 0 else LIGHT.orange,
            "stroke-width": f"{0.7 + 2.3 * strength:.2f}",
            "stroke-dasharray": "6 4" if link["recurrent"] else "none",
        }
        SubElement(path, "title").text = f"{link['weight']:.4g}"
        weighted.append((float(link["weight"]), corners))
    if has_numbers:
        _add_weights(svg, weighted[::-1], points.values())
    for key, (x, y) in points.items():
        circle = {"cx": f"{x:.1f}", "cy": f"{y:.1f}", "r": str(radius)}
        SubElement(svg, "circle", circle, fill=LIGHT.card, stroke=LIGHT.muted)
        is_input = places[key].x == 0
        offset = (radius + 7) * (-1 if is_input else 1)
        _text(svg, places[key].label, x + offset, y, LIGHT.muted, is_input)
        if has_numbers and key != BIAS_INPUT:
            _number(svg, str(key), (x, y), LIGHT.text, 11 if key < 1000 else 8)
    for group in diagram.groups:
        _text(svg, group.label, left - inputs - radius, TOP + group.y * height, LIGHT.text, True)
    origin = agent.origin
    title = f"{agent.spec.title}: {origin.run}, generation {origin.generation}"
    _text(svg, title, 16, 24, LIGHT.text)
    legend = "Blue weights are positive and orange ones negative; dashed connections are recurrent."
    _text(svg, legend, 16, TOP + height + BOTTOM / 2, LIGHT.muted)
    return tostring(svg, encoding="unicode") + "\n"


def _add_weights(
    svg: Element, weighted: Iterable[tuple[float, tuple[Point, ...]]], nodes: Iterable[Point]
) -> None:
    """Label each connection with its weight, at a spot on its curve that is free if possible."""
    along = np.array(sorted(np.linspace(0.06, 0.94, 45), key=lambda t: abs(t - 0.35)))
    taken = np.array([(x, y + shift) for x, y in nodes for shift in (-7, 7)])
    for weight, corners in weighted:
        spots = points_on(corners, along)
        gaps = np.abs(spots[:, None] - taken) / (WEIGHT_WIDTH, WEIGHT_HEIGHT)
        x, y = spot = spots[gaps.max(axis=2).min(axis=1).clip(max=1.1).argmax()]
        taken = np.vstack([taken[-MOST_AVOIDED:], spot])
        corner = {"x": f"{x - WEIGHT_WIDTH / 2:.1f}", "y": f"{y - WEIGHT_HEIGHT / 2:.1f}"}
        size = {"width": str(WEIGHT_WIDTH), "height": str(WEIGHT_HEIGHT)}
        SubElement(svg, "rect", corner | size, rx="4", fill=LIGHT.card, opacity="0.9")
        text = f"{weight:.2f}" if abs(weight) < 10 else f"{weight:.3g}"
        _number(svg, text, (x, y), LIGHT.blue if weight >= 0 else LIGHT.orange)


def _number(svg: Element, text: str, centre: Point, fill: str, size: int = 11) -> None:
    style = {"font-size": str(size), "text-anchor": "middle", "fill": fill}
    SubElement(svg, "text", style, x=f"{centre[0]:.1f}", y=f"{centre[1] + 4:.1f}").text = text


def _label_width(labels: list[str]) -> float:
    return max((len(label) * LETTER + 14 for label in labels), default=0)


def _text(svg: Element, text: str, x: float, y: float, fill: str, ends_here: bool = False) -> None:
    if text:
        style = {"font-size": "14", "text-anchor": "end" if ends_here else "start", "fill": fill}
        label = SubElement(svg, "text", style, x=f"{x:.1f}", y=f"{y + 5:.1f}")
        label.text = re.sub("[\x00-\x1f\ufffe\uffff]", " ", text)  # XML cannot hold these

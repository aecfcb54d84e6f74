"""Exports a network as SVG, with no display."""

import re
from xml.etree.ElementTree import Element, SubElement, tostring

from neatlab.exchange.diagram import curve, diagram_of, strengths
from neatlab.exchange.palette import LIGHT
from neatlab.replay.agent import Agent

SPAN, ROW, TOP, BOTTOM = 620, 26, 64, 44
LETTER = 7.5  # about as wide as one, in pixels
RADIUS = 7


def network_svg(agent: Agent, weakest: float = 0) -> str:
    """Disabled connections are left out, and so are those weaker than `weakest` (0 to 1)."""
    network = agent.network
    diagram = diagram_of(agent.network, agent.spec)
    places = diagram.places
    height = max(diagram.rows * ROW, 260)
    inputs = _room([place.label for place in places.values() if place.x == 0])
    left = inputs + _room([group.label for group in diagram.groups]) + 16
    right = _room([place.label for place in places.values() if place.x == 1]) + 16
    size = f"{left + SPAN + right:.0f}", f"{TOP + height + BOTTOM:.0f}"
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", width=size[0], height=size[1])
    svg.attrib |= {"viewBox": "0 0 {} {}".format(*size), "font-family": "sans-serif"}
    SubElement(svg, "rect", width=size[0], height=size[1], fill=LIGHT.card)
    points = {k: (left + p.x * SPAN, TOP + p.y * height) for k, p in places.items()}

    ranked = zip(strengths(network).tolist(), network.connections, strict=True)
    for strength, link in sorted(ranked, key=lambda pair: pair[0]):
        if link["enabled"] and strength >= weakest:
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
    for key, (x, y) in points.items():
        circle = {"cx": f"{x:.1f}", "cy": f"{y:.1f}", "r": str(RADIUS)}
        SubElement(svg, "circle", circle, fill=LIGHT.card, stroke=LIGHT.muted)
        is_input = places[key].x == 0
        _text(svg, places[key].label, x + 14 * (-1 if is_input else 1), y, LIGHT.muted, is_input)
    for group in diagram.groups:
        _text(svg, group.label, left - inputs - 6, TOP + group.y * height, LIGHT.text, True)
    origin = agent.origin
    _text(
        svg,
        f"{agent.spec.title}: {origin.run}, generation {origin.generation}",
        16,
        24,
        LIGHT.text,
    )
    key_line = (
        "Blue weights are positive and orange ones negative; dashed connections are recurrent."
    )
    _text(svg, key_line, 16, TOP + height + BOTTOM / 2, LIGHT.muted)
    return tostring(svg, encoding="unicode") + "\n"


def _room(labels: list[str]) -> float:
    return max((len(label) * LETTER + 14 for label in labels), default=0)


def _text(svg: Element, text: str, x: float, y: float, fill: str, ends_here: bool = False) -> None:
    if text:
        style = {"font-size": "14", "text-anchor": "end" if ends_here else "start", "fill": fill}
        label = SubElement(svg, "text", style, x=f"{x:.1f}", y=f"{y + 5:.1f}")
        label.text = re.sub("[\x00-\x1f\ufffe\uffff]", " ", text)  # XML cannot hold these

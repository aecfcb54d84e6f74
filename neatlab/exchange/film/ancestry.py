"""The film of a bred picture shows each of its ancestors turning into the next."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import repeat

import numpy as np
from PIL import Image

from neatlab.exchange.figures import network_size
from neatlab.exchange.film.encoding import FRAMES_PER_SECOND, HEIGHT, WIDTH
from neatlab.exchange.film.lettering import Style, write
from neatlab.exchange.palette import DARK, LIGHT, Palette
from neatlab.network.network import Network
from neatlab.runs.ancestry import trace_ancestors
from neatlab.storage.run_file import RunFile
from neatlab.tasks.patterns.painting import paint

MOST_ANCESTORS = 25  # of a longer line, so many are shown at even steps
MORPH, PAUSE, ENDS = 30, 9, 2 * FRAMES_PER_SECOND  # frames
MOVING_SIDE = HEIGHT // 2  # a moving picture is painted at half its size, which the eye misses
MARGIN, GAP = 44, 8
LEFT = HEIGHT + MARGIN  # of the words and the row of ancestors
ROOM = WIDTH - LEFT - MARGIN


def ancestry_frames(
    file: RunFile, is_dark: bool, report: Callable[[float], None]
) -> Iterator[Image.Image]:
    """Yield the frames for a run's last pick. A still frame stays the same object."""
    palette, champion = DARK if is_dark else LIGHT, file.champion()
    line = trace_ancestors(file, champion.origin.genome, champion.origin.generation)
    steps = np.linspace(0, len(line) - 1, min(len(line), MOST_ANCESTORS)).round().astype(int)
    genomes = [line[step].genome for step in steps]
    networks = [
        replace(champion.network, nodes=g.nodes, connections=g.connections) for g in genomes
    ]
    columns = max(math.ceil(math.sqrt(len(genomes))), 3)
    tile = (ROOM + GAP) // columns
    frame = Image.new("RGB", (WIDTH, HEIGHT), palette.window)
    for place, (genome, network) in enumerate(zip(genomes, networks, strict=True)):
        for step in range(1, MORPH if place else 0):
            report((place + step / MORPH) / len(genomes))
            share = (1 - math.cos(math.pi * step / MORPH)) / 2
            moving = morphed(networks[place - 1], network, share, MOVING_SIDE)
            frame = frame.copy()
            frame.paste(moving.resize((HEIGHT, HEIGHT), Image.Resampling.BICUBIC))
            yield frame
        picture = Image.fromarray(paint(network, HEIGHT))
        frame = frame.copy()
        frame.paste(picture)
        row, column = divmod(place, columns)
        corner = LEFT + column * tile, HEIGHT - MARGIN - ROOM + row * tile
        frame.paste(picture.resize((tile - GAP, tile - GAP), Image.Resampling.LANCZOS), corner)
        _write_heading(frame, genome.born, network, palette)
        yield from repeat(frame, ENDS if place in (0, len(genomes) - 1) else PAUSE)
    report(1)


def morphed(ancestor: Network, descendant: Network, share: float, side: int) -> Image.Image:
    """Paint the network that lies `share` of the way from an ancestor to its descendant.

    A descendant has all of its ancestor's genes, so the weights can glide. A node that has taken
    a mate's activation cannot, and so the pictures with the old and the new one are blended.
    """
    links, nodes = descendant.connections.copy(), descendant.nodes.copy()
    old = ancestor.connections
    before = np.zeros(len(links))
    before[np.isin(links["innovation"], old["innovation"])] = old["weight"] * old["enabled"]
    # A new node is complete from the start, and only its effect on the old nodes grows.
    enters_new = ~np.isin(links["target"], ancestor.nodes["key"])
    after = links["weight"] * links["enabled"]
    links["weight"] = np.where(enters_new, after, before + share * (after - before))
    links["enabled"] = links["weight"] != 0
    between = replace(descendant, connections=links)
    picture = Image.fromarray(paint(between, side))
    nodes["activation"][np.isin(nodes["key"], ancestor.nodes["key"])] = ancestor.nodes["activation"]
    if np.array_equal(nodes, descendant.nodes):
        return picture
    return Image.blend(Image.fromarray(paint(replace(between, nodes=nodes), side)), picture, share)


def _write_heading(frame: Image.Image, generation: int, network: Network, palette: Palette) -> None:
    frame.paste(palette.window, (HEIGHT, 0, WIDTH, HEIGHT - MARGIN - ROOM))
    write(frame, "A picture's ancestry  ·  neatlab", (LEFT, 64), Style(20, palette.muted))
    write(frame, f"Generation {generation:,}", (LEFT, 124), Style(46, palette.text, 600))
    size = network_size(network)
    write(frame, size, (LEFT, 164), Style(22, palette.muted))

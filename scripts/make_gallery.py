"""Draw the gallery's pictures with the real games, of an early generation or of a champion.

Name presets to draw only their cards.
"""

import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageOps

from neatlab.exchange.film.ancestry import morphed
from neatlab.exchange.palette import SPECIES_COLOURS
from neatlab.execution.executors import Executor, executor_for
from neatlab.gui.gallery.entries import ENTRIES, GalleryEntry
from neatlab.network.network import Network
from neatlab.replay.crowd_replay import CrowdReplay
from neatlab.replay.replay import Replay
from neatlab.runs.ancestry import trace_ancestors
from neatlab.runs.groups import generation_group
from neatlab.runs.run import Run
from neatlab.storage.champion_file import load_champion
from neatlab.storage.presets import load_preset
from neatlab.storage.run_file import RunFile
from neatlab.tasks.patterns.painting import paint
from neatlab.tasks.scenes import Canvas

SIZE = 600, 380
FILM_SIZE, MORPH_FRAMES = (288, 180), 12
# A population is drawn at a (generation, step), and a champion at a step.
CROWDS = {
    "lunar-lander": (0, 58),
    "race": (16, 330),
    "flappy": (12, 95),
    "maze": (5, 110),
    "creature": (30, 200),
}
CHAMPIONS = {
    "snake": 2600,
    "double-pole": 9,
    "half-cheetah": 83,
    "xor": 1,
    "boxes": 17,
    "volley": 355,
}
ZOOMS = {"volley": 2}  # on the middle of the lower edge, where the players would be small
# Each bred picture has a seed, and the place that was clicked in each generation.
BRED = (
    (1, [11, 7, 9, 2, 9, 14, 13, 7, 3, 10]),
    (2, [2, 14, 12, 8, 9, 6, 11, 9, 14, 10]),
    (3, [4, 2, 10, 2]),
    (4, [12, 1, 11, 8, 7, 8, 13, 2, 1, 13]),
    (1, [3]),
    (2, [2, 14, 12, 8, 9, 6]),
)


def crowd_pictures(entry: GalleryEntry, folder: Path) -> list[np.ndarray]:
    generation, step = CROWDS[entry.preset]
    experiment = replace(load_preset(entry.preset), seed=1)
    path = folder / f"{entry.preset}.neatlab"
    run = Run.start(experiment, executor_for(experiment.task, 1), path)
    while run.state.generation <= generation:
        run.step()
    run.close("stopped")
    group = generation_group(RunFile(path), generation)
    networks = [agent.network for agent in group.agents]
    crowd = CrowdReplay(experiment.task, networks, group.seed, step)
    colours = [SPECIES_COLOURS[species % len(SPECIES_COLOURS)] for species in group.species]
    frames = [crowd.frame(step, Canvas(*SIZE, is_dark), colours, 0) for is_dark in (False, True)]
    return [frame.picture.pixels for frame in frames]


def champion_pictures(entry: GalleryEntry) -> list[np.ndarray]:
    agent = load_champion(entry.champion_path)
    step = CHAMPIONS[entry.preset]
    replay = Replay(agent.task, agent.network, agent.episode.seed, step + 1)
    zoom, (width, height) = ZOOMS.get(entry.preset, 1), SIZE
    canvases = [Canvas(zoom * width, zoom * height, is_dark) for is_dark in (False, True)]
    left = (zoom - 1) * width // 2
    return [replay.frame(step, each).picture[-height:, left : left + width] for each in canvases]


def bred(seed: int, places: list[int], path: Path | None = None) -> Network:
    """Click these places in turn, and return the network of the last pick."""
    clicks = {"pictures.clicks": [[place] for place in places], "run.generations": len(places)}
    run = Run.start(replace(load_preset("pictures").changed(clicks), seed=seed), Executor(), path)
    run.close(run.finish())
    return run.champion.network


def save_ancestry(path: Path) -> None:
    """Save an animation in which the ancestors of a bred picture turn into each other."""
    with TemporaryDirectory() as folder:
        last = bred(*BRED[-1], run := Path(folder) / "bred.neatlab")
        origin = RunFile(run).champion().origin
        line = trace_ancestors(RunFile(run), origin.genome, origin.generation)
    genomes = [ancestor.genome for ancestor in line]
    networks = [replace(last, nodes=each.nodes, connections=each.connections) for each in genomes]
    shares = (1 - np.cos(np.linspace(0, np.pi, MORPH_FRAMES))) / 2
    frames = [
        ImageOps.fit(morphed(*pair, share, 2 * FILM_SIZE[0]), FILM_SIZE, Image.Resampling.LANCZOS)
        for pair in pairwise(networks)
        for share in shares
    ]
    durations = [60] * (len(frames) - 1) + [1500]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, quality=35)


def bred_pictures() -> list[np.ndarray]:
    """Return two rows of three bred pictures, for each theme."""
    tiles = [np.asarray(Image.fromarray(paint(bred(*each), 480)).reduce(3)) for each in BRED]
    return [np.vstack([np.hstack(tiles[:3]), np.hstack(tiles[3:])])] * 2


def pictures_of(entry: GalleryEntry) -> list[np.ndarray]:
    if entry.preset in CROWDS:
        with TemporaryDirectory() as folder:
            return crowd_pictures(entry, Path(folder))
    return bred_pictures() if entry.preset == "pictures" else champion_pictures(entry)


def main() -> None:
    for entry in (each for each in ENTRIES if each.preset in (sys.argv[1:] or [each.preset])):
        if entry.preset == "pictures":
            save_ancestry(entry.film_path)
        for is_dark, pixels in enumerate(pictures_of(entry)):
            path = entry.picture_path(bool(is_dark))
            path.parent.mkdir(exist_ok=True)
            image = Image.fromarray(pixels)
            if entry.preset != "pictures":  # its gradients need all their colours
                image = image.quantize(255, Image.Quantize.MEDIANCUT)
            image.save(path, optimize=True)


if __name__ == "__main__":
    main()

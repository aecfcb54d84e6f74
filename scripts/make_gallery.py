"""Draw the gallery's pictures with the real games, of an early generation or of a champion."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from neatlab.exchange.palette import SPECIES_COLOURS
from neatlab.execution.executors import executor_for
from neatlab.gui.gallery.entries import ENTRIES, GalleryEntry
from neatlab.replay.crowd_replay import CrowdReplay
from neatlab.replay.replay import Replay
from neatlab.runs.groups import generation_group
from neatlab.runs.run import Run
from neatlab.storage.champion_file import load_champion
from neatlab.storage.presets import load_preset
from neatlab.storage.run_file import RunFile
from neatlab.tasks.scenes import Canvas

SIZE = 600, 380
# A population is drawn at a (generation, step), and a champion at a step.
CROWDS = {"lunar-lander": (0, 58), "race": (16, 330), "flappy": (12, 95), "maze": (5, 110)}
CHAMPIONS = {"snake": 2600, "double-pole": 9, "half-cheetah": 83, "xor": 1}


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
    return [replay.frame(step, Canvas(*SIZE, is_dark)).picture for is_dark in (False, True)]


def main() -> None:
    for entry in ENTRIES:
        with TemporaryDirectory() as folder:
            is_crowd = entry.preset in CROWDS
            pictures = crowd_pictures(entry, Path(folder)) if is_crowd else champion_pictures(entry)
        for is_dark, pixels in enumerate(pictures):
            path = entry.picture_path(bool(is_dark))
            path.parent.mkdir(exist_ok=True)
            image = Image.fromarray(pixels).quantize(255, Image.Quantize.FASTOCTREE)
            image.save(path, optimize=True)


if __name__ == "__main__":
    main()

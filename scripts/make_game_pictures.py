"""Make docs/pictures/games.png, which shows an early generation of each game, in both themes."""

from dataclasses import replace
from pathlib import Path

from PIL import Image

from neatlab.exchange.palette import species_colour
from neatlab.execution.executors import Executor
from neatlab.network.network import Network
from neatlab.runs.run import Run
from neatlab.storage.presets import load_preset
from neatlab.tasks.scenes import Canvas

PICTURE = Path(__file__).parent.parent / "docs" / "pictures" / "games.png"
WIDTH, HEIGHT, GAP = 640, 402, 12
# Each preset has the generations to evolve, the step to show, and whether the theme is dark.
SCENES = {
    "race": (14, 330, True),
    "flappy": (4, 138, False),
    "maze-fitness": (3, 130, False),
    "double-pole": (7, 55, True),
}


def picture_of(preset: str, generations: int, step: int, is_dark: bool) -> Image.Image:
    run = Run.start(replace(load_preset(preset), seed=1), Executor(), None)
    for _ in range(generations):
        run.step()
    state = run.state
    population = state.experiment.algorithm(state.spec).population(state.search)
    best, graphs = state.champion.network, population.graphs
    networks = [Network(best.outputs, *graphs.graph(n), best.scaling) for n in range(graphs.size)]
    crowd = state.experiment.task.crowd(networks, 1, state.spec.step_limit)
    crowd.seek(step)
    colours = [species_colour(species) for species in population.members["species"].tolist()]
    return Image.fromarray(crowd.draw(Canvas(WIDTH, HEIGHT, is_dark), colours, 0).pixels)


if __name__ == "__main__":
    sheet = Image.new("RGBA", (2 * WIDTH + GAP, 2 * HEIGHT + GAP))
    for place, (preset, scene) in enumerate(SCENES.items()):
        corner = place % 2 * (WIDTH + GAP), place // 2 * (HEIGHT + GAP)
        sheet.paste(picture_of(preset, *scene), corner)
    sheet.save(PICTURE, optimize=True)

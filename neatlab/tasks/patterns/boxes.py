"""Boxes is HyperNEAT's usual test: find the centre of the larger of two boxes in a picture."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from neatlab.network.compilation import CompiledNetworks
from neatlab.network.forward import Controller
from neatlab.network.network import Network
from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks.patterns.substrate import LARGEST_WEIGHT, Substrate
from neatlab.tasks.scenes import Canvas, Scene
from neatlab.tasks.task import BEATS, RESULT, STOP, Backend, Rollouts, Spec, Task
from neatlab.tasks.user.calling import NetworkFunction

CELLS = 11  # along each side; boxes are placed, and misses measured, in these cells
SIDES = 11, 33, 55  # in pixels; only an odd multiple leaves a pixel at each cell's centre
APART = 5  # cells
SOLVED_MISS = 0.1


# fmt: off
class BoxesSettings(Section, name="boxes", title="Boxes"):
    side: int = setting(
        CELLS, "Pixels a side",
        "The picture and the answer are 11, 33 or 55 pixels wide. Evolution at 33 takes 81 times "
        "as long.", CELLS, SIDES[-1], effect=Effect.RULES, hidden=True)

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.side not in SIDES:
            yield "boxes.side", f"expected 11, 33 or 55, but got {self.side}."
# fmt: on


class BoxCases(NamedTuple):
    """The 75 cases at one resolution. Pixels are numbered row by row."""

    places: np.ndarray  # (pixels, 2): each pixel's x and y, from -1 to 1
    pictures: np.ndarray  # (cases, pixels): 1 inside a box, and 0 elsewhere
    centres: np.ndarray  # (cases, 2): the row and the column of the large box's centre


@cache
def cases_at(side: int) -> BoxCases:
    zoom = side // CELLS
    smalls, shifts = product(range(1, CELLS, 2), repeat=2), [(0, APART), (APART, 0), (APART, APART)]
    pictures, centres = [], []
    for small, shift in product(smalls, shifts):
        # The large box wraps around the edges, and is then moved inside the picture.
        row, column = (np.add(small, shift) % CELLS).clip(1, CELLS - 2)
        cells = np.zeros((CELLS, CELLS))
        cells[small] = cells[row - 1 : row + 2, column - 1 : column + 2] = 1
        pictures.append(cells.repeat(zoom, 0).repeat(zoom, 1).ravel())
        centres.append((row * zoom + zoom // 2, column * zoom + zoom // 2))
    axis = (2 * np.arange(side) + 1 - side) / side
    places = np.dstack(np.meshgrid(axis, axis)).reshape(-1, 2)
    return BoxCases(places, np.array(pictures), np.array(centres))


class BoxAnswers(NamedTuple):
    """A network's substrate, and what that makes of each case."""

    weights: np.ndarray  # (pixels, pixels)
    activity: np.ndarray  # (cases, pixels)
    misses: np.ndarray  # (cases,): the cells between the most active pixel and the right one

    @property
    def rewards(self) -> np.ndarray:
        """Return each case's part of the score, which is minus the mean miss."""
        return 0.0 - self.misses / len(self.misses)


def answers_of(controller: Controller, side: int) -> BoxAnswers:
    cases = cases_at(side)
    substrate = Substrate(NetworkFunction(controller), [cases.places, cases.places])
    activity = substrate(cases.pictures)
    found = np.column_stack(np.divmod(activity.argmax(axis=1), side))
    misses = np.hypot(*(found - cases.centres).T) * CELLS / side
    return BoxAnswers(substrate.weights[0], activity, misses)


class Boxes(Task[BoxesSettings]):
    name = "boxes"
    section = BoxesSettings
    backend = Backend.THREADS
    is_usually_exact = True
    fixed_episodes = MappingProxyType({})
    general = MappingProxyType(  # gauss gives a weight that falls off with distance
        {"network.hidden_activation": "gauss", "network.output_activation": "tanh"}
    )
    remembers = False
    can_cut_episodes = False
    largest_crowd = 0  # its three panels need the whole picture

    def describe(self) -> Spec:
        return Spec.of_function(
            title=self.title,
            inputs=[f"{end}: {axis}" for end in ("from", "to", "offset") for axis in "xy"],
            outputs=["weight"],
            unit="cells",
            threshold=-SOLVED_MISS,
            step_limit=len(cases_at(CELLS).centres),
            measures={"connected": (0, 1), "positive": (0, 1)},  # shares of all weights
            is_exact=True,
        )

    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> Rollouts:
        results, behaviours = np.zeros(len(episodes), RESULT), np.zeros((len(episodes), 2))
        for episode, network in enumerate(episodes["network"].tolist()):
            if heartbeat[STOP]:
                break
            heartbeat[BEATS] += 1
            answers = answers_of(Controller(compiled, network, 1), self.settings.side)
            score = answers.rewards.cumsum()[-1]  # in the order of a replay
            results[episode] = score, score, len(answers.misses)
            counts = np.count_nonzero(answers.weights), np.count_nonzero(answers.weights > 0)
            behaviours[episode] = np.divide(counts, answers.weights.size)
        return Rollouts(results, behaviours=behaviours)

    def scene(self) -> Scene:
        return BoxesScene(self.settings.side)


class BoxesScene(Scene):
    """This scene steps through the cases, and shows the weights that leave one pixel.

    That pixel is the one under the canvas's pointer, or else the large box's centre.
    """

    frames_per_second = 1.5
    legend = {"positive": "#3d9be0", "negative": "#f0a432"}  # noqa: RUF012

    def __init__(self, side: int) -> None:
        self._side = side
        self._cases = cases_at(side)
        self._network: Network | None = None

    def begin(self, network: Network, seed: int) -> None:
        if network is not self._network:  # a replay begins again whenever it goes back
            self._network, self._answers = network, answers_of(network.controller(), self._side)
        self.controller = network.controller()
        self.ending = None
        self._look(0)

    def advance(self) -> float:
        reward = float(self._answers.rewards[self._case])
        if self._case + 1 < len(self._cases.centres):
            self._look(self._case + 1)
        else:
            self.ending = "all cases shown"
        return reward

    def draw(self, canvas: Canvas) -> np.ndarray:
        from neatlab.tasks.patterns import boxes_drawing  # its fonts would slow every launch

        shape = self._side, self._side
        centre = tuple(self._cases.centres[self._case].tolist())
        pixel = boxes_drawing.pixel_under(canvas, self._side) or centre
        weights = self._answers.weights.reshape(*shape, *shape)[pixel] / LARGEST_WEIGHT
        picture = self._cases.pictures[self._case].reshape(shape)
        activity = self._answers.activity[self._case].reshape(shape)
        return boxes_drawing.draw(canvas, picture, activity, weights, centre, pixel, self.legend)

    def gauges(self) -> dict[str, str]:
        misses = self._answers.misses
        return {
            "Case": str(self._case + 1),
            "Miss": f"{misses[self._case]:.2f}",
            "Mean miss": f"{misses.mean():.2f} cells",
        }

    def _look(self, case: int) -> None:
        """Show a case, and ask the network about the weight from its right pixel to the found."""
        self._case = case
        row, column = self._cases.centres[case]
        found = self._answers.activity[case].argmax()
        source, target = self._cases.places[[row * self._side + column, found]]
        self.controller.step(np.concatenate([source, target, target - source]))

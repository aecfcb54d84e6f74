"""HyperNEAT (Stanley, D'Ambrosio and Gauci, 2009) wires a large network with a small one."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from neatlab.core.compiled import kernel
from neatlab.core.errors import SettingsError
from neatlab.network.activations import level
from neatlab.tasks.user.calling import NetworkFunction

MAX_SUBSTRATE_CONNECTIONS = 10_000_000  # 80 MB of weights
WEAKEST_ANSWER = 0.2  # an answer nearer to 0 than this is no connection
LARGEST_WEIGHT = 3.0
QUESTIONS_AT_ONCE = 2**15  # bounds the memory that a large layer needs


class Substrate:
    """A layered network whose weights are a small network's answers about pairs of neurons.

    Each of the `layers` lists its neurons' coordinates, with the shape (neurons, dimensions). The
    small `network` gets the coordinates of a connection's source, those of its target, and the
    target's less the source's. It has one output, or one for each pair of adjacent layers.

    Call the substrate on the first layer's values, or on a table with a row of them for each case.
    Hidden neurons apply tanh to their sums, and the last layer gives its sums as they are.
    `weights` holds a (sources, targets) array for each pair of adjacent layers.
    """

    def __init__(self, network: NetworkFunction, layers: Sequence[ArrayLike]) -> None:
        places = _checked_layers(layers)
        _check_fit(network, places)
        outputs = len(network.controller.outputs)
        network.reset()
        self.weights = [
            _weights_between(sources, targets, network, depth % outputs)
            for depth, (sources, targets) in enumerate(pairwise(places))
        ]

    def __call__(self, inputs: ArrayLike) -> np.ndarray:
        given = np.asarray(inputs, np.float64)
        neurons = len(self.weights[0])
        is_table = given.ndim == 2 and given.shape[1] == neurons
        if not is_table and given.size != neurons:
            raise SettingsError(
                f"The substrate's first layer has {neurons:,} neurons, but it was called on "
                f"values of the shape {given.shape}."
            )
        sums = _weighted_sums(np.array(given.reshape(-1, neurons), order="C"), self.weights[0])
        for weights in self.weights[1:]:
            sums = _weighted_sums(np.tanh(sums), weights)
        return sums if is_table else sums[0]


def _checked_layers(layers: Sequence[ArrayLike]) -> list[np.ndarray]:
    """Return each layer as a (neurons, dimensions) array, or say why it cannot be a layer."""
    places = []
    for depth, layer in enumerate(layers if np.iterable(layers) else ()):
        try:
            points = np.asarray(layer, np.float64)
        except (TypeError, ValueError):
            points = np.zeros(0)
        if points.ndim not in (1, 2) or not points.size or not np.isfinite(points).all():
            raise SettingsError(
                f"Layer {depth} of the substrate must list finite coordinates, equally many for "
                "each neuron, such as [(-1, 0), (1, 0)]."
            )
        places.append(np.array(points.reshape(len(points), -1), order="C"))
    if len(places) < 2:
        raise SettingsError("A substrate needs at least two layers: its inputs and its outputs.")
    if len(set(dimensions := [points.shape[1] for points in places])) > 1:
        raise SettingsError(
            f"All neurons of a substrate need equally many coordinates, but those of its layers "
            f"have {', '.join(map(str, dimensions))}."
        )
    count = sum(len(sources) * len(targets) for sources, targets in pairwise(places))
    if count > MAX_SUBSTRATE_CONNECTIONS:
        raise SettingsError(
            f"This substrate has {count:,} connections, which is past the limit of "
            f"{MAX_SUBSTRATE_CONNECTIONS:,}. Use fewer neurons."
        )
    return places


def _check_fit(network: NetworkFunction, places: list[np.ndarray]) -> None:
    dimensions, gaps = places[0].shape[1], len(places) - 1
    inputs, outputs = network.controller.inputs, len(network.controller.outputs)
    if inputs != 3 * dimensions:
        raise SettingsError(
            f"A network that wires a {dimensions}-D substrate needs {3 * dimensions} inputs, for "
            f"a connection's source, its target and their difference. This one has {inputs}."
        )
    if outputs not in (1, gaps):
        raise SettingsError(
            f"A network that wires {len(places)} layers needs one output, or one for each pair of "
            f"adjacent layers ({gaps}). This one has {outputs}."
        )


def _weights_between(
    sources: np.ndarray, targets: np.ndarray, network: NetworkFunction, output: int
) -> np.ndarray:
    """Ask the network about every pair of neurons. Return the (sources, targets) weights."""
    units = network.controller.wiring[0]
    (activation,) = units["activation"][units["slot"] == network.controller.inputs + 1 + output]
    weights = np.empty(len(sources) * len(targets))
    for first in range(0, len(weights), QUESTIONS_AT_ONCE):
        part = weights[first : first + QUESTIONS_AT_ONCE]
        part[:] = network(_questions(sources, targets, first, len(part)))[:, output]
        _turn_into_weights(part, int(activation))
    return weights.reshape(len(sources), len(targets))


@kernel
def _questions(sources: np.ndarray, targets: np.ndarray, first: int, count: int) -> np.ndarray:
    """Return the network's inputs for `count` connections, which are numbered source by source."""
    dimensions = sources.shape[1]
    questions = np.empty((count, 3 * dimensions))
    source, target = divmod(first, len(targets))
    for row in range(count):
        for axis in range(dimensions):
            questions[row, axis] = sources[source, axis]
            questions[row, dimensions + axis] = targets[target, axis]
            questions[row, 2 * dimensions + axis] = targets[target, axis] - sources[source, axis]
        target += 1
        if target == len(targets):
            source, target = source + 1, 0
    return questions


@kernel
def _turn_into_weights(answers: np.ndarray, activation: int) -> None:
    """Replace each answer by its weight. Any activation's range is stretched to -1..1 first."""
    for index in range(len(answers)):
        answer = 2.0 * level(activation, answers[index]) - 1.0
        strength = max(abs(answer) - WEAKEST_ANSWER, 0.0) / (1.0 - WEAKEST_ANSWER)
        answers[index] = LARGEST_WEIGHT * (strength if answer > 0.0 else -strength)


@kernel
def _weighted_sums(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return values @ weights. Unlike with BLAS, no number of threads can change the last bits."""
    sums = np.zeros((len(values), weights.shape[1]))
    for case in range(len(values)):
        own = sums[case]
        for source in range(len(weights)):
            value, leaving = values[case, source], weights[source]
            if value != 0.0:
                for target in range(len(own)):
                    own[target] += value * leaving[target]
    return sums

"""What both kinds of network share. A script makes one for every genome and then calls it in its
innermost loop, so making and calling do as little as they can."""

import struct
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from numba import typeof
from numpy.typing import ArrayLike

from neatlab.compiled import kernel
from neatlab.neat.coverage import NotCovered, PartlyCovered
from neatlab.neat.genes import their_key
from neatlab.neat.genome import DefaultGenome
from neatlab.network.compilation import LINK, SCALING, UNIT
from neatlab.network.forward import forward
from neatlab.network.table import forward_rows


class Phenotype(PartlyCovered):
    """`activate` takes one set of inputs. Calling it takes a table, with a row for each."""

    known_as = "network"
    remembers: ClassVar[bool]

    def __init__(self, genome: DefaultGenome) -> None:
        if type(genome) is not DefaultGenome:
            kind = f"{type(genome).__module__}.{type(genome).__name__}"
            raise NotCovered.of(
                f"A network made of a {kind}",
                "A winner from neat-python comes across as JSON; see docs/neat-python.md.",
            )
        _, (units, unit_start, links, link_start, scaling), outputs = genome.pool
        place = genome.place
        inputs = len(scaling)
        self._genome = genome
        self._units = units[unit_start[place] : unit_start[place + 1]]
        self._links = links[link_start[place] : link_start[place + 1]]
        self._scaling = scaling
        self._slots = np.zeros(inputs + 1 + 2 * len(self._units))
        self._outputs = self._slots[inputs + 1 : inputs + 1 + outputs]
        self._take_inputs, self._step = _entry_points(inputs)

    @classmethod
    def create(cls, genome: DefaultGenome, config: object) -> Self:
        return cls(genome)

    @property
    def input_nodes(self) -> list[int]:
        return [their_key(key, len(self._scaling)) for key in range(len(self._scaling))]

    @property
    def output_nodes(self) -> list[int]:
        return list(range(len(self._outputs)))

    @property
    def values(self) -> dict[int, float]:
        """The inputs' and the nodes' values after the last step."""
        inputs = len(self._scaling)
        slots = self._slots.tolist()
        nodes = zip(self._genome.nodes, slots[inputs + 1 :], strict=False)
        return dict(zip(self.input_nodes, slots, strict=False)) | dict(nodes)

    def activate(self, inputs: Sequence[float]) -> list[float]:
        try:
            self._take_inputs(self._slots, 0, *inputs)
        except struct.error:
            self._take_inputs(self._slots, 0, *self._numbers(inputs))
        self._step(self._units, self._links, self._scaling, self._slots, self.remembers)
        return self._outputs.tolist()

    def __call__(self, table: ArrayLike) -> np.ndarray:
        """What `activate` would give for each row in turn, in one compiled call."""
        rows = np.ascontiguousarray(table, np.float64)
        if rows.ndim != 2 or rows.shape[1] != len(self._scaling):
            raise ValueError(
                f"Expected a table of {len(self._scaling)} columns, but got the shape {rows.shape}."
            )
        wiring = self._units, self._links, self._scaling
        return _step_rows(*wiring, rows, self._slots, len(self._outputs), self.remembers)

    def reset(self) -> None:
        self._slots.fill(0.0)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (copy(self._genome),), self._slots.tolist()

    def __setstate__(self, slots: list[float]) -> None:
        self._slots[:] = slots

    def _numbers(self, inputs: Any) -> list[float]:
        """Inputs that are not a plain sequence of numbers, such as a column of an array."""
        given = np.array([number for each in inputs for number in np.ravel(each)])
        if not len(self._scaling) == len(inputs) == len(given):
            raise RuntimeError(
                f"Expected {len(self._scaling)} inputs of one number each, but got {len(inputs)} "
                f"that hold {len(given)} numbers."
            )
        if given.dtype.kind not in "biuf":
            raise TypeError(f"The inputs must be numbers, but were {inputs!r:.80}.")
        return given.tolist()


@kernel
def _step_in_place(
    units: np.ndarray, links: np.ndarray, scaling: np.ndarray, slots: np.ndarray, remembers: bool
) -> None:
    """One step from the inputs that lie in the first slots."""
    slots[len(scaling)] = 1.0
    if not remembers:
        for unit in units:
            slots[unit.slot] = 0.0
    forward(units, links, scaling, slots, slots)


@kernel
def _step_rows(
    units: np.ndarray,
    links: np.ndarray,
    scaling: np.ndarray,
    rows: np.ndarray,
    slots: np.ndarray,
    outputs: int,
    remembers: bool,
) -> np.ndarray:
    slots[len(scaling)] = 1.0
    if not remembers:
        links = links.copy()
        for link in links:
            if link.slot >= len(slots) - len(units):  # it reads the step before
                link.slot, link.weight = len(scaling), 0.0
    return forward_rows(units, links, scaling, rows, slots, outputs)


@cache
def _entry_points(inputs: int) -> tuple[Callable[..., None], Callable[..., None]]:
    """A function that writes the inputs into the slots, and the step for our own arrays.

    The step skips numba's check of its arguments' types, which takes three times as long as it.
    """
    arrays = (np.zeros(1, dtype) for dtype in (UNIT, LINK, SCALING, np.float64))
    dispatcher: Any = _step_in_place
    step = dispatcher.compile((*map(typeof, arrays), typeof(True)))
    return struct.Struct(f"{inputs}d").pack_into, step

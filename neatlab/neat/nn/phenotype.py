"""Scripts build and call networks in their innermost loops, so both steps are kept cheap."""

import struct
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from numba import typeof
from numpy.typing import ArrayLike

from neatlab.algorithms.neat_python.settings import NetworkKind
from neatlab.core.compiled import kernel
from neatlab.neat.coverage import PartlyCovered
from neatlab.neat.genes import script_key
from neatlab.neat.genome import DefaultGenome, location_of
from neatlab.neat.nn.node_evals import NodeEval, genome_from, node_evals_of
from neatlab.network.compilation import LINK, SCALING, UNIT
from neatlab.network.forward import forward
from neatlab.network.table import forward_rows


class Phenotype(PartlyCovered):
    """This is a genome's network. `activate` takes one set of inputs, and a call takes a table."""

    _known_as = "network"
    _kind: ClassVar[NetworkKind]

    def __init__(
        self, inputs: Any, outputs: Sequence[int] = (), node_evals: Sequence[NodeEval] = ()
    ) -> None:
        """Take a genome, or the keys of the inputs and outputs and a list of nodes to compute."""
        genome = genome_from(inputs, outputs, node_evals, self._kind) if outputs else inputs
        pool, place = location_of(genome)
        units, unit_start, links, link_start, scaling = pool.networks(self._kind)
        inputs = pool.inputs
        self._genome = genome
        self._units = units = units[unit_start[place] : unit_start[place + 1]]
        self._links = links = links[link_start[place] : link_start[place + 1]]
        self._scaling = scaling
        self._slots = slots = np.zeros(inputs + 1 + 2 * len(units))
        self._outputs = results = slots[inputs + 1 : inputs + 1 + pool.outputs]
        # A class with `__getattr__` is slow to read from, so `activate` reads only this.
        self._all = *_entry_points(inputs), units, links, scaling, slots, results

    @classmethod
    def create(cls, genome: DefaultGenome, config: object) -> Self:
        location_of(genome, config)
        return cls(genome)

    @property
    def input_nodes(self) -> list[int]:
        return [script_key(key, len(self._scaling)) for key in range(len(self._scaling))]

    @property
    def output_nodes(self) -> list[int]:
        return list(range(len(self._outputs)))

    @property
    def node_evals(self) -> list[NodeEval]:
        return node_evals_of(self._genome, self._kind)

    @property
    def values(self) -> Any:
        """Return the values of the inputs and nodes after the last step, by key."""
        return self._values_at(0)

    def activate(self, inputs: Sequence[float]) -> list[float]:
        take_inputs, step, units, links, scaling, slots, outputs = self._all
        try:
            take_inputs(slots, 0, *inputs)
        except struct.error:
            take_inputs(slots, 0, *self._numbers(inputs))
        step(units, links, scaling, slots)
        return outputs.tolist()

    def __call__(self, table: ArrayLike) -> np.ndarray:
        """Return what `activate` would give for each row in turn, in one compiled call."""
        rows = np.ascontiguousarray(table, np.float64)
        if rows.ndim != 2 or rows.shape[1] != len(self._scaling):
            raise ValueError(
                f"Expected a table of {len(self._scaling)} columns, but got the shape {rows.shape}."
            )
        wiring = self._units, self._links, self._scaling
        self._slots[len(self._scaling)] = 1.0
        return forward_rows(*wiring, rows, self._slots, len(self._outputs))

    def reset(self) -> None:
        self._slots.fill(0.0)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the genome without the script's attributes, which may include this network."""
        genome = DefaultGenome(self._genome.key, location_of(self._genome))
        own = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return type(self), (genome,), (self._slots.tolist(), own)

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, dict):  # as neat-python pickles it. Its memory is not kept.
            Phenotype.__init__(
                self, state["input_nodes"], state["output_nodes"], state["node_evals"]
            )
        else:
            self._slots[:], own = state if isinstance(state, tuple) else (state, {})
            vars(self).update(own)

    def _values_at(self, offset: int) -> dict[int, float]:
        slots = self._slots.tolist()
        nodes = zip(self._genome.nodes, slots[len(self._scaling) + 1 + offset :], strict=False)
        return dict(zip(self.input_nodes, slots, strict=False)) | dict(nodes)

    def _numbers(self, inputs: Any) -> list[float]:
        """Flatten inputs that are not a plain sequence of numbers, such as an array's column."""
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
    units: np.ndarray, links: np.ndarray, scaling: np.ndarray, slots: np.ndarray
) -> None:
    """Advance the network by one step. The inputs must already be in the first slots."""
    slots[len(scaling)] = 1.0
    forward(units, links, scaling, slots, slots)


@cache
def _entry_points(inputs: int) -> tuple[Callable[..., None], Callable[..., None]]:
    """Return a function that writes the inputs into the slots, and one that steps the network.

    The second skips numba's type check, which would take three times as long as the step itself.
    """
    arrays = (np.zeros(1, dtype) for dtype in (UNIT, LINK, SCALING, np.float64))
    dispatcher: Any = _step_in_place
    step = dispatcher.compile(tuple(map(typeof, arrays)))
    return struct.Struct(f"{inputs}d").pack_into, step

"""This module reads the pickles in checkpoints without running foreign code.

They may hold plain data, NumPy's arrays, this package's objects and those of the script's own
classes. neat-python's genomes become ours, and its other objects become inert.
"""

import io
import pickle
import sys
from pathlib import Path
from typing import Any

_DATA = {
    "builtins": "bool bytearray bytes complex dict float frozenset int list object range set str "
    "tuple",
    "collections": "Counter OrderedDict defaultdict deque",
    "copyreg": "_reconstructor",
    "datetime": "date datetime time timedelta timezone",
    "itertools": "count",
    "numpy": "dtype ndarray",
    "numpy._core.multiarray": "_reconstruct scalar",
    "numpy._core.numeric": "_frombuffer",
    "pathlib": "PosixPath WindowsPath",
    "random": "Random",
    "types": "SimpleNamespace",
    "neatlab.exchange.neat_python_config": "ConfigLine",
    "neatlab.neat.activations": "ActivationFunctionSet",
    "neatlab.neat.aggregations": "AggregationFunctionSet sum_aggregation",
    "neatlab.neat.checkpoint_file": "Checkpoint",
    "neatlab.neat.config": "Config ConfigFile ConfigSection",
    "neatlab.neat.genes": "DefaultConnectionGene DefaultNodeGene ReadOnlyDict",
    "neatlab.neat.genome": "DefaultGenome",
    "neatlab.neat.nn.feed_forward": "FeedForwardNetwork",
    "neatlab.neat.nn.recurrent": "RecurrentNetwork",
    "neatlab.neat.species": "DefaultSpeciesSet Species",
    "neatlab.network.graphs": "Graphs",
}
_RENAMED = {
    "neat.genes": "neatlab.neat.genes",
    "neat.genome": "neatlab.neat.genome",
    "numpy.core.multiarray": "numpy._core.multiarray",
    "pathlib._local": "pathlib",
}


class InertObject:
    """This stands in for a pickled neat-python object, with its attributes but no behaviour."""

    def __init__(self, *_: object) -> None:
        pass


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        ours = _RENAMED.get(module, module)
        is_activation = module == "neatlab.neat.activations" and name.endswith("_activation")
        if name in _DATA.get(ours, "").split() or (is_activation and name.isidentifier()):
            return super().find_class(ours, name)
        if module.partition(".")[0] == "neat":
            return InertObject
        found = vars(sys.modules[module]).get(name) if _is_the_scripts(module) else None
        if isinstance(found, type) and _is_the_scripts(found.__module__):
            return found
        raise pickle.UnpicklingError(f"it holds a {module}.{name}, and loading that could run code")


def loads(data: bytes) -> Any:
    return _Unpickler(io.BytesIO(data)).load()


def _is_the_scripts(module: str) -> bool:
    """Return whether a module is the main script, or was imported from the script's folder."""
    if module == "__main__":
        return True
    file = getattr(sys.modules.get(module), "__file__", None)
    if not file or module.partition(".")[0] in (*sys.stdlib_module_names, "neatlab"):
        return False
    folder = Path(getattr(sys.modules["__main__"], "__file__", "notebook")).resolve().parent
    path = Path(file).resolve()
    return path.is_relative_to(folder) and not {"site-packages", "dist-packages"} & {*path.parts}

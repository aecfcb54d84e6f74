"""A checkpoint is an algorithm's state as a compressed .npz, with an array for each field.

A field that the archive lacks takes its default, so a state may gain fields. Renaming one is a
change of format. In a tuple of any length, an item goes by its place. A table of genes is stored
as a PATH:FIELD for each column, which compresses better than rows do.
"""

import io
import typing
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from neatlab.storage.layouts import ARRAYS, CONNECTIONS, NODES, converted, deflated

GENES = NODES, CONNECTIONS
STORED_NAMES = {"elites": "holders"}  # for the fields that have another name in files


def pack_state(state: Any) -> bytes:
    return pack_arrays(dict(_leaves(state, "")))


def unpack_state(data: bytes, state_type: Any) -> Any:
    return _assembled(state_type, unpack_arrays(data), "")


def pack_arrays(arrays: Mapping[str, Any]) -> bytes:
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, **dict(_in_columns(arrays)))
    return deflated(archive.getvalue())


def unpack_arrays(data: bytes) -> dict[str, np.ndarray]:
    with np.load(io.BytesIO(zlib.decompress(data)), allow_pickle=False) as archive:
        arrays = dict(archive)
    for layout in GENES:
        fields = layout.stored.names or ()
        for path in [key.rpartition(":")[0] for key in arrays if key.endswith(f":{fields[0]}")]:
            columns = [arrays.pop(f"{path}:{field}") for field in fields]
            arrays[path] = np.zeros(columns[0].shape, layout.stored)
            for field, column in zip(fields, columns, strict=True):
                arrays[path][field] = column
    return arrays


def _in_columns(arrays: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for path, array in arrays.items():
        if any(layout.stored == getattr(array, "dtype", None) for layout in GENES):
            yield from ((f"{path}:{field}", array[field]) for field in array.dtype.names)
        else:
            yield path, array


def _leaves(state: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in zip(getattr(state, "_fields", range(len(state))), state, strict=True):
        name = STORED_NAMES.get(str(name), name)
        if isinstance(value, tuple):
            yield from _leaves(value, f"{prefix}{name}.")
            continue
        layouts = [layout for layout in ARRAYS if layout.engine == getattr(value, "dtype", None)]
        yield f"{prefix}{name}", converted(value, layouts[0].stored) if layouts else value


def _assembled(kind: Any, arrays: Mapping[str, np.ndarray], prefix: str) -> Any:
    if typing.get_origin(kind) is tuple:
        places = {path[len(prefix) :].split(".")[0] for path in arrays if path.startswith(prefix)}
        item = typing.get_args(kind)[0]
        return tuple(_assembled(item, arrays, f"{prefix}{place}.") for place in range(len(places)))
    fields = {}
    for name, own in typing.get_type_hints(kind).items():
        path = prefix + STORED_NAMES.get(name, name)
        if any(stored.startswith(f"{path}.") for stored in arrays):
            fields[name] = _assembled(own, arrays, f"{path}.")
        elif path in arrays and own is np.ndarray:
            fields[name] = _for_engine(arrays[path], kind._field_defaults.get(name))
        elif path in arrays:
            fields[name] = own(arrays[path])
    return kind(**fields)


def _for_engine(array: np.ndarray, default: np.ndarray | None) -> np.ndarray:
    """Convert a stored array to the engine's dtype, or to that of the state field's `default`."""
    if array.dtype.names and default is not None:
        return converted(array, default.dtype)
    layouts = [layout for layout in ARRAYS if layout.stored == array.dtype]
    return converted(array, layouts[0].engine) if layouts else array

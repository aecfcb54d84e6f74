"""This module sends the calling script's functions, classes and Gymnasium ids to workers."""

import hashlib
import importlib
import io
import pickle
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import cloudpickle
import gymnasium
from gymnasium.envs.registration import EnvSpec

from neatlab.core.errors import TaskError
from neatlab.tasks.user.loading import Definitions
from neatlab.tasks.user.sources import Source, imported_own_modules, read_source, with_helpers


class Frozen(NamedTuple):
    data: bytes
    digest: str  # a hash of the user's functions in the data
    sources: tuple[Source, ...]  # the helper modules that those functions import


class ScriptObjects:
    """These are a script's tasks and ids. Workers get them as they were when first needed."""

    def __init__(self, tasks: Mapping[str, Any], registered: Mapping[str, EnvSpec]) -> None:
        self._live: tuple[Mapping[str, Any], Mapping[str, EnvSpec]] | None = tasks, registered

    @cached_property
    def _frozen(self) -> Frozen:
        return freeze(self._live)

    @property
    def digest(self) -> str:
        """Return a hash of the user's functions. A `together` function need not be picklable."""
        tasks = self._live[0].values() if self._live else ()
        staying = [task.function for task in tasks if getattr(task, "together", False)]
        if not staying:
            return self._frozen.digest
        return _digest([each.__code__ for each in staying if isinstance(each, FunctionType)])

    @property
    def sources(self) -> tuple[Source, ...]:
        return self._frozen.sources

    def define(self, definitions: Definitions) -> None:
        tasks, registered = self._live or pickle.loads(self._frozen.data)
        entry_points = [spec.entry_point for spec in registered.values()]
        packages = {re.split("[.:]", each)[0] for each in entry_points if isinstance(each, str)}
        for package in packages:
            with suppress(ImportError):  # imported later, it would overwrite the script's ids
                importlib.import_module(package)
        gymnasium.registry.update(registered)
        for name, value in tasks.items():
            definitions.add(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return {"_live": None, "_frozen": self._frozen}


def freeze(value: Any) -> Frozen:
    """Pickle a script's object for workers, with its helper modules' current state if possible.

    Where that fails, each worker imports the helper modules anew.
    """
    with suppress(Exception), _helpers_by_value():
        return _pickled(value)
    try:
        return _pickled(value)
    except Exception as error:
        raise TaskError(
            f"The task holds something that cannot be sent to a worker ({error}). Make that "
            "inside the function or the constructor, or mark a function with together=True."
        ) from error


def _pickled(value: Any) -> Frozen:
    codes: list[CodeType] = []
    own = {"__main__", *imported_own_modules()}
    files: dict[str, Path] = {}

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, FunctionType) and part.__module__ in own:
                codes.append(part.__code__)
                files[part.__module__] = Path(part.__code__.co_filename)
            return super().reducer_override(part)

    data = io.BytesIO()
    Pickler(data).dump(value)
    read = [source for module, path in files.items() for source in read_source(module, path)]
    sources = [source for source in with_helpers(read) if source.module != "__main__"]
    return Frozen(data.getvalue(), _digest(codes), tuple(sources))


@contextmanager
def _helpers_by_value() -> Iterator[None]:
    taken = cloudpickle.list_registry_pickle_by_value()
    folders = Path.cwd(), Path(sys.path[0]).resolve()
    modules = [
        sys.modules[name]
        for name, path in imported_own_modules().items()
        if name not in taken
        and sys.modules[name].__name__ == name
        and any(path.is_relative_to(folder) for folder in folders)
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _digest(codes: list[CodeType]) -> str:
    return hashlib.sha256(repr(sorted(map(_meaning, codes))).encode()).hexdigest()[:16]


def _meaning(constant: Any) -> str:
    """Return a text of a code object or constant that ignores its place in its file."""
    if isinstance(constant, CodeType):
        return repr((constant.co_code, constant.co_names, [*map(_meaning, constant.co_consts)]))
    return repr(sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant)

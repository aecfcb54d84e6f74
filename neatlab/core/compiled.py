"""These decorators compile functions with numba, as kernels, and cache them on disk.

numba's own cache misses an edit to a constant or a kernel in another file. Here a file's kernels
are kept in a folder that is named after all the source that can reach them.
"""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from neatlab.core.kernel_folders import claim_folder, remove_abandoned_folders
from neatlab.core.source_digest import PACKAGE, source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

FOLDERS: dict[Path, Path] = {}  # the cache folder of each imported source file

remove_abandoned_folders(PACKAGE)


def kernel(function: Function) -> Function:
    """Compile a function with numba, cached on disk, so that it runs without the GIL."""
    return _compile(function)


def lean_kernel(function: Function) -> Function:
    """Compile a function that allocates no array, inlined and without reference counting."""
    return _compile(function, _nrt=False, forceinline=True)


def _compile(function: Function, **options: Any) -> Function:
    source = Path(inspect.getfile(function))
    if source not in FOLDERS:
        version = f"{numba.__version__} {np.__version__} {source_digest(source)}"
        FOLDERS[source] = claim_folder(source, version)
    # Nothing calls a kernel through a C pointer, and a wrapper for that takes time to compile.
    options |= {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    return cast(Function, _Kernel(function, options))


class _Kernel(CPUDispatcher):
    """A kernel as Python calls it. Other kernels call a copy, which takes no Python objects.

    Most kernels are only called by others, and unpacking objects is a quarter of their compiling.
    """

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=options)
        self._cache = _KernelCache(function)

    @cached_property
    def _callee(self) -> Any:
        options = self.targetoptions | {"no_cpython_wrapper": True}
        callee: Any = CPUDispatcher(self.py_func, targetoptions=options)
        callee._cache = _CalleeCache(self.py_func)
        return callee

    @property
    def _numba_type_(self) -> Any:
        return numba.types.Dispatcher(self._callee)

    def _reduce_class(self) -> type:
        return CPUDispatcher  # for a user's game that is pickled with the kernels that it calls


class _FolderLocator(caching.InTreeCacheLocator):
    """This locator points numba at our cache folder for a file, even if that is read-only."""

    _py_file: str

    def get_cache_path(self) -> str:
        return str(FOLDERS[Path(self._py_file)])

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> "_FolderLocator":
        return cls(py_func, py_file)


class _FolderStorage(caching.CompileResultCacheImpl):
    _locator_classes = [_FolderLocator]  # noqa: RUF012

    def reduce(self, cres: Any) -> Any:
        """Serialise a kernel without numba's own empty environments, which would import SciPy."""
        *code, environments = super().reduce(cres)
        needed = (
            each
            for each in environments
            if each.consts or not each.globals["__name__"].startswith("numba.")
        )
        return (*code, tuple(needed))


class _KernelCache(caching.FunctionCache):
    _impl_class = _FolderStorage

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Load a cached kernel without importing numba's compiler, which takes half a second."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            found = self._load_overload(sig, target_context)
            # Two processes that save at the same moment can give two signatures the same file.
            return found if found and found.signature.args == tuple(sig) else None

    def _guard_against_spurious_io_errors(self) -> Any:
        """Ignore a cache that is read-only, full or truncated: the kernel is compiled instead."""
        return suppress(OSError, EOFError, UnpicklingError)


class _CalleeStorage(_FolderStorage):
    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        return super().get_filename_base(f"{fullname}.callee", abiflags)


class _CalleeCache(_KernelCache):
    _impl_class = _CalleeStorage

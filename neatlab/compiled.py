"""The decorators that compile kernels, and the folder that caches them."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_folder() -> Path:
    # numba misses an edit to a kernel that another file calls, so any edit names a new folder.
    digest = hashlib.sha256(numba.__version__.encode())
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        if re.search(rb"neatlab\.compiled import (lean_)?kernel", path.read_bytes()):
            digest.update(f"{path} {path.stat().st_mtime_ns}".encode())
    return platformdirs.user_cache_path("neatlab", False) / f"kernels-{digest.hexdigest()[:16]}"


CACHE_FOLDER = _cache_folder()


def _compile(function: Function, **options: Any) -> Function:
    # The folder is read as a function is decorated; the user's own kernels keep theirs.
    config: Any = numba.config
    users_folder, config.CACHE_DIR = config.CACHE_DIR, str(CACHE_FOLDER)
    try:
        compiler = numba.njit(cache=True, nogil=True, error_model="numpy", **options)
        return cast(Function, compiler(function))
    finally:
        config.CACHE_DIR = users_folder


def kernel(function: Function) -> Function:
    """Compile a function that runs without the GIL."""
    return _compile(function)


def lean_kernel(function: Function) -> Function:
    """Compile into its callers, without reference counting, a kernel that makes no array."""
    return _compile(function, _nrt=False, forceinline=True)

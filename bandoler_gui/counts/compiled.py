"""The one decorator that compiles a kernel.

Kernels that call each other share a module, because a cached caller misses edits in another file.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on first use, without the GIL, and keep the result on disk where that is possible."""
    try:
        compiled = numba.njit(function, nogil=True, cache=True, error_model="numpy")
    except RuntimeError:  # No folder for the cache can be written.
        compiled = numba.njit(function, nogil=True, error_model="numpy")
    return cast(_Function, compiled)


def inlined(function: _Function) -> _Function:
    """For a kernel's small helper, whose call would cost more than its work."""
    return cast(_Function, numba.njit(function, forceinline=True, error_model="numpy"))

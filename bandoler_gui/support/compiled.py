"""The decorators that compile kernels.

Kernels that call each other share a module, because a cached caller misses edits in another file.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """A decorator that compiles with numba on first use, without the GIL, and caches on disk."""
    return _compile(function, nogil=True, _nrt=True)


def helper(function: _Function) -> _Function:
    """A decorator for a function that only kernels call, and that makes and returns no array.

    It keeps no reference counts, whose atomic updates would cost more than its work.
    """
    return _compile(
        function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True
    )


def vectorised(function: _Function) -> _Function:
    """A `helper` whose sums may be taken in any order, so that its loops use vector registers."""
    return _compile(
        function,
        _nrt=False,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        fastmath={"reassoc", "contract", "nsz", "nnan", "ninf"},
    )


def _compile(function: _Function, **options: bool | set[str]) -> _Function:
    try:
        compiled = numba.njit(function, cache=True, error_model="numpy", **options)
    except RuntimeError:  # No folder for the cache can be written.
        compiled = numba.njit(function, error_model="numpy", **options)
    return cast(_Function, compiled)

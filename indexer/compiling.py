"""How loops are compiled with numba and kept on disk.

numba notices changes to a kernel's own file alone, yet compiles into it the constants and helpers
that the file imports. So our cache locators stamp a kernel with those too.
"""

import hashlib
import sys
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])

# In a kernel, int() leaves an unsigned number unsigned and a constant a type of its own. Mixed
# with signed numbers the first becomes a float, and the second compiles the callee once more.
signed: Any = np.int64

_numba: Any = numba
_caching: Any = caching


def kernel(function: Function, **options: object) -> Function:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    # The setting is the whole process's, and other libraries' kernels are not ours to stamp.
    usual, _numba.config.CACHE_LOCATOR_CLASSES = _numba.config.CACHE_LOCATOR_CLASSES, _LOCATORS
    try:
        compile_it = _numba.njit(cache=True, nogil=True, error_model="numpy", **options)
        return cast(Function, compile_it(function))
    finally:
        _numba.config.CACHE_LOCATOR_CLASSES = usual


def float_kernel(function: Function) -> Function:
    """A kernel whose floating-point sums may be reordered, so that they vectorise."""
    return kernel(function, fastmath=True)


def helper(function: Function) -> Function:
    """A function that only kernels call. Having no wrapper for Python, it compiles sooner."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, _numba.njit(error_model="numpy", **options)(function))


def _stamp(namespace: Mapping[str, Any]) -> bytes:
    """A digest of a module's text, its constants, and the modules whose kernels it can call."""
    own = namespace["__name__"]
    digest = hashlib.sha256(Path(namespace["__file__"]).read_bytes())
    for name, value in namespace.items():
        if isinstance(value, ModuleType):
            if value.__name__.partition(".")[0] in (own.partition(".")[0], __package__):
                digest.update(_stamp_of_imported(value.__name__))
        elif is_jitted(value):
            if value.__module__ != own:
                digest.update(_stamp_of_imported(value.__module__))
        elif not name.startswith("__"):
            digest.update(_constant(value))
    return digest.digest()


@cache
def _stamp_of_imported(module: str) -> bytes:
    return _stamp(vars(sys.modules[module]))


def _constant(value: object) -> bytes:
    """Empty for a value that numba could not compile in."""
    if isinstance(value, tuple):
        return b",".join(map(_constant, value))
    if isinstance(value, np.ndarray):
        return value.tobytes()
    return repr(value).encode() if isinstance(value, int | float | str | np.generic) else b""


class _Stamped:
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)  # type: ignore[call-arg]
        self._namespace = function.__globals__

    def get_source_stamp(self) -> bytes:
        return _stamp(self._namespace)


class InChosenFolder(_Stamped, _caching.UserProvidedCacheLocator):  # type: ignore[misc]
    """In NUMBA_CACHE_DIR."""


class BesideSource(_Stamped, _caching.InTreeCacheLocator):  # type: ignore[misc]
    """In __pycache__."""


class InUsersCache(_Stamped, _caching.UserWideCacheLocator):  # type: ignore[misc]
    """For an installation that the user may not write to."""


_LOCATORS = ",".join(
    f"{__name__}.{each.__name__}" for each in (InChosenFolder, BesideSource, InUsersCache)
)

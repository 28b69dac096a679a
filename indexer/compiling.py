"""How loops are compiled with numba and kept on disk."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching
from numba.core.runtime import nrt

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels in other files have these modules' helpers and constants compiled into them.
SHARED_SOURCES = (
    *(f"streets/{name}.py" for name in ("boxes", "hierarchy", "model", "weights")),
    *(f"sentiment/{name}.py" for name in ("key_table", "krimp/bitmaps")),
    "attractions/kernels.py",
)
SHARED_STAMP = zlib.crc32(
    b"".join((Path(__file__).parent / n).read_bytes() for n in SHARED_SOURCES)
)

# In a kernel, int() leaves an unsigned number unsigned and a constant a type of its own. Mixed
# with signed numbers the first becomes a float, and the second compiles the callee once more.
signed: Any = np.int64

_njit: Any = numba.njit
_FunctionCache: Any = caching.FunctionCache
_runtime: Any = nrt.rtsys


class _Cache(_FunctionCache):  # type: ignore[misc]
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba's own first imports its whole compiler, which doubles the time of a command."""
        _runtime.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """numba's own notices changes to the kernel's file alone."""
        return *super()._index_key(sig, codegen), SHARED_STAMP


def kernel(function: Function, **options: object) -> Function:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    compiled = _njit(nogil=True, error_model="numpy", **options)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


def float_kernel(function: Function) -> Function:
    """A kernel whose floating-point sums may be reordered, so that they vectorise."""
    return kernel(function, fastmath=True)


def helper(function: Function) -> Function:
    """A function that only kernels call. Having no wrapper for Python, it compiles sooner."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, _njit(error_model="numpy", **options)(function))

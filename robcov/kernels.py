"""How inner loops are compiled, and kept for the next run. Only this module uses numba's private parts."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import is_jitted

# Sums may be reordered, so that they use vector instructions; infinities and NaN keep their meaning.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}

# A step that only kernels call, and that is copied into them. Left apart, it would be optimised twice: a
# fresh kernel would call the first copy and a cached kernel the second, which orders its sums differently.
step: Any = partial(numba.njit, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True, **_OPTIONS)
# A step of an innermost loop, which allocates nothing.
inline: Any = partial(step, _nrt=False)


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """An entry point, compiled once for an installation."""
    compiled: Any = numba.njit(function, **_OPTIONS | options)
    with suppress(RuntimeError):  # no folder can be written to, so each run compiles afresh
        compiled._cache = _Cache(function)
    return compiled


class _Cache(FunctionCache):
    """numba's own misses changes to the steps in other files, and stops the work when the disk is full."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        steps = filter(is_jitted, self._py_func.__globals__.values())
        files = sorted({inspect.getfile(each.py_func) for each in steps})
        return *super()._index_key(signature, codegen), *(crc32(Path(file).read_bytes()) for file in files)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Compiled code needs only the runtime. numba would first import all of its compiler."""
        rtsys.initialize(context)
        with suppress(OSError):
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            super().save_overload(signature, result)
        except OSError:
            with suppress(OSError):  # the index is written first, and may now name older code
                Path(self._cache_file._index_path).unlink()

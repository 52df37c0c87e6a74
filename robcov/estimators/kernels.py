"""How inner loops are compiled."""

import numba

# Sums may be reordered, so that they use vector instructions; infinities and NaN keep their meaning.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}

# An entry point, compiled once for an installation.
kernel = numba.njit(cache=True, **_OPTIONS)  # type: ignore[call-overload]

# A step that only kernels call. It needs no Python wrapper, which halves its compilation.
step = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)  # type: ignore[call-overload]

# A step of the solver's innermost loop: copied into its caller, and allocating nothing.
inline = numba.njit(  # type: ignore[call-overload]
    no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True, _nrt=False, **_OPTIONS
)

"""Keeps a thread's floating-point mode out of Java's arithmetic.

Python, NumPy and LLVM all compute in the mode of their thread. A library that was built with
-ffast-math, or `torch.set_flush_denormal`, makes that thread flush subnormals to zero.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# From their bits, since a literal would be read in the mode of the importing thread.
_SUBNORMAL, _NEGLIGIBLE = struct.unpack("=2d", struct.pack("=2Q", 1, 1 << 60))
_FE_DFL_ENV = -1  # As a pointer, in Linux's C libraries.
_FENV_SIZE = 64  # At least that of fenv_t.


def in_default_float_mode(function: Callable[P, T]) -> Callable[P, T]:
    """Make a function round to nearest and keep subnormals, and restore the caller's mode after.

    It belongs on each public entry point that computes with a float or converts one. Threads that
    the function starts inherit the default mode.
    """

    @wraps(function)
    def guarded(*args: P.args, **keywords: P.kwargs) -> T:
        # Three additions tell the mode much sooner than a call into C does.
        if _SUBNORMAL + _SUBNORMAL and 1.0 + _NEGLIGIBLE == 1.0 - _NEGLIGIBLE:
            return function(*args, **keywords)
        with _default_environment():
            return function(*args, **keywords)

    return guarded


@contextmanager
def _default_environment() -> Iterator[None]:
    import ctypes  # Here, since it loads slowly and few processes come this way.

    libm, saved = ctypes.CDLL(None), ctypes.create_string_buffer(_FENV_SIZE)
    libm.fegetenv(saved)
    try:
        libm.fesetenv(ctypes.c_void_p(_FE_DFL_ENV))
        yield
    finally:
        libm.fesetenv(saved)

"""Provides the routines of `StrictMath` that are native code before JDK 21, from the JDK itself."""

from __future__ import annotations

import ctypes
import os
from functools import cache, partial
from pathlib import Path

from graal_py.classfile.jdk import JDK
from graal_py.errors import DeviceError
from graal_py_hsail.devices.host_functions import PROVIDED

_FIRST_JDK_WITHOUT_NATIVES = 21
_UNARY = "sin cos tan asin acos atan log log10 log1p expm1 sinh cosh tanh"
_PARAMETER_COUNTS = dict.fromkeys(_UNARY.split(), 1) | {"atan2": 2}
_NEW_NAMESPACE, _NAMESPACE_OF = -1, 1  # LM_ID_NEWLM and RTLD_DI_LMID.


def native_routines(jdk: JDK) -> dict[str, str]:
    """Return the host's function for each routine that a JDK has only as native code."""
    is_native = jdk.version < _FIRST_JDK_WITHOUT_NATIVES
    return {name: f"StrictMath_{name}" for name in _PARAMETER_COUNTS if is_native}


def provide_strict_math(jdk: JDK) -> None:
    """Offer the routines to the devices. All JDKs give the same bits, so the first one serves."""
    for name, symbol in native_routines(jdk).items():
        PROVIDED.setdefault(symbol, (_PARAMETER_COUNTS[name], partial(_address, jdk.home, name)))


def _address(home: Path, name: str) -> int:
    """Find a routine. It ignores JNI's two arguments, and doubles have registers of their own."""
    function = _open_library(home)[f"Java_java_lang_StrictMath_{name}"]
    return ctypes.cast(function, ctypes.c_void_p).value or 0


@cache
def _open_library(home: Path) -> ctypes.CDLL:
    """Load libjava into its own namespace, since the process may yet start another JDK's JVM."""
    libc, namespace = ctypes.CDLL(None), ctypes.c_long(_NEW_NAMESPACE)
    if not hasattr(libc, "dlmopen"):
        raise DeviceError("without glibc, StrictMath needs JDK 21 or later")
    libc.dlmopen.restype, libc.dlerror.restype = ctypes.c_void_p, ctypes.c_char_p
    for file in ("lib/server/libjvm.so", "lib/libjava.so"):
        if not (handle := libc.dlmopen(namespace, os.fsencode(home / file), os.RTLD_LAZY)):
            raise DeviceError(f"cannot load the JDK's StrictMath: {os.fsdecode(libc.dlerror())}")
        libc.dlinfo(ctypes.c_void_p(handle), _NAMESPACE_OF, ctypes.byref(namespace))
    return ctypes.CDLL(file, handle=handle)

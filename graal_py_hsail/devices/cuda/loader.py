"""The driver compiles and loads PTX here."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from graal_py.errors import DeviceError
from graal_py_hsail.devices.cuda.driver import Driver, DriverError
from graal_py_hsail.devices.cuda.program import PtxProgram

_LOG_SIZE = 4096


def load(driver: Driver, program: PtxProgram) -> Any:
    """Return the handle of a new CUDA module. The context must be current."""
    names, log = driver.api.CUjit_option, bytearray(_LOG_SIZE)
    keys = [names.CU_JIT_ERROR_LOG_BUFFER, names.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]
    options = (len(keys), keys, [log, len(log)])
    ptx = program.ptx.encode() + b"\0"
    try:
        if not program.suits_linker:
            return driver.call("cuModuleLoadDataEx", ptx, *options)
        # Given a whole program, the driver allocates registers across all calls, in a time that
        # grows much faster than the code. For the linker it compiles each function alone.
        linker = driver.call("cuLinkCreate", *options)
        try:
            kind = driver.api.CUjitInputType.CU_JIT_INPUT_PTX
            driver.call("cuLinkAddData", linker, kind, ptx, len(ptx), b"hsail", 0, [], [])
            image = driver.call("cuLinkComplete", linker)
            return driver.call("cuModuleLoadDataEx", image, *options)
        finally:
            driver.call("cuLinkDestroy", linker)
    except DriverError as error:
        details = log.rstrip(b"\0").decode(errors="replace")
        raise DeviceError(f"{error}\n{details}".rstrip()) from error


def unload(driver: Driver, module: Any) -> None:
    with suppress(DeviceError), driver:  # After a fault or a fork, every call fails.
        driver.api.cuModuleUnload(module)

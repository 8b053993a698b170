"""A program is a module's PTX, as the finalizer makes it and the cache keeps it."""

from __future__ import annotations

from dataclasses import dataclass

from graal_py.errors import DeviceError
from graal_py_hsail.devices.llvm.outline import ModuleOutline

# PTX for one of these runs on every later card too. The first with a memory model was sm_70.
ARCHITECTURES = (70, 75, 80, 86, 89, 90, 100, 120)


def architecture_for(capability: int) -> int:
    """Return the newest architecture that a card has, given a compute capability such as 90."""
    if capability < ARCHITECTURES[0]:
        has = f"compute capability {capability // 10}.{capability % 10}"
        raise DeviceError(f"the cuda device needs a Volta GPU or later, not {has}")
    return max(number for number in ARCHITECTURES if number <= capability)


@dataclass(frozen=True)
class PtxProgram:
    """Holds all that a card needs to load and launch a module."""

    ptx: str
    entries: dict[str, str]  # The name in PTX of each kernel.
    suits_linker: bool
    outline: ModuleOutline

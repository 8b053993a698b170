"""Reads the native memory of the running JVM, where the stubs and their constants lie."""

from __future__ import annotations

from bisect import bisect

from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.inplace.elf import find_variables
from graal_py_hotspot_hsail.jvm.inplace.math import JvmMath


class JvmMemory:
    def __init__(self, ask: Ask, math: JvmMath) -> None:
        self._ask = ask
        self._anchor: int = ask("anchorAddress")
        self._origin = self._anchor - math.anchor
        self._variables = find_variables(math.library)

    def read(self, address: int, size: int) -> bytes:
        """Return fewer bytes if the memory ends."""
        return bytes(self._ask("nativeBytes", address, size))

    def stub_at(self, distance: int) -> int:
        """Return the address of a stub, given where `JvmMath` says that HotSpot keeps it."""
        return int.from_bytes(self.read(self._anchor + distance, 8), "little")

    def variable_at(self, address: int) -> range | None:
        """Return the addresses of the variable of libjvm that some address lies in, if any."""
        index = bisect(self._variables, address - self._origin, key=lambda extent: extent[0])
        extent = range(*(self._origin + end for end in self._variables[index - 1]))
        return extent if address in extent else None

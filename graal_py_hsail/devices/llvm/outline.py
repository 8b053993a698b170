"""An outline is the little that a launch needs of a module, so that its code need not be parsed."""

from __future__ import annotations

from dataclasses import dataclass

from graal_py.errors import DeviceError
from graal_py_hsail.asm.module import Module

_MAX_PRIVATE_SIZE = 1 << 31  # Private addresses have 32 bits.


@dataclass(frozen=True)
class ModuleOutline:
    """Describes a module's kernels, and the blocks of memory that `ModuleLayout` explains."""

    module: Module  # It has only the kernels, without their variables and bodies.
    recursive: set[str]  # The kernels that can reach a cycle of calls.
    with_barriers: set[str]  # Those that can reach a barrier, or a meeting of a wavefront.
    alignment: int  # Of each block. This and the sizes are in bytes.
    globals_size: int
    initializers: dict[int, bytes]  # By their offsets among the global variables.
    group_size: int
    stack_start: int  # In a work-item's private memory.
    frame_size: int  # Of the largest frame on that stack.

    def works_in_groups(self, kernel: str) -> bool:
        """Tell whether a kernel's work-items may share memory or wait for one another."""
        return self.group_size > 0 or kernel in self.with_barriers

    def private_size(self, call_depth: int) -> int:
        """Give the bytes that one work-item needs: a multiple of `alignment`, and often zero."""
        size = self.stack_start + call_depth * self.frame_size
        if size > _MAX_PRIVATE_SIZE:
            raise DeviceError(f"a work-item would need {size} bytes of private memory")
        return size

    def initial_globals(self) -> bytearray:
        """Give the global variables as they are before the first launch."""
        image = bytearray(self.globals_size)
        for start, data in self.initializers.items():
            image[start : start + len(data)] = data
        return image

"""A device gives the translation facts about its processor, and the state of a work-item."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from llvmlite import ir

from graal_py_hsail.asm.instructions import MemoryScope
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.devices.llvm.building import (
    I32,
    POINTER,
)
from graal_py_hsail.devices.llvm.operations import compute
from graal_py_hsail.devices.llvm.positions import position_type


class WorkItem(NamedTuple):
    """Holds the first parameters of every translated function. LLVM drops any unused.

    The three blocks of memory are those of `ModuleLayout`, and one of size zero may be null.
    """

    id: ir.Value  # This and the sizes are of the `position_type`.
    grid_size: ir.Value
    workgroup_size: ir.Value
    globals: ir.Value
    group: ir.Value
    private: ir.Value
    stack_top: ir.Value  # An i32 offset into `private`, at first `ModuleLayout.stack_start`.
    frames_left: ir.Value  # An i32, at first `Dispatch.call_depth`.
    overflowed: ir.Value  # Points to the launch's i32 flag, at first 0, in global memory.


class LLVMTarget(ABC):
    """A target describes the processor that a translation is for. The defaults suit a CPU."""

    rank = 1  # The number of dimensions of the grids that the code is for.
    runs_waves_whole = False  # Whether one thread runs all of a wavefront, a lane at a time.
    runs_groups_whole = False  # Likewise for a work-group.
    global_space = 0  # LLVM's address spaces. Private memory is always in the generic one.
    group_space = 0
    sync_scopes: Mapping[MemoryScope, str] = MappingProxyType({})  # LLVM's default is the system.
    orders_atomics = True  # Whether the back end obeys an atomic's ordering, or needs fences.
    refines_roots = False  # Whether its `nrsqrt` is known to suit `refine_roots`.

    @abstractmethod
    def barrier(self, builder: ir.IRBuilder, work_item: WorkItem) -> None:
        """Emit code that waits for the rest of the work-group, and orders its accesses."""

    @abstractmethod
    def ballot(self, builder: ir.IRBuilder, work_item: WorkItem, vote: ir.Value) -> ir.Value:
        """Wait for the rest of the wavefront, and give an i32 with a bit for each lane's vote."""

    @abstractmethod
    def shuffle(
        self, builder: ir.IRBuilder, work_item: WorkItem, value: ir.Value, lane: ir.Value
    ) -> ir.Value:
        """Wait for the rest of the wavefront, and give the integer that a lane has brought."""

    def compute(
        self, builder: ir.IRBuilder, instruction: Instruction, sources: Sequence[ir.Value]
    ) -> ir.Value:
        """Emit a computing instruction, for which a processor may know a better way."""
        return compute(builder, instruction, sources)

    @property
    def work_item_types(self) -> WorkItem:
        shared = ir.PointerType(addrspace=self.global_space)
        group = ir.PointerType(addrspace=self.group_space)
        position = position_type(self.rank)
        return WorkItem(position, position, position, shared, group, POINTER, I32, I32, shared)

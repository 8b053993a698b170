"""What the translation needs from a device: facts about its processor, and a work-item's state."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from llvmlite import ir

from graal_py_hsail.asm.instructions import MemoryScope, Opcode, Role
from graal_py_hsail.asm.module import Function, Immediate, Instruction
from graal_py_hsail.devices.llvm.building import (
    I32,
    POINTER,
    VOID,
    call_external,
    intrinsic,
    resize,
)
from graal_py_hsail.devices.llvm.operations import compute


class WorkItem(NamedTuple):
    """The hidden first parameters of every translated function. LLVM drops those that go unused.

    The three blocks of memory are those of `ModuleLayout`, and one of size zero may be null.
    """

    id: ir.Value  # This and the sizes are unsigned i32s.
    grid_size: ir.Value
    workgroup_size: ir.Value
    globals: ir.Value
    group: ir.Value
    private: ir.Value
    stack_top: ir.Value  # An i32 offset into `private`, at first `ModuleLayout.stack_start`.
    frames_left: ir.Value  # An i32, at first `Dispatch.call_depth`.
    overflowed: ir.Value  # Points to the launch's i32 flag, at first 0, in global memory.


class LLVMTarget(ABC):
    """The defaults suit a CPU."""

    global_space = 0  # LLVM's address spaces. Private memory is always in the generic one.
    group_space = 0
    sync_scopes: Mapping[MemoryScope, str] = MappingProxyType({})  # LLVM's default is the system.
    orders_atomics = True  # Whether the back end obeys an atomic's ordering, or needs fences.
    refines_roots = False  # Whether its `nrsqrt` is known to suit `refine_roots`.

    @abstractmethod
    def barrier(self, builder: ir.IRBuilder, work_item: WorkItem) -> None:
        """Emit code that waits for the rest of the work-group."""

    def compute(
        self, builder: ir.IRBuilder, instruction: Instruction, sources: Sequence[ir.Value]
    ) -> ir.Value:
        """The result of a computing instruction, for which a processor may know a better way."""
        return compute(builder, instruction, sources)

    @property
    def work_item_types(self) -> WorkItem:
        shared = ir.PointerType(addrspace=self.global_space)
        group = ir.PointerType(addrspace=self.group_space)
        return WorkItem(I32, I32, I32, shared, group, POINTER, I32, I32, shared)


def within_grid(b: ir.IRBuilder, kernel: Function, id: ir.Value) -> ir.Value:
    """The id, of which LLVM now knows the kernel's bound, and so that indices do not wrap."""
    if kernel.max_grid_size and kernel.max_grid_size < 1 << 32:
        call_external(b, "llvm.assume", VOID, b.icmp_unsigned("<", id, I32(kernel.max_grid_size)))
    return id


_IDS = (Opcode.WORKITEMABSID, Opcode.WORKITEMID, Opcode.WORKGROUPID)
QUERIES = (*_IDS, Opcode.WORKGROUPSIZE, Opcode.CURRENTWORKGROUPSIZE, Opcode.GRIDSIZE)


def query(
    b: ir.IRBuilder, instruction: Instruction, id: ir.Value, grid_size: ir.Value, size: ir.Value
) -> ir.Value:
    """The result of an instruction in QUERIES, where `size` is the work-group's.

    The three values are all scalars or all vectors.
    """
    match instruction.opcode:
        case opcode if instruction.operands[1] != Immediate(0):  # Grids have one dimension.
            result = id.type(0 if opcode in _IDS else 1)
        case Opcode.WORKITEMABSID:
            result = id
        case Opcode.WORKITEMID:
            result = b.urem(id, size)
        case Opcode.WORKGROUPID:
            result = b.udiv(id, size)
        case Opcode.WORKGROUPSIZE:
            result = size
        case Opcode.CURRENTWORKGROUPSIZE:
            result = intrinsic(b, "umin", size, b.sub(grid_size, b.sub(id, b.urem(id, size))))
        case _:
            result = grid_size
    return resize(b, result, instruction.type_of(Role.DEST).bits)

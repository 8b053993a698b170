"""HSAIL's atomics and fences become LLVM's.

An atomic that acquires or releases is sequentially consistent. A fence that only acquires or only
releases does not order a store before a later load, so it costs x86 no instruction.
"""

from __future__ import annotations

from collections.abc import Sequence

from llvmlite import ir

from graal_py_hsail.asm.instructions import (
    AtomicOperation,
    MemoryOrder,
    MemoryScope,
    Opcode,
    Role,
    Segment,
)
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.devices.llvm.building import VOID, memory_type, reinterpret
from graal_py_hsail.devices.llvm.operations import compute
from graal_py_hsail.devices.llvm.target import LLVMTarget

_FENCES = {MemoryOrder.SCACQ: "acquire", MemoryOrder.SCREL: "release", MemoryOrder.SCAR: "seq_cst"}


def _ordering(target: LLVMTarget, scope: MemoryScope | None, ordering: str) -> str:
    """Put a scope before an ordering, since llvmlite has no argument for one."""
    assert scope is not None
    name = target.sync_scopes.get(scope)
    return f'syncscope("{name}") {ordering}' if name else ordering


def fence(b: ir.IRBuilder, target: LLVMTarget, instruction: Instruction) -> None:
    """Emit a `memfence`."""
    assert instruction.order is not None and instruction.scope is not None
    b.fence(_FENCES[instruction.order], target.sync_scopes.get(instruction.scope))
    # LLVM's back ends sink a plain load past a fence, but not past what may write memory.
    b.asm(ir.FunctionType(VOID, []), "", "~{memory}", [], side_effect=True)


def atomic(
    b: ir.IRBuilder,
    target: LLVMTarget,
    instruction: Instruction,
    pointer: ir.Value,
    sources: Sequence[ir.Value],
) -> ir.Value:
    """Emit one work-item's `atomic` or `atomicnoret`, and return the old value if it reads."""
    type, operation = instruction.type_of(Role.SOURCE), instruction.atomic
    values = [reinterpret(b, source, type) for source in sources]
    ordered = instruction.order is not MemoryOrder.RLX
    fenced = ordered and not target.orders_atomics
    strength = "seq_cst" if ordered and not fenced else "monotonic"
    ordering = _ordering(target, instruction.scope, strength)
    assert instruction.scope is not None
    scope = target.sync_scopes.get(instruction.scope)
    if fenced:
        b.fence("seq_cst", scope)
    if instruction.segment is Segment.GROUP and target.runs_groups_whole:
        return _update_alone(b, instruction, pointer, values)
    match operation:
        case AtomicOperation.LD:
            old = b.load_atomic(pointer, ordering, type.size, typ=memory_type(type))
        case AtomicOperation.ST:
            # The builder's own method insists on a typed pointer.
            old = ir.instructions.StoreAtomicInstr(b.block, values[0], pointer, ordering, type.size)
            b._insert(old)
        case AtomicOperation.ADD if (
            instruction.scope is MemoryScope.WAVE and target.runs_waves_whole and not ordered
        ):
            old = b.load(pointer, typ=memory_type(type))
            b.store(b.add(old, values[0]), pointer)
        case AtomicOperation.CAS:
            old = b.extract_value(b.cmpxchg(pointer, *values, ordering, strength), 0)
        case AtomicOperation.EXCH:
            old = b.atomic_rmw("xchg", pointer, values[0], ordering)
        case AtomicOperation.MIN | AtomicOperation.MAX if not type.is_signed:
            old = b.atomic_rmw(f"u{operation}", pointer, values[0], ordering)
        case _:
            old = b.atomic_rmw(str(operation), pointer, values[0], ordering)
    if fenced and instruction.order is not MemoryOrder.SCREL:
        b.fence("seq_cst", scope)
    return old


def _update_alone(
    b: ir.IRBuilder, instruction: Instruction, pointer: ir.Value, values: Sequence[ir.Value]
) -> ir.Value:
    """Emit an atomic as plain accesses, to memory that only one thread uses."""
    type, operation = instruction.type_of(Role.SOURCE), instruction.atomic
    old = b.load(pointer, typ=memory_type(type))
    match operation:
        case AtomicOperation.LD:
            return old
        case AtomicOperation.ST | AtomicOperation.EXCH:
            new = values[0]
        case AtomicOperation.CAS:
            new = b.select(b.icmp_unsigned("==", old, values[0]), values[1], old)
        case _:
            new = compute(b, Instruction(Opcode[str(operation).upper()], type), [old, values[0]])
    b.store(new, pointer)
    return old

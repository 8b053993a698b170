"""Atomics and fences. HSAIL's acquiring and releasing orders are all sequentially consistent."""

from __future__ import annotations

from collections.abc import Sequence

from llvmlite import ir

from graal_py_hsail.asm.instructions import AtomicOperation, MemoryOrder, MemoryScope, Role
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.devices.llvm.building import memory_type, reinterpret
from graal_py_hsail.devices.llvm.target import LLVMTarget


def _ordering(target: LLVMTarget, scope: MemoryScope | None, ordering: str) -> str:
    """llvmlite has no argument for a scope, but prints an ordering where the scope belongs."""
    assert scope is not None
    name = target.sync_scopes.get(scope)
    return f'syncscope("{name}") {ordering}' if name else ordering


def fence(b: ir.IRBuilder, target: LLVMTarget, instruction: Instruction) -> None:
    assert instruction.scope is not None
    b.fence("seq_cst", target.sync_scopes.get(instruction.scope))


def atomic(
    b: ir.IRBuilder,
    target: LLVMTarget,
    instruction: Instruction,
    pointer: ir.Value,
    sources: Sequence[ir.Value],
) -> ir.Value:
    """One work-item's `atomic` or `atomicnoret`. Gives the old value, unless it is a store."""
    type, operation = instruction.type_of(Role.SOURCE), instruction.atomic
    values = [reinterpret(b, source, type) for source in sources]
    ordered = instruction.order is not MemoryOrder.RLX
    fenced = ordered and not target.orders_atomics
    strength = "seq_cst" if ordered and not fenced else "monotonic"
    ordering = _ordering(target, instruction.scope, strength)
    if fenced:
        fence(b, target, instruction)
    match operation:
        case AtomicOperation.LD:
            old = b.load_atomic(pointer, ordering, type.size, typ=memory_type(type))
        case AtomicOperation.ST:
            # The builder's own method insists on a typed pointer.
            old = ir.instructions.StoreAtomicInstr(b.block, values[0], pointer, ordering, type.size)
            b._insert(old)
        case AtomicOperation.CAS:
            old = b.extract_value(b.cmpxchg(pointer, *values, ordering, strength), 0)
        case AtomicOperation.EXCH:
            old = b.atomic_rmw("xchg", pointer, values[0], ordering)
        case AtomicOperation.MIN | AtomicOperation.MAX if not type.is_signed:
            old = b.atomic_rmw(f"u{operation}", pointer, values[0], ordering)
        case _:
            old = b.atomic_rmw(str(operation), pointer, values[0], ordering)
    if fenced and instruction.order is not MemoryOrder.SCREL:
        fence(b, target, instruction)
    return old

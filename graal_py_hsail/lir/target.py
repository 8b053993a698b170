"""Describes HSAIL's registers to the allocator, and gives the HSAIL types of Java's kinds."""

from __future__ import annotations

from graal_py.lir.target import RegisterClass, TargetDescription
from graal_py.meta.kinds import BOOLEAN, BYTE, CHAR, DOUBLE, FLOAT, INT, LONG, OBJECT, SHORT
from graal_py_hsail.asm.instructions import MAX_REGISTER_SLOTS, Type

VALUE_TYPES = {
    BOOLEAN: Type.B1,
    INT: Type.S32,
    LONG: Type.S64,
    FLOAT: Type.F32,
    DOUBLE: Type.F64,
    OBJECT: Type.U64,
}
MEMORY_TYPES = VALUE_TYPES | {BOOLEAN: Type.U8, BYTE: Type.S8, CHAR: Type.U16, SHORT: Type.S16}
BIT_TYPES = {kind: Type(f"b{type.bits}") for kind, type in VALUE_TYPES.items()}
UNSIGNED_TYPES = {INT: Type.U32, LONG: Type.U64, OBJECT: Type.U64}


class HSAILTargetDescription(TargetDescription):
    """Describes HSAIL's registers. $c ones cost nothing, since no condition lives for long."""

    def __init__(self, max_registers: int | None = None) -> None:
        budget = MAX_REGISTER_SLOTS if max_registers is None else max_registers
        classes = {
            kind: RegisterClass(type.register_kind, type.bits // 32)
            for kind, type in VALUE_TYPES.items()
        }
        super().__init__(classes, budget, stack_alignment=8)

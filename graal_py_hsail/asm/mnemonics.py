"""Reads a mnemonic, such as `cvt_zeroi_sat_s32_f32`, against the instruction table."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from graal_py_hsail.asm.instructions import (
    FLOATS,
    INTEGERS,
    WORDS,
    AtomicOperation,
    Comparison,
    MemoryOrder,
    MemoryScope,
    Opcode,
    Rounding,
    Segment,
    Type,
)
from graal_py_hsail.asm.module import Instruction

_OPCODES = {str(opcode): opcode for opcode in Opcode}
_TYPES = {str(type): type for type in Type}
_MODIFIERS: dict[str, tuple[str, object]] = {
    **{str(value): ("comparison", value) for value in Comparison},
    **{str(value): ("atomic", value) for value in AtomicOperation},
    **{str(value): ("segment", value) for value in Segment if value is not Segment.FLAT},
    **{str(value): ("order", value) for value in MemoryOrder},
    **{str(value): ("scope", value) for value in MemoryScope},
    **{str(value): ("rounding", value) for value in Rounding},
    **{f"align({1 << shift})": ("align", 1 << shift) for shift in range(9)},
    **{f"v{count}": ("vector", count) for count in (2, 3, 4)},
    "const": ("constant", True),
    "sat": ("saturate", True),
}
_ORDERS = {AtomicOperation.LD: MemoryOrder.SCACQ, AtomicOperation.ST: MemoryOrder.SCREL}
# Hints that change no result, and the rounding that is the module's default anyway.
_IGNORED = re.compile(r"width\(\w+\)|equiv\(\d+\)|near")


@lru_cache(maxsize=4096)
def read_mnemonic(text: str) -> tuple[Instruction, int]:
    """An instruction without operands, and its vector length or 0. Raises ValueError."""
    name, *parts = text.split("_")
    if name not in _OPCODES:
        raise ValueError(f"'{name}' is not an instruction that graal-py supports")
    spec = _OPCODES[name].spec
    fields: dict[str, Any] = {}
    for field, legal in (("source_type", spec.source_types), ("type", spec.types)):
        if legal:
            fields[field] = _TYPES.get(parts.pop()) if parts else None
            if fields[field] not in legal:
                raise ValueError(f"the {field.replace('_', ' ')} of {name} must be {_any(legal)}")
    for part in parts:
        if not _IGNORED.fullmatch(part):
            field, value = _MODIFIERS.get(part, ("", None))
            if field not in spec.required + spec.optional or field in fields:
                raise ValueError(f"'{part}' is not a supported modifier of {name}")
            fields[field] = value
    if missing := [field for field in spec.required if field not in fields]:
        raise ValueError(f"{name} lacks its {missing[0]} modifier")
    length = fields.pop("vector", 0)
    if name == "cvt" and _to_integer(fields["type"], fields["source_type"]):
        fields.setdefault("rounding", Rounding.ZEROI)
    if "near" in parts and fields.get("type") not in FLOATS:
        raise ValueError(f"{text} is not valid: only results that are floats round to nearest")
    instruction = Instruction(_OPCODES[name], **fields)
    if problem := _problem(instruction):
        raise ValueError(f"{text} is not valid: {problem}")
    return instruction, length


def _any(types: tuple[Type, ...]) -> str:
    return "one of " + ", ".join(types) if len(types) > 1 else types[0]


def _to_integer(type: Type, source: Type) -> bool:
    return source.is_float and not type.is_float and type is not Type.B1


def _problem(instruction: Instruction) -> str | None:
    """What is wrong with a combination of modifiers that are each allowed."""
    opcode, type, source = instruction.opcode, instruction.type, instruction.source_type
    segment, atomic = instruction.segment, instruction.atomic
    if opcode is Opcode.CVT and type and source:
        if (instruction.rounding or instruction.saturate) and not _to_integer(type, source):
            return "only conversions from floats to integers may round or saturate"
        if type.bits == source.bits and type.is_float == source.is_float:
            return "use mov between types of one width"
    if instruction.comparison and source in INTEGERS and len(instruction.comparison) > 2:
        return "only floats can be unordered"
    if opcode is Opcode.ST and segment in (Segment.READONLY, Segment.KERNARG):
        return f"the {segment} segment cannot be written"
    if opcode is Opcode.LDA and segment in (Segment.SPILL, Segment.ARG):
        return f"the {segment} segment has no addresses"
    if opcode is Opcode.LDA and type is not segment.address_type:
        return f"a {segment} address is a {segment.address_type}"
    if opcode is Opcode.MEMFENCE and instruction.order is MemoryOrder.RLX:
        return "a fence cannot be relaxed"
    if atomic:
        types = INTEGERS if atomic in ("add", "sub", "min", "max") else WORDS
        if type not in types:
            return f"the type must be {_any(types)}"
        if atomic in (("st",) if opcode is Opcode.ATOMIC else ("ld", "cas", "exch")):
            return f"{opcode} has no {atomic}"
        if segment not in (Segment.FLAT, Segment.GLOBAL, Segment.GROUP):
            return f"the {segment} segment has no atomics"
        if segment is Segment.GROUP and instruction.scope not in ("wave", "wg"):
            return "group memory is not shared beyond the work-group"
        if atomic in _ORDERS and instruction.order not in (MemoryOrder.RLX, _ORDERS[atomic]):
            return f"the order must be rlx or {_ORDERS[atomic]}"
    return None

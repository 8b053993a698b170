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
    OpcodeSpec,
    Rounding,
    Segment,
    Type,
)
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.asm.scanner import integer_value

ALIGNMENTS = {f"align({1 << shift})": 1 << shift for shift in range(9)}

_OPCODES = {str(opcode): opcode for opcode in Opcode}
_TYPES = {str(type): type for type in Type}
_WIDTHS = ("all", "WAVESIZE", *(1 << shift for shift in range(32)))
# The modifiers that set each field of Instruction, in the order in which they are written.
_FIELDS: dict[str, dict[str, object]] = {
    "vector": {f"v{count}": count for count in (2, 3, 4)},
    "comparison": {str(value): value for value in Comparison},
    "atomic": {str(value): value for value in AtomicOperation},
    "segment": {str(value): value for value in Segment if value is not Segment.FLAT},
    "order": {str(value): value for value in MemoryOrder},
    "scope": {str(value): value for value in MemoryScope},
    "align": dict(ALIGNMENTS),
    "constant": {"const": True},
    "equiv": dict.fromkeys(f"equiv({number})" for number in range(256)),
    "width": dict.fromkeys(f"width({width})" for width in _WIDTHS),
    "near": {"near": None},
    "rounding": {str(value): value for value in Rounding},
    "saturate": {"sat": True},
}
_MODIFIERS = {text: field for field, values in _FIELDS.items() for text in values}
# Hints that change no result, and the rounding that is the module's default anyway.
_IGNORED = {
    "equiv": ("ld", "st", "atomic", "atomicnoret"),
    "width": ("ld", "cbr", "sbr", "barrier", "activelanemask", "activelanepermute"),
    "near": ("add", "sub", "mul", "div", "sqrt", "fma", "cvt"),
}
_ORDERS = {AtomicOperation.LD: MemoryOrder.SCACQ, AtomicOperation.ST: MemoryOrder.SCREL}


class UnsupportedMnemonicError(ValueError):
    """A mnemonic is outside the instruction table, though HSAIL may have it."""


@lru_cache(maxsize=4096)
def read_mnemonic(text: str) -> tuple[Instruction, int]:
    """Return an instruction without operands, and its vector's length or 0; or raise ValueError."""
    name, *parts = text.split("_")
    if name not in _OPCODES:
        raise UnsupportedMnemonicError(f"the instruction '{name}'")
    spec = _OPCODES[name].spec
    fields: dict[str, Any] = {"opcode": _OPCODES[name]}
    for field, legal in (("source_type", spec.source_types), ("type", spec.types)):
        if legal:
            fields[field] = _TYPES.get(parts.pop()) if parts else None
            if fields[field] not in legal:
                wanted = f"the {field.replace('_', ' ')} of {name} must be {_any(legal)}"
                raise UnsupportedMnemonicError(f"{text}; here {wanted}")
    modifiers = _read_modifiers(spec, parts)
    length = modifiers.pop("vector", 0)
    if name == "activelanemask" and length != 4:
        raise ValueError("a mask of lanes has four registers")
    fields |= {field: value for field, value in modifiers.items() if field not in _IGNORED}
    if name == "cvt" and _to_integer(fields["type"], fields["source_type"]):
        if "saturate" in fields and "rounding" not in fields:
            raise ValueError("sat must follow a rounding")
        fields.setdefault("rounding", Rounding.ZEROI)
    form = Instruction(**fields)
    if "near" in modifiers and not _may_round(form):
        raise ValueError("only results that are floats, and may be inexact, round to nearest")
    if problem := _problem(form):
        raise ValueError(problem)
    return form, length


def normalize_argument(modifier: str) -> str:
    """Rewrite a modifier such as `align ( 0x8 )` as `align(8)`. Any other text stays as it is."""
    if not (parts := re.fullmatch(r"(\w+)\s*\(\s*(\w{1,32})\s*\)", modifier)):
        return modifier
    number = integer_value(parts[2])
    return f"{parts[1]}({parts[2] if number is None else number})"


def _read_modifiers(spec: OpcodeSpec, parts: list[str]) -> dict[str, Any]:
    name, modifiers = spec.mnemonic, {}
    for part in map(normalize_argument, parts):
        if (field := _MODIFIERS.get(part, "")) in modifiers:
            raise ValueError(f"it has two {field} modifiers")
        if not field and "(" in part:
            raise ValueError(f"there is no modifier {part}")
        if field not in spec.required + spec.optional and name not in _IGNORED.get(field, ()):
            raise UnsupportedMnemonicError(f"the modifier '{part}' of {name}")
        modifiers[field] = _FIELDS[field][part]
    if missing := [field for field in spec.required if field not in modifiers]:
        raise ValueError(f"it lacks its {missing[0]} modifier")
    if list(modifiers) != (order := [field for field in _FIELDS if field in modifiers]):
        raise ValueError(f"its modifiers must come in the order {', '.join(order)}")
    return modifiers


def _may_round(instruction: Instruction) -> bool:
    type, source = instruction.type, instruction.source_type
    widens = source is Type.B1 or (source, type) == (Type.F32, Type.F64)
    return type in FLOATS and not widens


def _any(types: tuple[Type, ...]) -> str:
    return "one of " + ", ".join(types) if len(types) > 1 else types[0]


def _to_integer(type: Type, source: Type) -> bool:
    return source.is_float and not type.is_float and type is not Type.B1


def _problem(instruction: Instruction) -> str | None:
    """Say what is wrong with a combination of modifiers that are each allowed."""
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
    if instruction.constant and segment not in (Segment.FLAT, Segment.GLOBAL, Segment.READONLY):
        return f"a load from the {segment} segment cannot be const"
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

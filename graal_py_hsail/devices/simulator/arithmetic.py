"""Gives the meaning of the instructions that compute a value from their operands alone.

Python's operators are used where they will do: on scalars they are ten times as fast as ufuncs.
"""

from __future__ import annotations

import operator
from collections.abc import Callable

import numpy as np

from graal_py_hsail.asm.instructions import Comparison, Opcode, Rounding, Type
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.devices.simulator.contents import UNSIGNED, Value, dtype_of, widen
from graal_py_hsail.devices.simulator.faults import forbid
from graal_py_hsail.devices.simulator.fma import fma

Operation = Callable[..., Value]


def _select(condition: Value, x: Value, y: Value) -> Value:
    if condition.ndim:
        return np.where(condition, x, y)
    return x if condition else y


def _unsigned(x: Value) -> Value:
    return x.view(UNSIGNED[x.itemsize])


def _divide(x: Value, y: Value) -> Value:
    if x.dtype.kind == "f":
        return x / y
    forbid(y == 0, "division by zero")
    if x.dtype.kind == "u":
        return x // y
    lowest = -1 << 8 * x.itemsize - 1
    forbid((y == -1) & (x == lowest), "division of the lowest integer by -1")
    floor = x // y
    return floor + ((floor < 0) & (floor * y != x))


def _remainder(x: Value, y: Value) -> Value:
    forbid(y == 0, "division by zero")
    if x.dtype.kind == "u":
        return x - x // y * y
    size, divisor = _unsigned(abs(x)), _unsigned(abs(y))
    remainder = (size - size // divisor * divisor).view(x.dtype)
    return _select(x < 0, -remainder, remainder)


def _multiply_high(x: Value, y: Value) -> Value:
    if x.itemsize == 4:  # An unsigned product may wrap, but its bits are right.
        return x.dtype.type(np.int64(x) * np.int64(y) >> 32)
    (x_high, x_low), (y_high, y_low) = ((v >> 32, v & 0xFFFFFFFF) for v in map(_unsigned, (x, y)))
    middle = x_high * y_low + (x_low * y_low >> 32)
    carry = x_low * y_high + (middle & 0xFFFFFFFF) >> 32
    high = (x_high * y_high + (middle >> 32) + carry).view(x.dtype)
    if x.dtype.kind == "u":
        return high
    return high - (x >> 63 & y) - (y >> 63 & x)


def _minimum(x: Value, y: Value) -> Value:
    """Return the lesser operand. A NaN loses to any number, and -0 is below +0."""
    if x.dtype.kind != "f":
        return np.minimum(x, y)
    return _select((x < y) | (y != y) | (x == y) & np.signbit(x), x, y)


def _maximum(x: Value, y: Value) -> Value:
    if x.dtype.kind != "f":
        return np.maximum(x, y)
    return _select((x > y) | (y != y) | (x == y) & np.signbit(y), x, y)


def _shift_count(x: Value, count: Value) -> Value:
    return x.dtype.type(count & 8 * x.itemsize - 1)


def _first_bit(x: Value) -> Value:
    """Count the bits before the first that is set, or that differs from the sign; else -1."""
    width = 8 * x.itemsize
    smeared = _unsigned(x ^ x >> width - 1) if x.dtype.kind == "i" else x
    for shift in (1, 2, 4, 8, 16, 32):
        smeared = smeared | smeared >> shift
    return _select(smeared == 0, np.int32(-1), width - np.int32(np.bitwise_count(smeared)))


def _last_bit(x: Value) -> Value:
    below = _unsigned(~x & x - 1)
    return _select(x == 0, np.int32(-1), np.int32(np.bitwise_count(below)))


def _reverse_bits(x: Value) -> Value:
    ones = (1 << 8 * x.itemsize) - 1
    for shift in (1, 2, 4):
        mask = ones // ((1 << shift) + 1)  # 0x55..., 0x33... and 0x0f...
        x = x >> shift & mask | (x & mask) << shift
    return x.byteswap()


def _within_pi(function: Operation) -> Operation:
    def checked(x: Value) -> Value:
        forbid(abs(x) > np.float32(np.pi), "the argument is outside [-pi, pi]")
        return function(x)

    return checked


SIMULATE: dict[Opcode, Operation] = {
    Opcode.ADD: operator.add,
    Opcode.SUB: operator.sub,
    Opcode.MUL: operator.mul,
    Opcode.DIV: _divide,
    Opcode.REM: _remainder,
    Opcode.MULHI: _multiply_high,
    Opcode.MAD: lambda x, y, z: x * y + z,
    Opcode.MIN: _minimum,
    Opcode.MAX: _maximum,
    Opcode.NEG: operator.neg,
    Opcode.ABS: abs,
    Opcode.AND: operator.and_,
    Opcode.OR: operator.or_,
    Opcode.XOR: operator.xor,
    Opcode.NOT: operator.invert,
    Opcode.SHL: lambda x, count: x << _shift_count(x, count),
    Opcode.SHR: lambda x, count: x >> _shift_count(x, count),
    Opcode.POPCOUNT: lambda x: np.uint32(np.bitwise_count(x)),
    Opcode.FIRSTBIT: _first_bit,
    Opcode.LASTBIT: _last_bit,
    Opcode.BITREV: _reverse_bits,
    Opcode.SQRT: np.sqrt,
    Opcode.FMA: fma,
    Opcode.COPYSIGN: np.copysign,
    Opcode.FLOOR: np.floor,
    Opcode.CEIL: np.ceil,
    Opcode.RINT: np.rint,
    Opcode.TRUNC: np.trunc,
    Opcode.NSIN: _within_pi(np.sin),
    Opcode.NCOS: _within_pi(np.cos),
    Opcode.NEXP2: np.exp2,
    Opcode.NLOG2: np.log2,
    Opcode.NRSQRT: lambda x: 1 / np.sqrt(x),
    Opcode.CMOV: _select,
}

_COMPARE: dict[Comparison, Operation] = {
    Comparison.EQ: operator.eq,
    Comparison.NE: lambda x, y: (x < y) | (x > y) if x.dtype.kind == "f" else x != y,
    Comparison.LT: operator.lt,
    Comparison.LE: operator.le,
    Comparison.GT: operator.gt,
    Comparison.GE: operator.ge,
    Comparison.EQU: lambda x, y: ~((x < y) | (x > y)),
    Comparison.NEU: operator.ne,
    Comparison.LTU: lambda x, y: ~(x >= y),
    Comparison.LEU: lambda x, y: ~(x > y),
    Comparison.GTU: lambda x, y: ~(x <= y),
    Comparison.GEU: lambda x, y: ~(x < y),
    Comparison.NAN: lambda x, y: (x != x) | (y != y),
    Comparison.NUM: lambda x, y: (x == x) & (y == y),
}

_ROUND: dict[Rounding, Operation] = {
    Rounding.ZEROI: np.trunc,
    Rounding.NEARI: np.rint,
    Rounding.UPI: np.ceil,
    Rounding.DOWNI: np.floor,
}


def operation_of(instruction: Instruction) -> Operation:
    """Return the function that an instruction computes.

    It takes operands of the instruction's types, and gives its result as a register holds it.
    """
    type = instruction.type_of(instruction.roles[0])
    if instruction.comparison:
        return _comparison(_COMPARE[instruction.comparison], type)
    if instruction.opcode is not Opcode.CVT:
        return SIMULATE[instruction.opcode]
    convert: Operation = dtype_of(type).type  # A C cast: it wraps integers, and rounds only once.
    if instruction.rounding:
        convert = _to_integer(_ROUND[instruction.rounding], type, instruction.saturate)
    return (lambda x: widen(convert(x))) if type.size in (1, 2) else convert


def _comparison(compare: Operation, type: Type) -> Operation:
    if type is Type.B1:
        return compare
    number = dtype_of(type).type
    if type.is_float:
        return lambda x, y: number(compare(x, y))
    return lambda x, y: -number(compare(x, y))


def _to_integer(round: Operation, type: Type, saturate: bool) -> Operation:
    integer = dtype_of(type).type
    lowest, highest = integer(np.iinfo(integer).min), integer(np.iinfo(integer).max)
    start, stop = float(lowest), float(int(highest) + 1)  # Unlike `highest`, exact as floats.

    def convert(x: Value) -> Value:
        whole = round(x)
        fits = (whole >= start) & (whole < stop)
        if fits.all():
            return integer(whole)
        if not saturate:
            forbid(~fits, f"the value does not fit {type}, and the conversion does not saturate")
        limit = _select(whole < 0, lowest, _select(whole > 0, highest, integer(0)))
        return _select(fits, integer(_select(fits, whole, x.dtype.type(0))), limit)

    return convert

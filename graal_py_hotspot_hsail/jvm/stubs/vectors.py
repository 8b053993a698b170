"""Turns a stub's vector instructions into scalar ones, so that LLVM drops the unused lanes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, reduce

from llvmlite import ir

from graal_py_hotspot_hsail.jvm.stubs.decoder import (
    MachineInstruction,
    Operand,
    Reg,
    refusal,
)
from graal_py_hotspot_hsail.jvm.stubs.reciprocals import sample_reciprocals
from graal_py_hotspot_hsail.jvm.stubs.state import StubState, Vector
from graal_py_hsail.devices.llvm.building import I1, I32, I64, intrinsic

_FLOAT, _DOUBLE = ir.FloatType(), ir.DoubleType()
_MANTISSA, _INFINITY, _ONE, _SIGN = 23, 0x7F800000, 0x3F800000, -1 << 31  # Of a float.
# These work on each lane alike. They have the builder's method and the width of a lane.
_INTEGER = {
    "paddd": ("add", 32),
    "psubd": ("sub", 32),
    "paddq": ("add", 64),
    "pand": ("and_", 64),
    "por": ("or_", 64),
    "pxor": ("xor", 64),
}
_SHIFTS = {
    "psllq": ("shl", 64),
    "psrlq": ("lshr", 64),
    "psrld": ("lshr", 32),
    "psrad": ("ashr", 32),
}


class VectorLifter:
    def __init__(self, state: StubState) -> None:
        self._state, self._b = state, state.b

    def lift(self, instruction: MachineInstruction) -> None:
        state, b, bits = self._state, self._b, instruction.bits
        target, first, second, *rest = instruction.operands
        match instruction.name, *rest:
            case ["movd_out"]:
                state.write(second, state.resized(state.low(target), bits))
            case ["movq_out" | "movsd_out"] if not isinstance(second, Reg):
                state.write(second, state.low(target))
            case ["movq_out"]:
                state.write_vector(second, (state.low(target), I64(0)))
            case ["movsd_out"]:
                raise refusal("an unusual move")
            case "pextrw", int(lane):
                state.write(target, state.resized(self._lanes(second, 16)[lane & 7], 32))
            case [("cvttsd2si" | "cvtsd2si") as name]:
                x = self._double(state.low(second))
                x = x if name == "cvttsd2si" else intrinsic(b, "rint", x)
                state.write(target, self._truncated(x, bits))
            case ["ucomisd"]:
                x, y = (self._double(state.low(each)) for each in (target, second))
                flags = b.fcmp_unordered("==", x, y), b.fcmp_unordered("<", x, y), I1(0), I1(0)
                for flag, value in zip("ZCOS", flags, strict=True):
                    state.set(flag, value)
            case _:
                state.write_vector(
                    target, self._compute(instruction.name, bits, first, second, *rest)
                )

    def _compute(self, name: str, bits: int, x: Operand, y: Operand, byte: Operand = 0) -> Vector:
        state, b = self._state, self._b
        assert isinstance(byte, int)
        match name:
            case "movdqu":
                return state.vector(y)
            case "movd":
                return state.resized(state.read(y, bits), 64), I64(0)
            case "movq" | "movsd":
                merges = name == "movsd" and isinstance(y, Reg)
                return state.low(y), state.high(x) if merges else I64(0)
            case "movddup":
                return state.low(y), state.low(y)
            case "unpcklpd":
                return state.low(x), state.low(y)
            case "unpckhpd":
                return state.high(x), state.high(y)
            case "pshufd":
                lanes = self._lanes(y, 32)
                return self._packed(lanes[byte >> shift & 3] for shift in (0, 2, 4, 6))
            case "pinsrw":
                lanes = self._lanes(x, 16)
                lanes[byte & 7] = state.read(y, 16)
                return self._packed(lanes)
            case "pandn":
                return self._each(lambda p, q: b.and_(b.not_(p), q), 64, x, y)
            case "rcpps":
                return self._packed(map(self._reciprocal, self._lanes(y, 32)))
            case _ if name in _INTEGER:
                method, width = _INTEGER[name]
                return self._each(getattr(b, method), width, x, y)
            case _ if name in _SHIFTS:
                return self._shifted(*_SHIFTS[name], x, state.low(y))
        return self._compute_floats(name, bits, x, y)

    def _compute_floats(self, name: str, bits: int, x: Operand, y: Operand) -> Vector:
        state, b = self._state, self._b

        def arithmetic(p: ir.Value, q: ir.Value) -> ir.Value:
            type = _FLOAT if p.type == I32 else _DOUBLE
            result = getattr(b, f"f{name[:3]}")(b.bitcast(p, type), b.bitcast(q, type))
            return b.bitcast(result, p.type)

        def converted(integer: ir.Value) -> ir.Value:
            return b.bitcast(b.sitofp(integer, _DOUBLE), I64)

        match name:
            case "cvtsi2sd":
                return converted(state.read(y, bits)), state.high(x)
            case "cvtdq2pd":
                return self._packed(map(converted, self._lanes(y, 32)[:2]))
            case "cvttpd2dq":
                lanes = [self._truncated(self._double(half), 32) for half in state.vector(y)]
                return self._packed([*lanes, I32(0), I32(0)])
            case "sqrtsd":
                return b.bitcast(intrinsic(b, "sqrt", self._double(state.low(y))), I64), state.high(
                    x
                )
            case "mulss":
                low, *others = self._lanes(x, 32)
                return self._packed([arithmetic(low, state.resized(state.low(y), 32)), *others])
            case _ if name.endswith("sd"):
                return arithmetic(state.low(x), state.low(y)), state.high(x)
        return self._each(arithmetic, 64, x, y)

    def _double(self, bits: ir.Value) -> ir.Value:
        return self._b.bitcast(bits, _DOUBLE)

    def _lanes(self, operand: Operand, width: int) -> list[ir.Value]:
        return [
            self._state.resized(self._b.lshr(half, I64(shift)), width)
            for half in self._state.vector(operand)
            for shift in range(0, 64, width)
        ]

    def _packed(self, lanes: Iterable[ir.Value]) -> Vector:
        b = self._b
        parts = [
            b.shl(self._state.resized(lane, 64), I64(index * lane.type.width % 64))
            for index, lane in enumerate(lanes)
        ]
        return reduce(b.or_, parts[: len(parts) // 2]), reduce(b.or_, parts[len(parts) // 2 :])

    def _each(
        self, operation: Callable[..., ir.Value], width: int, x: Operand, y: Operand
    ) -> Vector:
        return self._packed(map(operation, self._lanes(x, width), self._lanes(y, width)))

    def _shifted(self, method: str, width: int, x: Operand, count: ir.Value) -> Vector:
        """Shift each lane. A count that is too large shifts all its bits out."""
        b = self._b
        fits = b.icmp_unsigned("<", count, I64(width))
        count = self._state.resized(b.select(fits, count, I64(width - 1)), width)
        lanes = [getattr(b, method)(lane, count) for lane in self._lanes(x, width)]
        return self._packed(v if method == "ashr" else b.select(fits, v, v.type(0)) for v in lanes)

    def _truncated(self, x: ir.Value, bits: int) -> ir.Value:
        """Convert to an integer. Whatever does not fit gives the least."""
        b, type = self._b, ir.IntType(bits)
        fits = b.fcmp_ordered("<", intrinsic(b, "fabs", x), _DOUBLE(2.0 ** (bits - 1)))
        return b.select(fits, b.fptosi(x, type), type(-1 << bits - 1))

    @cached_property
    def _reciprocals(self) -> tuple[int, int]:
        """Give the offset of their table, and the number of bits in its index."""
        table = sample_reciprocals()
        return self._state.place(table.tobytes()), len(table).bit_length() - 1

    def _reciprocal(self, x: ir.Value) -> ir.Value:
        """Estimate as this processor does. The stubs ask only where no special case arises."""
        b, (offset, bits) = self._b, self._reciprocals
        index = b.lshr(b.and_(x, I32((1 << _MANTISSA) - 1)), I32(_MANTISSA - bits))
        estimate = self._state.look_up(b.add(b.shl(b.zext(index, I64), I64(2)), I64(offset)), 32)
        exponent = b.sub(b.and_(x, I32(_INFINITY)), I32(_ONE))
        return b.or_(b.sub(estimate, exponent), b.and_(x, I32(_SIGN)))

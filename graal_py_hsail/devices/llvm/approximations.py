"""Computes `nsin` and its like on processors that lack them, without branches or calls."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

from llvmlite import ir

from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.devices.llvm.building import I32, intrinsic, shaped_like

Approximations = Mapping[Opcode, Callable[[ir.IRBuilder, ir.Value], ir.Value]]

# Taylor series, each cut where the next term is below half an ulp on the reduced range.
_SINE = [(-1) ** n / math.factorial(2 * n + 1) for n in range(6)]
_EXP2 = [math.log(2) ** n / math.factorial(n) for n in range(8)]
_LOG2 = [2 / math.log(2) / (2 * n + 1) for n in range(5)]

_PI_HIGH = 3.140625  # Few enough bits that its product with a small integer is exact.
_ROUNDER = 1.5 * 2**23  # Adding it rounds to an integer, which the sum's low bits then hold.
_ROUNDER_BITS = 0x4B400000
_SQRT_HALF_BITS = 0x3F3504F3
_FRACTION_BITS = 23
_BIAS = 127


def _bits(b: ir.IRBuilder, x: ir.Value) -> ir.Value:
    return b.bitcast(x, shaped_like(x, I32))


def _polynomial(b: ir.IRBuilder, x: ir.Value, coefficients: Sequence[float]) -> ir.Value:
    total = x.type(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = intrinsic(b, "fmuladd", total, x, x.type(coefficient))
    return total


def _clamp(b: ir.IRBuilder, x: ir.Value, low: float, high: float) -> ir.Value:
    """Limit a float to a range. NaN stays NaN."""
    x = b.select(b.fcmp_ordered("<", x, x.type(low)), x.type(low), x)
    return b.select(b.fcmp_ordered(">", x, x.type(high)), x.type(high), x)


def _shifted_sine(b: ir.IRBuilder, x: ir.Value, half_turns: float) -> ir.Value:
    """Compute sin(x + half_turns * pi), as (-1)^k sin(r) with r within pi / 2 of zero."""
    real = x.type
    turns = intrinsic(b, "fmuladd", x, real(1 / math.pi), real(half_turns))
    rounded = b.fadd(turns, real(_ROUNDER))
    multiple = b.fsub(b.fsub(rounded, real(_ROUNDER)), real(half_turns))
    r = intrinsic(b, "fmuladd", multiple, real(-_PI_HIGH), x)
    r = intrinsic(b, "fmuladd", multiple, real(_PI_HIGH - math.pi), r)
    r = _clamp(b, r, -2.0, 2.0)  # Reduction fails for huge x; the result stays bounded even so.
    sine = _bits(b, b.fmul(r, _polynomial(b, b.fmul(r, r), _SINE)))
    return b.bitcast(b.xor(sine, b.shl(_bits(b, rounded), sine.type(31))), real)


def _exp2(b: ir.IRBuilder, x: ir.Value) -> ir.Value:
    real, integer = x.type, shaped_like(x, I32)
    x = _clamp(b, x, -152.0, 129.0)
    rounded = b.fadd(x, real(_ROUNDER))
    result = _polynomial(b, b.fsub(x, b.fsub(rounded, real(_ROUNDER))), _EXP2)
    exponent = b.sub(_bits(b, rounded), integer(_ROUNDER_BITS))
    half = b.ashr(exponent, integer(1))
    for part in (half, b.sub(exponent, half)):  # 2^exponent itself may be out of range.
        scale = b.shl(b.add(part, integer(_BIAS)), integer(_FRACTION_BITS))
        result = b.fmul(result, b.bitcast(scale, real))
    return result


def _log2(b: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """Compute log2 of x = m * 2^e, by ln m = 2 atanh((m - 1) / (m + 1)).

    The exponent is chosen so that m lies within a factor sqrt(2) of one.
    """
    real, integer = x.type, shaped_like(x, I32)
    subnormal = b.fcmp_ordered("<", x, real(2.0 ** (1 - _BIAS)))
    bits = _bits(b, b.select(subnormal, b.fmul(x, real(2.0**_FRACTION_BITS)), x))
    e = b.ashr(b.sub(bits, integer(_SQRT_HALF_BITS)), integer(_FRACTION_BITS))
    m = b.bitcast(b.sub(bits, b.shl(e, integer(_FRACTION_BITS))), real)
    e = b.sub(e, b.select(subnormal, integer(_FRACTION_BITS), integer(0)))
    s = b.fdiv(b.fsub(m, real(1.0)), b.fadd(m, real(1.0)))
    result = intrinsic(b, "fmuladd", s, _polynomial(b, b.fmul(s, s), _LOG2), b.sitofp(e, real))
    result = b.select(b.fcmp_ordered("==", x, real(math.inf)), x, result)
    result = b.select(b.fcmp_ordered("==", x, real(0.0)), real(-math.inf), result)
    return b.select(b.fcmp_unordered("<", x, real(0.0)), real(math.nan), result)


POLYNOMIALS: Approximations = {
    Opcode.NSIN: lambda b, x: _shifted_sine(b, x, 0.0),
    Opcode.NCOS: lambda b, x: _shifted_sine(b, x, 0.5),
    Opcode.NEXP2: _exp2,
    Opcode.NLOG2: _log2,
    # The instructions that estimate a root differ between processors. These round alike on all.
    Opcode.NRSQRT: lambda b, x: b.fdiv(x.type(1.0), intrinsic(b, "sqrt", x)),
}

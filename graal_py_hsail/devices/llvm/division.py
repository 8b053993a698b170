"""Divides vectors of integers exactly by way of doubles, since no processor does so directly."""

from __future__ import annotations

from llvmlite import ir

from graal_py_hsail.devices.llvm.building import I1, intrinsic, shaped_like

# Three roundings change a smaller quotient by less than a half.
_LARGEST_QUOTIENT = 1 << 50
# What an estimate leaves over may be twice the divisor, and must still fit in a signed long.
_LARGEST_DIVISOR = 1 << 62


def divide_ints(
    b: ir.IRBuilder, x: ir.Value, y: ir.Value, signed: bool
) -> tuple[ir.Value, ir.Value]:
    """Give the quotients and the remainders of integers of 32 bits."""
    real = shaped_like(x, ir.DoubleType())
    to_real, to_integer = (b.sitofp, b.fptosi) if signed else (b.uitofp, b.fptoui)
    estimate = b.fdiv(to_real(x, real), to_real(y, real))
    # Converting what does not fit would be poison. -2^31 gives MIN / -1 its remainder of 0.
    fits = b.fcmp_ordered("<", intrinsic(b, "fabs", estimate), real(2.0 ** (32 - signed)))
    quotient = to_integer(b.select(fits, estimate, real(-(2.0**31) * signed)), x.type)
    return quotient, b.sub(x, b.mul(quotient, y))


def suits_any_long(divisor: int) -> bool:
    """Tell whether `divide_longs` is right for a constant, and better than a shift or a product."""
    is_power_of_two = divisor & divisor - 1 == 0
    return (
        divisor * _LARGEST_QUOTIENT > 1 << 64 and divisor < _LARGEST_DIVISOR and not is_power_of_two
    )


def divide_longs(b: ir.IRBuilder, x: ir.Value, y: ir.Value) -> tuple[ir.Value, ir.Value, ir.Value]:
    """Give the quotients and remainders of signed longs, and the lanes in which they are wrong."""
    real, long = shaped_like(x, ir.DoubleType()), x.type
    top, bottom = (intrinsic(b, "abs", each, I1(0)) for each in (x, y))
    estimate = b.fdiv(b.uitofp(top, real), b.uitofp(bottom, real))
    fits = b.and_(
        b.fcmp_ordered("<", estimate, real(float(_LARGEST_QUOTIENT))),
        b.icmp_unsigned("<", bottom, long(_LARGEST_DIVISOR)),
    )
    guess = b.fptoui(b.select(fits, estimate, real(0.0)), long)
    rest = b.sub(top, b.mul(guess, bottom))
    is_over, is_under = b.icmp_signed("<", rest, long(0)), b.icmp_signed(">=", rest, bottom)
    quotient = b.add(guess, b.sub(b.zext(is_under, long), b.zext(is_over, long)))
    remainder = b.select(
        is_over, b.add(rest, bottom), b.select(is_under, b.sub(rest, bottom), rest)
    )

    def signed_as(size: ir.Value, model: ir.Value) -> ir.Value:
        return b.select(b.icmp_signed("<", model, long(0)), b.sub(long(0), size), size)

    return signed_as(quotient, b.xor(x, y)), signed_as(remainder, x), b.not_(fits)

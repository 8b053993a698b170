"""Says what each computational opcode means in LLVM, on scalars and on vectors alike.

No operation traps or yields poison, whatever its sources, so lanes that are switched off may hold
anything. Floats carry no fast-math flags, so LLVM neither fuses nor reassociates them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from llvmlite import ir

from graal_py_hsail.asm.instructions import Comparison, Opcode, Role, Rounding, Type
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.devices.llvm.approximations import POLYNOMIALS, Approximations
from graal_py_hsail.devices.llvm.building import (
    I1,
    intrinsic,
    memory_type,
    register_type,
    reinterpret,
    resize,
    shaped_like,
    width_of,
)


def compute(
    builder: ir.IRBuilder,
    instruction: Instruction,
    sources: Sequence[ir.Value],
    approximations: Approximations = POLYNOMIALS,
) -> ir.Value:
    """Emit an instruction whose opcode is in OPERATIONS, and give its result.

    The sources are all scalars or all vectors of one length, each an integer or a float as wide as
    its register. So is the result.
    """
    typed = [
        reinterpret(builder, source, instruction.type_of(role))
        for role, source in zip(instruction.roles[1:], sources, strict=True)
    ]
    types = instruction.type_of(Role.DEST), instruction.type_of(Role.SOURCE)
    site = _Site(builder, instruction, *types, approximations)
    return OPERATIONS[instruction.opcode](site, *typed)


@dataclass(slots=True)
class _Site:
    builder: ir.IRBuilder
    instruction: Instruction
    type: Type
    source_type: Type
    approximations: Approximations


_Operation = Callable[..., ir.Value]  # Takes a _Site and then the sources.


def _plain(method: Callable[..., ir.Value]) -> _Operation:
    return lambda site, *sources: method(site.builder, *sources)


def _intrinsic(name: str) -> _Operation:
    return lambda site, *sources: intrinsic(site.builder, name, *sources)


def _either(integer: _Operation, real: _Operation) -> _Operation:
    return lambda site, *sources: (real if site.type.is_float else integer)(site, *sources)


def _extreme(name: str) -> _Operation:
    """Make min or max. Like HSAIL, and unlike `minnum`, `minimumnum` always puts -0 below +0."""

    def integer(site: _Site, x: ir.Value, y: ir.Value) -> ir.Value:
        return intrinsic(site.builder, ("s" if site.type.is_signed else "u") + name, x, y)

    return _either(integer, _intrinsic(f"{name}imumnum"))


def _safe_divisor(site: _Site, y: ir.Value) -> tuple[ir.Value, ir.Value]:
    """Test whether dividing by y can trap, as by 0 and -1 it can, and give y with 1 for those."""
    b, one = site.builder, y.type(1)
    if site.type.is_signed:
        traps = b.icmp_unsigned("<=", b.add(y, one), one)
    else:
        traps = b.icmp_unsigned("==", y, y.type(0))
    return traps, b.select(traps, one, y)


def _divide(site: _Site, x: ir.Value, y: ir.Value) -> ir.Value:
    b = site.builder
    traps, divisor = _safe_divisor(site, y)
    if site.type.is_signed:
        return b.select(traps, b.neg(x), b.sdiv(x, divisor))
    return b.udiv(x, divisor)


def _remainder(site: _Site, x: ir.Value, y: ir.Value) -> ir.Value:
    _, divisor = _safe_divisor(site, y)
    return (site.builder.srem if site.type.is_signed else site.builder.urem)(x, divisor)


def _multiply_high(site: _Site, x: ir.Value, y: ir.Value) -> ir.Value:
    b, bits = site.builder, site.type.bits
    product = b.mul(*(resize(b, factor, 2 * bits, site.type.is_signed) for factor in (x, y)))
    return resize(b, b.lshr(product, product.type(bits)), bits)


def _shift_count(site: _Site, count: ir.Value) -> ir.Value:
    bits = site.type.bits
    return resize(site.builder, site.builder.and_(count, count.type(bits - 1)), bits)


def _shift_right(site: _Site, x: ir.Value, count: ir.Value) -> ir.Value:
    shift = site.builder.ashr if site.type.is_signed else site.builder.lshr
    return shift(x, _shift_count(site, count))


def _count_zeros(b: ir.IRBuilder, name: str, x: ir.Value) -> ir.Value:
    """Count leading or trailing zeros. HSAIL gives -1 where no bit is set."""
    count = resize(b, intrinsic(b, name, x, I1(0)), 32)
    return b.select(b.icmp_unsigned("==", x, x.type(0)), count.type(-1), count)


def _first_bit(site: _Site, x: ir.Value) -> ir.Value:
    b = site.builder
    if site.source_type.is_signed:  # The first bit that differs from the sign.
        x = b.xor(x, b.ashr(x, x.type(width_of(x.type) - 1)))
    return _count_zeros(b, "ctlz", x)


def _approximate(site: _Site, x: ir.Value) -> ir.Value:
    return site.approximations[site.instruction.opcode](site.builder, x)


_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def _compare(site: _Site, x: ir.Value, y: ir.Value) -> ir.Value:
    b, comparison, source = site.builder, site.instruction.comparison, site.source_type
    assert comparison is not None
    if comparison in (Comparison.NAN, Comparison.NUM):
        holds = b.fcmp_ordered("uno" if comparison is Comparison.NAN else "ord", x, y)
    else:
        if source.is_float:
            compare = b.fcmp_unordered if comparison.endswith("u") else b.fcmp_ordered
        else:
            compare = b.icmp_signed if source.is_signed else b.icmp_unsigned
        holds = compare(_RELATIONS[comparison[:2]], x, y)
    result = shaped_like(x, register_type(site.type))
    return b.uitofp(holds, result) if site.type.is_float else b.sext(holds, result)


def _convert(site: _Site, x: ir.Value) -> ir.Value:
    b, type, source = site.builder, site.type, site.source_type
    result = shaped_like(x, memory_type(type))
    if source.is_float:
        if type.is_float:
            return b.fpext(x, result) if type.bits > source.bits else b.fptrunc(x, result)
        if type is Type.B1:
            return b.fcmp_unordered("!=", x, x.type(0.0))
        x = _float_to_integer(site, x)
    else:
        x = resize(b, x, source.bits)
        if type.is_float:
            return b.sitofp(x, result) if source.is_signed else b.uitofp(x, result)
        if type is Type.B1:
            return b.icmp_unsigned("!=", x, x.type(0))
        x = resize(b, x, type.bits, source.is_signed)
    return resize(b, x, max(type.bits, 32), type.is_signed)


_ROUNDINGS = {Rounding.NEARI: "roundeven", Rounding.UPI: "ceil", Rounding.DOWNI: "floor"}


def _float_to_integer(site: _Site, x: ir.Value) -> ir.Value:
    """Convert with saturation, spelled out since x86 takes `llvm.fptosi.sat` lane by lane."""
    b, type = site.builder, site.type
    if site.instruction.rounding in _ROUNDINGS:
        x = intrinsic(b, _ROUNDINGS[site.instruction.rounding], x)
    integer = shaped_like(x, memory_type(type))
    low = -(1 << type.bits - 1) if type.is_signed else 0
    limit = low + (1 << type.bits)  # Like `low`, exact as a float.
    result = b.fptosi(x, integer) if type.is_signed else b.fptoui(x, integer)
    result = b.select(b.fcmp_ordered("<=", x, x.type(float(low))), integer(low), result)
    result = b.select(b.fcmp_ordered(">=", x, x.type(float(limit))), integer(limit - 1), result)
    return b.select(b.fcmp_ordered("uno", x, x), integer(0), result)


_B = ir.IRBuilder

OPERATIONS: dict[Opcode, _Operation] = {
    Opcode.ADD: _either(_plain(_B.add), _plain(_B.fadd)),
    Opcode.SUB: _either(_plain(_B.sub), _plain(_B.fsub)),
    Opcode.MUL: _either(_plain(_B.mul), _plain(_B.fmul)),
    Opcode.DIV: _either(_divide, _plain(_B.fdiv)),
    Opcode.REM: _remainder,
    Opcode.MULHI: _multiply_high,
    Opcode.MAD: lambda site, x, y, z: site.builder.add(site.builder.mul(x, y), z),
    Opcode.MIN: _extreme("min"),
    Opcode.MAX: _extreme("max"),
    Opcode.NEG: _either(_plain(_B.neg), _plain(_B.fneg)),
    Opcode.ABS: _either(
        lambda site, x: intrinsic(site.builder, "abs", x, I1(0)), _intrinsic("fabs")
    ),
    Opcode.AND: _plain(_B.and_),
    Opcode.OR: _plain(_B.or_),
    Opcode.XOR: _plain(_B.xor),
    Opcode.NOT: lambda site, x: site.builder.xor(x, x.type(-1)),
    Opcode.SHL: lambda site, x, count: site.builder.shl(x, _shift_count(site, count)),
    Opcode.SHR: _shift_right,
    Opcode.POPCOUNT: lambda site, x: resize(site.builder, intrinsic(site.builder, "ctpop", x), 32),
    Opcode.FIRSTBIT: _first_bit,
    Opcode.LASTBIT: lambda site, x: _count_zeros(site.builder, "cttz", x),
    Opcode.BITREV: _intrinsic("bitreverse"),
    Opcode.SQRT: _intrinsic("sqrt"),
    Opcode.FMA: _intrinsic("fma"),
    Opcode.COPYSIGN: _intrinsic("copysign"),
    Opcode.FLOOR: _intrinsic("floor"),
    Opcode.CEIL: _intrinsic("ceil"),
    Opcode.RINT: _intrinsic("roundeven"),
    Opcode.TRUNC: _intrinsic("trunc"),
    **dict.fromkeys(POLYNOMIALS, _approximate),
    Opcode.MOV: lambda site, x: x,
    Opcode.CMOV: _plain(_B.select),
    Opcode.CMP: _compare,
    Opcode.CVT: _convert,
}

"""The reciprocal square root of a float, computed in doubles: `(float) (1 / sqrt((double) x))`.

That is how a language whose `sqrt` takes a double normalises a vector, and on a GPU it costs a long
square root and a long division. Refining the hardware's single-precision estimate gives the same
bits for a fraction of the work. Whether it does so for every input depends on the estimate, so the
rewrite is made only for architectures on which the tests have compared all 2^32 of them.
"""

from __future__ import annotations

from functools import partial

from llvmlite import ir

from graal_py_hsail.asm.instructions import Type
from graal_py_hsail.devices.llvm.values import call_external, constant, intrinsic

VERIFIED_ARCHITECTURES = (90,)

_ONE = constant(Type.F64, 0x3FF0000000000000)
_ROOT_SCALE = 2.0**25  # Its square takes any finite float to where no product below underflows.


def match_reciprocal_root(value: ir.Value) -> ir.Value | None:
    """The float x, if `value` is the double 1 / sqrt(x)."""
    match value:
        case ir.Instruction(
            opname="fdiv",
            operands=(
                ir.Constant() as numerator,
                ir.CallInstr(
                    callee=ir.Function(name="llvm.sqrt.f64"),
                    args=(ir.CastInstr(opname="fpext", operands=(x,)),),
                ),
            ),
        ) if numerator == _ONE:
            return x
    return None


def reciprocal_root(b: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """With e = 1 - x y^2 for an estimate y, the root is y (1 + e / 2 + 3 e^2 / 8 + ...)."""
    real, fma = x.type, partial(intrinsic, b, "fma")
    small = b.fcmp_ordered("<", x, real(1.0))
    x = b.fmul(x, b.select(small, real(_ROOT_SCALE**2), real(_ROOT_SCALE**-2)))
    y = call_external(b, "llvm.nvvm.rsqrt.approx.ftz.f", real, x)
    square = b.fmul(y, y)
    e = fma(b.fneg(x), fma(y, y, b.fneg(square)), fma(b.fneg(x), square, real(1.0)))
    root = fma(fma(e, real(0.375), real(0.5)), b.fmul(y, e), y)
    # Refining 0 or infinity gives NaN, but there the estimate is exact.
    root = b.select(b.fcmp_ordered("ord", root, root), root, y)
    return b.fmul(root, b.select(small, real(_ROOT_SCALE), real(1 / _ROOT_SCALE)))

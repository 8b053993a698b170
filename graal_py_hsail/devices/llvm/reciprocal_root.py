"""The reciprocal square root of a float, computed in doubles: `(float) (1 / sqrt((double) x))`.

That is how a language whose `sqrt` takes a double normalises a vector, and it costs a long square
root and a long division. Refining a single-precision estimate gives the same bits for a fraction of
the work. Whether it does so for every input depends on the estimate, so a device makes the rewrite
only with an estimate for which the tests have compared all 2^32 of them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from llvmlite import ir

from graal_py_hsail.asm.instructions import Opcode, Type
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.devices.llvm.building import I64, constant, intrinsic

Estimate = Callable[[ir.IRBuilder, ir.Value], ir.Value]

_ONE_BITS = I64(0x3FF0000000000000)
_ONE = constant(Type.F64, _ONE_BITS.constant)
_ROOT_SCALE = 2.0**25  # Its square takes any finite float to where no product below underflows.


def reciprocal_root(
    b: ir.IRBuilder, instruction: Instruction, sources: Sequence[ir.Value], estimate: Estimate
) -> ir.Value | None:
    """The instruction's result, if it is the last step of such a root. On scalars or vectors."""
    if instruction.opcode is Opcode.CVT and instruction.type is Type.F32:
        match sources[0]:
            case ir.Instruction(
                opname="fdiv",
                operands=(
                    numerator,
                    ir.CallInstr(
                        callee=ir.Function(name=name),
                        args=(ir.CastInstr(opname="fpext", operands=(x,)),),
                    ),
                ),
            ) if name.startswith("llvm.sqrt.") and _is_one(numerator):
                return _refine(b, x, estimate)
    return None


def _is_one(value: ir.Value) -> bool:
    if isinstance(value, ir.CastInstr) and value.opname == "bitcast":
        return _is_one(value.operands[0])
    if not isinstance(value, ir.Constant):
        return False
    lanes = value.constant if isinstance(value.constant, list) else [value]
    return all(lane in (_ONE, _ONE_BITS) for lane in lanes)


def _refine(b: ir.IRBuilder, x: ir.Value, estimate: Estimate) -> ir.Value:
    """With e = 1 - x y^2 for an estimate y, the root is y (1 + e / 2 + 3 e^2 / 8 + ...)."""
    real, fma = x.type, partial(intrinsic, b, "fma")
    small = b.fcmp_ordered("<", x, real(1.0))
    x = b.fmul(x, b.select(small, real(_ROOT_SCALE**2), real(_ROOT_SCALE**-2)))
    y = estimate(b, x)
    square = b.fmul(y, y)
    e = fma(b.fneg(x), fma(y, y, b.fneg(square)), fma(b.fneg(x), square, real(1.0)))
    root = fma(fma(e, real(0.375), real(0.5)), b.fmul(y, e), y)
    # Refining 0 or infinity gives NaN, but there the estimate is exact.
    root = b.select(b.fcmp_ordered("ord", root, root), root, y)
    return b.fmul(root, b.select(small, real(_ROOT_SCALE), real(1 / _ROOT_SCALE)))

"""Rewrites the reciprocal root of a float that goes through doubles: `(float) (1 / sqrt(x))`.

That is how a language whose `sqrt` takes a double normalises a vector, and it costs a long square
root and a long division. Refining the estimate of `nrsqrt` gives the same bits for a fraction of
the work. Whether it does so for every input depends on the estimate, so a device asks for the
rewrite only with an estimate for which the tests have compared all 2^32 of them.
"""

from __future__ import annotations

import struct
from collections import Counter
from functools import partial

from graal_py_hsail.asm.instructions import Comparison, Opcode, RegisterKind, Type
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.devices.ssa.construction import build_ssa
from graal_py_hsail.devices.ssa.form import SSAFunction, Step, Value

# From the last step to the first. Each takes the result of the next as its last source.
_CHAIN = (
    (Opcode.CVT, Type.F32, Type.F64),
    (Opcode.DIV, Type.F64, None),
    (Opcode.SQRT, Type.F64, None),
    (Opcode.CVT, Type.F64, Type.F32),
)
_DOUBLE_ONE = 0x3FF0000000000000
_ROOT_SCALE = 2.0**25  # Its square takes any finite float to where no product below underflows.


def refine_roots(code: SSAFunction) -> SSAFunction:
    """Give the function with its reciprocal roots rewritten. The one passed in stays as it is."""
    if not any(map(_chain, code.steps())):
        return code
    code, replaced = build_ssa(code.function, code.suspending), list[Step]()
    for block in code.cfg.blocks:
        steps: list[Step] = []
        for step in block.steps:
            chain = _chain(step)
            steps += _Refinement(step).of(chain[-1].sources[0]) if chain else [step]
            replaced += chain[1:]
        block.steps = steps
    _remove_unused(code, replaced)
    return code


def _chain(last: Step) -> list[Step]:
    """Give the steps of _CHAIN if they end with this one, and otherwise none."""
    chain: list[Step] = []
    step: Step | None = last
    for opcode, type, source_type in _CHAIN:
        if not (step and isinstance(form := step.statement, Instruction) and form.opcode is opcode):
            return []
        if (form.type, form.source_type) != (type, source_type):
            return []
        chain.append(step)
        step = step.sources[-1].step
    return chain if chain[1].sources[0].bits == _DOUBLE_ONE else []


def _remove_unused(code: SSAFunction, candidates: list[Step]) -> None:
    """Remove the candidates whose results nothing uses. A user comes before what it uses."""
    uses: Counter[Value] = Counter()
    for block in code.cfg.blocks:
        for step in (*block.steps, block.end):
            uses.update([*step.inputs, *(old for old, _ in step.kept)])
        uses.update(value for values in block.arguments.values() for value in values)
    unused: set[Step] = set()
    for step in candidates:
        if step not in unused and not uses[step.results[0]]:
            unused.add(step)
            uses.subtract(step.sources)
    for block in code.cfg.blocks:
        block.steps = [step for step in block.steps if step not in unused]


class _Refinement:
    """Makes the steps that replace the last one of a chain, and that define its result."""

    def __init__(self, replaced: Step) -> None:
        (self._result,) = replaced.results
        self._origin = replaced.statement.origin
        self._steps: list[Step] = []

    def of(self, x: Value) -> list[Step]:
        """Refine an estimate y of the root to y (1 + e / 2 + 3 e^2 / 8), with e = 1 - x y^2."""
        mul, fma, neg, select = (
            partial(self._add, opcode)
            for opcode in (Opcode.MUL, Opcode.FMA, Opcode.NEG, Opcode.CMOV)
        )
        small = self._add(Opcode.CMP, x, 1.0, comparison=Comparison.LT)
        x = mul(x, select(small, _ROOT_SCALE**2, _ROOT_SCALE**-2))
        y = self._add(Opcode.NRSQRT, x)
        square, minus_x = mul(y, y), neg(x)
        e = fma(minus_x, fma(y, y, neg(square)), fma(minus_x, square, 1.0))
        root = fma(fma(e, 0.375, 0.5), mul(y, e), y)
        # Refining 0 or infinity gives NaN, but there the estimate is exact.
        root = select(self._add(Opcode.CMP, root, root, comparison=Comparison.NUM), root, y)
        mul(root, select(small, _ROOT_SCALE, 1 / _ROOT_SCALE))
        self._steps[-1].results, self._result.step = [self._result], self._steps[-1]
        return self._steps

    def _add(
        self, opcode: Opcode, *sources: Value | float, comparison: Comparison | None = None
    ) -> Value:
        type, source_type = (Type.B1, Type.F32) if comparison else (Type.F32, None)
        form = Instruction(opcode, type, (), source_type, comparison, origin=self._origin)
        step = Step(form, [_constant(s) if isinstance(s, float) else s for s in sources])
        step.results = [Value(type.register_kind, None, step, self._result.loop)]
        self._steps.append(step)
        return step.results[0]


def _constant(number: float) -> Value:
    return Value(RegisterKind.S, int.from_bytes(struct.pack("<f", number), "little"))

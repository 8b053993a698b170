"""Finds the loads that a lane would repeat in a loop, with the same result each time.

LLVM cannot hoist them, since they are behind checks and depend on a mask that may shrink. A gather
costs as much as dozens of operations, so a widened loop remembers which lanes have done theirs.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from graal_py.graph.cfg import Loop
from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.devices.ssa.form import SSABlock, Step, Value, encloses
from graal_py_hsail.devices.ssa.regions import Region


def invariant_loads(regions: Sequence[Region]) -> dict[Step, Loop[SSABlock]]:
    """Map each such load to the outermost loop in which neither its address nor its memory changes.

    This is a proof, which no hint could replace. What only the compiler knows about the memory
    comes as the `const` of a load.
    """
    loads: dict[Step, Loop[SSABlock]] = {}
    loops = dict.fromkeys(region.loop for region in regions if region.loop)
    for loop in sorted(loops, key=lambda loop: -loop.depth):
        # The steps of guards do not count: the lanes that run them never come back.
        steps = [s for r in regions if r.is_in(loop) for s in r.body if isinstance(s, Step)]
        is_quiet = not any(step.has_effect for step in steps)
        steps = [step for step in steps if _repeats(step, is_quiet)]
        loads |= {step: loop for step in _invariant(steps, loop) if step.opcode is Opcode.LD}
    return loads


def _repeats(step: Step, is_quiet: bool) -> bool:
    """Tell whether the same inputs give the same results, in a loop that may have no effects."""
    match step.statement:
        case Instruction(Opcode.LD, constant=constant):
            return constant or is_quiet
    return not step.has_effect and step.opcode is not Opcode.ATOMIC


def _invariant(steps: list[Step], loop: Loop[SSABlock]) -> Iterator[Step]:
    known: set[Value] = set()
    for step in steps:
        if all(value in known or not encloses(loop, value.loop) for value in step.inputs):
            known.update(step.results)
            yield step

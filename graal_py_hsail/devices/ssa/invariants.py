"""Finds the loads that a lane would repeat in a loop, with the same result each time.

LLVM cannot hoist them, since they are behind checks and depend on a mask that may shrink. A gather
costs as much as dozens of operations, so a widened loop remembers which lanes have done theirs.
"""

from __future__ import annotations

from collections.abc import Sequence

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
        invariant = LoopInvariants(regions, loop).steps
        loads |= {step: loop for step in invariant if step.opcode is Opcode.LD}
    return loads


class LoopInvariants:
    """Holds the values that are the same for a lane throughout a loop, and the steps of those."""

    def __init__(self, regions: Sequence[Region], loop: Loop[SSABlock]) -> None:
        # The steps of guards do not count: the lanes that run them never come back.
        steps = [s for r in regions if r.is_in(loop) for s in r.body if isinstance(s, Step)]
        self._loop = loop
        self._is_quiet = not any(step.has_effect for step in steps)
        self._known: set[Value] = set()
        self.steps: list[Step] = []
        for step in filter(self.repeats, steps):
            if all(value in self for value in step.inputs):
                self._known.update(step.results)
                self.steps.append(step)

    def __contains__(self, value: Value) -> bool:
        return value in self._known or not encloses(self._loop, value.loop)

    def repeats(self, step: Step) -> bool:
        """Tell whether the same inputs give a step the same results anywhere in the loop."""
        match step.statement:
            case Instruction(Opcode.LD, constant=constant):
                return constant or self._is_quiet
        return not step.has_effect and step.opcode is not Opcode.ATOMIC

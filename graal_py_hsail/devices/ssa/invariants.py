"""Finds the loads that a lane would repeat in a loop, with the same result each time.

LLVM cannot hoist them, since they are behind checks and depend on a mask that may shrink. A gather
costs as much as dozens of operations, so a widened loop remembers which lanes have done theirs.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from graal_py.graph.cfg import Loop
from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.devices.flow import HSAILBlock
from graal_py_hsail.devices.llvm.operations import OPERATIONS
from graal_py_hsail.devices.llvm.target import QUERIES
from graal_py_hsail.devices.ssa.regions import Region, Step, Value, encloses

WITHOUT_EFFECT = {*OPERATIONS, *QUERIES, Opcode.LD, Opcode.LDA, Opcode.NOP}


def invariant_loads(regions: Sequence[Region]) -> dict[Step, Loop[HSAILBlock]]:
    """Each with the outermost loop in which neither its address nor memory changes."""
    loads: dict[Step, Loop[HSAILBlock]] = {}
    for loop in sorted({r.loop for r in regions if r.loop}, key=lambda loop: -loop.depth):
        # The steps of guards do not count: the lanes that run them never come back.
        steps = [s for r in regions if r.is_in(loop) for s in r.body if isinstance(s, Step)]
        if all(step.opcode in WITHOUT_EFFECT for step in steps):
            loads |= {step: loop for step in _invariant(steps, loop) if step.opcode is Opcode.LD}
    return loads


def _invariant(steps: list[Step], loop: Loop[HSAILBlock]) -> Iterator[Step]:
    known: set[Value] = set()
    for step in steps:
        if all(value in known or not encloses(loop, value.loop) for value in step.reads.values()):
            known.update(step.writes.values())
            yield step

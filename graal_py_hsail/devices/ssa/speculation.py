"""Chooses the guesses about shapes on which a second, optimistic version of a kernel relies.

Most gangs are full and lie well inside their matrix. For them a clamped index is consecutive and a
test for the border is uniform, so they need neither masks nor gathers. The optimistic version tests
each such guess once. If one is wrong, the gang has had no effect yet, and starts again in the
general version.
"""

from __future__ import annotations

from collections.abc import Sequence

from graal_py_hsail.asm.instructions import Opcode, Segment
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.devices.ssa.divergence import Divergence
from graal_py_hsail.devices.ssa.invariants import WITHOUT_EFFECT
from graal_py_hsail.devices.ssa.regions import Guard, Region, Step, addresses

_GUESSING = (
    *(Opcode.DIV, Opcode.REM, Opcode.SHR, Opcode.AND),
    *(Opcode.MIN, Opcode.MAX, Opcode.CMOV, Opcode.CMP),
)


def restartable(regions: Sequence[Region]) -> list[Step | Guard]:
    """What runs before the first effect and before the end of the first loop."""
    found: list[Step | Guard] = []
    for region in regions:
        loop = [r for r in regions if r.is_in(region.loop)] if region.loop else []
        if region.is_latch or any(_has_effect(item) for r in loop for item in r.body):
            break
        for item in region.body:
            if _has_effect(item):
                return found
            found.append(item)
    return found


def _has_effect(item: Step | Guard) -> bool:
    """A guard that fails can restart the gang instead."""
    if isinstance(item, Guard) or item.opcode in WITHOUT_EFFECT:
        return False
    statement = item.statement
    return not (isinstance(statement, Instruction) and statement.segment is Segment.PRIVATE)


def choose_guesses(regions: Sequence[Region], general: Divergence) -> set[Step]:
    """Those that an address or a branch depends on, and that are cheap to be wrong about."""
    wanted: set[Step] = set()
    pending = [address for _, address in addresses(regions)]
    pending += filter(None, (region.selector for region in regions))
    while pending:
        value = pending.pop()
        if value.step and value.step not in wanted and general.shape(value).stride is not None:
            wanted.add(value.step)
            pending += value.step.sources or value.step.reads.values()

    def fails_early(step: Step) -> bool:
        """In a loop a guess could hold until the last trip, unless both sides move as one."""
        strides = {general.shape(source).stride for source in step.sources}
        in_loop = any(value.loop for value in step.writes.values())
        return not in_loop or (step.opcode is Opcode.CMP and len(strides) == 1)

    steps = (item for item in restartable(regions) if isinstance(item, Step) and item in wanted)
    return {step for step in steps if step.opcode in _GUESSING and fails_early(step)}


def streams_in_loop(regions: Sequence[Region], facts: Divergence) -> bool:
    """Whether a loop has evenly spaced accesses, which are quicker if the gang is known full."""
    return any(facts.shape(a).stride for _, a in addresses([r for r in regions if r.loop]))

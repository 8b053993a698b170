"""Chooses the guesses about shapes on which a second, optimistic version of a kernel relies.

Most gangs are full and lie well inside their matrix. For them a clamped index is consecutive and a
test for the border is uniform, so they need neither masks nor gathers. The optimistic version tests
each such guess once. If one is wrong, the gang has had no effect yet, and starts again in the
general version.
"""

from __future__ import annotations

from collections.abc import Sequence

from graal_py_hsail.asm.instructions import Opcode, Segment
from graal_py_hsail.devices.ssa.addressing import addresses
from graal_py_hsail.devices.ssa.divergence import Divergence
from graal_py_hsail.devices.ssa.form import Step
from graal_py_hsail.devices.ssa.regions import Guard, Region

_GUESSING = (
    *(Opcode.DIV, Opcode.REM, Opcode.SHR, Opcode.AND),
    *(Opcode.MIN, Opcode.MAX, Opcode.CMOV, Opcode.CMP),
)


def restartable(regions: Sequence[Region]) -> list[Step | Guard]:
    """List what runs before the first effect and before the end of the first loop.

    An outer loop comes back to that code. So the later guards in it must restart the gang too, or
    what they did would be done twice.
    """
    found: list[Step | Guard] = []
    for region in regions:
        loop = [r for r in regions if r.is_in(region.loop)] if region.loop else []
        if any(_has_effect(item) for r in loop for item in r.body):
            break
        if region.is_latch:
            return [*found, *_later_guards(regions, region)]
        for item in region.body:
            if _has_effect(item):
                return found
            found.append(item)
    return found


def _later_guards(regions: Sequence[Region], latch: Region) -> list[Guard]:
    """List the guards that do something, from a latch to the end of its outermost loop."""
    loop = latch.loop
    while loop and loop.parent:
        loop = loop.parent
    items = (
        item for region in regions[latch.index :] if region.is_in(loop) for item in region.body
    )
    return [item for item in items if isinstance(item, Guard) and (item.steps or item.tail)]


def _has_effect(item: Step | Guard) -> bool:
    """Tell whether a restart would repeat an effect. A guard that fails can restart instead."""
    return isinstance(item, Step) and item.has_effect and item.segment is not Segment.PRIVATE


def choose_guesses(regions: Sequence[Region], general: Divergence) -> set[Step]:
    """Choose the guesses that an address or a branch depends on, and that fail early if at all."""
    wanted: set[Step] = set()
    pending = [address for _, address in addresses(regions)]
    pending += filter(None, (region.selector for region in regions))
    while pending:
        value = pending.pop()
        if value.step and value.step not in wanted and general.shape(value).stride is not None:
            wanted.add(value.step)
            pending += value.step.inputs

    def fails_early(step: Step) -> bool:
        # In a loop a guess could hold until the last trip, unless both sides move as one.
        strides = {general.shape(source).stride for source in step.sources}
        in_loop = any(value.loop for value in step.results)
        return not in_loop or (step.opcode is Opcode.CMP and len(strides) == 1)

    steps = (item for item in restartable(regions) if isinstance(item, Step) and item in wanted)
    return {step for step in steps if step.opcode in _GUESSING and fails_early(step)}


def streams_in_loop(regions: Sequence[Region], facts: Divergence) -> bool:
    """Tell whether a loop has evenly spaced accesses, which a full gang makes more quickly."""
    return any(facts.shape(a).stride for _, a in addresses([r for r in regions if r.loop]))

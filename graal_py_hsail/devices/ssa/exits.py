"""Finds the paths by which a lane may return early, without waiting for the rest of its gang."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from graal_py.graph.cfg import ControlFlowGraph, reverse_postorder
from graal_py_hsail.asm.instructions import MEETINGS, Opcode, Segment
from graal_py_hsail.devices.ssa.form import SSABlock, Step, Value

_LONGEST_EXIT = 32  # In steps.


def early_exits(cfg: ControlFlowGraph[SSABlock]) -> set[SSABlock]:
    """Find the blocks that soon return, and that are cold or have nothing to do on the way.

    Only coldness rests on a hint. That they lead neither back nor into a loop is checked here.

    In a kernel with barriers a cold exit may also be long, and store. Its lanes must have finished
    before the rest of their gang goes through a barrier.
    """
    is_urgent = any(step.opcode is Opcode.BARRIER for block in cfg.blocks for step in block.steps)
    length: dict[SSABlock, int] = {}
    for block in reversed(cfg.blocks[1:]):
        is_idle = not block.steps and len(block.successors) < 2
        if (
            (block.is_cold or is_idle)
            and all(after in length for after in block.successors)
            and not any(_needs_gang(step, is_urgent) for step in block.steps)
        ):
            longest = len(block.steps) + 1 + max((length[s] for s in block.successors), default=0)
            if longest <= _LONGEST_EXIT or is_urgent:
                length[block] = longest
    return set(length)


def _needs_gang(step: Step, is_urgent: bool) -> bool:
    """Tell whether a step is better run with the gang, or must be, as for its private arrays.

    Calls and atomics go lane by lane anyway. But a path that stores, as one that builds an
    exception does, is long, and in line it would take registers from the loop that it leaves.
    """
    must = step.segment is Segment.PRIVATE or step.opcode in MEETINGS
    return must or (step.opcode is Opcode.ST and not is_urgent)


class Renewal(dict[Value, Value]):
    """Copies steps, and maps each value to the one that stands for it in the copy."""

    def of(self, values: Iterable[Value]) -> list[Value]:
        return [self.get(value, value) for value in values]

    def copy_step(self, step: Step) -> Step:
        address = step.address and self.get(step.address, step.address)
        copy = Step(step.statement, self.of(step.sources), address)
        copy.results = [Value(result.kind, step=copy) for result in step.results]
        self.update(zip(step.results, copy.results, strict=True))
        return copy

    def new_phis(self, values: list[Value]) -> list[Value]:
        self.update((value, Value(value.kind)) for value in values)
        return self.of(values)


def inputs_of_exit(first: SSABlock) -> list[Value]:
    """List the values that the rest of an exit needs: its first phis, and any defined before."""
    blocks = reverse_postorder(first)
    defined = {phi for block in blocks for phi in block.phis}
    defined.update(result for block in blocks for step in block.steps for result in step.results)
    used = dict.fromkeys(value for block in blocks for value in _used(block))
    return first.phis + [value for value in used if value.bits is None and value not in defined]


def extract_exit(first: SSABlock) -> ControlFlowGraph[SSABlock]:
    """Copy the rest of an exit as a function of its own, whose first phis are `inputs_of_exit`."""
    renewal = Renewal()
    copies = {block: replace(block) for block in reverse_postorder(first)}
    for block, copy in copies.items():
        copy.phis = renewal.new_phis(inputs_of_exit(block) if block is first else block.phis)
        *copy.steps, copy.end = map(renewal.copy_step, [*block.steps, block.end])
        copy.successors = [copies[after] for after in block.successors]
        copy.arguments = {copies[to]: renewal.of(values) for to, values in block.arguments.items()}
    return ControlFlowGraph(copies[first])


def _used(block: SSABlock) -> Iterator[Value]:
    for step in (*block.steps, block.end):
        yield from step.inputs
    for values in block.arguments.values():
        yield from values

"""Checks where a program asks about its range or works in groups, and tells its launches."""

from __future__ import annotations

from graal_py.errors import CompileError
from graal_py.graph.node import Node
from graal_py.nodes.groups import KernelOnly, MeetingNode, Query, RangeNode
from graal_py.program import Program, Unit
from graal_py_hotspot_hsail.compiler.signature import Signature


def refuse_work_in_functions(program: Program) -> None:
    """Raise an error for a call of `Work` in a method that could not be inlined into the kernel."""
    for unit in program.units() if program.world.kernel_only else ():
        nodes = () if unit.is_kernel else unit.graph.nodes(Node)
        if found := next((node for node in nodes if isinstance(node, KernelOnly)), None):
            frames = (*(found.position.frames() if found.position else ()), *unit.called_from)
            raise CompileError(
                f"{unit.method} calls Work, but is neither a kernel nor inlined into one",
                frames,
                "call it from a kernel, without recursion and not as one of many overrides",
            )


def record_range_use(signatures: dict[Unit, Signature]) -> None:
    """Note how much of its range each kernel can see. Its lock, if it has one, must be known."""
    for kernel, signature in signatures.items():
        if kernel.graph.grid_size:  # Then it knows only flattened ids, and any groups are ours.
            signature.chooses_groups = kernel.graph.group_size is not None
            continue
        queries = {node.query for node in kernel.graph.nodes(RangeNode)}
        meetings = list(kernel.graph.nodes(MeetingNode))
        signature.has_meetings = bool(meetings)
        signature.uses_groups = bool(meetings or queries - {Query.GLOBAL_ID, Query.GLOBAL_SIZE})
        signature.uses_range = bool(meetings or queries or kernel.graph.group_size)
        if meetings and signature.locked_at:
            position = next(filter(None, (meeting.position for meeting in meetings)), None)
            raise CompileError(
                f"work-items cannot work as a group, since {signature.locked_at} takes a lock, "
                "which makes them run one at a time",
                position.frames() if position else (),
                "use graal_py.api.Atomic in place of the lock",
            )

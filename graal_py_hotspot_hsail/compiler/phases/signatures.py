"""Writes into each kernel's Signature what a launch must know of the whole program."""

from __future__ import annotations

from graal_py.graph.cfg import ControlFlowGraph
from graal_py.meta.kinds import INT, OBJECT, kind_of
from graal_py.nodes.objects import Allocating, MonitorEnterNode
from graal_py.program import Program, Unit
from graal_py.rounding import align
from graal_py_hotspot_hsail.compiler.heap_effects import allocates_only_to_throw, writes_heap
from graal_py_hotspot_hsail.compiler.phases.failures import NeedsOwnRecord
from graal_py_hotspot_hsail.compiler.phases.stack_checks import max_call_depth
from graal_py_hotspot_hsail.compiler.signature import Signature, Slot, SlotRole
from graal_py_hotspot_hsail.memory.config import WorkItemRecord


def record_effects(program: Program, failing: set[Unit], signatures: dict[Unit, Signature]) -> None:
    """Note whether each kernel allocates, stores, locks or needs a record for each work-item.

    Lowering hides all of that, so this comes before it.
    """
    for kernel, signature in signatures.items():
        calls = ControlFlowGraph(kernel)
        signature.call_depth = max_call_depth(calls)
        if kernel.graph.has(NeedsOwnRecord) or failing.intersection(kernel.successors):
            size = WorkItemRecord.CALL_SITES + INT.size * signature.call_depth
            signature.record_size = align(size, 8)
        signature.allocates = any(unit.graph.has(Allocating) for unit in calls.blocks)
        if signature.allocates:
            signature.allocates_only_to_throw = allocates_only_to_throw(program, kernel)
        signature.writes_heap = writes_heap(calls.blocks)
        locks = (lock for unit in calls.blocks for lock in unit.graph.nodes(MonitorEnterNode))
        if (lock := next(locks, None)) and lock.position:
            signature.locked_at = str(next(iter(lock.position.frames()), lock.position.method))


def record_parameters(signatures: dict[Unit, Signature]) -> None:
    """Note the slot of each of a kernel's parameters, and the size of its grid."""
    for kernel, signature in signatures.items():
        graph = kernel.graph
        added = {index: slot for slot, index in graph.added.items() if isinstance(slot, Slot)}
        signature.slots = [
            added.get(index) or _declared_slot(kernel, signature, index)
            for index in graph.parameters
        ]
        signature.grid_size = graph.grid_size


def _declared_slot(kernel: Unit, signature: Signature, index: int) -> Slot:
    if index in signature.flat_arrays:
        return Slot(SlotRole.ELEMENTS, signature.flat_arrays[index], index)
    kind = kind_of(kernel.method.parameters[index])
    return Slot(SlotRole.REFERENCE if kind is OBJECT else SlotRole.SCALAR, kind, index)

"""The back end for kernels that run in place: its list of phases, and its LIR generator."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import ClassVar

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.java.context import Context
from graal_py.launch_facts import LaunchFacts
from graal_py.lir.lir import Value
from graal_py.meta.kinds import INT, LONG, OBJECT, JavaKind
from graal_py.meta.types import JavaMethod
from graal_py.nodes.memory import AtomicNode, HeapBaseNode, Update
from graal_py.nodes.values import ConstantNode, ObjectConstantNode
from graal_py.phases.canonicalizer import canonicalize
from graal_py.phases.code_motion import hoist_field_reads, hoist_invariants
from graal_py.phases.dead_code import remove_dead_code
from graal_py.phases.division import lower_division
from graal_py.phases.guard_elimination import eliminate_guards
from graal_py.phases.guard_lowering import lower_guards
from graal_py.phases.jump_threading import thread_null_tests
from graal_py.phases.local_atomics import relax_local_atomics
from graal_py.phases.loop_versioning import version_loops
from graal_py.phases.partial_escape import sink_allocations
from graal_py.phases.peeling import peel_invariants
from graal_py.phases.pipeline import Phase, ProgramTier, Rounds, Tier
from graal_py.phases.private_arrays import privatize_arrays
from graal_py.phases.read_elimination import eliminate_reads
from graal_py.phases.scheduling import schedule
from graal_py.phases.sorting import sort_by_networks
from graal_py.phases.unrolling import unroll_fully
from graal_py.tiles import SIMD_STRIP, TileLimits
from graal_py_hotspot_hsail.compiler.generator import HSAILHotSpotLIRGenerator
from graal_py_hotspot_hsail.compiler.phases.conventions import pass_heap_base
from graal_py_hotspot_hsail.compiler.pipeline import (
    PHASES_BY_NAME,
    PIPELINE,
    PREDICATE,
    REPLACE_SCALARS,
    SINK_ALLOCATIONS,
    TIDY,
    UNROLL,
)
from graal_py_hotspot_hsail.jvm.inplace.constants import LiveConstants
from graal_py_hotspot_hsail.jvm.inplace.nodes import AddressOfNode, PollNode, SlotNode
from graal_py_hotspot_hsail.jvm.inplace.phases import lowering, polls, scratch, suspension
from graal_py_hotspot_hsail.jvm.inplace.phases.carried_arrays import (
    copy_first_arrays,
    fold_carried_lengths,
)
from graal_py_hotspot_hsail.jvm.inplace.phases.hand_backs import (
    decide_recursion,
    hand_back,
    hand_back_early,
)
from graal_py_hotspot_hsail.jvm.inplace.phases.hopeful_loops import add_hopeful_loop
from graal_py_hotspot_hsail.jvm.inplace.phases.late_stores import store_fields_last
from graal_py_hotspot_hsail.jvm.inplace.phases.loop_predication import predicate_loops
from graal_py_hotspot_hsail.jvm.inplace.phases.native_memory import (
    locate_data_writes,
    reread_lifelines,
)
from graal_py_hotspot_hsail.jvm.inplace.phases.neighbours import center_neighbour_loops
from graal_py_hotspot_hsail.jvm.inplace.phases.private_scratch import privatize_scratch_arrays
from graal_py_hotspot_hsail.jvm.inplace.phases.receivers import check_receivers_early
from graal_py_hotspot_hsail.jvm.inplace.phases.requests import request_calls, request_exceptions
from graal_py_hotspot_hsail.jvm.inplace.phases.stops import lower_speculations, lower_stops
from graal_py_hotspot_hsail.jvm.inplace.phases.tables import flatten_tables
from graal_py_hotspot_hsail.jvm.inplace.points import Points
from graal_py_hotspot_hsail.jvm.inplace.shapes import Shapes
from graal_py_hotspot_hsail.jvm.inplace.sizes import (
    Needs,
    bound_allocations,
    find_exclusive_uses,
    measure_needs,
)
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig
from graal_py_hsail.asm.instructions import (
    AtomicOperation,
    MemoryOrder,
    MemoryScope,
    Opcode,
    Type,
)
from graal_py_hsail.backend import HSAILBackend
from graal_py_hsail.lir.generator import HSAILLIRGenerator
from graal_py_hsail.lir.ops import HSAILAddressValue
from graal_py_hsail.lir.target import HSAILTargetDescription

_USUAL = {tier.name: tier for tier in PIPELINE}
SPECIALIZING = _USUAL["specializing"]

# It is the usual list with another runtime: stops stand where that has failures and a heap.
IN_PLACE: list[Tier | ProgramTier] = [
    Tier(
        "requests",
        sort_by_networks,
        request_calls,
        decide_recursion,  # Until then, a deep call is taken to be handed back.
        Rounds(store_fields_last, then=[canonicalize]),
        Rounds(check_receivers_early, then=[canonicalize]),
        Rounds(hand_back_early, then=[canonicalize]),
        Rounds(thread_null_tests, then=[canonicalize]),
        fold_carried_lengths,
        locate_data_writes,
        reread_lifelines,
    ),
    SPECIALIZING,
    Tier(
        "high",
        *TIDY,
        REPLACE_SCALARS,
        remove_dead_code,
        relax_local_atomics,
        REPLACE_SCALARS,
        Rounds(hand_back_early, then=[*TIDY, REPLACE_SCALARS]),
        Rounds(add_hopeful_loop, then=[*TIDY, REPLACE_SCALARS]),
        SINK_ALLOCATIONS,
        Rounds(center_neighbour_loops, then=[*TIDY, remove_dead_code, UNROLL, *TIDY, PREDICATE]),
        Rounds(flatten_tables, then=TIDY),
        Rounds(copy_first_arrays, then=TIDY),
        remove_dead_code,
        request_exceptions,
    ),
    _USUAL["reshaping"],
    # The world stays open, but all the code is known.
    ProgramTier("closing"),
    Tier("mid", hoist_field_reads, eliminate_reads, PREDICATE, remove_dead_code),
    ProgramTier(
        "stopping",
        lowering.take_arguments_from_slots,
        lowering.count_from_first_of_batch,
        polls.poll_for_safepoints,
        hand_back,
        privatize_scratch_arrays,
        find_exclusive_uses,
        bound_allocations,
        polls.poll_for_garbage,
        polls.count_depth,
        scratch.request_reference_stores,
        scratch.check_large_arrays,
        suspension.await_callees,
        suspension.suspend_at_requests,
    ),
    Tier("settling", *TIDY, hoist_invariants, predicate_loops, remove_dead_code, privatize_arrays),
    ProgramTier("measuring", measure_needs),
    Tier(
        "lowering",
        lowering.lower_class_tests,
        canonicalize,
        lowering.lower_live_objects,
        lower_division,
        *TIDY,
        remove_dead_code,
    ),
    Tier("low", schedule, lower_speculations, lower_guards, lower_stops, remove_dead_code),
    ProgramTier("linking", pass_heap_base),
]

# These phases of the list above are disabled along with one of the usual list.
_RELATED: dict[Phase, Phase] = {
    privatize_scratch_arrays: privatize_arrays,
    flatten_tables: privatize_arrays,
    copy_first_arrays: privatize_arrays,
    fold_carried_lengths: unroll_fully,
    center_neighbour_loops: unroll_fully,
    store_fields_last: sink_allocations,
    add_hopeful_loop: version_loops,
    thread_null_tests: sink_allocations,
    predicate_loops: eliminate_guards,
    hoist_invariants: peel_invariants,
    hoist_field_reads: peel_invariants,
}


class LiveBackend(HSAILBackend):
    """Serves one compilation. The workspace's address is passed round as the heap's base is."""

    heap: LiveConstants
    TIERS: ClassVar[list[Tier | ProgramTier]]
    RELATED: ClassVar[dict[Phase, Phase]] = _RELATED
    LIMITS: ClassVar[TileLimits] = TileLimits()

    def __init__(
        self,
        context: Context,
        config: HotSpotVMConfig,
        workspace: Workspace,
        shapes: Shapes,
        target: HSAILTargetDescription,
        disabled: Iterable[str],
    ) -> None:
        skipped = [PHASES_BY_NAME[name] for name in disabled]
        skipped += [phase for phase, usual in self.RELATED.items() if usual in skipped]
        # Nothing is known of the launch, but a kernel that gets here is hot.
        facts = LaunchFacts(tiles=self.LIMITS)
        super().__init__(context, target, self.TIERS, skipped, None, facts)
        self.config = config
        self.workspace = workspace
        self.shapes = shapes


class InPlaceBackend(LiveBackend):
    TIERS = IN_PLACE
    LIMITS = TileLimits(strip=SIMD_STRIP)

    @cached_property
    def points(self) -> Points:
        return Points()

    @cached_property
    def needs(self) -> Needs:
        return Needs()

    def generator(self, graph: Graph) -> HSAILLIRGenerator:
        return InPlaceLIRGenerator(graph, self.function_name, self)


class InPlaceLIRGenerator(HSAILHotSpotLIRGenerator):
    """Finds constants in the workspace's slots, since the objects may move between slices."""

    def __init__(
        self, graph: Graph, function_name: Callable[[JavaMethod], str], backend: LiveBackend
    ) -> None:
        super().__init__(graph, function_name, backend.config)
        self._backend = backend

    def emit_node(self, node: Node) -> Value | None:
        match node:
            case SlotNode(_, kind, offset):
                return self._emit_slot(kind, offset)
            case AddressOfNode(value):
                return self.emit(Opcode.MOV, Type.B64, LONG, self.operand(value))
            case AtomicNode(
                Update.ADD, JavaKind.LONG, HeapBaseNode() as workspace, offset, [addend]
            ):
                # Only the lanes of one gang share a workspace.
                at, values = self.address(workspace, offset), [self.operand(addend)]
                add, order = AtomicOperation.ADD, MemoryOrder.RLX
                return self.emit_atomic(
                    add, order, Type.S64, node.kind, at, values, MemoryScope.WAVE
                )
            case PollNode(address):
                return self.emit_atomic_load(INT, self.address(address, 0), MemoryOrder.RLX)
        return super().emit_node(node)

    def _emit_slot(self, kind: JavaKind, offset: int) -> Value:
        return self.emit_load(kind, HSAILAddressValue(self.heap_base, offset, constant=True))

    def emit_constant(self, node: ConstantNode) -> Value:
        if isinstance(node, ObjectConstantNode):
            number = self._backend.heap.number_of(node.value)
            return self._emit_slot(OBJECT, self._backend.workspace.offset("constant", number))
        return super().emit_constant(node)

    def address(self, base: Node, displacement: int) -> HSAILAddressValue:
        return HSAILLIRGenerator.address(self, base, displacement)

    def oop_base(self) -> Value:
        return self._emit_slot(OBJECT, self._backend.workspace.layout["OOP_BASE"])

    def emit_write_barrier(self, address: HSAILAddressValue) -> None:
        """Emit nothing, since references are stored only where the collector does not look."""

"""The back end for kernels on a mirror: its list of phases, and its LIR generator."""

from __future__ import annotations

from functools import cached_property

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.graph.ssa import remove_redundant_phis
from graal_py.lir.lir import Value
from graal_py.meta.kinds import LONG
from graal_py.nodes.memory import AtomicNode
from graal_py.phases.canonicalizer import canonicalize
from graal_py.phases.code_motion import hoist_invariants
from graal_py.phases.dead_code import remove_dead_code
from graal_py.phases.division import lower_division
from graal_py.phases.jump_threading import thread_null_tests
from graal_py.phases.local_atomics import relax_local_atomics
from graal_py.phases.overlapping import overlap_lowered_reads, overlap_reads
from graal_py.phases.peeling import peel_invariants
from graal_py.phases.pipeline import ProgramTier, Rounds, Tier
from graal_py.phases.private_arrays import privatize_arrays
from graal_py.phases.read_elimination import eliminate_reads
from graal_py.phases.scheduling import schedule
from graal_py.phases.sorting import sort_by_networks
from graal_py.phases.tiling import tile_work_items
from graal_py.phases.value_numbering import number_values
from graal_py_hotspot_hsail.compiler.generator import HSAILHotSpotLIRGenerator
from graal_py_hotspot_hsail.compiler.phases.conventions import pass_heap_base
from graal_py_hotspot_hsail.compiler.pipeline import (
    PREDICATE,
    REPLACE_SCALARS,
    SINK_ALLOCATIONS,
    TIDY,
)
from graal_py_hotspot_hsail.jvm.inplace.backend import (
    SPECIALIZING,
    InPlaceLIRGenerator,
    LiveBackend,
)
from graal_py_hotspot_hsail.jvm.inplace.phases import lowering
from graal_py_hotspot_hsail.jvm.inplace.phases.loop_predication import predicate_loops
from graal_py_hotspot_hsail.jvm.inplace.phases.native_memory import locate_data_writes
from graal_py_hotspot_hsail.jvm.inplace.phases.requests import request_calls, request_exceptions
from graal_py_hotspot_hsail.jvm.inplace.phases.stops import lower_speculations
from graal_py_hotspot_hsail.jvm.mirror.phases import stops, translation, windows
from graal_py_hotspot_hsail.jvm.mirror.phases.class_tests import speculate_on_classes
from graal_py_hotspot_hsail.jvm.mirror.phases.deferral import defer_reference_stores
from graal_py_hotspot_hsail.jvm.mirror.phases.hoisting import hoist_speculations
from graal_py_hotspot_hsail.jvm.mirror.phases.private import (
    privatize_stacks,
    privatize_unproven_arrays,
)
from graal_py_hotspot_hsail.jvm.mirror.phases.recurrences import give_loops_to_warps
from graal_py_hotspot_hsail.jvm.mirror.phases.rows import Rows, spread_rows
from graal_py_hsail.lir.generator import HSAILLIRGenerator
from graal_py_hsail.lir.ops import HSAILAddressValue

# It is the list for kernels in place, where every check is a speculation and no stop is resumed.
ON_MIRROR: list[Tier | ProgramTier] = [
    Tier(
        "requests",
        sort_by_networks,
        request_calls,
        stops.stop_wherever_needed,
        canonicalize,
        Rounds(thread_null_tests, then=[canonicalize]),
        locate_data_writes,
    ),
    SPECIALIZING,
    Tier(
        "high",
        *TIDY,
        REPLACE_SCALARS,
        remove_dead_code,
        relax_local_atomics,
        REPLACE_SCALARS,
        SINK_ALLOCATIONS,
        remove_dead_code,
        request_exceptions,
        stops.stop_wherever_needed,
        *TIDY,
    ),
    ProgramTier("closing", lowering.take_arguments_from_slots),
    Tier(
        "mid",
        stops.forget_receivers,
        *TIDY,
        eliminate_reads,
        PREDICATE,
        remove_dead_code,
        privatize_stacks,
        Rounds(hoist_speculations, then=[remove_redundant_phis, *TIDY, eliminate_reads, *TIDY]),
        hoist_invariants,
        predicate_loops,
        remove_dead_code,
        spread_rows,
        give_loops_to_warps,
        privatize_arrays,
        privatize_unproven_arrays,
        stops.stop_after_callees,
    ),
    ProgramTier("redirecting", defer_reference_stores, windows.look_through_windows),
    Tier(
        "lowering",
        translation.check_raw_accesses,
        speculate_on_classes,
        canonicalize,
        lowering.lower_live_objects,
        translation.check_room,
        lower_division,
        *TIDY,
        remove_dead_code,
        translation.translate_addresses,
        *TIDY,
        remove_dead_code,
        Rounds(overlap_lowered_reads, then=[canonicalize, number_values, remove_dead_code]),
    ),
    Tier(
        "low",
        schedule,
        translation.lower_misses,
        windows.lower_strays,
        lower_speculations,
        stops.lower_stops,
        remove_dead_code,
    ),
    ProgramTier("linking", pass_heap_base),
]


class MirrorBackend(LiveBackend):
    TIERS = ON_MIRROR
    RELATED = LiveBackend.RELATED | {
        privatize_unproven_arrays: privatize_arrays,
        hoist_speculations: peel_invariants,
        overlap_lowered_reads: overlap_reads,
        spread_rows: tile_work_items,
        give_loops_to_warps: tile_work_items,
    }

    @cached_property
    def rows(self) -> Rows:
        return Rows()

    def generator(self, graph: Graph) -> HSAILLIRGenerator:
        return MirrorLIRGenerator(graph, self.function_name, self)


class MirrorLIRGenerator(InPlaceLIRGenerator):
    def emit_node(self, node: Node) -> Value | None:
        match node:
            case translation.EntryNode(address):
                entry = self.address(address, 0)
                return self.emit_load(LONG, HSAILAddressValue(entry.base, constant=True))
            case AtomicNode():  # All the card's threads share the workspace.
                return HSAILHotSpotLIRGenerator.emit_node(self, node)
        return super().emit_node(node)

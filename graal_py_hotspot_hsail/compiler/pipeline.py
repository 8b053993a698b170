"""The compiler's whole pipeline, from parsed bytecode to the graphs of which LIR is made.

`graal_py/phases/pipeline.py` explains how the list is written and run.
"""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.launch_facts import LaunchFacts
from graal_py.phases.canonicalizer import canonicalize
from graal_py.phases.dead_code import remove_dead_code
from graal_py.phases.division import lower_division
from graal_py.phases.escape import replace_scalars
from graal_py.phases.guard_elimination import eliminate_guards
from graal_py.phases.guard_lowering import lower_guards
from graal_py.phases.jamming import jam_loops
from graal_py.phases.local_atomics import relax_local_atomics
from graal_py.phases.loop_versioning import version_loops
from graal_py.phases.overlapping import overlap_reads
from graal_py.phases.partial_escape import sink_allocations
from graal_py.phases.partial_unrolling import unroll_partially
from graal_py.phases.peeling import peel_invariants
from graal_py.phases.pipeline import Phase, ProgramTier, Rounds, Tier
from graal_py.phases.predication import predicate
from graal_py.phases.private_arrays import privatize_arrays
from graal_py.phases.read_elimination import eliminate_reads
from graal_py.phases.rows import note_rows
from graal_py.phases.scheduling import schedule
from graal_py.phases.sorting import sort_by_networks
from graal_py.phases.specialization import specialize
from graal_py.phases.tiling import tile_work_items
from graal_py.phases.unrolling import unroll_fully
from graal_py.phases.value_numbering import number_values
from graal_py.program import refuse_certain_traps
from graal_py_hotspot_hsail.compiler.phases.array_arguments import flatten_array_arguments
from graal_py_hotspot_hsail.compiler.phases.atomics import lower_updates
from graal_py_hotspot_hsail.compiler.phases.conventions import pass_heap_base
from graal_py_hotspot_hsail.compiler.phases.failures import find_failing_units, lower_failures
from graal_py_hotspot_hsail.compiler.phases.group_arrays import place_group_arrays
from graal_py_hotspot_hsail.compiler.phases.linking import link_runtime
from graal_py_hotspot_hsail.compiler.phases.locks import trap_library_locks
from graal_py_hotspot_hsail.compiler.phases.lowering import lower_objects
from graal_py_hotspot_hsail.compiler.phases.publication import order_publication
from graal_py_hotspot_hsail.compiler.phases.ranges import record_range_use, refuse_work_in_functions
from graal_py_hotspot_hsail.compiler.phases.signatures import record_effects, record_parameters
from graal_py_hotspot_hsail.compiler.phases.stack_checks import check_stack_depth
from graal_py_hotspot_hsail.compiler.phases.type_checks import lower_type_checks
from graal_py_hsail.lir.vector_merger import merge_vectors
from graal_py_hsail.replacements.math import expand_fast_math


def _is_hot_kernel(facts: LaunchFacts | None, graph: Graph) -> bool:
    """Tell whether a graph is a kernel that is compiled for one launch, and so worth more code."""
    return facts is not None and graph.is_kernel


TIDY = (canonicalize, number_values, eliminate_guards, canonicalize)
REPLACE_SCALARS = Rounds(replace_scalars, then=TIDY)
SINK_ALLOCATIONS = Rounds(sink_allocations, then=[*TIDY, REPLACE_SCALARS])
PREDICATE = Rounds(predicate, then=[canonicalize])
UNROLL = Rounds(unroll_fully, then=[canonicalize, number_values])

PIPELINE: list[Tier | ProgramTier] = [
    # The world is open: each graph comes here from the parser, and what it calls is parsed next.
    Tier(
        "specializing",
        specialize,
        *TIDY,
        REPLACE_SCALARS,
        SINK_ALLOCATIONS,
        PREDICATE,
        remove_dead_code,
        UNROLL,
        *TIDY,
        PREDICATE,  # Unrolling has shown which arrays are read many times.
        only=_is_hot_kernel,
    ),
    Tier(
        "high",
        sort_by_networks,
        *TIDY,
        REPLACE_SCALARS,
        remove_dead_code,
        privatize_arrays,
        relax_local_atomics,
        REPLACE_SCALARS,
        SINK_ALLOCATIONS,
        trap_library_locks,
        expand_fast_math,
        canonicalize,
        flatten_array_arguments,
        place_group_arrays,
        lower_updates,
        link_runtime,
    ),
    Tier(
        "reshaping",
        *TIDY,
        eliminate_reads,
        Rounds(jam_loops, then=[*TIDY, remove_dead_code]),
        Rounds(version_loops, then=[*TIDY, remove_dead_code]),
        Rounds(peel_invariants, then=[*TIDY, eliminate_reads, *TIDY]),
        PREDICATE,
        remove_dead_code,
        tile_work_items,
        *TIDY,
        remove_dead_code,
        Rounds(unroll_partially, then=TIDY),
        Rounds(overlap_reads, then=[canonicalize, number_values]),
        only=_is_hot_kernel,
    ),
    # The world is closed: every class that can have instances is known.
    ProgramTier("closing", refuse_certain_traps, refuse_work_in_functions),
    ProgramTier(
        "analysis", check_stack_depth, find_failing_units, record_effects, record_range_use
    ),
    Tier("mid", eliminate_reads, PREDICATE),
    ProgramTier("ordering", order_publication),
    # Lowering calls for stubs and other routines of ours, which then catch up on the Tiers above.
    Tier(
        "lowering",
        lower_type_checks,
        lower_objects,
        lower_division,
        *TIDY,
        remove_dead_code,
    ),
    Tier(
        "low",
        schedule,
        merge_vectors,
        lower_guards,  # Guards branch late, so that the phases before see long blocks.
        lower_failures,
        remove_dead_code,
        note_rows,
    ),
    ProgramTier("linking", pass_heap_base, record_parameters),
]

# The optional phases, by the names that `disable` takes. One is skipped wherever it is listed.
PHASES_BY_NAME: dict[str, Phase] = {
    "value-numbering": number_values,
    "guard-elimination": eliminate_guards,
    "escape-analysis": replace_scalars,
    "partial-escape-analysis": sink_allocations,
    "predication": predicate,
    "scheduling": schedule,
    "private-arrays": privatize_arrays,
    "sorting-networks": sort_by_networks,
    "read-elimination": eliminate_reads,
    "specialization": specialize,
    "unrolling": unroll_fully,
    "peeling": peel_invariants,
    "loop-versioning": version_loops,
    "jamming": jam_loops,
    "tiling": tile_work_items,
    "partial-unrolling": unroll_partially,
    "overlapping": overlap_reads,
    "vector-merging": merge_vectors,
}

"""How many lanes suit a kernel."""

from __future__ import annotations

from collections.abc import Sequence

from graal_py_hsail.devices.cpu.lanes.divergence import UNIFORM, Divergence
from graal_py_hsail.devices.cpu.lanes.regions import Guard, Region, build_regions, failure_paths
from graal_py_hsail.devices.cpu.processor import Processor
from graal_py_hsail.devices.llvm.layout import Flow
from graal_py_hsail.devices.llvm.operations import OPERATIONS

# For each 32-bit value. One leaves the processor waiting on latencies, and with four it spills.
_REGISTERS = 2

# A unit of effort is an operation on vectors, which takes about 0.7 ms to finalize.
_BRANCHING_EFFORT = 16  # For a check or an access that differs between lanes.
_MOST_EFFORT = 5000


def choose_lanes(flow: Flow, processor: Processor) -> int:
    """1 if the kernel would take too long to widen."""
    regions = build_regions(flow.cfg, flow.live_in, failure_paths(flow.cfg))
    divergence = Divergence(regions, [UNIFORM] * len(regions[0].phis))
    effort = sum(_effort(region, divergence) for region in regions)
    return _REGISTERS * processor.vector_bits // 32 if effort <= _MOST_EFFORT else 1


def affords_two_versions(regions: Sequence[Region], divergence: Divergence) -> bool:
    return 2 * sum(_effort(region, divergence) for region in regions) <= _MOST_EFFORT


def _effort(region: Region, divergence: Divergence) -> int:
    effort = sum(2 * len(edge.arguments) + 2 for edge in region.edges)
    for item in region.body:
        if isinstance(item, Guard):
            effort += 4 if divergence.is_uniform(item.selector) else _BRANCHING_EFFORT
        elif item.opcode in OPERATIONS or (
            item.opcode and all(map(divergence.is_uniform, item.reads.values()))
        ):
            effort += 1
        else:
            effort += _BRANCHING_EFFORT
    return effort

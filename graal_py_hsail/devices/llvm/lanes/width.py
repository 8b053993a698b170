"""Decides how many lanes suit a kernel, and how much code they are worth."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graal_py_hsail.asm.hints import row_lengths
from graal_py_hsail.asm.instructions import CROSS_LANE, WAVESIZE, Opcode, Segment, Type
from graal_py_hsail.asm.module import Function, Instruction
from graal_py_hsail.devices.grid import Extent
from graal_py_hsail.devices.llvm.operations import OPERATIONS
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.ssa.addressing import LONGEST_ROW, addresses
from graal_py_hsail.devices.ssa.divergence import SCATTERED, Divergence, has_whole_waves
from graal_py_hsail.devices.ssa.exits import early_exits
from graal_py_hsail.devices.ssa.form import SSAFunction, Step, Value
from graal_py_hsail.devices.ssa.regions import Guard, Region, build_regions, hottest

# For each 32-bit value. One leaves the processor waiting on latencies, and with four it spills.
_REGISTERS = 2

# A unit of effort is an operation on vectors, which takes about 0.7 ms to finalize.
_BRANCHING_EFFORT = 16  # For a check or an access that differs between lanes.
_MOST_EFFORT = 5000

_FEWEST_LANES = 8
_FEWEST_GANGS = 4  # In a row whose last gang is not full.
_MOST_IN_LINE = 48  # Accesses.
_MANY_SCATTERS = 12
_TRIPS = 32  # What an innermost loop is taken to make.
_STEPS_PER_GATHER = 10  # About five of them make its index, its check and its address.


def choose_lanes(kernel: SSAFunction, processor: Processor) -> int:
    """Choose the number of lanes: 1 if widening would take too long, or would gain nothing."""
    regions, divergence = _analyse(kernel)
    effort = sum(_effort(region, divergence) for region in regions)
    if (
        effort > _MOST_EFFORT
        or _works_piecemeal(regions, divergence, processor)
        or _seeks_divisor(regions, divergence)
    ):
        return 1
    return _REGISTERS * processor.vector_bits // 32


def choose_lanes_in_group(kernel: SSAFunction, processor: Processor, group: Extent) -> int:
    """Choose the number of lanes for a kernel whose gangs each lie in one row of a work-group.

    It is 1 if some lanes could come to a barrier while others of their gang wait elsewhere, since
    those would then do too late what they have to do before it. A gang that shuffles must be a
    wavefront.
    """
    regions = build_regions(kernel.cfg, early_exits(kernel.cfg))
    divergence = Divergence(regions, group=group)
    barriers = (r for r in regions if any(step.opcode is Opcode.BARRIER for step in r.steps()))
    if (
        any(divergence.waiting[region.index] for region in barriers)
        or sum(_effort(region, divergence) for region in regions) > _MOST_EFFORT
        or 2 * group[0] < _FEWEST_LANES
    ):
        return 1
    if not kernel.function.meetings.isdisjoint(CROSS_LANE):
        return WAVESIZE if has_whole_waves(group) else 1
    row = max(1 << (group[0] - 1).bit_length(), _FEWEST_LANES)
    return min(row, _REGISTERS * processor.vector_bits // 32)


def may_lose_to_scalar(kernel: SSAFunction) -> bool:
    """Tell whether a kernel gathers, or has loops that lanes leave at different times."""
    regions, divergence = _analyse(kernel)
    hot = hottest(regions)
    return _is_ragged(hot, divergence) or any(_scattered(hot, divergence))


def choose_row(kernel: Function, lanes: int) -> int | None:
    """Choose the length of the rows that no gang is to straddle, if a hint has one that pays."""
    for length in row_lengths(kernel):
        if 0 < length < LONGEST_ROW and (length % lanes == 0 or length > _FEWEST_GANGS * lanes):
            return length
    return None


def _analyse(kernel: SSAFunction) -> tuple[list[Region], Divergence]:
    regions = build_regions(kernel.cfg, early_exits(kernel.cfg))
    return regions, Divergence(regions)


def _works_piecemeal(
    regions: Sequence[Region], divergence: Divergence, processor: Processor
) -> bool:
    """Tell whether a kernel mostly does what takes time for each lane: gather, scatter or divide.

    Lanes then lose if they also leave their loops at different times, as in a sparse product or a
    search, or if they fill objects of their own.
    """
    hot = hottest(regions)
    slow = {s for s in _scattered(regions, divergence) if s.segment is not Segment.PRIVATE}
    fills_objects = sum(step.opcode is Opcode.ST for step in slow) >= _MANY_SCATTERS
    if not (fills_objects or _is_ragged(hot, divergence)):
        return False
    costs = [
        (
            _TRIPS if region in hot else 1,
            step in slow or _divides_by_lane(step, divergence, processor),
        )
        for region in (regions if fills_objects else hot)
        for step in region.body
        if isinstance(step, Step)
    ]
    apart = [trips for trips, is_slow in costs if is_slow]
    return len(apart) > 1 and sum(trips for trips, _ in costs) <= _STEPS_PER_GATHER * sum(apart)


def _divides_by_lane(step: Step, divergence: Divergence, processor: Processor) -> bool:
    match step:
        case Step(Instruction(Opcode.DIV | Opcode.REM, type), [_, Value(bits=None)]):
            is_slow = type is Type.U64 or (type is Type.S64 and not processor.converts_longs)
            return is_slow and not divergence.is_uniform(step.results[0])
    return False


def _seeks_divisor(regions: Sequence[Region], divergence: Divergence) -> bool:
    """Tell whether a loop ends at the first divisor, so that most lanes would wait for a prime."""
    hot, passed = hottest(regions), defaultdict(list)
    for edge in (edge for region in hot for edge in region.edges):
        for phi, value in zip(edge.target.phis, edge.arguments, strict=True):
            passed[phi].append(value)
    kept = {value for values in passed.values() for value in values}
    deciding = [r.selector for r in hot if r.selector and _is_ragged([r], divergence)]
    seen = set(deciding)
    for value in deciding:
        match value.step:
            case Step(
                Instruction(Opcode.CMP), [Value(step=Step() as first) as rest, Value(bits=0)]
            ):
                if (
                    first.opcode is Opcode.REM
                    and first.sources[1].bits is None
                    and rest not in kept
                ):
                    return True
        deciding += (new := {*(value.step.inputs if value.step else passed[value])} - seen)
        seen |= new
    return False


def _is_ragged(loops: Sequence[Region], divergence: Divergence) -> bool:
    return any(
        not edge.target.is_in(region.loop) and not divergence.branches_together(region)
        for region in loops
        for edge in region.edges
    )


def _scattered(regions: Sequence[Region], divergence: Divergence) -> Iterator[Step]:
    return (step for step, at in addresses(regions) if divergence.shape(at) == SCATTERED)


def worth_long_code(regions: Sequence[Region], divergence: Divergence) -> list[Region]:
    """Pick the regions whose gathers go in line: the hottest, unless they have too many."""
    hot = hottest(regions)
    varying = sum(not divergence.is_uniform(at) for _, at in addresses(hot))
    return hot if varying <= _MOST_IN_LINE else []


def affords_two_versions(regions: Sequence[Region], divergence: Divergence) -> bool:
    return 2 * sum(_effort(region, divergence) for region in regions) <= _MOST_EFFORT


def _effort(region: Region, divergence: Divergence) -> int:
    effort = sum(2 * len(edge.arguments) + 2 for edge in region.edges)
    for item in region.body:
        if isinstance(item, Guard):
            effort += 4 if divergence.is_uniform(item.selector) else _BRANCHING_EFFORT
        elif item.opcode in OPERATIONS or (
            item.opcode and all(map(divergence.is_uniform, item.inputs))
        ):
            effort += 1
        else:
            effort += _BRANCHING_EFFORT
    return effort

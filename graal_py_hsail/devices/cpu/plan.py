"""How a kernel is to run: in how many lanes, and with how much of LLVM's effort.

LLVM takes about 0.3 ms for a scalar instruction and several times that for a widened one, and more
in long functions. The limits here keep finalizing within a few seconds.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from graal_py_hsail.asm.instructions import Segment
from graal_py_hsail.asm.module import Call, Function, Instruction
from graal_py_hsail.devices.flow import polling_functions, polling_loops
from graal_py_hsail.devices.llvm.lanes.private import can_interleave
from graal_py_hsail.devices.llvm.lanes.width import choose_lanes, may_lose_to_scalar
from graal_py_hsail.devices.llvm.layout import Flow, ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.ssa.regions import failure_paths

# In instructions.
_OPTIMIZED_IN_ALL = 8000
_LONGEST_OPTIMIZED = 4000
_LONGEST_ALLOCATED = 12000  # Beyond this, even allocating registers well takes too long.

_TRIPS = 8  # What a loop is taken to make.
_FAILURE_RATE = 1e-6

_OWN_MEMORY = (Segment.PRIVATE, Segment.SPILL, Segment.GROUP)


@dataclass(frozen=True)
class Plan:
    lanes: int  # 1 stands for scalar code.
    is_doubtful: bool  # Whether scalar code might be faster than those lanes.
    has_barriers: bool
    cost: float  # Roughly the instructions of a work-item; infinite with loops or recursion.
    level: int  # Of LLVM's passes on the IR.
    unoptimized: frozenset[str]  # The functions that even its back end hurries through.


def plan_function(
    layout: ModuleLayout, root: Function, processor: Processor, serial: bool = False
) -> Plan:
    flows = {name: layout.flow(name) for name in layout.calls.reachable(root.name)}
    sizes = {name: sum(1 for _ in _instructions(flow)) for name, flow in flows.items()}
    has_barriers = any(layout.module.functions[name].has_barrier for name in flows)
    level = 2 if sizes[root.name] <= _LONGEST_OPTIMIZED else 0
    polling = polling_functions(layout.module)
    widened = not (
        serial
        or has_barriers
        or level == 0
        or _needs_own_memory(layout, root)
        # A lane that waited for a lock would keep the lane that holds it from running.
        or any(polling_loops(flow.cfg, polling) for flow in flows.values())
    )
    lanes = choose_lanes(flows[root.name], processor) if widened else 1
    has_loops = root.name in layout.calls.reaches_cycle or any(f.cfg.loops for f in flows.values())
    cost = math.inf if has_loops else sum(sizes.values())
    return Plan(
        lanes,
        lanes > 1 and may_lose_to_scalar(flows[root.name]),
        has_barriers,
        cost,
        level,
        _coldest(layout, flows, sizes),
    )


def _instructions(flow: Flow) -> Iterator[Instruction]:
    for block in flow.cfg.blocks:
        yield from block.instructions()


def _needs_own_memory(layout: ModuleLayout, kernel: Function) -> bool:
    """Lanes take turns with their thread's memory, so they can keep nothing there between calls."""
    segments = {variable.segment for variable in layout.module.variables}
    used = {instruction.segment for instruction in _instructions(layout.flow(kernel.name))}
    segments |= used - {Segment.PRIVATE} if can_interleave(kernel) else used
    return layout.group.size > 0 or not segments.isdisjoint(_OWN_MEMORY)


def _coldest(layout: ModuleLayout, flows: dict[str, Flow], sizes: dict[str, int]) -> frozenset[str]:
    """The functions that are left when the busiest have used up the budget. Callers come first."""
    root, *callees = flows
    calls: dict[str, float] = defaultdict(float, {root: 1})
    for name, flow in flows.items():
        for callee, frequency in _call_frequencies(flow):
            calls[callee] += calls[name] * frequency
    budget = _OPTIMIZED_IN_ALL - min(sizes[root], _LONGEST_OPTIMIZED)
    left = {*callees, root} if sizes[root] > _LONGEST_ALLOCATED else set(callees)
    for name in sorted(callees, key=lambda name: -calls[name]):
        unit = layout.calls.cycles.get(name, [name])  # A cycle becomes one function.
        size = sum(sizes[member] for member in unit)
        if name in left and size <= min(budget, _LONGEST_OPTIMIZED):
            left.difference_update(unit)
            budget -= size
    return frozenset(left)


def _call_frequencies(flow: Flow) -> Iterator[tuple[str, float]]:
    """A guess for each call in a function at how often it is made, from the control flow alone."""
    cfg, failing = flow.cfg, failure_paths(flow.cfg)
    share = defaultdict(float, {cfg.entry: 1.0})
    for block in cfg.blocks:
        frequency = share[block] * _TRIPS ** min(cfg.loop_depth(block), 3)
        yield from ((s.callee, frequency) for s in block.code if isinstance(s, Call))
        later = [s for s in block.successors if cfg.index[s] > cfg.index[block]]
        odds = [_FAILURE_RATE if successor in failing else 1 for successor in later]
        for successor, chance in zip(later, odds, strict=True):
            share[successor] += share[block] * chance / sum(odds)

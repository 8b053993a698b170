"""Decides how a kernel is to run: in how many lanes, and with how much of LLVM's effort.

LLVM takes about 0.3 ms for a scalar instruction and several times that for a widened one, and more
in long functions. The limits here keep finalizing within a few seconds.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator

from graal_py_hsail.asm.hints import INNER_VECTORS
from graal_py_hsail.asm.instructions import CROSS_LANE, Opcode, Segment
from graal_py_hsail.asm.module import Call, Function, Instruction
from graal_py_hsail.devices.cpu.native import DEFAULT_GROUP_SIZE, Groups, Plan
from graal_py_hsail.devices.flow import polling_functions
from graal_py_hsail.devices.llvm.lanes.private import can_interleave
from graal_py_hsail.devices.llvm.lanes.width import (
    choose_lanes,
    choose_lanes_in_group,
    may_lose_to_scalar,
)
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.ssa.barriers import reached_meetings, waits_in_loop
from graal_py_hsail.devices.ssa.form import SSAFunction

# In instructions.
_OPTIMIZED_IN_ALL = 8000
_ALWAYS_OPTIMIZED = 3000  # In a kernel of up to so many, even the ways of failing are.
_LONGEST_OPTIMIZED = 4000
_LONGEST_ALLOCATED = 12000  # Beyond this, even allocating registers well takes too long.

_TRIPS = 8  # What a loop is taken to make.
_COLD_RATE = 1e-6

_OWN_MEMORY = (Segment.PRIVATE, Segment.SPILL)


def plan_function(
    layout: ModuleLayout,
    root: Function,
    processor: Processor,
    serial: bool = False,
    polls_host: bool = False,
    rank: int = 1,
    has_room: bool = False,
    groups: Groups | None = None,
) -> Plan:
    """Plan a function's code.

    `polls_host` promises that no relaxed load waits for a work-item, and `has_room` that a thread's
    private memory is longer by the `interleaved_size`. A kernel that works in groups is planned for
    `groups`, or else for a likely size.
    """
    functions = {name: layout.code(name) for name in layout.calls.reachable(root.name)}
    sizes = {name: _count_instructions(code.function) for name, code in functions.items()}
    meetings = reached_meetings(layout.module, layout.calls, root.name)
    if groups is None and layout.outline.works_in_groups(root.name):
        groups = Groups((root.required_workgroup_size or (DEFAULT_GROUP_SIZE,))[:1], False)
    level = 2 if sizes[root.name] <= _LONGEST_OPTIMIZED else 0
    polling = polling_functions(layout.module, polls_host)
    vectorizes = INNER_VECTORS in root.body and not meetings
    widened = not (
        serial
        or vectorizes
        or not root.is_kernel
        # Lanes make a call one after another, so they could not meet in it.
        or any(code.function.meetings for name, code in functions.items() if name != root.name)
        or level == 0
        or _needs_own_memory(layout, functions[root.name], has_room)
        # A lane that waited for a lock would keep the lane that holds it from running.
        or any(waits_in_loop(code, polling, polls_host) for code in functions.values())
    )
    if widened and groups:
        lanes = choose_lanes_in_group(functions[root.name], processor, groups.size)
    else:
        lanes = choose_lanes(functions[root.name], processor) if widened else 1
    has_loops = root.name in layout.calls.reaches_cycle or any(
        f.cfg.loops for f in functions.values()
    )
    cost = math.inf if has_loops else sum(sizes.values())
    return Plan(
        lanes,
        lanes > 1 and not groups and may_lose_to_scalar(functions[root.name]),
        Opcode.BARRIER in meetings or (lanes == 1 and not meetings.isdisjoint(CROSS_LANE)),
        rank,
        groups,
        cost,
        level,
        vectorizes,
        _coldest(layout, functions, sizes),
    )


def _count_instructions(function: Function) -> int:
    calls = (s for s in function.body if isinstance(s, Call))
    in_calls = sum(len(call.before) + len(call.after) for call in calls)
    return in_calls + sum(isinstance(s, Instruction) for s in function.body)


def _needs_own_memory(layout: ModuleLayout, kernel: SSAFunction, has_room: bool) -> bool:
    """Tell whether a work-item keeps something in its thread's memory, which lanes would share."""
    segments = {variable.segment for variable in layout.module.variables}
    used = {step.segment for step in kernel.steps() if step.segment}
    segments |= used - {Segment.PRIVATE} if can_interleave(kernel, has_room) else used
    return not segments.isdisjoint(_OWN_MEMORY) or kernel.has_arguments_in_memory


def _coldest(
    layout: ModuleLayout, functions: dict[str, SSAFunction], sizes: dict[str, int]
) -> frozenset[str]:
    """Find the functions that only failures call, and those left when the budget is used up."""
    root, *callees = functions  # Callers come first.
    calls: dict[str, float] = defaultdict(float, {root: 1})
    for name, code in functions.items():
        for callee, frequency in _call_frequencies(code):
            calls[callee] += calls[name] * frequency
    budget = _OPTIMIZED_IN_ALL - min(sizes[root], _LONGEST_OPTIMIZED)
    left = {*callees, root} if sizes[root] > _LONGEST_ALLOCATED else set(callees)
    if sum(sizes.values()) > _ALWAYS_OPTIMIZED:
        usual = _called_without_failing(functions)
        callees = [name for name in callees if name in usual]
    for name in sorted(callees, key=lambda name: -calls[name]):
        unit = layout.calls.cycles.get(name, [name])  # A cycle becomes one function.
        size = sum(sizes[member] for member in unit)
        if name in left and size <= min(budget, _LONGEST_OPTIMIZED):
            left.difference_update(unit)
            budget -= size
    return frozenset(left)


def _called_without_failing(functions: dict[str, SSAFunction]) -> set[str]:
    """Find the functions that the first one can reach by calls outside cold blocks."""
    pending = [next(iter(functions))]
    found = set(pending)
    while pending:
        blocks = (block for block in functions[pending.pop()].cfg.blocks if not block.is_cold)
        statements = (step.statement for block in blocks for step in block.steps)
        new = ({s.callee for s in statements if isinstance(s, Call)} - found) & functions.keys()
        found |= new
        pending += new
    return found


def _call_frequencies(code: SSAFunction) -> Iterator[tuple[str, float]]:
    """Estimate how often a function makes each of its calls, from its loops and cold blocks."""
    cfg = code.cfg
    share = defaultdict(float, {cfg.entry: 1.0})
    for block in cfg.blocks:
        frequency = share[block] * _TRIPS ** min(cfg.loop_depth(block), 3)
        statements = (step.statement for step in block.steps)
        yield from ((s.callee, frequency) for s in statements if isinstance(s, Call))
        later = [s for s in block.successors if cfg.index[s] > cfg.index[block]]
        odds = [_COLD_RATE if successor.is_cold else 1 for successor in later]
        for successor, chance in zip(later, odds, strict=True):
            share[successor] += share[block] * chance / sum(odds)

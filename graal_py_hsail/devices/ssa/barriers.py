"""Finds where a kernel's work-items wait for one another: at meetings, and in loops that poll."""

from __future__ import annotations

from collections.abc import Container

from graal_py_hsail.asm.instructions import MemoryScope, Opcode
from graal_py_hsail.asm.module import Instruction, Module
from graal_py_hsail.devices.flow import polls
from graal_py_hsail.devices.ssa.calls import CallGraph
from graal_py_hsail.devices.ssa.form import SSAFunction, Step


def reached_meetings(module: Module, calls: CallGraph, name: str) -> set[Opcode]:
    """Find the kinds of meeting that a function has, or that those have which it may call."""
    return {kind for callee in calls.reachable(name) for kind in module.functions[callee].meetings}


def fences_of_barriers(code: SSAFunction) -> set[Step]:
    """Find the work-group's fences next to its barriers, which every device's barrier implies."""
    found: list[Step] = []
    for block in code.cfg.blocks:  # A barrier is the first step of its block.
        if block.steps and block.steps[0].opcode is Opcode.BARRIER:
            before = (each for each in code.cfg.predecessors[block] if len(each.successors) == 1)
            found += [*block.steps[1:2], *(each.steps[-1] for each in before if each.steps)]
    return set(filter(_is_group_fence, found))


def _is_group_fence(step: Step) -> bool:
    match step.statement:
        case Instruction(Opcode.MEMFENCE, scope=MemoryScope.WG):
            return True
    return False


def waits_in_loop(code: SSAFunction, polling: Container[str], polls_host: bool) -> bool:
    """Tell whether a function may wait for another work-item, as for a spin lock.

    `polling` has the module's `polling_functions`, which explains `polls_host`.
    """
    steps = (step for block in code.cfg.innermost_loop for step in block.steps)
    return any(polls(step.statement, polling, polls_host) for step in steps)

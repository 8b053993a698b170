"""Finds where a kernel's work-items wait for one another: at barriers, and in loops that poll."""

from __future__ import annotations

from collections.abc import Container

from graal_py_hsail.asm.module import Module
from graal_py_hsail.devices.flow import polls
from graal_py_hsail.devices.ssa.calls import CallGraph
from graal_py_hsail.devices.ssa.form import SSAFunction


def reaches_barrier(module: Module, calls: CallGraph, name: str) -> bool:
    """Tell whether a function has a barrier, or may call one that has."""
    return any(module.functions[callee].has_barrier for callee in calls.reachable(name))


def waits_in_loop(code: SSAFunction, polling: Container[str], polls_host: bool) -> bool:
    """Tell whether a function may wait for another work-item, as for a spin lock.

    `polling` has the module's `polling_functions`, which explains `polls_host`.
    """
    steps = (step for block in code.cfg.innermost_loop for step in block.steps)
    return any(polls(step.statement, polling, polls_host) for step in steps)

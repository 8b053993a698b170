"""Decides which lanes run next, and keeps the call stack.

An activation is a generator that yields its calls, so HSAIL's stack is not Python's.
"""

from __future__ import annotations

from collections.abc import Generator
from functools import cached_property
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from graal_py.errors import DeviceError
from graal_py_hsail.asm.module import Call, Instruction, Module
from graal_py_hsail.devices.flow import polling_functions
from graal_py_hsail.devices.simulator.batch import Batch
from graal_py_hsail.devices.simulator.faults import Fault, describe
from graal_py_hsail.devices.simulator.lanes import Lanes, merge
from graal_py_hsail.devices.simulator.layout import Layout
from graal_py_hsail.devices.simulator.routine import CallSite, Routine
from graal_py_hsail.devices.simulator.values import UNSET, Indices

# An activation at depth d may take 1/d of this many bytes, so a whole stack takes a few times it.
STACK_BUDGET = 64 << 20
_CALLERS_SHOWN = 8
_IDLE_ROUNDS = 2


class _Invocation(NamedTuple):
    routine: Routine
    lanes: Lanes


# Ends with the lanes that it began with, holding the result; or with None if there is no result.
_Activation = Generator[_Invocation, Lanes | None, Lanes | None]


class Scheduler:
    def __init__(self, module: Module, layout: Layout, kind: type[Routine] = Routine) -> None:
        self._module = module
        self._kind = kind
        self._layout = layout
        self._routines: dict[str, Routine] = {}
        self._polling = polling_functions(module)
        self._polling_ranks: dict[Routine, set[int]] = {}

    def routine(self, name: str) -> Routine:
        if name not in self._routines:
            routine = self._kind(self._module, self._layout, self._module.functions[name])
            # Lanes that went on ahead of the others would come to a barrier alone.
            polling = set() if self._has_barrier else routine.polling_ranks(self._polling)
            self._routines[name], self._polling_ranks[routine] = routine, polling
        return self._routines[name]

    def run(self, kernel: Routine, batch: Batch, work_items: Indices) -> None:
        lanes = Lanes(batch, work_items, [UNSET] * kernel.frame.slot_count)
        stack = [self._start(_Invocation(kernel, lanes))]
        returned = None
        while stack:
            try:
                invocation = stack[-1].send(returned)
            except StopIteration as finished:
                stack.pop()
                returned = finished.value
            else:
                stack.append(self._start(invocation))
                returned = None

    def _start(self, invocation: _Invocation) -> _Activation:
        routine, lanes = invocation
        first, last = int(lanes.work_items[0]), int(lanes.work_items[-1])
        if (last - first) * routine.footprint * len(lanes.batch.calls) > STACK_BUDGET:
            unit = lanes.batch.group_size if self._has_barrier else 1
            if first // unit != last // unit:
                return _in_halves(invocation, (first // unit + last // unit + 1) // 2 * unit)
        return self._with_private(invocation) if routine.private else self._activate(invocation)

    @cached_property
    def _has_barrier(self) -> bool:
        return any(function.has_barrier for function in self._module.functions.values())

    def _with_private(self, invocation: _Invocation) -> _Activation:
        lanes = invocation.lanes
        with lanes.batch.private_frame(invocation.routine.private, lanes.work_items):
            return (yield from self._activate(invocation))

    def _activate(self, invocation: _Invocation) -> _Activation:
        routine, lanes = invocation
        waiting, calls = _Waiting(routine.return_rank), lanes.batch.calls
        polling = self._polling_ranks[routine]
        results = routine.frame.results
        rank = 0
        while True:
            if rank in polling and waiting.is_starved_by(lanes):
                waiting.put_off(rank, lanes)
                rank, parts = waiting.pop()
                lanes = merge(parts, routine.live(rank))
            code = routine.code[rank] or routine.decode(rank)
            try:
                for step in code.steps:
                    if site := step(lanes):
                        callee = self._invoke(site, lanes)
                        calls.append(site.call)
                        returned = yield callee
                        calls.pop()
                        if returned:
                            result = returned.slots[callee.routine.frame.results[0]]
                            lanes.slots[site.results[0]] = result
            except Fault as fault:
                raise _report(fault, code.steps[step], lanes) from None
            try:
                outcome = code.branch(lanes)
            except Fault as fault:
                assert code.terminator
                raise _report(fault, code.terminator, lanes) from None
            if not isinstance(outcome, int):
                for rank, chosen in outcome:
                    waiting.add(rank, lanes.select(chosen, routine.live(rank)))
            elif outcome < (waiting.ranks[0] if waiting.ranks else routine.return_rank):
                rank = outcome
                continue
            elif not waiting.ranks:
                return lanes if results else None
            else:
                waiting.add(outcome, lanes)
            rank, parts = waiting.pop()
            if rank == routine.return_rank:
                return merge(parts, results) if results else None
            lanes = merge(parts, routine.live(rank))

    def _invoke(self, site: CallSite, lanes: Lanes) -> _Invocation:
        if (depth := len(lanes.batch.calls)) >= lanes.batch.dispatch.call_depth:
            raise Fault(f"calls are nested more than {depth} deep")
        routine = self.routine(site.call.callee)
        slots = [UNSET] * routine.frame.slot_count
        for parameter, argument in zip(routine.frame.parameters, site.arguments, strict=True):
            slots[parameter] = lanes.slots[argument]
        for argument in site.arguments:  # The next call must set its own.
            lanes.slots[argument] = UNSET
        return _Invocation(routine, Lanes(lanes.batch, lanes.work_items, slots))


class _Waiting:
    """The lanes of an activation that are not running, by the rank at which they will go on."""

    def __init__(self, return_rank: int) -> None:
        self.ranks: list[float] = []  # A heap.
        self._parts: dict[float, list[Lanes]] = {}
        self._last_turn = return_rank - 0.5  # That of the lanes which are put off.
        self._put_off: list[tuple[int, Lanes]] = []
        self._spinners = self._idle_rounds = 0

    def is_starved_by(self, lanes: Lanes) -> bool:
        """At each round of a loop that polls. If no lane leaves it, one here may hold the lock."""
        count = len(lanes.work_items)
        self._idle_rounds = self._idle_rounds + 1 if count == self._spinners else 0
        self._spinners = count
        can_run = bool(self.ranks) and self.ranks[0] <= self._last_turn
        return can_run and self._idle_rounds > _IDLE_ROUNDS

    def put_off(self, rank: int, lanes: Lanes) -> None:
        """Until all the others have had their turn."""
        if not self._put_off:
            heappush(self.ranks, self._last_turn)
        self._put_off.append((rank, lanes))
        self._idle_rounds = 0

    def add(self, rank: int, lanes: Lanes) -> None:
        if rank in self._parts:
            self._parts[rank].append(lanes)
        else:
            self._parts[rank] = [lanes]
            heappush(self.ranks, rank)

    def pop(self) -> tuple[int, list[Lanes]]:
        if (rank := heappop(self.ranks)) == self._last_turn:
            while self._put_off:
                self.add(*self._put_off.pop())
            rank = heappop(self.ranks)
        return int(rank), self._parts.pop(rank)


def _in_halves(invocation: _Invocation, middle: int) -> _Activation:
    """Make a call for the work-items below `middle`, and then for the others."""
    frame, lanes = invocation.routine.frame, invocation.lanes
    parts = []
    for chosen in np.split(
        np.arange(len(lanes.work_items)), [lanes.work_items.searchsorted(middle)]
    ):
        if part := (yield invocation._replace(lanes=lanes.select(chosen, frame.parameters))):
            parts.append(part)
    return merge(parts, frame.results) if parts else None


def _report(fault: Fault, statement: Instruction | Call, lanes: Lanes) -> DeviceError:
    calls = lanes.batch.calls
    lines = [f"work-item {lanes.work_items[fault.lane]}: {fault}", f"at {describe(statement)}"]
    lines += [f"from {describe(call)}" for call in reversed(calls[-_CALLERS_SHOWN:])]
    if len(calls) > _CALLERS_SHOWN:
        lines.append(f"... {len(calls) - _CALLERS_SHOWN} more")
    return DeviceError("\n    ".join(lines))

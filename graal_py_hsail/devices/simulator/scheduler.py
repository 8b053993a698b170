"""Runs the lanes of a batch through their blocks and calls, and keeps the call stack."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np

from graal_py.errors import DeviceError
from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.asm.module import Call, Instruction, Module
from graal_py_hsail.devices.flow import polling_functions
from graal_py_hsail.devices.host_functions import host_function
from graal_py_hsail.devices.simulator.batch import Batch, PrivateFrame
from graal_py_hsail.devices.simulator.contents import UNSET, Indices
from graal_py_hsail.devices.simulator.faults import Fault, describe
from graal_py_hsail.devices.simulator.lanes import Lanes, merge
from graal_py_hsail.devices.simulator.layout import Layout
from graal_py_hsail.devices.simulator.routine import CallSite, DecodedBlock, Routine, Step
from graal_py_hsail.devices.simulator.waiting import Activation, Exit, PausedCall, Turn, Waiting

# An activation at depth d may take 1/d of this many bytes, so a whole stack takes a few times it.
STACK_BUDGET = 64 << 20
_CALLERS_SHOWN = 8
_IDLE_ROUNDS = 2


class Scheduler:
    """Runs the functions of a module, one batch at a time."""

    def __init__(self, module: Module, layout: Layout, kind: type[Routine] = Routine) -> None:
        self._module = module
        self._kind = kind
        self._layout = layout
        self._routines: dict[str, Routine] = {}
        self._polling = polling_functions(module)
        # Where lanes may have to let others run first: at a meeting, or in a loop that polls.
        self._stops: dict[Routine, Mapping[int, Opcode | None]] = {}
        self._lane_count = 0  # Of the batch that is running.

    def routine(self, name: str) -> Routine:
        if name not in self._routines:
            routine = self._kind(self._module, self._layout, self._module.functions[name])
            self._routines[name] = routine
            if self._has_meetings:  # Lanes that left a loop early would come to one alone.
                self._stops[routine] = routine.meeting_ranks()
            else:
                self._stops[routine] = dict.fromkeys(routine.polling_ranks(self._polling))
        return self._routines[name]

    def run(self, kernel: Routine, batch: Batch, work_items: Indices) -> None:
        self._lane_count = len(work_items)
        lanes = Lanes(batch, work_items, [UNSET] * kernel.frame.slot_count)
        rest: Activation | None = self._start(kernel, lanes)
        while rest:
            rest = _drive(rest).rest

    def _start(self, routine: Routine, lanes: Lanes) -> Activation:
        first, last = int(lanes.work_items[0]), int(lanes.work_items[-1])
        if (last - first) * routine.footprint * len(lanes.batch.calls) > STACK_BUDGET:
            unit = lanes.batch.group_size if self._has_meetings else 1
            if first // unit != last // unit:
                middle = lanes.work_items.searchsorted(
                    (first // unit + last // unit + 1) // 2 * unit
                )
                halves = np.split(np.arange(len(lanes.work_items)), [middle])
                parts = (lanes.select(half, routine.frame.parameters) for half in halves)
                return _one_by_one(routine, (self._start(routine, part) for part in parts))
        activation = self._activate(routine, Waiting(routine, lanes))
        if not routine.private:
            return activation
        frame = lanes.batch.new_frame(routine.private, lanes.work_items)
        return _in_frame(lanes.batch, frame, activation)

    @cached_property
    def _has_meetings(self) -> bool:
        return any(function.meetings for function in self._module.functions.values())

    def _activate(self, routine: Routine, waiting: Waiting) -> Activation:
        stops = self._stops[routine]
        while turn := waiting.next_turn():
            rank, lanes, paused = turn
            while (
                paused or rank not in stops or not self._put_off(waiting, rank, lanes, stops[rank])
            ):
                code = routine.code[rank] or routine.decode(rank)
                if not (
                    through := (yield from self._run_steps(code, waiting, rank, lanes, paused))
                ):
                    break
                lanes, paused = through, None
                try:
                    outcome = code.branch(lanes)
                except Fault as fault:
                    assert code.terminator
                    raise _report(fault, code.terminator, lanes) from None
                if not isinstance(outcome, int):
                    for rank, chosen in outcome:
                        waiting.add(rank, lanes.select(chosen, routine.live(rank)))
                    break
                if outcome >= waiting.lowest_rank:
                    waiting.add(outcome, lanes)
                    break
                rank = outcome
        returned, pauses = waiting.end_round()
        return _exit(routine, returned, self._activate(routine, waiting) if pauses else None)

    def _put_off(self, waiting: Waiting, rank: int, lanes: Lanes, meeting: Opcode | None) -> bool:
        """Put off lanes that spin, or that have come to a meeting before others. Tell if so."""
        if meeting:
            must_wait = lanes.batch.meetings.should_wait(meeting, rank, lanes.work_items)
        else:
            must_wait = self._is_spinning(waiting, rank, lanes)
        if must_wait:
            waiting.put_off(Turn(rank, lanes))
        return must_wait

    def _is_spinning(self, waiting: Waiting, rank: int, lanes: Lanes) -> bool:
        """Tell whether no lane has left a loop for some rounds: one that waits may hold its lock.

        A pause unwinds the stack, so the deeper the lanes are, the more rounds they are given.
        """
        patience = _IDLE_ROUNDS + len(lanes.batch.calls)
        is_alone = len(lanes.work_items) == self._lane_count
        return not is_alone and waiting.count_idle_round(rank, lanes) > patience

    def _run_steps(
        self,
        code: DecodedBlock,
        waiting: Waiting,
        rank: int,
        lanes: Lanes,
        paused: PausedCall | None,
    ) -> Generator[Activation, Exit, Lanes | None]:
        """Run a block, or the rest of one, and return the lanes that no call has kept."""
        steps, calls = iter(paused.following if paused else code.steps), lanes.batch.calls
        while site := paused.site if paused else _run_to_call(code, steps, lanes):
            if site.call.callee in self._module.imports:
                _call_host(site, lanes)
                continue
            calls.append(site.call)
            returned, rest = yield paused.callee if paused else self._invoke(site, lanes)
            calls.pop()
            paused = None
            if rest:
                following = list(steps)
                call, steps = PausedCall(site, rest, following), iter(following)
                if not returned:
                    waiting.put_off(Turn(rank, lanes, call))
                    return None
                lanes, kept = lanes.part(returned.work_items)
                waiting.put_off(Turn(rank, kept, call))
            if returned and site.results:
                result = self.routine(site.call.callee).frame.results[0]
                lanes.slots[site.results[0]] = returned.slots[result]
        return lanes

    def _invoke(self, site: CallSite, lanes: Lanes) -> Activation:
        routine = self.routine(site.call.callee)
        slots = [UNSET] * routine.frame.slot_count
        for parameter, argument in zip(routine.frame.parameters, site.arguments, strict=True):
            slots[parameter] = lanes.slots[argument]
        for argument in site.arguments:  # The next call must set its own.
            lanes.slots[argument] = UNSET
        return self._start(routine, Lanes(lanes.batch, lanes.work_items, slots))


def _call_host(site: CallSite, lanes: Lanes) -> None:
    values = [lanes.slots[argument] for argument in site.arguments]
    if any(value.dtype is None for value in values):
        raise DeviceError(f"an argument of &{site.call.callee} has not been set")
    columns = [np.full(len(lanes.work_items), value).view(np.float64) for value in values]
    results = list(map(host_function(site.call.callee), *columns))
    lanes.slots[site.results[0]] = np.array(results, np.float64)
    for argument in site.arguments:
        lanes.slots[argument] = UNSET


def _drive(activation: Activation) -> Exit:
    """Run an activation, and those that it yields, until it ends."""
    stack = [activation]
    ended: Exit | None = None
    while stack:
        try:
            stack.append(stack[-1].send(ended) if ended else next(stack[-1]))
            ended = None
        except StopIteration as finished:
            stack.pop()
            ended = finished.value
    assert ended
    return ended


def _run_to_call(code: DecodedBlock, steps: Iterator[Step], lanes: Lanes) -> CallSite | None:
    """Run steps up to the next call, and return its site."""
    try:
        for step in steps:
            if site := step(lanes):
                if (depth := len(lanes.batch.calls)) >= lanes.batch.dispatch.call_depth:
                    raise Fault(f"calls are nested more than {depth} deep")
                return site
    except Fault as fault:
        raise _report(fault, code.steps[step], lanes) from None
    return None


def _exit(routine: Routine, returned: list[Lanes], rest: Activation | None) -> Exit:
    return Exit(merge(returned, routine.frame.results) if returned else None, rest)


def _in_frame(batch: Batch, frame: PrivateFrame, activation: Activation) -> Activation:
    """Give an activation its private variables, which leave the stack while it pauses."""
    with batch.on_stack(frame):
        returned, rest = yield from activation
    return Exit(returned, rest and _in_frame(batch, frame, rest))


def _one_by_one(routine: Routine, parts: Iterable[Activation]) -> Activation:
    """Make a call for each part of its lanes in turn, to need less memory at once."""
    returned, paused = [], []
    for part in parts:
        lanes, rest = yield part
        returned += [lanes] if lanes else []
        paused += [rest] if rest else []
    return _exit(routine, returned, _one_by_one(routine, paused) if paused else None)


def _report(fault: Fault, statement: Instruction | Call, lanes: Lanes) -> DeviceError:
    calls, id = lanes.batch.calls, lanes.batch.positions.flat_id(lanes.work_items[fault.lane])
    lines = [f"work-item {id}: {fault}", f"at {describe(statement)}"]
    lines += [f"from {describe(call)}" for call in reversed(calls[-_CALLERS_SHOWN:])]
    if len(calls) > _CALLERS_SHOWN:
        lines.append(f"... {len(calls) - _CALLERS_SHOWN} more")
    return DeviceError("\n    ".join(lines))

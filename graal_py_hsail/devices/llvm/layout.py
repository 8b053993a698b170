"""Where a module's variables lie, in memory that the device provides.

There are three blocks: global variables, one copy for the executable; group variables, one for
each work-group; and private memory, one for each work-item. Private memory starts with the
variables that exist once in a work-item, which include those of functions that do not recurse.
The stack follows, with a frame for each active recursive function.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from graal_py.errors import DeviceError
from graal_py.graph.cfg import ControlFlowGraph
from graal_py.rounding import align
from graal_py_hsail.asm.instructions import RegisterKind, Segment
from graal_py_hsail.asm.module import Call, Function, Module, Register, Variable, in_segments
from graal_py_hsail.devices.flow import HSAILBlock, control_flow, live_registers
from graal_py_hsail.devices.interface import Bytes
from graal_py_hsail.devices.ssa.calls import CallGraph

# A variable's owner and name. Those of the module have the owner "".
Key = tuple[str, str]

LINK_OFFSETS, _LINK_SIZE = (0, 4), 8  # A frame starts with two words that lead back to its caller.
REGISTER_SIZES = {RegisterKind.D: 8, RegisterKind.S: 4, RegisterKind.C: 1}
_MAX_NATIVE_SPILL = 1 << 14  # A function's spill variables go on the machine's stack up to this.
_MAX_PRIVATE_SIZE = 1 << 31  # Private addresses have 32 bits.


def initial_bytes(variable: Variable) -> bytes:
    """The part of a variable that its initializer covers. The rest is zero."""
    size = variable.type.size
    return b"".join(value.bits.to_bytes(size, "little") for value in variable.initializer or ())


@dataclass
class Area:
    """Variables one after another."""

    size: int = 0
    offsets: dict[Key, int] = field(default_factory=dict)

    def add(self, owner: str, variables: Iterable[Variable]) -> Area:
        for variable in variables:
            offset = self.offsets[owner, variable.name] = align(self.size, variable.alignment)
            self.size = offset + variable.size
        return self


@dataclass
class Flow:
    cfg: ControlFlowGraph[HSAILBlock]
    live_in: dict[HSAILBlock, list[Register]]

    def live_across_calls(self, block: HSAILBlock) -> Iterator[tuple[int, Call, list[Register]]]:
        """Each call's index in the block, the call, and its live registers, widest first."""
        live = {register for after in block.successors for register in self.live_in[after]}
        live.update(block.terminator.read if block.terminator else ())
        for index, statement in reversed(list(enumerate(block.code))):
            steps = [statement]
            if isinstance(statement, Call):
                steps = [*statement.before, statement, *statement.after]
            for step in reversed(steps):
                if isinstance(step, Call):
                    yield index, step, sorted(live, key=lambda r: (-REGISTER_SIZES[r.kind], r))
                else:
                    live.difference_update(step.written)
                    live.update(step.read)


@dataclass
class RecursiveFrame:
    """A recursive activation: its link, its variables, then the registers that it saves."""

    variables: Area
    saved_start: int
    saved: dict[tuple[HSAILBlock, int], list[Register]]  # By the place of each recursive call.
    size: int


class ModuleLayout:
    """All three blocks must start at multiples of `alignment`."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.calls = CallGraph(module)
        self.globals, self.group, self.private = Area(), Area(), Area()
        self._flows: dict[str, Flow] = {}
        self._owned = {"": module.variables}
        self._owned |= {name: function.variables for name, function in module.functions.items()}
        for owner, variables in self._owned.items():
            self.globals.add(owner, in_segments(variables, Segment.GLOBAL))
            self.group.add(owner, in_segments(variables, Segment.GROUP))
            if owner not in self.calls.cycles:
                self.private.add(owner, in_segments(variables, Segment.PRIVATE))
                spilled = in_segments(variables, Segment.SPILL)
                if Area().add(owner, spilled).size > _MAX_NATIVE_SPILL:
                    self.private.add(owner, spilled)
        declared = [*self._owned.values(), *map(formals, module.functions.values())]
        self.alignment = max([16, *(v.alignment for variables in declared for v in variables)])
        self.stack_start = align(self.private.size, self.alignment)
        self.frames = {name: self._frame(module.functions[name]) for name in self.calls.cycles}

    def flow(self, name: str) -> Flow:
        if name not in self._flows:
            cfg = control_flow(self.module.functions[name])
            self._flows[name] = Flow(cfg, live_registers(cfg))
        return self._flows[name]

    def private_size(self, call_depth: int) -> int:
        """The bytes that one work-item needs: a multiple of `alignment`, and often zero."""
        size = self.stack_start + call_depth * self._largest_frame
        if size > _MAX_PRIVATE_SIZE:
            raise DeviceError(f"a work-item would need {size} bytes of private memory")
        return size

    def initial_globals(self) -> Bytes:
        image = np.zeros(self.globals.size, np.uint8)
        for owner, variables in self._owned.items():
            for variable in in_segments(variables, Segment.GLOBAL):
                start, data = self.globals.offsets[owner, variable.name], initial_bytes(variable)
                image[start : start + len(data)] = np.frombuffer(data, np.uint8)
        return image

    @cached_property
    def _largest_frame(self) -> int:
        return max((frame.size for frame in self.frames.values()), default=0)

    def _frame(self, function: Function) -> RecursiveFrame:
        own = in_segments(function.variables, Segment.PRIVATE, Segment.SPILL)
        variables = Area(_LINK_SIZE).add(function.name, formals(function) + own)
        flow = self.flow(function.name)
        saved = {
            (block, index): live
            for block in flow.cfg.blocks
            for index, call, live in flow.live_across_calls(block)
            if self.calls.is_recursive_call(function.name, call.callee)
        }
        start = align(variables.size, REGISTER_SIZES[RegisterKind.D])
        most = max((sum(REGISTER_SIZES[r.kind] for r in s) for s in saved.values()), default=0)
        return RecursiveFrame(variables, start, saved, align(start + most, self.alignment))


def formals(function: Function) -> list[Variable]:
    return [*function.parameters, function.result] if function.result else function.parameters

"""Decides where a module's variables lie, in memory that the device provides.

There are three blocks: global variables, one copy for the executable; group variables, one for
each work-group; and private memory, one for each work-item. Private memory starts with the
variables that exist once in a work-item, which include those of functions that do not recurse.
The stack follows, with a frame for each active recursive function.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from graal_py.rounding import align
from graal_py_hsail.asm.instructions import RegisterKind, Segment
from graal_py_hsail.asm.module import Function, Module, Variable, in_segments
from graal_py_hsail.devices.llvm.outline import ModuleOutline
from graal_py_hsail.devices.ssa.barriers import reached_meetings
from graal_py_hsail.devices.ssa.calls import CallGraph
from graal_py_hsail.devices.ssa.construction import build_ssa
from graal_py_hsail.devices.ssa.decoding import formals
from graal_py_hsail.devices.ssa.form import SSAFunction

# A variable's owner and name. Those of the module have the owner "".
Key = tuple[str, str]

LINK_OFFSETS, _LINK_SIZE = (0, 4), 8  # A frame starts with two words that lead back to its caller.
VALUE_SIZES = {RegisterKind.D: 8, RegisterKind.S: 4, RegisterKind.C: 1}
_MAX_NATIVE_SPILL = 1 << 14  # A function's spill variables go on the machine's stack up to this.


def initial_bytes(variable: Variable) -> bytes:
    """Give the part of a variable that its initializer covers. The rest is zero."""
    size = variable.type.size
    return b"".join(value.bits.to_bytes(size, "little") for value in variable.initializer or ())


@dataclass
class Area:
    """An area holds variables one after another, each at its alignment."""

    size: int = 0
    offsets: dict[Key, int] = field(default_factory=dict)

    def add(self, owner: str, variables: Iterable[Variable]) -> Area:
        for variable in variables:
            offset = self.offsets[owner, variable.name] = align(self.size, variable.alignment)
            self.size = offset + variable.size
        return self


@dataclass
class RecursiveFrame:
    """A recursive function's frame holds its link, its variables, then the values that it keeps."""

    variables: Area
    kept_start: int
    size: int


class ModuleLayout:
    """Holds a module with the places of its variables, its call graph and its SSA forms.

    All three blocks of memory must start at multiples of `alignment`.
    """

    def __init__(self, module: Module) -> None:
        self.module = module
        self.calls = CallGraph(module)
        self.globals, self.group, self.private = Area(), Area(), Area()
        self._code: dict[str, SSAFunction] = {}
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

    def code(self, name: str) -> SSAFunction:
        """Give a function's SSA form, in which its recursive calls are the suspending ones."""
        if name not in self._code:
            cycle = frozenset(self.calls.cycles.get(name, ()))
            self._code[name] = build_ssa(self.module.functions[name], cycle)
        return self._code[name]

    @cached_property
    def outline(self) -> ModuleOutline:
        """Sum up what a launch must know."""
        functions = self.module.functions
        kernels = {
            name: replace(function, variables=[], body=[], comments=[])
            for name, function in functions.items()
            if function.is_kernel
        }
        return ModuleOutline(
            Module(self.module.name, functions=kernels, imports=self.module.imports),
            recursive={name for name in kernels if name in self.calls.reaches_cycle},
            with_barriers={n for n in kernels if reached_meetings(self.module, self.calls, n)},
            alignment=self.alignment,
            globals_size=self.globals.size,
            initializers={
                self.globals.offsets[owner, variable.name]: initial_bytes(variable)
                for owner, variables in self._owned.items()
                for variable in in_segments(variables, Segment.GLOBAL)
                if variable.initializer
            },
            group_size=self.group.size,
            stack_start=self.stack_start,
            frame_size=max((frame.size for frame in self.frames.values()), default=0),
        )

    def _frame(self, function: Function) -> RecursiveFrame:
        own = in_segments(function.variables, Segment.PRIVATE, Segment.SPILL)
        variables = Area(_LINK_SIZE).add(function.name, formals(function) + own)
        start = align(variables.size, VALUE_SIZES[RegisterKind.D])
        steps = self.code(function.name).steps()
        most = max((sum(VALUE_SIZES[old.kind] for old, _ in s.kept) for s in steps), default=0)
        return RecursiveFrame(variables, start, align(start + most, self.alignment))

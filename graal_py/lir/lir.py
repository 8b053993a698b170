"""LIR is blocks of machine operations on variables. It is not SSA: phis have become moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from graal_py.graph.graph import Parameter
from graal_py.meta.arithmetic import to_float
from graal_py.meta.kinds import JavaKind
from graal_py.meta.types import SourcePosition


@dataclass(frozen=True, eq=False, slots=True)
class LIRVariable:
    index: int
    kind: JavaKind

    def __str__(self) -> str:
        return f"v{self.index}|{self.kind.letter}"


@dataclass(frozen=True, slots=True)
class Constant:
    kind: JavaKind
    value: int

    def __str__(self) -> str:
        return f"{to_float(self.kind, self.value) if self.kind.is_float else self.value}"


@dataclass(frozen=True, slots=True)
class StackSlot:
    kind: JavaKind
    offset: int

    def __str__(self) -> str:
        return f"stack:{self.offset}|{self.kind.letter}"


@dataclass(frozen=True, slots=True)
class CompositeValue:
    """A composite value is an operand, such as an address, that is built on a variable."""

    base: LIRVariable | None


Value = LIRVariable | Constant
Operand = LIRVariable | Constant | StackSlot | CompositeValue


@dataclass(eq=False)
class LIROp:
    """An operation reads all its inputs before it writes an output, so they may share registers."""

    outputs: list[LIRVariable | StackSlot]
    inputs: list[Operand]
    position: SourcePosition | None = field(default=None, kw_only=True)

    @property
    def name(self) -> str:
        return type(self).__name__.removesuffix("Op")

    @property
    def targets(self) -> list[LIRBlock]:
        return []

    def used(self) -> Iterator[LIRVariable]:
        for operand in self.inputs:
            value = operand.base if isinstance(operand, CompositeValue) else operand
            if isinstance(value, LIRVariable):
                yield value

    def defined(self) -> list[LIRVariable]:
        return [output for output in self.outputs if isinstance(output, LIRVariable)]

    def map_used(self, change: Callable[[LIRVariable], LIRVariable]) -> None:
        for index, operand in enumerate(self.inputs):
            if isinstance(operand, LIRVariable):
                self.inputs[index] = change(operand)
            elif isinstance(operand, CompositeValue) and operand.base:
                self.inputs[index] = replace(operand, base=change(operand.base))

    def __str__(self) -> str:
        results = f"{', '.join(map(str, self.outputs))} = " if self.outputs else ""
        return f"{results}{self.name} {', '.join(map(str, self.inputs + self.targets))}".rstrip()


class MoveOp(LIROp):
    """Copies a value. One of its two operands may be a stack slot."""


@dataclass(eq=False)
class ControlOp(LIROp):
    """Ends a block."""

    successors: list[LIRBlock]

    @property
    def targets(self) -> list[LIRBlock]:
        return self.successors


class JumpOp(ControlOp):
    pass


class BranchOp(ControlOp):
    """Goes to its first successor if its input holds, and else to its second."""


class TableSwitchOp(ControlOp):
    """Goes to the successor that its input indexes."""


class ReturnOp(ControlOp):
    pass


@dataclass(eq=False)
class CallOp(LIROp):
    """Calls a function. Its arguments may outnumber the registers, so they may be stack slots.

    `temporaries` then has a variable of each kind through which to pass them.
    """

    callee: str
    temporaries: list[LIRVariable] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{super().name} {self.callee}"


@dataclass(eq=False, repr=False)
class LIRBlock:
    ops: list[LIROp] = field(default_factory=list)
    loop_depth: int = 0
    number: int = 0
    is_cold: bool = False

    @property
    def successors(self) -> list[LIRBlock]:
        return self.ops[-1].targets

    def __str__(self) -> str:
        return f"B{self.number}"


@dataclass
class LIR:
    name: str
    is_kernel: bool
    parameters: list[Parameter]
    result: JavaKind
    blocks: list[LIRBlock] = field(default_factory=list)  # In the order of the code.
    variables: list[LIRVariable] = field(default_factory=list)
    row_lengths: tuple[int, ...] = ()  # As in the graph.
    has_fast_loops: bool = False

    def new_variable(self, kind: JavaKind) -> LIRVariable:
        self.variables.append(LIRVariable(len(self.variables), kind))
        return self.variables[-1]

    def __str__(self) -> str:
        parameters = ", ".join(f"{kind} {name}" for name, kind in self.parameters)
        lines = [f"{'kernel' if self.is_kernel else self.result} {self.name}({parameters})"]
        for block in self.blocks:
            lines += [f"{block}:", *(f"    {op}" for op in block.ops)]
        return "\n".join(lines) + "\n"

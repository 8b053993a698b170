"""Defines the SSA form of an HSAIL function: blocks of steps, which read and define values.

Registers and moves are gone, and so are plain arguments and results: a call takes and gives values.
An edge carries an argument for each phi of its target.

The form is loop-closed: a value is used only inside the loops that define it, and leaves them
through a phi. Lanes need that, because those that have left a loop must keep their values while the
others go round again.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py_hsail.asm.instructions import MEETINGS, Opcode, RegisterKind, Segment
from graal_py_hsail.asm.module import Call, Function, Instruction, Variable
from graal_py_hsail.devices.flow import is_relaxed_load


@dataclass(eq=False, repr=False, slots=True)
class Value:
    """A value is a constant if it has `bits`, a result if it has a `step`, and else a phi.

    Like a register, it has a width but no type.
    """

    kind: RegisterKind
    bits: int | None = None
    step: Step | None = None
    loop: Loop[SSABlock] | None = None  # The innermost one around its definition.


@dataclass(eq=False, repr=False, slots=True)
class Step:
    """A step is an instruction or a call, on values in place of the statement's own operands."""

    statement: Instruction | Call
    sources: Sequence[Value] = ()  # The operands, less the destination and the address.
    address: Value | None = None  # What stands for the register of an address.
    results: Sequence[Value] = ()
    # Of a suspending call: each value that is needed after it, and the value that it is then.
    kept: Sequence[tuple[Value, Value]] = ()

    @property
    def opcode(self) -> Opcode | None:
        """Give the instruction's opcode, or None for a call."""
        return None if isinstance(self.statement, Call) else self.statement.opcode

    @property
    def segment(self) -> Segment | None:
        """Give the instruction's segment, or None for a call."""
        return None if isinstance(self.statement, Call) else self.statement.segment

    @property
    def has_effect(self) -> bool:
        """Tell whether the step may do more than give its results, be it only to order memory."""
        if isinstance(self.statement, Call) or not self.results or self.opcode in MEETINGS:
            return True
        return self.opcode is Opcode.ATOMIC and not is_relaxed_load(self.statement)

    @property
    def inputs(self) -> Sequence[Value]:
        """List the sources and the address."""
        return [*self.sources, self.address] if self.address else self.sources


@dataclass(eq=False, repr=False, slots=True)
class SSABlock:
    """A block runs its steps and then its `end`, which is a branch or a return.

    The source of `end` is a branch's selector or the function's result. The successors of `cbr`
    are its label and then the next block, and those of `sbr` are its labels.
    """

    name: str
    end: Step
    is_cold: bool = False  # A hint says that it seldom runs, or it leads only to such blocks.
    phis: list[Value] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    successors: list[SSABlock] = field(default_factory=list)
    arguments: dict[SSABlock, list[Value]] = field(default_factory=dict)  # By successor.


@dataclass(eq=False, repr=False)
class SSAFunction:
    """Holds a kernel or a function in SSA form.

    Usually the phis of the first block are a function's parameters. But a function that has an
    array or a narrow integer in the `arg` segment, or takes a variable there apart, keeps all that
    segment in memory. `call_variables` then lists the variables of its calls, under names of their
    own, and no call or return has sources or results. A kernel always loads its arguments.

    No value lasts through a call of a `suspending` function, other than as the step's `kept`.
    """

    function: Function
    cfg: ControlFlowGraph[SSABlock]
    suspending: Collection[str]
    call_variables: list[Variable] | None

    @property
    def has_arguments_in_memory(self) -> bool:
        return self.call_variables is not None

    def steps(self) -> Iterator[Step]:
        """Yield every step but the ends of blocks."""
        for block in self.cfg.blocks:
            yield from block.steps


def encloses(outer: Loop[SSABlock] | None, inner: Loop[SSABlock] | None) -> bool:
    """Tell whether one loop is or contains another. None stands for the whole function."""
    return outer is None or (inner is not None and inner.header in outer.blocks)

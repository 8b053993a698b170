"""The basic blocks of an HSAIL function, and the registers that are live between them."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from graal_py.graph.cfg import ControlFlowGraph, Loop, effect_of, members
from graal_py_hsail.asm.instructions import TERMINATORS, AtomicOperation, Opcode
from graal_py_hsail.asm.module import (
    Call,
    Function,
    Instruction,
    Label,
    Labels,
    Module,
    Register,
    Statement,
)

_POLLING = (AtomicOperation.LD, AtomicOperation.CAS, AtomicOperation.EXCH)


@dataclass(eq=False, repr=False)
class HSAILBlock:
    """Straight-line code, and then a terminator or else a fall into the only successor.

    The successors of `cbr` are its label and then the next block, and those of `sbr` its labels.
    The entry block has no predecessors. Falling off a function's end returns.
    """

    name: str
    code: list[Instruction | Call] = field(default_factory=list)
    terminator: Instruction | None = None
    successors: list[HSAILBlock] = field(default_factory=list)

    def instructions(self) -> Iterator[Instruction]:
        """Those in argument blocks and the terminator included."""
        for statement in self.code:
            if isinstance(statement, Call):
                yield from (*statement.before, *statement.after)
            else:
                yield statement
        if self.terminator:
            yield self.terminator


def control_flow(function: Function) -> ControlFlowGraph[HSAILBlock]:
    blocks = [HSAILBlock(".entry")]  # No label can start with a dot.
    for statement in function.body:
        if isinstance(statement, Label):
            blocks.append(HSAILBlock(statement.name))
        elif isinstance(statement, Instruction | Call):
            if blocks[-1].terminator:
                blocks.append(HSAILBlock(f".{len(blocks)}"))
            if isinstance(statement, Instruction) and statement.opcode in TERMINATORS:
                blocks[-1].terminator = statement
            else:
                blocks[-1].code.append(statement)
    end = HSAILBlock(".end", terminator=Instruction(Opcode.RET))
    named = {block.name: block for block in blocks}
    for block, following in zip(blocks, [*blocks[1:], end], strict=True):
        match block.terminator:
            case None:
                block.successors = [following]
            case Instruction(Opcode.BR, operands=(Label(name),)):
                block.successors = [named[name]]
            case Instruction(Opcode.CBR, operands=(_, Label(name))):
                block.successors = [named[name], following]
            case Instruction(Opcode.SBR, operands=(_, Labels(labels))):
                block.successors = [named[label.name] for label in labels]
    return ControlFlowGraph(blocks[0])


def polling_functions(module: Module) -> set[str]:
    """Those that read what another work-item may be setting, themselves or through a callee."""
    functions = module.functions.values()
    found = {f.name for f in functions if any(_polls(statement, ()) for statement in f.body)}
    callees = {f.name: f.callees for f in functions} if found else {}
    while more := {name for name in callees.keys() - found if not found.isdisjoint(callees[name])}:
        found |= more
    return found


def polling_loops(
    cfg: ControlFlowGraph[HSAILBlock], functions: Container[str]
) -> list[Loop[HSAILBlock]]:
    """Those in which a work-item may wait for another, as for a spin lock. See above."""
    polls = {b for b in cfg.innermost_loop if any(_polls(s, functions) for s in b.code)}
    return [loop for loop in cfg.loops if not polls.isdisjoint(loop.blocks)]


def _polls(statement: Statement, functions: Container[str]) -> bool:
    if isinstance(statement, Call):
        return statement.callee in functions
    return isinstance(statement, Instruction) and statement.atomic in _POLLING


def live_registers(cfg: ControlFlowGraph[HSAILBlock]) -> dict[HSAILBlock, list[Register]]:
    """The registers that are live at the start of each block."""
    bits: dict[Register, int] = {}

    def number(registers: list[Register]) -> list[int]:
        return [bits.setdefault(register, len(bits)) for register in registers]

    live = cfg.live_in(
        lambda block: effect_of((number(i.read), number(i.written)) for i in block.instructions())
    )
    registers = list(bits)
    return {block: [registers[i] for i in members(bit_set)] for block, bit_set in live.items()}

"""Finds the basic blocks of an HSAIL function, and the loops in which it may wait for another."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py_hsail.asm.hints import COLD
from graal_py_hsail.asm.instructions import (
    MEETINGS,
    TERMINATORS,
    AtomicOperation,
    MemoryOrder,
    Opcode,
)
from graal_py_hsail.asm.module import (
    Call,
    Function,
    Instruction,
    Label,
    Labels,
    Module,
    Pragma,
    Statement,
)

_CODE = (Instruction, Call, Pragma)
_POLLING = (AtomicOperation.LD, AtomicOperation.CAS, AtomicOperation.EXCH)


@dataclass(eq=False, repr=False)
class HSAILBlock:
    """A block is straight-line code, and then a terminator or a fall into its only successor.

    The successors of `cbr` are its label and then the next block, and those of `sbr` its labels.
    The entry block has no predecessors. Falling off a function's end returns.
    """

    name: str
    code: list[Instruction | Call] = field(default_factory=list)
    terminator: Instruction | None = None
    successors: list[HSAILBlock] = field(default_factory=list)
    is_cold: bool = False  # It has the hint.

    def instructions(self) -> Iterator[Instruction]:
        """Yield the block's instructions, with those in argument blocks and the terminator."""
        for statement in self.code:
            if isinstance(statement, Call):
                yield from (*statement.before, *statement.after)
            else:
                yield statement
        if self.terminator:
            yield self.terminator


def control_flow(function: Function) -> ControlFlowGraph[HSAILBlock]:
    return ControlFlowGraph(basic_blocks(function)[0])


def basic_blocks(function: Function) -> list[HSAILBlock]:
    """Split a function's code into blocks, in the order of its text. A meeting starts a block."""
    blocks = [HSAILBlock(".entry")]  # No label can start with a dot.
    for statement in function.body:
        if isinstance(statement, Label):
            blocks.append(HSAILBlock(statement.name))
        elif isinstance(statement, _CODE):
            if isinstance(statement, Pragma) and statement != COLD:
                continue
            meets = isinstance(statement, Instruction) and statement.opcode in MEETINGS
            if blocks[-1].terminator or (meets and blocks[-1].code):
                blocks.append(HSAILBlock(f".{len(blocks)}"))
            if isinstance(statement, Pragma):
                blocks[-1].is_cold = True
            elif isinstance(statement, Instruction) and statement.opcode in TERMINATORS:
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
    return [*blocks, end]


def polling_functions(module: Module, polls_host: bool = False) -> set[str]:
    """Find the functions that read what another work-item may be setting, or call one that does.

    With `polls_host`, relaxed loads do not count: they watch the host, and wait for no work-item.
    """
    functions = module.functions.values()
    found = {f.name for f in functions if any(polls(s, (), polls_host) for s in f.body)}
    callees = {f.name: f.callees for f in functions} if found else {}
    while more := {name for name in callees.keys() - found if not found.isdisjoint(callees[name])}:
        found |= more
    return found


def polling_loops(
    cfg: ControlFlowGraph[HSAILBlock], functions: Container[str]
) -> list[Loop[HSAILBlock]]:
    """Find the loops in which a work-item may wait for another, as for a spin lock."""
    polling = {b for b in cfg.innermost_loop if any(polls(s, functions) for s in b.code)}
    return [loop for loop in cfg.loops if not polling.isdisjoint(loop.blocks)]


def polls(statement: Statement, functions: Container[str], polls_host: bool = False) -> bool:
    """Tell whether a statement is a polling atomic, or calls one of the `polling_functions`."""
    if isinstance(statement, Call):
        return statement.callee in functions
    if not isinstance(statement, Instruction) or statement.atomic not in _POLLING:
        return False
    return not (polls_host and is_relaxed_load(statement))


def is_relaxed_load(instruction: Instruction) -> bool:
    return instruction.atomic is AtomicOperation.LD and instruction.order is MemoryOrder.RLX

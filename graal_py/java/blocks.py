"""Finds the basic blocks of a method's bytecode, and what the parser must know about them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from graal_py.classfile.model import Bytecode, Code, Handler
from graal_py.errors import CompileError
from graal_py.graph.cfg import ControlFlowGraph, effect_of
from graal_py.java.state import unverifiable

_RETURNS = frozenset(("return", *(f"{letter}return" for letter in "ilfda")))
_NO_FALL_THROUGH = _RETURNS | {"goto", "switch", "athrow", "jsr", "ret"}
_LOADS = frozenset(("ret", *(f"{letter}load" for letter in "ilfda")))
_STORES = frozenset(("iinc", *(f"{letter}store" for letter in "ilfda")))

MAX_BLOCKS = 70_000  # More than a method without subroutines can have.
MAX_HANDLERS = 2_000


@dataclass(eq=False, repr=False)
class BytecodeBlock:
    """A block is a run of bytecodes that is entered only at its start.

    A subroutine has a copy of its blocks for each `jsr`; `returns_to` tells the copies apart.
    """

    instructions: list[Bytecode]
    returns_to: tuple[int, ...]
    targets: list[BytecodeBlock] = field(default_factory=list)  # Then the fall-through block.
    handlers: list[tuple[Handler, BytecodeBlock]] = field(default_factory=list)
    order: int = 0
    live_locals: int = 0  # A bit set, as is the next.
    loop_locals: int | None = None  # Those that need phis, if an edge comes back to this block.
    only_throws: bool = False

    @property
    def successors(self) -> list[BytecodeBlock]:
        return self.targets + [block for _, block in self.handlers]


def map_blocks(code: Code) -> BytecodeBlock:
    """Split a method into blocks, find their order, loops and live locals, and return the first."""
    if len(code.handlers) > MAX_HANDLERS:
        raise CompileError(f"the method has over {MAX_HANDLERS} exception handlers")
    cfg = ControlFlowGraph(_link(code, _split(code)))
    effects = {block: effect_of(_locals_used(block)) for block in cfg.blocks}
    live = cfg.live_in(effects.__getitem__)
    for order, block in enumerate(cfg.loop_order):
        block.order, block.live_locals = order, live[block]
    if any(loop.irreducible for loop in cfg.loops):
        # Folding may cut a loop's first entry, so that any merge can be reached after it is parsed.
        for block in cfg.blocks:
            if len(cfg.predecessors[block]) > (block is not cfg.entry):
                block.loop_locals = -1
    else:
        for loop in cfg.loops:
            loop.header.loop_locals = 0
            for block in loop.blocks:
                loop.header.loop_locals |= effects[block][1]
    for block in reversed(cfg.blocks):
        throws = block.instructions[-1].mnemonic == "athrow"
        block.only_throws = all(t.only_throws for t in block.targets) if block.targets else throws
    return cfg.entry


def _split(code: Code) -> dict[int, list[Bytecode]]:
    starts = {bci for h in code.handlers for bci in (h.start, h.end, h.target)}
    starts.update(target for instruction in code.instructions for target in instruction.targets)
    runs: dict[int, list[Bytecode]] = {}
    run: list[Bytecode] = []
    ended = True
    for instruction in code.instructions:
        # Under a handler a store stands alone, so that what the handler reads is live up to it.
        alone = instruction.mnemonic in _STORES and bool(_covering(code, instruction.bci))
        if ended or alone or instruction.bci in starts:
            run = runs[instruction.bci] = []
        run.append(instruction)
        ended = alone or bool(instruction.targets) or instruction.mnemonic in _NO_FALL_THROUGH
    return runs


def _covering(code: Code, bci: int) -> list[Handler]:
    return [handler for handler in code.handlers if handler.start <= bci < handler.end]


def _link(code: Code, runs: dict[int, list[Bytecode]]) -> BytecodeBlock:
    following = dict(zip(runs, [*list(runs)[1:], -1], strict=False))
    blocks: dict[tuple[int, tuple[int, ...]], BytecodeBlock] = {}
    unlinked: list[BytecodeBlock] = []

    def block_at(bci: int, returns_to: tuple[int, ...]) -> BytecodeBlock:
        if bci not in runs:
            raise unverifiable("control leaves the instructions")
        if len(blocks) > MAX_BLOCKS:
            raise CompileError(f"the method's subroutines expand to over {MAX_BLOCKS} blocks")
        if (bci, returns_to) not in blocks:
            blocks[bci, returns_to] = BytecodeBlock(runs[bci], returns_to)
            unlinked.append(blocks[bci, returns_to])
        return blocks[bci, returns_to]

    entry = block_at(0, ())
    while unlinked:
        block = unlinked.pop()
        start, last, scope = block.instructions[0].bci, block.instructions[-1], block.returns_to
        if last.mnemonic == "jsr":
            # Meeting the same jsr again means that its subroutine was left without a ret.
            outer = scope[: scope.index(following[start])] if following[start] in scope else scope
            block.targets = [block_at(last.targets[0], (*outer, following[start]))]
        elif last.mnemonic == "ret":
            block.targets = [block_at(bci, scope[:i]) for i, bci in enumerate(scope)]
        else:
            fall_through = () if last.mnemonic in _NO_FALL_THROUGH else (following[start],)
            block.targets = [block_at(bci, scope) for bci in last.targets + fall_through]
        if last.mnemonic not in _STORES:
            block.handlers = [(h, block_at(h.target, scope)) for h in _covering(code, start)]
    return entry


def _locals_used(block: BytecodeBlock) -> Iterator[tuple[Iterable[int], Iterable[int]]]:
    for _, mnemonic, operand, _ in block.instructions:
        if mnemonic == "iinc":
            yield operand[:1], operand[:1]
        elif mnemonic in _LOADS:
            yield (operand,), ()
        elif mnemonic in _STORES:
            yield (), (operand,)

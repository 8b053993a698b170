"""Bounds the instructions that a translated function, or one of its loops, can run."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator
from dataclasses import dataclass, field

from llvmlite import ir

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py_hsail.devices.llvm.building import I32

_COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_SCALINGS = {
    "and": operator.and_,
    "mul": operator.mul,
    "shl": operator.lshift,
    "lshr": operator.rshift,
    "ashr": operator.rshift,
    "sdiv": operator.floordiv,
}
_WIDE_STEP = 32  # An int that rises so fast cannot rise for long, whatever it starts from.


@dataclass(eq=False, repr=False)
class FlowBlock:
    """Stands for one of LLVM's blocks in a `ControlFlowGraph`."""

    llvm: ir.Block
    successors: list[FlowBlock] = field(default_factory=list)


class Work:
    """Has a function's loops, and the most instructions that each can run, which may be infinite.

    Only a loop whose counter covers a bounded distance in constant steps or ratios has a finite
    bound. One that deals out elements to a group is taken not to start below zero. The bounds
    include the callees, which must be `known`. Translated code has no recursion.
    """

    def __init__(self, function: ir.Function, known: dict[ir.Function, Work]) -> None:
        blocks = {block: FlowBlock(block) for block in function.blocks}
        for block in blocks.values():
            block.successors = [blocks[target] for target in _targets(block.llvm.terminator)]
        self.cfg = cfg = ControlFlowGraph(blocks[function.entry_basic_block])
        once: dict[Loop[FlowBlock] | None, float] = dict.fromkeys([None, *cfg.loops], 0)
        for block in cfg.blocks:
            called = sum(known[callee].total for callee in callees(block.llvm))
            once[cfg.innermost_loop.get(block)] += len(block.llvm.instructions) + called
        self.of_loop: dict[Loop[FlowBlock], float] = {}
        counters = _Counters(cfg)
        trips = {loop: counters.trips(loop) for loop in sorted(cfg.loops, key=lambda x: x.depth)}
        for loop in reversed(trips):
            self.of_loop[loop] = once[loop] * trips[loop]
            once[loop.parent] += self.of_loop[loop]
        self.total: float = once[None]


def measure_work(module: ir.Module) -> dict[ir.Function, Work]:
    """Give the Work of each function that a module defines."""
    known: dict[ir.Function, Work] = {}
    pending = [function for function in module.functions if function.blocks]
    while pending:
        function = pending.pop()
        if function not in known:
            missing = [c for block in function.blocks for c in callees(block) if c not in known]
            if missing:
                pending += [function, *missing]
            else:
                known[function] = Work(function, known)
    return known


def is_counted_scan(loop: Loop[FlowBlock]) -> bool:
    """Tell whether an innermost loop reads memory, and its one exit is an int's `i < n`."""
    header, steps = loop.header, [step for b in loop.blocks for step in b.llvm.instructions]
    exits = [block for block in loop.blocks if not set(block.successors) <= set(loop.blocks)]
    test = header.llvm.terminator.operands[0]
    if loop.children or exits != [header] or any(any(callees(b.llvm)) for b in loop.blocks):
        return False
    if not (isinstance(test, ir.ICMPInstr) and isinstance(phi := test.operands[0], ir.PhiInstr)):
        return False
    inside = {block.llvm for block in loop.blocks}
    return (
        test.op == ("slt" if header.successors[0] in loop.blocks else "sge")
        and (phi.type, phi.parent) == (I32, header.llvm)
        and all(_split(value) == (phi, 1) for value, source in phi.incomings if source in inside)
        and any(isinstance(step, ir.LoadInstr) for step in steps)
    )


def callees(block: ir.Block) -> Iterator[ir.Function]:
    """Yield the functions of the module that a block calls."""
    for call in block.instructions:
        if isinstance(call, ir.CallInstr) and getattr(call.callee, "blocks", None):
            yield call.callee


def _targets(end: ir.Instruction) -> list[ir.Block]:
    if isinstance(end, ir.SwitchInstr):
        return [end.default, *(target for _, target in end.cases)]
    return [operand for operand in end.operands if isinstance(operand, ir.Block)]


class _Counters:
    """Bounds the iterations of loops. An outer one must be asked about before those inside it."""

    def __init__(self, cfg: ControlFlowGraph[FlowBlock]) -> None:
        self._cfg = cfg
        # Of the terms that `_split` gives.
        self._ranges: dict[ir.Value | None, tuple[int, int]] = {None: (0, 0)}

    def trips(self, loop: Loop[FlowBlock]) -> float:
        """Return the least bound that is set by a test which every iteration makes."""
        cfg, bounds = self._cfg, [math.inf]
        latch, *others = [block for block in cfg.predecessors[loop.header] if block in loop.blocks]
        for block in () if others or loop.irreducible else loop.blocks:
            stays = [after in loop.blocks for after in block.successors]
            end = block.llvm.terminator
            if isinstance(end, ir.ConditionalBranch) and stays.count(True) == 1:
                test = end.operands[0]
                if isinstance(test, ir.ICMPInstr) and cfg.dominates(block, latch):
                    bounds += [
                        self._until(test, side, not stays[0], loop.header.llvm, latch.llvm)
                        for side in (0, 1)
                    ]
        return min(bounds)

    def _until(
        self, test: ir.ICMPInstr, side: int, outcome: bool, header: ir.Block, latch: ir.Block
    ) -> float:
        """Bound the iterations until a test has this outcome, if that side of it is a counter."""
        (phi, ahead), (base, limit) = _split(test.operands[side]), _split(test.operands[1 - side])
        if not (isinstance(phi, ir.PhiInstr) and phi.parent is header):
            return math.inf
        (term, start), *others = {_split(v) for v, source in phi.incomings if source is not latch}
        following = next(value for value, source in phi.incomings if source is latch)
        (stepped, step), holds = _split(following), _COMPARISONS[test.op[-2:]]
        if stepped is not phi and not (others or term or base or ahead) and limit >= 0:
            for trips, value in enumerate(_scaled(phi, start, following), 1):
                if holds(*((limit, value) if side else (value, limit))) == outcome:
                    return trips
        if others or stepped is not phi or not step:
            return math.inf
        is_ordering = test.operands[side].type == I32 and test.op[-2:] not in ("eq", "ne")
        is_dealt = is_ordering and step >= _WIDE_STEP
        if is_dealt and term not in self._ranges and base is None:
            term, start = None, 0
        past = (step, 0) if side == 0 else (0, step)
        if term in self._ranges and base in self._ranges and holds(*past) == outcome:
            firsts = [x + start + ahead for x in self._ranges[term]]
            lasts = [x + limit + step for x in self._ranges[base]]
            low, high = min(*firsts, *lasts), max(*firsts, *lasts)
            # No value may wrap, in the way that the test reads it.
            most = 1 << test.operands[side].type.width - 1
            if (-most if test.op.startswith("s") else 0) <= low and high < most:
                self._ranges[phi] = low - ahead, high - ahead
                return (high - low) // abs(step) + 1
        steps, miss = divmod(limit - start - ahead, step)
        hits_limit = term is base and steps >= 0 and not miss
        return steps + 1 if hits_limit and holds(0, 0) == outcome else math.inf


def _scaled(phi: ir.Value, start: int, following: ir.Value) -> Iterator[int]:
    """Yield the first values of a counter that doubles or halves, until it might wrap."""

    def evaluate(value: ir.Value, depth: int) -> int:
        """Return a negative number for what is not known."""
        term, number = _split(value)
        if value is phi or term is None:
            return current if term else number
        if not (depth and (scale := _SCALINGS.get(getattr(value, "opname", "")))):
            return -1
        x, y = (evaluate(operand, depth - 1) for operand in value.operands)
        is_known = x >= 0 and 0 < y < 64 and (result := int(scale(x, y))) < 1 << 31
        return result if is_known else -1

    current = start
    for _ in range(32):
        if current < 0:
            return
        yield current
        current = evaluate(following, 2)


def _split(value: ir.Value) -> tuple[ir.Value | None, int]:
    """Return a term, if there is one, and a constant whose sum is an integer value."""
    if isinstance(value, ir.Constant) and isinstance(value.constant, int):
        half = 1 << value.type.width - 1
        return None, (value.constant + half) % (2 * half) - half
    if isinstance(value, ir.Instruction) and value.opname == "add":
        term, number = _split(value.operands[1])
        if term is None:
            return value.operands[0], number
    return value, 0

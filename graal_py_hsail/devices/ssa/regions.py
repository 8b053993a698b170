"""A kernel in the form that lanes run: SSA values, in regions that only failing lanes leave early.

The regions are ordered so that each edge leads forwards, but for one in each loop: from the latch
that ends the loop to its header. A value that outlives a loop does so through a phi, because lanes
that have left must keep theirs while the others go round again.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py_hsail.asm.instructions import Opcode, RegisterKind, Role, Segment
from graal_py_hsail.asm.module import (
    Address,
    Call,
    Immediate,
    Instruction,
    Operand,
    Register,
    Vector,
)
from graal_py_hsail.devices.flow import HSAILBlock

_LONGEST_FAILURE_PATH = 32  # In statements.


@dataclass(eq=False, repr=False, slots=True)
class Value:
    """A constant if it has `bits`, a statement's result if it has a `step`, and else a phi."""

    kind: RegisterKind
    bits: int | None = None
    step: Step | None = None
    loop: Loop[HSAILBlock] | None = None  # The innermost one around its definition.


@dataclass(eq=False, repr=False, slots=True)
class Step:
    """A statement, with the values in the registers that it reads and writes."""

    statement: Instruction | Call
    reads: dict[Register, Value] = field(default_factory=dict)
    writes: dict[Register, Value] = field(default_factory=dict)
    sources: Sequence[Value] = ()  # Of an instruction: its plain operands, less the destination.

    @property
    def opcode(self) -> Opcode | None:
        return None if isinstance(self.statement, Call) else self.statement.opcode


@dataclass(eq=False, repr=False)
class Guard:
    """Lanes whose selector is among `cases` run `steps`, then the `tail` if any, and return."""

    selector: Value
    cases: list[int]
    steps: list[Step]
    tail: HSAILBlock | None
    arguments: list[Value]  # For the registers that are live at the tail.


@dataclass(eq=False, repr=False)
class Edge:
    """Taken by the lanes whose selector is among `cases`, with a value for each phi."""

    target: Region
    cases: list[int]
    arguments: list[Value] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Region:
    """Straight-line code. Without edges it returns, and with several the selector chooses."""

    index: int
    loop: Loop[HSAILBlock] | None
    is_latch: bool = False
    phis: list[Value] = field(default_factory=list)
    body: list[Step | Guard] = field(default_factory=list)
    selector: Value | None = None
    edges: list[Edge] = field(default_factory=list)

    @property
    def successors(self) -> list[Region]:
        return [edge.target for edge in self.edges]

    def steps(self) -> Iterator[Step]:
        """Those of the guards included."""
        for item in self.body:
            yield from item.steps if isinstance(item, Guard) else (item,)

    def is_in(self, loop: Loop[HSAILBlock] | None) -> bool:
        return encloses(loop, self.loop)


def encloses(outer: Loop[HSAILBlock] | None, inner: Loop[HSAILBlock] | None) -> bool:
    """None stands for the whole function."""
    return outer is None or (inner is not None and inner.header in outer.blocks)


def hottest(regions: Sequence[Region]) -> list[Region]:
    """Those of the innermost loops, or all if there are no loops."""
    return [r for r in regions if r.loop and not r.loop.children] or list(regions)


def addresses(regions: Sequence[Region]) -> Iterator[tuple[Step, Value]]:
    """Each load and store outside the failure paths, with the register of its address."""
    for region in regions:
        for step in region.body:
            match step:
                case Step(Instruction(operands=(_, Address(register=register)))) if register:
                    yield step, step.reads[register]


def failure_paths(cfg: ControlFlowGraph[HSAILBlock]) -> set[HSAILBlock]:
    """The blocks that soon return, and on the way have no effect but by calls and atomics.

    Those go lane by lane anyway, so a lane that gets there has no reason to wait for company.
    """
    length: dict[HSAILBlock, int] = {}
    for block in reversed(cfg.blocks[1:]):
        ends = all(successor in length for successor in block.successors)
        if ends and not any(map(_is_ordinary_work, block.instructions())):
            longest = len(block.code) + 1 + max((length[s] for s in block.successors), default=0)
            if longest <= _LONGEST_FAILURE_PATH:
                length[block] = longest
    return set(length)


def _is_ordinary_work(instruction: Instruction) -> bool:
    stores = instruction.opcode is Opcode.ST and instruction.segment is not Segment.ARG
    return stores or instruction.segment is Segment.PRIVATE


def build_regions(
    cfg: ControlFlowGraph[HSAILBlock],
    live: Mapping[HSAILBlock, list[Register]],
    failing: Collection[HSAILBlock] = (),
) -> list[Region]:
    """The first region's phis stand for the registers that are live at the entry."""
    return _Builder(cfg, live, failing).build()


_Registers = MutableMapping[Register, Value]


class _Builder:
    def __init__(
        self,
        cfg: ControlFlowGraph[HSAILBlock],
        live: Mapping[HSAILBlock, list[Register]],
        failing: Collection[HSAILBlock],
    ) -> None:
        self._cfg = cfg
        self._live = live
        self._failing = failing
        self._constant = cache(Value)
        self._regions: list[Region] = []
        self._starting_at: dict[HSAILBlock, Region] = {}
        self._latches: dict[Loop[HSAILBlock], Region] = {}
        self._arrivals: dict[Region, list[tuple[Edge, _Registers]]] = {}
        self._merged: dict[Region, list[Register]] = {}

    def build(self) -> list[Region]:
        for region, block in list(self._lay_out()):
            registers = self._merge(region, block)
            if region.is_latch:
                self._connect(region, self._starting_at[block], [], registers)
            else:
                self._fill(region, block, registers)
        for region, arrivals in self._arrivals.items():
            for edge, registers in arrivals:
                edge.arguments = [registers[register] for register in self._merged[region]]
        return self._regions

    def _lay_out(self) -> Iterator[tuple[Region, HSAILBlock]]:
        """Each region with its first block, which for a latch is the loop's header."""
        blocks = [block for block in self._cfg.loop_order if block not in self._failing]
        for block, following in zip(blocks, [*blocks[1:], None], strict=True):
            loop = self._cfg.innermost_loop.get(block)
            if not self._continues(block):
                self._starting_at[block] = self._add(Region(len(self._regions), loop))
                yield self._starting_at[block], block
            while loop and following not in loop.blocks:
                self._latches[loop] = self._add(Region(len(self._regions), loop, is_latch=True))
                yield self._latches[loop], loop.header
                loop = loop.parent

    def _add(self, region: Region) -> Region:
        self._regions.append(region)
        self._arrivals[region] = []
        return region

    def _continues(self, block: HSAILBlock) -> bool:
        """Whether the block belongs to its predecessor's region."""
        match self._cfg.predecessors[block]:
            case [only]:
                return all(s is block or s in self._failing for s in only.successors)
        return False

    def _merge(self, region: Region, block: HSAILBlock) -> _Registers:
        """Make the region's phis. Only a header has an edge that is still to come."""
        loop = region.loop
        changing: Collection[Register] = ()
        if loop and loop.header is block and not region.is_latch:
            written = (r for b in loop.blocks for i in b.instructions() for r in i.written)
            changing = set(self._live[block] if loop.irreducible else written)
        registers: _Registers = {}
        self._merged[region] = []
        for register in self._live[block]:
            values = [arriving[register] for _, arriving in self._arrivals[region]]
            if len(set(values)) == 1 and register not in changing and region.is_in(values[0].loop):
                registers[register] = values[0]
            else:
                registers[register] = Value(register.kind, loop=loop)
                region.phis.append(registers[register])
                self._merged[region].append(register)
        return registers

    def _fill(self, region: Region, block: HSAILBlock, registers: _Registers) -> None:
        while True:
            region.body += self._steps(block, registers, region.loop)
            selector, choices = self._choices(block, registers)
            for successor in [s for s in choices if s in self._failing]:
                guard = self._guard(selector, choices.pop(successor), successor, registers)
                region.body.append(guard)
            if len(choices) != 1 or not self._continues(following := next(iter(choices))):
                break
            block = following
        region.selector = selector if len(choices) > 1 else None
        for successor, cases in choices.items():
            target = self._starting_at[successor]
            if target.loop and target.index <= region.index:
                target = self._latches[target.loop]
            self._connect(region, target, cases, registers)

    def _choices(
        self, block: HSAILBlock, registers: _Registers
    ) -> tuple[Value, dict[HSAILBlock, list[int]]]:
        """The value that the block branches on, and its cases for each successor."""
        branch = block.terminator
        if branch is None or branch.opcode not in (Opcode.CBR, Opcode.SBR):
            return self._constant(RegisterKind.C, 1), {s: [1] for s in block.successors}
        choices: dict[HSAILBlock, list[int]] = {}
        for position, successor in enumerate(block.successors):
            case = 1 - position if branch.opcode is Opcode.CBR else position
            choices.setdefault(successor, []).append(case)
        return self._sources(branch, registers)[0], choices

    def _connect(self, source: Region, target: Region, cases: list[int], at: _Registers) -> None:
        source.edges.append(Edge(target, cases))
        self._arrivals[target].append((source.edges[-1], at))

    def _guard(self, selector: Value, cases: list[int], block: HSAILBlock, at: _Registers) -> Guard:
        """Takes in the part of the path that is the guard's alone. The rest is its tail."""
        registers = ChainMap({}, at)
        steps: list[Step] = []
        tail: HSAILBlock | None = block
        while tail and len(tail.successors) < 2:
            if tail.code and len(self._cfg.predecessors[tail]) > 1:
                break
            steps += self._steps(tail, registers, None)
            tail = next(iter(tail.successors), None)
        arguments = [registers[register] for register in self._live[tail]] if tail else []
        return Guard(selector, cases, steps, tail, arguments)

    def _steps(
        self, block: HSAILBlock, registers: _Registers, loop: Loop[HSAILBlock] | None
    ) -> Iterator[Step]:
        for statement in block.code:
            step = Step(statement)
            instructions: Sequence[Instruction]
            if isinstance(statement, Call):
                instructions = (*statement.before, *statement.after)
            else:
                instructions = (statement,)
                step.sources = self._sources(statement, registers)
                if statement.opcode is Opcode.MOV:
                    registers[statement.written[0]] = step.sources[0]
                    continue
            for instruction in instructions:
                step.reads |= {r: registers[r] for r in instruction.read if r not in step.writes}
                step.writes |= {r: Value(r.kind, None, step, loop) for r in instruction.written}
            registers.update(step.writes)
            yield step

    def _sources(self, instruction: Instruction, registers: _Registers) -> list[Value]:
        def values(role: Role, operand: Operand) -> Iterator[Value]:
            match operand:
                case Register():
                    yield registers[operand]
                case Immediate(bits):
                    yield self._constant(instruction.type_of(role).register_kind, bits)
                case Vector(elements):
                    for element in elements:
                        yield from values(role, element)

        operands = zip(instruction.roles, instruction.operands, strict=True)
        return [
            v for role, operand in operands if role is not Role.DEST for v in values(role, operand)
        ]

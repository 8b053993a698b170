"""Arranges a kernel's SSA form as lanes run it: in regions, which lanes leave early only to return.

The regions are ordered so that each edge leads forwards, but for one in each loop: from the latch
that ends the loop to its header. They share their steps and values with the blocks.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py_hsail.asm.instructions import Opcode, RegisterKind
from graal_py_hsail.devices.ssa.exits import Renewal, inputs_of_exit
from graal_py_hsail.devices.ssa.form import SSABlock, Step, Value, encloses

_ALWAYS = Value(RegisterKind.C, 1)


@dataclass(eq=False, repr=False)
class Guard:
    """A guard is an early exit from a region.

    Lanes whose selector is among `cases` run `steps`, then the `tail` if any, and return.
    """

    selector: Value
    cases: list[int]
    steps: list[Step]
    tail: SSABlock | None
    arguments: list[Value]  # For the tail's `inputs_of_exit`.


@dataclass(eq=False, repr=False)
class Edge:
    """An edge leads from one region to another.

    Lanes whose selector is among `cases` take an edge, with a value for each phi at its end.
    """

    target: Region
    cases: list[int]
    arguments: list[Value]


@dataclass(eq=False, repr=False)
class Region:
    """A region is straight-line code. Its selector chooses an edge, and with none it returns."""

    index: int
    loop: Loop[SSABlock] | None
    is_latch: bool = False
    phis: list[Value] = field(default_factory=list)
    body: list[Step | Guard] = field(default_factory=list)
    selector: Value | None = None
    edges: list[Edge] = field(default_factory=list)

    @property
    def successors(self) -> list[Region]:
        return [edge.target for edge in self.edges]

    def steps(self) -> Iterator[Step]:
        """Yield the region's own steps and those of its guards."""
        for item in self.body:
            yield from item.steps if isinstance(item, Guard) else (item,)

    def is_in(self, loop: Loop[SSABlock] | None) -> bool:
        return encloses(loop, self.loop)


def hottest(regions: Sequence[Region]) -> list[Region]:
    """Pick the regions of the innermost loops, or all of them if there are no loops."""
    return [r for r in regions if r.loop and not r.loop.children] or list(regions)


def build_regions(
    cfg: ControlFlowGraph[SSABlock], exits: Collection[SSABlock] = ()
) -> list[Region]:
    """Join blocks into regions. A branch into one of the `early_exits` becomes a guard."""
    return _RegionBuilder(cfg, exits).build()


class _RegionBuilder:
    def __init__(self, cfg: ControlFlowGraph[SSABlock], exits: Collection[SSABlock]) -> None:
        self._cfg = cfg
        self._exits = exits
        self._inputs_of_exit = cache(inputs_of_exit)
        self._regions: list[Region] = []
        self._starting_at: dict[SSABlock, Region] = {}
        self._latches: dict[Loop[SSABlock], Region] = {}

    def build(self) -> list[Region]:
        self._lay_out()
        for block, region in self._starting_at.items():
            self._fill(region, block)
        for loop, latch in self._latches.items():
            self._close(latch, self._starting_at[loop.header])
        return self._regions

    def _lay_out(self) -> None:
        """Make the regions, still empty, in their order."""
        blocks = [block for block in self._cfg.loop_order if block not in self._exits]
        for block, following in zip(blocks, [*blocks[1:], None], strict=True):
            loop = self._cfg.innermost_loop.get(block)
            if not self._continues(block):
                self._regions.append(Region(len(self._regions), loop, phis=block.phis))
                self._starting_at[block] = self._regions[-1]
            while loop and following not in loop.blocks:
                self._regions.append(Region(len(self._regions), loop, is_latch=True))
                self._latches[loop] = self._regions[-1]
                loop = loop.parent

    def _continues(self, block: SSABlock) -> bool:
        """Tell whether a block belongs to its predecessor's region."""
        match self._cfg.predecessors[block]:
            case [only] if not block.phis:
                return all(after is block or after in self._exits for after in only.successors)
        return False

    def _fill(self, region: Region, block: SSABlock) -> None:
        while True:
            region.body += block.steps
            selector, choices = _choices(block)
            for exit in [after for after in choices if after in self._exits]:
                region.body.append(self._guard(selector, choices.pop(exit), block, exit))
            if len(choices) != 1 or not self._continues(following := next(iter(choices))):
                break
            block = following
        region.selector = selector if len(choices) > 1 else None
        for after, cases in choices.items():
            target = self._starting_at[after]
            if target.loop and target.index <= region.index:
                target = self._latches[target.loop]
            region.edges.append(Edge(target, cases, block.arguments[after]))

    def _close(self, latch: Region, header: Region) -> None:
        """Lead a latch to its header. It needs a phi where the back edges' arguments differ."""
        members = self._regions[header.index : latch.index]
        arrivals = [edge for region in members for edge in region.edges if edge.target is latch]
        arguments, merged = list(arrivals[0].arguments), []
        for index, value in enumerate(arguments):
            differs = any(edge.arguments[index] is not value for edge in arrivals)
            if differs or not latch.is_in(value.loop):
                arguments[index] = Value(value.kind, loop=latch.loop)
                merged.append(index)
        latch.phis = [arguments[index] for index in merged]
        latch.edges = [Edge(header, [], arguments)]
        for edge in arrivals:
            edge.arguments = [edge.arguments[index] for index in merged]

    def _guard(self, selector: Value, cases: list[int], source: SSABlock, exit: SSABlock) -> Guard:
        """Make a guard with the part of an exit that is its alone. The rest is its tail."""
        renewal, steps = Renewal(), list[Step]()
        while True:
            renewal.update(zip(exit.phis, renewal.of(source.arguments[exit]), strict=True))
            if len(exit.successors) > 1 or (exit.steps and len(self._cfg.predecessors[exit]) > 1):
                return Guard(selector, cases, steps, exit, renewal.of(self._inputs_of_exit(exit)))
            steps += map(renewal.copy_step, exit.steps)
            if not exit.successors:
                return Guard(selector, cases, steps, None, [])
            source, exit = exit, exit.successors[0]


def _choices(block: SSABlock) -> tuple[Value, dict[SSABlock, list[int]]]:
    """Give the value that a block branches on, and its cases for each successor."""
    if block.end.opcode not in (Opcode.CBR, Opcode.SBR):
        return _ALWAYS, {after: [1] for after in block.successors}
    choices: dict[SSABlock, list[int]] = {}
    for position, after in enumerate(block.successors):
        case = 1 - position if block.end.opcode is Opcode.CBR else position
        choices.setdefault(after, []).append(case)
    return block.end.sources[0], choices

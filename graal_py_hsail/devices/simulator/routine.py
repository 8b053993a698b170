"""A routine is a function as the scheduler runs it: ordered blocks, decoded when first reached."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py_hsail.asm.instructions import MEETINGS, Opcode, Type
from graal_py_hsail.asm.module import Call, Function, Instruction, Module
from graal_py_hsail.devices.flow import HSAILBlock, control_flow, polling_loops
from graal_py_hsail.devices.simulator.contents import Indices
from graal_py_hsail.devices.simulator.decoder import DECODERS
from graal_py_hsail.devices.simulator.faults import forbid
from graal_py_hsail.devices.simulator.frame import SlotFrame, statements
from graal_py_hsail.devices.simulator.lanes import Lanes
from graal_py_hsail.devices.simulator.layout import Layout
from graal_py_hsail.devices.simulator.operands import Operands, Reader


class CallSite(NamedTuple):
    call: Call
    arguments: list[int]
    results: list[int]


# The rank at which all the lanes go on, or else each rank with the lanes that go there.
Outcome = int | list[tuple[int, Indices]]
Step = Callable[[Lanes], CallSite | None]
Branch = Callable[[Lanes], Outcome]


class DecodedBlock(NamedTuple):
    """Holds a block's decoded steps.

    A step that is a call returns its site, for the scheduler to make it.
    """

    steps: dict[Step, Instruction | Call]
    branch: Branch
    terminator: Instruction | None


class Routine:
    """A routine is a function whose blocks have ranks.

    Lanes wait at ranks, and the lowest run first.

    Blocks are ranked in loop order, so every lane that can still reach a block does so before it
    runs. A loop's header has a second rank after the loop's last block, for its back edges: no lane
    starts an iteration until all have finished the one before. The rank after all others returns.
    """

    def __init__(self, module: Module, layout: Layout, function: Function) -> None:
        cfg = control_flow(function)
        self.frame = SlotFrame(function, cfg)
        self._operands = Operands(module, layout, function, self.frame)
        self.private = self._operands.private
        # Bytes for each work-item. A private byte has a second that tells whether it is set.
        self.footprint = self.frame.size + 2 * sum(v.size for v, _ in self.private)
        stations = _stations(cfg)
        self._blocks = [s.header if isinstance(s, Loop) else s for s in stations]
        self._ranks = {station: rank for rank, station in enumerate(stations)}
        self._loops = {loop.header: loop for loop in cfg.loops}
        self._cfg = cfg
        self.return_rank = len(stations)
        self.code: list[DecodedBlock | None] = [None] * len(stations)
        # Lanes that wait in a function could not be joined by others, whose call is their own.
        self._lets_lanes_wait = function.is_kernel and any(
            each.meetings for each in module.functions.values()
        )

    def meeting_ranks(self) -> dict[int, Opcode]:
        """Find the ranks whose blocks start with a meeting at which lanes can wait for others."""
        firsts = {rank: block.code[0] for rank, block in enumerate(self._blocks) if block.code}
        return {
            rank: first.opcode
            for rank, first in firsts.items()
            if self._lets_lanes_wait and isinstance(first, Instruction) and first.opcode in MEETINGS
        }

    def polling_ranks(self, polling_functions: set[str]) -> set[int]:
        return {self._ranks[loop] for loop in polling_loops(self._cfg, polling_functions)}

    def live(self, rank: int) -> list[int]:
        return self.frame.live[self._blocks[rank]]

    def decode(self, rank: int) -> DecodedBlock:
        block = self._blocks[rank]
        steps = {self._step(statement, call): statement for statement, call in statements(block)}
        code = DecodedBlock(steps, self._branch(block), block.terminator)
        self.code[rank] = code
        return code

    def _step(self, statement: Instruction | Call, call: Call | None) -> Step:
        if isinstance(statement, Instruction):
            return DECODERS[statement.opcode](self._operands, statement, call)
        site = CallSite(statement, *self.frame.passed(statement))
        return lambda lanes: site

    def _branch(self, block: HSAILBlock) -> Branch:
        targets = [self._rank_of_edge(block, successor) for successor in block.successors]
        match block.terminator:
            case Instruction(Opcode.CBR, operands=(condition, _)):
                return _conditional(self._operands.source(condition, Type.B1), *targets)
            case Instruction(Opcode.SBR, Type() as type, (index, _)):
                return _switch(self._operands.source(index, type), targets)
        target = targets[0] if targets else self.return_rank
        if block.is_cold and not targets and self._lets_lanes_wait:
            return _failure(target)
        return lambda lanes: target

    def _rank_of_edge(self, source: HSAILBlock, target: HSAILBlock) -> int:
        loop = self._loops.get(target)
        return self._ranks[loop if loop and source in loop.blocks else target]


def _stations(cfg: ControlFlowGraph[HSAILBlock]) -> list[HSAILBlock | Loop[HSAILBlock]]:
    """List the blocks in loop order, and each loop after its last block."""
    stations: list[HSAILBlock | Loop[HSAILBlock]] = []
    unseen = {loop: len(loop.blocks) for loop in cfg.loops}
    for block in cfg.loop_order:
        stations.append(block)
        loop = cfg.innermost_loop.get(block)
        while loop:
            unseen[loop] -= 1
            if not unseen[loop]:
                stations.append(loop)
            loop = loop.parent
    return stations


def _failure(return_rank: int) -> Branch:
    def branch(lanes: Lanes) -> Outcome:
        lanes.batch.meetings.excuse(lanes.work_items)
        return return_rank

    return branch


def _conditional(read: Reader, taken: int, not_taken: int) -> Branch:
    def branch(lanes: Lanes) -> Outcome:
        condition = read(lanes)
        if not condition.ndim:
            return taken if condition else not_taken
        count = np.count_nonzero(condition)
        if count in (0, len(condition)):
            return taken if count else not_taken
        return [(taken, condition.nonzero()[0]), (not_taken, (~condition).nonzero()[0])]

    return branch


def _switch(read: Reader, targets: list[int]) -> Branch:
    table = np.array(targets)

    def branch(lanes: Lanes) -> Outcome:
        index = read(lanes)
        forbid(index >= len(targets), f"the index is past the {len(targets)} labels")
        if not index.ndim:
            return targets[int(index)]
        chosen = table[index]
        ranks: list[int] = np.unique(chosen).tolist()
        if len(ranks) == 1:
            return ranks[0]
        return [(rank, (chosen == rank).nonzero()[0]) for rank in ranks]

    return branch

"""Takes invariant checks and reads out of loops, by peeling the first iteration.

The peeled copy dominates the loop, so what the loop would repeat is then merely redundant. Nothing
runs earlier than it did, and exceptions stay exact.
"""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.duplication import peel
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PureNode
from graal_py.nodes.control import GuardNode
from graal_py.phases.locations import place_of, survives, written_in
from graal_py.phases.unrolling import size_of

# In nodes.
_MAX_LOOP = 500
_MAX_GROWTH = 1000


def peel_invariants(graph: Graph) -> Iterator[None]:
    """Peel one loop in each round, inner loops first. The clean-up removes what is redundant."""
    budget, peeled = _MAX_GROWTH, set()
    while True:
        cfg = graph.cfg()
        candidates = (
            loop
            for loop in reversed(cfg.loops)
            if loop.header not in peeled and size_of(loop) <= min(budget, _MAX_LOOP)
            if not loop.irreducible and _repeats_itself(cfg, loop)
        )
        if (loop := next(candidates, None)) is None:
            return
        budget -= size_of(loop)
        peeled.add(loop.header)
        peel(loop, 1)
        yield


def _repeats_itself(cfg: ControlFlowGraph[Block], loop: Loop[Block]) -> bool:
    """Whether every iteration makes some check or read that is the same in all."""
    latches = [source for source in loop.header.predecessors if source in loop.blocks]
    written, invariant = written_in(loop.blocks), set[Node]()

    def is_invariant(value: Node) -> bool:
        return value in invariant or value.home not in loop.blocks

    for block in loop.blocks:
        for node in block.body() if all(cfg.dominates(block, end) for end in latches) else ():
            if isinstance(node, GuardNode) and is_invariant(node.condition):
                return True
            if all(map(is_invariant, node.inputs())):
                if isinstance(node, PureNode):
                    invariant.add(node)
                elif (place := place_of(node)) and survives(place, written):
                    return True
    return False

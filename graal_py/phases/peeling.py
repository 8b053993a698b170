"""Takes invariant checks and reads out of loops, by peeling the first iteration.

The peeled copy dominates the loop, so what the loop would repeat is then merely redundant. Nothing
runs earlier than it did, and exceptions stay exact.
"""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block, Graph
from graal_py.loops.cloning import peel, size_of
from graal_py.loops.invariance import Invariants
from graal_py.loops.shape import always_run
from graal_py.nodes.control import GuardNode
from graal_py.nodes.locations import place_of

# In nodes.
_MAX_LOOP = 500
_MAX_GROWTH = 1000


def peel_invariants(graph: Graph) -> Iterator[None]:
    """Peel one loop in each round, inner loops first. The clean-up removes what is redundant."""
    # Where the deepest loops have fast copies, the originals seldom run.
    budget, peeled = 0 if graph.fast_loops else _MAX_GROWTH, set()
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
    """Tell whether every iteration makes some check or read that is the same in all."""
    invariants = Invariants(loop)
    return any(
        node.condition in invariants
        if isinstance(node, GuardNode)
        else node in invariants and place_of(node)
        for block in always_run(cfg, loop)
        for node in block.body()
    )

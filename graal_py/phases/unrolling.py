"""Replaces short loops by their iterations, in which the counter is a constant."""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.duplication import peel
from graal_py.graph.graph import Block, Graph
from graal_py.nodes.calls import InvokeNode
from graal_py.phases.counters import find_counters

# In nodes. Copies of straight code share their loads and addresses; those with branches seldom do.
_MAX_STRAIGHT = 1000
_MAX_BRANCHING = 250
_MAX_GROWTH = 2500
_MAX_TRIPS = 32


def unroll_fully(graph: Graph) -> Iterator[None]:
    """Unroll one innermost loop in each round. It may have other exits than its counter's."""
    budget = _MAX_GROWTH
    while True:
        cfg, before = graph.cfg(), budget
        for loop in cfg.loops:
            trips = None if loop.children else _trips_to_unroll(cfg, loop)
            if trips is not None and (growth := (trips + 1) * size_of(loop)) <= budget:
                budget -= growth
                peel(loop, trips + 1)  # The last copy fails the test, and so the loop is dead.
                break
        if budget == before:
            return
        yield


def size_of(loop: Loop[Block]) -> int:
    return sum(len(block.nodes()) for block in loop.blocks)


def _trips_to_unroll(cfg: ControlFlowGraph[Block], loop: Loop[Block]) -> int | None:
    counts = [counter.trips() for counter in find_counters(cfg, loop)]
    trips = min((count for count in counts if count is not None), default=None)
    if trips is None or trips > _MAX_TRIPS:
        return None
    if any(isinstance(node, InvokeNode) for block in loop.blocks for node in block.nodes()):
        return None
    limit = _MAX_STRAIGHT if len(loop.blocks) <= 2 else _MAX_BRANCHING
    return trips if trips * size_of(loop) <= limit else None

"""Replaces short loops by their iterations, if their number is a constant."""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block, Graph
from graal_py.loops.cloning import peel, size_of
from graal_py.loops.counters import Counter, find_counters
from graal_py.loops.strides import Strides, stores_along_row
from graal_py.loops.trips import trip_count
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.control import IfNode
from graal_py.nodes.objects import LoadIndexedNode, NewArrayNode, StoreIndexedNode
from graal_py.nodes.values import ConstantNode, logic_constant
from graal_py.tiles import TileLimits

# In nodes. Copies of straight code share their loads and addresses; those with branches seldom do.
_MAX_STRAIGHT = 1000
_MAX_BRANCHING = 250
# A loop over a cell's neighbours may have this many, to leave a loop along the row innermost.
_MAX_NEIGHBOURS = 750
_MAX_GROWTH = 2500
_MAX_TRIPS = 32
# A loop along a local array may be this many times larger, if the array can then be in registers.
_BONUS = 4


def unroll_fully(limits: TileLimits, graph: Graph) -> Iterator[None]:
    """Unroll one innermost loop in each round. It may have other exits than its counter's."""
    budget = _MAX_GROWTH
    while True:
        cfg = graph.cfg()
        candidates = (
            (loop, counter, trips, growth)
            for loop in cfg.loops
            for counter, trips in _constant_trips(cfg, loop)
            if _is_worth_unrolling(loop, trips, bonus := _bonus(limits, loop), limits)
            if (growth := (trips + 1) * size_of(loop) // bonus) <= budget
        )
        if (chosen := next(candidates, None)) is None:
            return
        loop, counter, trips, growth = chosen
        budget -= growth
        _unroll(graph, loop, counter, trips)
        yield


def _constant_trips(cfg: ControlFlowGraph[Block], loop: Loop[Block]) -> list[tuple[Counter, int]]:
    """Return the counters of an innermost loop that pass a known number of times, fewest first."""
    found = []
    for counter in () if loop.children else find_counters(cfg, loop):
        count = trip_count(counter)
        if (bounds := count and count.bounds()) and bounds.low == bounds.high:
            found.append((counter, bounds.low))
    return sorted(found, key=lambda pair: pair[1])


def _bonus(limits: TileLimits, loop: Loop[Block]) -> int:
    """Return by how much a loop may exceed the usual limits."""
    indices = [
        node.index
        for block in loop.blocks
        for node in block.body()
        if isinstance(node, LoadIndexedNode | StoreIndexedNode)
        if isinstance(node.array, NewArrayNode) and node.array.length.stamp.high <= limits.registers
    ]
    if not indices:
        return 1
    strides = Strides(loop, lambda value: isinstance(value, ConstantNode))
    return _BONUS if all(index in strides for index in indices) else 1


def _is_worth_unrolling(loop: Loop[Block], trips: int, bonus: int, limits: TileLimits) -> bool:
    if any(isinstance(node, InvokeNode) for block in loop.blocks for node in block.nodes()):
        return False
    limit = _MAX_STRAIGHT if len(loop.blocks) <= 2 else _MAX_BRANCHING
    if limits.strip and _is_within_row_loop(loop):
        limit = max(limit, _MAX_NEIGHBOURS)
    return trips <= bonus * _MAX_TRIPS and trips * size_of(loop) <= bonus * limit


def _is_within_row_loop(loop: Loop[Block]) -> bool:
    """Tell whether a loop is the only one in another, which stores along a row."""
    return bool(loop.parent and len(loop.parent.children) == 1 and stores_along_row(loop.parent))


def _unroll(graph: Graph, loop: Loop[Block], counter: Counter, trips: int) -> None:
    """Peel until the test fails, which leaves the loop itself dead.

    Each test is decided here, since a comparison such as `x + 1 < x + 3` would not fold.
    """
    stays_if = counter.body is counter.test.if_true
    for trip, copies in enumerate(peel(loop, trips + 1)):
        test, outcome = copies[counter.test], logic_constant((trip < trips) == stays_if)
        assert isinstance(test, IfNode)
        test.replace_input(test.condition, graph.add_constant(outcome))

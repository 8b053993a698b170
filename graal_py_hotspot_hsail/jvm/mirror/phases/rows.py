"""Shares the loop of a work-item among several of the card's threads, where each runs along a row.

A task is often a row, so a job has only some thousands of items, whose neighbours lie far apart in
memory. Thread `t` of an item's `n` takes every `n`-th iteration from the `t`-th on. The host picks
`n` at each launch. All the threads repeat what comes before the loop, so that must have no effect.
The iterations must be independent, as `RowStores` defines it.
"""

from __future__ import annotations

from dataclasses import dataclass

from graal_py.graph.cfg import Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode, PureNode
from graal_py.graph.stamps import Stamp
from graal_py.loops.counters import Counter, find_counters
from graal_py.loops.shape import ensure_preheader, latches
from graal_py.meta.kinds import INT
from graal_py.nodes.builder import Builder
from graal_py.nodes.integer import (
    AndNode,
    IntegerAddNode,
    LeftShiftNode,
    UnsignedRightShiftNode,
)
from graal_py.nodes.logic import IntegerLessThanNode
from graal_py.nodes.objects import Allocating
from graal_py.nodes.values import WorkItemIdNode, constant
from graal_py_hotspot_hsail.jvm.inplace.nodes import SpeculationNode, StopNode
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.jvm.mirror.phases.row_stores import RowStores

_MOST_THREADS = 1 << 16  # The host gives an item fewer.


@dataclass
class Rows:
    """Tells the host how many threads an item may have."""

    are_spread: bool = False  # If so, it may have any power of two.
    most_warps: int = 0  # A launch of no more items than this should give each a warp.


def spread_rows(rows: Rows, workspace: Workspace, graph: Graph) -> None:
    cfg = graph.cfg()
    if graph.is_kernel:
        for loop in (loop for loop in cfg.loops if loop.parent is None):
            for counter in find_counters(cfg, loop):
                stores = RowStores(graph, cfg, loop, counter)
                if _is_parallel(graph, loop, counter, stores):
                    stores.speculate_apart(ensure_preheader(loop))
                    _spread(workspace, graph, loop, counter)
                    rows.are_spread = True
                    return


def _is_parallel(graph: Graph, loop: Loop[Block], counter: Counter, stores: RowStores) -> bool:
    exits = [(b, to) for b in loop.blocks for to in b.successors if to not in loop.blocks]
    nodes = [node for block in loop.blocks for node in block.nodes()]
    return (
        stores.has_plain_counter()
        and loop.header.phis() == [counter.phi]
        and all(isinstance(node, PureNode) for node in loop.header.body())
        and all(b is loop.header or isinstance(to.terminator, StopNode) for b, to in exits)
        and all(stores.is_inside(user) for node in nodes for user in node.usages)
        and all(stores.is_inside(n) for n in graph.nodes(Node) if isinstance(n, Allocating))
        and bool(stores.effects)
        and all(map(stores.is_inside, stores.effects))
        and stores.are_independent()
    )


def _spread(workspace: Workspace, graph: Graph, loop: Loop[Block], counter: Counter) -> None:
    before = ensure_preheader(loop)
    b = Builder.at(graph, before.terminator)
    for bound in (counter.start, counter.limit):  # Or the counter might wrap.
        b.add(SpeculationNode(IntegerLessThanNode(bound, constant(INT, INT.max - _MOST_THREADS))))
    give_items_threads(workspace, graph)
    phi, (latch,) = counter.phi, latches(loop)
    threads = b.add(_thread_count(workspace))
    _widen(phi)
    phi.set_value(before, b.add(IntegerAddNode(phi.values[before], thread_in_item(workspace))))
    phi.set_value(latch, Builder.at(graph, latch.terminator).add(IntegerAddNode(phi, threads)))


def give_items_threads(workspace: Workspace, graph: Graph) -> None:
    """Make all the threads of an item take its number for their work-item's."""
    for id in graph.nodes(WorkItemIdNode):
        item = UnsignedRightShiftNode(WorkItemIdNode(), workspace.fixed("ROW_SHIFT", INT))
        graph.replace(id, Builder.at(graph, id).add(item))


def thread_in_item(workspace: Workspace) -> Node:
    return AndNode(WorkItemIdNode(), IntegerAddNode(_thread_count(workspace), constant(INT, -1)))


def _thread_count(workspace: Workspace) -> Node:
    return LeftShiftNode(constant(INT, 1), workspace.fixed("ROW_SHIFT", INT))


def _widen(counter: PhiNode) -> None:
    """Let a counter step far beyond its limit."""
    counter.stamp = Stamp(INT, counter.stamp.low, INT.max)

"""Frees the loops that run along a row of their checks, so that a device can make vectors of them.

Where a work-item is a row, its neighbours in a gang are far away in memory, and the parallel loop
is the one inside it. Such a kernel runs best one work-item at a time.
"""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node
from graal_py.loops.extremes import compare_by_keys
from graal_py.loops.hoisting import Hoisting, plan_hoisting
from graal_py.loops.versioning import FastCopy
from graal_py.nodes.intrinsics import ImportedMathNode
from graal_py.nodes.objects import LoadIndexedNode, StoreIndexedNode
from graal_py.phases.webs import find_webs
from graal_py.tiles import TileLimits

_MAX_LOOP = 600  # Nodes.
_NODES_PER_ACCESS = 16  # With more, the arithmetic pays for the gathers that lanes would need.


def version_loops(limits: TileLimits, graph: Graph) -> Iterator[None]:
    """Give each row loop a fast copy, unless the kernel has a loop as deep that needs lanes."""
    if not limits.strip:
        return
    cfg, own = graph.cfg(), own_objects(graph)
    plans = {loop.header: plan for loop in cfg.loops if (plan := _plan_row(cfg, loop, own))}
    if plans and (graph.fast_loops or all(loop.header in plans for loop in deepest_loops(cfg))):
        for header in plans:  # Each copy outdates the plans.
            cfg = graph.cfg()
            if plan := _plan_row(cfg, cfg.innermost_loop[header], own):
                fast = FastCopy(graph, plan)
                fast.add_loop()
                fast.show_strides()
                compare_by_keys(graph, fast)
                fast.rely_on(plan.strides.guesses)
        yield


def own_objects(graph: Graph) -> set[Node]:
    """Return the objects that a work-item makes for itself, which lanes can lay out their way."""
    webs = list(find_webs(graph))
    made = {member for web in webs for member in web}
    stores = graph.nodes(StoreIndexedNode)
    results = {store.value for store in stores if store.array not in made}
    return {member for web in webs if results.isdisjoint(web) for member in web}


def deepest_loops(cfg: ControlFlowGraph[Block]) -> list[Loop[Block]]:
    depth = max((loop.depth for loop in cfg.loops), default=0)
    return [loop for loop in cfg.loops if loop.depth == depth]


def _plan_row(cfg: ControlFlowGraph[Block], loop: Loop[Block], own: set[Node]) -> Hoisting | None:
    """Plan for an innermost loop that stores along a row, if it is faster alone than in lanes."""
    if loop.children or not (plan := plan_hoisting(cfg, loop)):
        return None
    interior = plan_hoisting(cfg, loop, guessing=True)
    if interior and (interior.spared or interior.count_guards() < plan.count_guards()):
        plan = interior
    nodes = plan.remaining()
    if any(isinstance(node, ImportedMathNode) for node in nodes):  # Only lanes have vectors of it.
        return None
    accesses = [node for node in nodes if isinstance(node, LoadIndexedNode | StoreIndexedNode)]
    along = [a for a in accesses if plan.is_fixed(a.array) and a.index in plan.strides]
    if not any(isinstance(a, StoreIndexedNode) and a.array not in own for a in along):
        return None
    carries = any(phi not in plan.strides for phi in loop.header.phis())
    is_parallel = not carries and not plan.count_guards()
    limit = _MAX_LOOP if is_parallel else min(_MAX_LOOP, _NODES_PER_ACCESS * len(accesses))
    return plan if len(nodes) <= limit else None

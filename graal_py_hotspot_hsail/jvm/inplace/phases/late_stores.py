"""Keeps the fields that a work-item updates in variables, and stores them as its last step.

An item like `body.clear(); for (other : all) body.pull(other);` then has no effect until its loop
is over. So it can be handed back at any check in that loop, and the JVM makes whatever stores come
before an exception. The loop has no scatter, and the objects that it keeps replacing become values.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node
from graal_py.loops.promotion import promote
from graal_py.meta.types import JavaField
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, ReturnNode
from graal_py.nodes.locations import written_by
from graal_py.nodes.memory import ANY_LOCATION, ReadNode, base_of
from graal_py.nodes.objects import InstanceOfNode, LoadFieldNode, StoreFieldNode
from graal_py.nodes.values import ConstantNode
from graal_py.phases.webs import reachable
from graal_py_hotspot_hsail.compiler.heap_effects import returning_blocks
from graal_py_hotspot_hsail.jvm.inplace.nodes import Action, RequestNode, SpeculationNode
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import Effects, Leaving

_Access = LoadFieldNode | StoreFieldNode


def store_fields_last(graph: Graph) -> Iterator[None]:
    """Move all the effects before a kernel's last block, or none."""
    ends = list(graph.nodes(ReturnNode))
    if not (graph.is_kernel and len(ends) == 1):
        return
    last, effects = ends[0].home, Effects(graph, allows_repeats=False)
    before = [node for block in graph.blocks() if block is not last for node in block.nodes()]
    stores = [node for node in before if node in effects]
    fields = [store.field for store in stores if isinstance(store, StoreFieldNode)]
    later = reachable([store.home for store in stores], None)
    if not (
        len(fields) == len(stores)
        and any(loop.header in later for loop in graph.cfg().loops)
        and _can_hand_back(graph, before, later)
    ):
        return
    accesses: dict[JavaField, list[_Access]] = {field: [] for field in fields}
    for node in before:
        if isinstance(node, _Access) and node.field in accesses:
            accesses[node.field].append(node)
    starts = {f: start for f in accesses if (start := _start_of(graph, accesses[f], last))}
    if len(starts) < len(accesses):
        return
    heads = {start: _split_before(start) for start in sorted({*starts.values()}, key=before.index)}
    end = _split_before([*last.body(), last.terminator][0])
    for field, start in starts.items():
        holder, head = accesses[field][0].object, heads[start]
        has_field = InstanceOfNode(holder, field.holder)
        Builder.at(graph, head.terminator).add(SpeculationNode(has_field))
        end = promote(graph, LoadFieldNode(holder, field), accesses[field], head, end)
    yield


def _can_hand_back(graph: Graph, nodes: list[Node], later: set[Block]) -> bool:
    """Tell whether none of some nodes could see the fields, or would usually need the JVM."""
    returning = returning_blocks(graph)

    def is_harmless(node: Node) -> bool:
        if isinstance(node, RequestNode) and node.home in later and node.home in returning:
            return node.action is Action.CALL_VIRTUAL or node.home.is_cold
        if isinstance(node, ReadNode) and not node.volatile:
            # The test of whether a class is ready reads at a constant address.
            return isinstance(base_of(node.address), ConstantNode)
        return isinstance(node, Leaving) or written_by(node) != ANY_LOCATION

    return all(map(is_harmless, nodes))


def _start_of(graph: Graph, accesses: list[_Access], last: Block) -> Node | None:
    """Return a node in no loop and before a field's accesses, if they all have one object."""
    cfg, holder = graph.cfg(), accesses[0].object
    if isinstance(holder, ConstantNode) or any(each.object is not holder for each in accesses):
        return None
    block = reduce(cfg.common_dominator, (access.home for access in accesses), last)
    while block in cfg.innermost_loop:
        block = cfg.immediate_dominator[block]
    if not cfg.dominates(holder.home, block):
        return None
    return next((node for node in block.nodes() if node in accesses), block.terminator)


def _split_before(node: Node) -> Block:
    """Start a new block at a node, and return the one that leads to it."""
    head, rest = node.home, Block(node.home.is_cold)
    rest.take_tail(node)
    head.insert(GotoNode(rest))
    return head

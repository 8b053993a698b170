"""Keeps arrays of a run-time length in private memory, where the lanes lie side by side.

An access at the same index in all lanes is then one vector instruction, and not a gather. Each
array gets a fixed capacity, and a work-item that needs more is handed back. Private memory does not
survive a stop, so this is done only where every stop can be a hand-back too.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.kinds import INT, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.integer import IntegerAddNode
from graal_py.nodes.locations import written_by
from graal_py.nodes.logic import IntegerBelowNode
from graal_py.nodes.memory import (
    ANY_LOCATION,
    ELEMENTS_LOCATION,
    PrivateAddressNode,
    ReadNode,
    WriteNode,
)
from graal_py.nodes.objects import (
    Allocating,
    NewArrayNode,
    NewInstanceNode,
    StoreFieldNode,
    StoreIndexedNode,
)
from graal_py.nodes.values import constant
from graal_py.phases.private_arrays import PrivateWeb, find_private_webs, next_variable
from graal_py.phases.reread_rows import RereadRow, find_reread_rows
from graal_py.phases.webs import follows, nodes_between
from graal_py.program import Program
from graal_py_hotspot_hsail.jvm.inplace.nodes import RequestNode, SpeculationNode
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import speculate_on_fit
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import is_poll, trace_effects
from graal_py_hotspot_hsail.jvm.inplace.phases.scratch import FittingArrayNode
from graal_py_hotspot_hsail.jvm.inplace.phases.tables import NewTableNode

_IGNORED_POLLS = 2000
_MAX_ARRAYS = 8
CAPACITY = 2048 + 16  # Elements. The odd ones keep two arrays out of the same sets of the cache.


def privatize_scratch_arrays(program: Program) -> None:
    """Move a kernel's local arrays to private memory, and copy there the rows that it rereads."""
    (kernel,) = program.entry_points
    graph = kernel.graph
    if not (any(find_private_webs(graph)) or any(find_reread_rows(graph))):
        return
    is_dirty = trace_effects(program, allows_repeats=True)[kernel]
    resumable = program.callers_of(lambda unit: any(map(_may_stop, unit.graph.nodes(Node))))

    def obstacles(live: list[Node]) -> Iterator[Node]:
        loops = [loop for loop in graph.cfg().loops if loop.header.terminator in live]
        for node in live:
            if isinstance(node, NewInstanceNode | NewArrayNode):  # Its loops poll for garbage.
                needs_jvm = isinstance(node, NewArrayNode) and is_dirty.get(node) is not False
                stops = needs_jvm or any(node.home in loop.blocks for loop in loops)
            elif is_poll(node):
                stops = bool(is_dirty.get(node))
            else:
                is_call = (
                    isinstance(node, InvokeNode) and program.function(node.method) in resumable
                )
                stops = is_call or _may_stop(node)
            if stops:
                yield node

    lives = [
        (web, _lifetime(graph, web))
        for web in find_private_webs(graph)
        if web.longest <= _capacity(web) or not any(map(is_dirty.get, web.arrays))
    ]
    while True:  # An array that moves is no obstacle to the others.
        moving = {array for web, _ in lives for array in web.arrays}
        gone = {user for array in moving for user in array.usages} | moving
        fitting = [(web, live) for web, live in lives if gone.issuperset(obstacles(live))]
        if len(fitting) == len(lives) and len(moving) <= _MAX_ARRAYS:
            break
        lives = fitting if len(fitting) < len(lives) else lives[:-1]
    spanned = [node for _, live in lives for node in live]
    for web, _ in lives:
        for array in web.arrays:
            speculate_on_fit(graph, array, array.length, _capacity(web))
        web.privatize(graph, _capacity(web))

    for row in list(find_reread_rows(graph))[: _MAX_ARRAYS - len(moving)]:
        live = nodes_between(row.site, row.loads)
        others = (node for node in live if not (is_poll(node) or _fills_newer(graph, node, row)))
        written = set(map(written_by, others))
        is_constant = written.isdisjoint([row.loads[0].element, ANY_LOCATION, ELEMENTS_LOCATION])
        if is_constant and is_dirty.get(row.site) is False and not any(obstacles(live)):
            spanned += live
            speculate_on_fit(graph, row.site, row.length, CAPACITY)
            row.copy(graph, CAPACITY)
    for new in dict.fromkeys(spanned):
        if isinstance(new, NewArrayNode) and new.block:
            graph.replace(new, Builder.at(graph, new).add(FittingArrayNode(new.type, new.length)))
    if polls := dict.fromkeys(filter(is_poll, spanned)):
        _defer(graph, polls)


def _capacity(web: PrivateWeb) -> int:
    return web.longest if isinstance(web.arrays[0], NewTableNode) else min(web.longest, CAPACITY)


def _defer(graph: Graph, polls: Iterable[Node]) -> None:
    """Make some polls hand the work-item back, but only once it has ignored them for a while.

    By then its arrays are mostly dead, and it has stopped at a poll that keeps its results.
    """
    number = next_variable(graph)
    location = PrivateAddressNode.location(number)

    def address() -> Node:
        return PrivateAddressNode(number, INT, 1, constant(INT, 0))

    start = Builder.at(graph, graph.entry.terminator)
    start.add(WriteNode(INT, address(), 0, constant(INT, 0), False, location))
    for poll in polls:
        b = Builder.at(graph, poll)
        ignored = b.add(ReadNode(INT, address(), 0, False, location))
        b.add(SpeculationNode(IntegerBelowNode(ignored, constant(INT, _IGNORED_POLLS))))
        b.add(
            WriteNode(INT, address(), 0, IntegerAddNode(ignored, constant(INT, 1)), False, location)
        )
        b.block.is_cold = False  # It no longer leaves the function.
        b.block.remove(poll)


def _fills_newer(graph: Graph, node: Node, row: RereadRow) -> bool:
    """Tell whether a node stores into an array that is made after a row, and so is another one."""
    if not (isinstance(node, StoreIndexedNode) and isinstance(new := node.array, NewArrayNode)):
        return False
    old = row.loads[0].array
    return follows(old, new) if old.home is new.home else graph.cfg().dominates(old.home, new.home)


def _may_stop(node: Node) -> bool:
    """Tell whether a node is a stop from which the work-item goes on, or may yet bring one."""
    if isinstance(node, StoreFieldNode | StoreIndexedNode):
        return node.value.kind is OBJECT
    return (
        node.catches if isinstance(node, InvokeNode) else isinstance(node, RequestNode | Allocating)
    )


def _lifetime(graph: Graph, web: PrivateWeb) -> list[Node]:
    """Return the nodes across which some array is alive.

    A loop that hands one on counts whole, since any allocation in it brings a poll to its header.
    """
    headers = {member.home for member in web.members if isinstance(member, PhiNode)}
    loops = (loop for loop in graph.cfg().loops if loop.header in headers)
    live = [node for loop in loops for block in loop.blocks for node in block.nodes()]
    for member in web.members:
        places = (place for user in member.usages for used, place in user.uses() if used is member)
        live += nodes_between(member, places)
    return live

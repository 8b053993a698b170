"""Replaces a read by the value that was last read from its place, or written there."""

from __future__ import annotations

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node
from graal_py.nodes.locations import Place, place_of, survives, written_by, written_in
from graal_py.nodes.memory import ANY_LOCATION, WriteNode
from graal_py.nodes.objects import StoreFieldNode, StoreIndexedNode

_Contents = dict[Place, Node]
_MAX_PLACES = 128  # Each keeps a register busy.


def eliminate_reads(graph: Graph) -> None:
    """Remove the reads whose values are known on every path to them.

    Values should be numbered first, since a place is known by the nodes of its address.
    """
    cfg = graph.cfg()
    loops = {loop.header: loop for loop in cfg.loops}
    at_end: dict[Block, _Contents] = {}
    for block in cfg.blocks:
        first, *others = [at_end[p] for p in block.predecessors if p in at_end] or [{}]
        contents = {p: v for p, v in first.items() if all(o.get(p) is v for o in others)}
        if len(others) + 1 < len(block.predecessors):  # Some are still to come.
            loop = loops.get(block)
            written = written_in(loop.blocks) if loop and not loop.irreducible else {ANY_LOCATION}
            contents = {p: v for p, v in contents.items() if survives(p, written)}
        for node in block.nodes():
            contents = _visit(graph, node, contents)
        at_end[block] = contents


def _visit(graph: Graph, node: Node, contents: _Contents) -> _Contents:
    place, location = place_of(node), written_by(node)
    if location is not None:
        contents = {p: v for p, v in contents.items() if survives(p, {location})}
    if place is None:
        return contents
    if isinstance(node, StoreFieldNode | StoreIndexedNode | WriteNode):
        if not place.kind.is_subword:  # Such a store keeps only part of its value.
            contents[place] = node.value
    elif place in contents:
        graph.replace(node, contents[place])
    else:
        contents[place] = node
    if len(contents) > _MAX_PLACES:
        del contents[next(iter(contents))]
    return contents

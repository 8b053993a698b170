"""Finds what a kernel may do to the heap, which tells a launch what it can spare itself."""

from __future__ import annotations

from collections.abc import Iterable

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node
from graal_py.nodes import objects
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.control import ReturnNode
from graal_py.nodes.memory import ANY_LOCATION, AtomicNode, WriteNode
from graal_py.nodes.objects import Allocating
from graal_py.program import Program, Unit

_Storing = Allocating | objects.StoreFieldNode | objects.StoreIndexedNode | AtomicNode


def writes_heap(units: Iterable[Unit]) -> bool:
    """Tell whether any unit may store to the heap.

    It must be asked before objects are lowered, when the stores to flat arrays already have
    locations of their own.
    """
    return any(
        isinstance(node, _Storing)
        or (isinstance(node, WriteNode) and node.location == ANY_LOCATION)
        for unit in units
        for node in unit.graph.nodes(Node)
    )


def allocates_only_to_throw(program: Program, kernel: Unit) -> bool:
    """Tell whether a work-item that allocates is bound to end in an exception."""
    allocating = program.callers_of(
        lambda u: any(isinstance(n, Allocating) for n in u.graph.nodes(Node))
    )
    units = [kernel]
    for unit in units:
        for node in (node for block in returning_blocks(unit.graph) for node in block.nodes()):
            if isinstance(node, Allocating):
                return False
            if (
                isinstance(node, InvokeNode)
                and (callee := program.function(node.method)) in allocating
            ):
                if node.catches:
                    return False
                units += [] if callee in units else [callee]
    return True


def returning_blocks(graph: Graph) -> dict[Block, None]:
    """Return the blocks from which the method may still return.

    From the others it can only fail.
    """
    blocks = [node.home for node in graph.nodes(ReturnNode)]
    found = dict.fromkeys(blocks)
    for block in blocks:
        blocks += [earlier for earlier in block.predecessors if earlier not in found]
        found |= block.predecessors
    return found

"""What a kernel may do to the heap, which tells a launch what it can spare itself."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from graal_py.graph.graph import Block
from graal_py.graph.node import Node
from graal_py.nodes import objects
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.control import ReturnNode
from graal_py.nodes.memory import ANY_LOCATION, AtomicNode, WriteNode
from graal_py.program import Program, Unit

Allocating = objects.NewInstanceNode | objects.NewArrayNode | objects.AllocateNode
_Storing = Allocating | objects.StoreFieldNode | objects.StoreIndexedNode | AtomicNode


def writes_heap(units: Iterable[Unit]) -> bool:
    """Before objects are lowered. The stores to flat arrays have locations of their own by then."""
    return any(
        isinstance(node, _Storing)
        or (isinstance(node, WriteNode) and node.location == ANY_LOCATION)
        for unit in units
        for node in unit.graph.nodes(Node)
    )


def allocates_only_to_throw(program: Program, kernel: Unit) -> bool:
    """Whether a work-item that allocates is bound to end in an exception."""
    allocating = program.callers_of(
        lambda u: any(isinstance(n, Allocating) for n in u.graph.nodes(Node))
    )
    units = [kernel]
    for unit in units:
        for node in _on_the_way_to_a_return(unit):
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


def _on_the_way_to_a_return(unit: Unit) -> Iterator[Node]:
    blocks: list[Block] = [node.home for node in unit.graph.nodes(ReturnNode)]
    seen = set(blocks)
    for block in blocks:
        yield from block.nodes()
        blocks += [earlier for earlier in block.predecessors if earlier not in seen]
        seen.update(block.predecessors)

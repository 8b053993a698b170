"""Sorts small local arrays of integers by a network of comparisons, with no branch and no call.

All lanes then do the same, and the JDK's quicksort need not be compiled. Equal integers cannot be
told apart, so any way of sorting gives the same array.
"""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.meta.kinds import INT, LONG, JavaKind
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import ExceptionPendingNode, InvokeNode
from graal_py.nodes.intrinsics import Intrinsic, IntrinsicNode
from graal_py.nodes.logic import ConditionalNode, IntegerLessThanNode
from graal_py.nodes.objects import ArrayLengthNode, LoadIndexedNode, NewArrayNode, StoreIndexedNode
from graal_py.nodes.values import IntegerConstantNode, constant, logic_constant

_SORTER = "java/util/DualPivotQuicksort"  # `Arrays.sort` calls it once it has checked the range.
_KINDS = {"[I": INT, "[J": LONG}
_LONGEST = 64  # That takes 543 comparisons.


def sort_by_networks(graph: Graph) -> None:
    for call in graph.nodes(InvokeNode):
        match call.arguments:
            case [*_, NewArrayNode(type, IntegerConstantNode(length)) as array, _, start, end]:
                is_small = type.name in _KINDS and length <= _LONGEST
                if _is_sort(call) and is_small and all(map(_keeps_local, array.usages)):
                    _sort(Builder.at(graph, call), _KINDS[type.name], array, length, start, end)
                    if isinstance(call.next, ExceptionPendingNode):
                        graph.replace(call.next, graph.add_constant(logic_constant(False)))
                    call.home.remove(call)


def _is_sort(node: Node) -> bool:
    method = node.method if isinstance(node, InvokeNode) else None
    return method is not None and (method.holder.name, method.name) == (_SORTER, "sort")


def _keeps_local(user: Node) -> bool:
    """Tell whether a user shows an array to nobody, who might see it written outside the range."""
    if isinstance(user, LoadIndexedNode | StoreIndexedNode):
        return user.element in _KINDS.values()
    return isinstance(user, ArrayLengthNode) or _is_sort(user)


def _sort(b: Builder, kind: JavaKind, array: Node, length: int, start: Node, end: Node) -> None:
    """Sort a range, by sorting all with the least value before it and the greatest after."""
    indices = [b.constant(INT, index) for index in range(length)]
    old = [b.add(LoadIndexedNode(kind, array, index)) for index in indices]

    def choose(index: Node, before: Node, within: Node, after: Node) -> Node:
        rest = ConditionalNode(IntegerLessThanNode(index, end), within, after)
        return b.add(ConditionalNode(IntegerLessThanNode(index, start), before, rest))

    least, greatest = b.add(constant(kind, kind.min)), b.add(constant(kind, kind.max))
    wires = [
        choose(index, least, value, greatest) for index, value in zip(indices, old, strict=True)
    ]
    for low, high in comparisons(length):
        pair = wires[low], wires[high]
        wires[low] = b.add(IntrinsicNode(Intrinsic.MIN, [*pair]))
        wires[high] = b.add(IntrinsicNode(Intrinsic.MAX, [*pair]))
    for index, kept, value in zip(indices, old, wires, strict=True):
        b.add(StoreIndexedNode(kind, array, index, choose(index, kept, value, kept)))


def comparisons(length: int) -> Iterator[tuple[int, int]]:
    """Yield the pairs of Batcher's odd-even merge sort, in order."""
    run = 1
    while run < length:
        for distance in (run >> shift for shift in range(run.bit_length())):
            for first in range(distance % run, length - distance, 2 * distance):
                for low in range(first, min(first + distance, length - distance)):
                    if low // (2 * run) == (low + distance) // (2 * run):
                        yield low, low + distance
        run *= 2

"""Moves a kernel's small local arrays from the heap to the work-item's private memory.

These are the arrays that scalar replacement must leave, because some index is not a constant. One
that meets no phi is dead by the time its allocation runs again, so one variable serves for all.
"""

from __future__ import annotations

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.kinds import INT, OBJECT, JavaKind
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode
from graal_py.nodes.integer import IntegerAddNode
from graal_py.nodes.logic import IntegerLessThanNode
from graal_py.nodes.memory import PrivateAddressNode, ReadNode, WriteNode
from graal_py.nodes.objects import LoadIndexedNode, NewArrayNode, StoreIndexedNode
from graal_py.nodes.values import constant

_MAX_BYTES = 4000  # In all. A GPU sets this much aside for every thread that it can hold.
_MAX_CLEARED_IN_LINE = 8


def privatize_arrays(graph: Graph) -> None:
    room, number = _MAX_BYTES, 0
    for array in graph.nodes(NewArrayNode) if graph.is_kernel else ():
        assert array.type.component is not None
        element, length = array.type.component.kind, max(array.length.stamp.high, 1)
        only_indexed = all(_indexes(user, array) for user in array.usages)
        if element is not OBJECT and only_indexed and length * element.size <= room:
            room, number = room - length * element.size, number + 1
            _Variable(graph, number, element, length).replace(array)


def _indexes(user: Node, array: Node) -> bool:
    return isinstance(user, LoadIndexedNode | StoreIndexedNode) and user.array is array


class _Variable:
    def __init__(self, graph: Graph, number: int, element: JavaKind, length: int) -> None:
        self._graph = graph
        self._declaration = number, element, length
        self._element, self._length = element, length
        self._location = PrivateAddressNode.location(number)

    def replace(self, array: NewArrayNode) -> None:
        for access in list(array.usages):
            assert isinstance(access, LoadIndexedNode | StoreIndexedNode)
            if isinstance(access, StoreIndexedNode):
                lowered = self._write(access.index, access.value)
            else:
                lowered = ReadNode(self._element, self._at(access.index), 0, False, self._location)
            self._graph.replace(access, Builder.at(self._graph, access).add(lowered))
        self._clear(Builder.at(self._graph, array), array)
        array.home.remove(array)

    def _at(self, index: Node) -> Node:
        return PrivateAddressNode(*self._declaration, index)

    def _write(self, index: Node, value: Node) -> Node:
        return WriteNode(self._element, self._at(index), 0, value, False, self._location)

    def _clear(self, b: Builder, before: Node) -> None:
        zero = b.constant(self._element.stack_kind, 0)
        if self._length <= _MAX_CLEARED_IN_LINE:
            for position in range(self._length):
                b.add(self._write(constant(INT, position), zero))
            return
        head, loop, rest = b.block, Block(), Block()
        rest.take_tail(before)
        head.insert(GotoNode(loop))
        b.block, b.before = loop, None
        index = loop.add_phi(PhiNode(INT))
        b.add(self._write(index, zero))
        following = b.add(IntegerAddNode(index, constant(INT, 1)))
        index.set_value(head, b.constant(INT, 0))
        index.set_value(loop, following)
        b.end(IfNode(IntegerLessThanNode(following, constant(INT, self._length)), loop, rest))

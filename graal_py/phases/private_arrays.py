"""Moves a kernel's small local arrays from the heap to the work-item's private memory.

These are the arrays that scalar replacement must leave, because some index is not a constant. An
array that meets no phi is dead by the time its allocation runs again, so one variable serves for
all. Arrays that do meet, such as two rows that swap, must be allocated just once. They lie side by
side in one variable, and their phis become offsets into it.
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
from graal_py.nodes.objects import ArrayLengthNode, LoadIndexedNode, NewArrayNode, StoreIndexedNode
from graal_py.nodes.values import ConstantNode, constant
from graal_py.phases.webs import find_webs

_MAX_BYTES = 4000  # In all. A GPU sets this much aside for every thread that it can hold.
_MAX_CLEARED_IN_LINE = 8


def privatize_arrays(graph: Graph) -> None:
    room, number = _MAX_BYTES, 0
    for web in list(find_webs(graph)) if graph.is_kernel else ():
        arrays = [member for member in web if isinstance(member, NewArrayNode)]
        if not arrays or not (component := arrays[0].type.component) or component.kind is OBJECT:
            continue
        length = max(arrays[0].length.stamp.high, 1)
        size = len(arrays) * length * component.kind.size
        if (
            size <= room
            and _only_indexed(web)
            and (len(web) == 1 or _may_share(graph, web, arrays))
        ):
            room, number = room - size, number + 1
            _Variable(graph, number, component.kind, arrays, length).replace(web)


def _only_indexed(web: list[Node]) -> bool:
    return all(
        isinstance(user, PhiNode | ArrayLengthNode)
        or (isinstance(user, LoadIndexedNode | StoreIndexedNode) and user.array is member)
        for member in web
        for user in member.usages
    )


def _may_share(graph: Graph, web: list[Node], arrays: list[NewArrayNode]) -> bool:
    in_loops, length = graph.cfg().innermost_loop, arrays[0].length
    never_null = all(value in web for m in web if isinstance(m, PhiNode) for value in m.inputs())
    alike = all(array.length is length and array.home not in in_loops for array in arrays)
    return never_null and alike and isinstance(length, ConstantNode)


class _Variable:
    def __init__(
        self, graph: Graph, number: int, element: JavaKind, arrays: list[NewArrayNode], length: int
    ) -> None:
        self._graph, self._arrays = graph, arrays
        self._declaration = number, element, len(arrays) * length
        self._element, self._length = element, length
        self._location = PrivateAddressNode.location(number)

    def replace(self, web: list[Node]) -> None:
        graph = self._graph
        phis = {m: m.home.add_phi(PhiNode(INT)) for m in web if isinstance(m, PhiNode)}
        starts = dict[Node, Node](phis.items())
        for position, array in enumerate(self._arrays):
            starts[array] = graph.add_constant(constant(INT, position * self._length))
        for original, phi in phis.items():
            for source, member in original.values.items():
                phi.set_value(source, starts[member])
        for member in web:
            for user in [user for user in member.usages if user not in starts]:
                graph.replace(user, Builder.at(graph, user).add(self._lower(user, starts[member])))
        for array in self._arrays:
            self._clear(array, starts[array])
        for member in web:
            member.home.remove(member)

    def _lower(self, user: Node, start: Node) -> Node:
        match user:
            case LoadIndexedNode(index=index):
                return ReadNode(self._element, self._at(start, index), 0, False, self._location)
            case StoreIndexedNode(index=index, value=value):
                return self._write(start, index, value)
        return self._arrays[0].length

    def _at(self, start: Node, index: Node) -> Node:
        return PrivateAddressNode(*self._declaration, IntegerAddNode(start, index))

    def _write(self, start: Node, index: Node, value: Node) -> Node:
        return WriteNode(self._element, self._at(start, index), 0, value, False, self._location)

    def _clear(self, array: Node, start: Node) -> None:
        b = Builder.at(self._graph, array)
        zero = b.constant(self._element.stack_kind, 0)
        if self._length <= _MAX_CLEARED_IN_LINE:
            for position in range(self._length):
                b.add(self._write(start, constant(INT, position), zero))
            return
        head, loop, rest = b.block, Block(), Block()
        rest.take_tail(array)
        head.insert(GotoNode(loop))
        b.block, b.before = loop, None
        index = loop.add_phi(PhiNode(INT))
        b.add(self._write(start, index, zero))
        following = b.add(IntegerAddNode(index, constant(INT, 1)))
        index.set_value(head, b.constant(INT, 0))
        index.set_value(loop, following)
        b.end(IfNode(IntegerLessThanNode(following, constant(INT, self._length)), loop, rest))

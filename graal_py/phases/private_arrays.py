"""Moves a kernel's small local arrays from the heap to the work-item's private memory.

These are the arrays that scalar replacement must leave, because some index is not a constant. An
array that meets no phi is dead by the time its allocation runs again, so one variable serves for
all. Arrays that do meet, such as two rows that swap, lie side by side in one variable, and their
phis become offsets into it. If one phi is alive when an array is made, as the row before it is,
that array has two places and takes the one that the phi does not hold.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.kinds import INT, LONG, OBJECT, JavaKind
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode
from graal_py.nodes.convert import ReinterpretNode
from graal_py.nodes.integer import IntegerAddNode
from graal_py.nodes.logic import ConditionalNode, IntegerEqualsNode, IntegerLessThanNode
from graal_py.nodes.memory import PrivateAddressNode, ReadNode, WriteNode
from graal_py.nodes.objects import (
    ArrayLengthNode,
    LoadIndexedNode,
    NewArrayNode,
    NewStackNode,
    StoreIndexedNode,
)
from graal_py.nodes.values import constant
from graal_py.phases.webs import find_webs, uses_after

_MAX_BYTES = 4000  # In all. A GPU sets this much aside for every thread that it can hold.
_MAX_CLEARED_IN_LINE = 8


def privatize_arrays(graph: Graph) -> None:
    room = _MAX_BYTES
    for web in list(find_private_webs(graph)) if graph.is_kernel else ():
        if (size := web.size(web.longest)) <= room and web.element is not OBJECT:
            room -= size
            web.privatize(graph, web.longest)


@dataclass
class PrivateWeb:
    """Holds a web of arrays that could lie in private memory, were there room."""

    members: list[Node]
    arrays: list[NewArrayNode]
    element: JavaKind
    rivals: dict[NewArrayNode, PhiNode]  # For some arrays, a phi that is alive when they are made.

    @property
    def places(self) -> int:
        return len(self.arrays) + len(self.rivals)

    @property
    def longest(self) -> int:
        return max(1, *(array.length.stamp.high for array in self.arrays))

    def size(self, capacity: int) -> int:
        return self.places * capacity * self.element.size

    def privatize(self, graph: Graph, capacity: int) -> None:
        """Move the arrays to a new variable, with room for so many elements of each."""
        number = next_variable(graph)
        _Variable(graph, number, self, capacity).replace(self.members)


def next_variable(graph: Graph) -> int:
    """Return a number that no private variable has yet."""
    return 1 + max((address.array for address in graph.nodes(PrivateAddressNode)), default=0)


def find_private_webs(graph: Graph) -> Iterator[PrivateWeb]:
    for web in find_webs(graph):
        arrays = [member for member in web if isinstance(member, NewArrayNode)]
        if not arrays or not (component := arrays[0].type.component):
            continue
        # No collector sees private memory. Only a stack is known to need no checks of its stores.
        is_plain = component.kind is not OBJECT or isinstance(arrays[0], NewStackNode)
        phis = [member for member in web if isinstance(member, PhiNode)]
        never_null = all(value in web for phi in phis for value in phi.inputs())
        if is_plain and never_null and _only_indexed(web):
            alive = [(array, phi) for array in arrays for phi in phis if uses_after(array, phi)]
            if len(rivals := dict(alive)) == len(alive):
                yield PrivateWeb(web, arrays, component.kind, rivals)


def _only_indexed(web: list[Node]) -> bool:
    return all(
        isinstance(user, PhiNode | ArrayLengthNode)
        or (isinstance(user, LoadIndexedNode | StoreIndexedNode) and user.array is member)
        for member in web
        for user in member.usages
    )


class _Variable:
    def __init__(self, graph: Graph, number: int, web: PrivateWeb, length: int) -> None:
        self._graph, self._arrays, self._rivals = graph, web.arrays, web.rivals
        element = LONG if web.element is OBJECT else web.element
        self._declaration = number, element, web.places * length
        self._element, self._length = element, length
        self._location = PrivateAddressNode.location(number)

    def replace(self, web: list[Node]) -> None:
        graph = self._graph
        phis = {m: m.home.add_phi(PhiNode(INT)) for m in web if isinstance(m, PhiNode)}
        starts = dict[Node, Node](phis.items())
        lengths = self._lengths(web)
        places = (constant(INT, position * self._length) for position in count())
        for array in self._arrays:
            b = Builder.at(graph, array)
            starts[array] = first = b.add(next(places))
            if rival := self._rivals.get(array):
                is_taken = IntegerEqualsNode(starts[rival], first)
                starts[array] = b.add(ConditionalNode(is_taken, next(places), first))
        for original, phi in phis.items():
            for source, member in original.values.items():
                phi.set_value(source, starts[member])
        for member in web:
            for user in [user for user in member.usages if user not in starts]:
                lowered = self._lower(user, starts[member], lengths[member])
                graph.replace(user, Builder.at(graph, user).add(lowered))
        for array in self._arrays:
            if not isinstance(array, NewStackNode):
                self._clear(array, starts[array])
        for member in web:
            member.home.remove(member)

    def _lengths(self, web: list[Node]) -> dict[Node, Node]:
        if len(known := {array.length for array in self._arrays}) == 1:
            return dict.fromkeys(web, known.pop())
        phis = {m: m.home.add_phi(PhiNode(INT)) for m in web if isinstance(m, PhiNode)}
        lengths = dict[Node, Node]([*((a, a.length) for a in self._arrays), *phis.items()])
        for original, phi in phis.items():
            for source, member in original.values.items():
                phi.set_value(source, lengths[member])
        return lengths

    def _lower(self, user: Node, start: Node, length: Node) -> Node:
        match user:
            case LoadIndexedNode(index=index):
                read = ReadNode(self._element, self._at(start, index), 0, False, self._location)
                return ReinterpretNode(read, OBJECT) if user.kind is OBJECT else read
            case StoreIndexedNode(index=index, value=value):
                bits = ReinterpretNode(value, LONG) if value.kind is OBJECT else value
                return self._write(start, index, bits)
        return length

    def _at(self, start: Node, index: Node) -> Node:
        return PrivateAddressNode(*self._declaration, IntegerAddNode(start, index))

    def _write(self, start: Node, index: Node, value: Node) -> Node:
        return WriteNode(self._element, self._at(start, index), 0, value, False, self._location)

    def _clear(self, array: NewArrayNode, start: Node) -> None:
        b = Builder.at(self._graph, array)
        zero = b.constant(self._element.stack_kind, 0)
        if self._length <= _MAX_CLEARED_IN_LINE:
            for position in range(self._length):
                b.add(self._write(start, constant(INT, position), zero))
            return
        cleared = array.length
        if cleared.stamp.high <= self._length:  # All work-items then make the same stores.
            cleared = constant(INT, self._length)
        repeat_before(self._graph, array, cleared, lambda index: self._write(start, index, zero))


def repeat_before(graph: Graph, site: Node, trips: Node, body: Callable[[Node], Node]) -> None:
    """Put a loop before a node. It runs the loose node that `body` gives for each index."""
    b, head, loop, rest = Builder.at(graph, site), site.home, Block(), Block()
    enters = b.add(IntegerLessThanNode(constant(INT, 0), trips))
    rest.take_tail(site)
    head.insert(GotoNode(loop) if enters.stamp.low else IfNode(enters, loop, rest))
    b.block, b.before = loop, None
    index = loop.add_phi(PhiNode(INT))
    b.add(body(index))
    following = b.add(IntegerAddNode(index, constant(INT, 1)))
    index.set_value(head, b.constant(INT, 0))
    index.set_value(loop, following)
    b.end(IfNode(IntegerLessThanNode(following, trips), loop, rest))

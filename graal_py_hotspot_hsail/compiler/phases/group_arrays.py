"""Gives a kernel's group arrays their places in group memory, and clears that as the kernel starts.

A group array has no header, so the kernel may only index it, measure it, compare it and choose
between it and others of its kind. Arrays that meet in a choice, such as two buffers that swap, lie
side by side in one variable, and each reference to one becomes the index at which it starts.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.launch_facts import ALIGNMENT, LaunchFacts
from graal_py.meta.kinds import INT, OBJECT, JavaKind
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode, TrapNode
from graal_py.nodes.groups import (
    MAX_DIMENSIONS,
    BarrierNode,
    GroupAddressNode,
    GroupArrayNode,
    Query,
    RangeNode,
)
from graal_py.nodes.integer import IntegerAddNode, IntegerMulNode
from graal_py.nodes.logic import (
    ConditionalNode,
    IntegerEqualsNode,
    IntegerLessThanNode,
    IsNullNode,
    ObjectEqualsNode,
)
from graal_py.nodes.memory import AtomicNode, ReadNode, WriteNode
from graal_py.nodes.objects import (
    ArrayLengthNode,
    LoadIndexedNode,
    StoreIndexedNode,
    UpdateIndexedNode,
)
from graal_py.nodes.values import (
    ArithmeticNode,
    ConstantNode,
    IntegerConstantNode,
    ParameterNode,
    constant,
    logic_constant,
)
from graal_py.phases.specialization import known_range_value
from graal_py.program import Program, Unit
from graal_py.rounding import align
from graal_py_hotspot_hsail.compiler.phases.atomics import only_accumulate
from graal_py_hotspot_hsail.compiler.signature import GroupArray, Signature, Slot

_Choice = PhiNode | ConditionalNode
_Access = LoadIndexedNode | StoreIndexedNode | UpdateIndexedNode
_MAX_BYTES = 1 << 30  # In all. No device has so much, and addresses have 32 bits.


def place_group_arrays(
    program: Program, signatures: dict[Unit, Signature], facts: LaunchFacts | None, graph: Graph
) -> None:
    if not (graph.is_kernel and graph.has(GroupArrayNode)):
        return
    signature = signatures[program.unit_of(graph)]
    variables = [
        _GroupVariable(graph, number, web, signature) for number, web in enumerate(_webs(graph), 1)
    ]
    for variable in variables:
        variable.replace_arrays()
    start = next(node for node in graph.entry.nodes() if not isinstance(node, ConstantNode))
    for variable in variables:
        variable.clear_before(start, facts)
    Builder(graph, start.home, start).add(BarrierNode())


def _webs(graph: Graph) -> Iterator[list[Node]]:
    """Yield the arrays that share a call site or meet in choices, along with those choices."""
    arrays, claimed = list(graph.nodes(GroupArrayNode)), set[Node]()
    for first in (array for array in arrays if array not in claimed):
        web: list[Node] = [first]
        for member in web:
            related: list[Node] = [user for user in member.usages if isinstance(user, _Choice)]
            if isinstance(member, GroupArrayNode) and member.type is first.type:
                related += [array for array in arrays if array.site == member.site]
            elif isinstance(member, _Choice):
                related += [arm for arm in member.inputs() if arm.kind is OBJECT]
            else:
                reason = "a variable that holds this group array may also hold something else"
                hint = "give group arrays variables of their own, and never set those to null"
                raise first.error(reason, hint)
            web += [other for other in dict.fromkeys(related) if other not in web]
        for member in web:
            _check_uses(member, first)
        claimed.update(web)
        yield web


def _check_uses(member: Node, first: GroupArrayNode) -> None:
    plain = _Choice | ArrayLengthNode | IsNullNode | ObjectEqualsNode
    for user in member.usages:
        if not (isinstance(user, plain) or (isinstance(user, _Access) and user.array is member)):
            raise (user if user.position else first).error(
                "a group array cannot be used as an object, or leave the kernel",
                "keep it in a local variable, and copy its elements to another array if need be",
            )


def _note_sizing(graph: Graph, array: GroupArrayNode, signature: Signature) -> None:
    """Note what a length depends on, all of which a launch must be able to build into the code."""
    added = {index: slot for slot, index in graph.added.items() if isinstance(slot, Slot)}
    pending, signature.is_sized_by_launch = [array.length], True
    for value in pending:
        match value:
            case ParameterNode(index=index) if value.kind.is_integer:
                parameter = added[index].parameter if index in added else index
                assert parameter is not None
                signature.sizing_parameters.add(parameter)
            case RangeNode(query) if query.is_size:
                signature.is_sized_by_range |= query is not Query.LOCAL_SIZE
            case ArithmeticNode() | ConditionalNode() | ConstantNode():
                pending += [operand for operand in value.inputs() if operand not in pending]
            case _:
                raise array.error(
                    "the length of a group array must be known when the kernel is launched",
                    "compute it from constants, the kernel's integer arguments and Work's sizes",
                )


class _GroupVariable:
    """Holds the arrays of one web, each at a multiple of the widest access."""

    def __init__(self, graph: Graph, number: int, web: list[Node], signature: Signature) -> None:
        self._graph, self._number, self._web = graph, number, web
        self._arrays = [member for member in web if isinstance(member, GroupArrayNode)]
        component = self._arrays[0].type.component
        assert component is not None
        self._element: JavaKind = component.kind
        self._starts: dict[str, int] = {}
        self._length = 0
        for array in self._arrays:
            self._add(array, signature)

    def _add(self, array: GroupArrayNode, signature: Signature) -> None:
        first = next(other for other in self._arrays if other.site == array.site)
        if array.length is not first.length:
            reason = "this call site asks for group arrays of different lengths"
            raise array.error(reason, "a call site has one array, so give each length its own")
        if array is not first:
            return
        if not isinstance(array.length, IntegerConstantNode):
            _note_sizing(self._graph, array, signature)
        size, self._starts[array.site] = self._element.size, self._length
        room = align(_capacity(array) * size, ALIGNMENT)
        where = array.position.frames()[0].location if array.position else "an unknown line"
        signature.group_arrays.append(
            GroupArray(self._number, self._length * size, room, self._element, where)
        )
        self._length += room // size
        if (total := signature.group_memory) > _MAX_BYTES:
            reason = f"the group arrays take {total} bytes; the limit of any device is {_MAX_BYTES}"
            raise array.error(reason, "use less group memory")

    def replace_arrays(self) -> None:
        graph, relaxed = self._graph, only_accumulate(self._web)
        starts = self._follow({a: constant(INT, self._starts[a.site]) for a in self._arrays})
        lengths = self._follow({array: array.length for array in self._arrays})
        for member in self._web:
            for user in [user for user in member.usages if user not in starts]:
                match user:
                    case ArrayLengthNode():
                        lowered = lengths[member]
                    case ObjectEqualsNode(x, y) if x in starts and y in starts:
                        lowered = IntegerEqualsNode(starts[x], starts[y])
                    case IsNullNode() | ObjectEqualsNode():
                        lowered = logic_constant(False)
                    case _:
                        assert isinstance(user, _Access)
                        lowered = self._access(user, starts[member], relaxed)
                graph.replace(user, Builder.at(graph, user).add(lowered))
        for array in self._arrays:
            if not isinstance(array.length, IntegerConstantNode):
                self._trap_if_longer(array)
        for member in self._web:
            member.home.remove(member)

    def _follow(self, of_arrays: dict[GroupArrayNode, Node]) -> dict[Node, Node]:
        """Extend a number that each array has to the choices among them."""
        values: dict[Node, Node] = {}
        for member in (node for node in self._graph.nodes(Node) if node in self._web):
            b = Builder.at(self._graph, member)
            match member:  # A select comes after its arms.
                case GroupArrayNode():
                    values[member] = b.add(of_arrays[member])
                case ConditionalNode(condition, x, y):
                    values[member] = b.add(ConditionalNode(condition, values[x], values[y]))
                case _:
                    values[member] = member.home.add_phi(PhiNode(INT))
        for member, value in values.items():
            if isinstance(member, PhiNode) and isinstance(value, PhiNode):
                for source, arm in member.values.items():
                    value.set_value(source, values[arm])
        return values

    def _access(self, user: _Access, start: Node, relaxed: bool) -> Node:
        terms, step = _split_sum(IntegerAddNode(start, user.index))
        address = self._at(reduce(IntegerAddNode, terms) if terms else constant(INT, 0))
        offset = INT.wrap(step * self._element.size)
        location = GroupAddressNode.location(self._number)
        match user:
            case LoadIndexedNode():
                return ReadNode(self._element, address, offset, False, location)
            case StoreIndexedNode(value=value):
                return WriteNode(self._element, address, offset, value, False, location)
        return AtomicNode(user.update, user.element, address, offset, user.values, relaxed)

    def _at(self, index: Node) -> Node:
        return GroupAddressNode(self._number, self._element, self._length, index)

    def _trap_if_longer(self, array: GroupArrayNode) -> None:
        """Guard the general code of a kernel whose launches size its arrays. They never run it."""
        b, rest, failed = Builder.at(self._graph, array), Block(), Block(is_cold=True)
        is_longer = b.add(IntegerLessThanNode(constant(INT, _capacity(array)), array.length))
        rest.take_tail(array)
        b.block.insert(IfNode(is_longer, failed, rest))
        reason = "a group array's length is no constant, and the code is not made for this launch"
        trap = TrapNode(reason, "leave specialization enabled, or make the length a constant")
        Builder(self._graph, failed, position=array.position).end(trap)

    def clear_before(self, site: Node, facts: LaunchFacts | None) -> None:
        """Put a loop before a node, in which the work-items of a group clear the variable."""
        b = Builder(self._graph, site.home, site)
        sizes = [RangeNode(Query.LOCAL_SIZE, dimension) for dimension in range(MAX_DIMENSIONS)]
        volume = b.add(reduce(IntegerMulNode, [known_range_value(size, facts) for size in sizes]))
        first = b.add(known_range_value(RangeNode(Query.FLAT_LOCAL_ID), facts))
        length, zero = b.constant(INT, self._length), b.constant(self._element.stack_kind, 0)
        before, head, body, rest = b.block, Block(), Block(), Block()
        rest.take_tail(site)
        before.insert(GotoNode(head))
        b.block, b.before, index = head, None, head.add_phi(PhiNode(INT))
        b.end(IfNode(IntegerLessThanNode(index, length), body, rest))
        b.block, location = body, GroupAddressNode.location(self._number)
        b.add(WriteNode(self._element, self._at(index), 0, zero, False, location))
        index.set_value(before, first)
        index.set_value(body, b.add(IntegerAddNode(index, volume)))
        b.end(GotoNode(head))


def _capacity(array: GroupArrayNode) -> int:
    """Return the elements that an array gets. An empty one needs a place of its own too."""
    return max(array.length.value, 1) if isinstance(array.length, IntegerConstantNode) else 1


def _split_sum(index: Node, depth: int = 6) -> tuple[list[Node], int]:
    """Return the terms of a sum that are not constants, and the total of those that are."""
    match index:
        case IntegerConstantNode(value):
            return [], value
        case IntegerAddNode(x, y) if depth:
            (first, a), (second, b) = _split_sum(x, depth - 1), _split_sum(y, depth - 1)
            return first + second, a + b
    return [index], 0

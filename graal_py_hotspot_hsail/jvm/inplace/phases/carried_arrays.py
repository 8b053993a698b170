"""Prepares the arrays that a loop replaces by new ones, as in `x = step(x)`, to leave the heap."""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaType
from graal_py.nodes.builder import Builder
from graal_py.nodes.locations import place_of, survives, written_by
from graal_py.nodes.logic import IsNullNode
from graal_py.nodes.objects import (
    ArrayLengthNode,
    InstanceOfNode,
    LoadHubNode,
    LoadIndexedNode,
    NewArrayNode,
    StoreIndexedNode,
    copy_element,
)
from graal_py.nodes.values import ConstantNode
from graal_py.phases.private_arrays import repeat_before
from graal_py.phases.webs import find_open_webs, find_webs, nodes_between, strangers
from graal_py_hotspot_hsail.jvm.inplace.nodes import SpeculationNode
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import speculate_on_fit
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import trace_alone
from graal_py_hotspot_hsail.jvm.inplace.phases.private_scratch import CAPACITY

_Question = IsNullNode | InstanceOfNode | LoadHubNode | ArrayLengthNode  # A copy answers alike.


def fold_carried_lengths(graph: Graph) -> None:
    """Find the arrays that start with a constant length, and take it over from one another."""
    for web in list(find_webs(graph)):
        asked = [user for each in web for user in each.usages if isinstance(user, ArrayLengthNode)]
        match [*{new.length for new in web if isinstance(new, NewArrayNode)}.difference(asked)]:
            case [ConstantNode() as length]:
                for question in asked:
                    graph.replace(question, length)


def copy_first_arrays(graph: Graph) -> Iterator[None]:
    """Have a kernel enter such a loop with a copy of its array, if nobody could notice.

    An array from elsewhere would keep all the later ones out of private memory.
    """
    for web in list(find_open_webs(graph)) if graph.is_kernel else ():
        types = {member.type for member in web if isinstance(member, NewArrayNode)}
        if len(types) == 1 and len(found := strangers(web)) == 1:
            (type,), ((phi, source),) = types, found
            if _starts_loop(graph, web, phi, source) and _is_only_read(graph, web, type, source):
                _copy(graph, type, phi, source)
                yield


def _starts_loop(graph: Graph, web: list[Node], phi: PhiNode, source: Block) -> bool:
    loop = graph.cfg().innermost_loop.get(phi.home)
    if loop is None or loop.header is not phi.home or source in loop.blocks:
        return False
    made = (member for member in web if not isinstance(member, PhiNode))
    are_later = all(isinstance(new, NewArrayNode) and new.home in loop.blocks for new in made)
    return are_later and len(source.successors) == 1


def _is_only_read(graph: Graph, web: list[Node], type: JavaType, source: Block) -> bool:
    """Tell whether no array escapes, and the first cannot change while a phi may hold it."""
    if type.element_kind is OBJECT:
        return False
    loads = []
    for member in web:
        for user in member.usages:
            is_filled = (
                isinstance(user, StoreIndexedNode)
                and isinstance(member, NewArrayNode)
                and user.array is member
            )
            if isinstance(user, LoadIndexedNode):
                loads.append(user)
            elif not (is_filled or isinstance(user, PhiNode | _Question)):
                return False
    others = (
        node
        for node in nodes_between(source.terminator, loads)
        if not (isinstance(node, StoreIndexedNode) and _is_local(node.array, web))
    )
    written = set(map(written_by, others))
    is_constant = all((place := place_of(load)) and survives(place, written) for load in loads)
    return is_constant and trace_alone(graph).get(source.terminator) is False


def _is_local(array: Node, web: list[Node]) -> bool:
    """Tell whether an array is new, and no reference to it is stored or passed on."""
    return array in web or (
        isinstance(array, NewArrayNode)
        and all(
            isinstance(user, LoadIndexedNode | StoreIndexedNode) and user.array is array
            for user in array.usages
        )
    )


def _copy(graph: Graph, type: JavaType, phi: PhiNode, source: Block) -> None:
    first, end = phi.values[source], source.terminator
    b = Builder.at(graph, end)
    b.add(SpeculationNode(InstanceOfNode(first, type)))
    length = b.add(ArrayLengthNode(first))
    speculate_on_fit(graph, end, length, CAPACITY)
    copy = b.add(NewArrayNode(type, length))
    repeat_before(graph, end, length, lambda index: copy_element(type, first, index, copy, index))
    phi.set_value(end.home, copy)

"""Makes the atomics on an object that no other work-item can see into plain field accesses.

A work-item's own `java.util.Random` keeps its seed in such an object, which can then be replaced.
"""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.heap import ConstantHeap
from graal_py.meta.types import JavaField
from graal_py.nodes.builder import Builder
from graal_py.nodes.integer import IntegerAddNode
from graal_py.nodes.logic import ConditionalNode, IntegerEqualsNode
from graal_py.nodes.memory import AccessNode, AtomicNode, Update, WriteNode
from graal_py.nodes.objects import LoadFieldNode, NewInstanceNode, StoreFieldNode
from graal_py.phases.webs import Allocation, find_webs


def relax_local_atomics(heap: ConstantHeap, graph: Graph) -> None:
    for web in find_webs(graph):
        first = web[0]
        users = [user for member in web for user in member.usages if not isinstance(user, PhiNode)]
        accesses = [user for user in users if isinstance(user, AccessNode)]
        if not (accesses and isinstance(first, NewInstanceNode)):
            continue
        fields = {(heap.field_offset(f), f.kind): f for f in first.type.instance_fields}
        if (
            all(member.type is first.type for member in web if isinstance(member, Allocation))
            and all(_only_accesses(user, web) for user in users)
            and all((access.offset, access.element) in fields for access in accesses)
        ):
            for access in accesses:
                field = fields[access.offset, access.element]
                graph.replace(access, _relax(Builder.at(graph, access), access, field))


def _only_accesses(user: Node, web: list[Node]) -> bool:
    if any(value in web for value in user.inputs()[1:]):
        return False
    if isinstance(user, AccessNode):
        updates = isinstance(user, AtomicNode) and user.update is Update.UNSIGNED_MAX
        return user.element.is_integer and not user.element.is_subword and not updates
    return isinstance(user, LoadFieldNode | StoreFieldNode)


def _relax(b: Builder, access: AccessNode, field: JavaField) -> Node:
    holder = access.address
    if isinstance(access, WriteNode):
        return b.add(StoreFieldNode(holder, field, access.value))
    old = b.add(LoadFieldNode(holder, field))
    match access:
        case AtomicNode(Update.ADD, values=[addend]):
            b.add(StoreFieldNode(holder, field, IntegerAddNode(old, addend)))
        case AtomicNode(Update.EXCHANGE, values=[new]):
            b.add(StoreFieldNode(holder, field, new))
        case AtomicNode(values=[expected, new]):
            chosen = ConditionalNode(IntegerEqualsNode(old, expected), new, old)
            b.add(StoreFieldNode(holder, field, chosen))
    return old

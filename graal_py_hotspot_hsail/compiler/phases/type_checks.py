"""Lowers instanceof, casts and array store checks. The world is closed, so most are comparisons."""

from __future__ import annotations

from functools import reduce

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.java.world import World
from graal_py.meta.access import MetaAccess
from graal_py.meta.types import JavaType
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.logic import (
    ConditionalNode,
    IntegerEqualsNode,
    IsNullNode,
    LogicNegationNode,
    LogicOrNode,
    equals,
)
from graal_py.nodes.memory import HeapBaseNode
from graal_py.nodes.objects import CanCastNode, CanStoreNode, HubNode, InstanceOfNode, LoadHubNode
from graal_py.nodes.values import logic_constant

_FEW_CLASSES = 6


def lower_type_checks(meta: MetaAccess, world: World, graph: Graph) -> None:
    for check in graph.nodes(CanStoreNode):
        b, declared = Builder.at(graph, check), check.array.stamp.type
        arrays = world.subtypes(declared) if declared and declared.component else []
        if len(arrays) == 1 and arrays[0].component:
            graph.replace(check, b.add(CanCastNode(check.value, arrays[0].component)))
        else:
            hubs = [LoadHubNode(check.array), _hub_or_zero(check.value)]
            graph.replace(check, b.add(_ask(meta, "canStore", hubs)))
    for test in graph.nodes(InstanceOfNode):
        b = Builder.at(graph, test)
        result = _instance_of(meta, world, b, test.object, test.type)
        if isinstance(test, CanCastNode):
            result = LogicOrNode(IsNullNode(test.object), result)
        graph.replace(test, b.add(result))


def _instance_of(meta: MetaAccess, world: World, b: Builder, value: Node, type: JavaType) -> Node:
    possible = world.subtypes(value.stamp.type or meta.lookup("java/lang/Object"))
    matching = [candidate for candidate in possible if candidate.is_subtype_of(type)]
    if not matching:
        return logic_constant(False)
    if len(matching) == len(possible):
        return LogicNegationNode(IsNullNode(value))
    hub = b.add(_hub_or_zero(value))
    if len(matching) > _FEW_CLASSES:
        return _ask(meta, "isInstance", [hub, HubNode(type)])
    tests: list[Node] = [IntegerEqualsNode(hub, HubNode(candidate)) for candidate in matching]
    return reduce(LogicOrNode, tests)


def _hub_or_zero(value: Node) -> Node:
    """Load a value's hub, or 0 for null. The heap's base stands in for null, to save a branch."""
    return LoadHubNode(ConditionalNode(IsNullNode(value), HeapBaseNode(), value))


def _ask(meta: MetaAccess, routine: str, hubs: list[Node]) -> Node:
    return LogicNegationNode(
        equals(InvokeNode(meta.routine(f"graalpy/vm/Types.{routine}"), hubs), 0)
    )

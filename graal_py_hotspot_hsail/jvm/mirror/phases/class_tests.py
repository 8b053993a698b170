"""Answers questions about classes from the likely ones, since a card lacks HotSpot's own tables."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.java.context import Context
from graal_py.java.world import World
from graal_py.meta.types import JavaType
from graal_py.nodes import objects
from graal_py.nodes.builder import Builder
from graal_py.nodes.logic import (
    ConditionalNode,
    IntegerEqualsNode,
    IsNullNode,
    LogicNegationNode,
    LogicOrNode,
)
from graal_py.nodes.values import ObjectConstantNode, logic_constant
from graal_py_hotspot_hsail.jvm.inplace.nodes import SpeculationNode

_MOST_CLASSES = 12


def speculate_on_classes(context: Context, world: World, graph: Graph) -> None:
    """Lower each test to comparisons of hubs. An object of any other class stops its work-item."""
    anything = context.meta.lookup("java/lang/Object")

    def mirror(type: JavaType) -> Node:
        return ObjectConstantNode(context.meta.lookup("java/lang/Class"), context.heap.hub(type))

    def likely(value: Node) -> list[JavaType]:
        return [type for type in world.subtypes(value.stamp.type or anything) if not type.hidden]

    def hub_of(b: Builder, value: Node) -> Node:
        """Return a value's hub, or for null that of some other object."""
        return b.add(
            objects.LoadHubNode(ConditionalNode(IsNullNode(value), mirror(anything), value))
        )

    for check in graph.nodes(objects.CanStoreNode):
        b = Builder.at(graph, check)
        array, value = b.add(objects.LoadHubNode(check.array)), hub_of(b, check.value)
        fits = [
            IsNullNode(check.value),
            _is_among(array, [context.meta.lookup("[Ljava/lang/Object;")]),
        ]
        for type in likely(check.array)[:_MOST_CLASSES]:
            if type.component and type.component is not anything:
                held = [each for each in likely(check.value) if each.is_subtype_of(type.component)]
                fits.append(_both(_is_among(array, [type]), _is_among(value, held)))
        b.add(SpeculationNode(reduce(LogicOrNode, fits)))
        graph.replace(check, b.add(logic_constant(True)))
    for test in graph.nodes(objects.InstanceOfNode):
        b, type, others = Builder.at(graph, test), test.type, likely(test.object)
        hub, is_null = hub_of(b, test.object), b.add(IsNullNode(test.object))
        instances = [*[type] * type.is_concrete, *(t for t in others if t.is_subtype_of(type))]
        passes = b.add(_is_among(hub, dict.fromkeys(instances)))
        if not type.is_leaf:
            fails = _is_among(hub, [each for each in others if not each.is_subtype_of(type)])
            b.add(SpeculationNode(reduce(LogicOrNode, [is_null, passes, fails])))
        is_cast = isinstance(test, objects.CanCastNode)
        result = (
            LogicOrNode(is_null, passes) if is_cast else _both(LogicNegationNode(is_null), passes)
        )
        graph.replace(test, b.add(result))
    for question in graph.nodes(objects.MirrorNode):
        b, hub = Builder.at(graph, question), question.hub
        known = (
            [hub.type]
            if isinstance(hub, objects.HubNode)
            else likely(next(iter(hub.inputs()), hub))
        )
        known, answer = known[:_MOST_CLASSES], mirror(anything)
        b.add(SpeculationNode(_is_among(hub, known)))
        for type in known:
            answer = ConditionalNode(_is_among(hub, [type]), mirror(type), answer)
        graph.replace(question, b.add(answer))


def _is_among(hub: Node, types: Iterable[JavaType]) -> Node:
    tests = (IntegerEqualsNode(hub, objects.HubNode(type)) for type in list(types)[:_MOST_CLASSES])
    never: Node = logic_constant(False)
    return reduce(LogicOrNode, tests, never)


def _both(first: Node, second: Node) -> Node:
    return LogicNegationNode(LogicOrNode(LogicNegationNode(first), LogicNegationNode(second)))

"""Lowers arguments, classes and new objects to the workspace, and accesses to the JVM's layout."""

from __future__ import annotations

from functools import reduce

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.java.context import Context
from graal_py.java.parser import inline_routine
from graal_py.java.world import World
from graal_py.meta.kinds import INT, LONG
from graal_py.meta.types import JavaType
from graal_py.nodes import objects
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.integer import IntegerAddNode, LeftShiftNode, UnsignedRightShiftNode
from graal_py.nodes.logic import (
    ConditionalNode,
    IntegerEqualsNode,
    IsNullNode,
    LogicNegationNode,
    LogicOrNode,
    as_int,
    equals,
)
from graal_py.nodes.memory import AtomicNode, HeapBaseNode, Update, WriteNode
from graal_py.nodes.values import ObjectConstantNode, ParameterNode, WorkItemIdNode, constant
from graal_py.program import Program
from graal_py_hotspot_hsail.compiler.phases.lowering import array_size, lower_access, object_at
from graal_py_hotspot_hsail.jvm.inplace.constants import LiveConstants
from graal_py_hotspot_hsail.jvm.inplace.nodes import ReadHubWordNode
from graal_py_hotspot_hsail.jvm.inplace.phases.scratch import PlacedArrayNode
from graal_py_hotspot_hsail.jvm.inplace.shapes import Shapes
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig

_KLASSES = "graalpy/vm/live/Klasses"
_LIKELY_CLASSES = 4  # So many are compared before HotSpot's tables are searched.


def take_arguments_from_slots(program: Program, workspace: Workspace) -> None:
    """Make the kernel read its arguments from the workspace."""
    (kernel,) = program.entry_points
    graph, graph.parameters = kernel.graph, {}
    for parameter in graph.nodes(ParameterNode):
        slot = workspace.slot(parameter.kind, "argument", parameter.index)
        graph.replace(parameter, Builder.at(graph, parameter).add(slot))


def count_from_first_of_batch(program: Program, workspace: Workspace) -> None:
    """Make the kernel's ids go on from batch to batch, each of which HSAIL counts from 0."""
    graph = program.entry_points[0].graph
    for id in graph.nodes(WorkItemIdNode):
        item = IntegerAddNode(workspace.fixed("FIRST", INT), WorkItemIdNode())
        graph.replace(id, Builder.at(graph, id).add(item))


def lower_class_tests(context: Context, world: World, graph: Graph) -> None:
    """Answer type tests by the likely hubs, and else from HotSpot's tables."""
    meta = context.meta

    def ask(site: Node, routine: str, *arguments: Node) -> Node:
        b, method = Builder.at(graph, site), meta.routine(f"{_KLASSES}.{routine}")
        call = b.add(InvokeNode(method, list(arguments)))
        answer = b.add(LogicNegationNode(equals(call, 0)))
        inline_routine(context, graph, call, method, call.inputs())
        return answer

    for check in graph.nodes(objects.CanStoreNode):
        anything = objects.HubNode(meta.lookup("[Ljava/lang/Object;"))
        graph.replace(check, ask(check, "canStore", check.array, check.value, anything))
    for test in graph.nodes(objects.InstanceOfNode):
        value, type, b = test.object, test.type, Builder.at(graph, test)
        hub = b.add(objects.LoadHubNode(ConditionalNode(IsNullNode(value), HeapBaseNode(), value)))
        likely = dict.fromkeys([*[type] * type.is_concrete, *world.subtypes(type)])
        named = [other for other in likely if other is type or not other.hidden][:_LIKELY_CLASSES]
        known: list[Node] = [IntegerEqualsNode(hub, objects.HubNode(other)) for other in named]
        known += [IsNullNode(value)] if isinstance(test, objects.CanCastNode) else []
        result = reduce(LogicOrNode, known) if known else equals(constant(INT, 1), 0)
        if not type.is_leaf:
            mirror = ObjectConstantNode(meta.lookup("java/lang/Class"), context.heap.hub(type))
            result = ask(test, "isKnownOrInstance", as_int(result), hub, mirror)
        graph.replace(test, Builder.at(graph, test).add(result))
    for mirror_node in graph.nodes(objects.MirrorNode):
        b, method = Builder.at(graph, mirror_node), meta.routine(f"{_KLASSES}.mirrorOf")
        if isinstance(hub_node := mirror_node.hub, objects.HubNode):
            mirror = ObjectConstantNode(
                meta.lookup("java/lang/Class"), context.heap.hub(hub_node.type)
            )
            graph.replace(mirror_node, b.add(mirror))
        else:
            inline_routine(context, graph, mirror_node, method, [hub_node])


def lower_live_objects(
    config: HotSpotVMConfig, heap: LiveConstants, shapes: Shapes, workspace: Workspace, graph: Graph
) -> None:
    """Turn accesses into reads and writes, and allocations into bumps of the scratch area's top."""

    def claim(size: Node) -> Node:
        top = workspace.layout["TOP"]
        return AtomicNode(Update.ADD, LONG, HeapBaseNode(), top, [size], relaxed=True)

    def make(b: Builder, type: JavaType, start: Node, length: Node | None = None) -> Node:
        new, hub = b.add(object_at(HeapBaseNode(), start)), shapes.hub(type)
        b.add(WriteNode(INT, new, config.mark_offset, constant(INT, shapes.mark(type))))
        word = LeftShiftNode(hub, constant(INT, config.hub_shift))
        b.add(WriteNode(INT, new, config.hub_offset, word))
        if length:
            b.add(WriteNode(INT, new, config.array_length_offset, length))
        return new

    for node in graph.nodes(Node):
        b, lowered = Builder.at(graph, node), lower_access(config, heap, node)
        match node:
            case objects.LoadHubNode(value):
                word = ReadHubWordNode(value, config.hub_offset)
                lowered = UnsignedRightShiftNode(word, constant(INT, config.hub_shift))
            case objects.HubNode(type):
                lowered = shapes.hub(type)
            case objects.NewInstanceNode(type):
                lowered = make(b, type, claim(constant(LONG, shapes.instance_size(type))))
            case objects.NewArrayNode(type, length):
                assert type.component is not None
                size = array_size(config, type.component.kind, length)
                lowered = make(b, type, claim(size), length)
            case PlacedArrayNode(type, length, start):
                lowered = make(b, type, start, length)
        if lowered:
            graph.replace(node, b.add(lowered))

"""Names the Java code and the classes that a graph will need, before the world is closed."""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.java.context import Context
from graal_py.meta.kinds import OBJECT
from graal_py.nodes import objects
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import ExceptionObjectNode, ImplicitExceptionNode, InvokeNode


def _failure_arguments(arguments: list[Node]) -> list[Node]:
    """Return a failure's arguments as ints, which stubs and exception factories take."""
    return [objects.LoadHubNode(value) if value.kind is OBJECT else value for value in arguments]


def link_runtime(context: Context, graph: Graph) -> None:
    for node in graph.nodes(Node):
        match node:
            case ImplicitExceptionNode(reason=reason, arguments=arguments):
                call = InvokeNode(
                    context.linker.exception_factory(reason), _failure_arguments(arguments)
                )
                graph.replace(node, Builder.at(graph, node).add(call))
            case ExceptionObjectNode():
                call = InvokeNode(context.meta.routine("graalpy/vm/WorkItem.takeException"), [])
                graph.replace(node, Builder.at(graph, node).add(call))
            case objects.HubNode(type) | objects.NewInstanceNode(type) | objects.NewArrayNode(type):
                context.heap.hub(type)
            case objects.InstanceOfNode(type=type):
                context.heap.hub(type)

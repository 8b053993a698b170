"""Makes a work-item stop wherever it would need the JVM. The launch is then undone."""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.meta.kinds import LONG, VOID
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import ExceptionObjectNode, ExceptionPendingNode, InvokeNode, MayLoopNode
from graal_py.nodes.control import ReturnNode
from graal_py.nodes.logic import equals
from graal_py.nodes.values import constant, logic_constant
from graal_py_hotspot_hsail.jvm.inplace.nodes import (
    HANDED_BACK,
    SpeculationNode,
    StopNode,
)
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import cut_before
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import Leaving
from graal_py_hotspot_hsail.jvm.inplace.phases.hand_backs import speculate, surprising_receiver
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace


def stop_wherever_needed(graph: Graph) -> None:
    """End the graph at each request, trap and throw, and make each check a speculation.

    A stop keeps the receiver of a virtual call, so that the survey finds that object's class.
    """
    for question in graph.nodes(Node):
        if isinstance(question, MayLoopNode | ExceptionPendingNode):
            answer = logic_constant(isinstance(question, MayLoopNode))
            graph.replace(question, graph.add_constant(answer))
    for node in graph.nodes(Node):
        if isinstance(node, Leaving | ExceptionObjectNode):
            node.home.is_cold = node.home is not graph.entry
            cut_before(node, StopNode(HANDED_BACK, surprising_receiver(node)))
    graph.remove_unreachable()
    speculate(graph, list(graph.nodes(Node)))


def forget_receivers(graph: Graph) -> None:
    """Speculate that receivers have the likely classes, once all of those are known."""
    for stop in graph.nodes(StopNode):
        stop.home.set_terminator(StopNode(HANDED_BACK, []))
    speculate(graph, list(graph.nodes(Node)))


def stop_after_callees(workspace: Workspace, graph: Graph) -> None:
    """Stop after a call if any work-item has, since the callee may be that one."""
    for call in graph.nodes(InvokeNode):
        assert call.next is not None
        Builder.at(graph, call.next).add(SpeculationNode(equals(workspace.read("STOPPED"), 0)))


def lower_stops(workspace: Workspace, graph: Graph) -> None:
    """Make each stop say so in the workspace, and return."""
    for stop in graph.nodes(StopNode):
        Builder.at(graph, stop).add(workspace.write("STOPPED", constant(LONG, 1)))
        result = [] if graph.result is VOID else [graph.add_constant(constant(graph.result, 0))]
        stop.home.set_terminator(ReturnNode(result))

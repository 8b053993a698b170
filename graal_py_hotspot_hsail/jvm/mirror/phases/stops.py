"""Makes a work-item stop wherever it would need the JVM. The launch is then undone."""

from __future__ import annotations

from graal_py.graph.cfg import Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.kinds import INT, LONG, VOID
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import ExceptionObjectNode, ExceptionPendingNode, InvokeNode, MayLoopNode
from graal_py.nodes.control import ReturnNode
from graal_py.nodes.integer import AndNode, IntegerAddNode
from graal_py.nodes.logic import equals
from graal_py.nodes.memory import AddressNode, HeapBaseNode
from graal_py.nodes.values import constant, logic_constant
from graal_py.program import Program
from graal_py_hotspot_hsail.jvm.inplace.nodes import (
    HANDED_BACK,
    PollNode,
    SpeculationNode,
    StopNode,
)
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import add_detour, cut_before
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import Leaving
from graal_py_hotspot_hsail.jvm.inplace.phases.hand_backs import speculate, surprising_receiver
from graal_py_hotspot_hsail.jvm.inplace.phases.polls import long_loops, start_of
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace

# All the card's threads poll one word, so a loop does that only once in so many iterations.
_INNER_PERIOD, _OUTER_PERIOD = 256, 16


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


def stop_with_others(program: Program, workspace: Workspace) -> None:
    """Stop after a call whose callee has stopped, and in long loops and recursions if any has."""
    recursive = program.recursive_units()
    for unit in program.units():
        graph, cfg = unit.graph, unit.graph.cfg()
        calls, headers = list(graph.nodes(InvokeNode)), long_loops(cfg, set())
        for loop in [loop for loop in cfg.loops if loop.header in headers]:
            _poll_now_and_then(graph, loop, workspace)
        if unit in recursive:
            Builder.at(graph, start_of(graph.entry)).add(_poll(workspace))
        for call in calls:
            assert call.next is not None
            Builder.at(graph, call.next).add(SpeculationNode(equals(workspace.read("STOPPED"), 0)))


def _poll(workspace: Workspace) -> Node:
    word = AddressNode(HeapBaseNode(), constant(LONG, workspace.layout["STOPPED"]), 1)
    return SpeculationNode(equals(PollNode(word), 0))


def _poll_now_and_then(graph: Graph, loop: Loop[Block], workspace: Workspace) -> None:
    header, period = loop.header, _OUTER_PERIOD if loop.children else _INNER_PERIOD
    b, count = Builder.at(graph, place := start_of(header)), header.add_phi(PhiNode(INT))
    if loop.irreducible:
        header.remove(count)
        b.add(_poll(workspace))
        return
    following, cfg = b.add(IntegerAddNode(count, constant(INT, 1))), graph.cfg()
    for source in header.predecessors:
        count.set_value(source, following if cfg.dominates(header, source) else b.constant(INT, 0))
    is_due = equals(AndNode(following, constant(INT, period - 1)), 0)
    add_detour(graph, place, is_due, _poll(workspace))


def lower_stops(workspace: Workspace, graph: Graph) -> None:
    """Make each stop say so in the workspace, and return."""
    for stop in graph.nodes(StopNode):
        Builder.at(graph, stop).add(workspace.write("STOPPED", constant(LONG, 1)))
        result = [] if graph.result is VOID else [graph.add_constant(constant(graph.result, 0))]
        stop.home.set_terminator(ReturnNode(result))

"""Hands a work-item back to the JVM wherever it would stop or fail before it has had any effect.

That needs no saved state and no code for what follows, and the JVM's exceptions are its own.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from graal_py.errors import CompileError
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import DeepInvokeNode, InvokeNode, MayLoopNode
from graal_py.nodes.control import GotoNode, GuardNode, IfNode, ReturnNode, TrapNode
from graal_py.nodes.logic import LogicNegationNode
from graal_py.nodes.values import logic_constant
from graal_py.program import Program
from graal_py_hotspot_hsail.jvm.inplace.nodes import (
    Action,
    RequestNode,
    SpeculationNode,
    StopNode,
)
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import cut_before
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import (
    Leaving,
    States,
    is_poll,
    trace_alone,
    trace_effects,
)
from graal_py_hotspot_hsail.jvm.inplace.points import Points


def hand_back_early(points: Points, graph: Graph) -> Iterator[None]:
    """Do for a kernel's own graph what can be done before its callees are known.

    Objects that only a request would have let escape can then become values.
    """
    if graph.is_kernel:
        clean = _clean(trace_alone(graph))
        size = len(graph.blocks())
        _speculate_on_returning(graph, clean)
        leaving = [n for n in clean if isinstance(n, Leaving)]
        _hand_back(graph, points, leaving)
        if leaving or len(graph.blocks()) != size:
            yield


def decide_recursion(points: Points, graph: Graph) -> None:
    """Let a recursion loop if it has no effect, so that the JVM makes any stack trace within it."""
    while questions := list(graph.nodes(MayLoopNode)):
        dirty = (node for node, is_dirty in trace_alone(graph).items() if is_dirty)
        touched = {p.method for node in dirty if node.position for p in node.position.chain()}
        refused = [question for question in questions if question.method in touched]
        for question in refused or questions:  # A real call may be an effect for the others.
            graph.replace(question, graph.add_constant(logic_constant(not refused)))
        for call in graph.nodes(DeepInvokeNode):
            if call.method in touched:
                real = InvokeNode(call.method, call.arguments)
                graph.replace(call, Builder.at(graph, call).add(real))
        if not refused:
            _hand_back(graph, points, graph.nodes(DeepInvokeNode))


def hand_back(program: Program, points: Points) -> None:
    """Hand back wherever no effect can have come before, and refuse the traps that are left.

    A poll is no sign of anything wrong, so an item that has results to show goes on from there.
    """
    untouched = trace_effects(program, allows_repeats=False)
    for unit, states in trace_effects(program, allows_repeats=True).items():
        graph, clean = unit.graph, _clean(states)
        speculate(graph, clean)
        resumed = {node for node, is_dirty in untouched[unit].items() if is_dirty and is_poll(node)}
        _hand_back(graph, points, [n for n in clean if isinstance(n, Leaving) and n not in resumed])
        program.find_callees(unit)
    for unit in program.units():
        for trap in unit.graph.nodes(TrapNode):
            frames = (*(trap.position.frames() if trap.position else ()), *unit.called_from)
            raise CompileError(f"after a store, {trap.message}", frames, trap.hint or None)


def speculate(graph: Graph, clean: list[Node]) -> None:
    """Turn the checks among some nodes into speculations, and the branches that only throw."""
    _speculate_on_returning(graph, clean)
    for guard in clean:
        if isinstance(guard, GuardNode) and guard.block:
            graph.replace(guard, Builder.at(graph, guard).add(SpeculationNode(guard.condition)))


def surprising_receiver(node: Node) -> list[Node]:
    """Return the receiver if a node leaves a virtual call to the JVM, and otherwise nothing."""
    is_virtual = isinstance(node, RequestNode) and node.action is Action.CALL_VIRTUAL
    return node.inputs()[:1] if is_virtual else []


def _clean(states: States) -> list[Node]:
    return [node for node, is_dirty in states.items() if not is_dirty]


def _speculate_on_returning(graph: Graph, clean: list[Node]) -> None:
    """Turn each branch whose one way can only throw into a speculation that it takes the other."""
    ends = (end for end in graph.nodes(ControlNode) if isinstance(end, ReturnNode | StopNode))
    blocks = [end.home for end in ends if isinstance(end, ReturnNode) or end.inputs()]
    hopeful: set[Block] = set(blocks)
    for block in blocks:
        blocks += [source for source in block.predecessors if source not in hopeful]
        hopeful.update(block.predecessors)
    for branch in clean:
        if isinstance(branch, IfNode) and len(ways := hopeful.intersection(branch.successors)) == 1:
            holds = (
                branch.condition if branch.if_true in ways else LogicNegationNode(branch.condition)
            )
            if branch.if_true is not branch.if_false:
                Builder.at(graph, branch).add(SpeculationNode(holds))
                branch.home.set_terminator(GotoNode(ways.pop()))
    graph.remove_unreachable()


def _hand_back(graph: Graph, points: Points, places: Iterable[Node]) -> None:
    """End the graph at some nodes before which the work-item has had no effect."""
    live = set(graph.blocks())
    for node in places:
        if node.block in live:
            node.home.is_cold = node.home is not graph.entry
            cut_before(node, points.stop(Action.HAND_BACK, node, surprising_receiver(node)))
    graph.remove_unreachable()

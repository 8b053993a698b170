"""Hands a work-item back to the JVM wherever it would stop or fail before it has had any effect.

That needs no saved state and no code for what follows, and the JVM's exceptions are its own.
"""

from __future__ import annotations

from collections.abc import Iterable

from graal_py.errors import CompileError
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, GuardNode, IfNode, ReturnNode, TrapNode
from graal_py.nodes.logic import LogicNegationNode
from graal_py.program import Program
from graal_py_hotspot_hsail.jvm.inplace.nodes import (
    Action,
    RequestNode,
    SpeculationNode,
    StopNode,
)
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import cut_before
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import (
    Effects,
    Leaving,
    States,
    is_poll,
    trace_effects,
)
from graal_py_hotspot_hsail.jvm.inplace.points import Points


def hand_back_early(points: Points, graph: Graph) -> None:
    """Do for a kernel's own graph what can be done before its callees are known.

    Objects that only a request would have let escape can then become values.
    """
    if graph.is_kernel:
        clean = _clean(Effects(graph, lambda call: True, allows_repeats=True).trace(False))
        _speculate_on_returning(graph, clean)
        hand_back_at(graph, points, [node for node in clean if isinstance(node, Leaving)])


def hand_back(program: Program, points: Points) -> None:
    """Hand back wherever no effect can have come before, and refuse the traps that are left.

    A poll is no sign of anything wrong, so an item that has results to show goes on from there.
    """
    untouched = trace_effects(program, allows_repeats=False)
    for unit, states in trace_effects(program, allows_repeats=True).items():
        graph, clean = unit.graph, _clean(states)
        _speculate_on_returning(graph, clean)
        for guard in clean:
            if isinstance(guard, GuardNode) and guard.block:
                graph.replace(guard, Builder.at(graph, guard).add(SpeculationNode(guard.condition)))
        resumed = {node for node, is_dirty in untouched[unit].items() if is_dirty and is_poll(node)}
        hand_back_at(
            graph, points, [n for n in clean if isinstance(n, Leaving) and n not in resumed]
        )
        program.find_callees(unit)
    for unit in program.units():
        for trap in unit.graph.nodes(TrapNode):
            frames = (*(trap.position.frames() if trap.position else ()), *unit.called_from)
            raise CompileError(f"after a store, {trap.message}", frames, trap.hint or None)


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


def hand_back_at(graph: Graph, points: Points, places: Iterable[Node]) -> None:
    """End the graph at some nodes before which the work-item has had no effect."""
    live = set(graph.blocks())
    for node in places:
        if node.block in live:
            is_virtual = isinstance(node, RequestNode) and node.action is Action.CALL_VIRTUAL
            receiver = node.inputs()[:1] if is_virtual else []
            node.home.is_cold = node.home is not graph.entry
            cut_before(node, points.stop(Action.HAND_BACK, node, receiver))
    graph.remove_unreachable()

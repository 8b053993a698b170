"""Lowers stops and failures to entries in the workspace's log.

An entry has a header and up to seven values, so a frame with more takes several. The exits of a
graph share the calls that write them.
"""

from __future__ import annotations

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node, PhiNode
from graal_py.meta.access import MetaAccess
from graal_py.meta.kinds import FLOAT, INT, LONG, OBJECT, VOID
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.control import GotoNode, RaiseNode, ReturnNode, UnwindNode
from graal_py.nodes.convert import ReinterpretNode, ZeroExtendNode
from graal_py.nodes.values import NullConstantNode, constant
from graal_py.phases.guard_lowering import branch_on
from graal_py_hotspot_hsail.jvm.inplace.nodes import Action, SpeculationNode, StopNode
from graal_py_hotspot_hsail.jvm.inplace.points import Points

VALUES_PER_ENTRY = 7


def lower_speculations(graph: Graph) -> None:
    """Turn the guards that hand back into branches, which all go to one exit."""
    if speculations := list(graph.nodes(SpeculationNode)):
        branch_to_one_exit(graph, speculations)


def branch_to_one_exit(graph: Graph, speculations: list[SpeculationNode]) -> Block:
    """Lower speculations of one kind. Return their exit, which has a phi for each argument."""
    exit = Block(is_cold=True)
    phis = [exit.insert(PhiNode(argument.kind)) for argument in speculations[0].arguments]
    exit.insert(speculations[0].failure())
    for guard in reversed(speculations):
        (failed := branch_on(graph, guard)).set_terminator(GotoNode(exit))
        for phi, argument in zip(phis, guard.arguments, strict=True):
            phi.set_value(failed, argument)
    return exit


def lower_stops(meta: MetaAccess, points: Points, graph: Graph) -> None:
    """Make each stop log its values and return. An exception is thrown by stopping, too."""
    exits: dict[int, tuple[Block, list[PhiNode]]] = {}
    for end in graph.nodes(ControlNode):
        match end:
            case RaiseNode(reason, arguments):
                stop = points.stop(Action.RAISE, end, arguments, reason)
            case UnwindNode(exception):
                stop = points.stop(Action.THROW, end, [exception])
            case StopNode():
                stop = end
            case _:
                continue
        points.note(stop)
        b, count = Builder.at(graph, end), len(stop.values)
        b.block.is_cold = b.block is not graph.entry
        values = []
        for start in range(0, count or 1, VALUES_PER_ENTRY):
            part = stop.values[start : start + VALUES_PER_ENTRY]
            references = sum(1 << i for i, value in enumerate(part) if value.kind is OBJECT)
            is_last = start + VALUES_PER_ENTRY >= count
            header = (stop.point << 1 | is_last) << VALUES_PER_ENTRY | references
            values += [b.constant(LONG, header), *(b.add(_bits(value)) for value in part)]
        if count not in exits:
            exits[count] = _exit(meta, graph, len(values))
        shared, phis = exits[count]
        b.block.set_terminator(GotoNode(shared))
        for phi, value in zip(phis, values, strict=True):
            phi.set_value(b.block, value)


def _bits(value: Node) -> Node:
    if isinstance(value, NullConstantNode):
        return constant(LONG, 0)
    if value.kind in (INT, FLOAT):
        return ZeroExtendNode(value if value.kind is INT else ReinterpretNode(value, INT))
    return value if value.kind is LONG else ReinterpretNode(value, LONG)


def _exit(meta: MetaAccess, graph: Graph, count: int) -> tuple[Block, list[PhiNode]]:
    b, size = Builder(graph, Block(is_cold=True)), 1 + VALUES_PER_ENTRY
    phis = [b.block.insert(PhiNode(LONG)) for _ in range(count)]
    for start in range(0, count, size):
        words: list[Node] = [*phis[start : start + size]]
        words += [constant(LONG, 0)] * (size - len(words))
        b.add(InvokeNode(meta.routine("graalpy/vm/live/Stops.log"), words))
    b.end(ReturnNode([] if graph.result is VOID else [constant(graph.result, 0)]))
    return b.block, phis

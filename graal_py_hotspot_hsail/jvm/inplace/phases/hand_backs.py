"""Hands a work-item back to the JVM wherever it would stop or fail before it has had any effect.

That needs no saved state and no code for what follows, and the JVM's exceptions are its own.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from graal_py.errors import CompileError
from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.control import GuardNode, RaiseNode, TrapNode, UnwindNode
from graal_py.nodes.memory import AddressNode, AtomicNode, HeapBaseNode, WriteNode
from graal_py.nodes.objects import StoreFieldNode, StoreIndexedNode
from graal_py.phases.webs import find_webs
from graal_py.program import Program, Unit
from graal_py_hotspot_hsail.jvm.inplace.nodes import Action, RequestNode, SpeculationNode
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import cut_before
from graal_py_hotspot_hsail.jvm.inplace.points import Points

_Leaving = RequestNode | RaiseNode | UnwindNode | TrapNode


def hand_back_early(points: Points, graph: Graph) -> None:
    """Do for a kernel's own graph what can be done before its callees are known.

    Objects that only a request would have let escape can then become values.
    """
    if graph.is_kernel:
        states = _walk(graph, False, lambda call: True)
        _hand_back(graph, points, [node for node, is_dirty in states if not is_dirty])


def hand_back(program: Program, points: Points) -> None:
    """Hand back wherever no effect can have come before, and refuse the traps that are left."""
    entered_dirty: set[Unit] = set()  # Some call of these may follow an effect.
    effectful: set[Unit] = set()

    def has_effect(call: InvokeNode) -> bool:
        return program.function(call.method) in effectful

    known, states = -1, {}
    while known < len(entered_dirty) + len(effectful):
        known = len(entered_dirty) + len(effectful)
        for unit in program.units():
            states[unit] = dict(_walk(unit.graph, unit in entered_dirty, has_effect))
            own = _own_objects(unit.graph)
            for node, is_dirty in states[unit].items():
                if is_dirty and isinstance(node, InvokeNode):
                    entered_dirty.add(program.function(node.method))
                is_served = isinstance(node, RequestNode) and node.action is not Action.CONTINUE
                if _is_effect(node, own, has_effect) or (is_dirty and is_served):
                    effectful.add(unit)
    for unit, nodes in states.items():
        clean = [node for node, is_dirty in nodes.items() if not is_dirty]
        _hand_back(unit.graph, points, clean)
        for guard in clean:
            if isinstance(guard, GuardNode):
                speculation = SpeculationNode(guard.condition, guard.reason, guard.arguments)
                unit.graph.replace(guard, Builder.at(unit.graph, guard).add(speculation))
        program.find_callees(unit)
    for unit in program.units():
        for trap in unit.graph.nodes(TrapNode):
            frames = (*(trap.position.frames() if trap.position else ()), *unit.called_from)
            raise CompileError(f"after a store, {trap.message}", frames, trap.hint or None)


def _walk(
    graph: Graph, is_dirty_at_entry: bool, has_effect: Callable[[InvokeNode], bool]
) -> Iterator[tuple[Node, bool]]:
    """Yield each node that can still be reached, and whether an effect may come before it."""
    own, states = _own_objects(graph), {}
    at_start, pending = {graph.entry: is_dirty_at_entry}, [graph.entry]
    while pending:
        block = pending.pop()
        is_dirty = at_start[block]
        for node in block.nodes():
            states[node] = is_dirty
            if isinstance(node, _Leaving) and not is_dirty:
                break
            is_dirty = is_dirty or _is_effect(node, own, has_effect)
        else:
            for successor in block.successors:
                if successor not in at_start or is_dirty > at_start[successor]:
                    at_start[successor] = is_dirty
                    pending.append(successor)
    yield from states.items()


def _own_objects(graph: Graph) -> set[Node]:
    """Return the values that are objects made in this graph. Only an effect can publish one."""
    return {member for web in find_webs(graph) for member in web}


def _is_effect(node: Node, own: set[Node], has_effect: Callable[[InvokeNode], bool]) -> bool:
    match node:
        case StoreFieldNode(holder) | StoreIndexedNode(_, holder):
            return holder not in own
        case WriteNode(address=base) | AtomicNode(address=base):
            base = base.base if isinstance(base, AddressNode) else base
            return not isinstance(base, HeapBaseNode) and base not in own
    return isinstance(node, InvokeNode) and has_effect(node)


def _hand_back(graph: Graph, points: Points, clean: list[Node]) -> None:
    for node in clean:
        if isinstance(node, _Leaving):
            is_virtual = isinstance(node, RequestNode) and node.action is Action.CALL_VIRTUAL
            receiver = node.inputs()[:1] if is_virtual else []
            node.home.is_cold = node.home is not graph.entry
            cut_before(node, points.stop(Action.HAND_BACK, node, receiver))
    graph.remove_unreachable()

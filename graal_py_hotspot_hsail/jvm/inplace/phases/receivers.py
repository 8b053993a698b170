"""Tests the classes of a work-item's buffers, segments and images once, before its first effect.

After an effect, a virtual call needs a way to ask the JVM and go on. That way might change
anything, so it would keep every read and check in its loop.
"""

from __future__ import annotations

from functools import reduce

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.loops.cloning import copy_node
from graal_py.meta.types import JavaMethod
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode
from graal_py.nodes.logic import IntegerEqualsNode, IsNullNode, LogicOrNode
from graal_py.nodes.objects import HubNode, LoadHubNode
from graal_py.nodes.values import ConstantNode, ParameterNode
from graal_py_hotspot_hsail.jvm.inplace.nodes import Action, RequestNode
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import Effects
from graal_py_hotspot_hsail.jvm.inplace.points import Points

# The program has few classes of these, and seldom holds such an object without using it.
_DATA = ("java/nio/", "java/lang/foreign/", "java/awt/image/")


def check_receivers_early(points: Points, graph: Graph) -> None:
    if not graph.is_kernel:
        return
    is_dirty = Effects(graph, lambda call: True, allows_repeats=False).trace(False)
    calls = [r for r in graph.nodes(RequestNode) if r.action is Action.CALL_VIRTUAL]
    places = {call: _first_use_of(call.arguments[0]) for call in calls if _is_on_data(call)}
    for call, place in places.items():
        guesses = _guesses_before(call)
        if guesses and is_dirty.get(call) and is_dirty.get(place) is False:
            _hand_back_unless(graph, points, call, place, [guess.condition for guess in guesses])
            # The calls that the inlined methods make on the same object test for no fewer classes.
            for inner in calls:
                callers = list(inner.position.chain()) if inner.position else []
                if call.position in callers and inner.arguments[0] is call.arguments[0]:
                    for last in _guesses_before(inner)[:1]:
                        last.home.set_terminator(GotoNode(last.if_true))
    graph.remove_unreachable()


def _is_on_data(call: RequestNode) -> bool:
    """Tell whether a call is the program's own. The JDK's may be for one class of many."""
    assert isinstance(call.subject, JavaMethod)
    is_own = call.position is not None and not call.position.method.holder.is_system
    return is_own and call.subject.holder.name.startswith(_DATA)


def _first_use_of(value: Node) -> Node:
    """Return the first place at which a value could be used."""
    place = value.next
    while isinstance(place, PhiNode | ConstantNode | ParameterNode):
        place = place.next
    assert place is not None
    return place


def _guesses_before(request: RequestNode) -> list[IfNode]:
    """Return the tests of the receiver's hub that have all failed at a request, the last first."""
    guesses, block = [], request.home
    while len(block.predecessors) == 1:
        branch = next(iter(block.predecessors)).terminator
        if not (isinstance(branch, IfNode) and branch.position is request.position):
            break
        if branch.if_false is not block or not _tests_hub(branch.condition):
            break
        guesses.append(branch)
        block = branch.home
    return guesses


def _tests_hub(condition: Node) -> bool:
    match condition:
        case LogicOrNode(x, y):
            return _tests_hub(x) and _tests_hub(y)
        case IntegerEqualsNode(LoadHubNode(), HubNode()):
            return True
    return False


def _hand_back_unless(
    graph: Graph, points: Points, request: RequestNode, place: Node, tests: list[Node]
) -> None:
    receiver, head = request.arguments[0], place.home
    testing, surprised, rest = Block(), Block(is_cold=True), Block()
    rest.take_tail(place)
    b = Builder(graph, head, position=request.position)
    b.end(IfNode(IsNullNode(receiver), rest, testing))

    def again(value: Node) -> Node:
        return value if value is receiver else copy_node(value, again)

    b.block = testing
    b.end(IfNode(reduce(LogicOrNode, map(again, tests)), rest, surprised))
    b.block = surprised
    b.end(points.stop(Action.HAND_BACK, request, [receiver]))

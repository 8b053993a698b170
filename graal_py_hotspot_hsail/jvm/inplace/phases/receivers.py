"""Tests the classes of a work-item's receivers once, before its first effect.

After an effect, a virtual call needs a way to ask the JVM and go on. That way might change
anything, so it would keep every read and check in its loop. Any call of a getter is such a call,
unless its class is final.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.loops.cloning import copy_node
from graal_py.meta.types import JavaMethod, JavaType
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode
from graal_py.nodes.logic import IntegerEqualsNode, IsNullNode, LogicOrNode
from graal_py.nodes.objects import HubNode, LoadHubNode
from graal_py.nodes.values import ConstantNode, ParameterNode
from graal_py_hotspot_hsail.jvm.inplace.nodes import Action, RequestNode
from graal_py_hotspot_hsail.jvm.inplace.phases.early_reads import EarlyReads
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import Effects
from graal_py_hotspot_hsail.jvm.inplace.points import Points

# The program has few classes of these, and seldom holds such an object without using it.
_DATA = ("java/nio/", "java/lang/foreign/", "java/awt/image/")


def check_receivers_early(points: Points, graph: Graph) -> Iterator[None]:
    """Settle what calls it can in each round. A getter's result may be the next one's receiver."""
    early: set[Node] = set()
    while graph.is_kernel:
        is_dirty = Effects(graph, allows_repeats=False).trace(False)
        calls = [r for r in graph.nodes(RequestNode) if r.action is Action.CALL_VIRTUAL]
        likely = [call for call in calls if is_dirty.get(call) and _is_predictable(call)]
        firsts = {call: _first_use_of(call.arguments[0]) for call in likely}
        places = {call: at for call, at in firsts.items() if is_dirty.get(at) is False}
        start = _first_use_of(graph.entry.nodes()[0])
        reads = EarlyReads(graph, is_dirty, start, early)
        for call in reads.choose([call for call in likely if call not in places], places):
            reads.move(call.arguments[0])
            places[call] = start
        if not places:
            return
        _settle(graph, points, places, calls)
        graph.remove_unreachable()
        yield


def _settle(
    graph: Graph, points: Points, places: dict[RequestNode, Node], calls: list[RequestNode]
) -> None:
    """Test each call's receiver at the place given, and cut off the way to the call itself."""
    tested: set[tuple[Node, frozenset[JavaType]]] = set()
    for call, place in places.items():
        receiver, guesses, hubs = call.arguments[0], _guesses_before(call), _hubs_before(call)
        if not guesses:  # It has been cut off along with another.
            continue
        if (receiver, hubs) not in tested:
            tested.add((receiver, hubs))
            _hand_back_unless(graph, points, call, place, [guess.condition for guess in guesses])
        for other in (other for other in calls if other.arguments[0] is receiver):
            # The calls that the JDK's own methods make on the same data miss no class of it.
            is_inner = other.position is not None and call.position in [*other.position.chain()]
            if other is call or (is_inner and (_is_on_data(call) or hubs <= _hubs_before(other))):
                for last in _guesses_before(other)[:1]:
                    last.home.set_terminator(GotoNode(last.if_true))


def _is_predictable(call: RequestNode) -> bool:
    """Tell whether a call is on data, or has had just one target so far.

    A receiver that may be of an unrelated type does not count, since `instanceof` may skip it.
    """
    assert isinstance(call.subject, JavaMethod)
    guesses, type = _guesses_before(call), call.arguments[0].stamp.type
    is_related = type is not None and type.is_subtype_of(call.subject.holder)
    return bool(guesses) and (_is_on_data(call) or (is_related and len(guesses) == 1))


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
        if branch.if_false is not block or not _hubs(branch.condition):
            break
        guesses.append(branch)
        block = branch.home
    return guesses


def _hubs_before(request: RequestNode) -> frozenset[JavaType]:
    return frozenset(hub for guess in _guesses_before(request) for hub in _hubs(guess.condition))


def _hubs(condition: Node) -> list[JavaType]:
    """Return the classes that a condition accepts, or none if it tests anything else."""
    match condition:
        case LogicOrNode(x, y) if (first := _hubs(x)) and (second := _hubs(y)):
            return first + second
        case IntegerEqualsNode(LoadHubNode(), HubNode(type)):
            return [type]
    return []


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

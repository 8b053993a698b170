"""Makes objects only where they escape, if at all (partial escape analysis).

`replace_scalars` leaves two kinds of web that are common. One has *strangers*: its phis also take
objects from elsewhere, as a sum does that starts at `Vec.ZERO`. Their fields are read on the way
into the phi. In the other, a member escapes on some paths only, or after a loop. It is then made
just there, from the values of its fields. Either way, what is left of the web can be replaced.

No object is made twice, and a stranger escapes as itself, so `==` gives what it always did.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaField, JavaType
from graal_py.nodes import objects
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode, ReturnNode
from graal_py.nodes.locations import written_by
from graal_py.nodes.logic import (
    IntegerEqualsNode,
    IsNullNode,
    LogicNegationNode,
    LogicOrNode,
    ObjectEqualsNode,
    equals,
)
from graal_py.nodes.memory import ANY_LOCATION
from graal_py.nodes.objects import LoadFieldNode, LoadHubNode, NewInstanceNode, StoreFieldNode
from graal_py.nodes.values import ObjectConstantNode
from graal_py.phases.escape import (
    HUB,
    ORIGINAL,
    ClassQuestion,
    OriginalNode,
    Slot,
    access_of,
    copies_are_safe,
    escapes,
    replace_webs,
)
from graal_py.phases.webs import find_open_webs, follows, reachable, strangers, uses_after

FieldLoader = Callable[[Node, JavaField], Node]  # It folds the fields that are constants.

_MAX_ROUNDS = 6  # Each frees the objects that are nested one level deeper.
_MAX_ESCAPES = 4  # Each gets the code that makes the object.


@dataclass
class _Escape:
    """An escape is the first place on some path where a member must be a real object."""

    member: Node
    site: Node
    users: list[Node]  # The site, and the member's other users that come only after it.


@dataclass
class _Plan:
    web: list[Node]
    escapes: list[_Escape]
    read: list[JavaField]  # The fields that are wanted of a stranger.


def sink_allocations(load_field: FieldLoader, graph: Graph) -> Iterator[None]:
    """Replace the webs of instances that have strangers, or that escape only on some paths."""
    for _ in range(_MAX_ROUNDS):
        planner = _Planner(graph)
        plans = list(filter(None, map(planner.plan, find_open_webs(graph))))
        # An object that is stored in another waits until that one is gone.
        holders = {member for plan in plans for member in plan.web}
        plans = [plan for plan in plans if holders.isdisjoint(_holders_of(plan))]
        if not plans:
            return
        for plan in plans:
            _compare_originals(graph, plan.web)
            for escape in plan.escapes:
                _materialize(graph, plan.web, escape)
        replace_webs(graph, [plan.web for plan in plans], _unpack_all(load_field, graph, plans))
        yield


def _holders_of(plan: _Plan) -> list[Node]:
    return [
        escape.site.object for escape in plan.escapes if isinstance(escape.site, StoreFieldNode)
    ]


def _compares_with_constant(user: Node) -> bool:
    is_comparison = isinstance(user, ObjectEqualsNode)
    return is_comparison and any(isinstance(value, ObjectConstantNode) for value in user.inputs())


class _Planner:
    """Decides which webs can be replaced without anybody noticing, and which gain by it."""

    def __init__(self, graph: Graph) -> None:
        self._cfg = graph.cfg()
        self._writes: dict[object, list[Node]] = defaultdict(list)
        for node in graph.nodes(Node):
            self._writes[written_by(node)].append(node)

    def plan(self, web: list[Node]) -> _Plan | None:
        is_locked = any(isinstance(u, objects.MonitorEnterNode) for m in web for u in m.usages)
        if is_locked or any(isinstance(member, objects.NewArrayNode) for member in web):
            return None
        if not (strangers(web) or any(map(escapes, web))):
            return None  # It is for `replace_scalars`.
        found = [escape for member in web for escape in self._first_escapes(member)]
        if len(found) > _MAX_ESCAPES or not (
            _saves_allocation(web, found) and copies_are_safe(web)
        ):
            return None
        if not all(self._is_last(web, escape) for escape in found):
            return None
        served = {(escape.member, user) for escape in found for user in escape.users}
        phis = [member for member in web if isinstance(member, PhiNode)] if strangers(web) else []
        on_phis = [user for phi in phis for user in phi.usages if (phi, user) not in served]
        loads = [user for user in on_phis if isinstance(user, LoadFieldNode)]
        others = [user for user in on_phis if access_of(user) and user not in loads]
        if not all(map(self._is_stable, loads)) or any(
            not isinstance(u, LoadHubNode) for u in others
        ):
            return None
        return _Plan(web, found, list(dict.fromkeys(load.field for load in loads)))

    def _dominates(self, first: Node, second: Node) -> bool:
        if first.home is second.home:
            return follows(first, second)
        return self._cfg.dominates(first.home, second.home)

    def _first_escapes(self, member: Node) -> Iterator[_Escape]:
        sites = [user for user in escapes(member) if not _compares_with_constant(user)]
        users = [user for user in member.usages if not isinstance(user, PhiNode)]
        for site in sites:
            if not any(self._dominates(other, site) for other in sites):
                later = [user for user in users if self._dominates(site, user)]
                yield _Escape(member, site, [site, *later])

    def _is_last(self, web: list[Node], escape: _Escape) -> bool:
        """Tell whether, after an escape, the web's copies of the object are at most looked at."""
        if any(value in web and value is not escape.member for value in escape.site.inputs()):
            return False  # The two may be one object, as in `a == b`.
        for member in web:
            users = uses_after(escape.site, member)
            if member is escape.member and escape.site not in users:
                users = [user for user in users if user not in escape.users]
            for user in users:
                is_read = isinstance(user, LoadFieldNode) and self._is_stable(user)
                if not (is_read or isinstance(user, ClassQuestion | LoadHubNode)):
                    return False
        return True

    def _is_stable(self, load: LoadFieldNode) -> bool:
        """Tell whether a load's field cannot have changed since its object was first shared."""
        field = load.field
        writes = self._writes[field] + ([] if field.is_final else self._writes[ANY_LOCATION])
        after = [write.home for write in writes if not _initializes(write)]
        return not field.is_volatile and load.home not in reachable(after, None)


def _initializes(write: Node) -> bool:
    """Tell whether a write is to a new object of which there is no other reference yet."""
    if not (isinstance(write, StoreFieldNode) and isinstance(new := write.object, NewInstanceNode)):
        return False
    sharing = escapes(new) + [user for user in new.usages if isinstance(user, PhiNode)]
    places = [place for user in sharing for used, place in user.uses() if used is new]
    return not any(write in uses_after(place, new) for place in places)


def _saves_allocation(web: list[Node], found: list[_Escape]) -> bool:
    """Tell whether some allocation can run again, or the graph return, before any escape."""
    escaping = {escape.site.home for escape in found}
    for new in (member for member in web if isinstance(member, NewInstanceNode)):
        blocks, seen = [new.home], set()
        for block in blocks:
            if block not in escaping:
                if isinstance(block.last, ReturnNode) or new.home in block.successors:
                    return True
                blocks += [successor for successor in block.successors if successor not in seen]
                seen.update(block.successors)
    return not found


def _compare_originals(graph: Graph, web: list[Node]) -> None:
    """Compare constants with a member's original, since no new object can be a constant."""
    for member in web:
        for user in list(filter(_compares_with_constant, member.usages)):
            user.replace_input(member, Builder.at(graph, user).add(OriginalNode(member)))


def _materialize(graph: Graph, web: list[Node], escape: _Escape) -> None:
    """Give an escape's users a real object: the stranger, null, or one that is made here."""
    member, sources = escape.member, [escape.member]
    for source in sources:
        sources += [v for v in dict.fromkeys(source.inputs()) if source in web and v not in sources]
    types = list(dict.fromkeys(new.type for new in sources if isinstance(new, NewInstanceNode)))
    stores = (user for each in web for user in each.usages if isinstance(user, StoreFieldNode))
    stored = {store.field for store in stores}

    b, rest = Builder(graph, escape.site.home, position=escape.site.position), Block()
    rest.is_cold = b.block.is_cold
    rest.take_tail(escape.site)
    made, hub = PhiNode(OBJECT), b.block.insert(LoadHubNode(member))

    def case(condition: Node | None, type: JavaType | None) -> None:
        otherwise = Block(rest.is_cold)
        if condition:
            b.block.insert(IfNode(b.add(condition), arm := Block(rest.is_cold), otherwise))
            b.block = arm
        made.values[b.block] = value = b.add(NewInstanceNode(type) if type else original)
        for field in type.instance_fields if type else ():
            if field in stored:
                b.add(StoreFieldNode(value, field, LoadFieldNode(member, field)))
        b.end(GotoNode(rest))
        b.block = otherwise

    if any(source not in web for source in sources):
        original = b.add(OriginalNode(member))
        case(LogicOrNode(equals(hub, 0), LogicNegationNode(IsNullNode(original))), None)
    for type in types[:-1]:
        case(IntegerEqualsNode(hub, objects.HubNode(type)), type)
    case(None, types[-1])
    rest.add_phi(made).stamp = member.stamp
    for user in escape.users:
        if user in member.usages:
            user.replace_input(member, made)


def _unpack_all(
    load_field: FieldLoader, graph: Graph, plans: list[_Plan]
) -> dict[tuple[PhiNode, Block], dict[Slot, Node]]:
    """Read the strangers' slots, on the edges by which they come."""
    edges: dict[tuple[Block, Block], list[tuple[PhiNode, _Plan]]] = defaultdict(list)
    for plan in plans:
        for phi, source in strangers(plan.web):
            edges[source, phi.home].append((phi, plan))
    unpacked: dict[tuple[PhiNode, Block], dict[Slot, Node]] = {}
    for (source, target), phis in edges.items():
        values = {phi: phi.values[source] for phi in target.phis()}
        b = Builder(graph, Block(source.is_cold), position=source.terminator.position)
        source.redirect(target, b.block)
        slots = {phi: _unpack(load_field, b, values[phi], plan.read) for phi, plan in phis}
        b.end(GotoNode(target))
        for phi, value in values.items():
            phi.set_value(b.block, value)
        unpacked |= {(phi, b.block): slots[phi] for phi in slots}
    return unpacked


def _unpack(
    load_field: FieldLoader, b: Builder, value: Node, fields: list[JavaField]
) -> dict[Slot, Node]:
    """Read an object's hub, and those of some fields that its class has."""
    slots = {ORIGINAL: value}
    slots |= _read_if(b, LogicNegationNode(IsNullNode(value)), {HUB: LoadHubNode(value)})
    for holder in dict.fromkeys(field.holder for field in fields):
        has_them = b.add(objects.InstanceOfNode(value, holder))
        if has_them.stamp.high:
            own = (field for field in fields if field.holder is holder)
            slots |= _read_if(b, has_them, {(f, f.kind): load_field(value, f) for f in own})
    return slots


def _read_if(b: Builder, condition: Node, reads: dict[Slot, Node]) -> dict[Slot, Node]:
    """Add some reads that are made only if a condition holds, and that else give zero."""
    head, arm, join = b.block, Block(b.block.is_cold), Block(b.block.is_cold)
    head.insert(IfNode(b.add(condition), arm, join))
    b.block = arm
    values = {slot: b.add(read) for slot, read in reads.items()}
    b.end(GotoNode(join))
    b.block = join
    return {
        slot: join.add_phi(PhiNode(value.kind, {head: b.constant(value.kind, 0), arm: value}))
        for slot, value in values.items()
    }

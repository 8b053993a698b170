"""Turns objects and small arrays that never leave a graph into plain values (escape analysis).

Allocations that meet in phis form a web, which is replaced as a whole or not at all. Each member
of a web, allocation or phi, gets its own SSA variable for each field, and a phi copies the fields
of its inputs. That is right as long as nobody could tell a copy from the original. The class is one
more field, so a phi may hold objects of several classes, and null.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import reduce

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode, node
from graal_py.graph.ssa import SSAVariable
from graal_py.graph.stamps import UNRESTRICTED, Stamp
from graal_py.meta.kinds import INT, OBJECT, JavaKind
from graal_py.meta.types import JavaField
from graal_py.nodes import objects
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GuardNode
from graal_py.nodes.convert import narrow
from graal_py.nodes.logic import IntegerEqualsNode, IsNullNode, LogicOrNode, equals
from graal_py.nodes.values import IntegerConstantNode, logic_constant
from graal_py.phases.webs import Allocation, find_webs, reachable

Store = objects.StoreFieldNode | objects.StoreIndexedNode
ClassQuestion = IsNullNode | objects.InstanceOfNode | GuardNode  # A guard reports just the class.
Slot = tuple[JavaField | int, JavaKind]  # A field or an index, and its kind.

HUB: Slot = (-1, INT)  # It is zero for null.
_LENGTH: Slot = (-2, INT)
ORIGINAL: Slot = (-3, OBJECT)

# For each phi's input that is not of its web, the slots that are not zero.
Unpacked = Mapping[tuple[PhiNode, Block], Mapping[Slot, Node]]


@node
class OriginalNode(Node):
    """Gives a web's member if it came from outside the web, and else null. It is soon replaced."""

    member: Node

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[OBJECT]


def replace_scalars(graph: Graph) -> Iterator[None]:
    """Replace the webs that stay local by the values of their fields.

    It goes in rounds, since an object escapes into another only until that one is gone.
    """
    while True:
        webs = [
            web for web in find_webs(graph) if not any(map(escapes, web)) and copies_are_safe(web)
        ]
        if webs:
            replace_webs(graph, webs, {})
        elif not _break_cycles(graph):
            return
        yield


def _break_cycles(graph: Graph) -> bool:
    """Remove the references that nobody reads among objects that escape only into one another."""
    local = {web[0]: escapes(web[0]) for web in find_webs(graph) if len(web) == 1}

    def is_unread(store: Node) -> bool:
        if not (isinstance(store, objects.StoreFieldNode) and store.object in local):
            return False
        loads = (user for user in store.object.usages if isinstance(user, objects.LoadFieldNode))
        return all(load.field is not store.field for load in loads)

    while seen := [new for new, stores in local.items() if not all(map(is_unread, stores))]:
        local = {new: stores for new, stores in local.items() if new not in seen}
    unread = [store for stores in local.values() for store in stores]
    for store in unread:
        store.home.remove(store)
    return bool(unread)


def replace_webs(graph: Graph, webs: list[list[Node]], unpacked: Unpacked) -> None:
    """Replace some webs, none of whose members escapes, by the values of their fields."""
    mixed = {phi for phi, _ in unpacked}
    for web in webs:
        _ask_hubs(graph, web, has_strangers=not mixed.isdisjoint(web))
    _Replacement(graph, [member for web in webs for member in web], unpacked).apply()


def access_of(node: Node) -> tuple[Node, Slot] | None:
    """Return the object and the slot that a node loads or stores."""
    match node:
        case objects.LoadFieldNode(holder, field) | objects.StoreFieldNode(holder, field):
            return holder, (field, field.kind)
        case objects.LoadIndexedNode(kind, array, IntegerConstantNode(index)) if index >= 0:
            return array, (index, kind)
        case objects.StoreIndexedNode(kind, array, IntegerConstantNode(index)) if index >= 0:
            return array, (index, kind)
        case objects.LoadHubNode(value):
            return value, HUB
        case objects.ArrayLengthNode(array):
            return array, _LENGTH
        case OriginalNode(member):
            return member, ORIGINAL
    return None


def escapes(member: Node) -> list[Node]:
    """Return the users that need the object itself, and not only its class and its fields."""

    def harmless(user: Node) -> bool:
        if isinstance(user, PhiNode | objects.MonitorEnterNode | ClassQuestion):
            return True
        return access_of(user) is not None and not (
            isinstance(user, Store) and user.value is member
        )

    return [user for user in member.usages if not harmless(user)]


def copies_are_safe(web: list[Node]) -> bool:
    """Tell whether nobody could notice that the phis of a web copy their objects.

    That is so if each original dies as it is copied, or nothing is written once copies may exist.
    """
    if len(web) == 1:
        return True
    frozen = moved = True
    for member in web:
        copied_at = [
            (source, phi.home)
            for phi in member.usages
            if isinstance(phi, PhiNode)
            for source, value in phi.values.items()
            if value is member
        ]
        later = reachable([target for _, target in copied_at], member.home)
        users = [user for user in member.usages if not isinstance(user, PhiNode)]
        stores = [user for user in users if isinstance(user, Store)]
        if stores and (isinstance(member, PhiNode) or any(store.home in later for store in stores)):
            frozen = False
        sites = [user.home for user in users] + [source for source, _ in copied_at]
        if len(set(copied_at)) < len(copied_at) or any(site in later for site in sites):
            moved = False
    return frozen or moved


def _ask_hubs(graph: Graph, web: list[Node], has_strangers: bool) -> None:
    """Put every question about a member's class in terms of its hub."""
    types = dict.fromkeys(member.type for member in web if isinstance(member, Allocation))
    for member in web:
        for user in [user for user in member.usages if isinstance(user, ClassQuestion)]:
            b = Builder.at(graph, user)
            hub = b.block.insert(objects.LoadHubNode(member), user)
            if isinstance(user, GuardNode):
                user.replace_input(member, hub)
                continue
            passing: list[Node] = [logic_constant(False)]
            if isinstance(user, IsNullNode | objects.CanCastNode):
                passing.append(equals(hub, 0))
            if isinstance(user, objects.InstanceOfNode):
                subtypes = (type for type in types if type.is_subtype_of(user.type))
                passing += [IntegerEqualsNode(hub, objects.HubNode(type)) for type in subtypes]
                if has_strangers:
                    passing.append(objects.InstanceOfNode(OriginalNode(member), user.type))
            graph.replace(user, b.add(reduce(LogicOrNode, passing)))


class _Replacement:
    def __init__(self, graph: Graph, members: list[Node], unpacked: Unpacked) -> None:
        self._graph = graph
        self._unpacked = unpacked
        self._members = dict.fromkeys(members)
        self._variables: dict[tuple[Node, Slot], SSAVariable] = {}
        self._initial: dict[tuple[Node, Slot], Node] = {}
        self._stores: dict[tuple[Node, Slot], list[Store]] = defaultdict(list)
        self._unfilled: list[tuple[PhiNode, PhiNode, Slot]] = []

    def apply(self) -> None:
        loads: list[tuple[Node, Node, Slot, Node | None]] = []
        for block in self._graph.blocks():
            stored: dict[tuple[Node, Slot], Node] = {}
            for user in block.nodes():
                if (access := access_of(user)) and access[0] in self._members:
                    if isinstance(user, Store):
                        if isinstance(user, objects.StoreIndexedNode) and user.element.is_subword:
                            self._narrow(user)
                        self._stores[access].append(user)
                        stored[access] = user
                    else:
                        loads.append((user, *access, stored.get(access)))
        values = {
            load: self._value(load, member, slot, store) for load, member, slot, store in loads
        }
        while self._unfilled:
            phi, original, slot = self._unfilled.pop()
            for source, member in original.values.items():
                if member in self._members:
                    phi.set_value(source, self._variable(member, slot).value_at_end(source))
                else:
                    known = self._unpacked.get((original, source), {}).get(slot)
                    phi.set_value(
                        source, known or Builder(self._graph, source).constant(phi.kind, 0)
                    )
        for load, value in values.items():
            while value in values:  # What was stored had itself been loaded.
                value = values[value]
            self._graph.replace(load, value)
        for member in self._members:
            for user in [user for user in member.usages if user not in self._members]:
                user.home.remove(user)
        for member in self._members:
            member.home.remove(member)

    def _narrow(self, store: objects.StoreIndexedNode) -> None:
        """Truncate a stored value, as an array does by itself and a variable does not."""
        narrowed = Builder.at(self._graph, store).add(narrow(store.value, store.element))
        store.value.remove_usage(store)
        store.value = narrowed
        narrowed.add_usage(store)

    def _value(self, load: Node, member: Node, slot: Slot, store: Node | None) -> Node:
        if isinstance(store, Store):
            return store.value
        variable = self._variable(member, slot)
        if load.home is member.home:
            return self._initial[member, slot]
        return variable.value_at_start(load.home)

    def _variable(self, member: Node, slot: Slot) -> SSAVariable:
        if (member, slot) not in self._variables:
            kind = slot[1].stack_kind
            variable = self._variables[member, slot] = SSAVariable(kind)
            if isinstance(member, PhiNode):
                self._unfilled.append((member.home.add_phi(PhiNode(kind)), member, slot))
                initial: Node = self._unfilled[-1][0]
            elif slot == HUB and isinstance(member, Allocation):
                initial = Builder.at(self._graph, member).add(objects.HubNode(member.type))
            elif slot == _LENGTH and isinstance(member, objects.NewArrayNode):
                initial = member.length
            else:
                initial = Builder.at(self._graph, member).constant(kind, 0)
            self._initial[member, slot] = variable.at_end[member.home] = initial
            variable.at_end |= {store.home: store.value for store in self._stores[member, slot]}
        return self._variables[member, slot]

"""Turns objects and small arrays that never leave a graph into plain values (escape analysis).

Allocations that meet in phis form a web, which is replaced as a whole or not at all. Each member
of a web, allocation or phi, gets its own SSA variable for each field, and a phi copies the fields
of its inputs. That is right as long as nobody could tell a copy from the original. The class is one
more field, so a phi may hold objects of several classes, and null.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.graph.ssa import SSAVariable
from graal_py.meta.kinds import INT, JavaKind
from graal_py.meta.types import JavaField
from graal_py.nodes import objects
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GuardNode
from graal_py.nodes.convert import narrow
from graal_py.nodes.logic import IntegerEqualsNode, IsNullNode, LogicOrNode, equals
from graal_py.nodes.values import IntegerConstantNode, NullConstantNode, logic_constant
from graal_py.phases.webs import Allocation, find_webs

Store = objects.StoreFieldNode | objects.StoreIndexedNode
_ClassQuestion = IsNullNode | objects.InstanceOfNode | GuardNode  # A guard reports just the class.
Slot = tuple[JavaField | int, JavaKind]  # A field or an index, and its kind.

_HUB: Slot = (-1, INT)  # It is zero for null.
_LENGTH: Slot = (-2, INT)


def replace_scalars(graph: Graph) -> Iterator[None]:
    """Replace the webs that stay local by the values of their fields.

    It goes in rounds, since an object escapes into another only until that one is gone.
    """
    while True:
        webs = [
            web for web in find_webs(graph) if all(map(_stays_local, web)) and _copies_are_safe(web)
        ]
        if not webs:
            return
        for web in webs:
            _ask_hubs(graph, web)
        _Replacement(graph, [member for web in webs for member in web]).apply()
        yield


def _access(node: Node) -> tuple[Node, Slot] | None:
    """Return the object and the slot that a node loads or stores."""
    match node:
        case objects.LoadFieldNode(holder, field) | objects.StoreFieldNode(holder, field):
            return holder, (field, field.kind)
        case objects.LoadIndexedNode(kind, array, IntegerConstantNode(index)) if index >= 0:
            return array, (index, kind)
        case objects.StoreIndexedNode(kind, array, IntegerConstantNode(index)) if index >= 0:
            return array, (index, kind)
        case objects.LoadHubNode(value):
            return value, _HUB
        case objects.ArrayLengthNode(array):
            return array, _LENGTH
    return None


def _stays_local(member: Node) -> bool:
    def harmless(user: Node) -> bool:
        if isinstance(user, PhiNode | objects.MonitorEnterNode | _ClassQuestion):
            return True
        return _access(user) is not None and not (isinstance(user, Store) and user.value is member)

    return all(map(harmless, member.usages))


def _copies_are_safe(web: list[Node]) -> bool:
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
        later = _reachable([target for _, target in copied_at], member.home)
        users = [user for user in member.usages if not isinstance(user, PhiNode)]
        stores = [user for user in users if isinstance(user, Store)]
        if stores and (isinstance(member, PhiNode) or any(store.home in later for store in stores)):
            frozen = False
        sites = [user.home for user in users] + [source for source, _ in copied_at]
        if len(set(copied_at)) < len(copied_at) or any(site in later for site in sites):
            moved = False
    return frozen or moved


def _reachable(starts: list[Block], definition: Block) -> set[Block]:
    """Return the blocks that can follow before the definition runs again."""
    found: set[Block] = set()
    while starts:
        if (block := starts.pop()) is not definition and block not in found:
            found.add(block)
            starts += block.successors
    return found


def _ask_hubs(graph: Graph, web: list[Node]) -> None:
    """Put every question about a member's class in terms of its hub."""
    types = dict.fromkeys(member.type for member in web if isinstance(member, Allocation))
    for member in web:
        for user in [user for user in member.usages if isinstance(user, _ClassQuestion)]:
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
            graph.replace(user, b.add(reduce(LogicOrNode, passing)))


class _Replacement:
    def __init__(self, graph: Graph, members: list[Node]) -> None:
        self._graph = graph
        self._members = dict.fromkeys(members)
        self._variables: dict[tuple[Node, Slot], SSAVariable] = {}
        self._initial: dict[tuple[Node, Slot], Node] = {}
        self._stores: dict[tuple[Node, Slot], list[Store]] = defaultdict(list)
        self._unfilled: list[tuple[PhiNode, PhiNode, Slot]] = []

    def apply(self) -> None:
        loads: list[tuple[Node, Node, Slot, Node | None]] = []
        for block in self._graph.blocks():
            stored: dict[tuple[Node, Slot], Node] = {}
            for node in block.nodes():
                if (access := _access(node)) and access[0] in self._members:
                    if isinstance(node, Store):
                        if isinstance(node, objects.StoreIndexedNode) and node.element.is_subword:
                            self._narrow(node)
                        self._stores[access].append(node)
                        stored[access] = node
                    else:
                        loads.append((node, *access, stored.get(access)))
        values = {
            load: self._value(load, member, slot, store) for load, member, slot, store in loads
        }
        while self._unfilled:
            phi, original, slot = self._unfilled.pop()
            for source, member in original.values.items():
                if isinstance(member, NullConstantNode):
                    phi.set_value(source, Builder.at(self._graph, member).constant(phi.kind, 0))
                else:
                    phi.set_value(source, self._variable(member, slot).value_at_end(source))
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
            elif slot == _HUB and isinstance(member, Allocation):
                initial = Builder.at(self._graph, member).add(objects.HubNode(member.type))
            elif slot == _LENGTH and isinstance(member, objects.NewArrayNode):
                initial = member.length
            else:
                initial = Builder.at(self._graph, member).constant(kind, 0)
            self._initial[member, slot] = variable.at_end[member.home] = initial
            variable.at_end |= {store.home: store.value for store in self._stores[member, slot]}
        return self._variables[member, slot]

"""A whole program is searched for the objects that each reference may point to.

This is Andersen's analysis. It tells fields apart, but neither a method's callers nor the order of
its statements. All the objects of one allocation site count as one, and so do all the objects that
were there before the launch. A set of objects is an int with a bit for each.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from graal_py.graph.node import Node, PhiNode
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaType
from graal_py.nodes import objects
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.control import ReturnNode
from graal_py.nodes.logic import ConditionalNode
from graal_py.nodes.memory import (
    ANY_LOCATION,
    AccessNode,
    AtomicNode,
    ReadNode,
    WriteNode,
    base_of,
)
from graal_py.nodes.values import NullConstantNode, ObjectConstantNode, ParameterNode
from graal_py.program import Program, Unit

OLD = 1  # The objects that were there before the launch.
_EVERYTHING = -1
_RESULT = -1

_Variable = Node | tuple[Unit, int]  # A value, or else a unit's parameter or result.


class ReferenceAccess(NamedTuple):
    """A node reads or writes a reference at a location of `holder`."""

    node: Node
    holder: Node
    location: Hashable  # A field, the kind of an array's elements, or ANY_LOCATION.
    value: Node  # What a store writes, or the load itself.


class PointsTo:
    """Finds what each reference may point to, in a closed program whose objects are not lowered."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.loads: list[ReferenceAccess] = []
        self.stores: list[ReferenceAccess] = []
        self._sites: dict[JavaType | None, int] = defaultdict(int)  # By class, where it is known.
        self._next_site = OLD << 1
        self._instances: dict[JavaType | None, int] = {None: _EVERYTHING}
        self._targets: dict[_Variable, int] = defaultdict(int)
        self._flows: dict[_Variable, list[_Variable]] = defaultdict(list)
        self._contents: dict[Hashable, dict[int, int]] = {}  # By location, and then by holders.
        self._loaded: dict[tuple[Hashable, int], int] = {}
        self._solve()

    def __getitem__(self, value: Node) -> int:
        """Return the objects that a value may point to."""
        return self._targets[value]

    def found_by(self, load: ReferenceAccess, holders: int) -> int:
        """Return the objects that a load may find in some holders."""
        key = load.location, holders
        if (found := self._loaded.get(key)) is None:
            found = holders & OLD
            locations = self._contents if load.location == ANY_LOCATION else (key[0], ANY_LOCATION)
            for location in locations:
                for stored_in, values in self._contents.get(location, {}).items():
                    if stored_in & holders:
                        found |= values
            self._loaded[key] = found
        return found & self._instances_of(load.node.stamp.type)

    def _solve(self) -> None:
        found = [
            (node, origin)
            for unit in self._program.units()
            for node in unit.graph.nodes(Node)
            if (origin := self._visit(unit, node))
        ]
        while self._spread(found):
            self._contents, self._loaded = defaultdict(lambda: defaultdict(int)), {}
            for _, holder, location, value in self.stores:
                self._contents[location][self[holder]] |= self[value]
            found = [(load.node, self.found_by(load, self[load.holder])) for load in self.loads]

    def _spread(self, found: list[tuple[Node, int]]) -> bool:
        """Pass new targets on to wherever their values flow, and tell whether there were any."""
        pending: dict[_Variable, None] = {}

        def add(value: _Variable, targets: int) -> None:
            if isinstance(value, Node):
                targets &= self._instances_of(value.stamp.type)
            if targets & ~self._targets[value]:
                self._targets[value] |= targets
                pending[value] = None

        for node, targets in found:
            add(node, targets)
        changed = bool(pending)
        while pending:
            sources = list(pending)
            pending.clear()
            for source in sources:
                for value in self._flows.get(source, ()):
                    add(value, self._targets[source])
        return changed

    def _instances_of(self, type: JavaType | None) -> int:
        if (found := self._instances.get(type)) is None:
            assert type is not None
            fitting = (bits for t, bits in self._sites.items() if not t or t.is_subtype_of(type))
            # An old array of primitives leads nowhere, and would only blur what `arraycopy` copies.
            is_plain_data = type.component and type.component.kind is not OBJECT
            found = self._instances[type] = sum(fitting) | (0 if is_plain_data else OLD)
        return found

    def _visit(self, unit: Unit, node: Node) -> int:
        """Note how references flow through a node, and return the objects that start there."""
        if self._note_access(node):
            return 0
        match node:
            case InvokeNode(method, arguments):
                callee = self._program.function(method)
                self._flows[callee, _RESULT].append(node)
                for index, argument in enumerate(arguments):
                    if argument.kind is OBJECT:
                        self._flows[argument].append((callee, index))
            case ReturnNode([value]) if value.kind is OBJECT:
                self._flows[value].append((unit, _RESULT))
            case _ if node.kind is not OBJECT or isinstance(node, NullConstantNode):
                pass
            case PhiNode() | ConditionalNode():
                for value in node.inputs():
                    self._flows[value].append(node)
            case ParameterNode(index=index):
                self._flows[unit, index].append(node)
                return OLD if unit in self._program.entry_points else 0
            case ObjectConstantNode(type, length=length):
                # Collections start with an empty array that they share, but nothing goes into it.
                return 0 if type.component and not length else OLD
            case objects.MirrorNode():
                return OLD
            case _ if isinstance(node, objects.Allocating):
                site, self._next_site = self._next_site, self._next_site << 1
                self._sites[node.stamp.type] |= site
                return site
            case _:
                return _EVERYTHING
        return 0

    def _note_access(self, node: Node) -> bool:
        """Note a node if it loads or stores a reference, and tell whether it does."""
        match node:
            case objects.LoadFieldNode(holder, field) if field.kind is OBJECT:
                self.loads.append(ReferenceAccess(node, holder, field, node))
            case objects.StoreFieldNode(holder, field, value) if field.kind is OBJECT:
                self.stores.append(ReferenceAccess(node, holder, field, value))
            case objects.LoadIndexedNode(kind, array) if kind is OBJECT:
                self.loads.append(ReferenceAccess(node, array, kind, node))
            case objects.StoreIndexedNode(kind, array, _, value) if kind is OBJECT:
                self.stores.append(ReferenceAccess(node, array, kind, value))
            case ReadNode() | WriteNode() | AtomicNode() if node.element is OBJECT:
                if not isinstance(node, WriteNode):
                    self.loads.append(_raw_access(node, node))
                if not isinstance(node, ReadNode):
                    self.stores.append(_raw_access(node, node.inputs()[-1]))
            case WriteNode(value=ReadNode() as read) if (
                node.location == read.location == ANY_LOCATION
            ):  # `clone` copies an object's references as plain bytes.
                self.loads.append(_raw_access(read, read))
                self.stores.append(_raw_access(node, read))
            case _:
                return False
        return True


def _raw_access(access: AccessNode, value: Node) -> ReferenceAccess:
    holder = base_of(access.address)
    assert holder.kind is OBJECT
    return ReferenceAccess(access, holder, ANY_LOCATION, value)

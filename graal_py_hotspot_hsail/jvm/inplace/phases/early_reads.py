"""Reads at a kernel's start the fields that lead from its arguments to a call's receiver."""

from __future__ import annotations

from collections.abc import Collection

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaField
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode
from graal_py.nodes.locations import written_by
from graal_py.nodes.logic import IsNullNode
from graal_py.nodes.memory import ANY_LOCATION
from graal_py.nodes.objects import LoadFieldNode
from graal_py.nodes.values import ConstantNode, NullConstantNode, ParameterNode
from graal_py_hotspot_hsail.compiler.heap_effects import returning_blocks
from graal_py_hotspot_hsail.jvm.inplace.nodes import RequestNode
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import Leaving, States


class EarlyReads:
    """Moves reads to a place before which only constants and parameters lie.

    A final field can be read there in any case. Any other can only if nothing may change it, and
    the calls that are about to be cut off do not count against that. `made` has the phis that
    earlier rounds have put in place of reads, and gets this round's.
    """

    def __init__(self, graph: Graph, is_dirty: States, place: Node, made: set[Node]) -> None:
        self._graph, self._place, self._made = graph, place, made
        self._blocks = returning_blocks(graph)
        self._writes = {
            node: written_by(node)
            for block in self._blocks
            for node in block.nodes()
            if is_dirty.get(node) or not isinstance(node, Leaving)  # Or the item is handed back.
        }
        self._stored = set(self._writes.values())
        self._moved: dict[tuple[Node, JavaField], Node] = {}

    def choose(self, calls: list[RequestNode], gone: Collection[Node]) -> list[RequestNode]:
        """Return the calls whose receivers can be read early, if they and some others go."""
        paths = {call: path for call in calls if (path := self._path_to(call.arguments[0]))}
        others = (at for node, at in self._writes.items() if node not in paths and node not in gone)
        if ANY_LOCATION not in others:
            return list(paths)
        return [call for call, path in paths.items() if all(map(_is_constant, path))]

    def _path_to(self, value: Node) -> list[JavaField] | None:
        """Return the fields that lead to a value, unless a read might be unsafe or premature."""
        match value:
            case ConstantNode() | ParameterNode():
                return []
            case PhiNode() if load := self._read_behind(value):
                return self._path_to(load)
            case LoadFieldNode(holder, field) if value.home in self._blocks:
                type, path = holder.stamp.type, self._path_to(holder)
                has_field = field.is_static or (type and type.is_subtype_of(field.holder))
                if (
                    path is not None
                    and has_field
                    and not (field.is_volatile or field in self._stored)
                ):
                    return [*path, field]
        return None

    def _read_behind(self, value: Node) -> LoadFieldNode | None:
        """Return the read that a value is, or that it stands for."""
        values = value.inputs() if value in self._made else [value]
        return next((each for each in values if isinstance(each, LoadFieldNode)), None)

    def move(self, value: Node) -> Node:
        """Replace the reads on the way to a chosen receiver, unless that has been done."""
        if value in self._moved.values() or not (load := self._read_behind(value)):
            return value
        if (key := (self.move(load.object), load.field)) not in self._moved:
            self._moved[key] = self._read(*key)
            self._made.add(self._moved[key])
        self._graph.replace(value, self._moved[key])
        return self._moved[key]

    def _read(self, holder: Node, field: JavaField) -> Node:
        """Read a field, or give null if its holder is null. The kernel still tests for that."""
        head, reading, rest = self._place.home, Block(), Block()
        rest.take_tail(self._place)
        b = Builder(self._graph, head)
        null = b.add(NullConstantNode())
        b.end(IfNode(IsNullNode(holder), rest, reading))
        b.block = reading
        load = b.add(LoadFieldNode(holder, field))
        b.end(GotoNode(rest))
        return rest.add_phi(PhiNode(OBJECT, {head: null, reading: load}))


def _is_constant(field: JavaField) -> bool:
    """A static field that is final, and yet has not been folded, awaits its initialiser."""
    return field.is_final and not field.is_static

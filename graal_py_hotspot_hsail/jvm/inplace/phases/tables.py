"""Turns a table that a work-item makes for itself, as in `new int[n][m]`, into one flat array.

That array can then lie in private memory, as any other local array can. Its rows start at equal
distances, called the pitch. The pitch is the same in all lanes, so that lanes at the same row and
column still touch one vector. A work-item whose table does not fit is handed back.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import isqrt

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, node
from graal_py.meta.kinds import INT, LONG, OBJECT, JavaKind
from graal_py.nodes.builder import Builder
from graal_py.nodes.convert import IntegerConvertNode
from graal_py.nodes.integer import IntegerAddNode, IntegerMulNode
from graal_py.nodes.intrinsics import Intrinsic, IntrinsicNode
from graal_py.nodes.logic import IsNullNode
from graal_py.nodes.objects import (
    ArrayLengthNode,
    LoadIndexedNode,
    NewArrayNode,
    NewStackNode,
    StoreIndexedNode,
)
from graal_py.nodes.values import constant, logic_constant
from graal_py.phases.private_arrays import repeat_before
from graal_py.phases.reread_rows import depending_on_work_item
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import speculate_on_fit
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import trace_alone

_ROOM = 288 << 10  # Bytes of the JVM's heap for each lane's tables. One takes at most half.
_MAX_TABLES = 6


@node
class NewTableNode(NewStackNode):
    """Makes the array for a table. Its length has an upper bound, which is the room it needs."""


@dataclass
class _Table:
    outer: NewArrayNode
    rows: dict[Node, LoadIndexedNode | StoreIndexedNode]  # Each row's access to the outer array.

    @property
    def made(self) -> list[NewArrayNode]:
        """List the allocations of its rows, of which unrolling leaves several."""
        return [row for row in self.rows if isinstance(row, NewArrayNode)]

    @property
    def width(self) -> Node:
        return self.made[0].length

    @property
    def element(self) -> JavaKind:
        return self.made[0].type.element_kind


def flatten_tables(graph: Graph) -> Iterator[None]:
    """Flatten the tables that a kernel makes before it has had any effect, and only indexes."""
    outers = graph.nodes(NewArrayNode) if graph.is_kernel else ()
    tables = list(filter(None, map(_as_table, outers)))[:_MAX_TABLES]
    while tables:  # A store into a table that stays as it is counts as an effect.
        is_dirty = trace_alone(graph, {row for table in tables for row in table.rows})
        if len(clean := [t for t in tables if is_dirty.get(t.outer) is False]) == len(tables):
            break
        tables = clean
    for table in tables:
        _flatten(graph, table, _ROOM // max(len(tables), 2) // table.element.size)
    if tables:
        yield


def _as_table(outer: NewArrayNode) -> _Table | None:
    """Return the table that `multianewarray` has made, if no row is replaced or escapes."""
    table = _Table(outer, {})
    for user in outer.usages:
        match user:
            case StoreIndexedNode(value=NewArrayNode() as row) if _is_filling(user, outer):
                table.rows[row] = user
            case LoadIndexedNode(JavaKind.OBJECT):
                table.rows[user] = user
            case _:
                return None

    def is_plain(user: Node, row: Node) -> bool:
        if isinstance(user, LoadIndexedNode | StoreIndexedNode):
            return user.array in (row, outer)
        return isinstance(user, IsNullNode | ArrayLengthNode)

    is_local = all(is_plain(user, row) for row in table.rows for user in row.usages)
    is_even = len({row.length for row in table.made}) == 1
    return table if is_local and is_even and table.element is not OBJECT else None


def _is_filling(store: StoreIndexedNode, outer: NewArrayNode) -> bool:
    markers = store.position.method.markers if store.position else ()
    return store.array is outer and "NewArrays" in markers


def _flatten(graph: Graph, table: _Table, capacity: int) -> None:
    flat, pitch = _allocate(graph, table, capacity)
    for row, access in table.rows.items():
        start = Builder.at(graph, row).add(IntegerMulNode(access.index, pitch))
        for user in list(dict.fromkeys(row.usages)):
            match user:
                case StoreIndexedNode(JavaKind.OBJECT):
                    user.home.remove(user)
                    continue
                case LoadIndexedNode(kind, _, column):
                    new: Node = LoadIndexedNode(kind, flat, IntegerAddNode(start, column))
                case StoreIndexedNode(kind, _, column, value):
                    new = StoreIndexedNode(kind, flat, IntegerAddNode(start, column), value)
                case _:
                    new = logic_constant(False) if isinstance(user, IsNullNode) else table.width
            graph.replace(user, Builder.at(graph, user).add(new))
        if isinstance(row, NewArrayNode):
            _clear_row(graph, row, flat, table.element, start)
        row.home.remove(row)
    table.outer.home.remove(table.outer)


def _allocate(graph: Graph, table: _Table, capacity: int) -> tuple[Node, Node]:
    """Add the flat array, after a speculation that the table fits. Return it and its pitch."""
    b, height, width = Builder.at(graph, table.outer), table.outer.length, table.width
    pitch = width
    if width in depending_on_work_item(graph):
        # An odd pitch spreads a column over the sets of the cache.
        widest = min(width.stamp.high, isqrt(capacity) | 1)
        pitch = b.constant(INT, widest)
        speculate_on_fit(graph, table.outer, width, widest)
    size = b.add(IntegerMulNode(IntegerConvertNode(height, LONG), IntegerConvertNode(pitch, LONG)))
    speculate_on_fit(graph, table.outer, size, capacity)
    length = IntrinsicNode(Intrinsic.MIN, [IntegerConvertNode(size, INT), constant(INT, capacity)])
    return b.add(NewTableNode(table.made[0].type, length)), pitch


def _clear_row(graph: Graph, row: NewArrayNode, flat: Node, element: JavaKind, start: Node) -> None:
    def clear(column: Node) -> Node:
        zero = constant(element.stack_kind, 0)
        return StoreIndexedNode(element, flat, IntegerAddNode(start, column), zero)

    repeat_before(graph, row, row.length, clear)

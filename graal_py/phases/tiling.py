"""Gives each work-item of the device a tile of the kernel's, which it runs side by side.

A kernel that takes `id / width` and `id % width` works on a matrix. The members of a tile then
share what depends on their row or their column alone, and the reads that neighbours have in common.
Accesses of adjacent columns can become one wide access.

The members must go the same way at every branch, and none may fail. Each one's own effects keep
their order, and the order between work-items is free.

A device may also want consecutive work-items to cover a patch of the matrix, and not a piece of one
row. Those that run together then find each other's reads in their cache, and branch more alike.
That needs only a kernel that cannot fail. If they do branch alike, the patch can be a work-group
that shares the reads of its loops, as `loops/staging.py` tells.
"""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, PhiNode, PureNode, with_users
from graal_py.loops.cloning import copy_side_by_side
from graal_py.loops.indices import normalize_indices
from graal_py.loops.staging import Axis, stage_reads
from graal_py.meta.kinds import INT
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode, ReturnNode
from graal_py.nodes.integer import (
    DivisionNode,
    IntegerAddNode,
    IntegerDivNode,
    IntegerMulNode,
    IntegerRemNode,
)
from graal_py.nodes.locations import place_of
from graal_py.nodes.memory import READ_ONLY_LOCATION, PrivateAddressNode, ReadNode
from graal_py.nodes.values import IntegerConstantNode, ParameterNode, WorkItemIdNode, constant
from graal_py.phases.rows import row_length
from graal_py.tiles import TileLimits

_MAX_COPIES = 5000  # Nodes, before sharing.
_MAX_STREAMING = 40  # Nodes in a kernel that does little but move memory.
_FEW_READS = 3


class _Patch(NamedTuple):
    """Gives the size of a patch, in tiles."""

    rows: int
    columns: int


class _Place(NamedTuple):
    """Gives a tile's number, the row and column of its patch, and its own within that."""

    tile: Node
    patch_row: Node
    patch_column: Node
    row: Node
    column: Node


def tile_work_items(limits: TileLimits, graph: Graph) -> None:
    """Repeat what depends on the work-item's id for each member of a tile, and shrink the grid."""
    ids = list(graph.nodes(WorkItemIdNode))
    if len(ids) != 1 or not graph.grid_size:
        return
    (id,), count = ids, graph.grid_size
    varying = with_users([id])
    if not all(map(_is_plain, graph.nodes(Node))):
        return
    width = _width(graph, count)
    height, rows, columns = count // width, 1, 1
    diverging = [node.home for node in graph.nodes(IfNode) if node in varying]
    if not diverging and not graph.has(PrivateAddressNode):
        rows, columns = _shape(limits, graph, varying, height, width)
    diverges = not graph.cfg().innermost_loop.keys().isdisjoint(diverging)
    patch = None
    if rows > 1 or diverges:
        patch = _patch(limits, height // rows, width // columns, diverges)
    if rows * columns > 1 or patch:
        tile = _Tile(graph, id, width, rows, columns, patch)
        tile.repeat(varying)
        if patch and tile.place and limits.group_memory:
            _stage(graph, patch, tile.place, limits.group_memory)
        normalize_indices(graph)
        graph.grid_size = count // (rows * columns)


def _is_plain(node: Node) -> bool:
    plain = PureNode | PhiNode | ParameterNode | GotoNode | IfNode | ReturnNode
    return isinstance(node, plain) or place_of(node) is not None


def _width(graph: Graph, count: int) -> int:
    """Return the length of a row. Without one, all work-items are in the same row."""
    width = next(filter(None, map(row_length, graph.nodes(DivisionNode))), count)
    return count if count % width else width


def _shape(
    limits: TileLimits, graph: Graph, varying: set[Node], height: int, width: int
) -> tuple[int, int]:
    in_loops = graph.cfg().innermost_loop
    reads = [node for node in varying if isinstance(node, ReadNode)]
    rereads = len(reads) > _FEW_READS or any(read.home in in_loops for read in reads)
    streams = not in_loops and len(varying) <= _MAX_STREAMING
    rows, columns = min(limits.rows, height & -height), min(limits.columns, width & -width)
    if height == 1 or not rereads:
        rows, columns = 1, columns if streams else 1
    while rows * columns > 1 and (
        rows * columns * len(varying) > _MAX_COPIES
        or height * width < rows * columns * limits.fewest
    ):
        rows, columns = (
            (rows // 2, columns) if 2 * rows >= columns and rows > 1 else (rows, columns // 2)
        )
    return rows, columns


def _patch(limits: TileLimits, down: int, across: int, diverges: bool) -> _Patch | None:
    """Choose a patch that divides a matrix of so many tiles, if it can be wide and tall enough."""
    narrowest = limits.patch_columns // 2
    columns = min(narrowest if diverges else limits.patch_columns, across & -across)
    rows = min(limits.patch_rows, down & -down)
    return _Patch(rows, columns) if rows > 1 and narrowest <= columns < across else None


def _place(b: Builder, tile: Node, across: int, patch: _Patch) -> _Place:
    """Tell where a tile is, if tiles are numbered patch by patch."""

    def split(number: Node, size: int) -> tuple[Node, Node]:
        return b.add(IntegerDivNode(number, _int(size))), b.add(IntegerRemNode(number, _int(size)))

    rest, column = split(tile, patch.columns)
    rest, row = split(rest, patch.rows)
    return _Place(tile, *split(rest, across // patch.columns), row, column)


def _stage(graph: Graph, patch: _Patch, place: _Place, room: int) -> None:
    """Share reads within a patch. What a kernel may write can look different to each work-item."""
    unstable = [
        node
        for node in graph.nodes(Node)
        if (found := place_of(node)) and found.location != READ_ONLY_LOCATION
    ]
    mixed = with_users([place.tile], lambda user: user not in place[1:]) | with_users(unstable)
    axes = Axis(place.row, patch.rows), Axis(place.column, patch.columns)
    stage_reads(graph, axes, mixed, room)


class _Tile:
    def __init__(
        self,
        graph: Graph,
        id: WorkItemIdNode,
        width: int,
        rows: int,
        columns: int,
        patch: _Patch | None,
    ) -> None:
        self._graph = graph
        self._members: list[dict[Node, Node]] = []  # Each one's copies of the varying nodes.
        b = Builder.at(graph, id)
        tile = b.add(WorkItemIdNode(id.count // (rows * columns)))
        across = _int(width // columns)
        y: Node = IntegerDivNode(tile, across)
        x = IntegerRemNode(tile, across) if width < id.count else tile
        self.place = place = patch and _place(b, tile, width // columns, patch)
        if patch and place:
            y = IntegerAddNode(IntegerMulNode(place.patch_row, _int(patch.rows)), place.row)
            x = IntegerAddNode(
                IntegerMulNode(place.patch_column, _int(patch.columns)), place.column
            )
        top = b.add(IntegerMulNode(y, _int(rows)))
        left = b.add(IntegerMulNode(x, _int(columns)))
        ys = [b.add(IntegerAddNode(top, _int(row))) for row in range(rows)]
        xs = [b.add(IntegerAddNode(left, _int(column))) for column in range(columns)]
        for y, x in product(ys, xs):
            member: dict[Node, Node] = {
                id: b.add(IntegerAddNode(IntegerMulNode(y, _int(width)), x))
            }
            for user in id.usages:
                match user:
                    case DivisionNode(_, IntegerConstantNode(divisor)) if divisor == width:
                        member[user] = y if isinstance(user, IntegerDivNode) else x
            self._members.append(member)

    def repeat(self, varying: set[Node]) -> None:
        originals = [node for node in self._graph.nodes(Node) if node in varying]
        if len(self._members) > 1:
            copy_side_by_side(originals, self._members)
        else:
            for original, replacement in self._members[0].items():
                self._graph.replace(original, replacement)


def _int(value: int) -> Node:
    return constant(INT, value)

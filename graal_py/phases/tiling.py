"""Gives each work-item of the device a tile of the kernel's, which it runs side by side.

A kernel that takes `id / width` and `id % width` works on a matrix. The members of a tile then
share what depends on their row or their column alone, and the reads that neighbours have in common.
Accesses of adjacent columns can become one wide access.

The members must go the same way at every branch, and none may fail. Each one's own effects keep
their order, and the order between work-items is free.
"""

from __future__ import annotations

from collections import Counter
from functools import reduce
from itertools import product

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, PhiNode, PureNode
from graal_py.loops.cloning import copy_side_by_side
from graal_py.meta.kinds import INT
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode, ReturnNode
from graal_py.nodes.convert import ZeroExtendNode
from graal_py.nodes.integer import (
    DivisionNode,
    IntegerAddNode,
    IntegerDivNode,
    IntegerMulNode,
    IntegerRemNode,
    IntegerSubNode,
)
from graal_py.nodes.locations import place_of
from graal_py.nodes.memory import PrivateAddressNode, ReadNode
from graal_py.nodes.values import IntegerConstantNode, ParameterNode, WorkItemIdNode, constant
from graal_py.phases.rows import row_length
from graal_py.tiles import TileLimits

_MAX_COPIES = 5000  # Nodes, before sharing.
_MAX_STREAMING = 40  # Nodes in a kernel that does little but move memory.
_FEW_READS = 3


def tile_work_items(limits: TileLimits, graph: Graph) -> None:
    """Repeat what depends on the work-item's id for each member of a tile, and shrink the grid."""
    ids = list(graph.nodes(WorkItemIdNode))
    if len(ids) != 1 or not graph.grid_size:
        return
    (id,), count = ids, graph.grid_size
    varying = _dependents(id)
    if not all(_can_run_together(node, varying) for node in graph.nodes(Node)):
        return
    width = _width(graph, count)
    rows, columns = _shape(limits, graph, varying, count // width, width)
    if rows * columns > 1:
        _Tile(graph, id, width, rows, columns).repeat(varying)
        _normalize_indices(graph)
        graph.grid_size = count // (rows * columns)


def _dependents(id: Node) -> set[Node]:
    found, pending = {id}, [id]
    while pending:
        new = [user for user in pending.pop().usages if user not in found]
        found.update(new)
        pending += new
    return found


def _can_run_together(node: Node, varying: set[Node]) -> bool:
    if isinstance(node, IfNode):
        return node not in varying
    plain = PureNode | PhiNode | ParameterNode | GotoNode | ReturnNode
    own_memory = isinstance(node, PrivateAddressNode)
    return not own_memory and (isinstance(node, plain) or place_of(node) is not None)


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


class _Tile:
    def __init__(self, graph: Graph, id: WorkItemIdNode, width: int, rows: int, columns: int):
        self._graph = graph
        self._members: list[dict[Node, Node]] = []  # Each one's copies of the varying nodes.
        b = Builder.at(graph, id)
        tile = b.add(WorkItemIdNode(id.count // (rows * columns)))
        across = _int(width // columns)
        top = b.add(IntegerMulNode(IntegerDivNode(tile, across), _int(rows)))
        column = IntegerRemNode(tile, across) if width < id.count else tile
        left = b.add(IntegerMulNode(column, _int(columns)))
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
        copy_side_by_side(originals, self._members)


def _normalize_indices(graph: Graph) -> None:
    """Write each index as an ordered sum of terms, and a constant that tells neighbours apart."""
    order = {node: position for position, node in enumerate(graph.nodes(Node))}
    for extension in graph.nodes(ZeroExtendNode):
        terms, b = _linear(extension.x), Builder.at(graph, extension)
        offset = terms.pop(None, 0)
        ordered = sorted(filter(None, terms), key=order.__getitem__)
        products: list[Node] = [IntegerMulNode(term, _int(terms[term])) for term in ordered]
        index = reduce(IntegerAddNode, [*products, _int(offset)])
        graph.replace(extension, b.add(ZeroExtendNode(index)))


def _linear(index: Node, depth: int = 6) -> Counter[Node | None]:
    """Return the coefficient of each term of an index, where None stands for 1."""
    parts: list[tuple[Node, int]]
    match index:
        case IntegerConstantNode(value):
            return Counter({None: value})
        case IntegerAddNode(x, y) | IntegerSubNode(x, y) if depth:
            parts = [(x, 1), (y, 1 if isinstance(index, IntegerAddNode) else -1)]
        case IntegerMulNode(x, IntegerConstantNode(factor)) if depth:
            parts = [(x, factor)]
        case _:
            return Counter({index: 1})
    terms: Counter[Node | None] = Counter()
    for part, factor in parts:
        terms.update({term: factor * n for term, n in _linear(part, depth - 1).items()})
    return terms


def _int(value: int) -> Node:
    return constant(INT, value)

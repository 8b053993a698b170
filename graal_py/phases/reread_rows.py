"""Finds the arrays that a work-item has for itself and reads through again and again.

Such a row is a word that is compared with each letter of another, or a point that is compared with
each centre. Lanes would gather its elements every time. From a private copy they load them at once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from graal_py.graph.cfg import ControlFlowGraph
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, with_users
from graal_py.loops.counters import find_inductions
from graal_py.meta.kinds import OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.integer import IntegerAddNode
from graal_py.nodes.memory import PrivateAddressNode, ReadNode, WriteNode
from graal_py.nodes.objects import ArrayLengthNode, LoadIndexedNode
from graal_py.nodes.values import ConstantNode, WorkItemIdNode
from graal_py.phases.private_arrays import next_variable, repeat_before


@dataclass
class RereadRow:
    """Holds the loads from one array, and a site before them all at which it is not null."""

    site: Node
    length: Node
    loads: list[LoadIndexedNode]

    def copy(self, graph: Graph, capacity: int) -> None:
        """Copy the row to private memory and read it there. It must fit, and must not change."""
        number, element, array = next_variable(graph), self.loads[0].element, self.loads[0].array
        location = PrivateAddressNode.location(number)

        def at(index: Node) -> Node:
            return PrivateAddressNode(number, element, capacity, index)

        def move(index: Node) -> Node:
            value = LoadIndexedNode(element, array, index)
            return WriteNode(element, at(index), 0, value, False, location)

        repeat_before(graph, self.site, self.length, move)
        for load in self.loads:
            read = ReadNode(element, at(load.index), 0, False, location)
            graph.replace(load, Builder.at(graph, load).add(read))


def find_reread_rows(graph: Graph) -> Iterator[RereadRow]:
    """Yield each array that depends on the work-item, and that an inner loop walks repeatedly."""
    cfg, varying = graph.cfg(), depending_on_work_item(graph)
    walks: dict[Node, list[Block]] = defaultdict(list)
    for load in graph.nodes(LoadIndexedNode):
        if load.element is not OBJECT and load.array in varying and _walks(cfg, load):
            walks[load.array].append(load.home)
    for array, blocks in walks.items():
        if all(_loops_around(cfg, block, array) < 2 for block in blocks):
            continue
        start = reduce(cfg.common_dominator, blocks)
        while _loops_around(cfg, start, array):
            start = cfg.immediate_dominator[start]
        lengths = (user for user in array.usages if isinstance(user, ArrayLengthNode))
        if length := next((n for n in lengths if cfg.dominates(n.home, start)), None):
            loads = (user for user in array.usages if isinstance(user, LoadIndexedNode))
            later = [n for n in loads if n.home is not start and cfg.dominates(start, n.home)]
            yield RereadRow(start.terminator, length, later)


def depending_on_work_item(graph: Graph) -> set[Node]:
    return with_users(graph.nodes(WorkItemIdNode))


def _walks(cfg: ControlFlowGraph[Block], load: LoadIndexedNode) -> bool:
    """Tell whether a load's loop takes it from one element to the next, from a fixed start."""
    index, loop = load.index, cfg.innermost_loop.get(load.home)
    if isinstance(index, IntegerAddNode) and isinstance(index.y, ConstantNode):
        index = index.x
    return loop is not None and any(
        each.phi is index and each.step == 1 and isinstance(each.start, ConstantNode)
        for each in find_inductions(loop)
    )


def _loops_around(cfg: ControlFlowGraph[Block], block: Block, value: Node) -> int:
    """Count the loops around a block that a value was made before."""
    count, loop = 0, cfg.innermost_loop.get(block)
    while loop and value.home not in loop.blocks:
        count, loop = count + 1, loop.parent
    return count

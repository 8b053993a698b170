"""Keeps a graph's text after each phase, with names that last from one phase to the next."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node
from graal_py.graph.text import Symbol, format_node
from graal_py.meta.arithmetic import to_float
from graal_py.meta.kinds import VOID
from graal_py.meta.types import JavaMethod
from graal_py.nodes.control import IfNode
from graal_py.nodes.values import ConstantNode
from graal_py_hotspot_hsail.compiler.heap_effects import returning_blocks
from graal_py_hotspot_hsail.tooling.explorer.listings import Row, brief, short_name


class BlockView(NamedTuple):
    name: str
    lines: list[int]  # Places in `Snapshots.lines`.
    successors: list[str]
    is_branch: bool  # Its first successor is then for true, and its second for false.
    is_cold: bool


class Snapshot(NamedTuple):
    phase: str
    blocks: list[BlockView] | None  # None if the phase changed nothing.


class Snapshots:
    """Holds all the states of one graph. The page compares two of them by the nodes' names.

    A name is never given twice. Most lines outlast many phases, so each is stored once.
    """

    def __init__(self) -> None:
        self.phases: list[Snapshot] = []
        self.lines: list[tuple[str, Row]] = []  # A node's name, and a text that it has had.
        self._numbers: dict[tuple[Node, str], int] = {}
        self._names: dict[Node | Block, str] = {}
        self._counts: Counter[str] = Counter()
        self._latest: list[BlockView] = []

    def take(self, phase: str, graph: Graph) -> None:
        blocks = {block: block.nodes() for block in graph.blocks()}
        for block, nodes in blocks.items():
            self._name(block, "b")
            for node in nodes:
                self._name(node, "n" if node.kind is VOID else "v")
        returning = returning_blocks(graph)
        views = [
            BlockView(
                self._names[block],
                [self._line(node) for node in nodes],
                [self._names[successor] for successor in block.successors],
                isinstance(block.terminator, IfNode),
                block.is_cold or block not in returning,
            )
            for block, nodes in blocks.items()
        ]
        self.phases.append(Snapshot(phase, None if views == self._latest else views))
        self._latest = views

    def _name(self, part: Node | Block, prefix: str) -> None:
        if part not in self._names:
            self._names[part] = f"{prefix}{self._counts[prefix]}"
            self._counts[prefix] += 1

    def _line(self, node: Node) -> int:
        name, text = self._names[node], format_node(node, self._names, _spell)
        if (node, text) not in self._numbers:
            self._numbers[node, text] = len(self.lines)
            if isinstance(node, ConstantNode) and node.kind.is_float:  # Its field is bits.
                shown = f"{name} = {text}  // {to_float(node.kind, node.value):.9g}"
            else:
                shown = text if node.kind is VOID else f"{name} = {text}"
            self.lines.append((name, Row.at(node.position, shown)))
        return self._numbers[node, text]


def _spell(symbol: Symbol) -> str:
    return short_name(symbol) if isinstance(symbol, JavaMethod) else brief(symbol)

"""Watches each graph go through the phases."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.graph.text import format_node, number_nodes
from graal_py.meta.arithmetic import to_float
from graal_py.meta.kinds import VOID
from graal_py.meta.types import JavaMethod
from graal_py.nodes.control import IfNode
from graal_py.nodes.values import ConstantNode
from graal_py.phases.pipeline import Phase
from graal_py_hotspot_hsail.tooling.explorer.findings import Findings
from graal_py_hotspot_hsail.tooling.explorer.listings import Row, is_users, places


@dataclass
class BlockView:
    name: str
    rows: list[Row]
    successors: list[int]
    is_branch: bool  # Its first successor is then for true, and its second for false.
    is_cold: bool


@dataclass
class Snapshot:
    phase: str
    added: int  # Numbers of nodes.
    removed: int
    blocks: list[BlockView] | None  # None if the phase changed nothing.


@dataclass
class History:
    graph: Graph
    method: JavaMethod
    snapshots: list[Snapshot] = field(default_factory=list)
    findings: Findings = field(default_factory=Findings)
    _nodes: set[Node] = field(default_factory=set)
    _text: list[str] = field(default_factory=list)

    def record(self, phase: Phase) -> None:
        name = getattr(phase, "func", phase).__name__.strip("_").replace("_", " ")
        self.findings.update(phase, name, self.graph)
        nodes = set(self.graph.nodes(Node))
        added = nodes - self._nodes if self.snapshots else set()
        blocks = list(_blocks(self.graph, added))
        text = [row.text for block in blocks for row in block.rows]
        changed = None if text == self._text else blocks
        self.snapshots.append(Snapshot(name, len(added), len(self._nodes - nodes), changed))
        self._nodes, self._text = nodes, text

    def methods(self) -> list[JavaMethod]:
        """Its own, and those inlined into it."""
        return [self.method, *(call.callee for call in self.graph.inlining_log if call.inlined)]


class Recording:
    """An observer of the pipeline. It passes over the graphs of the JDK and of the runtime."""

    def __init__(self, root: JavaMethod) -> None:
        self._root = root
        self._histories: dict[tuple[JavaMethod, bool], History] = {}

    def __call__(self, phase: Phase, graph: Graph) -> None:
        method = graph.method
        if method and (method is self._root or is_users(method)):
            history = self._histories.get(key := (method, graph.is_kernel))
            # A new class may upset what the parser assumed, and the method is then parsed again.
            if history is None or history.graph is not graph:
                history = self._histories[key] = History(graph, method)
            history.record(phase)

    @property
    def histories(self) -> list[History]:
        return list(self._histories.values())


def _blocks(graph: Graph, added: set[Node]) -> Iterator[BlockView]:
    names, blocks = number_nodes(graph), graph.blocks()
    index = {block: i for i, block in enumerate(blocks)}
    for block in blocks:
        rows = []
        for node in block.nodes():
            result = "" if node.kind is VOID else f"{names[node]} = "
            style = "added" if node in added else ""
            text = result + format_node(node, names)
            if isinstance(node, ConstantNode) and node.kind.is_float:  # Its field is bits.
                text += f"  // {to_float(node.kind, node.value):.9g}"
            rows.append(Row(text, places(node.position), style))
        successors = [index[successor] for successor in block.successors]
        is_branch = isinstance(block.terminator, IfNode)
        yield BlockView(names[block], rows, successors, is_branch, block.is_cold)

"""Adds nodes to a graph, folding as it goes."""

from __future__ import annotations

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node
from graal_py.meta.kinds import JavaKind
from graal_py.meta.types import SourcePosition
from graal_py.nodes.values import ConstantNode, constant


class Builder:
    """Inserts into `block`, before the node `before` or else at the end."""

    def __init__(
        self,
        graph: Graph,
        block: Block,
        before: Node | None = None,
        position: SourcePosition | None = None,
    ) -> None:
        self.graph = graph
        self.block = block
        self.before = before
        self.position = position
        self.added = 0

    @classmethod
    def at(cls, graph: Graph, node: Node) -> Builder:
        """Make a builder for code that is to take a node's place."""
        return cls(graph, node.home, node, node.position)

    def add(self, node: Node) -> Node:
        """Add the canonical form of a tree of loose nodes. A node in a block is left as it is."""
        node = self.simplify(node)
        if node.block:
            return node
        if isinstance(node, ConstantNode):
            return self.graph.add_constant(node)
        node.position = node.position or self.position
        self.added += 1
        return self.block.insert(node, self.before)

    def simplify(self, node: Node) -> Node:
        """Add a loose node's inputs, and return its canonical form, which may still be loose."""
        while node.block is None:
            for value in node.inputs():
                if value.block is None:
                    self._add_inputs(node)
                    break
            if (simpler := node.canonical()) is node:
                break
            node = simpler
        return node

    def _add_inputs(self, node: Node) -> None:
        added = {value: self.add(value) for value in dict.fromkeys(node.inputs())}
        node.map_inputs(added.__getitem__)
        node.stamp = node.infer_stamp()

    def constant(self, kind: JavaKind, value: int) -> Node:
        return self.add(constant(kind, value))

    def end(self, terminator: ControlNode) -> list[Block]:
        """End the block, and return the successors that it can really go to."""
        self.add(terminator)
        return self.block.successors

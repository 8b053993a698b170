"""Finds the values that are the same in every iteration of a loop."""

from __future__ import annotations

from graal_py.graph.cfg import Loop
from graal_py.graph.graph import Block
from graal_py.graph.node import Node, PureNode
from graal_py.nodes.locations import place_of, survives, written_in


class Invariants:
    """Holds the values that are made before a loop, and those that it computes or reads from such.

    A read counts only if nothing in the loop may write its place. An invariant node may still need
    the guards before it, so it cannot simply be moved out.
    """

    def __init__(self, loop: Loop[Block]) -> None:
        self._loop = loop
        self._inside: set[Node] = set()
        self._written = written_in(loop.blocks)
        for block in loop.blocks:  # Each comes after its dominators, so inputs come first.
            for node in block.body():
                if all(value in self for value in node.inputs()) and self.follows_inputs(node):
                    self._inside.add(node)

    def follows_inputs(self, node: Node) -> bool:
        """Tell whether a node has the same value throughout the loop if its inputs have."""
        place = place_of(node)
        return isinstance(node, PureNode) or bool(place and survives(place, self._written))

    def __contains__(self, value: Node) -> bool:
        return value in self._inside or value.home not in self._loop.blocks

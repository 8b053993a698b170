"""Moves a loop's invariant reads and speculations out of it.

A speculation may fail early, since the launch is then undone. So no iteration need be peeled, and
the loop stays whole, as `spread_rows` needs it. A loop that would not run at all is skipped first.
"""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node
from graal_py.graph.ssa import add_definitions
from graal_py.loops.cloning import copy_node, repeat_conditions_outside
from graal_py.loops.hoisting import preconditions
from graal_py.loops.invariance import Invariants
from graal_py.loops.shape import always_run, ensure_preheader
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, IfNode
from graal_py_hotspot_hsail.jvm.inplace.nodes import SpeculationNode

_ROUNDS = 2


def hoist_speculations(graph: Graph) -> Iterator[None]:
    """Hoist from the innermost loops outwards, and again once the new tests may have folded."""
    for _ in range(_ROUNDS if graph.cfg().loops else 0):
        for header in [loop.header for loop in reversed(graph.cfg().loops)]:
            loop = (cfg := graph.cfg()).innermost_loop[header]
            if not loop.irreducible:
                _hoist(graph, cfg, loop)
        yield


def move_before(graph: Graph, node: Node, place: Node) -> None:
    """Move a read or a computation to an earlier place, with speculations that make it harmless."""
    for condition in preconditions(node) or ():
        Builder.at(graph, place).add(SpeculationNode(condition))
    place.home.move_here(node, place)


def _hoist(graph: Graph, cfg: ControlFlowGraph[Block], loop: Loop[Block]) -> None:
    invariants, blocks = Invariants(loop), list(always_run(cfg, loop))[::-1]
    before = ensure_preheader(loop)
    inside = {node for block in loop.blocks for node in block.nodes()}
    for block in blocks:
        for node in block.body():
            is_safe = node in invariants and preconditions(node) is not None
            if (is_safe or isinstance(node, SpeculationNode)) and inside.isdisjoint(node.inputs()):
                move_before(graph, node, before.terminator)
                inside.remove(node)
        if any(after not in loop.blocks for after in block.successors):
            if block is not loop.header or not _can_skip(block):
                return  # What follows may rely on the loop not having ended here.
            before = _skip_if_empty(graph, loop, before)


def _can_skip(header: Block) -> bool:
    return isinstance(header.terminator, IfNode) and all(
        node.speculatable for node in header.body()
    )


def _skip_if_empty(graph: Graph, loop: Loop[Block], before: Block) -> Block:
    """Make the header's test once before the loop, and return the new preheader."""
    header, test = loop.header, loop.header.terminator
    assert isinstance(test, IfNode)
    repeat_conditions_outside([header])
    first: dict[Node, Node] = {phi: phi.values[before] for phi in header.phis()}
    for node in header.body():
        first[node] = Builder.at(graph, before.terminator).add(
            copy_node(node, lambda value: first.get(value, value))
        )
    (exit,) = (after for after in test.successors if after not in loop.blocks)
    entering, skipping = Block(header.is_cold), Block(header.is_cold)
    entering.take_tail(before.terminator)
    skipping.insert(GotoNode(exit))
    ways = (skipping if after is exit else entering for after in test.successors)
    before.insert(IfNode(first.get(test.condition, test.condition), *ways))
    for phi in exit.phis():
        phi.set_value(skipping, phi.values[header])
    for value, at_first in first.items():
        add_definitions(value, {skipping: at_first})
    return entering

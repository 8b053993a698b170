"""Finds the blocks that matter in a reducible loop: preheader, latches and those always run."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block
from graal_py.graph.node import Node, PhiNode
from graal_py.nodes.control import GotoNode


def latches(loop: Loop[Block]) -> list[Block]:
    """Return the blocks that go back to the header."""
    return [source for source in loop.header.predecessors if source in loop.blocks]


def always_run(cfg: ControlFlowGraph[Block], loop: Loop[Block]) -> Iterator[Block]:
    """Yield the blocks that every whole iteration runs, from the last up to the header."""
    block = reduce(cfg.common_dominator, latches(loop))
    while block in loop.blocks:
        yield block
        block = cfg.immediate_dominator[block]


def ensure_preheader(loop: Loop[Block]) -> Block:
    """Return the one block that enters a loop and leads nowhere else, making it if there is none.

    The loop stays valid, but those around it and the ControlFlowGraph do not know a new block.
    """
    header = loop.header
    entries = [source for source in header.predecessors if source not in loop.blocks]
    if len(entries) == 1 and isinstance(entries[0].terminator, GotoNode):
        return entries[0]
    preheader = Block(header.is_cold)
    preheader.insert(GotoNode(header))
    for phi in reversed(header.phis()):
        arriving = {source: phi.values[source] for source in entries}
        start, *others = dict.fromkeys(arriving.values())
        if others:
            start = preheader.add_phi(PhiNode(phi.kind, arriving))
        phi.set_value(preheader, start)
    for source in entries:
        source.redirect(header, preheader)
    return preheader


def open_phi(header: Block, preheader: Block, start: Node) -> PhiNode:
    """Add a phi to a loop that is being built. Its stamp allows for whatever the latch brings."""
    phi = header.insert(PhiNode(start.kind))
    phi.set_value(preheader, start)
    return phi

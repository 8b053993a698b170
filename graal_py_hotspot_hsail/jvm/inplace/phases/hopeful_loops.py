"""Puts before a loop a copy that never asks the JVM, and that leaves the rest to it if it would.

A row of pixels has had an effect from its second pixel on. Each virtual call then needs a way to
the JVM and back, through which all its arguments escape. But an iteration that has had no effect
of its own can start again in the original loop, so the copy needs no such way.
"""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.cfg import Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.loops.cloning import peel, size_of
from graal_py.loops.shape import latches
from graal_py.nodes.control import GotoNode
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import cut_before
from graal_py_hotspot_hsail.jvm.inplace.phases.effects import Leaving, trace_iteration
from graal_py_hotspot_hsail.jvm.inplace.phases.hand_backs import surprising_receiver

_MAX_LOOP = 2500  # Nodes.


def add_hopeful_loop(graph: Graph) -> Iterator[None]:
    """Copy the one loop whose iterations make the most virtual calls before their first effect."""
    loops = graph.cfg().loops if graph.is_kernel else []
    ways_out = {
        loop: _ways_out(graph, loop)
        for loop in loops
        if not loop.irreducible and size_of(loop) <= _MAX_LOOP
    }
    gains = {
        loop: sum(map(bool, map(surprising_receiver, ways))) for loop, ways in ways_out.items()
    }
    if any(gains.values()):
        loop = max(gains, key=gains.__getitem__)
        _add_copy(loop, ways_out[loop])
        graph.remove_unreachable()
        yield


def _ways_out(graph: Graph, loop: Loop[Block]) -> list[Node]:
    states = trace_iteration(graph, loop)
    return [node for node, is_dirty in states.items() if isinstance(node, Leaving) and not is_dirty]


def _add_copy(loop: Loop[Block], ways_out: list[Node]) -> None:
    (copies,) = peel(loop, 1)
    header, start, again = loop.header, copies[loop.header.terminator].home, Block()
    twins = {phi: twin for phi in header.phis() if isinstance(twin := copies[phi], PhiNode)}
    for latch in [copies[block.terminator].home for block in latches(loop)]:
        values = {twin: phi.values[latch] for phi, twin in twins.items()}
        latch.redirect(header, start)
        for twin, value in values.items():
            twin.set_value(latch, value)
    again.insert(GotoNode(header))
    for phi, twin in twins.items():
        phi.set_value(again, twin)
    for node in ways_out:
        cut_before(copies[node], GotoNode(again))

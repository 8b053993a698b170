"""Computes before a loop the values that all its iterations share.

A device's own compiler would do so too, but only once the code is widened. Until then, a value that
comes out of a loop which lanes leave at different times must be taken to differ between them.
"""

from __future__ import annotations

from graal_py.graph.cfg import ControlFlowGraph
from graal_py.graph.graph import Block, Graph
from graal_py.loops.shape import ensure_preheader
from graal_py.nodes.locations import place_of, survives, written_in
from graal_py.nodes.objects import LoadFieldNode


def hoist_invariants(graph: Graph) -> None:
    cfg = _with_preheaders(graph)
    for loop in reversed(cfg.loops):
        before = cfg.immediate_dominator[loop.header]
        for node in () if loop.irreducible else [n for block in loop.blocks for n in block.body()]:
            if node.speculatable and not any(value.home in loop.blocks for value in node.inputs()):
                before.move_here(node, before.terminator)


def hoist_field_reads(graph: Graph) -> None:
    """Read before a loop each field that it cannot change, if the object is known to have it.

    That is so once another field of the same class has been read from the object. Peeling would
    leave a read that is under a condition, and lanes would then gather it in each iteration.
    """
    cfg = _with_preheaders(graph)
    for loop in reversed(cfg.loops):
        before, written = cfg.immediate_dominator[loop.header], written_in(loop.blocks)
        for node in () if loop.irreducible else [n for block in loop.blocks for n in block.body()]:
            place = place_of(node)
            if isinstance(node, LoadFieldNode) and place and survives(place, written):
                earlier = (
                    other.field.holder
                    for other in node.object.usages
                    if isinstance(other, LoadFieldNode) and cfg.dominates(other.home, before)
                )
                if any(holder.is_subtype_of(node.field.holder) for holder in earlier):
                    before.move_here(node, before.terminator)


def _with_preheaders(graph: Graph) -> ControlFlowGraph[Block]:
    for loop in graph.cfg().loops:
        if not loop.irreducible:
            ensure_preheader(loop)
    return graph.cfg()

"""Computes before a loop the pure values that all its iterations share.

A device's own compiler would do so too, but only once the code is widened. Until then, a value that
comes out of a loop which lanes leave at different times must be taken to differ between them.
"""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.loops.shape import ensure_preheader


def hoist_invariants(graph: Graph) -> None:
    for loop in graph.cfg().loops:
        if not loop.irreducible:
            ensure_preheader(loop)
    cfg = graph.cfg()
    for loop in reversed(cfg.loops):
        before = cfg.immediate_dominator[loop.header]
        for node in () if loop.irreducible else [n for block in loop.blocks for n in block.body()]:
            if node.speculatable and not any(value.home in loop.blocks for value in node.inputs()):
                before.move_here(node, before.terminator)

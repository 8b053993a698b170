"""Guesses how often each block of a graph runs, from its shape alone."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from graal_py.graph.cfg import Loop
from graal_py.graph.graph import Block, Graph
from graal_py_hotspot_hsail.compiler.heap_effects import returning_blocks

_TRIPS = 4  # A guess for every loop.


class Heat(NamedTuple):
    """The heat of some code says how often it runs for one run of what contains it."""

    runs: float = 1
    loop_depth: int = 0
    is_cold: bool = False  # It runs only on the way to an exception.

    def within(self, outer: Heat) -> Heat:
        depth = self.loop_depth + outer.loop_depth
        return Heat(self.runs * outer.runs, depth, self.is_cold or outer.is_cold)


def block_heats(graph: Graph) -> dict[Block, Heat]:
    """Give each block its heat, taking all the ways of a branch, and out of a loop, to be alike.

    A way that can only fail takes nothing from the others.
    """
    cfg, returning = graph.cfg(), returning_blocks(graph)
    exits = {
        loop: sum(
            s not in loop.blocks and s in returning for b in loop.blocks for s in b.successors
        )
        for loop in cfg.loops
    }
    entries: dict[Loop[Block], float] = {}
    runs = defaultdict(float, {graph.entry: 1.0})
    heats = {}
    for block in cfg.blocks:
        if (loop := cfg.innermost_loop.get(block)) and loop.header is block:
            entries[loop] = runs[block]
            runs[block] *= _TRIPS
        heats[block] = Heat(runs[block], cfg.loop_depth(block), block not in returning)
        ways = dict.fromkeys(block.successors)
        staying = [way for way in ways if not loop or way in loop.blocks]
        for way in ways:
            if loop and way not in staying:
                runs[way] += entries[loop] / max(exits[loop], 1)
            else:
                runs[way] += heats[block].runs / max(sum(s in returning for s in staying), 1)
    return heats

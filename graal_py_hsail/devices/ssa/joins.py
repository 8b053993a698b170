"""Finds the joins at which a branch's own condition tells the arriving lanes from the waiting.

A blend can then use that condition, which is a vector already, and need not spread out a mask.
"""

from __future__ import annotations

from collections.abc import Sequence

from graal_py.graph.cfg import ControlFlowGraph
from graal_py_hsail.devices.ssa.form import Value
from graal_py_hsail.devices.ssa.regions import Edge, Region


def deciding_conditions(regions: Sequence[Region]) -> dict[Edge, tuple[Value, list[int]]]:
    """Map edges into joins to a selector, and the cases that only that edge's lanes have."""
    cfg = ControlFlowGraph(regions[0])
    found = {}
    for join, sources in cfg.predecessors.items():
        fork = cfg.immediate_dominator[join]
        # Lanes that leave a loop met the fork on different trips.
        if fork.selector is None or any(r.loop is not join.loop for r in (fork, *sources)):
            continue
        if any(source.index > join.index for source in sources):
            continue
        arms = [_arm(cfg, fork, source, join) for source in sources]
        for source, arm in zip(sources, arms, strict=True):
            if arm and all(arms) and arms.count(arm) == 1:
                found[source.edges[source.successors.index(join)]] = fork.selector, arm.cases
    return found


def _arm(cfg: ControlFlowGraph[Region], fork: Region, source: Region, join: Region) -> Edge | None:
    """Find the edge by which every lane that goes from `source` to the join has left the fork."""
    if source is fork:
        return fork.edges[fork.successors.index(join)]
    for edge in fork.edges:
        if cfg.predecessors[edge.target] == [fork] and cfg.dominates(edge.target, source):
            return edge
    return None

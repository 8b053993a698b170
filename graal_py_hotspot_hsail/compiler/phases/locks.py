"""Keeps a lock on a library's cold path from making a whole kernel serial."""

from __future__ import annotations

from graal_py.graph.graph import Block, Graph
from graal_py.java.context import Context
from graal_py.meta.types import Provenance
from graal_py.nodes.control import TrapNode
from graal_py.nodes.objects import MonitorEnterNode

LIBRARY_LOCK = "a library takes a lock"


def trap_library_locks(context: Context, graph: Graph) -> None:
    """Make a trap of each lock that is left in a library, if a launch can be redone."""
    if context.compilation is None or context.compilation.expects_library_locks:
        return
    for lock in graph.nodes(MonitorEnterNode):
        if lock.position and lock.position.method.holder.provenance is not Provenance.USER:
            head = lock.home
            Block().take_tail(lock)
            head.insert(TrapNode(LIBRARY_LOCK, "")).position = lock.position
    graph.remove_unreachable()

"""Watches each graph go through the phases."""

from __future__ import annotations

from dataclasses import dataclass, field

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.lir.lir import LIR
from graal_py.meta.types import JavaMethod
from graal_py.phases.pipeline import Phase
from graal_py_hotspot_hsail.tooling.explorer.findings import Findings
from graal_py_hotspot_hsail.tooling.explorer.listings import is_users
from graal_py_hotspot_hsail.tooling.explorer.snapshots import Snapshots

_LIBRARY_NODES = 8_000  # As parsed, in all the library's graphs that the page shows.


@dataclass(eq=False)
class History:
    """A history is what has been recorded of one kernel or function."""

    graph: Graph
    method: JavaMethod
    is_users: bool
    is_shown: bool  # If not, it has findings but no snapshots.
    findings: Findings
    snapshots: Snapshots = field(default_factory=Snapshots)

    def record(self, phase: Phase) -> None:
        name = phase.__name__.replace("_", " ")
        self.findings.update(phase, name, self.graph)
        if self.is_shown:
            self.snapshots.take(name, self.graph)

    def methods(self) -> list[JavaMethod]:
        """List its own method, and those that were inlined into it."""
        return [self.method, *(call.callee for call in self.graph.inlining_log if call.inlined)]


class Recording:
    """Observes the pipeline, and keeps a history of each graph.

    A program may reach thousands of the JDK's methods. Only those that are parsed first, which are
    the nearest to the user's code, get snapshots.
    """

    def __init__(self, root: JavaMethod) -> None:
        self._root = root
        self._histories: dict[tuple[JavaMethod, bool], History] = {}
        self._room = _LIBRARY_NODES

    def __call__(self, phase: Phase, graph: Graph) -> None:
        if method := graph.method:
            history = self._histories.get(key := (method, graph.is_kernel))
            # A new class may upset what the parser assumed, and the method is then parsed again.
            if history is None or history.graph is not graph:
                is_own = method is self._root or is_users(method)
                is_shown = history.is_shown if history else is_own or self._admit(graph)
                history = History(graph, method, is_own, is_shown, Findings(follows_all=is_own))
                self._histories[key] = history
            history.record(phase)

    def history_of(self, lir: LIR) -> History:
        """Find the graph that a function was generated from. Overloads differ only in positions."""
        positions = (op.position for block in lir.blocks for op in block.ops if op.position)
        for position in positions:
            *_, outermost = position.chain()
            return self._histories[outermost.method, lir.is_kernel]
        return next(h for h in self._histories.values() if h.graph.name == lir.name)

    def _admit(self, graph: Graph) -> bool:
        self._room -= sum(1 for _ in graph.nodes(Node))
        return self._room >= 0

"""Builds a module's call graph, and finds which of its functions recurse."""

from __future__ import annotations

from dataclasses import dataclass, field

from graal_py.graph.cfg import ControlFlowGraph, reverse_postorder
from graal_py_hsail.asm.module import Module


@dataclass(eq=False, repr=False)
class _Node:
    name: str
    successors: list[_Node] = field(default_factory=list)


class CallGraph:
    def __init__(self, module: Module) -> None:
        self._nodes = {name: _Node(name) for name in module.functions}
        for name, function in module.functions.items():
            callees = (callee for callee in function.callees if callee not in module.imports)
            self._nodes[name].successors = [self._nodes[callee] for callee in callees]
        graph = ControlFlowGraph(_Node("", list(self._nodes.values())))
        self._callees_first = [node.name for node in graph.blocks[:0:-1]]
        cycles = [[node.name for node in loop.blocks] for loop in graph.loops if not loop.parent]
        # For each recursive function, all that both reach it and are reached by it.
        self.cycles = {name: cycle for cycle in cycles for name in cycle}

        pending = [self._nodes[name] for name in self.cycles]
        self.reaches_cycle: set[str] = set()
        while pending:
            node = pending.pop()
            if node is not graph.entry and node.name not in self.reaches_cycle:
                self.reaches_cycle.add(node.name)
                pending += graph.predecessors[node]

    def reachable(self, name: str) -> list[str]:
        """List a function and all that it may call, callers first."""
        return [node.name for node in reverse_postorder(self._nodes[name])]

    def count_chains(self) -> int:
        """Count the chains of calls from the function that has the most. A cycle is one link."""
        chains: dict[str, int] = {}
        for name in self._callees_first:
            group = self.cycles.get(name, [name])
            if name == group[0]:  # The last of a cycle to be met, after all that the cycle calls.
                callees = [callee for member in group for callee in self._nodes[member].successors]
                count = 1 + sum(chains.get(callee.name, 0) for callee in callees)
                chains |= dict.fromkeys(group, count)
        return max(chains.values(), default=0)

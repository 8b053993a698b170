"""Makes a counted loop's speculations once, before it starts (loop predication).

A bounds check that holds for the first and the last index holds for all between. A speculation may
fail early, since the JVM then runs the item from its start, so the loop needs no checked copy.
"""

from __future__ import annotations

from functools import reduce

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node
from graal_py.loops.cloning import copy_node
from graal_py.loops.counters import Counter, find_counters
from graal_py.loops.shape import always_run, ensure_preheader
from graal_py.meta.kinds import INT
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import IfNode
from graal_py.nodes.integer import IntegerAddNode
from graal_py.nodes.logic import (
    IntegerBelowNode,
    IntegerLessThanNode,
    LogicNegationNode,
    LogicOrNode,
    equals,
)
from graal_py.nodes.values import constant
from graal_py_hotspot_hsail.jvm.inplace.nodes import SpeculationNode


def predicate_loops(graph: Graph) -> None:
    """Move the speculations out of each innermost loop that only its counter usually ends.

    Invariants should have been hoisted first.
    """
    cfg = graph.cfg()
    for loop in (loop for loop in cfg.loops if not loop.children):
        exits = [
            b for b in loop.blocks for to in b.successors if not (to in loop.blocks or to.is_cold)
        ]
        for counter in find_counters(cfg, loop):
            if exits == [counter.test.home] and counter.step == 1 and counter.phi.kind is INT:
                _Predication(graph, cfg, loop, counter).apply()


class _Predication:
    def __init__(
        self, graph: Graph, cfg: ControlFlowGraph[Block], loop: Loop[Block], counter: Counter
    ) -> None:
        self._graph, self._loop, self._counter = graph, loop, counter
        # For each block that all iterations run or none, the conditions under which none does.
        self._skipped_if: dict[Block, list[Node]] = {
            block: [] for block in always_run(cfg, loop) if cfg.dominates(counter.body, block)
        }
        for block in list(loop.blocks)[1:]:
            source, *others = block.predecessors
            branch, is_known = source.terminator, source in self._skipped_if and not others
            if is_known and isinstance(branch, IfNode) and self._is_fixed(test := branch.condition):
                skips = LogicNegationNode(test) if block is branch.if_true else test
                self._skipped_if[block] = [*self._skipped_if[source], skips]

    def _is_fixed(self, value: Node) -> bool:
        return value.home not in self._loop.blocks

    def _counts(self, value: Node) -> bool:
        return self._counter.leads(value, self._is_fixed)

    def _index_in(self, condition: Node) -> Node | None:
        """Return what a condition compares, if it holds for one unbroken range of its values."""
        match condition:
            case IntegerBelowNode(x, y):
                return x if self._counts(x) and self._is_fixed(y) else None
            case IntegerLessThanNode(x, y) | LogicNegationNode(IntegerLessThanNode(x, y)):
                pairs = (x, y), (y, x)
                return next((a for a, b in pairs if self._counts(a) and self._is_fixed(b)), None)
        return None

    def _at(self, b: Builder, value: Node, count: Node) -> Node:
        """Compute before the loop what a value is when the counter has some count."""
        if value is self._counter.phi:
            return count
        if self._is_fixed(value):
            return value
        return b.add(copy_node(value, lambda each: self._at(b, each, count)))

    def apply(self) -> None:
        counter = self._counter
        guards = [
            guard
            for block in self._loop.blocks
            for guard in (block.body() if block in self._skipped_if else ())
            if isinstance(guard, SpeculationNode)
            if self._is_fixed(guard.condition) or self._index_in(guard.condition)
        ]
        is_leading = len(counter.body.predecessors) == 1
        if not (guards and is_leading and self._is_fixed(counter.limit)):
            return
        b = Builder.at(self._graph, ensure_preheader(self._loop).terminator)
        first, limit = counter.start, counter.limit
        last = b.add(IntegerAddNode(limit, constant(INT, -counter.slack)))
        is_empty = (
            LogicNegationNode(IntegerLessThanNode(first, limit))
            if counter.slack
            else IntegerLessThanNode(limit, first)
        )
        never = b.add(is_empty)
        if not counter.slack:  # Or the counter would wrap.
            b.add(SpeculationNode(LogicNegationNode(equals(limit, INT.max))))
        for guard in guards:
            excuses = [
                never,
                *self._skipped_if[guard.home],
            ]
            needs = [self._at(b, guard.condition, count) for count in (first, last)]
            if (index := self._index_in(guard.condition)) and index is not counter.phi:
                wraps = IntegerLessThanNode(self._at(b, index, last), self._at(b, index, first))
                needs.append(LogicNegationNode(wraps))
            if index and isinstance(guard.condition, IntegerBelowNode):
                needs.append(IntegerLessThanNode(constant(INT, -1), self._at(b, index, first)))
            fails = reduce(LogicOrNode, list[Node](map(LogicNegationNode, needs)))
            b.add(SpeculationNode(reduce(LogicOrNode, [LogicNegationNode(fails), *excuses])))
            guard.home.remove(guard)

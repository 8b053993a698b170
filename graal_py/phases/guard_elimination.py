"""Folds the conditions that are decided by dominating guards and branches, or by loop bounds."""

from __future__ import annotations

from collections import defaultdict

from graal_py.graph.cfg import Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.graph.stamps import Stamp
from graal_py.loops.counters import Counter, Induction, find_counters, find_inductions
from graal_py.loops.trips import trip_count
from graal_py.meta.kinds import INT, LONG
from graal_py.nodes.control import GuardNode, IfNode
from graal_py.nodes.logic import (
    CompareNode,
    ConditionalNode,
    IntegerBelowNode,
    IntegerLessThanNode,
    LogicNegationNode,
    LogicOrNode,
)
from graal_py.nodes.values import ConstantNode, logic_constant
from graal_py.phases.ranges import Ranges


def eliminate_guards(graph: Graph) -> None:
    """Replace each condition whose outcome is known by a constant, for the canonicalizer to fold.

    Values should be numbered first, since an operand is known by its node.
    """
    cfg, facts = graph.cfg(), _Facts()
    loops = {loop.header: loop for loop in cfg.loops}
    arriving: dict[PhiNode, list[Stamp]] = defaultdict(list)
    stepping: dict[Block, list[tuple[Induction, int]]] = defaultdict(list)
    for block, entering in cfg.walk_dominator_tree():
        if not entering:
            facts.leave()
            continue
        facts.enter(block)
        if block in loops:
            for counter in find_counters(cfg, loops[block]):
                facts.ranges.count(counter)
                stepping[counter.body] += _beside(counter, loops[block])
        for induction, steps in stepping.pop(block, ()):
            facts.ranges.follow(induction, steps)
        for node in block.nodes():
            if isinstance(node, GuardNode | IfNode | ConditionalNode):
                if (decided := facts.decide(node.condition)) is not None:
                    node.replace_input(node.condition, graph.add_constant(logic_constant(decided)))
                elif isinstance(node, GuardNode):
                    facts.learn(node.condition, True)
            if isinstance(node, PhiNode):
                facts.ranges.merge(node, arriving[node])
            else:
                facts.ranges.sharpen(node, 0)
        for successor in dict.fromkeys(block.successors):
            for phi in successor.phis():
                if phi.kind is INT or phi.kind is LONG:
                    arriving[phi].append(facts.stamp_on_edge(block, successor, phi.values[block]))


def _beside(counter: Counter, loop: Loop[Block]) -> list[tuple[Induction, int]]:
    """Return the other induction variables, each with its most steps where the test passed."""
    others = [induction for induction in find_inductions(loop) if induction.phi is not counter.phi]
    if others and len(counter.body.predecessors) == 1:
        count = trip_count(counter)
        if (bounds := count and count.bounds()) and bounds.high:
            return [(induction, bounds.high - 1) for induction in others]
    return []


class _Facts:
    """Records what holds at the current place of a walk over the dominator tree."""

    def __init__(self) -> None:
        self.ranges = Ranges()
        self._known: dict[object, bool] = {}
        self._marks: list[tuple[int, int]] = []

    def enter(self, block: Block) -> None:
        self._marks.append((len(self._known), self.ranges.mark()))
        if len(block.predecessors) == 1 and (edge := _edge(next(iter(block.predecessors)), block)):
            self.learn(*edge)

    def leave(self) -> None:
        size, mark = self._marks.pop()
        while len(self._known) > size:
            self._known.popitem()
        self.ranges.restore(mark)

    def learn(self, condition: Node, holds: bool) -> None:
        match condition:
            case LogicNegationNode(x):
                self.learn(x, not holds)
            case LogicOrNode(x, y) if not holds:
                self.learn(x, False)
                self.learn(y, False)
            case _:
                self._known.setdefault(_key(condition), holds)
                self.ranges.assume(condition, holds)

    def decide(self, condition: Node) -> bool | None:
        if (known := self._known.get(_key(condition))) is not None:
            return known
        match condition:
            case LogicNegationNode(x):
                return None if (known := self.decide(x)) is None else not known
            case LogicOrNode(x, y):
                outcomes = self.decide(x), self.decide(y)
                return True if True in outcomes else None if None in outcomes else False
            case CompareNode(x, y) if x.kind is INT or x.kind is LONG:
                lowest = self.ranges.sharpen(x).low
                self.ranges.sharpen(y)
                less = self._known.get((IntegerLessThanNode, x, y))
                if isinstance(condition, IntegerBelowNode) and less and lowest >= 0:
                    return True
                if isinstance(folded := condition.canonical(), ConstantNode):
                    return bool(folded.value)
        return None

    def stamp_on_edge(self, source: Block, target: Block, value: Node) -> Stamp:
        edge = _edge(source, target)
        return self.ranges.stamp_if(*edge, value) if edge else self.ranges.sharpen(value)


def _key(condition: Node) -> object:
    return condition.value_key() if isinstance(condition, CompareNode) else condition


def _edge(source: Block, target: Block) -> tuple[Node, bool] | None:
    """Return the condition that leads from one block to the next, and whether it holds."""
    branch = source.terminator
    if isinstance(branch, IfNode) and branch.if_true is not branch.if_false:
        return branch.condition, target is branch.if_true
    return None

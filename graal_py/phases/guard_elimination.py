"""Folds the conditions that a dominating guard or branch has already decided."""

from __future__ import annotations

from collections.abc import Iterator

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node
from graal_py.nodes.control import GuardNode, IfNode
from graal_py.nodes.logic import ConditionalNode, LogicNegationNode, LogicOrNode
from graal_py.nodes.values import logic_constant


def eliminate_guards(graph: Graph) -> None:
    """Wants numbered values, since it knows a condition by its node. Leaves constants to fold."""
    known: dict[Node, bool] = {}
    sizes: list[int] = []
    for block, entering in graph.cfg().walk_dominator_tree():
        if not entering:
            for _ in range(len(known) - sizes.pop()):
                known.popitem()
            continue
        sizes.append(len(known))
        for condition, value in _decided_on_entry(block):
            _learn(known, condition, value)
        for node in block.nodes():
            if isinstance(node, GuardNode | IfNode | ConditionalNode):
                core, negated = _strip(node.condition)
                if core in known:
                    decided = graph.add_constant(logic_constant(known[core] != negated))
                    node.replace_input(node.condition, decided)
                elif isinstance(node, GuardNode):
                    _learn(known, node.condition, True)


def _decided_on_entry(block: Block) -> Iterator[tuple[Node, bool]]:
    if len(block.predecessors) == 1:
        branch = next(iter(block.predecessors)).terminator
        if isinstance(branch, IfNode) and branch.if_true is not branch.if_false:
            yield branch.condition, block is branch.if_true


def _strip(condition: Node) -> tuple[Node, bool]:
    return (condition.x, True) if isinstance(condition, LogicNegationNode) else (condition, False)


def _learn(known: dict[Node, bool], condition: Node, value: bool) -> None:
    core, negated = _strip(condition)
    known.setdefault(core, value != negated)
    if isinstance(core, LogicOrNode) and value == negated:
        _learn(known, core.x, False)
        _learn(known, core.y, False)

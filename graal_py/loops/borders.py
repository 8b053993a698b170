"""Guesses that the row which a loop runs along is not itself at a border of its grid.

The tests for that are the same in each iteration. They are known by standing beside the tests for
the ends of the row, which the guesses of `Strides` have settled.
"""

from __future__ import annotations

from collections.abc import Callable

from graal_py.graph.cfg import ControlFlowGraph, Loop
from graal_py.graph.graph import Block
from graal_py.graph.node import Node
from graal_py.loops.strides import Strides
from graal_py.nodes.control import IfNode
from graal_py.nodes.logic import IntegerLessThanNode, LogicNegationNode, LogicOrNode


def assume_inner_row(
    cfg: ControlFlowGraph[Block],
    loop: Loop[Block],
    strides: Strides,
    is_fixed: Callable[[Node], bool],
) -> None:
    """Add to a loop's strides the outcomes that such tests have in the interior."""
    for node in (node for block in loop.blocks for node in block.body()):
        if isinstance(node, LogicOrNode) and strides.decide(node) is None:  # `i == 0 || j == 0`
            for fixed, other in (node.x, node.y), (node.y, node.x):
                if is_fixed(fixed) and not is_fixed(other) and strides.decide(other) is False:
                    strides.assumed[fixed] = False
    branches = [end for block in loop.blocks if isinstance(end := block.terminator, IfNode)]
    settled = [branch for branch in branches if strides.decide(branch.condition) is not None]
    for branch in branches:  # `if (i + d < 0) continue;` before a loop over the neighbours
        if is_fixed(branch.condition) and _tests_range(branch.condition):
            for arm, merge in branch.successors, branch.successors[::-1]:
                skips = len(arm.predecessors) == 1 < len(merge.predecessors)
                if skips and any(cfg.dominates(arm, inner.home) for inner in settled):
                    strides.assumed.setdefault(branch.condition, arm is branch.if_true)


def _tests_range(condition: Node) -> bool:
    if isinstance(condition, LogicOrNode | LogicNegationNode):
        return all(map(_tests_range, condition.inputs()))
    return isinstance(condition, IntegerLessThanNode)

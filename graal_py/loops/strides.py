"""Finds the ints that change by a constant from one iteration of a loop to the next."""

from __future__ import annotations

from collections.abc import Callable

from graal_py.graph.cfg import Loop
from graal_py.graph.graph import Block
from graal_py.graph.node import Node
from graal_py.loops.counters import find_inductions
from graal_py.meta.kinds import INT
from graal_py.nodes.integer import IntegerAddNode, IntegerMulNode, IntegerSubNode, LeftShiftNode
from graal_py.nodes.values import IntegerConstantNode


def find_strides(loop: Loop[Block], is_fixed: Callable[[Node], bool]) -> dict[Node, int]:
    """Give the stride of each sum of fixed values and multiples of induction variables.

    Like the ints themselves, a stride holds modulo 2^32.
    """
    strides: dict[Node, int] = {i.phi: i.step for i in find_inductions(loop) if i.phi.kind is INT}
    for node in (node for block in loop.blocks for node in block.body() if node.kind is INT):
        terms: list[tuple[Node, int]]
        match node:
            case IntegerAddNode(x, y):
                terms = [(x, 1), (y, 1)]
            case IntegerSubNode(x, y):
                terms = [(x, 1), (y, -1)]
            case IntegerMulNode(x, IntegerConstantNode(factor)):
                terms = [(x, factor)]
            case LeftShiftNode(x) if node.count is not None:
                terms = [(x, 1 << node.count)]
            case _:
                continue
        moving = [(term, factor) for term, factor in terms if not is_fixed(term)]
        if moving and all(term in strides for term, _ in moving):
            strides[node] = INT.wrap(sum(strides[term] * factor for term, factor in moving))
    return strides

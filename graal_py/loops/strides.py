"""Finds the ints that change by a constant from one iteration of a loop to the next.

Stencils and filters clamp or wrap their indices, or test for a border. Such an index has a stride
only in the interior of a row, so a loop's strides may rest on guesses, which a fast copy tests.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from graal_py.graph.cfg import Loop
from graal_py.graph.graph import Block
from graal_py.graph.node import Node, PhiNode
from graal_py.loops.counters import Counter, find_inductions
from graal_py.loops.invariance import Invariants
from graal_py.meta.kinds import INT, LONG
from graal_py.nodes.convert import IntegerConvertNode
from graal_py.nodes.integer import (
    AndNode,
    IntegerAddNode,
    IntegerMulNode,
    IntegerRemNode,
    IntegerSubNode,
    LeftShiftNode,
    XorNode,
)
from graal_py.nodes.intrinsics import Intrinsic, IntrinsicNode
from graal_py.nodes.logic import (
    ConditionalNode,
    IntegerEqualsNode,
    IntegerLessThanNode,
    LogicNegationNode,
    LogicOrNode,
)
from graal_py.nodes.objects import ArrayLengthNode, NewArrayNode, StoreIndexedNode
from graal_py.nodes.values import IntegerConstantNode, constant, logic_constant

_WIDEST_BORDER = 16  # A greater constant is taken for the end of a row.


class Guess(NamedTuple):
    """Says that a node equals `result` while `low <= value < high`, where the value's stride is 1.

    The bounds are longs. They and the result may be trees of loose nodes.
    """

    result: Node
    value: Node
    low: Node
    high: Node


class Strides(dict[Node, int]):
    """Gives the stride of each sum of fixed values and multiples of induction variables.

    Like the ints themselves, a stride holds modulo 2^32. With a counter, it also makes `guesses`
    about the iterations far from that counter's ends.
    """

    def __init__(
        self, loop: Loop[Block], is_fixed: Callable[[Node], bool], counter: Counter | None = None
    ) -> None:
        super().__init__((i.phi, i.step) for i in find_inductions(loop) if i.phi.kind is INT)
        self._is_fixed = is_fixed
        self.guesses: dict[Node, Guess] = {}
        self.assumed: dict[Node, bool] = {}  # The outcomes of some fixed conditions. See `borders`.
        for node in (node for block in loop.blocks for node in block.body()):
            if (
                counter
                and [*node.usages] != [counter.test]
                and (guess := self._guess(node, counter))
            ):
                self.guesses[node] = guess
            if node.kind is INT and (stride := self._stride_of(self.simpler(node))) is not None:
                self[node] = stride

    def simpler(self, node: Node) -> Node:
        """Return what a node equals where the guesses hold."""
        if isinstance(node, ConditionalNode) and (holds := self.decide(node.condition)) is not None:
            return node.if_true if holds else node.if_false
        return self.guesses[node].result if node in self.guesses else node

    def decide(self, condition: Node) -> bool | None:
        """Return the outcome of a condition, if the guesses settle it."""
        match self.simpler(condition):
            case _ if condition in self.assumed:
                return self.assumed[condition]
            case IntegerConstantNode(value):
                return bool(value)
            case LogicNegationNode(x):
                return None if (known := self.decide(x)) is None else not known
            case LogicOrNode(x, y):
                outcomes = self.decide(x), self.decide(y)
                return True if True in outcomes else None if None in outcomes else False
        return None

    def _stride_of(self, node: Node) -> int | None:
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
                return self.get(node)
        moving = [(x, factor) for x, factor in terms if x.block and not self._is_fixed(x)]
        if moving and all(term in self for term, _ in moving):
            return INT.wrap(sum(self[term] * factor for term, factor in moving))
        return None

    def _guess(self, node: Node, counter: Counter) -> Guess | None:
        match node:  # `Math.floorMod` tests whether its operands differ in sign.
            case IntegerLessThanNode(XorNode(a, b), IntegerConstantNode(0)):
                for x, y in (a, b), (b, a):
                    if self.get(x) == 1 and self._is_fixed(y):
                        return _within(logic_constant(False), x, constant(LONG, 0), _long(y))
        match [value for value in node.inputs() if not self._is_fixed(value)], node.inputs():
            case [x], [first, second] if self.get(x) == 1:
                y = second if x is first else first
            case _:
                return None
        match node:
            case IntrinsicNode(Intrinsic.MIN):
                return _within(x, x, high=_long(y, 1))
            case IntrinsicNode(Intrinsic.MAX):
                return _within(x, x, low=_long(y))
            case IntegerRemNode() if x is first:
                return _wrapping(x, y)
            case AndNode(_, IntegerConstantNode(mask)) if _WIDEST_BORDER < mask < INT.max:
                return None if mask & mask + 1 else _wrapping(x, constant(INT, mask + 1))
            case IntegerEqualsNode() if _is_far_end(y, x, counter):
                return _within(logic_constant(False), x, high=_long(y))
            case IntegerEqualsNode():
                return _within(logic_constant(False), x, low=_long(y, 1))
            case IntegerLessThanNode():
                turn = _long(y, int(x is second))  # The first value on the other side of the test.
                if _is_far_end(y, x, counter):
                    return _within(logic_constant(x is first), x, high=turn)
                return _within(logic_constant(x is second), x, low=turn)
        return None


def stores_along_row(loop: Loop[Block]) -> bool:
    """Tell whether each iteration stores the next element of an array that is not a new one."""
    strides = Strides(loop, Invariants(loop).__contains__)
    return any(
        strides.get(node.index) == 1 and not isinstance(node.array, NewArrayNode)
        for block in loop.blocks
        for node in block.body()
        if isinstance(node, StoreIndexedNode)
    )


def _within(result: Node, value: Node, low: Node | None = None, high: Node | None = None) -> Guess:
    return Guess(result, value, low or constant(LONG, INT.min), high or constant(LONG, INT.max))


def _wrapping(value: Node, length: Node) -> Guess:
    """Guess at a remainder, as in `(j + 1) % n`, or with one turn in it as in `(j + n - 1) % n`."""
    constants = [term.value for term in _terms(value) if isinstance(term, IntegerConstantNode)]
    is_far = isinstance(length, IntegerConstantNode) and 2 * sum(constants) > length.value
    if is_far or length in _terms(value):
        twice = IntegerAddNode(_long(length), _long(length))
        high = IntrinsicNode(Intrinsic.MIN, [twice, constant(LONG, INT.max)])
        return Guess(IntegerSubNode(value, length), value, _long(length), high)
    return Guess(value, value, constant(LONG, 0), _long(length))


def _is_far_end(bound: Node, value: Node, counter: Counter) -> bool:
    """Guess whether a value is compared with the end of its row, and not with the start."""
    if isinstance(bound, IntegerConstantNode):
        return bound.value > _WIDEST_BORDER
    ends = [term for term in _terms(counter.limit) if not isinstance(term, IntegerConstantNode)]
    is_end = any(term in ends or isinstance(term, ArrayLengthNode) for term in _terms(bound))
    return is_end or not isinstance(value, PhiNode)


def _terms(value: Node, depth: int = 3) -> list[Node]:
    if depth and isinstance(value, IntegerAddNode | IntegerSubNode):
        return [*_terms(value.x, depth - 1), *_terms(value.y, depth - 1)]
    return [value]


def _long(value: Node, offset: int = 0) -> Node:
    return IntegerAddNode(IntegerConvertNode(value, LONG), constant(LONG, offset))

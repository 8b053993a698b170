"""Lets a fast copy keep a running maximum or minimum of floats as an integer.

A finalizer makes no vectors of Java's own, which must treat NaNs and zeros just so. A float's *key*
is an integer that is ordered as the float is, and integers can be compared in any order.
"""

from __future__ import annotations

import math

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.loops.versioning import FastCopy
from graal_py.meta.arithmetic import to_bits
from graal_py.meta.kinds import FLOAT, INT, LONG
from graal_py.nodes.builder import Builder
from graal_py.nodes.convert import ReinterpretNode
from graal_py.nodes.integer import AndNode, RightShiftNode, XorNode
from graal_py.nodes.intrinsics import Intrinsic, IntrinsicNode
from graal_py.nodes.logic import ConditionalNode, FloatEqualsNode, FloatLessThanNode
from graal_py.nodes.values import constant


def compare_by_keys(graph: Graph, fast: FastCopy) -> None:
    """Rewrite each extreme that the loop only updates, as Jacobi's method does its residual."""
    for phi in fast.header.phis():
        match update := phi.values[fast.latch]:
            case _ if not phi.kind.is_float or list(update.usages) != [phi]:
                continue
            case IntrinsicNode(Intrinsic.MIN | Intrinsic.MAX as operation, [x, y]) if phi in (x, y):
                if (value := y if x is phi else x) is not phi and _is_hidden(fast, phi, update):
                    _rewrite(graph, fast, phi, value, operation, keeps_nan=True)
            case ConditionalNode(FloatLessThanNode(old, new) as test, IntrinsicNode(Intrinsic.ABS)):
                # Without the `abs`, the order would decide which of the two zeros is kept.
                is_maximum = old is phi and update.inputs() == [test, new, phi]
                if is_maximum and len(test.usages) == 1 and _is_hidden(fast, phi, update, test):
                    _rewrite(graph, fast, phi, new, Intrinsic.MAX, keeps_nan=False)


def _is_hidden(fast: FastCopy, phi: PhiNode, *updating: Node) -> bool:
    """Tell whether only its update sees a phi before the loop has ended."""
    places = (at for user in phi.usages for used, at in user.uses() if used is phi)
    return all(at in updating or at.home is fast.rest for at in places)


def _rewrite(
    graph: Graph, fast: FastCopy, phi: PhiNode, value: Node, operation: Intrinsic, keeps_nan: bool
) -> None:
    kind, is_maximum = INT if phi.kind is FLOAT else LONG, operation is Intrinsic.MAX
    (before,) = (source for source in phi.values if source is not fast.latch)
    start, best = phi.values[before], fast.header.add_phi(PhiNode(kind))
    b = Builder.at(graph, before.terminator)
    worst = _flip(b, constant(kind, to_bits(phi.kind, -math.inf if is_maximum else math.inf)))
    best.set_value(before, worst)

    b = Builder.at(graph, phi.values[fast.latch])
    nan = constant(kind, kind.max if is_maximum else kind.min) if keeps_nan else worst
    key = ConditionalNode(
        FloatEqualsNode(value, value), _flip(b, ReinterpretNode(value, kind)), nan
    )
    best.set_value(fast.latch, b.add(IntrinsicNode(operation, [best, key])))

    b = Builder.at(graph, fast.rest.terminator)
    found = b.add(ReinterpretNode(_flip(b, best), phi.kind))
    if keeps_nan:
        result = b.add(IntrinsicNode(operation, [start, found]))
    else:
        result = b.add(ConditionalNode(FloatLessThanNode(start, found), found, start))
    for user in fast.rest.successors[0].phis():
        if user.values[fast.rest] is phi:
            user.set_value(fast.rest, result)


def _flip(b: Builder, bits: Node) -> Node:
    """Turn a float's bits into its key, or back, by inverting a negative one's magnitude."""
    kind = (bits := b.add(bits)).kind
    signs = RightShiftNode(bits, constant(INT, kind.bits - 1))
    return b.add(XorNode(bits, AndNode(signs, constant(kind, kind.max))))

"""Finds the power of two that an address is known to be a multiple of."""

from __future__ import annotations

from graal_py.graph.node import Node, PhiNode
from graal_py.launch_facts import ALIGNMENT
from graal_py.nodes.convert import ZeroExtendNode
from graal_py.nodes.groups import GroupAddressNode
from graal_py.nodes.integer import AndNode, IntegerAddNode, IntegerMulNode, LeftShiftNode
from graal_py.nodes.memory import AddressNode
from graal_py.nodes.values import IntegerConstantNode

_DEPTH = 8


def alignment_of(address: Node, offset: int) -> int:
    """Return the known alignment of an address plus an offset, which is at most ALIGNMENT."""
    return _divisor(_factor(address, ()) | offset)


def _divisor(number: int) -> int:
    number |= ALIGNMENT
    return number & -number


def _factor(value: Node, path: tuple[Node, ...]) -> int:
    if value in path:  # A counter keeps what its start and its step have in common.
        return ALIGNMENT
    if len(path) == _DEPTH:
        return 1

    def of(operand: Node) -> int:
        return _factor(operand, (*path, value))

    match value:
        case IntegerConstantNode(number):
            return _divisor(number)
        case AddressNode(base, index, scale):
            return _divisor(of(base) | of(index) * scale)
        case GroupAddressNode(element=element, index=index):
            return _divisor(of(index) * element.size)
        case IntegerMulNode(x, y):
            return _divisor(of(x) * of(y))
        case LeftShiftNode(x, count=int(count)):
            return _divisor(of(x) << count)
        case AndNode(x, y):
            return max(of(x), of(y))
        case IntegerAddNode() | ZeroExtendNode() | PhiNode() if len(value.inputs()) <= 2:
            return min(map(of, value.inputs()))
    return 1

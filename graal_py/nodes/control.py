"""Defines the nodes that end a block, and guards, which may end the method."""

from __future__ import annotations

from graal_py.graph.graph import Block
from graal_py.graph.node import ControlNode, Node, node
from graal_py.meta.exceptions import Reason
from graal_py.nodes.logic import LogicNegationNode
from graal_py.nodes.values import IntegerConstantNode


@node
class GotoNode(ControlNode):
    target: Block

    @property
    def successors(self) -> list[Block]:
        return [self.target]


@node
class IfNode(ControlNode):
    condition: Node
    if_true: Block
    if_false: Block

    @property
    def successors(self) -> list[Block]:
        return [self.if_true, self.if_false]

    def canonical(self) -> Node:
        match self.condition:
            case IntegerConstantNode(value):
                return GotoNode(self.if_true if value else self.if_false)
            case LogicNegationNode(condition):
                return IfNode(condition, self.if_false, self.if_true)
        return GotoNode(self.if_true) if self.if_true is self.if_false else self


@node
class IntegerSwitchNode(ControlNode):
    """Branches on an int. `keys` ascend; `targets` has a block for each, then the default."""

    value: Node
    keys: tuple[int, ...]
    targets: list[Block]

    @property
    def successors(self) -> list[Block]:
        return self.targets

    def canonical(self) -> Node:
        default = self.targets[-1]
        cases = {
            key: target
            for key, target in zip(self.keys, self.targets, strict=False)
            if target is not default and not self.value.stamp.excludes(key)
        }
        if not cases or isinstance(self.value, IntegerConstantNode):
            return GotoNode(next(iter(cases.values()), default))
        if len(cases) < len(self.keys):
            return IntegerSwitchNode(self.value, tuple(cases), [*cases.values(), default])
        return self


@node
class ReturnNode(ControlNode):
    values: list[Node]  # One, or none from a void method.


@node
class UnwindNode(ControlNode):
    """Throws an exception to the method's caller."""

    exception: Node


@node
class RaiseNode(ControlNode):
    """Throws one of the JVM's own exceptions to the method's caller.

    An argument is an int, a hub, or an object that stands for its hub.
    """

    reason: Reason
    arguments: list[Node]


@node
class TrapNode(ControlNode):
    """Ends the work-item: a library got to something that a device cannot do."""

    message: str
    hint: str


@node
class GuardNode(Node):
    """Raises unless its condition holds. No handler of this graph would catch what it raises."""

    condition: Node
    reason: Reason
    arguments: list[Node]

    def failure(self) -> ControlNode:
        """Return a loose node that ends the block in which the condition does not hold."""
        return RaiseNode(self.reason, self.arguments)

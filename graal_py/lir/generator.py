"""LIRGenerator does the part of instruction selection that is the same on any machine."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from typing import TypeVar

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.lir.lir import (
    LIR,
    BranchOp,
    Constant,
    JumpOp,
    LIRBlock,
    LIROp,
    LIRVariable,
    MoveOp,
    ReturnOp,
    Value,
)
from graal_py.meta.kinds import BOOLEAN, VOID, JavaKind
from graal_py.meta.types import SourcePosition
from graal_py.nodes.control import GotoNode, IfNode, IntegerSwitchNode, ReturnNode
from graal_py.nodes.logic import ConditionalNode, IntegerTestNode, LogicNegationNode, LogicOrNode
from graal_py.nodes.values import ConstantNode

Op = TypeVar("Op", bound=LIROp)


class LIRGenerator(ABC):
    """Walks a lowered graph. A condition is computed anew where it is used, so none lives long."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.lir = LIR(graph.name, graph.is_kernel, list(graph.parameters.values()), graph.result)
        self.block = LIRBlock()
        self.position: SourcePosition | None = None
        self._values: dict[Node, Value] = {}
        self._blocks: dict[Block, LIRBlock] = {}
        self._last_condition: tuple[Node, LIRBlock, Value] | None = None

    def generate(self) -> LIR:
        cfg = self.graph.cfg()
        self.lir.row_lengths = self.graph.row_lengths
        self.lir.has_fast_loops = bool(self.graph.fast_loops)
        for block in cfg.blocks:
            block.is_cold |= cfg.immediate_dominator[block].is_cold  # It must not go before that.
            self._blocks[block] = LIRBlock(loop_depth=cfg.loop_depth(block), is_cold=block.is_cold)
        self._values = {phi: self.new_variable(phi.kind) for b in cfg.blocks for phi in b.phis()}
        for block in sorted(cfg.loop_order, key=lambda block: block.is_cold):
            self.begin(self._blocks[block])
            if block is cfg.entry:
                self.emit_prologue()
            for node in block.nodes():
                if node.kind is not BOOLEAN and not isinstance(node, PhiNode | ConstantNode):
                    self.position = node.position
                    if value := self._visit(node):
                        self._values[node] = value
        for number, lir_block in enumerate(self.lir.blocks):
            lir_block.number = number
        return self.lir

    def _visit(self, node: Node) -> Value | None:
        match node:
            case ConditionalNode(IntegerTestNode(x, mask), if_true, if_false):
                return self.emit_integer_test_move(*map(self.operand, (x, mask, if_true, if_false)))
            case ConditionalNode(condition, if_true, if_false):
                arms = self.operand(if_true), self.operand(if_false)
                return self.emit_conditional_move(self._shared_condition(condition), *arms)
            case GotoNode(target):
                self._jump(node.home, target)
            case IfNode() | IntegerSwitchNode():
                self._branch(node)
            case ReturnNode(values):
                self.append(ReturnOp([], [*map(self.operand, values)], []))
            case _:
                return self.emit_node(node)
        return None

    def begin(self, block: LIRBlock) -> None:
        self.block = block
        self.lir.blocks.append(block)

    def append(self, op: Op) -> Op:
        op.position = self.position
        self.block.ops.append(op)
        return op

    def new_variable(self, kind: JavaKind) -> LIRVariable:
        assert kind is not VOID
        return self.lir.new_variable(kind)

    def operand(self, node: Node) -> Value:
        return self.emit_constant(node) if isinstance(node, ConstantNode) else self._values[node]

    def define(self, node: Node, value: Value) -> None:
        self._values[node] = value

    def emit_move(self, value: Value) -> LIRVariable:
        result = self.new_variable(value.kind)
        self.append(MoveOp([result], [value]))
        return result

    def condition(self, node: Node, negated: bool = False) -> Value:
        match node:
            case ConstantNode(value=value):
                return Constant(BOOLEAN, value ^ negated)
            case LogicNegationNode(x):
                return self.condition(x, not negated)
            case LogicOrNode(x, y):
                return self.emit_logic(
                    self.condition(x, negated), self.condition(y, negated), negated
                )
        return self.emit_compare(node, negated)

    def _shared_condition(self, node: Node) -> Value:
        """Emit a condition once for a run of selects, such as those that one branch became."""
        if not self._last_condition or self._last_condition[:2] != (node, self.block):
            self._last_condition = node, self.block, self.condition(node)
        return self._last_condition[2]

    def _branch(self, node: IfNode | IntegerSwitchNode) -> None:
        """Emit a branch. An edge into phis gets a block of its own, for their moves."""
        edges = {t: LIRBlock(loop_depth=self.block.loop_depth) for t in node.successors if t.phis()}
        targets = [edges.get(target) or self._blocks[target] for target in node.successors]
        if isinstance(node, IntegerSwitchNode):
            cases = list(zip(node.keys, targets, strict=False))
            self.emit_switch(self.operand(node.value), cases, targets[-1])
        else:
            # The branch that is written is the one taken, and the other way falls through.
            condition, negated = node.condition, not node.if_true.is_cold
            while isinstance(condition, LogicNegationNode):
                condition, negated = condition.x, not negated
            taken, rest = targets if node.if_true.is_cold else targets[::-1]
            if isinstance(condition, IntegerTestNode):
                x, mask = self.operand(condition.x), self.operand(condition.y)
                self.emit_integer_test_branch(x, mask, negated, taken, rest)
            else:
                self.emit_branch(self.condition(condition, negated), taken, rest)
        for target, edge in edges.items():
            self.begin(edge)
            self._jump(node.home, target)

    def emit_branch(self, condition: Value, taken: LIRBlock, rest: LIRBlock) -> None:
        self.append(BranchOp([], [condition], [taken, rest]))

    def _jump(self, source: Block, target: Block) -> None:
        """Emit a jump, with its phis' moves ordered so that none overwrites another's source."""
        moves: dict[LIRVariable, Value] = {}
        for phi in target.phis():
            variable, value = self._values[phi], self.operand(phi.values[source])
            assert isinstance(variable, LIRVariable)
            if value is not variable:
                moves[variable] = value
        readers = Counter(moves.values())
        while moves:
            ready = [variable for variable in moves if not readers[variable]]
            if not ready:  # Only cycles are left.
                blocked = next(iter(moves))
                saved, readers[blocked] = self.emit_move(blocked), 0
                moves = {to: saved if value is blocked else value for to, value in moves.items()}
            for variable in ready:
                readers[moves[variable]] -= 1
                self.append(MoveOp([variable], [moves.pop(variable)]))
        self.append(JumpOp([], [], [self._blocks[target]]))

    def emit_integer_test_move(self, x: Value, mask: Value, if_zero: Value, other: Value) -> Value:
        return self.emit_conditional_move(self.emit_integer_test(x, mask, False), if_zero, other)

    def emit_integer_test_branch(
        self, x: Value, mask: Value, negated: bool, taken: LIRBlock, rest: LIRBlock
    ) -> None:
        self.emit_branch(self.emit_integer_test(x, mask, negated), taken, rest)

    def emit_constant(self, node: ConstantNode) -> Value:
        return Constant(node.kind, node.value)

    def emit_prologue(self) -> None:  # noqa: B027
        """Emit whatever must come before the first node."""

    @abstractmethod
    def emit_node(self, node: Node) -> Value | None:
        """Emit a node that is not a constant, a condition, a select or control flow."""

    @abstractmethod
    def emit_compare(self, node: Node, negated: bool) -> Value: ...

    @abstractmethod
    def emit_integer_test(self, x: Value, mask: Value, negated: bool) -> Value:
        """Emit the condition `(x & mask) == 0`."""

    @abstractmethod
    def emit_logic(self, x: Value, y: Value, conjunction: bool) -> Value: ...

    @abstractmethod
    def emit_conditional_move(self, condition: Value, if_true: Value, if_false: Value) -> Value: ...

    @abstractmethod
    def emit_switch(
        self, value: Value, cases: list[tuple[int, LIRBlock]], default: LIRBlock
    ) -> None:
        """Emit a switch over cases whose keys ascend."""

"""Selects the HSAIL instructions for Java's arithmetic and comparisons."""

from __future__ import annotations

from typing import Any

from graal_py.graph.node import Node
from graal_py.lir.generator import LIRGenerator
from graal_py.lir.lir import Constant, LIRVariable, Operand, Value
from graal_py.meta.kinds import BOOLEAN, INT, LONG, OBJECT, JavaKind
from graal_py.nodes import convert, floating, integer, logic
from graal_py.nodes.intrinsics import BIT_COUNTS, Intrinsic, IntrinsicNode
from graal_py_hsail.asm.instructions import Comparison, Opcode, Rounding, Segment, Type
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.lir.ops import HSAILAddressValue, HSAILOp
from graal_py_hsail.lir.target import BIT_TYPES, MEMORY_TYPES, UNSIGNED_TYPES, VALUE_TYPES

_Choice = tuple[Opcode, dict[JavaKind, Type]]

# HSAIL masks shift counts, wraps and rounds just as Java does.
_OPERATORS: dict[type[Node] | Intrinsic, _Choice] = {
    integer.IntegerAddNode: (Opcode.ADD, VALUE_TYPES),
    integer.IntegerSubNode: (Opcode.SUB, VALUE_TYPES),
    integer.IntegerMulNode: (Opcode.MUL, VALUE_TYPES),
    integer.IntegerDivNode: (Opcode.DIV, VALUE_TYPES),
    integer.IntegerRemNode: (Opcode.REM, VALUE_TYPES),
    integer.IntegerNegateNode: (Opcode.NEG, VALUE_TYPES),
    integer.AndNode: (Opcode.AND, BIT_TYPES),
    integer.OrNode: (Opcode.OR, BIT_TYPES),
    integer.XorNode: (Opcode.XOR, BIT_TYPES),
    integer.LeftShiftNode: (Opcode.SHL, VALUE_TYPES),
    integer.RightShiftNode: (Opcode.SHR, VALUE_TYPES),
    integer.UnsignedRightShiftNode: (Opcode.SHR, UNSIGNED_TYPES),
    floating.FloatAddNode: (Opcode.ADD, VALUE_TYPES),
    floating.FloatSubNode: (Opcode.SUB, VALUE_TYPES),
    floating.FloatMulNode: (Opcode.MUL, VALUE_TYPES),
    floating.FloatDivNode: (Opcode.DIV, VALUE_TYPES),
    floating.FloatNegateNode: (Opcode.NEG, VALUE_TYPES),
    Intrinsic.ABS: (Opcode.ABS, VALUE_TYPES),
    Intrinsic.MIN: (Opcode.MIN, VALUE_TYPES),
    Intrinsic.MAX: (Opcode.MAX, VALUE_TYPES),
    Intrinsic.SQRT: (Opcode.SQRT, VALUE_TYPES),
    Intrinsic.FLOOR: (Opcode.FLOOR, VALUE_TYPES),
    Intrinsic.CEIL: (Opcode.CEIL, VALUE_TYPES),
    Intrinsic.RINT: (Opcode.RINT, VALUE_TYPES),
    Intrinsic.FMA: (Opcode.FMA, VALUE_TYPES),
    Intrinsic.COPY_SIGN: (Opcode.COPYSIGN, VALUE_TYPES),
    Intrinsic.MULTIPLY_HIGH: (Opcode.MULHI, VALUE_TYPES),
    Intrinsic.UNSIGNED_MULTIPLY_HIGH: (Opcode.MULHI, UNSIGNED_TYPES),
    Intrinsic.REVERSE: (Opcode.BITREV, BIT_TYPES),
    Intrinsic.BIT_COUNT: (Opcode.POPCOUNT, BIT_TYPES),
    Intrinsic.LEADING_ZEROS: (Opcode.FIRSTBIT, UNSIGNED_TYPES),
    Intrinsic.TRAILING_ZEROS: (Opcode.LASTBIT, UNSIGNED_TYPES),
}
# A comparison, and its negation: for floats, that is the one that also holds for NaN.
_COMPARISONS: dict[type[Node], tuple[Comparison, Comparison, dict[JavaKind, Type]]] = {
    logic.IntegerEqualsNode: (Comparison.EQ, Comparison.NE, VALUE_TYPES),
    logic.IntegerLessThanNode: (Comparison.LT, Comparison.GE, VALUE_TYPES),
    logic.IntegerBelowNode: (Comparison.LT, Comparison.GE, UNSIGNED_TYPES),
    logic.ObjectEqualsNode: (Comparison.EQ, Comparison.NE, VALUE_TYPES),
    logic.FloatEqualsNode: (Comparison.EQ, Comparison.NEU, VALUE_TYPES),
    logic.FloatLessThanNode: (Comparison.LT, Comparison.GEU, VALUE_TYPES),
    logic.FloatLessEqualNode: (Comparison.LE, Comparison.GTU, VALUE_TYPES),
}


class HSAILArithmeticGenerator(LIRGenerator):
    """Selects the instructions that compute, as one half of HSAILLIRGenerator."""

    def emit(
        self, opcode: Opcode, type: Type, kind: JavaKind, *operands: Operand | int, **modifiers: Any
    ) -> LIRVariable:
        """Emit an instruction of an HSAIL type, whose result is of a Java kind."""
        inputs = [Constant(LONG, o) if isinstance(o, int) else o for o in operands]
        if opcode not in (Opcode.LD, Opcode.LDA, Opcode.ATOMIC):
            inputs = [self.emit_lea(o) if isinstance(o, HSAILAddressValue) else o for o in inputs]
        result = self.new_variable(kind)
        self.append(HSAILOp([result], inputs, Instruction(opcode, type, **modifiers)))
        return result

    def emit_lea(self, address: HSAILAddressValue) -> LIRVariable:
        return self.emit(Opcode.LDA, Type.U64, LONG, address, segment=Segment.GLOBAL)

    def emit_arithmetic(self, node: Node, *operands: Value) -> Value:
        kind = operands[0].kind
        match node:
            case convert.IntegerConvertNode(to=to) if to.is_subword:
                source = MEMORY_TYPES[to]
                type = Type.S32 if source.is_signed else Type.U32
                return self.emit(Opcode.CVT, type, INT, *operands, source_type=source)
            case convert.IntegerConvertNode(to=to) | convert.FloatConvertNode(to=to):
                return self.emit_convert(to, *operands)
            case convert.ZeroExtendNode():
                return self.emit(Opcode.CVT, Type.U64, LONG, *operands, source_type=Type.U32)
            case convert.ReinterpretNode(to=to):
                return self.emit(Opcode.MOV, BIT_TYPES[to], to, *operands)
            case logic.NormalizeCompareNode(unordered=unordered):
                return self._emit_normalize_compare(unordered, *operands)
            case IntrinsicNode(Intrinsic.MIN | Intrinsic.MAX as operation) if kind.is_float:
                return self._emit_float_extreme(operation, *operands)
            case IntrinsicNode(operation) if operation in BIT_COUNTS:
                opcode, types = _OPERATORS[operation]
                count = self.emit(opcode, Type.U32, INT, *operands, source_type=types[kind])
                if operation is Intrinsic.BIT_COUNT:
                    return count
                return self.emit(Opcode.MIN, Type.U32, INT, count, kind.bits)  # Zero gave -1.
        opcode, types = _OPERATORS[
            node.operation if isinstance(node, IntrinsicNode) else node.__class__
        ]
        return self.emit(opcode, types[kind], kind, *operands)

    def emit_convert(self, to: JavaKind, value: Value) -> Value:
        modifiers: dict[str, Any] = {"source_type": VALUE_TYPES[value.kind]}
        if value.kind.is_float and to.is_integer:  # It clamps, and NaN gives 0, as in Java.
            modifiers |= {"rounding": Rounding.ZEROI, "saturate": True}
        return self.emit(Opcode.CVT, VALUE_TYPES[to], to, value, **modifiers)

    def _emit_normalize_compare(self, unordered: int, x: Value, y: Value) -> Value:
        def minus_one_if(comparison: str, if_unordered: bool) -> Value:
            relation = Comparison(comparison + "u" * (x.kind.is_float and if_unordered))
            source = VALUE_TYPES[x.kind]
            return self.emit(
                Opcode.CMP, Type.S32, INT, x, y, comparison=relation, source_type=source
            )

        less, greater = minus_one_if("lt", unordered < 0), minus_one_if("gt", unordered > 0)
        return self.emit(Opcode.SUB, Type.S32, INT, less, greater)

    def _emit_float_extreme(self, operation: Intrinsic, x: Value, y: Value) -> Value:
        """Emit Java's min or max, which keeps a NaN and orders zeros by sign. HSAIL's drop NaNs."""
        is_min, kind = operation is Intrinsic.MIN, x.kind
        order = self.emit_comparison(Comparison.LE if is_min else Comparison.GE, x, y)
        result = self.emit_conditional_move(order, x, y)
        merged = self.emit(Opcode.OR if is_min else Opcode.AND, BIT_TYPES[kind], kind, x, y)
        result = self.emit_conditional_move(
            self.emit_comparison(Comparison.EQ, x, y), merged, result
        )
        return self.emit_conditional_move(self.emit_comparison(Comparison.NAN, x, x), x, result)

    def emit_comparison(
        self, comparison: Comparison, x: Value, y: Value | int, type: Type | None = None
    ) -> Value:
        source = type or VALUE_TYPES[x.kind]
        return self.emit(
            Opcode.CMP, Type.B1, BOOLEAN, x, y, comparison=comparison, source_type=source
        )

    def emit_compare(self, node: Node, negated: bool) -> Value:
        operands = [self.operand(value) for value in node.inputs()]
        if isinstance(node, logic.IntegerTestNode):
            return self.emit_integer_test(operands[0], operands[1], negated)
        if isinstance(node, logic.IsNullNode):
            comparison = Comparison.NE if negated else Comparison.EQ
            return self.emit_comparison(comparison, operands[0], Constant(OBJECT, 0))
        plain, opposite, types = _COMPARISONS[type(node)]
        x, y = operands
        return self.emit_comparison(opposite if negated else plain, x, y, types[x.kind])

    def emit_integer_test(self, x: Value, mask: Value, negated: bool) -> Value:
        masked = self.emit(Opcode.AND, BIT_TYPES[x.kind], x.kind, x, mask)
        return self.emit_comparison(Comparison.NE if negated else Comparison.EQ, masked, 0)

    def emit_logic(self, x: Value, y: Value, conjunction: bool) -> Value:
        return self.emit(Opcode.AND if conjunction else Opcode.OR, Type.B1, BOOLEAN, x, y)

    def emit_conditional_move(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        kind = if_true.kind
        return self.emit(Opcode.CMOV, BIT_TYPES[kind], kind, condition, if_true, if_false)

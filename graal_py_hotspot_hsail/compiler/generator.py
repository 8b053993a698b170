"""HotSpot's LIR generator adds compressed oops, card marking and foreign calls."""

from __future__ import annotations

from collections.abc import Callable

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.lir.lir import CallOp, Constant, LIRVariable, Operand, Value
from graal_py.meta.kinds import BYTE, INT, LONG, OBJECT, JavaKind
from graal_py.meta.types import JavaMethod
from graal_py.nodes.memory import HeapBaseNode
from graal_py.nodes.values import ConstantNode, ObjectConstantNode
from graal_py_hotspot_hsail.compiler.nodes import ForeignCallNode, ReadHeaderNode
from graal_py_hotspot_hsail.compiler.signature import HEAP
from graal_py_hotspot_hsail.memory.config import HeapHeader, HotSpotVMConfig
from graal_py_hsail.asm.instructions import Comparison, Opcode, Type
from graal_py_hsail.lir.generator import HSAILLIRGenerator
from graal_py_hsail.lir.ops import HSAILAddressValue
from graal_py_hsail.lir.target import UNSIGNED_TYPES


class ForeignCallNoArgOp(CallOp):
    """Calls a stub of the runtime.

    Like the next two, it is named for what follows the record and site.
    """


class ForeignCall1ArgOp(CallOp):
    pass


class ForeignCall2ArgOp(CallOp):
    pass


_FOREIGN_CALLS = (ForeignCallNoArgOp, ForeignCall1ArgOp, ForeignCall2ArgOp)


class HSAILHotSpotLIRGenerator(HSAILLIRGenerator):
    def __init__(
        self, graph: Graph, function_name: Callable[[JavaMethod], str], config: HotSpotVMConfig
    ) -> None:
        super().__init__(graph, function_name)
        self.config = config
        self.heap_base: LIRVariable

    def emit_prologue(self) -> None:
        if HEAP in self.graph.added:
            self.heap_base = self.emit_parameter(self.graph.added[HEAP])

    def emit_node(self, node: Node) -> Value | None:
        match node:
            case HeapBaseNode():
                return self.heap_base
            case ReadHeaderNode(value, offset):
                return self.emit_load(INT, self.address(value, offset))
            case ForeignCallNode(method, arguments):
                inputs: list[Operand] = [*map(self.operand, arguments)]
                self.append(_FOREIGN_CALLS[len(inputs) - 2]([], inputs, self.function_name(method)))
                return None
        return super().emit_node(node)

    def emit_constant(self, node: ConstantNode) -> Value:
        if isinstance(node, ObjectConstantNode):
            return self.emit(Opcode.ADD, Type.U64, OBJECT, self.heap_base, node.value)
        return super().emit_constant(node)

    def address(self, base: Node, displacement: int) -> HSAILAddressValue:
        if isinstance(base, ObjectConstantNode):
            return HSAILAddressValue(self.heap_base, base.value + displacement)
        return super().address(base, displacement)

    @property
    def reference_kind(self) -> JavaKind:
        return INT if self.config.oops.compressed else OBJECT

    def oop_base(self) -> Value:
        origin = self.config.oops.origin
        return (
            self.emit(Opcode.SUB, Type.U64, OBJECT, self.heap_base, origin)
            if origin
            else self.heap_base
        )

    def _null_if_zero(self, tested: Value, otherwise: Value) -> Value:
        """Select null if `tested` is zero, since null neither gains nor loses a base."""
        is_zero = self.emit_comparison(Comparison.EQ, tested, 0, UNSIGNED_TYPES[tested.kind])
        return self.emit_conditional_move(is_zero, Constant(OBJECT, 0), otherwise)

    def emit_decode_reference(self, stored: Value) -> Value:
        oops, value = self.config.oops, stored
        if oops.compressed:
            value = self.emit(Opcode.CVT, Type.U64, OBJECT, value, source_type=Type.U32)
        if oops.shift:
            value = self.emit(Opcode.SHL, Type.U64, OBJECT, value, oops.shift)
        if oops.has_base:
            based = self.emit(Opcode.ADD, Type.U64, OBJECT, value, self.oop_base())
            value = self._null_if_zero(stored, based)
        return value

    def emit_encode_reference(self, reference: Value) -> Value:
        oops, value = self.config.oops, reference
        if isinstance(reference, Constant):
            return Constant(self.reference_kind, 0)
        if oops.has_base:
            offset = self.emit(Opcode.SUB, Type.U64, OBJECT, value, self.oop_base())
            value = self._null_if_zero(reference, offset)
        if oops.shift:
            value = self.emit(Opcode.SHR, Type.U64, OBJECT, value, oops.shift)
        if oops.compressed:
            value = self.emit(Opcode.CVT, Type.U32, INT, value, source_type=Type.U64)
        return value

    def emit_write_barrier(self, address: HSAILAddressValue) -> None:
        """Dirty the card of the slot itself, so that the host scans little of a large array."""
        card = self.emit(Opcode.SHR, Type.U64, LONG, address, self.config.card_shift)
        table = self.emit_load(LONG, HSAILAddressValue(self.heap_base, HeapHeader.CARD_TABLE))
        entry = HSAILAddressValue(self.emit(Opcode.ADD, Type.U64, LONG, table, card))
        self.emit_store(BYTE, entry, Constant(INT, self.config.dirty_card))

"""The LIR generator selects HSAIL instructions, and knows nothing about any VM."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.launch_facts import ALIGNMENT
from graal_py.lir.lir import (
    CallOp,
    Constant,
    JumpOp,
    LIRBlock,
    LIRVariable,
    Operand,
    TableSwitchOp,
    Value,
)
from graal_py.meta.kinds import INT, LONG, OBJECT, VOID, JavaKind
from graal_py.meta.types import JavaMethod
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.groups import (
    BallotNode,
    BarrierNode,
    GroupAddressNode,
    Query,
    RangeNode,
    ShuffleNode,
)
from graal_py.nodes.intrinsics import ImportedMathNode
from graal_py.nodes.memory import (
    READ_ONLY_LOCATION,
    AccessNode,
    AcquiredNode,
    AddressNode,
    AtomicNode,
    MembarNode,
    PrivateAddressNode,
    ReadNode,
    ReleaseNode,
    Update,
    WriteNode,
)
from graal_py.nodes.values import ArithmeticNode, ParameterNode, WorkItemIdNode
from graal_py_hsail.asm import module as asm
from graal_py_hsail.asm.instructions import (
    AtomicOperation,
    Comparison,
    MemoryOrder,
    MemoryScope,
    Opcode,
    Segment,
    Type,
)
from graal_py_hsail.asm.module import Instruction
from graal_py_hsail.lir.alignment import alignment_of
from graal_py_hsail.lir.arithmetic import HSAILArithmeticGenerator
from graal_py_hsail.lir.nodes import (
    LaneNode,
    NativeMathNode,
    VectorReadNode,
    VectorWriteNode,
)
from graal_py_hsail.lir.ops import HSAILAddressValue, HSAILOp, LoadParameterOp
from graal_py_hsail.lir.target import BIT_TYPES, MEMORY_TYPES, UNSIGNED_TYPES, VALUE_TYPES

_UPDATES = {
    Update.ADD: (AtomicOperation.ADD, VALUE_TYPES),
    Update.MIN: (AtomicOperation.MIN, VALUE_TYPES),
    Update.MAX: (AtomicOperation.MAX, VALUE_TYPES),
    Update.UNSIGNED_MAX: (AtomicOperation.MAX, UNSIGNED_TYPES),
    Update.EXCHANGE: (AtomicOperation.EXCH, BIT_TYPES),
    Update.COMPARE_AND_EXCHANGE: (AtomicOperation.CAS, BIT_TYPES),
}
_IN_DIMENSION = {
    Query.GLOBAL_ID: Opcode.WORKITEMABSID,
    Query.GLOBAL_SIZE: Opcode.GRIDSIZE,
    Query.LOCAL_ID: Opcode.WORKITEMID,
    Query.LOCAL_SIZE: Opcode.WORKGROUPSIZE,
    Query.GROUP_ID: Opcode.WORKGROUPID,
    Query.GROUP_COUNT: Opcode.GRIDGROUPS,
}
_WITHOUT_DIMENSION = {Query.LANE_ID: Opcode.LANEID, Query.FLAT_LOCAL_ID: Opcode.WORKITEMFLATID}
_MASK_WORDS = 4  # HSAIL allows for wavefronts of 256 lanes.
_FEW_CASES = 3  # So many are compared one by one.
_MIN_TABLE_DENSITY = 0.3


class HSAILLIRGenerator(HSAILArithmeticGenerator):
    """Turns a lowered graph into LIR. References are addresses unless a VM overrides that."""

    def __init__(self, graph: Graph, function_name: Callable[[JavaMethod], str]) -> None:
        super().__init__(graph)
        self.function_name = function_name
        self._parameter_order = {index: order for order, index in enumerate(graph.parameters)}
        self._vectors: dict[Node, list[LIRVariable]] = {}
        self.flattens_ids = False  # Whether the grid may have several dimensions.

    def emit_node(self, node: Node) -> Value | None:
        match node:
            case ArithmeticNode():
                return self.emit_arithmetic(node, *map(self.operand, node.inputs()))
            case AddressNode(base, index, 1):
                return self.emit(
                    Opcode.ADD, Type.U64, LONG, self.operand(base), self.operand(index)
                )
            case AddressNode(base, index, scale):
                operands = self.operand(index), scale, self.operand(base)
                return self.emit(Opcode.MAD, Type.U64, LONG, *operands)
            case (
                PrivateAddressNode(element=element, index=index)
                | GroupAddressNode(element=element, index=index)
            ):
                if isinstance(position := self.operand(index), Constant):
                    return Constant(INT, position.value * element.size)
                return self.emit(Opcode.MUL, Type.U32, INT, position, element.size)
            case ReadNode() | WriteNode() | AtomicNode():
                return self._emit_access(node, self._address_of(node))
            case ParameterNode(index=index):
                return self.emit_parameter(index)
            case WorkItemIdNode() if self.flattens_ids:
                return self.emit(Opcode.WORKITEMFLATABSID, Type.U32, INT)
            case WorkItemIdNode():
                return self.emit(Opcode.WORKITEMABSID, Type.U32, INT, 0)
            case RangeNode(query, dimension) if query in _IN_DIMENSION:
                return self.emit(_IN_DIMENSION[query], Type.U32, INT, dimension)
            case RangeNode(query):
                return self.emit(_WITHOUT_DIMENSION[query], Type.U32, INT)
            case BarrierNode():
                self.emit_membar(MemoryOrder.SCREL, MemoryScope.WG)
                self.append(HSAILOp([], [], Instruction(Opcode.BARRIER)))
                self.emit_membar(MemoryOrder.SCACQ, MemoryScope.WG)
            case BallotNode(condition):
                words = [self.new_variable(LONG) for _ in range(_MASK_WORDS)]
                form = Instruction(Opcode.ACTIVELANEMASK, Type.B64, source_type=Type.B1)
                self.append(HSAILOp([*words], [self.condition(condition)], form))
                return words[0]
            case ShuffleNode(value, source, gives_zero):
                given = self.operand(value), self.operand(source), 0, self.condition(gives_zero)
                return self.emit(Opcode.ACTIVELANEPERMUTE, BIT_TYPES[node.kind], node.kind, *given)
            case InvokeNode(method, arguments):
                results: list[Any] = [] if node.kind is VOID else [self.new_variable(node.kind)]
                inputs: list[Operand] = [*map(self.operand, arguments)]
                self.append(CallOp(results, inputs, self.function_name(method)))
                return results[0] if results else None
            case ImportedMathNode(symbol, arguments):
                result = self.new_variable(node.kind)
                self.append(CallOp([result], [*map(self.operand, arguments)], symbol))
                return result
            case NativeMathNode(opcode, x):
                return self.emit(opcode, Type.F32, node.kind, self.operand(x))
            case VectorReadNode(element, length=length):
                self._vectors[node] = self._emit_load(element, self._address_of(node), length)
            case LaneNode(vector, lane):
                return self._vectors[vector][lane]
            case VectorWriteNode(element, values=values):
                self._emit_store(element, self._address_of(node), [*map(self.operand, values)])
            case MembarNode():
                self.emit_membar()
            case ReleaseNode():
                self.emit_membar(MemoryOrder.SCREL)
            case AcquiredNode(reference, first_new):
                return self._emit_acquire(self.operand(reference), self.operand(first_new))
            case _:
                reason = (
                    f"{node.name} needs a virtual machine's runtime, and this back end has none"
                )
                raise node.error(reason)
        return None

    def emit_parameter(self, index: int) -> LIRVariable:
        result = self.new_variable(self.graph.parameters[index].kind)
        self.append(LoadParameterOp([result], [], self._parameter_order[index]))
        return result

    def address(self, base: Node, displacement: int) -> HSAILAddressValue:
        variable = None
        if isinstance(base, PrivateAddressNode):
            type = MEMORY_TYPES[base.element]
            variable = asm.Variable(f"%array{base.array}", Segment.PRIVATE, type, base.length)
        value = self.operand(base)
        if isinstance(base, GroupAddressNode):
            name, type = f"%group{base.variable}", MEMORY_TYPES[base.element]
            variable = asm.Variable(name, Segment.GROUP, type, base.length, ALIGNMENT)
            if isinstance(value, Constant) and not 0 <= value.value + displacement < variable.size:
                value = self.emit_move(value)  # A check fails first, but HSAIL would refuse it.
        if isinstance(value, Constant):
            return HSAILAddressValue(None, value.value + displacement, variable)
        return HSAILAddressValue(value, displacement, variable)

    def _address_of(
        self, access: AccessNode | VectorReadNode | VectorWriteNode
    ) -> HSAILAddressValue:
        """Return an access's address, with what is known about the memory there."""
        address = self.address(access.address, access.offset)
        if isinstance(access, VectorReadNode | VectorWriteNode):
            address = replace(address, alignment=alignment_of(access.address, access.offset))
        if isinstance(access, ReadNode | VectorReadNode) and access.location == READ_ONLY_LOCATION:
            address = replace(address, constant=True)
        return address

    def _emit_access(
        self, node: ReadNode | WriteNode | AtomicNode, address: HSAILAddressValue
    ) -> Value | None:
        values = [self.operand(value) for value in node.inputs()[1:]]
        element, is_reference = node.element, node.element is OBJECT
        if is_reference:
            element, values = self.reference_kind, [*map(self.emit_encode_reference, values)]
        result: Value | None = None
        if isinstance(node, AtomicNode):
            operation, types = _UPDATES[node.update]
            wanted = element if node.usages or operation in ("cas", "exch") else None
            order = MemoryOrder.RLX if node.relaxed else MemoryOrder.SCAR
            result = self.emit_atomic(operation, order, types[element], wanted, address, values)
        elif isinstance(node, ReadNode) and node.relaxed:
            result = self.emit_atomic_load(element, address, MemoryOrder.RLX)
        elif isinstance(node, ReadNode):
            result = self.emit_load(element, address, node.volatile)
        else:
            self.emit_store(element, address, values[0], node.volatile)
        if is_reference and values and not node.inputs()[-1].stamp.always_null:
            self.emit_write_barrier(address)
        return self.emit_decode_reference(result) if is_reference and result else result

    @property
    def reference_kind(self) -> JavaKind:
        """Give the kind that a reference has in memory."""
        return OBJECT

    def emit_encode_reference(self, reference: Value) -> Value:
        return reference

    def emit_decode_reference(self, stored: Value) -> Value:
        return stored

    def emit_write_barrier(self, address: HSAILAddressValue) -> None:
        """Emit what must follow each store of a reference that may not be null."""

    def emit_load(
        self, kind: JavaKind, address: HSAILAddressValue, volatile: bool = False
    ) -> Value:
        if not volatile:
            return self._emit_load(kind, address, 1)[0]
        if kind.is_subword:
            return self._emit_narrow_volatile_load(kind, address)
        return self.emit_atomic_load(kind, address, MemoryOrder.SCACQ)

    def emit_atomic_load(
        self, kind: JavaKind, address: HSAILAddressValue, order: MemoryOrder
    ) -> Value:
        loaded = self.emit_atomic(AtomicOperation.LD, order, BIT_TYPES[kind], kind, address, [])
        assert loaded is not None
        return loaded

    def _emit_narrow_volatile_load(self, kind: JavaKind, address: HSAILAddressValue) -> Value:
        """Load the word around a value and cut it out, since no atomic is narrower than a word."""
        exact = self.emit(Opcode.LDA, Type.U64, LONG, address, segment=Segment.GLOBAL)
        start = self.emit(Opcode.AND, Type.B64, LONG, exact, -INT.size)
        word = self.emit_load(INT, HSAILAddressValue(start), volatile=True)
        low = self.emit(Opcode.CVT, Type.U32, INT, exact, source_type=Type.U64)
        bit = self.emit(Opcode.SHL, Type.U32, INT, low, 3)  # The next shift takes it modulo 32.
        shifted = self.emit(Opcode.SHR, Type.U32, INT, word, bit)
        narrow = MEMORY_TYPES[kind]
        wide = Type.S32 if narrow.is_signed else Type.U32
        return self.emit(Opcode.CVT, wide, INT, shifted, source_type=narrow)

    def emit_store(
        self, kind: JavaKind, address: HSAILAddressValue, value: Value, volatile: bool = False
    ) -> None:
        if volatile and not kind.is_subword:
            operation, order = AtomicOperation.ST, MemoryOrder.SCREL
            self.emit_atomic(operation, order, BIT_TYPES[kind], None, address, [value])
        elif volatile:  # To store into part of a word atomically would take a loop.
            self.emit_membar()
            self._emit_store(kind, address, [value])
            self.emit_membar()
        else:
            self._emit_store(kind, address, [value])

    def _emit_load(
        self, kind: JavaKind, address: HSAILAddressValue, count: int
    ) -> list[LIRVariable]:
        results = [self.new_variable(kind.stack_kind) for _ in range(count)]
        self.append(HSAILOp([*results], [address], _access_form(Opcode.LD, kind, address)))
        return results

    def _emit_store(
        self, kind: JavaKind, address: HSAILAddressValue, values: Sequence[Value]
    ) -> None:
        self.append(HSAILOp([], [*values, address], _access_form(Opcode.ST, kind, address)))

    def emit_atomic(
        self,
        operation: AtomicOperation,
        order: MemoryOrder,
        type: Type,
        result_kind: JavaKind | None,
        address: HSAILAddressValue,
        values: Sequence[Value],
        scope: MemoryScope = MemoryScope.AGENT,
    ) -> LIRVariable | None:
        result = self.new_variable(result_kind) if result_kind else None
        form = Instruction(
            Opcode.ATOMIC if result else Opcode.ATOMICNORET,
            type,
            atomic=operation,
            segment=address.segment,
            order=order,
            scope=MemoryScope.WG if address.segment is Segment.GROUP else scope,
        )
        self.append(HSAILOp([result] if result else [], [address, *values], form))
        return result

    def emit_membar(
        self, order: MemoryOrder = MemoryOrder.SCAR, scope: MemoryScope = MemoryScope.AGENT
    ) -> None:
        form = Instruction(Opcode.MEMFENCE, order=order, scope=scope)
        self.append(HSAILOp([], [], form))

    def _emit_acquire(self, reference: Value, first_new: Value) -> Value:
        fence, rest = (LIRBlock(loop_depth=self.block.loop_depth) for _ in range(2))
        is_old = self.emit_comparison(Comparison.LT, reference, first_new, Type.U64)
        self.emit_branch(is_old, rest, fence)
        self.begin(fence)
        self.emit_membar(MemoryOrder.SCACQ)
        self.append(JumpOp([], [], [rest]))
        self.begin(rest)
        return self.emit_move(reference)

    def emit_switch(
        self, value: Value, cases: list[tuple[int, LIRBlock]], default: LIRBlock
    ) -> None:
        """Emit a binary search, down to runs of keys that are few, or dense enough for `sbr`."""
        low, span = cases[0][0], cases[-1][0] - cases[0][0] + 1
        rest = LIRBlock(loop_depth=self.block.loop_depth)
        if len(cases) <= _FEW_CASES:
            equal = self.emit_comparison(Comparison.EQ, value, low)
            self.emit_branch(equal, cases[0][1], rest if cases[1:] else default)
            if cases[1:]:
                self.begin(rest)
                self.emit_switch(value, cases[1:], default)
        elif len(cases) >= _MIN_TABLE_DENSITY * span:
            index = self.emit(Opcode.SUB, Type.S32, INT, value, low) if low else value
            self.emit_branch(
                self.emit_comparison(Comparison.GE, index, span, Type.U32), default, rest
            )
            self.begin(rest)
            table = dict(cases)
            self.append(
                TableSwitchOp([], [index], [table.get(low + i, default) for i in range(span)])
            )
        else:
            half, upper = len(cases) // 2, LIRBlock(loop_depth=self.block.loop_depth)
            self.emit_branch(
                self.emit_comparison(Comparison.GE, value, cases[half][0]), upper, rest
            )
            for block, part in ((rest, cases[:half]), (upper, cases[half:])):
                self.begin(block)
                self.emit_switch(value, part, default)


def _access_form(opcode: Opcode, kind: JavaKind, at: HSAILAddressValue) -> Instruction:
    type, align = MEMORY_TYPES[kind], max(kind.size, at.alignment)
    return Instruction(opcode, type, segment=at.segment, align=align, constant=at.constant)

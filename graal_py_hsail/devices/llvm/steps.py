"""Translates single steps of the SSA form, for one work-item. Scalar code and lanes share this."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from llvmlite import ir

from graal_py.errors import DeviceError
from graal_py_hsail.asm.instructions import Opcode, Role, Segment, Type
from graal_py_hsail.asm.module import Address, Call, Function, Instruction, Variable
from graal_py_hsail.devices.llvm.atomics import atomic, fence
from graal_py_hsail.devices.llvm.building import (
    I32,
    I64,
    VOID,
    constant,
    displace,
    memory_type,
    reinterpret,
    resize,
    variable_type,
)
from graal_py_hsail.devices.llvm.division import divide_ints
from graal_py_hsail.devices.llvm.layout import Key
from graal_py_hsail.devices.llvm.operations import OPERATIONS
from graal_py_hsail.devices.llvm.positions import QUERIES, query
from graal_py_hsail.devices.llvm.target import WorkItem
from graal_py_hsail.devices.ssa.decoding import formals
from graal_py_hsail.devices.ssa.form import Step

if TYPE_CHECKING:
    from graal_py_hsail.devices.llvm.translation import Translation


class StepEmitter:
    """Emits steps of a function at the builder `b`, into an LLVM function that takes a WorkItem."""

    def __init__(self, translation: Translation, function: Function, llvm: ir.Function) -> None:
        self.translation = translation
        self.function = function
        self.b = ir.IRBuilder(llvm.append_basic_block())
        self.work_item = WorkItem(*llvm.args[: len(WorkItem._fields)])
        self.on_stack: dict[str, ir.Value] = {}  # The variables on the machine's stack.
        self._layout = translation.layout

    def emit(
        self, step: Step, sources: Sequence[ir.Value], address: ir.Value | None
    ) -> Sequence[ir.Value]:
        """Emit a step on the translations of its inputs, and give those of its results."""
        b, target, statement = self.b, self.translation.target, step.statement
        if isinstance(statement, Call):
            return self._call(step, statement, sources)
        match statement.opcode:
            case Opcode.LD:
                return self._load(statement, self.pointer(statement, address), len(step.results))
            case Opcode.ST:
                self._store(statement, self.pointer(statement, address), sources)
            case Opcode.DIV if self._wants_vectors_of(statement, step):
                x, y = (reinterpret(b, source, Type.S32) for source in sources)
                return divide_ints(b, x, y, signed=True)[:1]
            case opcode if opcode in OPERATIONS:
                return [target.compute(b, statement, sources)]
            case Opcode.LDA:
                return [self._segment_address(statement, address)]
            case Opcode.ATOMIC | Opcode.ATOMICNORET:
                old = atomic(b, target, statement, self.pointer(statement, address), sources)
                return [old] if step.results else []
            case Opcode.MEMFENCE:
                fence(b, target, statement)
            case Opcode.BARRIER:
                target.barrier(b, self.work_item)
            case Opcode.ACTIVELANEMASK:
                mask = b.zext(target.ballot(b, self.work_item, sources[0]), I64)
                return [mask, *(I64(0) for _ in step.results[1:])]
            case Opcode.ACTIVELANEPERMUTE:
                roles = statement.roles[1:]
                value, lane, identity, uses_identity = (
                    reinterpret(b, source, statement.type_of(role))
                    for source, role in zip(sources, roles, strict=True)
                )
                found = target.shuffle(b, self.work_item, value, lane)
                return [b.select(uses_identity, identity, found)]
            case opcode if opcode in QUERIES:
                return [query(b, statement, *self.work_item[:3])]
            case opcode:
                assert opcode is Opcode.NOP, opcode
        return []

    # Calls. Recursive functions override the public methods.

    def _call(self, step: Step, call: Call, sources: Sequence[ir.Value]) -> list[ir.Value]:
        """Pass the arguments and the result as values or, if the step has none, through memory."""
        if sources:
            pairs = zip(sources, call.arguments, strict=True)
            arguments = [reinterpret(self.b, source, variable.type) for source, variable in pairs]
        else:
            arguments = [self.load_variable(variable) for variable in call.arguments]
        result = self.call(step, call.callee, arguments)
        if call.result and not step.results:
            self.store_variable(call.result, result)
        return [result] if step.results else []

    def call(self, step: Step, callee: str, arguments: list[ir.Value]) -> ir.Value:
        """Call a function, and return at once if its stack overflowed."""
        work_item = self.work_item_of_callee()
        result = self.translation.call(self.b, callee, work_item, arguments)
        if callee in self._layout.calls.reaches_cycle:
            flag = self.b.load_atomic(work_item.overflowed, "monotonic", 4, typ=I32)
            abandon_if(self.b, self.b.icmp_unsigned("!=", flag, I32(0)), work_item)
        return result

    def work_item_of_callee(self) -> WorkItem:
        return self.work_item

    def private_offset(self, key: Key) -> ir.Value | None:
        """Give the offset of a variable in private memory, if it lies there."""
        offset = self._layout.private.offsets.get(key)
        return None if offset is None else I32(offset)

    # Memory.

    def load_variable(self, variable: Variable) -> ir.Value:
        pointer = self._variable(variable.name, variable.segment)
        return self.b.load(pointer, align=variable.alignment, typ=variable_type(variable))

    def store_variable(self, variable: Variable, value: ir.Value) -> None:
        self.b.store(value, self._variable(variable.name, variable.segment), variable.alignment)

    def _wants_vectors_of(self, division: Instruction, step: Step) -> bool:
        """Tell whether to divide by way of doubles, so that LLVM can vectorise a loop."""
        is_variable = division.type is Type.S32 and step.sources[1].bits is None
        return is_variable and self.translation.vectorizes

    def _load(self, instruction: Instruction, pointer: ir.Value, count: int) -> list[ir.Value]:
        b, type, values = self.b, instruction.type_of(Role.DEST), []
        for index in range(count):
            at, align = self._element(instruction, pointer, index * type.size)
            value = b.load(at, align=align, typ=memory_type(type))
            if instruction.constant:
                value.set_metadata("invariant.load", b.module.add_metadata([]))
            values.append(resize(b, value, 32, type.is_signed) if type.size < 4 else value)
        return values

    def _store(
        self, instruction: Instruction, pointer: ir.Value, sources: Sequence[ir.Value]
    ) -> None:
        b, type = self.b, instruction.type_of(Role.SOURCE)
        for index, source in enumerate(sources):
            value = reinterpret(b, source, type)
            at, align = self._element(instruction, pointer, index * type.size)
            b.store(resize(b, value, type.bits) if type.size < 4 else value, at, align)

    def _element(
        self, instruction: Instruction, pointer: ir.Value, offset: int
    ) -> tuple[ir.Value, int]:
        """Give the address and alignment of part of an access. LLVM joins parts where it pays."""
        known = instruction.align
        if instruction.segment is Segment.ARG:
            own = (v for v in formals(self.function) if _address(instruction) == Address(v.name))
            known = next((variable.alignment for variable in own), known)
        known |= offset
        return displace(self.b, pointer, offset), known & -known

    def pointer(self, instruction: Instruction, register: ir.Value | None) -> ir.Value:
        """Give the pointer for an instruction's address, whose register holds `register`."""
        b, segment, address = self.b, instruction.segment, _address(instruction)
        if address.variable:
            base = self._variable(address.variable, segment)
            if register is None:
                return displace(b, base, address.offset)
            return displace(b, base, self._displacement(instruction, register), signed=True)
        if segment in (Segment.GROUP, Segment.PRIVATE):
            item = self.work_item
            base = item.group if segment is Segment.GROUP else item.private
            return displace(b, base, self._displacement(instruction, register))
        if register and isinstance(register.type, ir.PointerType):
            return displace(b, register, address.offset)
        space = 0 if segment is Segment.KERNARG else self.translation.target.global_space
        start = reinterpret(b, register, Type.U64) if register else I64(0)
        return displace(b, b.inttoptr(start, ir.PointerType(addrspace=space)), address.offset)

    def _displacement(self, instruction: Instruction, register: ir.Value | None) -> ir.Value:
        type = instruction.segment.address_type
        offset = constant(type, _address(instruction).offset % (1 << type.bits))
        return self.b.add(reinterpret(self.b, register, type), offset) if register else offset

    def _segment_address(self, instruction: Instruction, register: ir.Value | None) -> ir.Value:
        segment, name = instruction.segment, _address(instruction).variable
        if name is None:
            return self._displacement(instruction, register)
        if segment is Segment.GROUP:
            start = I32(self._layout.group.offsets[self._key(name)])
        elif segment is Segment.PRIVATE:
            start = self.private_offset(self._key(name))
        else:
            start = self.b.ptrtoint(self._variable(name, segment), I64)
        return self.b.add(start, self._displacement(instruction, register))

    def _key(self, name: str) -> Key:
        return self.function.name if name.startswith("%") else "", name

    def _variable(self, name: str, segment: Segment) -> ir.Value:
        if name in self.on_stack:
            return self.on_stack[name]
        key, item = self._key(name), self.work_item
        if segment is Segment.GLOBAL:
            return displace(self.b, item.globals, self._layout.globals.offsets[key])
        if segment is Segment.GROUP:
            return displace(self.b, item.group, self._layout.group.offsets[key])
        if segment is Segment.READONLY:
            return self.translation.readonly(key)
        if (offset := self.private_offset(key)) is None:
            raise DeviceError(f"{name}, in &{self.function.name}, is an argument of no call")
        return displace(self.b, item.private, offset)


def abandon_if(b: ir.IRBuilder, overflowed: ir.Value, work_item: WorkItem) -> None:
    """Flag the launch and return, if a stack has overflowed. Results then mean nothing."""
    with b.if_then(overflowed, likely=False):
        b.atomic_rmw("or", work_item.overflowed, I32(1), "monotonic")
        result = b.function.ftype.return_type
        if result == VOID:
            b.ret_void()
        else:
            b.ret(result(None))


def _address(instruction: Instruction) -> Address:
    address = instruction.operands[instruction.roles.index(Role.ADDRESS)]
    assert isinstance(address, Address)
    return address

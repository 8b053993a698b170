"""The code of one HSAIL function, for one work-item."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from llvmlite import ir

from graal_py.errors import DeviceError
from graal_py_hsail.asm.instructions import Opcode, Role, Segment, Type
from graal_py_hsail.asm.module import (
    Address,
    Call,
    Function,
    Immediate,
    Instruction,
    Operand,
    Register,
    Variable,
    Vector,
)
from graal_py_hsail.devices.flow import HSAILBlock
from graal_py_hsail.devices.llvm.atomics import atomic, fence
from graal_py_hsail.devices.llvm.building import (
    I32,
    I64,
    VOID,
    allocate,
    constant,
    displace,
    memory_type,
    reinterpret,
    resize,
    variable_type,
)
from graal_py_hsail.devices.llvm.layout import Area, Key, formals
from graal_py_hsail.devices.llvm.operations import OPERATIONS
from graal_py_hsail.devices.llvm.registers import Registers, Values
from graal_py_hsail.devices.llvm.target import QUERIES, WorkItem, query

if TYPE_CHECKING:
    from graal_py_hsail.devices.llvm.translation import Translation


class Body:
    """A function that does not recurse, and so is an LLVM function of its own."""

    def __init__(self, translation: Translation, function: Function, llvm: ir.Function) -> None:
        self.translation = translation
        self.function = function
        self.llvm = llvm
        self.start = llvm.append_basic_block()
        self.b = ir.IRBuilder(self.start)
        self.values: Values = {}
        self._work_item = WorkItem(*llvm.args[: len(WorkItem._fields)])
        self._layout = translation.layout
        self._native: dict[str, ir.Value] = {}  # The variables on the machine's stack.
        self._arguments: dict[str, ir.Value] = {}  # Those of the open argument block.

    def translate(self) -> None:
        flow = self._layout.flow(self.function.name)
        blocks = {block: self.llvm.append_basic_block(block.name) for block in flow.cfg.blocks}
        self.enter()
        self.b.branch(blocks[flow.cfg.entry])
        registers = Registers(flow)
        for block in flow.cfg.blocks:
            self.b.position_at_end(blocks[block])
            self.values = registers.enter(self.b, block)
            for index, statement in enumerate(block.code):
                self._note_line(statement)
                if isinstance(statement, Call):
                    self._argument_block(statement, (block, index))
                else:
                    self._instruction(statement)
            self._note_line(block.terminator)
            self._terminator(block.terminator, [blocks[after] for after in block.successors])
            registers.leave(self.b, block, self.values)
        registers.connect_phis()

    def _note_line(self, statement: Instruction | Call | None) -> None:
        if self.translation.lines and statement and statement.origin:
            line = statement.origin.line
            self.b.debug_metadata = self.translation.lines.location(self.llvm, line)

    # How activations begin, call and end. Recursive functions do each in their own way.

    def enter(self) -> None:
        function, name = self.function, self.function.name
        # One allocation, since a kernel may reach each argument from the address of another.
        area = Area().add(name, formals(function))
        start = allocate(self.b, area.size, self._layout.alignment)
        self._native = {key[1]: displace(self.b, start, at) for key, at in area.offsets.items()}
        passed = self.llvm.args[len(WorkItem._fields) :]
        for parameter, value in zip(function.parameters, passed, strict=True):
            self.b.store(value, self._native[parameter.name], parameter.alignment)
        for variable in function.variables:
            in_private = (name, variable.name) in self._layout.private.offsets
            if variable.segment is Segment.SPILL and not in_private:
                self._native[variable.name] = allocate(self.b, variable.size, variable.alignment)

    def leave(self) -> None:
        if result := self.function.result:
            self.b.ret(self._load_variable(result, self._native[result.name]))
        else:
            self.b.ret_void()

    def call(
        self, call: Call, arguments: list[ir.Value], place: tuple[HSAILBlock, int]
    ) -> ir.Value:
        work_item = self.work_item_of_callee()
        result = self.translation.call(self.b, call.callee, work_item, arguments)
        if call.callee in self._layout.calls.reaches_cycle:
            flag = self.b.load_atomic(work_item.overflowed, "monotonic", 4, typ=I32)
            abandon_if(self.b, self.b.icmp_unsigned("!=", flag, I32(0)), work_item)
        return result

    def work_item_of_callee(self) -> WorkItem:
        return self._work_item

    def private_offset(self, key: Key) -> ir.Value | None:
        """Where a variable lies in private memory, if it does."""
        offset = self._layout.private.offsets.get(key)
        return None if offset is None else I32(offset)

    def _load_variable(self, variable: Variable, pointer: ir.Value) -> ir.Value:
        return self.b.load(pointer, align=variable.alignment, typ=variable_type(variable))

    # Statements.

    def _argument_block(self, call: Call, place: tuple[HSAILBlock, int]) -> None:
        declared = (*call.arguments, call.result) if call.result else call.arguments
        slots = self._arguments = {v.name: allocate(self.b, v.size, v.alignment) for v in declared}
        for instruction in call.before:
            self._instruction(instruction)
        result = self.call(
            call, [self._load_variable(v, slots[v.name]) for v in call.arguments], place
        )
        if call.result:
            self.b.store(result, slots[call.result.name], call.result.alignment)
        for instruction in call.after:
            self._instruction(instruction)
        self._arguments = {}

    def _terminator(self, instruction: Instruction | None, successors: list[ir.HSAILBlock]) -> None:
        if instruction is None or instruction.opcode is Opcode.BR:
            self.b.branch(successors[0])
        elif instruction.opcode is Opcode.RET:
            self.leave()
        else:
            selector = self._read(instruction.operands[0], instruction.type_of(Role.SOURCE))
            if instruction.opcode is Opcode.CBR:
                self.b.cbranch(selector, *successors)
            else:  # An index past the list is undefined, so it may as well take the last label.
                switch = self.b.switch(selector, successors[-1])
                for index, successor in enumerate(successors[:-1]):
                    switch.add_case(index, successor)

    def _instruction(self, instruction: Instruction) -> None:
        b, target, operands = self.b, self.translation.target, instruction.operands
        match instruction.opcode:
            case opcode if opcode in OPERATIONS:
                sources = self._sources(instruction, 1)
                self._write(operands[0], target.compute(b, instruction, sources))
            case Opcode.LD:
                self._load(instruction)
            case Opcode.ST:
                self._store(instruction)
            case Opcode.LDA:
                self._write(operands[0], self._segment_address(instruction))
            case Opcode.ATOMIC:
                pointer, sources = self._pointer(instruction), self._sources(instruction, 2)
                self._write(operands[0], atomic(b, target, instruction, pointer, sources))
            case Opcode.ATOMICNORET:
                pointer, sources = self._pointer(instruction), self._sources(instruction, 1)
                atomic(b, target, instruction, pointer, sources)
            case Opcode.MEMFENCE:
                fence(b, target, instruction)
            case Opcode.BARRIER:
                target.barrier(b, self._work_item)
            case opcode if opcode in QUERIES:
                self._write(operands[0], query(b, instruction, *self._work_item[:3]))
            case opcode:
                assert opcode is Opcode.NOP, opcode

    def _sources(self, instruction: Instruction, first: int) -> list[ir.Value]:
        pairs = zip(instruction.operands[first:], instruction.roles[first:], strict=True)
        return [self._read(operand, instruction.type_of(role)) for operand, role in pairs]

    def _read(self, operand: Operand, type: Type) -> ir.Value:
        if isinstance(operand, Immediate):
            return constant(Type.U32 if type.bits in (8, 16) else type, operand.bits)
        assert isinstance(operand, Register)
        return reinterpret(self.b, self.values[operand], type)

    def _write(self, operand: Operand, value: ir.Value) -> None:
        assert isinstance(operand, Register)
        self.values[operand] = value

    # Memory.

    def _load(self, instruction: Instruction) -> None:
        b, type = self.b, instruction.type_of(Role.DEST)
        registers, pointer = _elements(instruction), self._pointer(instruction)
        for index, register in enumerate(registers):
            at, align = self._element(instruction, pointer, index)
            value = b.load(at, align=align, typ=memory_type(type))
            if instruction.constant:
                value.set_metadata("invariant.load", b.module.add_metadata([]))
            self._write(register, resize(b, value, 32, type.is_signed) if type.size < 4 else value)

    def _store(self, instruction: Instruction) -> None:
        b, type = self.b, instruction.type_of(Role.SOURCE)
        sources, pointer = _elements(instruction), self._pointer(instruction)
        for index, source in enumerate(sources):
            value = self._read(source, type)
            at, align = self._element(instruction, pointer, index)
            b.store(resize(b, value, type.bits) if type.size < 4 else value, at, align)

    def _element(
        self, instruction: Instruction, pointer: ir.Value, index: int
    ) -> tuple[ir.Value, int]:
        """The address and alignment of part of an access. LLVM joins the parts where it pays."""
        offset, address = index * instruction.type_of(Role.DEST).size, _address(instruction)
        known = instruction.align
        if instruction.segment is Segment.ARG and address == Address(address.variable):
            own = (v for v in formals(self.function) if v.name == address.variable)
            if address.variable not in self._arguments:
                known = next((variable.alignment for variable in own), known)
        known |= offset
        return displace(self.b, pointer, offset), known & -known

    def _pointer(self, instruction: Instruction) -> ir.Value:
        b, segment, address = self.b, instruction.segment, _address(instruction)
        if address.variable:
            base = self._variable(address.variable, segment)
            if address.register is None:
                return displace(b, base, address.offset)
            return displace(b, base, self._displacement(address, segment), signed=True)
        if segment in (Segment.GROUP, Segment.PRIVATE):
            item = self._work_item
            base = item.group if segment is Segment.GROUP else item.private
            return displace(b, base, self._displacement(address, segment))
        space = 0 if segment is Segment.KERNARG else self.translation.target.global_space
        start = self._read(address.register, Type.U64) if address.register else I64(0)
        return displace(b, b.inttoptr(start, ir.PointerType(addrspace=space)), address.offset)

    def _displacement(self, address: Address, segment: Segment) -> ir.Value:
        type = segment.address_type
        offset = constant(type, address.offset % (1 << type.bits))
        return (
            self.b.add(self._read(address.register, type), offset) if address.register else offset
        )

    def _segment_address(self, instruction: Instruction) -> ir.Value:
        segment, address = instruction.segment, _address(instruction)
        if address.variable is None:
            return self._displacement(address, segment)
        key = self._key(address.variable)
        if segment is Segment.GROUP:
            start = I32(self._layout.group.offsets[key])
        elif segment is Segment.PRIVATE:
            start = self.private_offset(key)
        else:
            start = self.b.ptrtoint(self._variable(address.variable, segment), I64)
        return self.b.add(start, self._displacement(address, segment))

    def _key(self, name: str) -> Key:
        return self.function.name if name.startswith("%") else "", name

    def _variable(self, name: str, segment: Segment) -> ir.Value:
        key, item = self._key(name), self._work_item
        if segment is Segment.GLOBAL:
            return displace(self.b, item.globals, self._layout.globals.offsets[key])
        if segment is Segment.GROUP:
            return displace(self.b, item.group, self._layout.group.offsets[key])
        if segment is Segment.READONLY:
            return self.translation.readonly(key)
        if segment is Segment.ARG and name in self._arguments:
            return self._arguments[name]
        if name in self._native:
            return self._native[name]
        if (offset := self.private_offset(key)) is None:
            raise DeviceError(f"{name}, in &{self.function.name}, is an argument of no call")
        return displace(self.b, item.private, offset)


def abandon_if(b: ir.IRBuilder, overflowed: ir.Value, work_item: WorkItem) -> None:
    """Once a stack has overflowed, results mean nothing and each caller returns at once."""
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


def _elements(instruction: Instruction) -> Sequence[Operand]:
    operand = instruction.operands[0]
    return operand.elements if isinstance(operand, Vector) else (operand,)

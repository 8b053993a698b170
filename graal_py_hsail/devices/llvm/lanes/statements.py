"""A gang's statements: once for all lanes, on vectors, or for one lane after another."""

from __future__ import annotations

from dataclasses import replace

from llvmlite import ir

from graal_py_hsail.asm.instructions import Opcode, Role, Segment, Type
from graal_py_hsail.asm.module import Address, Call, Function, Instruction, Register
from graal_py_hsail.devices.flow import HSAILBlock
from graal_py_hsail.devices.llvm.building import (
    I64,
    INTEGER_TYPES,
    POINTER,
    displace,
    intrinsic,
    reinterpret,
    resize,
)
from graal_py_hsail.devices.llvm.lanes.gang import Gang
from graal_py_hsail.devices.llvm.lanes.memory import LaneMemory, split_address
from graal_py_hsail.devices.llvm.lanes.private import PrivateArrays
from graal_py_hsail.devices.llvm.lanes.storage import LaneStorage
from graal_py_hsail.devices.llvm.layout import Area
from graal_py_hsail.devices.llvm.operations import OPERATIONS
from graal_py_hsail.devices.llvm.scalar import Body
from graal_py_hsail.devices.llvm.target import WorkItem
from graal_py_hsail.devices.llvm.translation import Translation
from graal_py_hsail.devices.ssa.regions import Step, Value

_DIVISIONS = (Opcode.DIV, Opcode.REM)


class ScalarCode(Body):
    """The scalar translation, one statement at a time, in a function that is given its kernargs."""

    def __init__(self, translation: Translation, kernel: Function, llvm: ir.Function) -> None:
        super().__init__(translation, kernel, llvm)
        self.first = self._work_item  # That of lane 0.
        self.kernargs = llvm.args[len(WorkItem._fields)]
        offsets = Area().add(kernel.name, kernel.parameters).offsets
        self._native = {key[1]: displace(self.b, self.kernargs, at) for key, at in offsets.items()}

    def run(
        self, step: Step, registers: dict[Register, ir.Value], lane: ir.Value | None = None
    ) -> list[ir.Value]:
        """Gives the values that the step writes."""
        self.values = registers
        self._work_item = self.first
        if lane:
            self._work_item = self.first._replace(id=self.b.add(self.first.id, lane))
        if isinstance(step.statement, Call):
            self._argument_block(step.statement, (HSAILBlock(""), 0))
        else:
            self._instruction(step.statement)
        return [self.values[register] for register in step.writes]

    def address(self, instruction: Instruction, registers: dict[Register, ir.Value]) -> ir.Value:
        self.values = registers
        return self.b.ptrtoint(self._pointer(instruction), I64)


class LaneStatements:
    def __init__(
        self, scalar: ScalarCode, gang: Gang, memory: LaneMemory, values: LaneStorage
    ) -> None:
        self._b = scalar.b
        self._scalar = scalar
        self._gang = gang
        self._memory = memory
        self._values = values
        self._private = PrivateArrays(scalar.b, scalar.function, gang, memory, values)
        self._buffers: list[ir.Value] = []
        self.is_hot = False  # Whether the statements to come are worth long code.

    def emit(self, step: Step, mask: ir.Value) -> None:
        """Only an operation, which cannot fault, may be given a mask with no lane on."""
        values = self._values
        match step.statement:
            case Call() | Instruction(Opcode.ATOMICNORET):
                results = self._lane_by_lane(step, mask)
            case Instruction(Opcode.ST, segment=segment) if segment is Segment.PRIVATE or not all(
                map(values.is_uniform, step.reads.values())
            ):
                results = self._store(step, step.statement, mask)
            case _ if all(values.shape(value).exact for value in step.writes.values()):
                results = self._scalar.run(step, {r: values[v] for r, v in step.reads.items()})
            case Instruction(Opcode.LD):
                results = self._load(step, step.statement, mask)
            case Instruction(opcode) if opcode in OPERATIONS:
                results = [self._compute(step, step.statement)]
            case _:
                results = self._lane_by_lane(step, mask)
        for value, result in zip(step.writes.values(), results, strict=True):
            values.define(value, result)

    def emit_guessed(self, step: Step, mask: ir.Value) -> ir.Value:
        """An operation that is done for lane 0 alone. Gives whether some lane needed otherwise."""
        b, (value,) = self._b, step.writes.values()
        assert isinstance(step.statement, Instruction)
        self.emit(step, mask)
        guessed = self._values.integer_vector(value)
        actual = b.bitcast(self._compute(step, step.statement), guessed.type)
        return self._gang.any(b, self._gang.where(b, b.icmp_unsigned("!=", actual, guessed), mask))

    def emit_remembered(self, step: Step, mask: ir.Value, done: ir.Value) -> None:
        """A load that is needed only if some lane is not in the mask at `done`."""
        b, values = self._b, self._values
        assert isinstance(step.statement, Instruction)
        with b.if_then(self._gang.any(b, b.and_(mask, b.not_(b.load(done)))), likely=False):
            results = self._load(step, step.statement, mask)
            slots = [values.allocate(result.type) for result in results]
            for result, slot in zip([mask, *results], [done, *slots], strict=True):
                b.store(result, slot)
        for value, slot in zip(step.writes.values(), slots, strict=True):
            values.define(value, b.load(slot))

    def _compute(self, step: Step, instruction: Instruction) -> ir.Value:
        divides = instruction.opcode in _DIVISIONS and instruction.type in (Type.S32, Type.U32)
        if divides and step.sources[1].bits is None:
            return self._divide(instruction, *map(self._values.integer_vector, step.sources))
        sources = [*map(self._values.vector, step.sources)]
        return self._scalar.translation.target.compute(self._b, instruction, sources)

    def _divide(self, instruction: Instruction, x: ir.Value, y: ir.Value) -> ir.Value:
        """No processor divides vectors of integers. For 32 bits, doubles give the same."""
        b, signed = self._b, instruction.type is Type.S32
        real = self._gang.vector_of(ir.DoubleType())
        to_real, to_integer = (b.sitofp, b.fptosi) if signed else (b.uitofp, b.fptoui)
        quotient = b.fdiv(to_real(x, real), to_real(y, real))
        # Converting what does not fit would be poison. -2^31 gives MIN / -1 its remainder of 0.
        fits = b.fcmp_ordered("<", intrinsic(b, "fabs", quotient), real(2.0 ** (32 - signed)))
        result = to_integer(b.select(fits, quotient, real(-(2.0**31) * signed)), x.type)
        return result if instruction.opcode is Opcode.DIV else b.sub(x, b.mul(result, y))

    def _load(self, step: Step, instruction: Instruction, mask: ir.Value) -> list[ir.Value]:
        b, type = self._b, instruction.type_of(Role.DEST)
        loaded = self._access(step, instruction, mask, [None] * len(step.writes))
        return [resize(b, v, 32, type.is_signed) if type.size < 4 else v for v in loaded]

    def _store(self, step: Step, instruction: Instruction, mask: ir.Value) -> list[ir.Value]:
        b, type = self._b, instruction.type_of(Role.SOURCE)
        address = _address(step, instruction)
        shared = address is None or self._values.is_uniform(address)
        if shared and instruction.segment is not Segment.PRIVATE:
            return self._lane_by_lane(step, mask)
        data = [reinterpret(b, self._values.vector(source), type) for source in step.sources]
        if type.size < 4:
            data = [resize(b, element, type.bits) for element in data]
        self._access(step, instruction, mask, data)
        return []

    def _access(
        self, step: Step, instruction: Instruction, mask: ir.Value, data: list[ir.Value | None]
    ) -> list[ir.Value]:
        b, type, address = self._b, instruction.type_of(Role.DEST), _address(step, instruction)
        if instruction.segment is Segment.PRIVATE:
            return [self._private.access(instruction, address, mask, data[0])]
        assert address is not None
        at = split_address(b, self._values, address)
        base = self._scalar.address(instruction, dict.fromkeys(step.reads, at.base))
        places = [replace(at, base=b.add(base, I64(i * type.size))) for i in range(len(data))]
        return [
            self._memory.access(b, self._values, type, place, mask, element, self.is_hot)
            for place, element in zip(places, data, strict=True)
        ]

    def _lane_by_lane(self, step: Step, mask: ir.Value) -> list[ir.Value]:
        """Vectors go through memory, where a lane's number can index them."""
        b, values = self._b, self._values
        varying = [value for value in step.reads.values() if not values.is_uniform(value)]
        buffers = {v: self._buffer(i) for i, v in enumerate([*varying, *step.writes.values()])}
        for value in varying:
            b.store(resize(b, values.integer_vector(value), _bits(value)), buffers[value])

        def element(value: Value, lane: ir.Value) -> ir.Value:
            return b.gep(buffers[value], [lane], source_etype=ir.IntType(_bits(value)))

        def read(value: Value, pointer: ir.Value, type: ir.Type) -> ir.Value:
            return resize(b, b.load(pointer, typ=type), INTEGER_TYPES[value.kind].width)

        with self._gang.each_lane(b, mask) as lane:
            registers = {
                r: read(v, element(v, lane), ir.IntType(_bits(v))) if v in buffers else values[v]
                for r, v in step.reads.items()
            }
            results = self._scalar.run(step, registers, lane)
            for value, result in zip(step.writes.values(), results, strict=True):
                integer = b.bitcast(result, INTEGER_TYPES[value.kind])
                b.store(resize(b, integer, _bits(value)), element(value, lane))
        return [
            read(value, buffers[value], self._gang.vector_of(ir.IntType(_bits(value))))
            for value in step.writes.values()
        ]

    def _buffer(self, number: int) -> ir.Value:
        if number == len(self._buffers):
            self._buffers.append(self._values.allocate(self._gang.vector_of(I64)))
            self._buffers[-1].type = POINTER
        return self._buffers[number]


def _address(step: Step, instruction: Instruction) -> Value | None:
    operand = instruction.operands[1]
    assert isinstance(operand, Address)
    return step.reads[operand.register] if operand.register else None


def _bits(value: Value) -> int:
    """Of an element in memory, where a condition takes a byte."""
    return max(int(INTEGER_TYPES[value.kind].width), 8)

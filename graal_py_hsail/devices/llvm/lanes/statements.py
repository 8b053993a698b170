"""Emits a gang's steps: once for all lanes, on vectors, or for one lane after another."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from llvmlite import ir

from graal_py_hsail.asm.instructions import CROSS_LANE, WAVESIZE, Opcode, Role, Segment, Type
from graal_py_hsail.asm.module import Address, Call, Function, Instruction
from graal_py_hsail.devices.llvm.building import (
    I32,
    I64,
    INTEGER_TYPES,
    POINTER,
    VOID,
    add_attribute,
    call_external,
    counting,
    displace,
    prefetch,
    reinterpret,
    resize,
)
from graal_py_hsail.devices.llvm.division import divide_ints, divide_longs, suits_any_long
from graal_py_hsail.devices.llvm.lanes.cross_lane import exchange
from graal_py_hsail.devices.llvm.lanes.gang import Gang, either
from graal_py_hsail.devices.llvm.lanes.memory import LaneMemory
from graal_py_hsail.devices.llvm.lanes.private import PrivateArrays
from graal_py_hsail.devices.llvm.lanes.storage import LaneStorage
from graal_py_hsail.devices.llvm.layout import Area
from graal_py_hsail.devices.llvm.operations import OPERATIONS
from graal_py_hsail.devices.llvm.positions import along_row
from graal_py_hsail.devices.llvm.steps import StepEmitter
from graal_py_hsail.devices.llvm.target import WorkItem
from graal_py_hsail.devices.llvm.translation import Translation
from graal_py_hsail.devices.ssa.addressing import Indexing, split_address
from graal_py_hsail.devices.ssa.form import Step, Value

_DIVISIONS = (Opcode.DIV, Opcode.REM)
_ROWS_AHEAD = 8
_CACHE_LINE = 64


def twin_name(name: str) -> str:
    """Name the C function that does for a whole gang what an imported function of doubles does.

    It takes a mask of 64 bits, and then pointers to the lanes' results and to each argument's.
    """
    return f"{name}_for_gang"


class SingleLane(StepEmitter):
    """Emits steps for one lane, in a function that takes lane 0's WorkItem and the kernargs."""

    def __init__(self, translation: Translation, kernel: Function, llvm: ir.Function) -> None:
        super().__init__(translation, kernel, llvm)
        self.first = self.work_item
        self.kernargs = llvm.args[len(WorkItem._fields)]
        offsets = Area().add(kernel.name, kernel.parameters).offsets
        self.on_stack = {key[1]: displace(self.b, self.kernargs, at) for key, at in offsets.items()}

    def run(
        self, step: Step, read: Callable[[Value], ir.Value], lane: ir.Value | None = None
    ) -> Sequence[ir.Value]:
        """Emit a step for a lane, by default lane 0, and give its results."""
        sources, address = [*map(read, step.sources)], step.address and read(step.address)
        first = self.first
        self.work_item = first._replace(id=along_row(self.b, first.id, lane)) if lane else first
        return self.emit(step, sources, address)


class LaneStatements:
    """Emits the steps of one widened function, each in the way that its shapes allow."""

    def __init__(
        self, scalar: SingleLane, gang: Gang, memory: LaneMemory, values: LaneStorage
    ) -> None:
        self._b = scalar.b
        self._scalar = scalar
        self._gang = gang
        self._memory = memory
        self._values = values
        self._private = PrivateArrays(scalar, gang, memory, values)
        self._buffers: list[ir.Value] = []
        self.is_hot = False  # Whether the statements to come are worth long code.

    def emit(self, step: Step, mask: ir.Value) -> None:
        """Emit a step. Only an operation, which cannot fault, may have a mask with no lane on."""
        values = self._values
        results: Sequence[ir.Value]
        match step.statement:
            case Call(callee=callee) if callee in self._scalar.translation.twinned and not all(
                map(values.is_uniform, step.sources)
            ):
                results = [self._call_twin(callee, step.sources, mask)]
            case Call() | Instruction(Opcode.ATOMICNORET):
                results = self._lane_by_lane(step, mask)
            case Instruction(opcode) if opcode in CROSS_LANE:
                results = exchange(self._b, self._gang, values, step, mask)
            case Instruction(Opcode.LANEID) if (
                self._gang.lanes == WAVESIZE and values.shape(step.results[0]).exact
            ):
                results = [I32(0)]  # The gang is a wavefront, so shuffles get constant patterns.
            case Instruction(Opcode.ST, segment=segment) if segment is Segment.PRIVATE or not all(
                map(values.is_uniform, step.inputs)
            ):
                results = self._store(step, step.statement, mask)
            case _ if all(values.shape(value).exact for value in step.results):
                results = self._scalar.run(step, values.__getitem__)
            case Instruction(Opcode.LD):
                results = self._load(step, step.statement, mask)
            case Instruction(opcode, Type.S64) if opcode in _DIVISIONS and self._divides_as_doubles(
                step.sources[1]
            ):
                results = [self._divide_longs(step, opcode, mask)]
            case Instruction(opcode) if opcode in OPERATIONS:
                results = [self._compute(step, step.statement)]
            case _:
                results = self._lane_by_lane(step, mask)
        for value, result in zip(step.results, results, strict=True):
            values.define(value, result)

    def emit_guessed(self, step: Step, mask: ir.Value) -> ir.Value:
        """Emit an operation for lane 0 alone, and give whether some lane needed otherwise."""
        b, (value,) = self._b, step.results
        assert isinstance(step.statement, Instruction)
        self.emit(step, mask)
        guessed = self._values.integer_vector(value)
        actual = b.bitcast(self._compute(step, step.statement), guessed.type)
        return self._gang.any(b, self._gang.where(b, b.icmp_unsigned("!=", actual, guessed), mask))

    def emit_remembered(self, step: Step, mask: ir.Value, done: ir.Value) -> None:
        """Emit a load that is made only if some lane is not in the mask at `done`."""
        b, values = self._b, self._values
        assert isinstance(step.statement, Instruction)
        with b.if_then(self._gang.any(b, b.and_(mask, b.not_(b.load(done)))), likely=False):
            results = self._load(step, step.statement, mask)
            slots = [values.allocate(result.type) for result in results]
            for result, slot in zip([mask, *results], [done, *slots], strict=True):
                b.store(result, slot)
        for value, slot in zip(step.results, slots, strict=True):
            values.define(value, b.load(slot))

    def _compute(self, step: Step, instruction: Instruction) -> ir.Value:
        divides = instruction.opcode in _DIVISIONS and instruction.type in (Type.S32, Type.U32)
        if divides and step.sources[1].bits is None:
            x, y = map(self._values.integer_vector, step.sources)
            results = divide_ints(self._b, x, y, instruction.type is Type.S32)
            return results[_DIVISIONS.index(instruction.opcode)]
        sources = [*map(self._values.vector, step.sources)]
        return self._scalar.translation.target.compute(self._b, instruction, sources)

    def _divides_as_doubles(self, divisor: Value) -> bool:
        """Tell whether to divide longs so. Before AVX-512, converting them takes too long."""
        suits = divisor.bits is None or suits_any_long(divisor.bits)
        return suits and self._gang.processor.converts_longs

    def _divide_longs(self, step: Step, opcode: Opcode, mask: ir.Value) -> ir.Value:
        b, gang = self._b, self._gang
        *results, are_wrong = divide_longs(b, *map(self._values.integer_vector, step.sources))
        result = results[_DIVISIONS.index(opcode)]
        if step.sources[1].bits is not None:
            return result
        is_right = b.not_(gang.any(b, gang.where(b, are_wrong, mask)))
        return either(b, is_right, lambda: result, lambda: self._lane_by_lane(step, mask)[0])

    def _load(self, step: Step, instruction: Instruction, mask: ir.Value) -> list[ir.Value]:
        b, type = self._b, instruction.type_of(Role.DEST)
        loaded = self._access(step, instruction, mask, [None] * len(step.results))
        return [resize(b, v, 32, type.is_signed) if type.size < 4 else v for v in loaded]

    def _store(self, step: Step, instruction: Instruction, mask: ir.Value) -> list[ir.Value]:
        b, type = self._b, instruction.type_of(Role.SOURCE)
        shared = step.address is None or self._values.is_uniform(step.address)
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
        b, values, type = self._b, self._values, instruction.type_of(Role.DEST)
        if instruction.segment is Segment.PRIVATE:
            return [self._private.access(instruction, step.address, mask, data[0])]
        assert step.address is not None
        if instruction.segment is Segment.GROUP:
            at, start = Indexing([], step.address, 1, signed=True), self._group_start(instruction)
        else:
            at, shared = split_address(step.address, values.is_uniform), I64(0)
            for term, factor in at.terms:
                shared = b.add(shared, b.mul(values.integer(term), I64(factor)))
            start = b.ptrtoint(self._scalar.pointer(instruction, shared), I64)
        if self.is_hot and step.results and self._walks_down_columns(step, at):
            self._prefetch_later_rows(start, at)
        bases = [b.add(start, I64(index * type.size)) for index in range(len(data))]
        return [
            self._memory.access(b, values, type, base, at, mask, element, self.is_hot)
            for base, element in zip(bases, data, strict=True)
        ]

    def _group_start(self, access: Instruction) -> ir.Value:
        """Give the address to which an access to group memory adds its register, with its sign."""
        b, address = self._b, access.operands[1]
        assert isinstance(address, Address)
        offset = address.offset % (1 << 32)
        start = b.ptrtoint(self._scalar.pointer(access, I32(-offset % (1 << 32))), I64)
        return b.add(start, b.sext(I32(offset), I64))

    def _walks_down_columns(self, load: Step, at: Indexing) -> bool:
        """Tell whether each iteration reads the same neighbouring elements of another array."""
        loop, (stride, exact) = load.results[0].loop, self._values.shape(at.index)
        moves = any(term.loop is loop for term, _ in at.terms)
        return bool(loop and moves and at.index.loop is not loop and exact and stride == 1)

    def _prefetch_later_rows(self, start: ir.Value, at: Indexing) -> None:
        """Guess that the rows are evenly spaced, as they are if they were made in order."""
        b, latest = self._b, self._values.allocate(I64)
        later = b.add(start, b.mul(b.sub(start, b.load(latest)), I64(_ROWS_AHEAD)))
        b.store(start, latest)
        first = b.mul(resize(b, self._values.integer(at.index), 64, at.signed), I64(at.scale))
        pointer = b.inttoptr(b.add(later, first), POINTER)
        prefetch(b, b.inttoptr(later, POINTER))  # The row's length lies just before it.
        for offset in range(0, min(at.scale, 8) * self._gang.lanes + 1, _CACHE_LINE):
            prefetch(b, displace(b, pointer, offset))

    def _call_twin(self, callee: str, arguments: Sequence[Value], mask: ir.Value) -> ir.Value:
        b, buffers = self._b, [self._buffer(number) for number in range(1 + len(arguments))]
        for argument, buffer in zip(arguments, buffers[1:], strict=True):
            b.store(self._values.integer_vector(argument), buffer)
        call = call_external(b, twin_name(callee), VOID, resize(b, mask, 64), *buffers)
        for attribute in ("nounwind", "memory(argmem: readwrite)"):
            add_attribute(call.callee, attribute)
        return b.load(buffers[0], typ=self._gang.vector_of(I64))

    def _lane_by_lane(self, step: Step, mask: ir.Value) -> list[ir.Value]:
        """Emit a step in a loop over the lanes. Vectors go through memory, for it to index."""
        b, values = self._b, self._values
        varying = [value for value in dict.fromkeys(step.inputs) if not values.is_uniform(value)]
        buffers = {v: self._buffer(i) for i, v in enumerate([*varying, *step.results])}
        for value in varying:
            b.store(resize(b, values.integer_vector(value), _bits(value)), buffers[value])

        def element(value: Value, lane: ir.Value) -> ir.Value:
            return b.gep(buffers[value], [lane], source_etype=ir.IntType(_bits(value)))

        def read(value: Value, pointer: ir.Value, type: ir.Type) -> ir.Value:
            return resize(b, b.load(pointer, typ=type), INTEGER_TYPES[value.kind].width)

        def run(lane: ir.Value) -> None:
            own = {v: read(v, element(v, lane), ir.IntType(_bits(v))) for v in varying}
            results = self._scalar.run(step, lambda value: own.get(value) or values[value], lane)
            for value, result in zip(step.results, results, strict=True):
                integer = b.bitcast(result, INTEGER_TYPES[value.kind])
                b.store(resize(b, integer, _bits(value)), element(value, lane))

        if self.is_hot and step.segment is Segment.GROUP:  # Seeking lanes would double the work.
            with b.if_else(self._gang.all(b, mask), likely=True) as (if_all, if_some):
                with if_all, counting(b, I32(0), I32(self._gang.lanes)) as lane:
                    run(lane)
                with if_some, self._gang.each_lane(b, mask) as lane:
                    run(lane)
        else:
            with self._gang.each_lane(b, mask) as lane:
                run(lane)
        return [
            read(value, buffers[value], self._gang.vector_of(ir.IntType(_bits(value))))
            for value in step.results
        ]

    def _buffer(self, number: int) -> ir.Value:
        if number == len(self._buffers):
            self._buffers.append(self._values.allocate(self._gang.vector_of(I64)))
            self._buffers[-1].type = POINTER
        return self._buffers[number]


def _bits(value: Value) -> int:
    """Give the width of a value in memory, where a condition takes a byte."""
    return max(int(INTEGER_TYPES[value.kind].width), 8)

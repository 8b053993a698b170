"""Writes LIR whose registers are allocated as an HSAIL function."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from graal_py.errors import StackFrame
from graal_py.lir import lir as ops
from graal_py.lir.allocator import Allocation
from graal_py.lir.lir import LIR, Constant, LIRBlock, LIROp, StackSlot
from graal_py.meta.kinds import VOID, JavaKind
from graal_py_hsail.asm import hints
from graal_py_hsail.asm import module as asm
from graal_py_hsail.asm.instructions import Opcode, Segment, Type
from graal_py_hsail.asm.module import Address, Instruction, Label, Statement
from graal_py_hsail.lir.ops import HSAILAddressValue, HSAILOp, LoadParameterOp
from graal_py_hsail.lir.target import BIT_TYPES, VALUE_TYPES


def emit_function(name: str, lir: LIR, allocation: Allocation) -> asm.Function:
    return _Emitter(name, lir, allocation).function()


class _Emitter:
    def __init__(self, name: str, lir: LIR, allocation: Allocation) -> None:
        self._lir = lir
        self._registers = allocation.registers
        self._frame = allocation.frame
        self._names = asm.Namespace()
        segment = Segment.KERNARG if lir.is_kernel else Segment.ARG
        parameters = [self._declare(name, segment, kind) for name, kind in lir.parameters]
        self._function = asm.Function(name, lir.is_kernel, parameters)
        if lir.result is not VOID:
            self._function.result = self._declare("result", Segment.ARG, lir.result)
        self._spill_area = f"%{self._names.claim('spillseg')}"
        self._argument_stem = f"%{self._names.claim('_a')}."
        self._privates: dict[asm.Variable, str] = {}
        self._labelled: set[Label] = set()
        self._frames: list[StackFrame] = []

    def _declare(self, name: str, segment: Segment, kind: JavaKind) -> asm.Variable:
        return asm.Variable(f"%{self._names.claim(name)}", segment, VALUE_TYPES[kind])

    def function(self) -> asm.Function:
        function, frame = self._function, self._frame
        if frame.size:
            area = asm.Variable(
                self._spill_area, Segment.SPILL, Type.U8, frame.size, frame.alignment
            )
            function.variables.append(area)
        blocks = [b for b in self._lir.blocks if b.number == 0 or self._destination(b) is b]
        rows = self._lir.row_lengths
        body: list[Statement] = [asm.Pragma(hints.ROWS, rows)] if rows else []
        body += [hints.INNER_VECTORS] if self._lir.has_fast_loops else []
        for block, following in zip(blocks, [*blocks[1:], None], strict=True):
            body.append(Label(str(block)))
            if block.is_cold and not self._leads_only_to_cold(block):
                body.append(hints.COLD)
            for op in block.ops:
                if code := list(self._code(op, following)):
                    body += [*self._source_notes(op), *code]
        function.body = [s for s in body if not isinstance(s, Label) or s in self._labelled]
        return function

    def _leads_only_to_cold(self, block: LIRBlock) -> bool:
        """Tell whether a block needs no hint to be known as cold. Most failures share one exit."""
        ends = [self._destination(successor) for successor in block.successors]
        return bool(ends) and all(end.is_cold and end.number > block.number for end in ends)

    def _is_idle(self, op: LIROp) -> bool:
        """Tell whether an operation is a move from a register to itself."""
        if not isinstance(op, ops.MoveOp):
            return False
        target, source = op.outputs[0], op.inputs[0]
        if not (isinstance(target, ops.LIRVariable) and isinstance(source, ops.LIRVariable)):
            return False
        return self._registers[target] == self._registers[source]

    def _destination(self, block: LIRBlock) -> LIRBlock:
        """Find where a jump to a block comes to rest. Many hold only moves that are now idle."""
        start, seen = block, set()
        while isinstance(block.ops[-1], ops.JumpOp) and all(map(self._is_idle, block.ops[:-1])):
            if block in seen:  # An endless loop.
                return start
            seen.add(block)
            block = block.successors[0]
        return block

    def _label(self, block: LIRBlock) -> Label:
        self._labelled.add(label := Label(str(self._destination(block))))
        return label

    def _source_notes(self, op: LIROp) -> Iterator[Statement]:
        frames, before = op.position.frames() if op.position else [], self._frames
        if not frames or frames[0].line is None or frames == before:
            return
        self._frames = frames
        if frames[1:] != before[1:] or (frames[1:] and frames[0].name != before[0].name):
            inlined = f", inlined at {frames[1].location}" if frames[1:] else ""
            inlined += f", from {frames[-1].location}" if frames[2:] else ""
            yield asm.Comment(frames[0].name + inlined)
        if frames[0].line:
            yield asm.Location(frames[0].line, frames[0].file)

    def _code(self, op: LIROp, following: LIRBlock | None) -> Iterator[Statement]:
        match op:
            case HSAILOp():
                yield self._instruction(op.form, *op.outputs, *op.inputs)
            case ops.MoveOp([target], [source]) if not self._is_idle(op):
                yield self._move(target, source)
            case LoadParameterOp([target], index=index):
                yield self._transfer(Opcode.LD, target, self._function.parameters[index])
            case ops.CallOp():
                yield self._call(op)
            case ops.ReturnOp(inputs=values):
                for value in values:
                    assert self._function.result is not None
                    yield self._transfer(Opcode.ST, value, self._function.result)
                yield Instruction(Opcode.RET)
            case ops.TableSwitchOp(inputs=[index]):
                table = asm.Labels(tuple(map(self._label, op.targets)))
                yield Instruction(Opcode.SBR, Type.U32, (self._operand(index, Type.U32), table))
            case ops.BranchOp(inputs=[condition]):
                operands = self._operand(condition, Type.B1), self._label(op.targets[0])
                yield Instruction(Opcode.CBR, Type.B1, operands)
        if (
            isinstance(op, ops.JumpOp | ops.BranchOp)
            and self._destination(op.targets[-1]) is not following
        ):
            yield Instruction(Opcode.BR, None, (self._label(op.targets[-1]),))

    def _move(self, target: ops.LIRVariable | StackSlot, source: ops.Operand) -> Instruction:
        kind = target.kind
        if isinstance(source, StackSlot) or isinstance(target, StackSlot):
            opcode = Opcode.LD if isinstance(source, StackSlot) else Opcode.ST
            form = Instruction(opcode, VALUE_TYPES[kind], segment=Segment.SPILL, align=kind.size)
            return self._instruction(
                form, *((target, source) if opcode is Opcode.LD else (source, target))
            )
        types = VALUE_TYPES if isinstance(source, Constant) else BIT_TYPES
        return self._instruction(Instruction(Opcode.MOV, types[kind]), target, source)

    def _transfer(self, opcode: Opcode, value: ops.Operand, variable: asm.Variable) -> Instruction:
        operands = self._operand(value, variable.type), Address(variable.name)
        return Instruction(opcode, variable.type, operands, segment=variable.segment)

    def _call(self, op: ops.CallOp) -> asm.Call:
        def declare(name: object, value: ops.Operand) -> asm.Variable:
            assert not isinstance(value, ops.CompositeValue)
            return asm.Variable(
                f"{self._argument_stem}{name}", Segment.ARG, VALUE_TYPES[value.kind]
            )

        arguments = [declare(index, value) for index, value in enumerate(op.inputs)]
        before = []
        for argument, value in zip(arguments, op.inputs, strict=True):
            if isinstance(slot := value, StackSlot):
                value = next(variable for variable in op.temporaries if variable.kind is slot.kind)
                before.append(self._move(value, slot))
            before.append(self._transfer(Opcode.ST, value, argument))
        result = declare("result", op.outputs[0]) if op.outputs else None
        after = (self._transfer(Opcode.LD, op.outputs[0], result),) if result else ()
        return asm.Call(op.callee, result, tuple(arguments), tuple(before), after)

    def _instruction(self, form: Instruction, *values: ops.Operand) -> Instruction:
        roles = form.roles
        extra = len(values) - len(roles)
        operands = [
            self._operand(value, form.type_of(role))
            for role, value in zip(roles[:1] * extra + roles, values, strict=True)
        ]
        if extra:
            assert len(roles) == 2
            lanes = [o for o in operands[:-1] if isinstance(o, asm.Register | asm.Immediate)]
            operands = [asm.Vector(tuple(lanes)), operands[-1]]
        return replace(form, operands=tuple(operands))

    def _operand(self, value: ops.Operand, type: Type) -> asm.Operand:
        match value:
            case ops.LIRVariable():
                return self._register(value)
            case Constant():
                return asm.Immediate(value.value & (1 << type.bits) - 1)
            case StackSlot():
                return Address(self._spill_area, None, value.offset)
        assert isinstance(value, HSAILAddressValue)
        base = self._register(value.base) if value.base else None
        name = self._private(value.variable) if value.variable else None
        return Address(name, base, value.displacement)

    def _private(self, variable: asm.Variable) -> str:
        """Name a private or group variable, and declare it at first use. The name is new."""
        if variable not in self._privates:
            self._privates[variable] = name = f"%{self._names.claim(variable.name[1:])}"
            self._function.variables.append(replace(variable, name=name))
        return self._privates[variable]

    def _register(self, variable: ops.LIRVariable) -> asm.Register:
        return asm.Register(VALUE_TYPES[variable.kind].register_kind, self._registers[variable])

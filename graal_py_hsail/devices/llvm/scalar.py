"""Translates a function's SSA form to scalar code, which runs one work-item."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from llvmlite import ir

from graal_py_hsail.asm.instructions import Opcode, Role, Segment, Type
from graal_py_hsail.asm.module import Call, Function, Variable
from graal_py_hsail.devices.llvm.building import (
    FLOAT_TYPES,
    INTEGER_TYPES,
    POINTER,
    allocate,
    cast_bits,
    displace,
    reinterpret,
)
from graal_py_hsail.devices.llvm.layout import Area
from graal_py_hsail.devices.llvm.steps import StepEmitter
from graal_py_hsail.devices.llvm.target import WorkItem
from graal_py_hsail.devices.ssa.barriers import fences_of_barriers
from graal_py_hsail.devices.ssa.decoding import formals
from graal_py_hsail.devices.ssa.form import SSABlock, SSAFunction, Step, Value

if TYPE_CHECKING:
    from graal_py_hsail.devices.llvm.translation import Translation


class ScalarFunction(StepEmitter):
    """Emits a function that does not recurse, and so is an LLVM function of its own."""

    def __init__(self, translation: Translation, function: Function, llvm: ir.Function) -> None:
        super().__init__(translation, function, llvm)
        self.llvm = llvm
        self.code = translation.code(function.name)
        self.values: dict[Value, ir.Value] = {}
        self._blocks: dict[SSABlock, ir.Block] = {}

    def translate(self) -> None:
        b, cfg = self.b, self.code.cfg
        self._blocks = {block: self.llvm.append_basic_block(block.name) for block in cfg.blocks}
        self._allocate(self.code.call_variables or ())
        self.values.update(zip(cfg.entry.phis, self.enter(), strict=True))
        b.branch(self._blocks[cfg.entry])
        self._declare_phis()
        implied = fences_of_barriers(self.code)
        for block, start in self._blocks.items():
            b.position_at_end(start)
            for step in (step for step in block.steps if step not in implied):
                self._note_line(step)
                address = step.address and self._read_address(step, step.address)
                results = self.emit(step, [*map(self.read, step.sources)], address)
                self.values.update(zip(step.results, results, strict=True))
            self._note_line(block.end)
            self._pass_arguments(block)
            self._end(block)

    def read(self, value: Value) -> ir.Value:
        if value.bits is not None and value not in self.values:
            self.values[value] = INTEGER_TYPES[value.kind](value.bits)
        return self.values[value]

    def _read_address(self, access: Step, address: Value) -> ir.Value:
        """Give an address. That of an element may be a pointer that is indexed from its array."""
        b, sum = self.b, address.step
        is_plain = access.opcode in (Opcode.LD, Opcode.ST) and access.segment is Segment.GLOBAL
        is_wanted = is_plain and self.translation.vectorizes
        if not (is_wanted and sum and sum.opcode in (Opcode.ADD, Opcode.MAD)):
            return self.read(address)
        array = sum.sources[2 if sum.opcode is Opcode.MAD else 0]
        base, whole = (reinterpret(b, self.read(value), Type.U64) for value in (array, address))
        return displace(b, b.inttoptr(base, POINTER), b.sub(whole, base))

    def _note_line(self, step: Step) -> None:
        if self.translation.lines and (origin := step.statement.origin):
            self.b.debug_metadata = self.translation.lines.location(self.llvm, origin.line)

    # How an activation begins and ends. Recursive functions do both in their own way.

    def enter(self) -> Sequence[ir.Value]:
        """Set up the function's variables, and give the values of its first block's phis."""
        function, name = self.function, self.function.name
        spilled = (v for v in function.variables if v.segment is Segment.SPILL)
        self._allocate([v for v in spilled if self.private_offset((name, v.name)) is None])
        passed: Sequence[ir.Value] = self.llvm.args[len(WorkItem._fields) :]
        if not (function.is_kernel or self.code.has_arguments_in_memory):
            return passed
        # One allocation, since a kernel may reach each argument from the address of another.
        area = Area().add(name, formals(function))
        start = allocate(self.b, area.size, self.translation.layout.alignment)
        self.on_stack |= {key[1]: displace(self.b, start, at) for key, at in area.offsets.items()}
        for parameter, value in zip(function.parameters, passed, strict=True):
            self.store_variable(parameter, value)
        return []

    def leave(self, value: ir.Value | None) -> None:
        """Return a value, or without one whatever result is in memory."""
        if result := self.function.result:
            self.b.ret(value or self.load_variable(result))
        else:
            self.b.ret_void()

    def _allocate(self, variables: Sequence[Variable]) -> None:
        for variable in variables:
            self.on_stack[variable.name] = allocate(self.b, variable.size, variable.alignment)

    # Control flow.

    def _is_join(self, block: SSABlock) -> bool:
        return len(self.code.cfg.predecessors[block]) > 1

    def _declare_phis(self) -> None:
        floats = _float_phis(self.code)
        for block in filter(self._is_join, self._blocks):
            self.b.position_at_end(self._blocks[block])
            for phi in block.phis:
                types = FLOAT_TYPES if phi in floats else INTEGER_TYPES
                self.values[phi] = self.b.phi(types[phi.kind])

    def _pass_arguments(self, block: SSABlock) -> None:
        for after, arguments in block.arguments.items():
            for phi, value in zip(after.phis, map(self.read, arguments), strict=True):
                if not self._is_join(after):  # The phi only closes a loop, which LLVM does not ask.
                    self.values[phi] = value
                    continue
                value = cast_bits(self.b, value, self.values[phi].type)
                for _ in range(block.successors.count(after)):  # LLVM wants one for each edge.
                    self.values[phi].add_incoming(value, self.b.block)

    def _end(self, block: SSABlock) -> None:
        b, branch, result = self.b, block.end.statement, self.function.result
        successors = [self._blocks[after] for after in block.successors]
        source = self.read(block.end.sources[0]) if block.end.sources else None
        assert not isinstance(branch, Call)
        if branch.opcode is Opcode.RET:
            self.leave(source and result and reinterpret(b, source, result.type))
        elif branch.opcode is Opcode.BR:
            b.branch(successors[0])
        elif branch.opcode is Opcode.CBR:
            b.cbranch(source, *successors)
        else:  # An index past the list is undefined, so it may as well take the last label.
            switch = b.switch(reinterpret(b, source, branch.type_of(Role.SOURCE)), successors[-1])
            for index, successor in enumerate(successors[:-1]):
                switch.add_case(index, successor)


def _float_phis(code: SSAFunction) -> set[Value]:
    """Find the values that merge floats. As integers phis would move between registers."""
    users: dict[Value, list[Value]] = defaultdict(list)
    for block in code.cfg.blocks:
        for after, arguments in block.arguments.items():
            for phi, argument in zip(after.phis, arguments, strict=True):
                users[argument].append(phi)
        for step in block.steps:
            for old, new in step.kept:
                users[old].append(new)
            if step.opcode is Opcode.CMOV:
                for arm in step.sources[1:]:
                    users[arm] += step.results
    parameters = zip(code.cfg.entry.phis, code.function.parameters, strict=False)
    pending = [phi for phi, parameter in parameters if parameter.type.is_float]
    pending += filter(_is_float_result, users)
    found: set[Value] = set()
    while pending:
        new_users = [user for user in users.get(pending.pop(), ()) if user not in found]
        found.update(new_users)
        pending += new_users
    return found


def _is_float_result(value: Value) -> bool:
    if value.step is None or value not in value.step.results:
        return False
    statement = value.step.statement
    typed = statement.result if isinstance(statement, Call) else statement
    return bool(typed and typed.type and typed.type.is_float)

"""Reduces a function's statements to what each reads and writes: the first half of building SSA.

Registers get consecutive numbers, so that sets of them can be bit sets. So do the variables of the
`arg` segment, whose loads and stores thereby become moves.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from graal_py_hsail.asm.instructions import DEST, Opcode, RegisterKind, Segment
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
from graal_py_hsail.devices.ssa.form import Value

_FALL_THROUGH = Instruction(Opcode.BR)
_ARG, _MOV = Segment.ARG, Opcode.MOV  # Looking up a member of an enum is slow.


class Decoded(NamedTuple):
    """Holds a statement with the numbers of its registers. A move has no statement."""

    statement: Instruction | Call | None
    sources: Sequence[int | Value]  # A Value is a constant.
    address: int | None
    results: Sequence[int]


def effect(code: Iterable[Decoded]) -> tuple[int, int]:
    """Give the registers that code reads before writing, and those it writes, as bit sets."""
    read = written = 0
    for _, sources, address, results in code:
        for source in (*sources, address):
            if type(source) is int:
                read |= 1 << source & ~written
        for result in results:
            written |= 1 << result
    return read, written


class RegisterDecoder:
    """Decodes the blocks of one function. See SSAFunction for `call_variables`."""

    def __init__(self, function: Function) -> None:
        self.constant = cache(Value)
        self.call_variables: list[Variable] | None = None if _has_plain_arguments(function) else []
        self._numbers: dict[Register, int] = {}
        own = [] if function.is_kernel or self.call_variables is not None else formals(function)
        self._formals = self._number_variables(own, 0)
        self.parameters = list(self._formals.values())[: len(function.parameters)]
        self._returned = list(self._formals.values())[len(function.parameters) :]

    @property
    def kinds(self) -> list[RegisterKind]:
        """Give the kind of each register that has a number so far."""
        return [register.kind for register in self._numbers]

    def decode(self, block: HSAILBlock) -> list[Decoded]:
        """Decode a block's code and, last, the branch or return that ends it."""
        code: list[Decoded] = []
        for statement in block.code:
            if not isinstance(statement, Call):
                code.append(self._instruction(statement, self._formals))
            elif self.call_variables is None:
                code += self._call_with_values(statement)
            else:
                code += self._call_through_memory(statement, self.call_variables)
        end = block.terminator or _FALL_THROUGH
        if block.successors:
            return [*code, self._instruction(end, {}) if end.type else Decoded(end, (), None, ())]
        return [*code, Decoded(end, self._returned, None, ())]

    def _number(self, register: Register) -> int:
        return self._numbers.setdefault(register, len(self._numbers))

    def _number_variables(self, variables: Sequence[Variable], first: int) -> dict[str, int]:
        """Give variables the numbers of registers that cannot exist. All calls share theirs."""
        return {
            variable.name: self._number(Register(variable.type.register_kind, ~index))
            for index, variable in enumerate(variables, first)
        }

    def _instruction(self, instruction: Instruction, variables: dict[str, int]) -> Decoded:
        if variables and instruction.segment is _ARG:
            return self._transfer(instruction, variables)
        numbers, address = self._numbers, None
        sources: list[int | Value] = []
        results: list[int] = []
        for role, operand in zip(instruction.roles, instruction.operands, strict=True):
            if type(operand) is Register:  # By far the most common.
                number = numbers.setdefault(operand, len(numbers))
                (results if role is DEST else sources).append(number)
            elif type(operand) is Address:
                address = self._number(operand.register) if operand.register else None
            elif type(operand) is Immediate:
                sources.append(self.constant(instruction.type_of(role).register_kind, operand.bits))
            elif type(operand) is Vector and role is DEST:
                results += [self._number(e) for e in operand.elements if isinstance(e, Register)]
            elif type(operand) is Vector:
                sources += [self._source(instruction, element) for element in operand.elements]
        return Decoded(
            None if instruction.opcode is _MOV else instruction, sources, address, results
        )

    def _source(self, access: Instruction, operand: Operand) -> int | Value:
        if isinstance(operand, Register):
            return self._number(operand)
        assert isinstance(operand, Immediate)
        return self.constant(access.type_of(DEST).register_kind, operand.bits)

    def _transfer(self, access: Instruction, variables: dict[str, int]) -> Decoded:
        """Decode a load or a store of a plain argument as a move."""
        operand, address = access.operands
        assert isinstance(address, Address)
        value, variable = self._source(access, operand), variables[address.variable or ""]
        if access.opcode is Opcode.ST:
            return Decoded(None, (value,), None, (variable,))
        assert isinstance(value, int)
        return Decoded(None, (variable,), None, (value,))

    def _call_with_values(self, call: Call) -> list[Decoded]:
        own = self._number_variables(_variables(call), len(self._formals))
        numbers, count, visible = list(own.values()), len(call.arguments), self._formals | own
        return [
            *(self._instruction(instruction, visible) for instruction in call.before),
            Decoded(call, numbers[:count], None, numbers[count:]),
            *(self._instruction(instruction, visible) for instruction in call.after),
        ]

    def _call_through_memory(self, call: Call, declared: list[Variable]) -> list[Decoded]:
        own = {v.name: replace(v, name=f"{v.name}#{len(declared)}") for v in _variables(call)}
        declared += own.values()

        def decode(instruction: Instruction) -> Decoded:
            operands = [
                replace(operand, variable=own[operand.variable].name)
                if isinstance(operand, Address) and operand.variable in own
                else operand
                for operand in instruction.operands
            ]
            return self._instruction(replace(instruction, operands=tuple(operands)), {})

        arguments = tuple(own[argument.name] for argument in call.arguments)
        renamed = replace(call, result=call.result and own[call.result.name], arguments=arguments)
        return [*map(decode, call.before), Decoded(renamed, (), None, ()), *map(decode, call.after)]


def formals(function: Function) -> list[Variable]:
    """List a function's parameters, and then its result."""
    return [*function.parameters, function.result] if function.result else function.parameters


def _variables(call: Call) -> Sequence[Variable]:
    return (*call.arguments, call.result) if call.result else call.arguments


def _has_plain_arguments(function: Function) -> bool:
    """Tell whether each variable of the `arg` segment is used as a register could be."""
    own = _register_sizes([] if function.is_kernel else formals(function))
    for statement in function.body:
        if isinstance(statement, Call):
            sizes = own | _register_sizes(_variables(statement))
            code = (*statement.before, *statement.after)
            if not all(sizes.values()) or not all(_is_plain(part, sizes) for part in code):
                return False
        elif isinstance(statement, Instruction) and not _is_plain(statement, own):
            return False
    return all(own.values())


def _register_sizes(variables: Sequence[Variable]) -> dict[str | None, int]:
    """Give the size of each variable, or 0 if no register has its shape."""
    return {v.name: v.size if v.count is None and v.size >= 4 else 0 for v in variables}


def _is_plain(instruction: Instruction, sizes: dict[str | None, int]) -> bool:
    if instruction.segment is not _ARG:
        return True
    value, address = instruction.operands
    if isinstance(value, Vector) or not isinstance(address, Address):
        return False
    is_whole = not (address.register or address.offset)
    return is_whole and instruction.type_of(DEST).size == sizes.get(address.variable)

"""Prints a module as HSAIL 1.0 text."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from functools import lru_cache

from graal_py_hsail.asm.instructions import Opcode, Segment, Type
from graal_py_hsail.asm.module import (
    Address,
    Call,
    Comment,
    Function,
    Immediate,
    Instruction,
    Label,
    Labels,
    Location,
    Module,
    Operand,
    Pragma,
    Register,
    Statement,
    Variable,
    Vector,
)

_INDENT = "    "
_COMMENT_COLUMN = 48
_LINE_WIDTH = 100


class HSAILAssembler:
    """Prints a module. Whatever its names and comments hold, the text is ASCII."""

    def __init__(self, module: Module) -> None:
        self._module = module

    def text(self) -> str:
        return "\n".join(self._lines()) + "\n"

    def _lines(self) -> Iterator[str]:
        module = self._module
        yield from map(_comment, module.comments)
        yield f"module &{module.name}:1:0:$full:$large:$near;"
        yield from (f"{_variable(variable)};" for variable in module.variables)
        yield from (f"decl prog {_signature(function)};" for function in module.imports.values())
        declared = set(module.imports)
        for function in module.functions.values():
            declared.add(function.name)
            for callee in function.callees:
                if callee not in declared:
                    declared.add(callee)
                    yield f"\ndecl {_signature(module.functions[callee])};"
            yield ""
            yield from _function(function)


def _function(function: Function) -> Iterator[str]:
    yield from map(_comment, function.comments)
    yield _signature(function)
    yield "{"
    if group := function.required_workgroup_size:
        yield f"{_INDENT}requiredworkgroupsize {', '.join(map(str, group))};"
    if function.max_grid_size:
        yield f"{_INDENT}maxflatgridsize {function.max_grid_size};"
    yield from (f"{_INDENT}{_variable(variable)};" for variable in function.variables)
    for statement in function.body:
        indent = "" if isinstance(statement, Label) else _INDENT
        yield from (indent + line for line in _statement(statement))
    yield "};"


def _signature(function: Function) -> str:
    if function.is_kernel:
        head = f"prog kernel &{function.name}"
    else:
        head = f"function &{function.name}({_variable(function.result) if function.result else ''})"
    parameters = [_variable(parameter) for parameter in function.parameters]
    if len(line := f"{head}({', '.join(parameters)})") <= _LINE_WIDTH:
        return line
    return f"{head}(\n{_INDENT}" + f",\n{_INDENT}".join(parameters) + ")"


def _variable(variable: Variable) -> str:
    text = f"{variable.segment}_{variable.type} {variable.name}"
    if variable.align:
        text = f"align({variable.align}) {text}"
    if variable.count:
        text += f"[{variable.count}]"
    if variable.initializer:
        values = _operands(variable.initializer, variable.type)
        text += f" = {variable.type}[]({values})" if variable.count else f" = {values}"
    return text


def _statement(statement: Statement) -> Iterator[str]:
    match statement:
        case Instruction():
            yield _annotated(statement)
        case Label(name):
            yield f"@{name}:"
        case Location(line, file):
            yield f"loc {line};" if file is None else f"loc {line} {_string(file)};"
        case Comment(text):
            yield _comment(text)
        case Pragma(name, values):
            yield f"pragma {', '.join([_string(name), *map(str, values)])};"
        case Call(callee, result, arguments, before, after):
            names = ", ".join(argument.name for argument in arguments)
            declared = [result, *arguments] if result else arguments
            lines = [" ".join(f"{_variable(variable)};" for variable in declared)] * bool(declared)
            lines += map(_annotated, before)
            lines.append(f"call &{callee}({result.name if result else ''})({names});")
            lines += map(_annotated, after)
            yield from ("{", *(_INDENT + line for line in lines), "}")


@lru_cache(maxsize=1 << 14)  # Four in five instructions of a large module repeat an earlier one.
def _annotated(instruction: Instruction) -> str:
    """Format an instruction, with a comment that gives the values of its float constants.

    The constants themselves are printed as bits, which is exact.
    """
    text = format_instruction(instruction)
    if "0F" not in text and "0D" not in text:
        return text
    values = [
        _decimal(operand.bits, instruction.type_of(role))
        for role, operand in zip(instruction.roles, instruction.operands, strict=True)
        if isinstance(operand, Immediate) and instruction.type_of(role).is_float
    ]
    return f"{text:{_COMMENT_COLUMN}} // {', '.join(values)}" if values else text


def _decimal(bits: int, type: Type) -> str:
    if type is Type.F32:
        return f"{struct.unpack('<f', bits.to_bytes(4, 'little'))[0]:.8g}"
    return repr(struct.unpack("<d", bits.to_bytes(8, "little"))[0])


def format_instruction(instruction: Instruction) -> str:
    operands = [
        _operand(
            operand, None if isinstance(operand, Label | Labels) else instruction.type_of(role)
        )
        for role, operand in zip(instruction.roles, instruction.operands, strict=True)
    ]
    separator = " " if instruction.opcode is Opcode.SBR else ", "
    return f"{format_mnemonic(instruction)} {separator.join(operands)}".rstrip() + ";"


def format_mnemonic(instruction: Instruction) -> str:
    first = instruction.operands[0] if instruction.operands else None
    parts = (
        instruction.opcode.spec.mnemonic,
        isinstance(first, Vector) and f"v{len(first.elements)}",
        instruction.comparison or instruction.atomic,
        instruction.segment is not Segment.FLAT and instruction.segment,
        instruction.order,
        instruction.scope,
        instruction.align > 1 and f"align({instruction.align})",
        instruction.constant and "const",
        instruction.rounding,
        instruction.saturate and "sat",
        instruction.type,
        instruction.source_type,
    )
    return "_".join(part for part in parts if part)


def _operands(operands: Iterable[Operand], type: Type | None) -> str:
    return ", ".join(_operand(operand, type) for operand in operands)


def _operand(operand: Operand, type: Type | None) -> str:
    match operand:
        case Register():
            return str(operand)
        case Immediate(bits):
            assert type is not None
            return _immediate(bits, type)
        case Vector(elements):
            return f"({_operands(elements, type)})"
        case Label(name):
            return f"@{name}"
        case Labels(labels):
            return f"[{_operands(labels, None)}]"
        case Address(variable, register, offset):
            inner = str(offset) if offset or not variable else ""
            if register:
                inner = f"{register} {'-+'[offset > 0]} {abs(offset)}" if offset else str(register)
            return "".join(f"[{part}]" for part in (variable, inner) if part)


def _immediate(bits: int, type: Type) -> str:
    if type.is_float:
        return f"0F{bits:08x}" if type is Type.F32 else f"0D{bits:016x}"
    if type.is_signed:
        return str(bits - (bits >> type.bits - 1 << type.bits))
    return str(bits) if bits < 1 << 16 else hex(bits)


def _comment(text: str) -> str:
    return f"// {text.encode('unicode_escape').decode('ascii')}".rstrip()


def _string(text: str) -> str:
    data = text.encode("utf-8", "backslashreplace")
    escaped = (chr(b) if 32 <= b < 127 and chr(b) not in '"\\?' else f"\\{b:03o}" for b in data)
    return f'"{"".join(escaped)}"'

"""Makes the explorer's columns: lines of code, each with the Java lines that it came from."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graal_py.classfile import model
from graal_py.errors import StackFrame
from graal_py.lir.lir import LIR
from graal_py.meta.arithmetic import to_float
from graal_py.meta.kinds import kind_of
from graal_py.meta.types import JavaMethod, SourcePosition
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cuda.finalizer import emit_ptx

Place = str  # A line of one of the user's source files, as `demo/Foo.java:7`.

_PACKAGES = re.compile(r"(?<![\w$.])(?:[a-z_]\w*\.)+(?=[A-Z])")
_HSAIL_START = re.compile(r"(prog )?(function|kernel) &")
_HSAIL_LOC = re.compile(r"\s*loc (\d+)")
_PTX_LOC = re.compile(r"\s*\.loc\s+\d+ (\d+)")
_PTX_DEBUGGING = re.compile(
    r"\$L__(tmp|func_begin|func_end)\d+:|\s*\.file\s|\s*\.section\s+\.debug"
)


class Row(NamedTuple):
    """A row is one line of a column. The page's script reads the fields by position."""

    text: str
    places: Sequence[Place] = ()  # Innermost first, then the calls through which it was inlined.
    style: str = ""
    origin: str = ""  # The library's method from which it was inlined, if any.
    function: int | None = None  # Its function's number, which counts from the entry point.

    @staticmethod
    def at(position: SourcePosition | None, text: str, function: int | None = None) -> Row:
        return Row(text, places(position), "", library_origin(position), function)


def is_users(method: JavaMethod) -> bool:
    """Tell whether a method is neither the JDK's nor written by the compiler."""
    return not (method.holder.is_system or method.holder.hidden)


def source_path(method: JavaMethod) -> str | None:
    """Return the path of a user's method under its source root, if the class file tells it."""
    if not (is_users(method) and method.source_file):
        return None
    return f"{method.holder.package}/{method.source_file}".lstrip("/")


def places(position: SourcePosition | None) -> list[Place]:
    return [
        f"{path}:{line}"
        for at in (position.chain() if position else ())
        if (path := source_path(at.method)) and (line := at.method.line_at(at.bci))
    ]


def brief(symbol: object) -> str:
    """Name a type, field or method without packages, for columns that have little room."""
    return _PACKAGES.sub("", str(symbol))


def short_name(method: JavaMethod) -> str:
    return f"{brief(method.holder)}.{method.name}"


def library_origin(position: SourcePosition | None) -> str:
    """Name the method that inlined code came from, unless it is the user's."""
    if position and position.caller and not is_users(position.method):
        return short_name(position.method)
    return ""


def java_rows(path: str, text: str | None) -> Iterator[Row]:
    yield Row(path, style="title")
    if text is None:
        yield Row("not found: name its folder with --source-path", style="note")
    for number, line in enumerate(text.removesuffix("\n").split("\n") if text else (), 1):
        yield Row(line, [f"{path}:{number}"])


def bytecode_rows(method: JavaMethod) -> Iterator[Row]:
    yield Row(str(method), style="title")
    for bci, mnemonic, operand, targets in method.code.instructions if method.code else ():
        words = [mnemonic, *([] if operand is None else [_operand(operand)]), *map(str, targets)]
        yield Row(f"{bci:4}: {' '.join(words)}", places(SourcePosition(method, bci)))


def _operand(operand: object) -> str:
    match operand:
        case model.Number(descriptor, value):
            kind = kind_of(descriptor)
            return f"{kind} {to_float(kind, value):.9g}" if kind.is_float else f"{kind} {value}"
        case model.ClassRef(name) | model.Dynamic(name=name):
            return name
        case model.MemberRef(owner, name, descriptor):
            return f"{owner}.{name} {descriptor}"
        case tuple():
            return f"[{', '.join(map(_operand, operand))}]"
        case str():
            return json.dumps(operand, ensure_ascii=False)
    return str(operand)


def lir_rows(lir: LIR, function: int) -> Iterator[Row]:
    yield Row(lir.name, style="title", function=function)
    for block in lir.blocks:
        yield Row(f"{block}:")
        yield from (Row.at(op.position, f"  {op}") for op in block.ops)


def hsail_rows(hsail: str, lirs: Sequence[LIR]) -> Iterator[Row]:
    """Give each line of a module its function and its position.

    A `loc` has only the innermost line. The LIR, which is in the same order, has the rest.
    """
    functions = enumerate(lirs, 1)
    function: int | None = None
    positions: Iterator[SourcePosition] = iter(())
    frames: list[StackFrame] = []
    current: SourcePosition | None = None
    for text in hsail.splitlines():
        if _HSAIL_START.match(text):
            count, lir = next(functions)
            function = len(lirs) - count  # The entry point comes last.
            ops = (op for block in lir.blocks for op in block.ops)
            positions, frames = (op.position for op in ops if op.position), []
        elif text == "};":
            function = current = None
        elif loc := _HSAIL_LOC.match(text):
            for position in positions:
                if (new := position.frames()) and new != frames and new[0].line == int(loc[1]):
                    frames, current = new, position
                    break
        is_code = text.startswith(" ") and not text.lstrip().startswith("//")
        yield Row.at(current if is_code else None, text, function)


def ptx_rows(hsail: Sequence[Row]) -> Iterator[Row]:
    module = parse_module("\n".join(row.text for row in hsail))
    if not any(function.is_kernel for function in module.functions.values()):
        yield Row("only a kernel has PTX", style="note")
        return
    current = nowhere = Row("")
    for text in emit_ptx(module, with_lines=True).expandtabs(4).splitlines():
        if loc := _PTX_LOC.match(text):
            current = hsail[int(loc[1]) - 1] if int(loc[1]) else nowhere
        elif not _PTX_DEBUGGING.match(text):
            current = nowhere if text == "}" else current
            yield (current if text.startswith(" ") else nowhere)._replace(text=text)

"""The explorer's columns: lines of code, each with the Java lines that it came from."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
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

_HSAIL_LOC = re.compile(r"\s*loc (\d+)")
_PTX_LOC = re.compile(r"\s*\.loc\s+\d+ (\d+)")
_PTX_DEBUGGING = re.compile(
    r"\$L__(tmp|func_begin|func_end)\d+:|\s*\.file\s|\s*\.section\s+\.debug"
)


class Row(NamedTuple):
    text: str
    places: Sequence[Place] = ()  # Innermost first, then the calls through which it was inlined.
    style: str = ""


def is_users(method: JavaMethod) -> bool:
    """Not the JDK's, nor written by the compiler."""
    return not (method.holder.is_system or method.holder.hidden)


def source_path(method: JavaMethod) -> str | None:
    """Relative to a source root; None for the JDK's methods and without debug information."""
    if not (is_users(method) and method.source_file):
        return None
    return f"{method.holder.package}/{method.source_file}".lstrip("/")


def places(position: SourcePosition | None) -> list[Place]:
    return [
        f"{path}:{line}"
        for at in (position.chain() if position else ())
        if (path := source_path(at.method)) and (line := at.method.line_at(at.bci))
    ]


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


def lir_rows(lir: LIR) -> Iterator[Row]:
    yield Row(lir.name, style="title")
    for block in lir.blocks:
        yield Row(f"{block}:")
        yield from (Row(f"  {op}", places(op.position)) for op in block.ops)


def hsail_rows(hsail: str, lirs: Iterable[LIR]) -> Iterator[Row]:
    """A `loc` has only the innermost line. The LIR, which is in the same order, has the rest."""
    functions = iter(lirs)
    positions: Iterator[SourcePosition] = iter(())
    frames: list[StackFrame] = []
    current: list[Place] = []
    for text in hsail.splitlines():
        if text == "{":
            ops = (op for block in next(functions).blocks for op in block.ops)
            positions, frames = (op.position for op in ops if op.position), []
        elif text == "};":
            current = []
        elif loc := _HSAIL_LOC.match(text):
            for position in positions:
                if (new := position.frames()) and new != frames and new[0].line == int(loc[1]):
                    frames, current = new, places(position)
                    break
        is_code = text.startswith(" ") and not text.lstrip().startswith("//")
        yield Row(text, current if is_code else ())


def ptx_rows(hsail: Sequence[Row]) -> Iterator[Row]:
    module = parse_module("\n".join(row.text for row in hsail))
    if not any(function.is_kernel for function in module.functions.values()):
        yield Row("only a kernel has PTX", style="note")
        return
    current: Sequence[Place] = ()
    for text in emit_ptx(module, with_lines=True).expandtabs(4).splitlines():
        if loc := _PTX_LOC.match(text):
            current = hsail[int(loc[1]) - 1].places if int(loc[1]) else ()
        elif not _PTX_DEBUGGING.match(text):
            current = () if text == "}" else current
            yield Row(text, current if text.startswith(" ") else ())

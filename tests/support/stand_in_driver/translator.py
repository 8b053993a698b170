"""A PTX module becomes a C file here, statement by statement. Its blocks stay blocks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tests.support.stand_in_driver.instructions import BITS, identifier, translate_instruction

_IGNORED = re.compile(
    r"//.*|^\s*\.(version|target|address_size|pragma|file|loc)\b.*|\.(visible|weak)\b", re.MULTILINE
)
_STATEMENT = re.compile(
    r"\s*([{};]|\.(?:entry|func)\b[^{;]*[{;]|[$\w]+:(?!\s*\.branchtargets)|[^;\s][^;]*;?)"
)
_HEADER = re.compile(r"\.(entry|func) ?(?:\((.*?)\))? ?([$\w]+) ?(?:\((.*?)\))?(.*)([{;])")
_MEETING = re.compile(r"\b(shfl|vote|barrier)\.sync")
_VARIABLE = re.compile(r"((?:\.\w+ (?:\d+ )?)+)([$\w]+)(?:\[(\d+)\])?(?: = \{?(.*?)\}?)?")


class UnknownPtx(Exception):
    """The module has a statement that cannot be translated."""


class _Variable(NamedTuple):
    name: str
    size: int
    alignment: int
    contents: bytes


def _read_variable(declaration: str) -> _Variable:
    qualifiers, name, count, values = _match(_VARIABLE, declaration.strip())
    (width,) = (BITS[word] // 8 for word in re.findall(r"\w+", qualifiers) if word in BITS)
    alignment = max([width, *map(int, re.findall(r"\.align (\d+)", qualifiers))])
    numbers = [int(re.sub("^0[fd]", "0x", x), 0) for x in values.split(", ")] if values else []
    contents = b"".join((x % 256**width).to_bytes(width, "little") for x in numbers)
    return _Variable(identifier(name), width * int(count or 1), alignment, contents)


def _read_variables(declarations: str | None) -> list[_Variable]:
    return [_read_variable(x) for x in (declarations or "").split(",") if x.strip()]


def _match(pattern: re.Pattern[str] | str, text: str) -> tuple[str, ...]:
    if not (found := re.fullmatch(pattern, text)):
        raise LookupError(text)
    return found.groups()


def translate(ptx: str) -> str:
    return "\n".join(_Module().translate(ptx))


class _Module:
    def __init__(self) -> None:
        self._kernels: list[str] = []
        self._tables = bytearray()
        self._directives = {
            ".entry": self._function,
            ".func": self._function,
            ".global": self._table,
            ".const": self._table,
            ".extern": _shared,
            ".reg": _registers,
            ".param": _parameter,
            ".local": _local,
        }

    def translate(self, ptx: str) -> Iterator[str]:
        yield '#include "operations.h"'
        for statement in _STATEMENT.findall(_IGNORED.sub("", ptx)):
            text = " ".join(statement.split())
            try:
                yield self._statement(text)
            except (LookupError, ValueError, TypeError) as error:
                raise UnknownPtx(f"cannot translate `{text}`") from error
        meets = int(bool(_MEETING.search(ptx)))
        kernels = "".join(f"{{{fields}, {meets}}}," for fields in self._kernels)
        yield f"static const Kernel kernels[] = {{{kernels} {{0}}}};"
        yield f"static const u8 tables[] = {{{','.join(map(str, self._tables))}}};"
        yield "const Program program = {kernels, tables, sizeof tables};"

    def _statement(self, text: str) -> str:
        if text in ("{", "}", ";"):
            return text
        if text.endswith(":"):
            return f"{identifier(text[:-1])}:;"
        if ".branchtargets" in text:
            return _jump_table(text)
        if text.startswith("."):
            return self._directives[_match(r"(\.\w+).*", text)[0]](text)
        return translate_instruction(text.removesuffix(";"))

    def _function(self, text: str) -> str:
        """Begin or declare a function. Each parameter, and the result, is a pointer to bytes."""
        kind, result, name, listed, tuning, end = _match(_HEADER, text)
        parameters = _read_variables(result) + _read_variables(listed)
        head = f"static void {identifier(name)}(Thread *t"
        if kind == "func":
            return head + "".join(f", u8 *{x.name}" for x in parameters) + f") {end}"
        (limit,) = _match(r"\s*(?:\.maxntid (\d+)(?:, 1)*)?\s*", tuning)
        sizes = "".join(f"{x.size}, " for x in parameters)
        fields = f'"{name}", {identifier(name)}, {limit or "MAX_THREADS_PER_BLOCK"}'
        self._kernels.append(f"{fields}, (const u32[]){{{sizes}0}}")
        named = (f" u8 *{x.name} = parameters[{i}];" for i, x in enumerate(parameters))
        return f"{head}, u8 **parameters) {{{''.join(named)}"

    def _table(self, text: str) -> str:
        """Add a variable to those that the driver copies to the card when it loads the module."""
        table = _read_variable(text.removesuffix(";"))
        self._tables += bytes(-len(self._tables) % table.alignment)
        offset = len(self._tables)
        self._tables += table.contents.ljust(table.size, b"\0")
        return f"#define {table.name} (t->tables + {offset})"


def _registers(text: str) -> str:
    type, listed, count = _match(r"\.reg \.(\w+) (.*?)(?:<(\d+)>)?;", text)
    names = [f"{listed}{i}" for i in range(int(count))] if count else re.split(", ?", listed)
    holder = "pred" if type == "pred" else f"u{BITS[type]}"
    return f"{holder} {', '.join(map(identifier, names))};"


def _parameter(text: str) -> str:
    parameter = _read_variable(text.removesuffix(";"))
    return f"_Alignas({parameter.alignment}) u8 {parameter.name}[{parameter.size}];"


def _local(text: str) -> str:
    depot = _read_variable(text.removesuffix(";"))
    return f"FRAME; u64 {depot.name} = reserve_local(t, {depot.size}, {depot.alignment});"


def _shared(text: str) -> str:
    """Name the start of shared memory, whose size the launch gives."""
    (name,) = _match(r"\.extern \.shared \.align \d+ \.b8 ([$\w]+)\[\];", text)
    return f"#define {identifier(name)} 0ul"


def _jump_table(text: str) -> str:
    name, labels = _match(r"(\S+): \.branchtargets (.*);", text)
    targets = ", ".join(f"&&{identifier(label.strip())}" for label in labels.split(","))
    return f"static void *const {identifier(name)}[] = {{{targets}}};"

"""Reads class files through jawa 2.2.0, and repairs what it misreads. No other module imports it.

As shipped, jawa reads the increment of `iinc` as unsigned, mangles some modified UTF-8, loses the
bits of NaNs, fails on Dynamic constants and ConstantValue attributes, and accepts truncated files.
"""

from __future__ import annotations

import io
import re
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import jawa.cf
from jawa.util.bytecode import OperandTypes, read_instruction

from graal_py.classfile import model
from graal_py.classfile.model import Bytecode, ClassRef, Code, Constant, MemberRef, Number
from graal_py.errors import CompileError

T = TypeVar("T")

_MAGIC = b"\xca\xfe\xba\xbe"
_JAVA_1, _JAVA_25 = 45, 69  # The major versions whose features are known.
_PREVIEW = 0xFFFF  # A minor version.
_POOL_FORMATS = {
    **dict(zip((3, 4, 5, 6, 15), (">i", ">I", ">q", ">Q", ">BH"), strict=True)),
    **dict.fromkeys((7, 8, 16, 19, 20), ">H"),
    **dict.fromkeys((9, 10, 11, 12, 17, 18), ">HH"),
}
_HANDLE_BYTECODES = (
    *("getfield", "getstatic", "putfield", "putstatic", "invokevirtual", "invokestatic"),
    *("invokespecial", "new", "invokeinterface"),
)
_SMALL_CONSTANTS = {
    "iconst_m1": Number("I", -1),
    **{f"iconst_{n}": Number("I", n) for n in range(6)},
    **{f"lconst_{n}": Number("J", n) for n in range(2)},
    **{f"fconst_{n}": Number("F", int.from_bytes(struct.pack(">f", n))) for n in range(3)},
    **{f"dconst_{n}": Number("D", int.from_bytes(struct.pack(">d", n))) for n in range(2)},
}
_OPERAND_TYPES: dict[str, Any] = {
    **dict.fromkeys(("ldc", "ldc_w", "ldc2_w"), Constant),
    **dict.fromkeys(("new", "checkcast", "instanceof"), ClassRef),
    **dict.fromkeys(set(_HANDLE_BYTECODES) - {"new"}, MemberRef),
    "invokedynamic": model.Dynamic,
}
_WIDE = 0xC4
_SINGLE_BYTES: dict[int, tuple[str, Any]] = {}  # Most instructions are; each is decoded once.


class _ExactStream(io.BytesIO):
    def read(self, size: int | None = -1, /) -> bytes:
        if len(data := super().read(size)) != size:
            raise EOFError("it ends too soon")
        return data

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.read(struct.calcsize(layout)))


class _Pool:
    """Holds a class's constant pool. It takes the place of jawa's."""

    def __init__(self, rename: Callable[[str], str]) -> None:
        self._rename = rename
        self._entries: list[tuple[Any, ...]] = [(0,)]
        self.bootstrap_methods: list[tuple[int, ...]] = []

    def unpack(self, stream: _ExactStream) -> None:
        (count,) = stream.unpack(">H")
        while len(self._entries) < count:
            if (tag := stream.read(1)[0]) == 1:
                data = stream.read(int.from_bytes(stream.read(2))).replace(b"\xc0\x80", b"\0")
                self._entries.append((tag, self._rename(data.decode("utf-8", "surrogatepass"))))
            else:
                self._entries.append((tag, *stream.unpack(_POOL_FORMATS[tag])))
                self._entries += [(0,)] * (tag in (5, 6))

    def text(self, index: int) -> str:
        """Return a name, with its surrogate pairs joined as they are in a file's name."""
        units = self._code_units(index)
        if units.isascii():
            return units
        return units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")

    def _code_units(self, index: int) -> str:
        tag, text = self._entries[index]
        if tag != 1:
            raise ValueError(f"constant {index} is not text")
        return str(text)

    def get(self, index: int, expected: type[T]) -> T:
        if not isinstance(constant := self.constant(index), expected):
            raise ValueError(f"constant {index} has the wrong type")
        return constant

    def constant(self, index: int) -> Constant:
        match self._entries[index]:
            case (3 | 4 | 5 | 6) as tag, value:
                return Number("IFJD"[tag - 3], value)
            case 7, name:
                return ClassRef(self.text(name))
            case 8, text:
                return self._code_units(text)
            case ((9 | 10 | 11), owner, member):
                return MemberRef(self.get(owner, ClassRef).name, *self._name_and_type(member))
            case 15, kind, member:
                return model.MethodHandle(_HANDLE_BYTECODES[kind - 1], self.get(member, MemberRef))
            case 16, descriptor:
                return model.MethodType(self.text(descriptor))
            case ((17 | 18), bootstrap, member):
                handle, *arguments = self.bootstrap_methods[bootstrap]
                return model.Dynamic(
                    self.get(handle, model.MethodHandle).member,
                    tuple(map(self.constant, arguments)),
                    *self._name_and_type(member),
                )
        raise ValueError(f"constant {index} has the wrong type")

    def _name_and_type(self, index: int) -> tuple[str, str]:
        _, name, descriptor = self._entries[index]
        return self.text(name), self.text(descriptor)

    def attributes(self, table: Any, name: str) -> list[_ExactStream]:
        return [_ExactStream(data) for index, data in table._table if self.text(index) == name]


@contextmanager
def _reading(origin: str) -> Iterator[None]:
    """Turn the errors that a damaged file causes into one. jawa itself verifies nothing."""
    try:
        yield
    except (EOFError, LookupError, ValueError, TypeError, RecursionError, struct.error) as error:
        detail = f" ({error})" if isinstance(error, EOFError | ValueError) else ""
        raise CompileError(f"{origin} is not a valid class file{detail}") from error


def read_class(data: bytes, origin: str, rename: Callable[[str], str] = str) -> model.ClassFile:
    """Parse a class file. `origin` names it in messages; `rename` rewrites the pool's texts.

    A version after Java 25 is tried, since a constant or an instruction that we do not know is an
    error anyway. Its preview features are not: they can give old bytecode a new meaning.
    """
    minor, major = int.from_bytes(data[4:6]), int.from_bytes(data[6:8])
    if data.startswith(_MAGIC) and major > _JAVA_25:
        release = f"Java {major - _JAVA_25 + 25}"
        if minor == _PREVIEW:
            raise CompileError(
                f"{origin} uses preview features of {release}, which graal-py does not know",
                hint="compile it without --enable-preview",
            )
        origin += f" (of {release}; graal-py knows 25)"
    with _reading(origin):
        raw = jawa.cf.ClassFile()
        raw._constants = pool = _Pool(rename)
        raw._from_io(whole := _ExactStream(data))
        if whole.tell() < len(data):
            raise ValueError("it goes on after its end")
        if major < _JAVA_1:
            raise ValueError(f"there is no class file version {major}")
        for stream in pool.attributes(raw.attributes, "BootstrapMethods"):
            for _ in range(*stream.unpack(">H")):
                handle, count = stream.unpack(">HH")
                pool.bootstrap_methods.append((handle, *stream.unpack(f">{count}H")))
        file = None
        for stream in pool.attributes(raw.attributes, "SourceFile"):
            file = pool.text(*stream.unpack(">H"))
        result = model.ClassFile(
            pool.get(raw._this, ClassRef).name,
            raw.access_flags.value,
            pool.get(raw._super, ClassRef).name if raw._super else None,
            [pool.get(index, ClassRef).name for index in raw._interfaces],
            [_field(field, pool) for field in raw.fields],
            [_method(method, pool, file, origin) for method in raw.methods],
        )
        for stream in pool.attributes(raw.attributes, "InnerClasses"):
            for inner, _, name, _ in _rows(stream, ">4H"):
                if inner == raw._this:
                    result.simple_name = pool.text(name) if name else ""
        for stream in pool.attributes(raw.attributes, "NestHost"):
            result.nest_host = pool.get(stream.unpack(">H")[0], ClassRef).name
        return result


def _rows(stream: _ExactStream, layout: str) -> list[tuple[Any, ...]]:
    return [stream.unpack(layout) for _ in range(*stream.unpack(">H"))]


def _field(raw: Any, pool: _Pool) -> model.FieldInfo:
    name, descriptor = pool.text(raw._name_index), pool.text(raw._descriptor_index)
    field = model.FieldInfo(name, descriptor, raw.access_flags.value)
    for stream in pool.attributes(raw.attributes, "ConstantValue"):
        field.constant = pool.constant(*stream.unpack(">H"))
        found = "Ljava/lang/String;" if isinstance(field.constant, str) else None
        if isinstance(field.constant, Number):
            found = field.constant.descriptor
        if found != ("I" if descriptor in ("Z", "B", "C", "S") else descriptor):
            raise ValueError(f"the constant of {name} has the wrong type")
    return field


def _method(raw: Any, pool: _Pool, file: str | None, origin: str) -> model.MethodInfo:
    name, descriptor = pool.text(raw._name_index), pool.text(raw._descriptor_index)
    method = model.MethodInfo(name, descriptor, raw.access_flags.value, None, source_file=file)
    for stream in pool.attributes(raw.attributes, "Code"):
        method.read_code = partial(_code, stream.getvalue(), pool, origin)
    for stream in pool.attributes(raw.attributes, "RuntimeInvisibleAnnotations"):
        for _ in range(*stream.unpack(">H")):
            annotation, element_count = stream.unpack(">HH")
            if marker := re.fullmatch(r"Lgraalpy/api/(\w+);", pool.text(annotation)):
                method.markers |= {marker[1]}
            if element_count:  # Markers have no elements, and are never mixed with others.
                break
    return method


def _code(data: bytes, pool: _Pool, origin: str) -> Code:
    with _reading(origin):
        stream = _ExactStream(data)
        max_stack, max_locals, length = stream.unpack(">HHI")
        if not 0 < length <= model.MAX_CODE_SIZE:
            raise ValueError(f"a method has {length} bytes of code")
        code = Code(_instructions(stream.read(length), pool), [], [], {}, max_stack, max_locals)
        for start, end, target, index in _rows(stream, ">4H"):
            if not start < end <= length:
                raise ValueError("an exception handler has no valid range")
            catch_type = pool.get(index, ClassRef).name if index else None
            code.handlers.append(model.Handler(start, end, target, catch_type))
        attributes = jawa.cf.AttributeTable(None)
        attributes.unpack(stream)
        for table in pool.attributes(attributes, "LineNumberTable"):
            code.lines = sorted(code.lines + _rows(table, ">HH"))
        for table in pool.attributes(attributes, "LocalVariableTable"):
            for start, _, name, _, slot in _rows(table, ">5H"):
                if start == 0:
                    code.parameter_names[slot] = pool.text(name)
        return code


def _instructions(data: bytes, pool: _Pool) -> list[Bytecode]:
    stream, found, bci = io.BytesIO(data), [], 0
    while bci < len(data):
        if known := _SINGLE_BYTES.get(data[bci]):
            found.append(Bytecode(bci, *known))
            bci += 1
            continue
        stream.seek(bci)
        found.append(instruction := _instruction(read_instruction(stream, bci), pool))
        if stream.tell() == bci + 1:
            _SINGLE_BYTES[data[bci]] = instruction.mnemonic, instruction.operand
        bci = stream.tell()
    return found


def _instruction(raw: Any, pool: _Pool) -> Bytecode:
    bci, name = raw.pos, raw.mnemonic
    if raw.opcode == _WIDE and not re.fullmatch("[ilfda](load|store)|iinc|ret", name):
        raise ValueError(f"there is no wide {name}")
    if name == "lookupswitch":
        cases, default = raw.operands
        if list(cases) != sorted(cases):
            raise ValueError("the keys of a switch are out of order")
        offsets = [*cases.values(), default.value]
        return Bytecode(bci, "switch", tuple(cases), tuple(bci + offset for offset in offsets))
    values = [operand.value for operand in raw.operands]
    if name in _OPERAND_TYPES:
        constant = pool.get(values[0], _OPERAND_TYPES[name])
        return Bytecode(bci, "ldc" if name.startswith("ldc") else name, constant)
    if name in _SMALL_CONSTANTS:
        return Bytecode(bci, "ldc", _SMALL_CONSTANTS[name])
    match name:
        case "tableswitch":
            default, low, high, *offsets = values
            targets = tuple(bci + offset for offset in (*offsets, default))
            return Bytecode(bci, "switch", tuple(range(low, high + 1)), targets)
        case "bipush" | "sipush":
            return Bytecode(bci, "ldc", Number("I", values[0]))
        case "iinc":
            sign = 0x8000 if raw.opcode == _WIDE else 0x80
            return Bytecode(bci, name, (values[0], (values[1] ^ sign) - sign))
        case "newarray":
            return Bytecode(bci, name, ClassRef("[" + dict(enumerate("ZCFDBSIJ", 4))[values[0]]))
        case "anewarray":
            element = pool.get(values[0], ClassRef).name
            array = f"[{element}" if element.startswith("[") else f"[L{element};"
            return Bytecode(bci, "newarray", ClassRef(array))
        case "multianewarray":
            return Bytecode(bci, name, (pool.get(values[0], ClassRef), values[1]))
    if values and raw.operands[0].op_type == OperandTypes.BRANCH:
        return Bytecode(bci, name.removesuffix("_w"), None, (bci + values[0],))
    if name[1:-1] in ("load_", "store_"):
        return Bytecode(bci, name[:-2], int(name[-1]))
    return Bytecode(bci, name, *values)

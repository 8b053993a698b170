"""Stands in for a heap while the parser runs: its objects are constants that the JVM keeps."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache

from graal_py.errors import CompileError
from graal_py.graph.node import Node
from graal_py.meta.access import MetaAccess
from graal_py.meta.heap import NULL
from graal_py.meta.kinds import OBJECT, JavaKind
from graal_py.meta.types import JavaField, JavaType
from graal_py.nodes.values import ObjectConstantNode
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.inplace.classes import JvmClasses

VARIABLE = "graalpy/lang/Variable"  # The parser takes each VarHandle for one of these.

_SPAN = 1 << 32  # Handles lie this far apart, so that one plus an offset still names its object.
_VARIABLE_FIELDS = 1 << 24  # Where a Variable's fields are said to lie, beyond any real one.


@dataclass
class _Constant:
    type: JavaType
    length: int = 0
    text: str = ""  # Of a literal.
    variable: dict[str, int] = field(default_factory=dict)  # The fields, if it is a VarHandle.


class LiveConstants:
    """Implements `graal_py.meta.heap.ConstantHeap` by asking a graal_py.inplace.Inquiry.

    The JVM numbers the objects, and gives one object one number however it was found.
    """

    def __init__(self, ask: Ask, meta: MetaAccess, classes: JvmClasses) -> None:
        self.instantiated: dict[JavaType, None] = {}
        self._ask = cache(ask)
        self._meta = meta
        self._classes = classes
        self._constants: dict[int, _Constant] = {}

    def number_of(self, handle: int) -> int:
        return handle // _SPAN - 1

    def _handle(self, number: int | None) -> int:
        return NULL if number is None else (number + 1) * _SPAN

    def hub(self, type: JavaType) -> int:
        """Return the handle of a type's `java.lang.Class`."""
        return self._handle(self._ask("classConstant", self._classes.name_of(type)))

    def intern(self, text: str) -> int:
        handle = self._handle(self._ask("stringConstant", text))
        self._constants[handle] = _Constant(self._meta.lookup("java/lang/String"), text=text)
        return handle

    def local_random(self) -> Node:
        """Return the one ThreadLocalRandom, whose seeds lie in the threads."""
        handle = self._handle(self._ask("localRandom"))
        return ObjectConstantNode(self.type_of(handle), handle)

    def has_segments(self) -> bool:
        """Tell whether the program can make a MemorySegment, and so a buffer that has a session."""
        return bool(self._ask("hasSegments"))

    def has_rare_images(self) -> bool:
        """Tell whether an image has been seen whose type `graalpy.jdk.Images` does not serve."""
        return bool(self._ask("hasRareImages"))

    def text_of(self, string: int) -> str:
        return self._constants[string].text

    def type_of(self, handle: int) -> JavaType:
        return self._describe(handle).type

    def length_of(self, handle: int) -> int:
        return self._describe(handle).length

    def _describe(self, handle: int) -> _Constant:
        if handle not in self._constants:
            name, length, variable = self._ask("describe", self.number_of(handle))
            type = self._meta.lookup(VARIABLE) if variable else self._classes.types.type_of(name)
            fields = dict(zip(variable[::2], variable[1::2], strict=True))
            self._constants[handle] = _Constant(type, length, variable=fields)
        return self._constants[handle]

    def field_offset(self, field: JavaField) -> int:
        if field.holder.name == VARIABLE:
            return _VARIABLE_FIELDS + field.holder.fields.index(field)
        if sum(other.name == field.name for other in field.holder.fields) > 1:
            raise CompileError(f"{field.holder} has several fields called {field.name}")
        return int(self._ask("fieldOffset", self._classes.name_of(field.holder), field.name))

    def read(self, kind: JavaKind, offset: int) -> int:
        """Return the value of a final field."""
        handle, within = offset - offset % _SPAN, offset % _SPAN
        if within < _VARIABLE_FIELDS:
            value = self._ask("read", self.number_of(handle), within, kind.letter)
        elif variable := self._describe(handle).variable:
            value = variable[self._meta.lookup(VARIABLE).fields[within - _VARIABLE_FIELDS].name]
        else:
            hint = "call the get and set methods of the buffer or the segment"
            raise CompileError("cannot compile an access through this kind of VarHandle", hint=hint)
        return self._handle(value) if kind is OBJECT else int(value)

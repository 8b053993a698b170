"""What the compiler needs of a heap, without knowing its layout."""

from __future__ import annotations

from typing import Protocol

from graal_py.meta.kinds import JavaKind
from graal_py.meta.types import JavaField, JavaType

NULL = 0


class ConstantHeap(Protocol):
    """Holds the objects that compiled code has as constants, and tells what the parser may fold.

    An object is named by its handle, to which the offset of a field can be added. Values are ints
    too: floats are held as bits. The hub of a type is the handle of its `java.lang.Class`, which
    also holds its static fields.
    """

    instantiated: dict[JavaType, None]

    def hub(self, type: JavaType) -> int: ...

    def type_of(self, handle: int) -> JavaType: ...

    def intern(self, text: str) -> int: ...

    def text_of(self, string: int) -> str: ...

    def length_of(self, handle: int) -> int: ...

    def field_offset(self, field: JavaField) -> int: ...

    def read(self, kind: JavaKind, offset: int) -> int: ...


class Heap(ConstantHeap, Protocol):
    """Also serves the interpreter, which makes and changes objects. A handle is an offset in it."""

    def pin(self) -> None: ...

    def type_of_hub(self, hub: int) -> JavaType: ...

    def hub_of(self, handle: int) -> int: ...

    def new_instance(self, type: JavaType) -> int: ...

    def new_array(self, type: JavaType, length: int) -> int: ...

    def allocate(self, hub: int, size: int) -> int: ...

    def static_offset(self, field: JavaField) -> int: ...

    def element_offset(self, kind: JavaKind, index: int) -> int: ...

    def write(self, kind: JavaKind, offset: int, value: int) -> None: ...

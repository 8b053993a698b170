"""Declares what the compiler needs of a heap, without knowing its layout."""

from __future__ import annotations

from typing import Protocol

from graal_py.meta.kinds import JavaKind
from graal_py.meta.types import JavaField, JavaType

NULL = 0


class Heap(Protocol):
    """A heap holds the objects that exist at compile time.

    An object is named by its handle, which is its offset in the heap. Values are ints too: floats
    are held as bits.

    The hub of an object is the handle of its class's `java.lang.Class`, which also holds the
    class's static fields.
    """

    instantiated: dict[JavaType, None]

    def pin(self) -> None: ...

    def hub(self, type: JavaType) -> int: ...

    def type_of(self, handle: int) -> JavaType: ...

    def type_of_hub(self, hub: int) -> JavaType: ...

    def hub_of(self, handle: int) -> int: ...

    def intern(self, text: str) -> int: ...

    def text_of(self, string: int) -> str: ...

    def new_instance(self, type: JavaType) -> int: ...

    def new_array(self, type: JavaType, length: int) -> int: ...

    def allocate(self, hub: int, size: int) -> int: ...

    def length_of(self, handle: int) -> int: ...

    def field_offset(self, field: JavaField) -> int: ...

    def static_offset(self, field: JavaField) -> int: ...

    def element_offset(self, kind: JavaKind, index: int) -> int: ...

    def read(self, kind: JavaKind, offset: int) -> int: ...

    def write(self, kind: JavaKind, offset: int, value: int) -> None: ...

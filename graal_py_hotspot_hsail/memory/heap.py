"""A kernel has a Java heap in HotSpot's layout.

The interpreter, the host and the devices share it.
"""

from __future__ import annotations

import ctypes
import mmap
import struct
import sys
from array import array
from collections.abc import Sequence
from typing import Any

from graal_py.errors import CompileError, DeviceError
from graal_py.meta.access import MetaAccess
from graal_py.meta.kinds import BYTE, INT, LONG, OBJECT, VOID, JavaKind
from graal_py.meta.types import JavaField, JavaType
from graal_py.rounding import align
from graal_py_hotspot_hsail.memory.config import GIB, HeapHeader, HotSpotVMConfig
from graal_py_hotspot_hsail.memory.layout import FieldLayout, ObjectLayout

DEFAULT_HEAP_SIZE = GIB
_INITIAL_SIZE, _GROWTH_STEP = 1 << 20, 16 << 20
_KEPT_RESIDENT = 80 << 20  # Of free memory. Writing zeros is faster than faulting pages back in.
# A GPU reads an array fastest if its data starts a cache line. Small ones are not worth the gap.
DATA_ALIGNMENT, ALIGNED_FROM = 128, 512
_READ_FORMATS = dict(zip(JavaKind, "BbHhiqIQQ", strict=False))
_HEADER = struct.Struct("<qi")  # The mark word and the hub.
_read_int = struct.Struct("<i").unpack_from
_MAX_HUB = INT.max - (16 << 20)  # A header holds it as an int. Supertypes may come along.
_LATIN1, _UTF16 = 0, 1  # The values of String.coder.


class HeapFullError(CompileError):
    """The host could not allocate an object."""


class HotSpotHeap:
    """Implements `graal_py.meta.heap.Heap`. Its memory grows as the host allocates."""

    def __init__(self, meta: MetaAccess, config: HotSpotVMConfig) -> None:
        self.meta = meta
        self.config = config
        self.layout = ObjectLayout(config)
        self.limit = DEFAULT_HEAP_SIZE
        self.memory = mmap.mmap(-1, _INITIAL_SIZE, flags=mmap.MAP_PRIVATE)
        self.instantiated: dict[JavaType, None] = {}
        self.dormant: set[JavaType] = set()  # They have instances, which no launch has needed yet.
        self.pinned = 0  # No object below this may move: code or the tables here name some.
        self.starts = array("q")  # Of all objects but those that a running launch has made.
        self.dirty_cards: set[int] = set()  # Where references were stored since the last launch.
        self.is_collecting = False  # If an interrupt leaves this set, the heap is of no use.
        self._hubs: dict[JavaType, int] = {}
        self.mirrors: dict[int, JavaType] = {}
        self.interned: dict[str, int] = {}
        self._make_accessors()
        self.top = HeapHeader.SIZE

    def _make_accessors(self) -> None:
        formats = _READ_FORMATS | {OBJECT: "I" if self.config.oops.compressed else "Q"}
        self._readers = {kind: struct.Struct(f"<{f}").unpack_from for kind, f in formats.items()}
        self._writers = {
            kind: (struct.Struct(f"<{f.upper()}").pack_into, (1 << 8 * struct.calcsize(f)) - 1)
            for kind, f in formats.items()
        }

    def __getstate__(self) -> dict[str, Any]:
        made_anew = dict.fromkeys(("layout", "_readers", "_writers"))
        return vars(self) | made_anew | {"memory": self.memory[: self.top]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, layout=ObjectLayout(state["config"]))
        self.memory = mmap.mmap(-1, len(state["memory"]) + _INITIAL_SIZE, flags=mmap.MAP_PRIVATE)
        self.memory.write(state["memory"])
        self._make_accessors()

    @property
    def top(self) -> int:
        return self.read(LONG, HeapHeader.TOP)

    @top.setter
    def top(self, offset: int) -> None:
        self.write(LONG, HeapHeader.TOP, offset)

    def pin(self) -> None:
        self.pinned = self.top

    def reserve(self, size: int) -> None:
        """Make the memory at least this large. Untouched pages cost nothing."""
        if size > len(self.memory):
            size = align(size, _GROWTH_STEP)
            try:
                grown = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
            except OSError as error:
                raise DeviceError(f"the host has no room for a heap of {size:,} bytes") from error
            grown[: self.top] = memoryview(self.memory)[: self.top]
            self.memory = grown

    def truncate(self, top: int) -> None:
        """Free all above an offset."""
        stop = self.top
        if sys.platform == "linux" and (kept := align(top + _KEPT_RESIDENT, mmap.PAGESIZE)) < stop:
            self.memory.madvise(mmap.MADV_DONTNEED, kept, stop - kept)
            stop = kept
        ctypes.memset(ctypes.byref(ctypes.c_char.from_buffer(self.memory), top), 0, stop - top)
        self.top = top

    def read(self, kind: JavaKind, offset: int) -> int:
        value: int = self._readers[kind](self.memory, offset)[0]
        if kind is OBJECT and value:
            return (value << self.config.oops.shift) - self.config.oops.origin
        return value

    def write(self, kind: JavaKind, offset: int, value: int) -> None:
        if kind is OBJECT and value:
            value = value + self.config.oops.origin >> self.config.oops.shift
            self.dirty_cards.add(offset >> self.config.card_shift)
        pack, mask = self._writers[kind]
        pack(self.memory, offset, value & mask)

    def field_offset(self, field: JavaField) -> int:
        return self.layout.field_offset(field)

    def static_offset(self, field: JavaField) -> int:
        """Return the offset of a static field from the heap's start."""
        return self.hub(field.holder) + self.field_offset(field)

    def element_offset(self, kind: JavaKind, index: int) -> int:
        return self.config.array_base_offset + index * self.config.size_of(kind)

    def get(self, handle: int, name: str) -> int:
        """Read an instance field, by name."""
        field = self._field(handle, name)
        return self.read(field.kind, handle + self.field_offset(field))

    def set(self, handle: int, **values: int) -> None:
        for name, value in values.items():
            field = self._field(handle, name)
            self.write(field.kind, handle + self.field_offset(field), value)

    def _field(self, handle: int, name: str) -> JavaField:
        field = self.type_of(handle).find_field(name)
        assert field is not None, name
        return field

    def hub_of(self, handle: int) -> int:
        hub: int = _read_int(self.memory, handle + self.config.hub_offset)[0]
        return hub

    def type_of_hub(self, hub: int) -> JavaType:
        return self.mirrors[hub]

    def type_of(self, handle: int) -> JavaType:
        return self.mirrors[self.hub_of(handle)]

    def length_of(self, handle: int) -> int:
        length: int = _read_int(self.memory, handle + self.config.array_length_offset)[0]
        return length

    def layout_of(self, handle: int) -> FieldLayout:
        """Return the layout of an object that is no array."""
        if handle in self.mirrors:
            return self.layout.mirror(self.mirrors[handle])
        return self.layout.instance(self.type_of(handle))

    def size_of(self, handle: int) -> int:
        if component := self.type_of(handle).component:
            return self.config.array_size(component.kind, self.length_of(handle))
        return self.layout_of(handle).size

    def make_room(self, size: int) -> None:
        """Make room for so many bytes above the top, or raise HeapFullError."""
        if (stop := self.top + size) > self.limit:
            reason = f"the heap of {self.limit >> 20} MiB has no room for {size:,} more bytes"
            raise HeapFullError(reason, hint="allocate less, or pass the data as an argument")
        if stop > len(self.memory):
            self.reserve(min(2 * stop, self.limit))

    def allocate(self, hub: int, size: int) -> int:
        handle = self.top
        if handle + size > min(self.limit, len(self.memory)):
            self.make_room(size)
        self.top = handle + size
        self.starts.append(handle)
        _HEADER.pack_into(self.memory, handle, HotSpotVMConfig.unlocked_mark, hub)
        return handle

    def new_instance(self, type: JavaType) -> int:
        self.instantiated[type] = None
        return self.allocate(self.hub(type), self.layout.instance(type).size)

    def new_array(self, type: JavaType, length: int) -> int:
        assert type.component is not None
        hub, size = self.hub(type), self.config.array_size(type.component.kind, length)
        if size >= ALIGNED_FROM:
            self.top += -(self.top + self.config.array_base_offset) % DATA_ALIGNMENT
        handle = self.allocate(hub, size)
        self.write(INT, handle + self.config.array_length_offset, length)
        return handle

    def array_of(self, type: JavaType, values: Sequence[int]) -> int:
        assert type.component is not None
        array, kind = self.new_array(type, len(values)), type.component.kind
        for index, value in enumerate(values):
            self.write(kind, array + self.element_offset(kind, index), value)
        return array

    def new_string(self, text: str) -> int:
        coder = _LATIN1 if max(text, default="") < "\u0100" else _UTF16
        data = text.encode("utf-16-le" if coder else "latin-1", "surrogatepass")
        value = self.new_array(self.meta.lookup("[B"), len(data))
        start = value + self.element_offset(BYTE, 0)
        self.memory[start : start + len(data)] = data
        string = self.new_instance(self.meta.lookup("java/lang/String"))
        self.set(string, value=value, coder=coder)
        return string

    def text_of(self, string: int) -> str:
        value = self.get(string, "value")
        start = value + self.element_offset(BYTE, 0)
        data = self.memory[start : start + self.length_of(value)]
        return data.decode("utf-16-le" if self.get(string, "coder") else "latin-1", "surrogatepass")

    def string_for(self, text: str) -> int:
        """Return the interned string if there is one, as for a literal, else a new one."""
        return self.interned.get(text) or self.new_string(text)

    def intern(self, text: str) -> int:
        if text not in self.interned:
            self.interned[text] = self.new_string(text)
            self.pin()
        return self.interned[text]

    def intern_string(self, string: int) -> int:
        """Intern a string as `String.intern` does, keeping this very object if its text is new."""
        self.pin()
        return self.interned.setdefault(self.text_of(string), string)

    def hub(self, type: JavaType) -> int:
        if type in self._hubs:
            return self._hubs[type]
        if self.top > _MAX_HUB:
            hint = "pass an object of this class in a launch before the heap grows so large"
            raise CompileError(f"{type} is first used with 2 GiB in the heap", hint=hint)
        # Mirrors refer to one another in cycles, so all of them exist before any is filled in.
        basics = map(
            self.meta.lookup, ("java/lang/Class", "java/lang/String", "[B", "[Ljava/lang/Class;")
        )
        pending, created = [*basics, type], []
        for next_type in pending:
            if next_type not in self._hubs:
                hub = self._hubs[next_type] = self.allocate(0, self.layout.mirror(next_type).size)
                self.write(INT, hub + self.config.hub_offset, self._hubs[pending[0]])
                self.mirrors[hub] = next_type
                created.append(next_type)
                pending += filter(None, (*next_type.supertypes, next_type.component))
        self.instantiated[pending[0]] = None
        for new_type in created:
            self._describe(new_type)
        self.pin()
        return self._hubs[type]

    def _describe(self, type: JavaType) -> None:
        """Fill in the fields that the patch of java.lang.Class declares."""
        hub, superclass = self._hubs[type], None if type.is_interface else type.superclass
        supertypes = self.new_array(self.meta.lookup("[Ljava/lang/Class;"), len(type.supertypes))
        for index, supertype in enumerate(type.supertypes):
            self.write(
                OBJECT, supertypes + self.element_offset(OBJECT, index), self._hubs[supertype]
            )
        self.set(
            hub,
            name=self.intern(type.binary_name),
            vmSimpleName=self.intern(type.simple_name),
            vmCanonicalName=self.intern(name) if (name := type.canonical_name) else 0,
            vmHub=hub,
            vmFlags=type.flags,
            vmSupertypes=supertypes,
            vmSuperclass=self._hubs[superclass] if superclass else 0,
            vmPrimitive=type.kind is not OBJECT,
            vmKind=ord(type.kind.letter),
            vmSelfComparable=("compareTo", f"({type.descriptor})I") in type.methods
            and any(parent.name == "java/lang/Comparable" for parent in type.interfaces),
            vmInstanceSize=self.layout.instance(type).size,
            vmElementSize=0 if type.kind is VOID else self.config.size_of(type.kind),
        )
        if type.component:
            # Reflection can make an array of any class that has a mirror.
            self.instantiated[type] = None
            self.set(hub, componentType=self._hubs[type.component])
            self.set(self._hubs[type.component], vmArrayClass=hub)

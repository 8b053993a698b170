"""Moves values between Python and a kernel's heap, and keeps each Java object one Python object."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from graal_py.classfile.model import MemberRef
from graal_py.java.synthetic import BOXES
from graal_py.meta.heap import NULL
from graal_py.meta.kinds import BOOLEAN, DOUBLE, INT, LONG, OBJECT, JavaKind, kind_of
from graal_py.meta.types import JavaField, JavaType
from graal_py_hotspot_hsail.runtime.collector import collect
from graal_py_hotspot_hsail.runtime.objects import JavaObject
from graal_py_hotspot_hsail.runtime.values import (
    DTYPES,
    KINDS,
    check_array,
    describe,
    from_primitive,
    to_primitive,
)
from graal_py_hotspot_hsail.vm import VirtualMachine

_UNBOXED = {box: kind for kind, box in BOXES.items()}
_SLACK = 8 << 20


class Copies:
    """Python containers and their copies in the heap."""

    def __init__(self) -> None:
        self.by_handle: dict[int, Any] = {}
        self.names: dict[int, str] = {}
        self._handles: dict[object, int] = {}

    def add(self, handle: int, value: object, name: str) -> None:
        self.by_handle[handle], self.names[handle] = value, name
        self._handles[_identity(value)] = handle

    def handle_of(self, value: object) -> int:
        return self._handles.get(_identity(value), NULL)

    def arrays(self) -> list[tuple[int, NDArray[Any]]]:
        """The one-dimensional ones."""
        return [
            (h, v) for h, v in self.by_handle.items() if isinstance(v, np.ndarray) and v.ndim == 1
        ]


def _identity(value: object) -> object:
    """`matrix[0]` is a new Python object each time, and the same Java array."""
    if isinstance(value, np.ndarray) and value.size:
        return value.ctypes.data, value.shape, value.strides, value.dtype
    return id(value)


class Marshaller:
    """Whoever touches the heap holds `lock`."""

    def __init__(self, vm: VirtualMachine, lock: threading.RLock) -> None:
        self.vm = vm
        self.heap = vm.heap
        self.lock = lock
        self.shared = Copies()  # The arrays that Python has put into objects, or read from them.
        self._objects: WeakValueDictionary[int, JavaObject] = WeakValueDictionary()
        self._live_top = vm.heap.top  # After the last full collection.

    def to_java(self, value: object, descriptor: str, name: str, copies: Copies) -> int:
        """Raises TypeError or ValueError. What is copied is noted in `copies`."""
        if (kind := kind_of(descriptor)) is not OBJECT:
            return to_primitive(value, kind, name)
        if value is None:
            return NULL
        type = self.vm.meta.type_of(descriptor)
        handle = copies.handle_of(value) or self.shared.handle_of(value)
        handle = handle or self._copy(value, type, name, copies)
        if not (actual := self.heap.type_of(handle)).is_subtype_of(type):
            raise TypeError(f"{name} is a Java {type}, and cannot take a {actual}")
        return handle

    def _copy(self, value: object, type: JavaType, name: str, copies: Copies) -> int:
        heap, component = self.heap, type.component
        if isinstance(value, JavaObject):
            if value._marshaller is not self:
                raise ValueError(f"{name} is an object of another kernel's heap")
            return value._handle
        if isinstance(value, np.ndarray) and value.ndim and value.dtype != object:
            type = self._array_type(value, type, name)
        elif isinstance(value, list | tuple | np.ndarray) and not (
            component and component.kind is not OBJECT
        ):
            type = type if component else self.vm.meta.lookup("[Ljava/lang/Object;")
        elif isinstance(value, str):
            copies.add(handle := heap.string_for(value), value, name)
            return handle
        elif not component and (kind := _UNBOXED.get(type.name) or _natural_kind(value)):
            box = MemberRef(BOXES[kind], "valueOf", f"({kind.letter})L{BOXES[kind]};")
            return self.vm.interpreter.call(
                self.vm.meta.method(box), to_primitive(value, kind, name)
            )
        else:
            dtype = DTYPES.get(component.kind) if component else None
            verb = "cannot take" if dtype is None else f"needs a NumPy array of {dtype}, not"
            raise TypeError(f"{name} is a Java {type}, and {verb} {describe(value)}")
        assert type.component is not None
        handle = heap.new_array(type, len(value))
        if type.component.kind is not OBJECT:
            copies.add(handle, value, name)
            self.elements(handle)[...] = value
            return handle
        if copies is not self.shared:
            copies.add(handle, value, name)
        for index, item in enumerate(value):
            element = self.to_java(item, type.component.descriptor, f"{name}[{index}]", copies)
            heap.write(OBJECT, handle + heap.element_offset(OBJECT, index), element)
        return handle

    def _array_type(self, array: NDArray[Any], declared: JavaType, name: str) -> JavaType:
        element = declared.descriptor.lstrip("[")
        if kind_of(element) is not OBJECT:
            check_array(array, kind_of(element), declared.descriptor.count("["), name)
            return declared
        if array.dtype not in KINDS:
            raise TypeError(f"{name} has the dtype {array.dtype}, which no Java array has")
        check_array(array, KINDS[array.dtype], array.ndim, name)
        return self.vm.meta.lookup("[" * array.ndim + KINDS[array.dtype].letter)

    def elements(self, handle: int) -> NDArray[Any]:
        """A view of a primitive array, which is good until the heap next grows or is collected."""
        heap, component = self.heap, self.heap.type_of(handle).component
        assert component is not None
        start = handle + heap.element_offset(component.kind, 0)
        return np.frombuffer(heap.memory, DTYPES[component.kind], heap.length_of(handle), start)

    def references(self, handle: int) -> list[int]:
        heap = self.heap
        offsets = (heap.element_offset(OBJECT, index) for index in range(heap.length_of(handle)))
        return [heap.read(OBJECT, handle + offset) for offset in offsets]

    def to_python(self, handle: int, copies: Copies) -> Any:
        if handle == NULL:
            return None
        for known in (copies, self.shared):
            if handle in known.by_handle:
                return known.by_handle[handle]
        type = self.heap.type_of(handle)
        if type.name == "java/lang/String":
            return self.heap.text_of(handle)
        if kind := _UNBOXED.get(type.name):
            return from_primitive(self.heap.get(handle, "value"), kind)
        if type.component is None:
            return self.wrap(handle)
        if type.component.kind is not OBJECT:
            copies.add(handle, array := self.elements(handle).copy(), str(type))
            return array
        items: list[Any] = []
        if copies is not self.shared:
            copies.add(handle, items, str(type))
        items += [self.to_python(element, copies) for element in self.references(handle)]
        return items

    def wrap(self, handle: int) -> JavaObject:
        return self._objects.setdefault(handle, JavaObject(self, handle))

    def class_of(self, target: JavaObject) -> JavaType:
        with self.lock:
            return self.heap.type_of(target._handle)

    def read_field(self, target: JavaObject, name: str) -> Any:
        with self.lock:
            field, offset = self._field(target, name)
            value = self.heap.read(field.kind, offset)
            if field.kind is OBJECT:
                return self.to_python(value, self.shared)
            return from_primitive(value, field.kind)

    def write_field(self, target: JavaObject, name: str, value: object) -> None:
        with self.lock:
            field, offset = self._field(target, name)
            if field.is_final:  # Compiled code may hold its value as a constant.
                raise AttributeError(f"{field} is final")
            self.heap.write(
                field.kind, offset, self.to_java(value, field.descriptor, str(field), self.shared)
            )

    def _field(self, target: JavaObject, name: str) -> tuple[JavaField, int]:
        type = self.class_of(target)
        if (field := type.find_field(name)) is None:
            raise AttributeError(f"{type} has no field {name}")
        holder = self.heap.hub(field.holder) if field.is_static else target._handle
        return field, holder + self.heap.field_offset(field)

    def copy_shared_in(self) -> int:
        """Before Java code runs. Returns the number of bytes, as does `copy_out`."""
        for handle, array in (arrays := self.shared.arrays()):
            self.elements(handle)[...] = array
        return sum(array.nbytes for _, array in arrays)

    def copy_out(self, copies: Copies, skipped: Iterable[object] = ()) -> int:
        """After Java code has run. All that can be written is, before any ValueError is raised."""
        problems, copied = [], 0
        left_out = {copies.handle_of(value) for value in skipped}
        for handle, array in copies.arrays():
            if handle not in left_out:
                copied += array.nbytes
                if array.flags.writeable:
                    array[...] = self.elements(handle)
                elif array.tobytes() != self.elements(handle).tobytes():
                    problems.append(f"{copies.names[handle]} is read-only, and was written to")
        for handle, value in list(copies.by_handle.items()):
            if self.heap.type_of(handle).name[:2] in ("[[", "[L"):
                problems += self._update_items(handle, value, copies)
        if problems:
            raise ValueError(problems[0])
        return copied

    def _update_items(self, handle: int, container: Any, copies: Copies) -> list[str]:
        """Follow the references that Java replaced."""
        name = copies.names[handle]
        items = [self.to_python(element, copies) for element in self.references(handle)]
        changed = [i for i, item in enumerate(items) if not _is_same(item, container[i])]
        if isinstance(container, np.ndarray) and container.dtype != object:
            rows = {index: np.array(items[index], dtype=None) for index in changed}
            if any(row.shape != container.shape[1:] for row in rows.values()):
                return [
                    f"a row of {name} was replaced by one that does not fit; pass a list of rows"
                ]
        else:
            rows = {index: items[index] for index in changed}
        if rows and isinstance(container, tuple):
            return [f"an element of the tuple {name} was replaced; pass a list"]
        for index, row in rows.items():
            container[index] = row
        return []

    def collect_if_due(self, heap_size: int) -> None:
        """Collect all that is not pinned, once the heap has doubled or is half full."""
        heap = self.heap
        if heap.top > max(self._live_top, min(2 * self._live_top + _SLACK, heap_size // 2)):
            self.collect(heap.pinned, range((heap.pinned >> heap.config.card_shift) + 1))
            self._live_top = heap.top

    def collect(self, boundary: int, cards: Iterable[int]) -> None:
        objects, shared = dict(self._objects), self.shared
        moved = collect(self.heap, boundary, cards, objects)
        if any(handle >= boundary for handle in objects):
            for handle, wrapper in objects.items():
                object.__setattr__(wrapper, "_handle", moved.get(handle, handle))
            self._objects = WeakValueDictionary({o._handle: o for o in objects.values()})
        if any(handle >= boundary for handle in shared.by_handle):
            self.shared = Copies()
            for handle, array in shared.by_handle.items():
                if handle < boundary or handle in moved:
                    self.shared.add(moved.get(handle, handle), array, shared.names[handle])


def _natural_kind(value: object) -> JavaKind | None:
    """How Java would box a literal."""
    if isinstance(value, np.generic):
        return KINDS.get(value.dtype)
    if isinstance(value, int):
        return BOOLEAN if isinstance(value, bool) else INT if INT.wrap(value) == value else LONG
    return DOUBLE if isinstance(value, float) else None


def _is_same(new: object, old: object) -> bool:
    if isinstance(new, str | int | float) and not isinstance(old, np.ndarray):
        return bool(new == old) or (new != new and old != old)
    both_empty = all(isinstance(value, np.ndarray) and not value.size for value in (new, old))
    return both_empty or _identity(new) == _identity(old)

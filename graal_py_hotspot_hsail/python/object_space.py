"""Keeps what Python holds of a kernel's heap between launches: objects, and the arrays in them."""

from __future__ import annotations

import math
import os
import pickle
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet, WeakValueDictionary

from numpy.typing import NDArray

from graal_py.classfile.model import Number
from graal_py.errors import Error
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaField, JavaType
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.launch.exceptions import out_of_memory
from graal_py_hotspot_hsail.memory.collector import collect, reachable
from graal_py_hotspot_hsail.memory.heap import DEFAULT_HEAP_SIZE, HeapFullError
from graal_py_hotspot_hsail.python.array_copies import ArrayCopies
from graal_py_hotspot_hsail.python.conversions import from_primitive
from graal_py_hotspot_hsail.python.marshalling import Marshaller
from graal_py_hotspot_hsail.python.objects import JavaObject

_SLACK = 8 << 20
_OBJECTS_PER_COPY = 2  # The collector visits so many while a small array is copied in and out.
_SPACES: WeakSet[ObjectSpace] = WeakSet()


def _after_fork() -> None:
    for space in _SPACES:
        space.after_fork()


os.register_at_fork(after_in_child=_after_fork)


class ObjectSpace:
    def __init__(self, vm: VirtualMachine) -> None:
        self.vm = vm
        self._heap = vm.heap
        self.shared = ArrayCopies(vm.heap)  # What Python has put into objects, or read from them.
        self._objects: WeakValueDictionary[int, JavaObject] = WeakValueDictionary()
        self._live_top = vm.heap.top  # This and the next, after the last full collection.
        self._live_arrays = 0
        self._doubtful_copies = 0  # Of the arrays shared since then, which may be garbage.
        self._was_busy_at_fork = False
        self.turns = 0  # While this stays the same, so does the heap.
        _SPACES.add(self)

    def after_fork(self) -> None:
        """Renew the lock in a forked child, where no thread is left to finish a turn."""
        if self.vm.lock.acquire(blocking=False):
            self.vm.lock.release()
        else:
            self.vm.lock, self._was_busy_at_fork = threading.RLock(), True

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the heap in one turn. The arrays stay outside, to remain the caller's own."""
        with self.turn():
            return _restore, (
                pickle.dumps(self.vm),
                dict(self.shared.arrays),
                dict(self.shared.names),
            )

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Give the caller sole use of the heap. Whoever touches the heap does so in here."""
        with self.vm.lock:
            if self._heap.is_collecting:
                raise Error("an interrupt has damaged this kernel's heap; compile the kernel again")
            if self._was_busy_at_fork:
                raise Error("the process was forked while another thread was using this kernel")
            self.turns += 1
            try:
                yield
            except HeapFullError as error:
                raise out_of_memory(error.reason) from None

    def wrap(self, handle: int) -> JavaObject:
        return self._objects.get(handle) or self._objects.setdefault(
            handle, JavaObject(self, handle)
        )

    def class_of(self, target: JavaObject) -> JavaType:
        with self.turn():
            return self._heap.type_of(target._handle)

    def read_field(self, target: JavaObject, name: str) -> Any:
        with self.turn():
            field, offset = self._field(target, name)
            match field.constant if field.is_final else None:  # Constants are not in the heap.
                case str(text):
                    value = self._heap.string_for(text)
                case Number(_, number):
                    value = number
                case _:
                    value = self._heap.read(field.kind, offset)
            if field.kind is OBJECT:
                return Marshaller(self, self.shared).to_python(value)
            return from_primitive(value, field.kind)

    def write_field(self, target: JavaObject, name: str, value: object) -> None:
        with self.turn():
            field, offset = self._field(target, name)
            if field.is_final:  # Compiled code may hold its value as a constant.
                raise AttributeError(f"{field} is final")
            converted = Marshaller(self, self.shared).to_java(value, field.descriptor, str(field))
            self._heap.write(field.kind, offset, converted)

    def _field(self, target: JavaObject, name: str) -> tuple[JavaField, int]:
        type = self._heap.type_of(target._handle)
        if (field := type.find_field(name)) is None:
            raise AttributeError(f"{type} has no field {name}")
        if field.is_static:
            self.vm.engine.initializer.use_statics(field.holder)
            return field, self._heap.static_offset(field)
        return field, target._handle + self._heap.field_offset(field)

    def shared_within_reach(self, roots: Iterable[int], effort: float) -> Collection[int]:
        """Find the shared arrays that Java code can get to from some objects, or from its statics.

        After looking at `effort` objects it gives up, and answers with all of them.
        """
        found = []
        statics = (hub for hub, type in self._heap.mirrors.items() if not type.is_system)
        for count, handle in enumerate(reachable(self._heap, [*roots, *statics])):
            if count >= effort:
                return list(self.shared.arrays)
            if handle in self.shared.arrays:
                found.append(handle)
        return found

    def collect_if_due(self, heap_size: int | None = None) -> None:
        """Collect all that is not pinned, once the heap has doubled or is half full.

        Each launch copies the shared arrays, dead or alive, so it is also due once that may have
        wasted the time that it takes.
        """
        heap = self._heap
        self._doubtful_copies += max(len(self.shared.arrays) - self._live_arrays, 0)
        most = min(2 * self._live_top + _SLACK, heap_size // 2 if heap_size else math.inf)
        if heap.top > most or self._doubtful_copies * _OBJECTS_PER_COPY > len(heap.starts):
            self.collect(heap.pinned, range((heap.pinned >> heap.config.card_shift) + 1))
            self._live_top, self._live_arrays = heap.top, len(self.shared.arrays)
            self._doubtful_copies = 0

    def collect(self, boundary: int, cards: Iterable[int]) -> None:
        heap = self._heap
        moving = {h: wrapper for h, wrapper in self._objects.items() if h >= boundary}

        def update(moved: dict[int, int]) -> None:
            for handle in moving:
                del self._objects[handle]
            for handle, wrapper in moving.items():
                object.__setattr__(wrapper, "_handle", moved[handle])
                self._objects[moved[handle]] = wrapper
            self.shared.follow(boundary, moved)

        collect(heap, boundary, cards, moving, update)
        heap.limit = min(heap.top + DEFAULT_HEAP_SIZE, heap.config.oops.max_heap_size)


def _restore(vm: bytes, arrays: dict[int, NDArray[Any]], names: dict[int, str]) -> ObjectSpace:
    space = ObjectSpace(pickle.loads(vm))
    for handle, array in arrays.items():
        space.shared.add(handle, array, names[handle])
    return space

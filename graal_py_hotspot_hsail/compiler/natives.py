"""The host's side of `graalpy.vm` has natives for the interpreter and tables for the devices."""

from __future__ import annotations

import os
import struct
from collections.abc import Sequence
from itertools import accumulate
from math import isqrt

from graal_py.interpreter.initializer import ClassInitializer
from graal_py.meta.heap import NULL
from graal_py.meta.kinds import INT, LONG, OBJECT, JavaKind
from graal_py.meta.types import JavaType
from graal_py.rounding import align
from graal_py_hotspot_hsail.compiler.sites import SiteTable
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap

_BYTES_PER_STEP = 512


class HostNatives:
    """Gives the interpreter the native methods of `graalpy.vm`, which take handles and ints."""

    def __init__(self, heap: HotSpotHeap, initializer: ClassInitializer) -> None:
        self._heap = heap
        self._initializer = initializer
        self._seed: int | None = None
        initializer.interpreter.natives |= {
            "graalpy/vm/Host.field": self._field,
            "graalpy/vm/Host.primitiveClass": self._primitive_class,
            "graalpy/vm/Host.callerClass": self._caller_class,
            "graalpy/vm/Host.enumConstants": self._enum_constants,
            "graalpy/vm/Host.arrayClass": lambda hub: heap.hub(heap.type_of_hub(hub).array_type),
            "graalpy/vm/Host.randomSeed": self._new_seed,
            "graalpy/vm/Memory.move": self._move,
            "graalpy/lang/StringTable.intern": heap.intern_string,
            "graalpy/vm/WorkItem.currentBacktrace": lambda: NULL,
            "java/math/BigInteger.square": self._square,
        }

    def _new_seed(self) -> int:
        self._seed = int.from_bytes(os.urandom(LONG.size), signed=True)
        return self._seed

    @property
    def seed_offset(self) -> int:
        """Give the place of the long from which all unseeded generators draw, or 0 if none can."""
        heap = self._heap
        entropy = heap.meta.lookup("graalpy/vm/Entropy")
        if self._initializer.is_initialized(entropy) and (state := entropy.find_field("STATE")):
            generator = heap.read(OBJECT, heap.static_offset(state))
            if generator and (value := heap.type_of(generator).find_field("value")):
                return generator + heap.field_offset(value)
        return 0

    @property
    def has_drawn(self) -> bool:
        """Tell whether interpreted code has drawn a random number, which the heap may now hold."""
        return self._seed is not None and self._heap.read(LONG, self.seed_offset) != self._seed

    def reseed(self) -> None:
        """Give the unseeded generators a new seed, so that a copied heap draws other numbers."""
        if offset := self.seed_offset:
            self._heap.write(LONG, offset, self._new_seed())

    def _field(self, hub: int, name: int) -> int:
        heap = self._heap
        if (field := heap.type_of_hub(hub).find_field(heap.text_of(name))) is None:
            return NULL
        if field.is_static:
            self._initializer.initialize(field.holder)
        result = heap.new_instance(heap.meta.lookup("graalpy/vm/Host$Field"))
        heap.set(
            result,
            holder=heap.hub(field.holder),
            type=heap.hub(heap.meta.type_of(field.descriptor)),
            offset=heap.field_offset(field),
            isStatic=field.is_static,
            isFinal=field.is_final,
            isVolatile=field.is_volatile,
        )
        return result

    def _primitive_class(self, name: int) -> int:
        kind = JavaKind[self._heap.text_of(name).upper()]
        return self._heap.hub(self._heap.meta.type_of(kind.letter))

    def _caller_class(self) -> int:
        # The first two are Reflection.getCallerClass and the method that wants to know.
        return self._heap.hub(self._initializer.interpreter.callers()[2].holder)

    def _enum_constants(self, hub: int) -> int:
        return self._initializer.enum_constants(self._heap.type_of_hub(hub))

    def _move(self, source: int, start: int, target: int, destination: int, size: int) -> int:
        self._initializer.interpreter.spend(size // _BYTES_PER_STEP)
        self._heap.memory.move(target + destination, source + start, size)
        return 0

    def _square(self, number: int, *how: int) -> int:
        """Square a BigInteger. JDK 25's BigDecimal starts with 5^65536, too far to interpret."""
        heap, words = self._heap, self._heap.get(number, "mag")
        count = heap.length_of(words)
        self._initializer.interpreter.spend(count * isqrt(count))  # As Python multiplies.
        digits = [heap.read(INT, words + heap.element_offset(INT, i)) for i in range(count)]
        square = int.from_bytes(struct.pack(f">{count}i", *digits)) ** 2
        count = align(square.bit_length(), INT.bits) // INT.bits
        squared = struct.unpack(f">{count}i", square.to_bytes(count * INT.size))
        magnitude = self._array(heap.type_of(words), squared)
        result = heap.new_instance(heap.meta.lookup("java/math/BigInteger"))
        heap.set(result, signum=int(square > 0), mag=magnitude)
        return result

    def publish_tables(self, sites: SiteTable) -> None:
        """Fill the tables of literals and of sites that compiled code reads, once it is whole."""
        heap, is_used = self._heap, self._initializer.is_initialized
        if is_used(traces := heap.meta.lookup("graalpy/vm/StackTraces")):
            frames = [frame for site in sites for frame in site.frames]
            texts = [text for f in frames for text in (f.class_name, f.method, f.file)]
            self._publish(traces, "firstFrames", [0, *accumulate(len(s.frames) for s in sites)])
            self._publish(traces, "names", [heap.intern(text) if text else NULL for text in texts])
            self._publish(traces, "lines", [frame.line or -1 for frame in frames])
        if is_used(strings := heap.meta.lookup("graalpy/lang/StringTable")):
            self._publish(strings, "literals", list(heap.interned.values()))

    def _publish(self, holder: JavaType, name: str, values: Sequence[int]) -> None:
        heap, field = self._heap, holder.find_field(name)
        assert field is not None
        array = self._array(heap.meta.lookup(field.descriptor), values)
        heap.write(OBJECT, heap.static_offset(field), array)

    def _array(self, type: JavaType, values: Sequence[int]) -> int:
        assert type.component is not None
        heap, kind = self._heap, type.component.kind
        array = heap.new_array(type, len(values))
        for index, value in enumerate(values):
            heap.write(kind, array + heap.element_offset(kind, index), value)
        return array

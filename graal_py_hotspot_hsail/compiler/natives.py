"""The host's side of `graalpy.vm` has natives for the interpreter and tables for the devices."""

from __future__ import annotations

import os
import struct
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from math import isqrt

from graal_py.graph.node import Node
from graal_py.interpreter.initializer import ClassInitializer
from graal_py.meta.access import MetaAccess
from graal_py.meta.heap import NULL
from graal_py.meta.kinds import INT, LONG, OBJECT, JavaKind
from graal_py.meta.types import JavaType
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import InvokeNode
from graal_py.replacements.registry import Substitutions
from graal_py.rounding import align
from graal_py_hotspot_hsail.compiler.sites import SiteTable
from graal_py_hotspot_hsail.compiler.strict_math import native_routines
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap
from graal_py_hsail.devices.host_functions import host_function

_BYTES_PER_STEP = 512
_CLOCKS = {
    "java/lang/System.nanoTime": time.monotonic_ns,
    "java/lang/System.currentTimeMillis": lambda: time.time_ns() // 1_000_000,
}


def register_host_calls(substitutions: Substitutions, meta: MetaAccess) -> None:
    """Let interpreted code call those of the JDK's native methods that HostNatives has."""

    def invoke(path: str, b: Builder, *arguments: Node) -> Node:
        return InvokeNode(meta.routine(path), list(arguments))

    for path in (*_CLOCKS, *(f"java/lang/StrictMath.{name}" for name in native_routines(meta.jdk))):
        substitutions.plugins[path] = partial(invoke, path)


def _call_host(symbol: str, *arguments: float) -> float:
    return host_function(symbol)(*arguments)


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
            "graalpy/vm/MemoryBlocks.move": self._move,
            "graalpy/lang/StringTable.intern": heap.intern_string,
            "graalpy/vm/WorkItem.currentBacktrace": lambda: NULL,
            "java/math/BigInteger.square": self._square,
        }
        self.has_read_clock = False
        for path, clock in _CLOCKS.items():
            initializer.interpreter.natives[path] = partial(self._read_clock, clock)
        for name, symbol in native_routines(heap.meta.jdk).items():
            routine = partial(_call_host, symbol)
            initializer.interpreter.natives[f"java/lang/StrictMath.{name}"] = routine

    def _read_clock(self, clock: Callable[[], int]) -> int:
        self.has_read_clock = True
        return clock()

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
        magnitude = heap.array_of(heap.type_of(words), squared)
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
        array = heap.array_of(heap.meta.lookup(field.descriptor), values)
        heap.write(OBJECT, heap.static_offset(field), array)

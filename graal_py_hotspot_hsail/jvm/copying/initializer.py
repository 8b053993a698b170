"""Initialises classes together with a live JVM, which has the user's static fields."""

from __future__ import annotations

from functools import cache

from graal_py.errors import DeviceError
from graal_py.interpreter.footprint import Footprint
from graal_py.interpreter.initializer import ClassInitializer
from graal_py.java.context import HeapContext
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaField, JavaType
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.classes import LiveTypes

# Its constants are a salt that each JVM draws anew, and that decides where Set.of keeps things.
_SALTED = "java/util/ImmutableCollections"
# Their initialisers load native libraries, and their constants hold nothing of the JVM's layout.
_DESKTOP = ("java/awt/", "sun/awt/", "sun/java2d/")


class LiveInitializer(ClassInitializer):
    """Leaves the user's classes to the JVM, and interprets the initialisers of the JDK's.

    The JVM's would hold its own field offsets and VarHandles. Their constants are paired with the
    JVM's instead (see AtlasWriter).
    """

    def __init__(self, context: HeapContext) -> None:
        super().__init__(context)
        self._awaited: dict[str, JavaType] = {}  # By the message of the trap that stands for it.
        self._reached: set[JavaType] = set()
        self._stored: set[JavaField] = set()
        self._variable: set[JavaField] = set()  # Final, but copied at each launch.
        self._pending = cache(self._find_pending)

    def connect(self, ask: Ask, types: LiveTypes, shares_statics: bool) -> None:
        """Name the JVM. Unless it shares its statics, the user's classes are like the JDK's."""
        self._ask, self._types, self._shares_statics = ask, types, shares_statics

    def is_constant(self, field: JavaField) -> bool:
        return field not in self._variable

    def prepare(self, type: JavaType, for_statics: bool) -> str | None:
        """Make an initialiser wait until a work-item gets to its class, if the moment matters."""
        if type in self._reached or self.is_initialized(type) or not self._pending(type):
            return super().prepare(type, for_statics)
        self._awaited[message := f"{type} is not initialised yet"] = type
        return message

    def note_store(self, field: JavaField) -> None:
        super().note_store(field)
        self._stored.add(field)

    def _find_pending(self, type: JavaType) -> dict[JavaType, Footprint]:
        """Find the initialisers that a use of a class would start, and others could notice."""
        types = [type]
        for each in types:
            types += each.initialized_before()
        due = (t for t in dict.fromkeys(types) if self.is_live(t) and t.initializer)
        footprints = {t: Footprint(t) for t in due if not self._types.is_initialized(t)}
        return {t: footprint for t, footprint in footprints.items() if not footprint.is_private}

    def answer_trap(self, message: str) -> bool:
        """Tell whether a trap asks for a class, and have that initialised for the next attempt."""
        if (type := self._awaited.get(message)) is None:
            return False
        for pending, footprint in self._pending(type).items():
            shared = sorted(map(str, footprint.variables & self._stored))
            if shared and not self._types.is_initialized(
                pending
            ):  # It would not see what the launch has set.
                raise DeviceError(
                    f"both the kernel and the initialiser of {pending} use {shared[0]}"
                )
        self._reach(type)
        return True

    def stop_waiting(self) -> bool:
        """Have all awaited classes initialised, and tell whether there were any."""
        waiting = [type for type in self._awaited.values() if type not in self._reached]
        for type in waiting:
            self._reach(type)
        return bool(waiting)

    def _reach(self, type: JavaType) -> None:
        self._reached.add(type)
        for pending in self._pending(type):
            self._require(pending)

    def _require(self, type: JavaType) -> bool:
        """Tell whether the JVM has initialised a class. If not, it will before the launch."""
        return bool(self._ask("require", self._types.name_of(type)))

    def is_live(self, type: JavaType) -> bool:
        """Tell whether a class's static fields are copied from the JVM at each launch."""
        is_interpreted = type.is_system and not type.name.startswith(_DESKTOP)
        return self._shares_statics and not (is_interpreted or type.hidden or type.component)

    def _run(self, type: JavaType) -> None:
        if not self.is_live(type):
            super()._run(type)
            if type.name == _SALTED:
                for field in _computed_constants(type):
                    if field.kind is not OBJECT:
                        self._copy(field)
            return
        is_ready = self._require(type)
        for field in _computed_constants(type):
            if is_ready and field.kind is not OBJECT:
                self._copy(field)
            else:  # The parser must not fold it: an object gets a new address at each launch.
                self._variable.add(field)

    def _copy(self, field: JavaField) -> None:
        bits = self._types.static_bits(field)
        self._heap.write(field.kind, self._heap.static_offset(field), bits)


def _computed_constants(type: JavaType) -> list[JavaField]:
    return [f for f in type.fields if f.is_static and f.is_final and f.constant is None]

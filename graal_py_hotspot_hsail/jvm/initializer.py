"""Class initialisation with a live JVM, which has the user's static fields."""

from __future__ import annotations

from graal_py.interpreter.initializer import ClassInitializer
from graal_py.java.context import Context
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaField, JavaType
from graal_py_hotspot_hsail.jvm.classes import LiveTypes
from graal_py_hotspot_hsail.jvm.machine import Java, bridge_class

# Its constants are a salt that each JVM draws anew, and that decides where Set.of keeps things.
_SALTED = "java/util/ImmutableCollections"


class LiveInitializer(ClassInitializer):
    """The JDK's classes are still initialised by the interpreter: the JVM's would hold its own
    field offsets and VarHandles. Their constants are paired with the JVM's instead (see Atlas).
    """

    classes: Java
    types: LiveTypes
    shares_statics: bool  # If not, the user's classes are treated like the JDK's.

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._awaited: dict[str, JavaType] = {}  # By the message of the trap that stands for it.
        self._reached: set[JavaType] = set()

    def prepare(self, type: JavaType, for_statics: bool) -> str | None:
        """The JVM runs an initialiser only once a work-item has got to the class: it may print."""
        is_due = type in self._reached or self.is_initialized(type)
        if is_due or not any(map(self._is_pending, type.supertypes)):
            return super().prepare(type, for_statics)
        self._awaited[message := f"{type} is not initialised yet"] = type
        return message

    def _is_pending(self, type: JavaType) -> bool:
        has_code = self.is_live(type) and ("<clinit>", "()V") in type.methods
        return has_code and not self.classes.isReady(self.types.class_of(type))

    def answer_trap(self, message: str) -> bool:
        """If it asks for a class, have that initialised before the next attempt."""
        if type := self._awaited.get(message):
            self._reached.add(type)
            self.classes.require(self.types.class_of(type))
        return type is not None

    def is_live(self, type: JavaType) -> bool:
        """Whether the static fields are copied from the JVM at each launch."""
        return self.shares_statics and not (type.is_system or type.hidden or type.component)

    def _run(self, type: JavaType) -> None:
        if not self.is_live(type):
            super()._run(type)
            if type.name == _SALTED:
                for field in _computed_constants(type):
                    if field.kind is not OBJECT:
                        self._copy(field)
            return
        is_ready = self.classes.require(self.types.class_of(type))
        for field in _computed_constants(type):
            if is_ready and field.kind is not OBJECT:
                self._copy(field)
            else:  # The parser must not fold it: an object gets a new address at each launch.
                field.is_final = False

    def _copy(self, field: JavaField) -> None:
        bits = bridge_class("Classes").staticBits(self.types.class_of(field.holder), field.name)
        self._heap.write(field.kind, self._heap.static_offset(field), int(bits))


def _computed_constants(type: JavaType) -> list[JavaField]:
    return [f for f in type.fields if f.is_static and f.is_final and f.constant is None]

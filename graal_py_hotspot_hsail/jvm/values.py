"""Copies the arguments that Python gives `launch` into a JVM."""

from __future__ import annotations

from typing import Any

import jpype
import numpy as np

from graal_py.errors import CompileError
from graal_py.java.synthetic import OBJECT_TYPE
from graal_py.meta.kinds import BOXES, CHAR, OBJECT, UNBOXED, JavaKind, kind_of
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.jvm.machine import Java, java_chars, java_class
from graal_py_hotspot_hsail.python.conversions import (
    KINDS,
    array_identity,
    check_array,
    describe,
    from_primitive,
    in_java,
    is_sequence,
    to_primitive,
)
from graal_py_hotspot_hsail.python.marshalling import Marshaller, natural_kind
from graal_py_hotspot_hsail.python.objects import JavaObject
from graal_py_hotspot_hsail.python.request import (
    check_arity,
    checked_range,
    needs_list,
)


def kernel_loader(method: JavaMethod, parent: Java) -> Java:
    """Return a loader of the classes that a kernel was compiled from, where `parent` has none."""
    source = jpype.JProxy(
        java_class("bridge.HostLoader$Source"),
        {"read": lambda name: method.holder.meta.user_class_file(str(name))},
    )
    return java_class("bridge.HostLoader")(parent, source)


class JavaValues:
    """Makes one Java object of each Python object. JPype's own objects stay as they are."""

    def __init__(self, loader: Java) -> None:
        self._loader = loader
        self._known: dict[object, tuple[Java, Any]] = {}  # The copy, and the original.

    def arguments(self, method: JavaMethod, n: object, values: tuple[object, ...]) -> list[Java]:
        """Convert the method's arguments, and last the work-items if they are objects."""
        *declared, item = method.parameters
        names = method.parameter_names
        check_arity(method, values)
        converted = [
            self.convert(v, d, f"argument {name}")
            for v, d, name in zip(values, declared, names, strict=False)
        ]
        if item == "I":
            return converted
        if isinstance(n, jpype.JClass("java.util.Collection")):
            n = n.toArray()
        items = f"[{OBJECT_TYPE if isinstance(n, jpype.JObject) else item}"
        if n is None:
            raise needs_list(n)
        return [*converted, self.convert(n, items, "n")]

    def call(self, method: JavaMethod, n: object, arguments: list[Java]) -> Java:
        """Return a graal_py.bridge.MethodCall."""
        holder = self._class(method.holder.descriptor)
        types = [self._class(d) for d in method.parameters[not method.is_static :]]
        receiver, *values = [None, *arguments] if method.is_static else arguments
        count, items = (
            (checked_range(n).count, None) if method.parameters[-1] == "I" else (0, values.pop())
        )
        try:
            reflected = holder.getDeclaredMethod(method.name, *types)
            return java_class("bridge.MethodCall")(
                reflected, receiver, jpype.JObject[:](values), count, items
            )
        except jpype.JException as error:
            raise TypeError(str(error.getMessage())) from None

    def convert(self, value: Any, descriptor: str, name: str) -> Java:
        kind = kind_of(descriptor)
        if kind is not OBJECT:
            return _box(value, kind, name)
        if value is None:
            return None
        if isinstance(value, jpype.JObject):
            copy = value
        else:
            identity = _identity(value, descriptor)
            if identity not in self._known:
                self._known[identity] = self._copy(value, descriptor, name, identity), value
            copy = self._known[identity][0]
        if not (wanted := self._class(descriptor)).isInstance(copy):
            given = copy.getClass().getTypeName()
            raise TypeError(f"{name} is a Java {wanted.getTypeName()}, and cannot take a {given}")
        return copy

    def _copy(self, value: Any, descriptor: str, name: str, identity: object) -> Java:
        if isinstance(value, JavaObject):
            return self._copy_object(value, identity)
        if isinstance(value, np.ndarray) and value.ndim and value.dtype in KINDS:
            element = kind_of(descriptor.lstrip("["))
            if element is not OBJECT:
                check_array(value, element, descriptor.count("["), name)
            descriptor = "[" * value.ndim + KINDS[value.dtype].letter
            if value.ndim == 1:
                return jpype.JClass(descriptor)(np.ascontiguousarray(in_java(value)))
        if is_sequence(value) and (descriptor[0] != "[" or descriptor[1] in "L["):
            component = descriptor[1:] if descriptor[0] == "[" else OBJECT_TYPE
            array = jpype.JClass("java.lang.reflect.Array").newInstance(
                self._class(component), len(value)
            )
            self._known[identity] = array, value
            for index, item in enumerate(value):
                array[index] = self.convert(item, component, f"{name}[{index}]")
            return array
        if isinstance(value, str) and self._class(descriptor).isEnum():
            return jpype.JClass("java.lang.Enum").valueOf(self._class(descriptor), value)
        if kind := UNBOXED.get(descriptor) or natural_kind(value):
            return _box(value, kind, name)
        if isinstance(value, str):
            return jpype.JString(java_chars(value)).intern()
        java_name = self._class(descriptor).getTypeName()
        raise TypeError(f"{name} is a Java {java_name}, and cannot take {describe(value)}")

    def _copy_object(self, value: JavaObject, identity: object) -> Java:
        """Copy an object from `kernel.new`, field by field."""
        space, memory = value._space, java_class("bridge.Memory")
        type, heap = space.class_of(value), space.vm.heap
        if type.hidden or any(
            t.name in ("java/lang/Throwable", "java/lang/Class") for t in type.supertypes
        ):
            raise TypeError(f"cannot copy a {type} from a kernel's heap to the JVM")
        for holder in type.superclasses():
            if holder.is_enum:
                return self.convert(value.name, holder.descriptor, str(type))
        copy = memory.allocate(self._class(type.descriptor))
        self._known[identity] = copy, value
        for field in type.instance_fields:
            with space.turn():
                bits = heap.read(field.kind, value._handle + heap.field_offset(field))
                is_reference = field.kind is OBJECT
                held = (
                    Marshaller(space, space.shared).to_python(bits)
                    if is_reference
                    else from_primitive(bits, field.kind)
                )
            reflected = self._class(field.holder.descriptor).getDeclaredField(field.name)
            memory.write(copy, reflected, self.convert(held, field.descriptor, str(field)))
        return copy

    def _class(self, descriptor: str) -> Java:
        try:
            return java_class("bridge.Classes").forDescriptor(descriptor, self._loader)
        except jpype.JClass("java.lang.LinkageError") as error:
            hint = "name the JDK that the class was compiled for (--jdk, or jdk=)"
            raise CompileError(f"the JVM cannot load a class: {error}", hint=hint) from None

    def copy_back(self) -> None:
        """Update NumPy arrays in place, and put into lists the objects that replaced theirs."""
        pairs: list[tuple[Java, Any]] = [(c, o) for c, o in self._known.values() if is_sequence(o)]
        flat = [(c, o) for c, o in pairs if not isinstance(c, jpype.JObject[:])]
        for copy, original in flat:
            now = np.asarray(copy).view(original.dtype)
            if original.flags.writeable or now.tobytes() != in_java(original).tobytes():
                original[...] = now
        for copy, original in pairs:
            for index, now in enumerate(copy if isinstance(copy, jpype.JObject[:]) else ()):
                before = self.convert(
                    original[index], str(copy.getClass().descriptorString())[1:], ""
                )
                if not java_class("bridge.Memory").isSame(now, before):
                    original[index] = now


def _identity(value: object, descriptor: str) -> object:
    """Return a value's key. Python shares numbers and strings, which need a copy for each type."""
    if isinstance(value, np.ndarray):
        return array_identity(value)
    return (id(value), descriptor) if isinstance(value, int | float | str) else id(value)


def _box(value: object, kind: JavaKind, name: str) -> Java:
    number = from_primitive(to_primitive(value, kind, name), kind)
    primitive = getattr(jpype, f"J{str(kind).title()}")(
        chr(int(number)) if kind is CHAR else number
    )
    return jpype.JClass(BOXES[kind].replace("/", ".")).valueOf(primitive)

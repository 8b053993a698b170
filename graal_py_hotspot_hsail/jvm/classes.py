"""A live JVM's classes, as the compiler's types."""

from __future__ import annotations

from graal_py.classfile.classpath import ClassSource
from graal_py.classfile.model import (
    ClassRef,
    Constant,
    Dynamic,
    MemberRef,
    MethodHandle,
    MethodType,
    Number,
)
from graal_py.errors import CompileError
from graal_py.java.linker import Linker
from graal_py.java.synthetic import NUMBER
from graal_py.meta.access import MetaAccess
from graal_py.meta.kinds import BOXES, OBJECT, kind_of, split_signature
from graal_py.meta.types import JavaMethod, JavaType
from graal_py_hotspot_hsail.jvm.machine import Java, bridge_class

_METAFACTORY = MemberRef("java/lang/invoke/LambdaMetafactory", "altMetafactory", "")
_MARKERS_AND_BRIDGES = Number("I", 6)
_NEW_OBJECT = MemberRef("java/lang/Object", "<init>", "()V")
_SERIALIZATION = ("java/lang/invoke/SerializedLambda", "java/io/NotSerializableException")


class LoadedClasses(ClassSource):
    """`classes` is a graal_py.bridge.Classes."""

    label = "the JVM"

    def __init__(self, classes: Java) -> None:
        self._classes = classes

    def read(self, name: str) -> bytes | None:
        try:
            data = self._classes.classFile(name.replace("/", "."))
        except bridge_class("Refusal") as refusal:
            raise CompileError(str(refusal.getMessage())) from None
        return None if data is None else bytes(memoryview(data))


class LiveTypes:
    """Translates both ways between `java.lang.Class` objects and types."""

    def __init__(self, classes: Java, meta: MetaAccess, linker: Linker) -> None:
        self._classes = classes
        self._meta = meta
        self._linker = linker
        self._lambdas: dict[JavaType, Java] = {}

    def type_of(self, java_class: Java) -> JavaType:
        name = str(self._classes.meet(java_class))
        if java_class.isPrimitive():
            return self._meta.type_of(str(java_class.descriptorString()))
        if bridge_class("Classes").isLambda(java_class):
            return self.lambda_factory(java_class).holder
        if java_class.isHidden():
            raise CompileError(f"the class {name} was made at run time, and has no class file")
        return self._meta.lookup(name.replace(".", "/"))

    def find_class(self, type: JavaType) -> Java:
        """None for the compiler's own classes."""
        if type.kind is not OBJECT:
            return self._classes.forDescriptor(type.descriptor, None)
        return self._lambdas.get(type) if type.hidden else self._classes.find(type.binary_name)

    def class_of(self, type: JavaType) -> Java:
        if (java_class := self.find_class(type)) is None:
            what = "a lambda that was made on the device" if "$$Lambda" in type.name else type
            raise CompileError(
                f"the JVM has no class for {what}", hint="make it outside the kernel"
            )
        return java_class

    def lambda_factory(self, java_class: Java) -> JavaMethod:
        """From what the lambda's class shows, rebuild the call site that made it, and link that."""
        reflection = bridge_class("Classes")
        caller = str(self._classes.meet(java_class)).partition("$$Lambda")[0].replace(".", "/")
        captured = [str(f.getType().descriptorString()) for f in reflection.captures(java_class)]
        methods = list(reflection.implemented(java_class))
        erased, *bridges = sorted(map(descriptor_of, methods))
        interface, *markers = (self.type_of(i) for i in java_class.getInterfaces())
        called = [MemberRef(*map(str, row)) for row in reflection.calledMethods(java_class)]
        target = _target(called, caller)
        method = self._meta.method(target)
        is_constructor = method.name == "<init>"
        bytecode = (
            "new" if is_constructor else f"invoke{'static' if method.is_static else 'virtual'}"
        )
        wanted = method.parameters[is_constructor + len(captured) :]
        arguments: list[Constant] = [
            MethodType(erased),
            MethodHandle(bytecode, target),
            MethodType(_instantiated(erased, wanted, called)),
            _MARKERS_AND_BRIDGES,
            Number("I", len(markers)),
            *(ClassRef(marker.name) for marker in markers),
            Number("I", len(bridges)),
            *map(MethodType, bridges),
        ]
        descriptor = f"({''.join(captured)}){interface.descriptor}"
        site = Dynamic(_METAFACTORY, tuple(arguments), str(methods[0].getName()), descriptor)
        factory = self._linker.call_site(self._meta.lookup(caller), site)
        self._lambdas[factory.holder] = java_class
        return factory


def descriptor_of(method: Java) -> str:
    """Of a `java.lang.reflect.Method`."""
    parameters = "".join(str(type.descriptorString()) for type in method.getParameterTypes())
    return f"({parameters}){method.getReturnType().descriptorString()}"


def _is_conversion(method: MemberRef) -> bool:
    is_box = method.owner in (*BOXES.values(), NUMBER)
    boxes = method.name == "valueOf" and method.descriptor[1] != "L"
    return is_box and (boxes or method.name.endswith("Value"))


def _target(called: list[MemberRef], caller: str) -> MemberRef:
    """Besides its target, a lambda's class calls only what converts or serialises values."""
    others = [m for m in called if m != _NEW_OBJECT and m.owner not in _SERIALIZATION]
    candidates = [m for m in others if not _is_conversion(m)] or others or [_NEW_OBJECT]
    if len(candidates) > 1 or candidates[0].owner.startswith("java/lang/invoke/"):
        reason = f"cannot tell which method a method reference in {caller} stands for"
        raise CompileError(reason.replace("/", "."), hint="write it as a lambda")
    return candidates[0]


def _instantiated(erased: str, wanted: tuple[str, ...], called: list[MemberRef]) -> str:
    """The erased descriptor, with the box that each unboxed parameter arrives in."""
    unboxed = [m.owner for m in called if m.owner in BOXES.values() and m.name.endswith("Value")]
    parameters, result = split_signature(erased)

    def actual(given: str, needed: str) -> str:
        if kind_of(given) is not OBJECT or kind_of(needed) is OBJECT:
            return given
        own = BOXES[kind_of(needed)]
        if MemberRef(NUMBER, f"{kind_of(needed)}Value", f"(){needed}") in called:
            return f"L{NUMBER};"  # Newer JDKs widen any box in this way.
        return f"L{own if own in unboxed or not unboxed else unboxed[0]};"

    return f"({''.join(map(actual, parameters, wanted))}){result}"

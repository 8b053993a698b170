"""Presents a live JVM's classes as the compiler's types, by asking a graal_py.bridge.Classes."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from graal_py.classfile.classpath import ClassSource
from graal_py.classfile.target import Target
from graal_py.errors import CompileError
from graal_py.java.linker import Linker
from graal_py.meta.access import MetaAccess
from graal_py.meta.kinds import OBJECT, JavaKind
from graal_py.meta.types import JavaField, JavaMethod, JavaType
from graal_py_hotspot_hsail.jvm.channel import Ask, RefusedByJvm
from graal_py_hotspot_hsail.jvm.lambdas import LambdaClass
from graal_py_hotspot_hsail.jvm.wire import Plain

_LAMBDA = "$$Lambda:"  # It follows the caller's name in that of a lambda.
_PRIMITIVES = {str(kind): kind for kind in JavaKind if kind is not OBJECT}


def live_target(ask: Ask, home: str) -> Target:
    """Return the JVM's classes, with the one that a kernel is named after as the target."""
    ask_once = cache(ask)
    sources: list[ClassSource] = [LoadedClasses(ask_once, False), LoadedClasses(ask_once, True)]
    return Target(home.partition(_LAMBDA)[0].replace(".", "/"), sources)


class LoadedClasses(ClassSource):
    """Holds either those of a JVM's classes that come from libraries, or the others."""

    label = "the JVM"

    def __init__(self, ask: Ask, is_archive: bool) -> None:
        self._ask = ask
        self.is_archive = is_archive

    def read(self, name: str) -> bytes | None:
        try:
            data, is_library = self._ask("classFile", name.replace("/", ".")) or (None, False)
        except RefusedByJvm as refusal:
            if refusal.scope != "KERNEL":
                raise
            raise CompileError(str(refusal)) from None
        return data if is_library == self.is_archive else None


class LiveTypes:
    """Translates both ways between types and the names that the JVM gives its classes."""

    def __init__(self, ask: Ask, meta: MetaAccess, linker: Linker) -> None:
        self._ask = ask
        self._meta = meta
        self._linker = linker
        self._factories: dict[str, JavaMethod] = {}
        self._names: dict[JavaType, str | None] = {}

    def type_of(self, name: str) -> JavaType:
        if name in _PRIMITIVES:
            return self._meta.type_of(_PRIMITIVES[name].letter)
        if _LAMBDA in name:
            return self.lambda_factory(name).holder
        return self._meta.lookup(name.replace(".", "/"))

    def find_name(self, type: JavaType) -> str | None:
        """Return the JVM's name for a type, or None for the compiler's own classes."""
        if type not in self._names and not type.hidden:
            name = type.binary_name
            self._names[type] = name if self._ask("exists", name) else None
        return self._names.get(type)

    def name_of(self, type: JavaType) -> str:
        if (name := self.find_name(type)) is None:
            what = "a lambda that was made on the device" if "$$Lambda" in type.name else type
            raise CompileError(
                f"the JVM has no class for {what}", hint="make it outside the kernel"
            )
        return name

    def is_initialized(self, type: JavaType) -> bool:
        """Tell whether the JVM has finished a class's initialiser."""
        return bool(self._ask("isInitialized", self.name_of(type)))

    def static_bits(self, field: JavaField) -> int:
        """Return the value of a primitive static field. The JVM initialises its class first."""
        return int(self._ask("staticBits", self.name_of(field.holder), field.name))

    def lambda_factory(self, name: str) -> JavaMethod:
        """Link the call site that made a lambda, and return the method that stands for it."""
        if name not in self._factories:
            description: list[Plain] = self._ask("lambda", name)
            lambda_class = LambdaClass(self._meta, *description)
            site = lambda_class.find_site()
            factory = self._linker.call_site(lambda_class.caller, site)
            if factory.holder in self._names:  # Equal sites each have a class in the JVM.
                twin = replace(site, bootstrap=replace(site.bootstrap, descriptor=name))
                factory = self._linker.call_site(lambda_class.caller, twin)
            self._factories[name], self._names[factory.holder] = factory, name
        return self._factories[name]

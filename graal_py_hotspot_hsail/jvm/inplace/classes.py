"""Finds or makes the JVM's class for each of the compiler's types. The JVM initialises them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from graal_py.classfile.jdk import JDK
from graal_py.classfile.library import library_classes
from graal_py.classfile.model import ClassFile, ClassRef, Constant, MethodHandle, MethodType, Number
from graal_py.classfile.target import Target
from graal_py.errors import CompileError
from graal_py.java.linker import Linker
from graal_py.java.streams import PACKAGE, is_stream_part
from graal_py.meta.access import MetaAccess
from graal_py.meta.types import JavaField, JavaMethod, JavaType, Provenance
from graal_py.replacements import LIBRARY as STANDARD_LIBRARY
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.classes import LiveTypes
from graal_py_hotspot_hsail.jvm.inplace import LIBRARY
from graal_py_hotspot_hsail.jvm.wire import Plain

NATIVES = "graalpy/vm/live/Natives"
# The JVM initialises these for any kernel, and no program can tell. Accesses to atomics need
# constant VarHandles. An item that is handed back runs Math's stubs, and never gets to the others.
_ALWAYS_EAGER = "java/util/concurrent/atomic/", "java/lang/StrictMath", "java/lang/FdLibm"
_SERVICES = "graal_py.inplace.Services"  # It has the methods that NATIVES declares as native.


class UnpatchedMetaAccess(MetaAccess):
    """Loads the JDK's classes as they are, since their objects are the JVM's own."""

    def __init__(self, jdk: JDK, target: Target) -> None:
        own = library_classes(LIBRARY, jdk, [STANDARD_LIBRARY])
        super().__init__(jdk, [own, library_classes(STANDARD_LIBRARY, jdk)], target)

    def patch_for(self, name: str) -> ClassFile | None:
        return None


class JvmClasses:
    """Names types to the JVM. It is also the parser's Initializer, and runs no initialiser itself.

    The JVM initialises the classes of the `eager` packages as soon as the parser meets them.
    """

    def __init__(self, ask: Ask, meta: MetaAccess, linker: Linker, eager: Sequence[str]) -> None:
        self._eager = eager
        self.types = LiveTypes(ask, meta, linker)
        self.awaited: dict[JavaType, None] = {}  # The code would be better if they were ready.
        self.unready: dict[JavaType, None] = {}  # These include all whose uses need a check.
        self._ask = ask
        self._meta = meta
        self._linker = linker
        self.name_of = cache(self._name_of)
        self._is_ready = cache(self._find_if_ready)
        self._offer_streams = cache(self._send_streams)

    def _name_of(self, type: JavaType) -> str:
        if type.component and type.component.hidden:
            raise CompileError(f"the JVM has no class for {type}")
        if not type.hidden:
            return self.types.name_of(type)
        if is_stream_part(type):
            self._offer_streams()
        if type.provenance is Provenance.RUNTIME and not type.initializer:
            return str(self._ask("defineClass", type.binary_name, self._meta.contents(type.name)))
        return self.types.find_name(type) or self._spin(type)

    def _send_streams(self) -> None:
        """Give the JVM all the parts of streams, since one that outlasts a stop needs others."""
        files = sorted(library_classes(STANDARD_LIBRARY, self._meta.jdk).glob(f"{PACKAGE}/*.class"))
        package = PACKAGE.replace("/", ".")
        self._ask("offerClasses", [[f"{package}.{file.stem}", file.read_bytes()] for file in files])

    def _spin(self, type: JavaType) -> str:
        """Have the JVM make a class for a lambda that the kernel itself creates."""
        if (found := self._linker.site_of(type)) is None or not type.interfaces:
            raise CompileError(f"the JVM has no class for {type}")
        for parent in type.initialized_before():
            if not self._is_ready(parent):
                raise CompileError(f"a class for a lambda would initialise {parent} too soon")
        caller, site = found
        arguments = [_plain(argument) for argument in site.arguments]
        call = site.bootstrap.name, site.name, site.descriptor, arguments
        return str(self._ask("spinLambda", self.name_of(caller), *call))

    def holder_of(self, method: JavaMethod) -> str:
        """Return the name of the class in which the JVM finds a method."""
        return _SERVICES if method.holder.name == NATIVES else self.name_of(method.holder)

    def _find_if_ready(self, type: JavaType) -> bool:
        if type.hidden or type.component or not any(t.initializer for t in type.supertypes):
            return True
        if type.name.startswith(_ALWAYS_EAGER) or type.name.rpartition("/")[0] in self._eager:
            self._ask("initialize", self.name_of(type))
        if not self._ask("isReady", self.name_of(type)):
            self.unready[type] = None
        return type not in self.unready

    def use_class(self, type: JavaType) -> None:
        """Do nothing, since the JVM has an object of the kernel's own class already."""

    def prepare(self, type: JavaType, for_statics: bool) -> JavaMethod | None:
        if type.provenance is Provenance.RUNTIME and type.initializer and for_statics:
            raise CompileError(f"{type} has static fields, and the JVM does not know them")
        return None if self._is_ready(type) else self._meta.routine(f"{NATIVES}.initialize")

    def is_constant(self, field: JavaField) -> bool:
        if not field.is_static:  # Reflection may change those of the program's classes.
            return field.holder.is_system or field.holder.hidden
        if not self._is_ready(field.holder):
            self.awaited[field.holder] = None
        is_stream = field.holder.name == "java/lang/System"  # `out` is final, yet can be set.
        return field.holder not in self.awaited and not is_stream

    def note_store(self, field: JavaField) -> None:
        """Do nothing, since the store goes to the JVM's own variable."""

    def evaluate(self, method: JavaMethod, arguments: tuple[int, ...], may_run: bool) -> None:
        """Decline, since there is no interpreter."""


def _plain(argument: Constant) -> Plain:
    """Return an argument of LambdaMetafactory as graal_py.inplace.Linking reads it."""
    match argument:
        case Number(_, value):
            return ["int", value]
        case ClassRef(name):
            return ["class", name.replace("/", ".")]
        case MethodType(descriptor):
            return ["type", descriptor]
        case MethodHandle(bytecode, member):
            return [bytecode, member.owner.replace("/", "."), member.name, member.descriptor]
    raise CompileError("a lambda's call site has an argument of an unknown kind")

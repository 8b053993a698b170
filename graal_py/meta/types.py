"""Each resolved type, method and field exists once in its MetaAccess, so `is` compares them."""

from __future__ import annotations

import os
import threading
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Any

from graal_py.classfile import model
from graal_py.classfile.model import ClassFile, Code, FieldInfo, MethodInfo
from graal_py.errors import CompileError, StackFrame
from graal_py.meta.kinds import (
    BOOLEAN,
    BYTE,
    OBJECT,
    JavaKind,
    kind_of,
    method_name,
    source_name,
    split_signature,
)

if TYPE_CHECKING:
    from graal_py.meta.access import MetaAccess


_READING = threading.RLock()  # Held while an UnreadType reads its file.
os.register_at_fork(
    before=_READING.acquire, after_in_parent=_READING.release, after_in_child=_READING.release
)


class Provenance(Enum):
    USER = auto()
    LIBRARY = auto()  # From a jar that does not hold the class being compiled.
    JDK = auto()
    RUNTIME = auto()  # Our own routines.


class JavaType:
    """Represents a class, an interface, an array type or a primitive type."""

    def __init__(
        self,
        meta: MetaAccess,
        file: ClassFile,
        provenance: Provenance,
        component: JavaType | None = None,
        kind: JavaKind = OBJECT,
        hidden: bool = False,
    ) -> None:
        self.meta = meta
        self.name = file.name
        self.flags = file.flags
        self.provenance = provenance
        self.component = component
        self.kind = kind
        self.hidden = hidden or provenance is Provenance.RUNTIME  # From stack traces.
        self.nest_host = file.nest_host or file.name
        self._simple_name = file.simple_name
        self.superclass = meta.lookup(file.superclass) if file.superclass else None
        self.interfaces = [meta.lookup(name) for name in file.interfaces]
        parents = filter(None, (self.superclass, *self.interfaces))
        self.supertypes: dict[JavaType, None] = dict.fromkeys(  # Superclasses come first.
            [self, *(inherited for parent in parents for inherited in parent.supertypes)]
        )
        # These come last, so that an UnreadType which was interrupted does not make them twice.
        self.fields = [JavaField(self, field) for field in file.fields]
        self.methods = {(m.name, m.descriptor): JavaMethod(self, m) for m in file.methods}

    def __str__(self) -> str:
        return source_name(self.descriptor)

    __repr__ = __str__

    def __reduce__(self) -> tuple[Any, ...]:
        return self.meta.type_of, (self.descriptor,)

    @property
    def descriptor(self) -> str:
        if self.kind is not OBJECT:
            return self.kind.letter
        return self.name if self.component else f"L{self.name};"

    @property
    def binary_name(self) -> str:
        """Give what `Class.getName` gives."""
        return self.name.replace("/", ".")

    @property
    def simple_name(self) -> str:
        if self.component:
            return f"{self.component.simple_name}[]"
        return self.name.rpartition("/")[2] if self._simple_name is None else self._simple_name

    @property
    def canonical_name(self) -> str | None:
        """Give what `Class.getCanonicalName` gives.

        That is None for a local, anonymous or hidden class, and here also if the outer class cannot
        be read.
        """
        if self.component:
            return (name := self.component.canonical_name) and f"{name}[]"
        if self._simple_name is None:
            return None if self.hidden else self.binary_name
        with suppress(CompileError):
            if (outer := self.name.removesuffix(f"${self._simple_name}")) != self.name:
                name = self.meta.lookup(outer).canonical_name
                return name and f"{name}.{self._simple_name}"
        return None

    @property
    def package(self) -> str:
        return self.name.rpartition("/")[0]

    @property
    def is_interface(self) -> bool:
        return bool(self.flags & model.INTERFACE)

    @property
    def is_enum(self) -> bool:
        return self.superclass is not None and self.superclass.name == "java/lang/Enum"

    @property
    def is_concrete(self) -> bool:
        return self.component is not None or not self.flags & (model.ABSTRACT | model.INTERFACE)

    @property
    def is_leaf(self) -> bool:
        """Tell whether the type can have no subtypes."""
        return self.component.is_leaf if self.component else bool(self.flags & model.FINAL)

    @property
    def element_kind(self) -> JavaKind:
        """Give the kind with which an array's elements are accessed. Booleans count as bytes."""
        assert self.component is not None
        return BYTE if self.component.kind is BOOLEAN else self.component.kind

    @property
    def is_system(self) -> bool:
        return self.provenance in (Provenance.JDK, Provenance.RUNTIME)

    @property
    def array_type(self) -> JavaType:
        return self.meta.lookup(f"[{self.descriptor}")

    @property
    def instance_fields(self) -> list[JavaField]:
        """List the fields of an instance, the inherited ones included."""
        return [f for holder in self.superclasses() for f in holder.fields if not f.is_static]

    @property
    def constructors(self) -> list[JavaMethod]:
        return [method for method in self.methods.values() if method.name == "<init>"]

    @property
    def initializer(self) -> JavaMethod | None:
        return self.methods.get(("<clinit>", "()V"))

    def initialized_before(self) -> list[JavaType]:
        """Return the superclass, and then the interfaces with default methods, parents first."""

        def interfaces(of: JavaType) -> list[JavaType]:
            return [found for direct in of.interfaces for found in (*interfaces(direct), direct)]

        with_defaults = [
            interface
            for interface in interfaces(self)
            if any(not (m.is_abstract or m.is_static) for m in interface.methods.values())
        ]
        is_class = not self.is_interface
        return [self.superclass, *with_defaults] if self.superclass and is_class else []

    def superclasses(self) -> Iterator[JavaType]:
        """Yield the type itself, and then its superclasses up to Object."""
        current: JavaType | None = self
        while current:
            yield current
            current = current.superclass

    def is_subtype_of(self, other: JavaType) -> bool:
        if self.component and other.component:
            return self.component.is_subtype_of(other.component)
        return other in self.supertypes

    def find_field(self, name: str, descriptor: str | None = None) -> JavaField | None:
        """Resolve a field as JVMS 5.4.3.2 says."""
        pending, seen = [self], set()
        while pending:
            if (holder := pending.pop()) not in seen:
                seen.add(holder)
                for field in holder.fields:
                    if field.name == name and descriptor in (None, field.descriptor):
                        return field
                pending += filter(None, (holder.superclass, *reversed(holder.interfaces)))
        return None

    def find_method(self, name: str, descriptor: str) -> JavaMethod | None:
        """Resolve a method as JVMS 5.4.3.3 says."""
        for holder in self.superclasses():
            if method := holder.methods.get((name, descriptor)):
                return method
        candidates = self._interface_methods(name, descriptor)
        return min(candidates, key=lambda method: method.is_abstract, default=None)

    def select_method(self, resolved: JavaMethod) -> JavaMethod | None:
        """Find what a virtual call runs on an instance of exactly this type (JVMS 5.4.6)."""
        key = resolved.name, resolved.descriptor
        if resolved.flags & model.PRIVATE:
            return resolved
        # From the top down, since a package-private method is overridden from another package
        # only through a more visible override in its own.
        overridden: list[JavaMethod] = []
        for holder in reversed(list(self.superclasses())):
            method = holder.methods.get(key)
            if method and (
                method is resolved or any(map(method.overrides, [resolved, *overridden]))
            ):
                overridden.append(method)
        candidates = overridden[-1:] or self._interface_methods(*key)
        concrete = [method for method in candidates if not method.is_abstract]
        return concrete[0] if len(concrete) == 1 else None

    def _interface_methods(self, name: str, descriptor: str) -> list[JavaMethod]:
        """Return the maximally specific methods of that name and descriptor in the interfaces."""
        found = [
            method
            for holder in self.supertypes
            if holder.is_interface and (method := holder.methods.get((name, descriptor)))
            if not method.flags & (model.PRIVATE | model.STATIC)
        ]
        return [
            method
            for method in found
            if not any(o is not method and o.holder.is_subtype_of(method.holder) for o in found)
        ]


class UnreadType(JavaType):
    """Stands for a class whose file is read when something beyond its name is first wanted.

    It then turns into a plain JavaType, whose attributes Python finds faster.
    """

    def __init__(self, meta: MetaAccess, name: str, provenance: Provenance) -> None:
        self.meta, self.name, self.provenance = meta, name, provenance
        self.component, self.kind = None, OBJECT

    def __getattr__(self, name: str) -> Any:
        with _READING:
            if type(self) is UnreadType:  # Or another thread has just read it.
                JavaType.__init__(self, self.meta, *self.meta.read(self.name))
                self.__class__ = JavaType  # type: ignore[assignment]
        return getattr(self, name)


class JavaField:
    def __init__(self, holder: JavaType, info: FieldInfo) -> None:
        self.holder = holder
        self.name = info.name
        self.descriptor = info.descriptor
        self.flags = info.flags
        self.kind = kind_of(info.descriptor)
        self.is_static = bool(info.flags & model.STATIC)
        self.is_final = bool(info.flags & model.FINAL)
        self.is_volatile = bool(info.flags & model.VOLATILE)
        self.is_unset = bool(info.flags & model.UNSET)
        self.constant = info.constant if self.is_static else None

    def __str__(self) -> str:
        return f"{self.holder}.{self.name}"

    __repr__ = __str__


class JavaMethod:
    def __init__(self, holder: JavaType, info: MethodInfo) -> None:
        self.holder = holder
        self.name = info.name
        self.descriptor = info.descriptor
        self.flags = info.flags
        self.markers = info.markers
        self.source_file = info.source_file
        self.is_static = bool(info.flags & model.STATIC)
        self.is_abstract = bool(info.flags & model.ABSTRACT)
        self.is_bridge = bool(info.flags & model.BRIDGE)
        self._read_code = info.read_code

    def __str__(self) -> str:
        return method_name(self.holder, self.name, self.descriptor)

    __repr__ = __str__

    def __reduce__(self) -> tuple[Any, ...]:
        return self.holder.find_method, (self.name, self.descriptor)

    @property
    def reference(self) -> model.MemberRef:
        """Give the names by which any MetaAccess with the same classes can find the method."""
        return model.MemberRef(self.holder.name, self.name, self.descriptor)

    @cached_property
    def code(self) -> Code | None:
        return self._read_code() if self._read_code else None

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """Give the parameters' descriptors, the receiver's first."""
        declared = split_signature(self.descriptor)[0]
        return declared if self.is_static else (self.holder.descriptor, *declared)

    @property
    def parameter_names(self) -> list[str]:
        """Name the parameters as in the source, or failing that `this`, `arg0` and so on."""
        known = self.code.parameter_names if self.code else {}
        names, slot = [], 0
        for index, descriptor in enumerate(self.parameters, 0 if self.is_static else -1):
            names.append(known.get(slot, "this" if index < 0 else f"arg{index}"))
            slot += kind_of(descriptor).slots
        return names

    @property
    def result(self) -> str:
        return split_signature(self.descriptor)[1]

    @property
    def can_be_overridden(self) -> bool:
        closed = model.PRIVATE | model.FINAL | model.STATIC
        return not (self.flags & closed or self.holder.is_leaf)

    def overrides(self, other: JavaMethod) -> bool:
        visible = other.flags & (model.PUBLIC | model.PROTECTED)
        in_reach = visible or self.holder.package == other.holder.package
        return bool(in_reach) and not self.flags & (model.PRIVATE | model.STATIC)

    def line_at(self, bci: int) -> int | None:
        lines = self.code.lines if self.code else []
        index = bisect_right(lines, bci, key=lambda entry: entry[0])
        return lines[index - 1][1] if index else None


@dataclass(frozen=True)
class EntryPoint:
    """Names a method that a compilation starts from, and whether it is to become a kernel."""

    method: JavaMethod
    is_kernel: bool


@dataclass(frozen=True, slots=True, eq=False)
class SourcePosition:
    """Names a bytecode, and the chain of inlined calls that led to it."""

    method: JavaMethod
    bci: int
    caller: SourcePosition | None = None

    def chain(self) -> Iterator[SourcePosition]:
        position: SourcePosition | None = self
        while position:
            yield position
            position = position.caller

    def frames(self) -> list[StackFrame]:
        """Return the stack frames that a JVM would show, innermost first."""
        return [
            StackFrame(m.holder.binary_name, m.name, m.source_file, m.line_at(position.bci))
            for position in self.chain()
            if not (m := position.method).holder.hidden
        ]

    def error(self, reason: str, hint: str | None = None) -> CompileError:
        return CompileError(reason, self.frames(), hint)

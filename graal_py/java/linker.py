"""Writes the hidden classes behind invokedynamic, virtual dispatch and the JVM's own work."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import partial

from graal_py.classfile.model import FINAL, ClassFile, ClassRef, Dynamic, MemberRef, MethodInfo
from graal_py.errors import CompileError
from graal_py.java.bootstraps import BOOTSTRAPS
from graal_py.java.state import unverifiable
from graal_py.java.synthetic import STRING_TYPE, MethodWriter
from graal_py.java.var_handles import write_access
from graal_py.meta.access import MetaAccess
from graal_py.meta.exceptions import Reason
from graal_py.meta.types import JavaMethod, JavaType, Provenance

_CLASS = "java/lang/Class"


class Linker:
    """Writes static methods in hidden classes on demand, each only once."""

    def __init__(self, meta: MetaAccess) -> None:
        self._meta = meta
        self._methods: dict[Hashable, JavaMethod] = {}

    def call_site(self, caller: JavaType, site: Dynamic) -> JavaMethod:
        if (bootstrap := BOOTSTRAPS.get(site.bootstrap.owner)) is None:
            name = f"{site.bootstrap.owner.replace('/', '.')}.{site.bootstrap.name}"
            hint = "only lambdas, string concatenation, records and switches may use it"
            raise CompileError(f"cannot compile invokedynamic through {name}", hint=hint)
        stem = f"{caller.name}$${'Lambda' if 'Lambda' in site.bootstrap.owner else site.name}"
        write = partial(bootstrap, self._meta, site)
        try:
            return self._define((caller, site), stem, write, caller.provenance)
        except (AttributeError, IndexError, StopIteration, ValueError) as error:
            raise unverifiable("invokedynamic has the wrong bootstrap arguments") from error

    def site_of(self, type: JavaType) -> tuple[JavaType, Dynamic] | None:
        """Return the caller and the call site for which a hidden class was written, if any."""
        for key, method in self._methods.items():
            match key:
                case (JavaType() as caller, Dynamic() as site) if method.holder is type:
                    return caller, site
        return None

    def variable_access(self, call: MemberRef) -> JavaMethod:
        """Return the method that stands for a call of VarHandle with its own descriptor."""
        write = partial(write_access, call)
        return self._define(call, f"graalpy/VarHandle${call.name}", write, Provenance.RUNTIME)

    def dispatcher(self, method: JavaMethod, receiver: JavaType) -> JavaMethod:
        """Return a method that makes a virtual call, so that call sites can share its switch."""

        def write(file: ClassFile) -> MethodInfo:
            w = MethodWriter(f"({receiver.descriptor}{method.descriptor[1:]}", method.name)
            w.load_all().invoke("virtual", receiver.name, method.name, method.descriptor)
            return w.leave().finish("Dispatcher", "OutOfLine")

        return self._define((method, receiver), f"{receiver.name.lstrip('[')}$$virtual", write)

    def array_allocator(self, array: str, dimensions: int) -> JavaMethod:
        """Return a method that does `multianewarray`, checking every length before it allocates."""

        def write(file: ClassFile) -> MethodInfo:
            w, counter = MethodWriter(f"({'I' * dimensions}){array}"), dimensions
            for index in range(dimensions):
                w.load(index).jump("ifge", index).load(index).emit("newarray", ClassRef(array))
                w.leave().label(index)
            w.load(0).emit("newarray", ClassRef(array))
            if dimensions > 1:
                w.integer(0).emit("istore", counter)
                w.label("loop").emit("iload", counter).load(0).jump("if_icmpge", "done")
                w.emit("dup").emit("iload", counter)
                for index in range(1, dimensions):
                    w.load(index)
                w.emit("multianewarray", (ClassRef(array[1:]), dimensions - 1)).emit("aastore")
                w.emit("iinc", (counter, 1)).jump("goto", "loop").label("done")
            return w.leave().finish("NewArrays")

        return self._define((array, dimensions), "graalpy/NewArray", write)

    def exception_factory(self, reason: Reason) -> JavaMethod:
        """Return a method that makes a reason's exception from ints, and from hubs for classes."""

        def write(file: ClassFile) -> MethodInfo:
            kinds = reason.argument_kinds
            w = MethodWriter(f"({'I' * len(kinds)})L{reason.class_name};").new(reason.class_name)
            if not kinds:
                w.emit("ldc", reason.message) if reason.message else w.emit("aconst_null")
            else:
                w.begin_text().append_text(reason.message_parts[0])
                for index, text in enumerate(reason.message_parts[2::2]):
                    w.load(index)
                    if kinds[index] == "class":
                        w.invoke("static", "graalpy/api/Raw", "classOfHub", f"(I)L{_CLASS};")
                        w.invoke("virtual", _CLASS, "getName", f"(){STRING_TYPE}")
                    w.append("I" if kinds[index] == "int" else STRING_TYPE).append_text(text)
                w.end_text()
            w.invoke("special", reason.class_name, "<init>", f"({STRING_TYPE})V")
            return w.leave().finish("OutOfLine")

        return self._define(reason, f"{reason.class_name}$$create", write)

    def exception_switch(self, codes: Mapping[int, Reason]) -> JavaMethod:
        """Return a method that takes a reason's code and two arguments, and calls its factory."""

        def write(file: ClassFile) -> MethodInfo:
            w = MethodWriter("(III)Ljava/lang/Throwable;")
            w.load(0).emit("switch", tuple(codes), *codes.values(), "none")
            for reason in codes.values():
                factory = self.exception_factory(reason)
                w.label(reason)
                for index in range(len(factory.parameters)):
                    w.load(1 + index)
                w.invoke("static", factory.holder.name, factory.name, factory.descriptor).leave()
            return w.label("none").emit("aconst_null").leave().finish("OutOfLine")

        return self._define(tuple(codes.items()), "graalpy/Exceptions", write)

    def _define(
        self,
        key: Hashable,
        stem: str,
        write: Callable[[ClassFile], MethodInfo],
        provenance: Provenance = Provenance.JDK,
    ) -> JavaMethod:
        if key not in self._methods:
            name = self._meta.unused_name(stem.replace(";", ""))
            file = ClassFile(name, FINAL, "java/lang/Object")
            info = write(file)
            file.methods.append(info)
            type = self._meta.define_hidden(file, provenance)
            self._methods[key] = type.methods[info.name, info.descriptor]
        return self._methods[key]

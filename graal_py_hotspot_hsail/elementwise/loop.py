"""Writes the kernel that applies a static method to each element of some arrays."""

from __future__ import annotations

from graal_py.classfile.model import FINAL, ClassFile
from graal_py.errors import CompileError
from graal_py.java.synthetic import MethodWriter
from graal_py.meta.kinds import OBJECT, VOID, kind_of
from graal_py.meta.types import JavaMethod, Provenance

_ELEMENT_PREFIXES = dict(zip("ZBCSIJFD", "bbcsilfd", strict=True))  # As in `baload`.


def write_loop(method: JavaMethod) -> JavaMethod:
    """Return a kernel that takes an array for each argument, and then one for the results.

    An argument's array may have just one element, which then serves every work-item.
    """
    kinds = {kind_of(descriptor) for descriptor in (*method.parameters, method.result)}
    if not (method.is_static and method.parameters and kinds.isdisjoint((OBJECT, VOID))):
        hint = "it must be static, take one or more primitives, and return one"
        raise CompileError(f"cannot vectorize {method}", hint=hint)
    arrays = "".join(f"[{descriptor}" for descriptor in (*method.parameters, method.result))
    w, results = MethodWriter(f"({arrays}I)V", method.name), len(method.parameters)
    item = results + 1
    w.load(results).load(item)
    for index, descriptor in enumerate(method.parameters):
        load = f"{_ELEMENT_PREFIXES[descriptor]}aload"
        w.load(index).emit("arraylength").integer(1).jump("if_icmpeq", (index, "shared"))
        w.load(index).load(item).emit(load).jump("goto", (index, "loaded"))
        w.label((index, "shared")).load(index).integer(0).emit(load).label((index, "loaded"))
    w.invoke("static", method.holder.name, method.name, method.descriptor)
    info = w.emit(f"{_ELEMENT_PREFIXES[method.result]}astore").leave().finish()

    meta = method.holder.meta
    file = ClassFile(meta.unused_name(f"{method.holder.name}$$Loop"), FINAL, "java/lang/Object")
    file.methods.append(info)
    return meta.define_hidden(file, Provenance.USER).methods[info.name, info.descriptor]

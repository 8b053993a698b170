"""Builds the shared library that keeps a mirror coherent, from the Java in `graalpy.vm.mirror`."""

from __future__ import annotations

from graal_py.classfile.jdk import JDK
from graal_py.classfile.model import PUBLIC, Number
from graal_py.errors import CompileError
from graal_py.meta.access import MetaAccess
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaType
from graal_py_hotspot_hsail.jvm.inplace import driver
from graal_py_hotspot_hsail.jvm.inplace.elf import find_import_slots, link_library
from graal_py_hotspot_hsail.jvm.mirror import PACKAGE
from graal_py_hotspot_hsail.jvm.mirror.system import (
    BASELINE,
    compile_object,
    field_offsets,
    load_classes,
)
from graal_py_hotspot_hsail.jvm.wire import Plain
from graal_py_hsail.devices.llvm.toolchain import optimize_text

_RECEIVER = "graal_py_entries"
_NATIVE_METHODS = ("call", "jniFunctions")
_NATIVE = "Java_graal_1py_inplace_Foreign_"


def build_runtime(jdk: JDK) -> Plain:
    """Return what graal_py.inplace.Foreign reads.

    That is the library, the fields and constants of its structures, and the places in libjvm that
    hold the address of `mmap`.
    """
    slots = find_import_slots(jdk.home / "lib/server/libjvm.so", ["mmap", "mmap64"])
    if not slots:
        raise CompileError("this JVM does not show where it maps memory")
    meta = load_classes(jdk)
    entries = meta.lookup(f"{PACKAGE}/Entries")
    exports = {
        (_NATIVE if method.name in _NATIVE_METHODS else "graal_py_") + method.name: method
        for method in entries.methods.values()
        if method.flags & PUBLIC
    }
    machine = BASELINE.machine()
    objects = [
        compile_object(meta, exports, _RECEIVER),
        machine.emit_object(optimize_text(driver.JNI_METHODS, machine)),
    ]
    library = link_library(objects, [*exports, *driver.JNI_EXPORTS], [_RECEIVER])
    return [library, [_describe(each) for each in _structures(meta, entries)], slots]


def _structures(meta: MetaAccess, root: JavaType) -> list[JavaType]:
    """Return the classes that a class's fields lead to, and itself."""
    found = [root]
    for structure in found:
        types = (meta.type_of(f.descriptor) for f in structure.instance_fields if f.kind is OBJECT)
        found += [type for type in dict.fromkeys(types) if not type.component and type not in found]
    return found


def _describe(structure: JavaType) -> Plain:
    constants = [
        [f.name, f.constant.value] for f in structure.fields if isinstance(f.constant, Number)
    ]
    return [structure.name.rpartition("/")[2], list(field_offsets(structure)), constants]

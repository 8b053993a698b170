"""Patches: substitutions, written in Java, that are merged into a class of the JDK as it loads.

`graalpy.jdk.Target_java_lang_Class` patches `java.lang.Class`, and wherever our runtime library
names the former it means the latter. In a patch,

- a method with a body, or a static initialiser, replaces the JDK's or is added;
- a native method only declares one of the JDK's, so that javac lets us call it;
- a constructor counts only if it is marked `@Substitute`, since javac adds one unasked;
- a field that the JDK's class lacks is added.
"""

from __future__ import annotations

import re
from dataclasses import replace

from graal_py.classfile.model import PRIVATE, PROTECTED, PUBLIC, ClassFile

_PREFIX = "graalpy/jdk/Target_"
_VISIBILITY = PUBLIC | PROTECTED | PRIVATE


def patch_name(name: str) -> str:
    return _PREFIX + name.replace("/", "_")


def rename_patches(text: str) -> str:
    return re.sub(rf"{_PREFIX}([\w$]+)", lambda match: match[1].replace("_", "/"), text)


def apply_patch(file: ClassFile, patch: ClassFile) -> None:
    declared = {field.name for field in file.fields}
    file.fields += [field for field in patch.fields if field.name not in declared]
    methods = {(method.name, method.descriptor): method for method in file.methods}
    for method in patch.methods:
        if method.read_code and (method.name != "<init>" or "Substitute" in method.markers):
            original = methods.get((method.name, method.descriptor), method)
            flags = method.flags & ~_VISIBILITY | original.flags & _VISIBILITY
            methods[method.name, method.descriptor] = replace(method, flags=flags, source_file=None)
    file.methods = list(methods.values())

"""Patches are substitutions, written in Java, that are merged into a JDK class as it loads.

`graalpy.jdk.Target_java_lang_Class` patches `java.lang.Class`, and wherever our runtime library
names the former it means the latter. In a patch,

- a method with a body, or a static initialiser, replaces the JDK's or is added;
- a native method only declares one of the JDK's, so that javac lets us call it;
- a constructor counts only if it is marked `@Substitute`, since javac adds one unasked;
- a field that the JDK's class lacks is added, and a constant gives the JDK's field its value;
- with a static initialiser, the JDK's static final fields are refused unless the patch names them.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from graal_py.classfile.model import (
    FINAL,
    PRIVATE,
    PROTECTED,
    PUBLIC,
    STATIC,
    UNSET,
    ClassFile,
    Code,
)

_PREFIX = "graalpy/jdk/Target_"
_VISIBILITY = PUBLIC | PROTECTED | PRIVATE


def patch_name(name: str) -> str:
    return _PREFIX + name.replace("/", "_")


def rename_patches(text: str) -> str:
    return re.sub(rf"{_PREFIX}([\w$]+)", lambda match: match[1].replace("_", "/"), text)


def apply_patch(file: ClassFile, patch: ClassFile) -> None:
    named = {field.name: field for field in patch.fields}
    has_initializer = any(method.name == "<clinit>" for method in patch.methods)
    for field in file.fields:
        if twin := named.pop(field.name, None):
            field.constant = twin.constant or field.constant
        elif has_initializer and field.flags & STATIC and field.flags & FINAL:
            field.flags |= UNSET
    file.fields += named.values()
    methods = {(method.name, method.descriptor): method for method in file.methods}
    source_file = next((method.source_file for method in file.methods), None)
    for method in patch.methods:
        if method.read_code and (method.name != "<init>" or "Substitute" in method.markers):
            original = methods.get((method.name, method.descriptor), method)
            methods[method.name, method.descriptor] = replace(
                method,
                flags=method.flags & ~_VISIBILITY | original.flags & _VISIBILITY,
                read_code=partial(_without_lines, method.read_code),
                source_file=source_file,
            )
    file.methods = list(methods.values())


def _without_lines(read_code: Callable[[], Code]) -> Code:
    """Read a patch's code without its line numbers.

    In a stack trace it then looks like the native method that it usually replaces.
    """
    return replace(read_code(), lines=[])

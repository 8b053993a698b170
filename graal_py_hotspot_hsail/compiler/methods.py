"""Picks the method that a user names, and tells kernels from other methods."""

from __future__ import annotations

from graal_py.errors import CompileError
from graal_py.meta.kinds import OBJECT, kind_of, split_signature
from graal_py.meta.types import EntryPoint, JavaMethod, JavaType


def has_kernel_shape(name: str, descriptor: str) -> bool:
    """Tell whether a method is void, takes an int or a reference last, and is not `main`."""
    declared, result = split_signature(descriptor)
    is_main = name == "main" and declared == ("[Ljava/lang/String;",)
    takes_item = bool(declared) and (declared[-1] == "I" or kind_of(declared[-1]) is OBJECT)
    return takes_item and result == "V" and not is_main and name != "<init>"


def can_launch(method: JavaMethod) -> bool:
    return has_kernel_shape(method.name, method.descriptor)


def why_not_a_kernel(method: JavaMethod) -> str:
    return (
        f"{method} is not a kernel: a kernel is a void method whose last parameter is the "
        "work-item, an int or an object"
    )


def entry_point(method: JavaMethod) -> EntryPoint:
    """Decide whether a method is first compiled as a kernel or as a function.

    A last parameter that is an array is seldom a work-item, so that waits for a launch.
    """
    is_kernel = can_launch(method) and (method.name == "run" or method.parameters[-1][0] != "[")
    return EntryPoint(method, is_kernel)


def declared_methods(type: JavaType) -> list[JavaMethod]:
    """Return a class's own methods, without its initialiser and the bridges that javac adds."""
    return [m for m in type.methods.values() if m.name != "<clinit>" and not m.is_bridge]


def is_selected(selector: str, name: str, descriptor: str) -> bool:
    return selector in (name, name + descriptor)


def matching_methods(type: JavaType, selector: str) -> list[JavaMethod]:
    """Find methods by name, or name and descriptor, in a class or else its nearest superclass."""
    for holder in type.superclasses():
        methods = declared_methods(holder)
        if found := [m for m in methods if is_selected(selector, m.name, m.descriptor)]:
            return found
    return []


def select_method(type: JavaType, selector: str) -> JavaMethod:
    found = matching_methods(type, selector)
    if len(found) == 1:
        return found[0]
    candidates = found or [m for m in declared_methods(type) if m.name != "<init>"]
    names = ", ".join(m.name + m.descriptor for m in candidates)
    problem = f"has {len(found)} methods" if found else "has no method"
    hint = f"name one of these with -m or method=: {names}" if names else None
    raise CompileError(f"{type} {problem} named {selector}", hint=hint)

"""`kernel.new`: picks a class and a constructor, and runs it in the interpreter."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from graal_py.interpreter.interpreter import Thrown
from graal_py.meta.access import MissingClassError
from graal_py.meta.kinds import kind_of
from graal_py.meta.types import JavaMethod, JavaType
from graal_py_hotspot_hsail.runtime.exceptions import thrown_exception
from graal_py_hotspot_hsail.runtime.marshalling import Marshaller
from graal_py_hotspot_hsail.runtime.objects import JavaObject
from graal_py_hotspot_hsail.runtime.values import KINDS
from graal_py_hotspot_hsail.vm import VirtualMachine


def construct(marshaller: Marshaller, class_name: str, values: Sequence[object]) -> JavaObject:
    vm = marshaller.vm
    type = find_class(vm, class_name)
    if not type.is_concrete or type.is_enum or type.component:
        raise TypeError(f"{type} is not a class that `new` can instantiate")
    vm.interpreter.context.substitutions.check_class(type, "<init>", vm.main_class)
    vm.initializer.use_class(type)
    constructor, arguments = _select_constructor(marshaller, type, values)
    marshaller.copy_shared_in()
    instance = marshaller.wrap(vm.heap.new_instance(type))
    try:
        vm.interpreter.call(constructor, instance._handle, *arguments)
    except Thrown as thrown:
        raise thrown_exception(vm, thrown.exception, None, thrown.frames) from None
    finally:
        marshaller.copy_out(marshaller.shared)
    return instance


def find_class(vm: VirtualMachine, name: str) -> JavaType:
    """By its full name, or as the kernel's class would name it. Nesting is written `.` or `$`."""
    parts, home = name.replace("/", ".").split("."), vm.main_class
    nested = "$".join(parts)
    outers = [home.name.rsplit("$", depth)[0] for depth in range(home.name.count("$") + 1)]
    candidates = [f"{outer}${nested}" for outer in outers] + [
        f"{home.package}/{nested}".lstrip("/")
    ]
    candidates += ["/".join([*parts[:i], "$".join(parts[i:])]) for i in range(len(parts))]
    for candidate in candidates:
        try:
            return vm.meta.lookup(candidate)
        except MissingClassError:
            continue
    return vm.meta.lookup("/".join(parts))


def _select_constructor(
    marshaller: Marshaller, type: JavaType, values: Sequence[object]
) -> tuple[JavaMethod, list[int]]:
    constructors = [method for method in type.methods.values() if method.name == "<init>"]
    candidates = [method for method in constructors if len(method.parameters) == len(values) + 1]
    candidates.sort(key=lambda method: sum(map(_distance, values, method.parameters[1:])))
    for method in candidates:
        named = zip(values, method.parameters[1:], method.parameter_names[1:], strict=True)
        try:
            return method, [marshaller.to_java(*argument, marshaller.shared) for argument in named]
        except (TypeError, ValueError):
            if len(candidates) == 1:
                raise
    choices = ", ".join(str(method).replace(".<init>", "") for method in constructors)
    raise TypeError(f"no constructor takes these arguments; there are {choices}")


def _distance(value: object, descriptor: str) -> int:
    """Overloads are ranked as Java would rank them for a literal."""
    if isinstance(value, np.generic) and KINDS.get(value.dtype) is kind_of(descriptor):
        return -1
    if descriptor == "Ljava/lang/Object;":
        return 9
    return (
        "DFL" if isinstance(value, float) else "LZC" if isinstance(value, str) else "IJSBFDCZL"
    ).find(descriptor[0]) % 9

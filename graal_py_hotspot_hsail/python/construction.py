"""Implements `kernel.new`: picks a class and a constructor, and runs it in the interpreter."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from graal_py.interpreter.thrown import Thrown, frames_of
from graal_py.meta.access import MissingClassError
from graal_py.meta.kinds import OBJECT, kind_of
from graal_py.meta.types import JavaMethod, JavaType
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.launch.exceptions import thrown_exception
from graal_py_hotspot_hsail.python.conversions import KINDS
from graal_py_hotspot_hsail.python.marshalling import Marshaller
from graal_py_hotspot_hsail.python.object_space import ObjectSpace
from graal_py_hotspot_hsail.python.objects import JavaObject


def construct(space: ObjectSpace, class_name: str, values: Sequence[object]) -> JavaObject:
    vm, shared = space.vm, space.shared
    type = find_class(vm, class_name)
    if not type.is_concrete or type.is_enum or type.component:
        raise TypeError(f"{type} is not a class that `new` can instantiate")
    vm.engine.interpreter.context.substitutions.check_class(type, "<init>", vm.main_class)
    vm.engine.initializer.use_class(type)
    vm.heap.hub(type)  # Its first use pins the heap, which should not hold the arguments yet.
    space.collect_if_due()
    constructor, arguments = _select_constructor(space, type, values)
    # Keeping all shared arrays in step would make many objects with arrays take quadratic time.
    kinds = map(kind_of, constructor.parameters[1:])
    roots = [value for value, kind in zip(arguments, kinds, strict=True) if kind is OBJECT]
    arrays = space.shared_within_reach(roots, len(shared.arrays)) if shared.arrays else ()
    shared.copy_in(arrays)
    instance = space.wrap(vm.heap.new_instance(type))
    problems: list[str] = []
    try:
        vm.engine.interpreter.call(constructor, instance._handle, *arguments)
    except Thrown as thrown:
        raise thrown_exception(vm, thrown.exception, None, frames_of(thrown.sites)) from None
    finally:
        shared.copy_out(arrays, problems)
    if problems:
        raise ValueError(problems[0])
    return instance


def find_class(vm: VirtualMachine, name: str) -> JavaType:
    """Find a class by its full name, or as the kernel's class would name it.

    Nesting is written `.` or `$`.
    """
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
    space: ObjectSpace, type: JavaType, values: Sequence[object]
) -> tuple[JavaMethod, list[int]]:
    candidates = [m for m in type.constructors if len(m.parameters) == len(values) + 1]
    if len(candidates) > 1:
        candidates.sort(
            key=lambda method: list(
                map(partial(_distance, space.vm), values, method.parameters[1:])
            )
        )
    for method in candidates:
        named = zip(values, method.parameters[1:], method.parameter_names[1:], strict=True)
        marshaller = Marshaller(space, space.shared)
        try:
            return method, [marshaller.to_java(*argument) for argument in named]
        except (TypeError, ValueError):
            if len(candidates) == 1:
                raise
    raise TypeError(f"no constructor takes these arguments; there are {list_constructors(type)}")


def list_constructors(type: JavaType) -> str:
    return ", ".join(str(method).replace(".<init>", "") for method in type.constructors)


def _distance(vm: VirtualMachine, value: object, descriptor: str) -> tuple[int, int]:
    """Rank a parameter for a value as Java would for a literal, the most specific class first."""
    kind = kind_of(descriptor)
    if isinstance(value, np.generic) and KINDS.get(value.dtype) is kind:
        return -1, 0
    order = "DFL" if isinstance(value, float) else "LC" if isinstance(value, str) else "IJSBFDCZL"
    supertypes = len(vm.meta.type_of(descriptor).supertypes) + descriptor.count("[")
    return order.find(kind.letter), -supertypes

"""Turns a command line's words into the arguments of a Java kernel."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sequence

import click

from graal_py.meta.kinds import INT, OBJECT, UNBOXED, kind_of, source_name
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.cli.literals import (
    ArrayReader,
    LiteralError,
    list_items,
    parse_scalar,
    split_items,
)
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.kernel import Kernel
from graal_py_hotspot_hsail.python.construction import find_class, list_constructors
from graal_py_hotspot_hsail.python.conversions import DTYPES
from graal_py_hsail.devices.grid import MAX_RANK

_CONSTRUCTION = re.compile(r"(?:new +)?([\w.$]+)\((.*)\)", re.DOTALL)
_TEXT = ("Ljava/lang/String;", "Ljava/lang/CharSequence;")


class JavaArguments:
    def __init__(self, vm: VirtualMachine, kernel: Kernel, arrays: ArrayReader) -> None:
        self._vm = vm
        self._kernel = kernel
        self._arrays = arrays

    def parse(
        self, method: JavaMethod, work_items: str, words: Sequence[str]
    ) -> tuple[object, list[tuple[str, object]]]:
        """Return the first argument of `launch`, and the others with their names."""
        *declared, (item, _) = zip(method.parameters, method.parameter_names, strict=True)
        if len(words) != len(declared):
            wanted = ", ".join(f"{source_name(type)} {name}" for type, name in declared)
            raise click.UsageError(
                f"{method.holder}.{method.name} takes {len(declared)} arguments ({wanted}), "
                f"not {len(words)}. Its last parameter is the work-item, which --range gives."
            )
        if item == "I":
            sizes = parse_extent(work_items, "--range")
            n: object = sizes if len(sizes) > 1 else sizes[0]
        else:
            n = self._value(work_items, f"[{item}", "--range")
        pairs = zip(words, declared, strict=True)
        return n, [(name, self._value(word, type, name)) for word, (type, name) in pairs]

    def _value(self, text: str, descriptor: str, name: str) -> object:
        if text == "null" and kind_of(descriptor) is OBJECT:
            return None
        descriptor = UNBOXED[descriptor].letter if descriptor in UNBOXED else descriptor
        if (element := kind_of(descriptor.lstrip("["))) is not OBJECT:
            if dimensions := descriptor.count("["):
                return self._arrays.read(text, DTYPES[element], dimensions, name)
            return parse_scalar(text, DTYPES[element], name)
        if descriptor[0] == "[":
            items = enumerate(list_items(text, name))
            return [self._value(item, descriptor[1:], f"{name}[{i}]") for i, item in items]
        if descriptor in _TEXT:
            return _parse_string(text)
        if construction := _CONSTRUCTION.fullmatch(text):
            return self._construct(construction[1], split_items(construction[2]), name)
        if (type := self._vm.meta.type_of(descriptor)).is_enum:
            return text
        if self._vm.meta.lookup("java/lang/Integer").is_subtype_of(type):
            return _parse_untyped(text)
        example = source_name(descriptor).rpartition(".")[2]
        raise LiteralError(name, text, f"null, or a constructor call such as '{example}(...)'")

    def _construct(self, class_name: str, words: list[str], name: str) -> object:
        type = find_class(self._vm, class_name)
        problem = click.UsageError(f"{name} must call one of {list_constructors(type)}")
        # As in Java, an integer literal prefers an integer parameter.
        for method in sorted(type.constructors, key=lambda m: sum(p in "FD" for p in m.parameters)):
            if len(method.parameters) != len(words) + 1:
                continue
            declared = zip(words, method.parameters[1:], method.parameter_names[1:], strict=True)
            try:
                values = [self._value(word, d, f"{name}.{label}") for word, d, label in declared]
            except LiteralError as error:
                problem = error
            else:
                return self._kernel.new(class_name, *values)
        raise problem


def parse_extent(text: str, option: str) -> tuple[int, ...]:
    """Read the size of a range or of a group, in one to three dimensions."""
    words = text.split("x")
    is_extent = len(words) <= MAX_RANK and all(word.isdecimal() for word in words)
    if not is_extent or max(math.prod(map(int, words)), *map(int, words)) > INT.max:
        wanted = f"a number of work-items from 0 to {INT.max}, or sizes such as 64x48 or 8x8x4"
        raise LiteralError(option, text, wanted)
    return tuple(map(int, words))


def _parse_string(text: str) -> str:
    """Read a String, which needs quotes only if it would otherwise mean something else."""
    try:
        return str(json.loads(text)) if text.startswith('"') else text
    except ValueError:
        return text


def _parse_untyped(text: str) -> object:
    """Read the argument for a parameter such as Object, whose type the literal's form decides."""
    try:
        value = json.loads(text)
    except ValueError:
        return text
    return value if isinstance(value, int | float | str) else text

"""Defines the kinds of Java values, and the descriptors that spell them."""

from __future__ import annotations

import re
from enum import Enum
from functools import lru_cache

from graal_py.errors import CompileError


class JavaKind(Enum):
    """A kind is one of Java's primitive types, or a reference.

    In a graph, Java's small types are INT, and BOOLEAN is the kind of a condition.
    """

    BOOLEAN = "Z", 8
    BYTE = "B", 8
    CHAR = "C", 16
    SHORT = "S", 16
    INT = "I", 32
    LONG = "J", 64
    FLOAT = "F", 32
    DOUBLE = "D", 64
    OBJECT = "L", 64
    VOID = "V", 0

    __hash__ = object.__hash__  # Enum's is written in Python, and kinds are hashed all the time.

    def __init__(self, letter: str, bits: int) -> None:
        self.letter = letter
        self.bits = bits
        self.size = bits // 8
        self.slots = 2 if letter in "JD" else int(letter != "V")
        self.is_float = letter in "FD"
        self.is_integer = letter in "ZBCSIJ"
        self.is_subword = letter in "ZBCS"
        self.min = -(1 << bits - 1) if letter in "BSIJ" else 0
        self.max = 1 if letter == "Z" else self.min + (1 << bits) - 1

    def __str__(self) -> str:
        return self.name.lower()

    @property
    def stack_kind(self) -> JavaKind:
        return JavaKind.INT if self.is_subword else self

    def wrap(self, value: int) -> int:
        """Return the low bits of an integer, as a value of this kind."""
        return (value - self.min & self.max - self.min) + self.min


BOOLEAN, BYTE, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE, OBJECT, VOID = JavaKind

BOXES = {
    BOOLEAN: "java/lang/Boolean",
    BYTE: "java/lang/Byte",
    CHAR: "java/lang/Character",
    SHORT: "java/lang/Short",
    INT: "java/lang/Integer",
    LONG: "java/lang/Long",
    FLOAT: "java/lang/Float",
    DOUBLE: "java/lang/Double",
}
UNBOXED = {f"L{box};": kind for kind, box in BOXES.items()}  # By descriptor.

_BY_LETTER = {"[": OBJECT, **{kind.letter: kind for kind in JavaKind}}
_FIELD = r"\[{0,255}(?:[ZBCSIJFD]|L[^;.\[]+;)"


@lru_cache(maxsize=4096)
def kind_of(descriptor: str) -> JavaKind:
    if not re.fullmatch(f"{_FIELD}|V", descriptor):
        raise CompileError(f"{descriptor!r} is not a valid type descriptor")
    return _BY_LETTER[descriptor[0]]


@lru_cache(maxsize=4096)
def split_signature(descriptor: str) -> tuple[tuple[str, ...], str]:
    """Return the descriptors of a method's parameters, and that of its result."""
    if not (match := re.fullmatch(rf"\(((?:{_FIELD})*)\)({_FIELD}|V)", descriptor)):
        raise CompileError(f"{descriptor!r} is not a valid method descriptor")
    return tuple(re.findall(_FIELD, match[1])), match[2]


def source_name(descriptor: str) -> str:
    """Spell a type as Java source does: `float[]`, `java.lang.String`."""
    element = descriptor.lstrip("[")
    name = element[1:-1].replace("/", ".") if element[0] == "L" else str(kind_of(element))
    return name + "[]" * descriptor.count("[")


def method_name(holder: object, name: str, descriptor: str) -> str:
    """Spell a method as Java source does: `Foo.run(float[], int)`."""
    return f"{holder}.{name}({', '.join(map(source_name, split_signature(descriptor)[0]))})"


def class_name(descriptor: str) -> str:
    """Return the name by which bytecode refers to a reference type."""
    return descriptor[1:-1] if descriptor[0] == "L" else descriptor


def descriptor_of(name: str) -> str:
    """Return the descriptor for the name by which bytecode refers to a reference type."""
    return name if name.startswith("[") else f"L{name};"

"""Represents a class file as plain values, with its constant pool resolved.

Names are in the JVM's internal form (`java/lang/String`). String constants are UTF-16 code units.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

PUBLIC, PRIVATE, PROTECTED, STATIC, FINAL, SYNCHRONIZED, VOLATILE = (1 << i for i in range(7))
BRIDGE, INTERFACE, ABSTRACT = 0x40, 0x200, 0x400
UNSET = 1 << 16  # Our own: a static final field whose initialiser a patch has left out.


@dataclass(frozen=True)
class Number:
    descriptor: str
    value: int  # The bits of a float or double.


@dataclass(frozen=True)
class ClassRef:
    name: str


@dataclass(frozen=True)
class MemberRef:
    owner: str
    name: str
    descriptor: str


@dataclass(frozen=True)
class MethodType:
    descriptor: str


@dataclass(frozen=True)
class MethodHandle:
    bytecode: str  # The instruction that the handle behaves as; "new" for a constructor.
    member: MemberRef


@dataclass(frozen=True)
class Dynamic:
    """Describes a call site of invokedynamic, or a dynamically computed constant."""

    bootstrap: MemberRef
    arguments: tuple[Constant, ...]
    name: str
    descriptor: str


Constant = Number | str | ClassRef | MemberRef | MethodType | MethodHandle | Dynamic


class Bytecode(NamedTuple):
    """Represents a bytecode, with its short and wide forms folded into one.

    Every constant is an `ldc`, every one-dimensional allocation a `newarray` of the array's class,
    and both switches are `switch`, whose operand lists the keys and whose last target is the
    default. The operand of `iinc` and of `multianewarray` is a pair.
    """

    bci: int
    mnemonic: str
    operand: Any = None
    targets: tuple[int, ...] = ()


class Handler(NamedTuple):
    start: int
    end: int
    target: int
    catch_type: str | None  # None catches everything.


MAX_CODE_SIZE = 0xFFFF


@dataclass
class Code:
    instructions: list[Bytecode]
    handlers: list[Handler] = field(default_factory=list)
    lines: list[tuple[int, int]] = field(default_factory=list)  # (first bci, line), sorted.
    parameter_names: dict[int, str] = field(default_factory=dict)  # By local variable slot.
    max_stack: int = MAX_CODE_SIZE
    max_locals: int = MAX_CODE_SIZE


@dataclass
class FieldInfo:
    name: str
    descriptor: str
    flags: int
    constant: Constant | None = None


@dataclass
class MethodInfo:
    name: str
    descriptor: str
    flags: int
    read_code: Callable[[], Code] | None  # Decoding is the slow part, and most methods never run.
    markers: frozenset[str] = frozenset()  # The names of annotations from graalpy.api.
    source_file: str | None = None


@dataclass
class ClassFile:
    name: str
    flags: int
    superclass: str | None
    interfaces: list[str] = field(default_factory=list)
    fields: list[FieldInfo] = field(default_factory=list)
    methods: list[MethodInfo] = field(default_factory=list)
    simple_name: str | None = None  # Of a nested class; empty if it is anonymous.
    nest_host: str | None = None

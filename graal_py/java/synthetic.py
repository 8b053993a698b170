"""Writes bytecode, for the methods that a JVM would spin up or have built in."""

from __future__ import annotations

from copy import copy
from functools import partial
from typing import Any, Self

from graal_py.classfile.model import (
    PUBLIC,
    STATIC,
    Bytecode,
    ClassRef,
    Code,
    MemberRef,
    MethodInfo,
    Number,
)
from graal_py.meta.kinds import (
    BOOLEAN,
    BOXES,
    CHAR,
    OBJECT,
    UNBOXED,
    VOID,
    JavaKind,
    class_name,
    kind_of,
    split_signature,
)

OBJECT_TYPE, STRING_TYPE = "Ljava/lang/Object;", "Ljava/lang/String;"
NUMBER = "java/lang/Number"
_BUILDER = "graalpy/lang/Text"
_WIDENS_TO = {"B": "SIJFD", "S": "IJFD", "C": "IJFD", "I": "JFD", "J": "FD", "F": "D"}


def widens(source: str, target: str) -> bool:
    """Say whether a type is the target, or a primitive that widens to it (JLS 5.1.2)."""
    return source == target or target in _WIDENS_TO.get(source, "")


def prefix_of(descriptor: str) -> str:
    """Return the letter that starts the bytecodes for a type, as in `iload`."""
    kind = kind_of(descriptor).stack_kind
    return "a" if kind is OBJECT else str(kind)[0]


class MethodWriter:
    """Writes one method, an instruction at a time.

    An instruction's bytecode index is its place in the list, and a label is any hashable value.
    """

    def __init__(self, descriptor: str, name: str = "invoke", receiver: str | None = None) -> None:
        self._name, self._descriptor, self._is_static = name, descriptor, receiver is None
        declared, self.result = split_signature(descriptor)
        self.parameters = (receiver, *declared) if receiver else declared
        self._code: list[tuple[str, Any, tuple[object, ...]]] = []
        self._labels: dict[object, int] = {}

    def emit(self, mnemonic: str, operand: Any = None, *targets: object) -> Self:
        self._code.append((mnemonic, operand, targets))
        return self

    def jump(self, mnemonic: str, label: object) -> Self:
        return self.emit(mnemonic, None, label)

    def label(self, label: object) -> Self:
        self._labels[label] = len(self._code)
        return self

    def integer(self, value: int) -> Self:
        return self.emit("ldc", Number("I", value))

    def slot(self, index: int) -> int:
        return sum(kind_of(parameter).slots for parameter in self.parameters[:index])

    def load(self, index: int) -> Self:
        return self.emit(f"{prefix_of(self.parameters[index])}load", self.slot(index))

    def load_all(self) -> Self:
        for index in range(len(self.parameters)):
            self.load(index)
        return self

    def invoke(self, how: str, owner: str, name: str, descriptor: str) -> Self:
        return self.emit(f"invoke{how}", MemberRef(owner, name, descriptor))

    def new(self, name: str) -> Self:
        return self.emit("new", ClassRef(name)).emit("dup")

    def leave(self) -> Self:
        return self.emit("return" if self.result == "V" else f"{prefix_of(self.result)}return")

    def adapt(self, source: str, target: str) -> Self:
        """Convert the value on the stack by casting, boxing, unboxing or widening, or drop it."""
        have, want = kind_of(source), kind_of(target)
        if source == target or (target == OBJECT_TYPE and have is OBJECT):
            return self
        if want is VOID:
            return self.emit("pop2" if have.slots == 2 else "pop")
        if have is OBJECT and want is OBJECT:
            return self.emit("checkcast", ClassRef(class_name(target)))
        if have is OBJECT:
            return self._unbox(source, want)
        if want is OBJECT:
            inner = UNBOXED.get(target, have)
            self.adapt(source, inner.letter)
            return self.invoke(
                "static", BOXES[inner], "valueOf", f"({inner.letter})L{BOXES[inner]};"
            )
        if prefix_of(source) != prefix_of(target):
            self.emit(f"{prefix_of(source)}2{prefix_of(target)}")
        return self

    def _unbox(self, source: str, want: JavaKind) -> Self:
        """Convert the reference on the stack to a primitive, as a JVM's lambda classes do.

        If its type is not a box, as with an erased result, any Number will do for a number, and
        even narrows. A Character will not, though a char would widen.
        """
        if inner := UNBOXED.get(source):
            box = BOXES[inner]
        else:
            inner, box = want, BOXES[want] if want in (BOOLEAN, CHAR) else NUMBER
        self.adapt(source, f"L{box};").invoke("virtual", box, f"{inner}Value", f"(){inner.letter}")
        return self.adapt(inner.letter, want.letter)

    def begin_text(self) -> Self:
        return self.new(_BUILDER).invoke("special", _BUILDER, "<init>", "()V")

    def append(self, descriptor: str) -> Self:
        """Add the value on the stack to the text, as string concatenation would."""
        if kind_of(descriptor) is OBJECT and descriptor != STRING_TYPE:
            descriptor = OBJECT_TYPE
        descriptor = "I" if descriptor in ("B", "S") else descriptor
        return self.invoke("virtual", _BUILDER, "append", f"({descriptor})L{_BUILDER};")

    def append_text(self, text: str) -> Self:
        return self.emit("ldc", text).append(STRING_TYPE) if text else self

    def end_text(self) -> Self:
        return self.invoke("virtual", _BUILDER, "finish", f"(){STRING_TYPE}")

    def finish(self, *markers: str) -> MethodInfo:
        instructions = [
            Bytecode(bci, mnemonic, operand, tuple(self._labels[label] for label in targets))
            for bci, (mnemonic, operand, targets) in enumerate(self._code)
        ]
        code, flags = Code(instructions), PUBLIC | STATIC * self._is_static
        read_code = partial(copy, code)  # Unlike a lambda, this can be pickled.
        return MethodInfo(self._name, self._descriptor, flags, read_code, frozenset(markers))

"""Writes what a call of a VarHandle does, as a static method that calls Unsafe.

The method has an arm for each kind of variable that suits the call's descriptor. The handle is a
`graalpy.lang.Variable` and nearly always a constant, so only one arm is parsed.
"""

from __future__ import annotations

import re

from graal_py.classfile.model import ClassFile, MemberRef, MethodInfo
from graal_py.java.synthetic import OBJECT_TYPE, MethodWriter, widens
from graal_py.meta.kinds import BOOLEAN, BOXES, BYTE, OBJECT, JavaKind, kind_of

_VAR_HANDLE, _VARIABLE = "java/lang/invoke/VarHandle", "graalpy/lang/Variable"
_UNSAFE = "jdk/internal/misc/Unsafe"
_ACCESS_MODE = re.compile(
    r"(get|set|(?:compare|weakCompare|get)And(?:Set|Exchange|Add|Bitwise(?:Or|And|Xor)))"
    r"(|Plain|Volatile|Opaque|Acquire|Release)"
)


def is_access(call: MemberRef) -> bool:
    return call.owner == _VAR_HANDLE and bool(_ACCESS_MODE.fullmatch(call.name))


def write_access(call: MemberRef, file: ClassFile) -> MethodInfo:
    access = _Access(call)
    w = access.w
    arms = sorted((ord(letter), letter) for letter in access.kinds())
    if arms:
        access.field("coordinates", "I").integer(access.coordinates).jump("if_icmpne", "other")
        keys, letters = zip(*arms, strict=True)
        access.field("kind", "C").emit("switch", keys, *letters, "other")
    for _, letter in arms:
        w.label(letter)
        access.write_arm(letter)
    w.label("other").invoke("static", _VARIABLE, "mismatch", "()V")
    return w.emit("aconst_null").emit("athrow").finish()


class _Access:
    def __init__(self, call: MemberRef) -> None:
        mode = _ACCESS_MODE.fullmatch(call.name)
        assert mode is not None
        self.operation, self.order = mode.groups()
        self.w = w = MethodWriter(f"(L{_VARIABLE};{call.descriptor[1:]}")
        count = 2 if "ompareAnd" in self.operation else int(self.operation != "get")
        self.coordinates = len(w.parameters) - 1 - count
        self.values = range(1 + self.coordinates, len(w.parameters))

    def field(self, name: str, descriptor: str) -> MethodWriter:
        return self.w.load(0).emit("getfield", MemberRef(_VARIABLE, name, descriptor))

    def kinds(self) -> list[str]:
        """Return the values of `Variable.kind` that the call suits."""
        given = self.w.parameters[1 : 1 + self.coordinates]
        if not 0 <= self.coordinates <= 2 or not all(map(_converts, given, (OBJECT_TYPE, "I"))):
            return []
        kinds = [kind for kind in (*BOXES, OBJECT) if self._suits(kind)]
        has_views = self.coordinates == 2 and self.operation + self.order in ("get", "set")
        views = [kind for kind in kinds if has_views and kind not in (BOOLEAN, BYTE, OBJECT)]
        return [kind.letter for kind in kinds] + [kind.letter.lower() for kind in views]

    def _suits(self, kind: JavaKind) -> bool:
        variable = _descriptor(kind)
        passes = all(_converts(self.w.parameters[index], variable) for index in self.values)
        return passes and (self.w.result == "V" or _converts(self._result(variable), self.w.result))

    def _result(self, variable: str) -> str:
        if self.operation.endswith("ompareAndSet"):
            return "Z"
        return "V" if self.operation == "set" else variable

    def write_arm(self, letter: str) -> None:
        w, kind = self.w, next(kind for kind in JavaKind if kind.letter == letter.upper())
        variable, base = _descriptor(kind), w.slot(len(w.parameters))
        if self.values:
            w.load(0).invoke("virtual", _VARIABLE, "checkWritable", "()V")
        w.invoke("static", _UNSAFE, "getUnsafe", f"()L{_UNSAFE};").load(0)
        if self.coordinates:
            w.load(1).adapt(w.parameters[1], OBJECT_TYPE)
        holder = OBJECT_TYPE if self.coordinates else ""
        w.invoke("virtual", _VARIABLE, "base", f"({holder}){OBJECT_TYPE}")
        w.emit("dup").emit("astore", base).load(0)
        if self.coordinates == 2:
            w.emit("aload", base).load(2).invoke("virtual", _VARIABLE, "offset", f"({holder}I)J")
        else:
            w.invoke("virtual", _VARIABLE, "offset", "()J")
        for index in self.values:
            if kind is OBJECT:
                w.load(0).load(index).adapt(w.parameters[index], variable).emit("aload", base)
                w.invoke("virtual", _VARIABLE, "value", f"({OBJECT_TYPE * 2}){OBJECT_TYPE}")
            else:
                w.load(index).adapt(w.parameters[index], variable)
        if letter.islower():
            self._access_view(kind)
        else:
            self._call_unsafe(kind, self.order)
        w.adapt(self._result(variable), w.result).leave()

    def _access_view(self, kind: JavaKind) -> None:
        """Write an access to a byte array as a wider type. Unsafe swaps only integers' bytes."""
        w, name = self.w, str(kind)
        bits = {JavaKind.FLOAT: JavaKind.INT, JavaKind.DOUBLE: JavaKind.LONG}.get(kind, kind)
        if kind.is_float and self.values:
            method = f"{name}ToRaw{str(bits).title()}Bits"
            w.invoke("static", BOXES[kind], method, f"({kind.letter}){bits.letter}")
        self.field("bigEndian", "Z")
        self._call_unsafe(bits, "Unaligned", "Z")
        if kind.is_float and not self.values:
            w.invoke(
                "static",
                BOXES[kind],
                f"{bits}BitsTo{name.title()}",
                f"({bits.letter}){kind.letter}",
            )

    def _call_unsafe(self, kind: JavaKind, suffix: str, more_parameters: str = "") -> None:
        verb, variable = "put" if self.operation == "set" else self.operation, _descriptor(kind)
        parameters = f"{OBJECT_TYPE}J{variable * len(self.values)}{more_parameters}"
        name = f"{verb}{'Reference' if kind is OBJECT else str(kind).title()}{suffix}"
        self.w.invoke("virtual", _UNSAFE, name, f"({parameters}){self._result(variable)}")


def _descriptor(kind: JavaKind) -> str:
    return OBJECT_TYPE if kind is OBJECT else kind.letter


def _converts(source: str, target: str) -> bool:
    """Tell whether `MethodWriter.adapt` converts between two types just as the JVM would."""
    if widens(source, target):
        return True
    if source == "V":
        return False
    if kind_of(source) is OBJECT:
        return kind_of(target) is OBJECT or source == f"L{BOXES[kind_of(target)]};"
    return target in (OBJECT_TYPE, f"L{BOXES[kind_of(source)]};")

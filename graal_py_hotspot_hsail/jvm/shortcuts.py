"""Gives a live JVM's buffers, memory segments and images code that suits a kernel.

The JDK reaches their data through many layers, with handlers, VarHandles and temporary arrays. A
shortcut is a method of the JDK with other bytecode, which does the usual case with plain loads and
stores. Where a shortcut calls its own method, it gets the JDK's.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from graal_py.classfile.model import Code
from graal_py.java.arguments import MethodCopy
from graal_py.java.synthetic import MethodWriter
from graal_py.meta.kinds import BOOLEAN, BOXES, INT, LONG, OBJECT, JavaKind, kind_of
from graal_py.meta.types import JavaMethod
from graal_py.nodes.values import constant
from graal_py.replacements.registry import Substitutions

FIRST_JDK_WITH_SEGMENTS = 22
SCOPED_ACCESS = "jdk/internal/misc/ScopedMemoryAccess"
SEGMENT = "jdk/internal/foreign/AbstractMemorySegmentImpl"
ACCESS = "graalpy/vm/data/Access"
SEGMENTS = "graalpy/jdk/Segments"

_IMAGES = "graalpy/jdk/Images"
_PRIMITIVE = "(Byte|Short|Char|Int|Long|Float|Double)"


class Shortcut(MethodCopy):
    """A shortcut stands in for a library's method, and has code of its own."""

    def __init__(self, original: JavaMethod, code: Code | None, *markers: str) -> None:
        super().__init__(original)
        self.original, self.code, self.markers = original, code, frozenset(markers)


class ShortcutWriter(MethodWriter):
    """Writes the code of a shortcut, which is inlined together with all that it calls."""

    def __init__(self, method: JavaMethod) -> None:
        receiver = None if method.is_static else method.holder.descriptor
        super().__init__(method.descriptor, method.name, receiver)
        self.method = method

    def routine(self, path: str) -> ShortcutWriter:
        return self.emit("invokestatic", self.method.holder.meta.routine(path).reference)

    def original(self) -> ShortcutWriter:
        mnemonic = "invokestatic" if self.method.is_static else "invokespecial"
        return self.load_all().emit(mnemonic, self.method.reference)

    def to_bits(self, kind: JavaKind) -> ShortcutWriter:
        """Turn the value on the stack into a long that has its bits."""
        bits = LONG if kind.size == LONG.size else INT
        if kind.is_float:
            name = f"{kind}ToRaw{str(bits).title()}Bits"
            self.invoke("static", BOXES[kind], name, f"({kind.letter}){bits.letter}")
        return self.adapt(bits.letter, "J")

    def from_bits(self, kind: JavaKind) -> ShortcutWriter:
        bits = LONG if kind.size == LONG.size else INT
        self.adapt("J", bits.letter)
        if kind.is_float:
            name = f"{bits}BitsTo{str(kind).title()}"
            self.invoke("static", BOXES[kind], name, f"({bits.letter}){kind.letter}")
        elif kind is BOOLEAN:
            self.jump("ifeq", "false").integer(1).leave().label("false").integer(0)
        elif kind is not bits:
            self.emit(f"i2{kind.letter.lower()}")
        return self

    def shortcut(self) -> Shortcut:
        read_code = self.finish().read_code
        assert read_code is not None
        return Shortcut(self.method, read_code(), "InlineAll")


Recipe = Callable[[ShortcutWriter], Shortcut | None]


class ShortcutSubstitutions(Substitutions):
    """Has the shortcuts that serve both in place and on a copy."""

    def __init__(self, is_copy: bool) -> None:
        super().__init__()
        self.plugins[f"{ACCESS}.isCopy"] = lambda b: constant(INT, is_copy)
        # By a pattern for the start of a method's class, name and descriptor.
        self.recipes: dict[str, Recipe] = {
            rf"java/nio/(Direct|Heap|ByteBufferAs)\w+\.(get|put){_PRIMITIVE}?\(\w*\)": _unguarded,
            rf"{SCOPED_ACCESS}\.(get|put){_PRIMITIVE}(Unaligned)?\(": self._single_access,
            rf"{SCOPED_ACCESS}\.(copy|copySwap|set)Memory\(": self._bulk_access,
            rf"{SCOPED_ACCESS}\.vectorizedMismatch\(": _no_mismatch_yet,
            rf"{SEGMENT}\.[gs]et(AtIndex)?\(L\w+/lang/foreign/ValueLayout\$": self._segment_access,
            r"java/awt/image/BufferedImage\.[gs]etRGB\(III?\)": _pixel_access,
            r"sun/java2d/StateTrackableDelegate\.markDirty\(": _mark_dirty,
        }
        self._shortcut = cache(self._find_shortcut)
        self._original = cache(self._out_of_line)

    def redirect(self, method: JavaMethod, caller: JavaMethod | None = None) -> JavaMethod:
        if isinstance(caller, Shortcut) and caller.original is method:
            return self._original(method)
        method = super().redirect(method)
        return method if isinstance(method, MethodCopy) else self._shortcut(method)

    def _find_shortcut(self, method: JavaMethod) -> JavaMethod:
        if method.holder.is_system and method.code:
            key = f"{method.holder.name}.{method.name}{method.descriptor}"
            for pattern, recipe in self.recipes.items():
                if re.match(pattern, key) and (shortcut := recipe(ShortcutWriter(method))):
                    return shortcut
        return self.stand_in(method)

    def stand_in(self, method: JavaMethod) -> JavaMethod:
        """Return what takes the place of a method for which none of the recipes is."""
        return method

    def _out_of_line(self, method: JavaMethod) -> JavaMethod:
        copy = MethodCopy(self.fallback(method))
        copy.markers = frozenset(["OutOfLine"])
        return copy

    def fallback(self, method: JavaMethod) -> JavaMethod:
        """Return what a shortcut calls for the cases that it does not do itself."""
        return method

    def check_old_sessions(self, w: ShortcutWriter, sessions: list[int]) -> None:
        """Write what is to happen, before JDK 22, if some of the given parameters are not null."""

    def reject_segment_access(self, w: ShortcutWriter, load_arguments: Callable[[], None]) -> None:
        """Write what throws for an access that the segment does not permit."""
        load_arguments()
        w.routine(f"{SEGMENTS}.reject").emit("athrow")

    def _check_sessions(self, w: ShortcutWriter) -> range:
        """Check the first parameters, which are sessions, and return the others."""
        sessions = [i for i, type in enumerate(w.parameters) if type == w.parameters[1]]
        if w.method.holder.meta.jdk.version < FIRST_JDK_WITH_SEGMENTS:
            self.check_old_sessions(w, sessions)
        else:
            for index in sessions:
                w.load(index).routine(f"{SEGMENTS}.check")
        return range(sessions[-1] + 1, len(w.parameters))

    def _single_access(self, w: ShortcutWriter) -> Shortcut:
        base, offset, *rest = self._check_sessions(w)
        kind = kind_of(w.parameters[rest[0]] if (writes := w.result == "V") else w.result)
        w.load(base).load(offset)
        if writes:
            w.load(rest.pop(0)).to_bits(kind)
        w.load(rest[0]) if rest else w.integer(0)
        w.integer(kind.size).routine(f"{ACCESS}.{'put' if writes else 'get'}")
        return (w if writes else w.from_bits(kind)).leave().shortcut()

    def _bulk_access(self, w: ShortcutWriter) -> Shortcut:
        for index in self._check_sessions(w):
            w.load(index)
        return w.routine(f"{ACCESS}.{w.method.name}").leave().shortcut()

    def _segment_access(self, w: ShortcutWriter) -> Shortcut | None:
        if w.method.holder.meta.jdk.version < FIRST_JDK_WITH_SEGMENTS:
            return None
        kind = kind_of(w.parameters[-1] if (writes := w.result == "V") else w.result)
        assert kind is not OBJECT
        is_index = w.method.name.endswith("AtIndex")

        def load_place() -> ShortcutWriter:
            return w.load(0).load(1).load(2).integer(is_index).integer(kind.size)

        def load_arguments() -> None:
            load_place().integer(writes)

        load_arguments()
        w.routine(f"{SEGMENTS}.permits").jump("ifne", "permitted")
        self.reject_segment_access(w, load_arguments)
        w.label("permitted")
        if writes:
            return load_place().load(3).to_bits(kind).routine(f"{SEGMENTS}.put").leave().shortcut()
        return load_place().routine(f"{SEGMENTS}.get").from_bits(kind).leave().shortcut()


def _unguarded(w: ShortcutWriter) -> Shortcut:
    """Drop the handler of a buffer's single access, which only keeps the buffer reachable."""
    assert w.method.code is not None
    return Shortcut(w.method, replace(w.method.code, handlers=[]), "InlineAll")


def _no_mismatch_yet(w: ShortcutWriter) -> Shortcut:
    """Report that all the elements remain to be compared, which the callers then do."""
    length = len(w.parameters) - 2
    return w.load(length).integer(-1).emit("ixor").leave().shortcut()


def _pixel_access(w: ShortcutWriter) -> Shortcut:
    w.load(0).load(1).load(2).routine(f"{_IMAGES}.isPlain").jump("ifeq", "other")
    w.load_all().routine(f"{_IMAGES}.{w.method.name}").leave()
    return w.label("other").original().leave().shortcut()


def _mark_dirty(w: ShortcutWriter) -> Shortcut:
    w.load(0).routine(f"{_IMAGES}.isDirty").jump("ifne", "done")
    return w.original().label("done").leave().shortcut()

"""Gives a kernel the JVM's own `Math`, so that an item has the same bits wherever it runs.

HotSpot's interpreter and compilers all call one stub for each of `sin`, `exp` and a few more. The
stubs follow C's convention, and the symbol table of libjvm tells where their addresses are kept.
The other functions go to `StrictMath`, which is Java from JDK 21 on and native before.
"""

from __future__ import annotations

from functools import partial

from graal_py.classfile.jdk import JDK
from graal_py.errors import CompileError
from graal_py.graph.node import Node
from graal_py.meta.access import MetaAccess
from graal_py.meta.arithmetic import to_bits
from graal_py.meta.kinds import DOUBLE
from graal_py.nodes.builder import Builder
from graal_py.nodes.floating import FloatMulNode
from graal_py.nodes.intrinsics import ImportedMathNode
from graal_py.nodes.values import FloatConstantNode
from graal_py.replacements.registry import Substitutions
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.inplace.elf import find_symbols
from graal_py_hotspot_hsail.jvm.wire import Plain
from graal_py_hsail.replacements import MathMode
from graal_py_hsail.replacements.math import TRANSCENDENTALS, HSAILMathSubstitutions

# Java can find this symbol, and the others lie at a distance from it.
_ANCHOR = "gHotSpotVMStructs"


class JvmMath:
    """Registers the substitutions, and remembers where the JVM is to find each function."""

    def __init__(self, ask: Ask, jdk: JDK, meta: MetaAccess) -> None:
        self.sources: dict[str, Plain] = {}  # By symbol: a distance, or the name of an export.
        self.library = jdk.home / "lib/server/libjvm.so"
        self.anchor = 0  # Where in the library the distances count from.
        self._ask = ask
        self._meta = meta

    def register(self, substitutions: Substitutions, mode: MathMode) -> None:
        if mode == "fast":
            raise CompileError("a kernel in place has the JVM's own Math, and no faster one")
        HSAILMathSubstitutions("strict").register(substitutions)
        substitutions.redirects.clear()
        for method in self._meta.lookup("java/lang/StrictMath").methods.values():
            if method.name in TRANSCENDENTALS and method.code is None:
                self._import(substitutions, "StrictMath", method.name, _native_name(method.name))
        if mode == "strict":
            return
        stubs = {name: f"_ZN12StubRoutines{len(name) + 2}_d{name}E" for name in TRANSCENDENTALS}
        addresses = find_symbols(self.library, [_ANCHOR, *stubs.values()])
        self.anchor = addresses.get(_ANCHOR, 0)
        if stubs["sin"] not in addresses:  # The library is stripped.
            substitutions.plugins |= {f"java/lang/Math.{name}": _refuse for name in TRANSCENDENTALS}
        for name, symbol in stubs.items():
            distance = addresses[symbol] - self.anchor if symbol in addresses else None
            if distance is not None and self._ask("hasStub", distance):
                self._import(substitutions, "Math", name, distance)

    def _import(self, substitutions: Substitutions, owner: str, name: str, source: Plain) -> None:
        self.sources[symbol := f"{owner}_{name}"] = source
        substitutions.plugins[f"java/lang/{owner}.{name}"] = partial(_call, symbol)


def _native_name(method: str) -> str:
    """Return a native method's symbol. It ignores the JNI arguments, so we can omit them."""
    return f"Java_java_lang_StrictMath_{method}"


def _refuse(b: Builder, *arguments: Node) -> Node:
    reason = "cannot match the bits of this JVM's Math, since its libjvm.so has no symbol table"
    raise CompileError(reason, hint="call StrictMath")


def _call(symbol: str, b: Builder, *arguments: Node) -> Node:
    match symbol, arguments:
        case "Math_pow", (x, FloatConstantNode(_, bits)) if bits == to_bits(DOUBLE, 2.0):
            return FloatMulNode(x, x)  # As the stub itself does.
    return ImportedMathNode(symbol, list(arguments))

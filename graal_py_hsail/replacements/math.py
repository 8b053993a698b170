"""Substitutes instructions, or our own Java, for `Math` and the bit routines."""

from __future__ import annotations

from functools import partial

from graal_py.classfile.model import MemberRef
from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, PureNode, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp
from graal_py.java.context import Context
from graal_py.java.parser import inline_routine
from graal_py.meta.kinds import DOUBLE, FLOAT
from graal_py.nodes.builder import Builder
from graal_py.nodes.convert import FloatConvertNode, as_float
from graal_py.nodes.intrinsics import Intrinsic, IntrinsicNode
from graal_py.replacements.registry import Substitutions
from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.lir.nodes import NativeMathNode
from graal_py_hsail.replacements import MathMode

_MATH, _STRICT_MATH = "java/lang/Math", "java/lang/StrictMath"
# These have one right answer, so StrictMath has them too.
_EXACT = {
    "abs": Intrinsic.ABS,
    "min": Intrinsic.MIN,
    "max": Intrinsic.MAX,
    "sqrt": Intrinsic.SQRT,
    "floor": Intrinsic.FLOOR,
    "ceil": Intrinsic.CEIL,
    "rint": Intrinsic.RINT,
    "fma": Intrinsic.FMA,
    "multiplyHigh": Intrinsic.MULTIPLY_HIGH,
    "unsignedMultiplyHigh": Intrinsic.UNSIGNED_MULTIPLY_HIGH,
}
_BIT_ROUTINES = {
    "bitCount": Intrinsic.BIT_COUNT,
    "numberOfLeadingZeros": Intrinsic.LEADING_ZEROS,
    "numberOfTrailingZeros": Intrinsic.TRAILING_ZEROS,
    "reverse": Intrinsic.REVERSE,
}
_PORTABLE = {
    name: f"graalpy/math/{owner}"
    for owner, names in {
        "Trigonometric": ("sin", "cos", "tan"),
        "InverseTrigonometric": ("asin", "acos", "atan", "atan2"),
        "Exponential": ("exp", "expm1", "sinh", "cosh", "tanh"),
        "Logarithmic": ("log", "log10", "log1p", "pow"),
        "Algebraic": ("cbrt", "hypot", "IEEEremainder"),
    }.items()
    for name in names
}
TRANSCENDENTALS = tuple(_PORTABLE)
_FAST = ("sin", "cos", "exp", "log")


@node
class FastMathNode(PureNode):
    """Stands for a call that waits to learn whether only a float is made of its result."""

    routine: str
    x: Node

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[DOUBLE]


class HSAILMathSubstitutions:
    def __init__(self, mode: MathMode) -> None:
        self._mode = mode

    def register(self, substitutions: Substitutions) -> None:
        plugins = substitutions.plugins
        for owners, routines in (
            ((_MATH, _STRICT_MATH), _EXACT),
            ((_MATH,), {"copySign": Intrinsic.COPY_SIGN}),  # StrictMath's takes NaN as positive.
            (("java/lang/Integer", "java/lang/Long"), _BIT_ROUTINES),
        ):
            for name, operation in routines.items():
                plugins |= {f"{owner}.{name}": partial(_intrinsic, operation) for owner in owners}
        for opcode in (Opcode.NSIN, Opcode.NCOS, Opcode.NEXP2, Opcode.NLOG2):
            plugins[f"graalpy/math/Native.{opcode}"] = partial(_native, opcode)
        substitutions.redirects[f"{_STRICT_MATH}.IEEEremainder"] = _PORTABLE["IEEEremainder"]
        for name, owner in _PORTABLE.items():
            if self._mode == "fast" and name in _FAST:
                plugins[f"{_MATH}.{name}"] = partial(_fast, name)
            elif self._mode != "strict":  # There, Math's own bytecode calls StrictMath.
                substitutions.redirects[f"{_MATH}.{name}"] = owner


def _intrinsic(operation: Intrinsic, b: Builder, *arguments: Node) -> Node:
    return IntrinsicNode(operation, list(arguments))


def _native(opcode: Opcode, b: Builder, x: Node) -> Node:
    return NativeMathNode(opcode, x)


def _fast(routine: str, b: Builder, x: Node) -> Node:
    return FastMathNode(routine, x)


def expand_fast_math(context: Context, graph: Graph) -> None:
    """Use the native instruction where a float goes in and only floats come out.

    The rest stays portable.
    """
    for call in graph.nodes(FastMathNode):
        users, x = list(call.usages), as_float(call.x)
        if x and all(isinstance(user, FloatConvertNode) and user.to is FLOAT for user in users):
            routine = context.meta.method(MemberRef("graalpy/math/Fast", call.routine, "(F)F"))
            for user in users:
                graph.replace(user, call)
            inline_routine(context, graph, call, routine, [x])
        else:
            routine = context.meta.method(MemberRef(_PORTABLE[call.routine], call.routine, "(D)D"))
            inline_routine(context, graph, call, routine, [call.x])

"""Makes the JDK's own string concatenation use our `Text` in place of StringBuilder.

The JDK is compiled without invokedynamic for `+`, and nearly every check in it builds a message.
StringBuilder is several times the size of Text, and as its own checks build messages too, it would
make each program that touches the library recursive.
"""

from __future__ import annotations

import re
from dataclasses import replace

from graal_py.classfile.model import Bytecode, ClassRef, Code, MemberRef
from graal_py.meta.types import JavaMethod

_BUILDER, _TEXT = "java/lang/StringBuilder", "graalpy/lang/Text"

# Not Object, since its toString would find other frames under it on the stack.
_APPENDED = ("Ljava/lang/String;", *"ZCIJFD")

# For each use of StringBuilder that a concatenation makes, a letter and what takes its place.
_USES: dict[ClassRef | MemberRef, tuple[str, ClassRef | MemberRef]] = {
    ClassRef(_BUILDER): ("N", ClassRef(_TEXT)),
    MemberRef(_BUILDER, "<init>", "()V"): ("I", MemberRef(_TEXT, "<init>", "()V")),
    MemberRef(_BUILDER, "toString", "()Ljava/lang/String;"): (
        "F",
        MemberRef(_TEXT, "finish", "()Ljava/lang/String;"),
    ),
    **{
        MemberRef(_BUILDER, "append", f"({type})L{_BUILDER};"): (
            "A",
            MemberRef(_TEXT, "append", f"({type})L{_TEXT};"),
        )
        for type in _APPENDED
    },
}
# Each builder is made, appended to and finished in one expression, and so is never seen elsewhere.
_ONLY_CONCATENATIONS = re.compile(r"[.k]*(?:NkI(?:\.[.k]*A)+F[.k]*)+")


def with_light_concatenation(method: JavaMethod) -> Code:
    """Return a method's code with Text for StringBuilder, if it uses that only to concatenate."""
    code, is_given_one = method.code, _BUILDER in "".join(method.parameters)
    assert code is not None
    if is_given_one or not _ONLY_CONCATENATIONS.fullmatch("".join(map(_letter, code.instructions))):
        return code
    return replace(code, instructions=list(map(_rewritten, code.instructions)))


def _letter(instruction: Bytecode) -> str:
    """Classify a bytecode: by `_USES`, as `k` if it may keep a copy, or `?` for any other use."""
    operand = instruction.operand
    if not isinstance(operand, ClassRef | MemberRef):
        return "k" if instruction.mnemonic.startswith(("dup", "astore", "pop")) else "."
    if operand in _USES:
        return _USES[operand][0]
    return "?" if _BUILDER in repr(operand) else "."


def _rewritten(instruction: Bytecode) -> Bytecode:
    operand = instruction.operand
    if isinstance(operand, ClassRef | MemberRef) and operand in _USES:
        return instruction._replace(operand=_USES[operand][1])
    return instruction

"""Gives the streams inside a kernel a form that compiles to a plain loop.

That form is the Java package `graalpy.streams`, whose class `Flow` explains it.
"""

from __future__ import annotations

import re

from graal_py.classfile.model import MemberRef
from graal_py.meta.types import JavaMethod, JavaType, SourcePosition

PACKAGE = "graalpy/streams"

_STREAM = r"java/util/stream/(Int|Long|Double|Base)?Stream"
_SOURCES = re.compile(
    rf"{_STREAM}\.(range|rangeClosed|of)"
    r"|java/util/(Arrays\.stream|Collection\.(stream|parallelStream))"
)
# A flow leaves these to the JDK's own stream.
_FOREIGN = re.compile(
    r"(sorted|distinct|unordered|onClose|iterator|spliterator|toList|gather)\(|toArray\(L"
    r"|collect\(Ljava/util/stream/Collector"
)


def is_stream_part(type: JavaType) -> bool:
    return type.package == PACKAGE


def stream_source(method: JavaMethod, call: SourcePosition) -> JavaMethod:
    """Return the routine that starts a flow in place of a method that starts a stream, if any."""
    if not _SOURCES.fullmatch(f"{method.holder.name}.{method.name}") or not _ends_as_loop(call):
        return method
    descriptor = f"({''.join(method.parameters)}){method.result}"
    sources = method.holder.meta.lookup(f"{PACKAGE}/Sources")
    return sources.methods.get((method.name, descriptor), method)


def _ends_as_loop(call: SourcePosition) -> bool:
    """Guess from its callers' bytecode whether a stream meets only operations that a flow has.

    A wrong guess is harmless, but slow to compile. So is a flow beside one of the JDK's streams,
    whose virtual calls would bring in every operation of ours, and those every one of the JDK's.
    """
    for position in call.chain():
        holder, code = position.method.holder, position.method.code
        if holder.is_system or code is None:
            return is_stream_part(holder)
        members = [
            (b.bci, b.operand) for b in code.instructions if isinstance(b.operand, MemberRef)
        ]
        if any(_needs_jdk(member) for _, member in members):
            return False
        if any(bci > position.bci and _is_terminal(member) for bci, member in members):
            return True
    return False


def _needs_jdk(member: MemberRef) -> bool:
    """Tell whether a method or a field takes a stream, or is an operation that a flow lacks."""
    if re.search(f"L{_STREAM};", member.descriptor.partition(")")[0]):
        return True
    is_operation = re.fullmatch(_STREAM, member.owner)
    return bool(is_operation and _FOREIGN.match(member.name + member.descriptor))


def _is_terminal(member: MemberRef) -> bool:
    result = member.descriptor.partition(")")[2]
    return bool(re.fullmatch(_STREAM, member.owner) and not re.fullmatch(f"L{_STREAM};", result))

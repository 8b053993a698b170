"""The inlining policy. What it turns down becomes a real call."""

from __future__ import annotations

import sys

from graal_py.java.frame import Frame
from graal_py.meta.types import JavaMethod, Provenance

NODE_BUDGET = 20_000
MAX_DEPTH = 48  # Each level takes a few of Python's frames.

# The sizes, in bytecodes, up to which a library's methods are inlined.
_TRIVIAL = 8
_INTO_LIBRARY = 24
_INTO_USER_CODE = 80
_LIBRARY_NODE_BUDGET = 4_000

_TARGETS_IN_USER_CODE = 4


def should_inline(frame: Frame, callee: JavaMethod) -> bool:
    compilation, frames = frame.context.compilation, list(frame.frames())
    if compilation is None or callee.code is None or "OutOfLine" in callee.markers:
        return False
    if frame.depth >= MAX_DEPTH or any(outer.method is callee for outer in frames):
        return False
    provenance, size = callee.holder.provenance, len(callee.code.instructions)
    if provenance is Provenance.RUNTIME or callee.holder.name == "java/lang/Object":
        return frame.b.added < NODE_BUDGET or size <= _TRIVIAL
    if not compilation.inline_everything or "Dispatcher" in frames[-1].method.markers:
        return False
    # Building an exception takes much code, of which the error path should carry none.
    if any(outer.block.only_throws for outer in frames):
        return False
    if callee.name == "<init>" and callee.holder.name == "java/lang/Throwable":
        return False
    if provenance is Provenance.USER or callee.holder.hidden:
        return frame.b.added < NODE_BUDGET
    if frame.b.added >= _LIBRARY_NODE_BUDGET:
        return size <= _TRIVIAL and frame.b.added < NODE_BUDGET
    return size <= (_INTO_USER_CODE if frames[-1].is_user_code else _INTO_LIBRARY)


def most_targets(frame: Frame) -> int:
    """A virtual call with more targets than this goes through a shared dispatcher."""
    if "Dispatcher" in frame.method.markers:
        return sys.maxsize
    return _TARGETS_IN_USER_CODE if frame.is_user_code else 1

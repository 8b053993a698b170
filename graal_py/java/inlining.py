"""Decides which calls are inlined. The others become real calls."""

from __future__ import annotations

import sys
from itertools import pairwise

from graal_py.graph.graph import InliningDecision
from graal_py.graph.node import Node
from graal_py.java.context import Compilation
from graal_py.java.frame import Frame
from graal_py.java.streams import is_stream_part
from graal_py.meta.types import JavaMethod, Provenance
from graal_py.nodes.groups import GroupArrayNode
from graal_py.nodes.objects import NewInstanceNode
from graal_py.nodes.values import IntegerConstantNode

NODE_BUDGET = 20_000
_LEAST_NODE_BUDGET = 200
_RECURSION_NODE_BUDGET = 6_000
MAX_DEPTH = 48  # Each level takes a few of Python's frames.

# The sizes, in bytecodes, up to which a library's methods are inlined.
_TRIVIAL = 8
_INTO_LIBRARY = 24
_INTO_USER_CODE = 80
_OF_HOT_JAR = 600
_HOT_JAR_NODE_BUDGET = 8_000
_LIBRARY_NODE_BUDGET = 4_000
_NODES_PER_LIBRARY_CALL = 400

_TARGETS_IN_USER_CODE = 4

_FULL = False, "the graph has used up its budget of nodes"


def should_inline(frame: Frame, callee: JavaMethod, arguments: list[Node]) -> bool:
    """Decide whether to inline a call, and note the decision in the graph's log."""
    if (compilation := frame.context.compilation) is None:
        return False
    inlined, reason = _decide(frame, callee, arguments, compilation)
    if not inlined and callee not in compilation.world.kernel_only:
        frame.parse.assumptions.called.add(callee)
    frame.b.graph.inlining_log.append(InliningDecision(frame.position, callee, inlined, reason))
    return inlined


def _decide(
    frame: Frame, callee: JavaMethod, arguments: list[Node], compilation: Compilation
) -> tuple[bool, str]:
    frames = list(frame.frames())
    has_room = _has_room(compilation, frames[-1])
    if callee.code is None or "OutOfLine" in callee.markers:
        return False, "it is a runtime routine that all its callers share"
    # A stream's parts call their like, but each on another new object, so that comes to an end.
    is_link = is_stream_part(callee.holder) and any(
        isinstance(a, NewInstanceNode) for a in arguments[:1]
    )
    if not is_link and (outer := next((f for f in frames if f.method is callee), None)):
        if not _counts_levels(outer, arguments):
            return False, "it is recursive"
        frame.parse.unrolled.add(callee)
    if frame.depth >= MAX_DEPTH:
        return False, f"calls are already inlined {MAX_DEPTH} deep"
    if callee in compilation.world.kernel_only:
        return True, "it works with the kernel's range"
    if any(isinstance(argument, GroupArrayNode) for argument in arguments):
        return True, "it takes a group array"
    provenance, size = callee.holder.provenance, len(callee.code.instructions)
    if provenance is Provenance.RUNTIME or callee.holder.name == "java/lang/Object":
        fits = (has_room and compilation.inlines_runtime) or size <= _TRIVIAL
        return (True, "it is a runtime routine") if fits else _FULL
    if not compilation.inline_everything:
        return False, "inlining is off"
    if "Dispatcher" in frames[-1].method.markers:
        return False, "it is one of many targets of a virtual call"
    # Building an exception takes much code, of which the error path should carry none.
    if any(outer.block.only_throws for outer in frames):
        return False, "this path can only throw"
    if callee.name == "<init>" and callee.holder.name == "java/lang/Throwable":
        return False, "it builds an exception"
    if not has_room:
        return _FULL
    if provenance is Provenance.USER or callee.holder.hidden:
        return True, "it is user code"
    if any("InlineAll" in method.markers for method in (callee, *(f.method for f in frames))):
        return True, "it is part of an access to data"
    limit = _INTO_USER_CODE if frames[-1].is_user_code else _INTO_LIBRARY
    if _is_in_hot_jar(compilation, frames, callee):
        limit = _OF_HOT_JAR if provenance is Provenance.LIBRARY else _INTO_USER_CODE
    elif frame.b.added >= _LIBRARY_NODE_BUDGET or _library_nodes(frames) >= _NODES_PER_LIBRARY_CALL:
        limit = _TRIVIAL
    return size <= limit, f"it is library code of {size} bytecodes, and the limit here is {limit}"


def _counts_levels(outer: Frame, arguments: list[Node]) -> bool:
    """Tell whether a recursive call steps a constant argument, which may soon end the recursion."""
    has_room = outer.parse.may_unroll and _spent(outer) < _RECURSION_NODE_BUDGET
    steps = any(
        isinstance(old, IntegerConstantNode)
        and isinstance(new, IntegerConstantNode)
        and old.value != new.value
        for old, new in zip(outer.arguments, arguments, strict=True)
    )
    return has_room and outer.is_user_code and steps


def _is_in_hot_jar(compilation: Compilation, frames: list[Frame], callee: JavaMethod) -> bool:
    """Tell whether a call is part of a jar's work in a live JVM's kernel, which is hot."""
    methods = callee, *(frame.method for frame in frames)
    is_jar = any(method.holder.provenance is Provenance.LIBRARY for method in methods)
    b = frames[0].b
    is_hot = compilation.world.is_open and b.graph.is_kernel
    return is_hot and is_jar and b.added < _HOT_JAR_NODE_BUDGET


def _library_nodes(frames: list[Frame]) -> int:
    """Count the nodes that the user's current call into a library has inlined so far."""
    entered = (callee for callee, caller in pairwise(frames) if _acts_for_user(caller))
    if _acts_for_user(frames[0]) or (outermost := next(entered, None)) is None:
        return 0
    return outermost.b.added - outermost.nodes_before


def _acts_for_user(frame: Frame) -> bool:
    """Tell whether a frame is the user's, or that of a stream which calls the user's functions."""
    return frame.is_user_code or is_stream_part(frame.method.holder)


def _has_room(compilation: Compilation, root: Frame) -> bool:
    """Tell whether a graph is within its budget of nodes.

    Each graph that uses up its budget halves that of the next.
    Otherwise every function left over from a tree of calls would grow as large as the first.
    """
    rank = compilation.full_graphs.get(root.method, len(compilation.full_graphs))
    if _spent(root) < max(NODE_BUDGET >> rank, _LEAST_NODE_BUDGET):
        return True
    compilation.full_graphs[root.method] = rank
    return False


def _spent(frame: Frame) -> int:
    """Count the nodes of a frame's graph so far. A call costs time too, even if it folds."""
    return frame.b.added + len(frame.b.graph.inlining_log)


def most_targets(frame: Frame) -> int:
    """Return how many targets a virtual call may have before it goes through a dispatcher."""
    if "Dispatcher" in frame.method.markers:
        return sys.maxsize
    return _TARGETS_IN_USER_CODE if _acts_for_user(frame) else 1
